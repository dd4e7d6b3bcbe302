/*
 * Follows LeaderWorkerSet 0.10, without its rolling updates. One StatefulSet makes the leaders, and
 * each leader pod owns another for its workers. A group that loses a pod is made anew.
 */
#include <string.h>

#include "tests/cluster/operators/parts.h"

#define PREFIX "leaderworkerset.sigs.k8s.io/"

json_t *leader_worker_set_pod_labels(const json_t *pod)
{
    const char *dash = strrchr(name_of(pod), '-');
    const char *ordinal = dash ? dash + 1 : "";
    if (!text_equal(object_label(pod, PREFIX "worker-index"), "0"))
        return json_pack("{ss}", PREFIX "worker-index", ordinal);
    unsigned long long key = text_hash(TEXT_HASH_START, name_of(pod));
    return json_pack("{ss so}", PREFIX "group-index", ordinal, PREFIX "group-key",
                     json_sprintf("%llx", key));
}

static int64_t size_of(const json_t *set)
{
    return field_integer(set, "spec.leaderWorkerTemplate.size", 1);
}

/* Its selector is the labels of `identity`, which its pods get too. */
static json_t *new_stateful_set(const json_t *set, const json_t *owner, const json_t *source,
                                json_t *identity, int64_t replicas)
{
    set_label(identity, PREFIX "name", name_of(set));
    json_t *template = copy_of(source);
    copy_metadata(template, identity);
    set_label(template, PREFIX "template-revision-hash", "first");
    set_text(section(template, "metadata.annotations"), PREFIX "size",
             pass_text("%lld", (long long)size_of(set)));

    json_t *child = new_child("StatefulSet", owner, name_of(owner), NULL);
    copy_metadata(child, set);
    json_object_set_new(child, "spec",
                        json_pack("{ss sI ss sO s{sO}}", "serviceName", name_of(set), "replicas",
                                  (json_int_t)replicas, "podManagementPolicy", "Parallel",
                                  "template", template, "selector", "matchLabels",
                                  field(identity, "metadata.labels")));
    return child;
}

static void create_leaders(const json_t *set, int64_t groups)
{
    const json_t *template = field(set, "spec.leaderWorkerTemplate.leaderTemplate");
    if (!template)
        template = field(set, "spec.leaderWorkerTemplate.workerTemplate");
    json_t *identity = copy_of(NULL);
    set_label(identity, PREFIX "worker-index", "0");
    ensure_exists(new_stateful_set(set, set, template, identity, groups));
}

static void create_workers(const json_t *set, const json_t *leader)
{
    json_t *identity = copy_of(NULL);
    set_label(identity, PREFIX "group-index", object_label(leader, PREFIX "group-index"));
    set_label(identity, PREFIX "group-key", object_label(leader, PREFIX "group-key"));
    set_text(section(identity, "metadata.annotations"), PREFIX "leader-name", name_of(leader));
    json_t *workers =
        new_stateful_set(set, leader, field(set, "spec.leaderWorkerTemplate.workerTemplate"),
                         identity, size_of(set) - 1);
    json_object_set_new(section(workers, "spec.ordinals"), "start", json_integer(1));
    ensure_exists(workers);
}

/* True if the whole group is ready. */
static bool run_group(const json_t *set, const json_t *leader)
{
    if (is_being_deleted(leader))
        return false;
    int64_t ready = pod_is_ready(leader);
    bool lost_a_pod = false;
    EACH_OF (workers, seen_children("StatefulSet", leader)) {
        EACH_OF (pod, seen_children("Pod", workers)) {
            ready += pod_is_ready(pod);
            lost_a_pod |= is_being_deleted(pod);
        }
    }
    bool waits = field_is(set, "spec.startupPolicy", "LeaderReady") && !pod_is_ready(leader);
    if (lost_a_pod && !field_is(set, "spec.leaderWorkerTemplate.restartPolicy", "None"))
        discard(leader, CASCADE_FOREGROUND);
    else if (size_of(set) > 1 && !waits)
        create_workers(set, leader);
    return ready == size_of(set);
}

void reconcile_leader_worker_set(const json_t *object, json_t *status)
{
    int64_t groups = field_integer(object, "spec.replicas", 1);
    const json_t *leaders = json_array_get(seen_children("StatefulSet", object), 0);
    if (!leaders) {
        create_leaders(object, groups);
        return;
    }
    if (field_integer(leaders, "spec.replicas", 0) != groups)
        amend(leaders, pass_text("{spec: {replicas: %lld}}", (long long)groups));
    int64_t ready = 0;
    EACH_OF (leader, seen_children("Pod", leaders))
        ready += run_group(object, leader);
    json_object_set_new(status, "replicas", json_integer(groups));
    json_object_set_new(status, "readyReplicas", json_integer(ready));
    set_condition(status, "Available", ready == groups);
    set_condition(status, "Progressing", ready != groups);
}
