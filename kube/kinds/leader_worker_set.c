#include "kube/kinds/leader_worker_set.h"

#include "kube/json.h"
#include "kube/kinds/role.h"

#define LWS_PREFIX "leaderworkerset.sigs.k8s.io/"
#define LEADER "leader"
#define WORKER "worker"

static void find_templates(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates)
{
    (void)kind;
    const json_t *group = field(object, "spec.leaderWorkerTemplate");
    if (json_is_object(field(group, "leaderTemplate.spec")))
        pod_templates_add(templates, LEADER, "/spec/leaderWorkerTemplate/leaderTemplate");
    if (json_is_object(field(group, "workerTemplate.spec")))
        pod_templates_add(templates, WORKER, "/spec/leaderWorkerTemplate/workerTemplate");
}

/* Otherwise they are created as soon as the leader's pod exists, even if it is gated. */
static bool workers_wait_for_leader(const json_t *object)
{
    return field_is(object, "spec.startupPolicy", "LeaderReady") ||
           object_annotation(object, LWS_PREFIX "exclusive-topology");
}

static struct role_info read_role(const struct cursor *group, const char *template_key,
                                  const char *name, uint32_t width, const char *set)
{
    struct role_info role = {.name = xstrdup(name), .width = width};
    struct cursor template = cursor_at(group, template_key);
    role_read_template(&template, &role);
    if (set)
        labels_set(&role.labels, LWS_PREFIX "name", set);
    return role;
}

static bool read_roles(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error)
{
    (void)kind;
    struct cursor root = cursor_root(object, error);
    struct cursor group = cursor_at(&root, "spec.leaderWorkerTemplate");
    int64_t wanted = cursor_integer(&root, "spec.replicas", 0, MOST_REPLICAS, 1);
    /* A rolling update with maxSurge waits for groups beyond those that are wanted. */
    int64_t present = MIN_OF(field_integer(object, "status.replicas", 0), MOST_REPLICAS);
    workload->is_replicated = true;
    workload->replicas = (uint32_t)MAX_OF(wanted, present);
    uint32_t size = (uint32_t)cursor_integer(&group, "size", 1, INT32_MAX, 1);
    const char *set = field_text(object, "metadata.name");
    const char *leader = field(group.value, "leaderTemplate") ? "leaderTemplate" : "workerTemplate";
    ARRAY_PUSH(&workload->roles, read_role(&group, leader, LEADER, 1, set));
    if (size > 1) {
        struct role_info workers = read_role(&group, "workerTemplate", WORKER, size - 1, set);
        workers.comes_later = workers_wait_for_leader(object);
        ARRAY_PUSH(&workload->roles, workers);
    }
    return cursor_ok(&root);
}

static enum outcome read_outcome(const struct workload_kind *kind, const json_t *object)
{
    (void)kind;
    return field(object, "metadata.deletionTimestamp") ? OUTCOME_DELETED : OUTCOME_NONE;
}

/* The role mark will not do, since a leader may be made from the workers' template. */
static bool claim_pod(const struct workload_kind *kind, const json_t *pod, struct pod_info *info)
{
    (void)kind;
    int32_t group = rank_parse(object_label(pod, LWS_PREFIX "group-index"));
    int32_t index = rank_parse(object_label(pod, LWS_PREFIX "worker-index"));
    if (group < 0 || index < 0 || !info->owner)
        return false;
    char *family = info->owner;
    info->owner = xasprintf("%s/%d", family, group);
    free(family);
    replace_string(&info->role, index == 0 ? LEADER : WORKER);
    info->rank = MAX_OF(index - 1, 0);
    return true;
}

const struct workload_kind leader_worker_set_kind = {
    .name = "LeaderWorkerSet",
    .api_version = "leaderworkerset.x-k8s.io/v1",
    .plural = "leaderworkersets",
    .restraint = RESTRAINT_GATES,
    .is_replicated = true,
    .is_custom = true,
    .find_templates = find_templates,
    .read_roles = read_roles,
    .read_outcome = read_outcome,
    .claim_pod = claim_pod,
};
