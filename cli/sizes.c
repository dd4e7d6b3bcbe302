#include "cli/sizes.h"

#include <inttypes.h>

#include "cli/drafts.h"
#include "kube/json.h"
#include "kube/kinds/marks.h"
#include "kube/peers/peers.h"

/* Without a cluster there is no LimitRange or RuntimeClass to add to it. */
static struct resources pod_asks_for(const struct pod_spec *spec)
{
    struct pod_resources pod =
        pod_resources_with_defaults(&spec->resources, &(struct requests_and_limits){0}, NULL);
    struct resources requests = pod_requests(&pod);
    resources_round_up(&requests);
    pod_resources_free(&pod);
    return requests;
}

static struct size *add_size(struct sizes *sizes, const char *kind, const char *ns,
                             const char *name)
{
    struct size *size = ARRAY_ADD(sizes);
    *size = (struct size){xstrdup(kind), xstrdup(ns), xstrdup(name), .gangs = 1};
    return size;
}

static void add_workload(struct sizes *sizes, const struct manifest *manifest,
                         const struct workload *workload)
{
    struct size *size = add_size(sizes, manifest->kind, workload->ns, manifest_name(manifest));
    if (workload->is_replicated)
        size->gangs = workload->replicas;
    ARRAY_EACH (role, &workload->roles) {
        uint32_t most = role_members(role, 0);
        uint32_t needed = MIN_OF(most, role->width - role->spare);
        ARRAY_PUSH(&size->roles, {.name = xstrdup(marks_plain_role(workload, role)),
                                  .members = needed * size->gangs,
                                  .spare = (most - needed) * size->gangs,
                                  .pod = pod_asks_for(role->spec)});
    }
}

static struct size *pod_group_of(struct sizes *sizes, const struct workload *pod)
{
    ARRAY_EACH (size, sizes) {
        if (size->is_pod_group && text_equal(size->ns, pod->ns) &&
            text_equal(size->name, pod->options.gang))
            return size;
    }
    struct size *group = add_size(sizes, pod->kind, pod->ns, pod->options.gang);
    group->is_pod_group = true;
    return group;
}

/* Pods that ask for the same make one role, which is named after the first of them. */
static void add_grouped_pod(struct sizes *sizes, const struct workload *pod)
{
    struct size *group = pod_group_of(sizes, pod);
    group->gang_size = MAX_OF(group->gang_size, pod->options.gang_size);
    struct resources asks = pod_asks_for(pod->roles.items[0].spec);
    ARRAY_EACH (role, &group->roles) {
        if (resources_equal(&role->pod, &asks)) {
            role->members++;
            resources_free(&asks);
            return;
        }
    }
    ARRAY_PUSH(&group->roles, {.name = xstrdup(pod->name), .members = 1, .pod = asks});
}

/* They may tie pods together. A fault in them changes no total, so it is only a warning. */
static void read_peers_keys(const struct manifest *manifest, const struct workload_kind *kind,
                            json_t **object, struct console *console)
{
    struct peers peers = peers_all();
    struct strings ignored = {0};
    struct error error;
    json_t *translated = json_deep_copy(*object);
    if (peers_translate(&peers, kind, translated, NULL, &ignored, &error)) {
        json_decref(*object);
        *object = json_incref(translated);
    } else {
        draft_locate(manifest, &error);
        console_warn(console, "%s", error.text);
    }
    json_decref(translated);
    strings_free(&ignored);
}

static bool add_manifest(struct sizes *sizes, const struct manifest *manifest,
                         const struct workload_kind *kind, const char *ns, struct console *console)
{
    json_t *object = draft_workload(manifest->object, ns, sizes->count);
    if (kind->restraint == RESTRAINT_BARE)
        read_peers_keys(manifest, kind, &object, console);
    struct workload workload = workload_decode(kind, object);
    bool sized = !workload.problem;
    if (!sized) {
        struct error error;
        error_format(&error, "%s", workload.problem);
        draft_locate(manifest, &error);
        console_warn(console, "%s", error.text);
    } else if (kind->restraint == RESTRAINT_BARE && workload.options.gang) {
        add_grouped_pod(sizes, &workload);
    } else {
        add_workload(sizes, manifest, &workload);
    }
    workload_free(&workload);
    json_decref(object);
    return sized;
}

/* In the output of kubectl get, a workload's Jobs and pods may stand beside it. */
static bool is_counted_with_owner(const struct manifest *manifest, const struct workload_kind *kind,
                                  const struct manifests *manifests)
{
    if (!workload_is_child(kind, manifest->object))
        return false;
    const json_t *owner = object_controller(manifest->object);
    ARRAY_EACH (other, manifests) {
        if (field_is(owner, "kind", other->kind) && field_is(owner, "name", manifest_name(other)))
            return draft_kind(other) != NULL;
    }
    return false;
}

static bool describes_pods(json_t *value)
{
    bool found = json_is_array(field(value, "containers"));
    for (size_t i = 0; i < json_array_size(value); i++)
        found = found || describes_pods(json_array_get(value, i));
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        found = found || describes_pods(member);
    return found;
}

bool sizes_add(struct sizes *sizes, const struct manifests *manifests, const char *ns,
               struct console *console)
{
    drafts_keep_companions(manifests, ns);
    bool all_sized = true;
    ARRAY_EACH (manifest, manifests) {
        const struct workload_kind *kind = draft_kind(manifest);
        if (kind && !is_counted_with_owner(manifest, kind, manifests))
            all_sized = add_manifest(sizes, manifest, kind, ns, console) && all_sized;
        else if (!kind && !draft_is_companion(manifest) && describes_pods(manifest->object))
            draft_note_skipped(manifest, console);
    }
    ARRAY_EACH (size, sizes) {
        if (size->gang_size && size->gang_size != size_members(size))
            console_warn(console, "gang %s is of %u pods, but the files hold %" PRId64 " of them",
                         size->name, size->gang_size, size_members(size));
    }
    return all_sized;
}

void sizes_free(struct sizes *sizes)
{
    ARRAY_EACH (size, sizes) {
        ARRAY_EACH (role, &size->roles) {
            free(role->name);
            resources_free(&role->pod);
        }
        ARRAY_FREE(&size->roles);
        free(size->kind);
        free(size->ns);
        free(size->name);
    }
    ARRAY_FREE(sizes);
}

int64_t size_members(const struct size *size)
{
    int64_t members = 0;
    ARRAY_EACH (role, &size->roles)
        members += role->members;
    return members;
}

struct resources size_resources(const struct size *size)
{
    struct resources total = {0};
    ARRAY_EACH (role, &size->roles)
        resources_add(&total, &role->pod, role->members);
    return total;
}
