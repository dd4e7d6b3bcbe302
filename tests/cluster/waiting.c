#include "tests/cluster/waiting.h"

#include "tests/cluster/cluster.h"

void keep_waiting(struct patience *patience)
{
    MUST(testbed_keep_waiting(test_bed(), patience, &error));
}

bool look_again_before(duration_t end)
{
    if (clock_monotonic() >= end)
        return false;
    testbed_pause(test_bed(), 100 * MILLISECOND);
    MUST(testbed_check(test_bed(), &error));
    return true;
}

/* Whether the history's watch has seen this version of the pod, or a later one. */
static bool history_has_seen(const json_t *pod)
{
    int64_t revision = strtoll(field_text(pod, "metadata.resourceVersion"), NULL, 10);
    struct pod_stories stories = pod_history(pod_name(pod));
    ARRAY_EACH (story, &stories)
        if ((*story)->revision >= revision)
            return true;
    return false;
}

void wait_for_pods(const char *name, enum pod_filter filter, size_t count)
{
    struct patience patience = {.what = "its pods"};
    struct error error;
    for (size_t seen; (seen = count_pods(name, filter)) != count;)
        if (!testbed_keep_waiting(test_bed(), &patience, &error))
            fail_now("%s has %zu such pods, not %zu: %s", name, seen, count, error.text);

    const json_t *pods = pods_of(name);
    for (size_t i = 0; i < json_array_size(pods); i++)
        WAIT_UNTIL(history_has_seen(json_array_get(pods, i)));
}

json_t *wait_for_state(const char *name, const char *state, const char *reason)
{
    struct patience patience = {.what = formatted("%s %s", state, reason ? reason : "")};
    for (;;) {
        json_t *item = status_of(name);
        if (field_is(item, "state", state) && (!reason || field_is(item, "reason", reason)))
            return item;
        struct error error;
        if (!testbed_keep_waiting(test_bed(), &patience, &error))
            fail_now("%s: %s; last seen: %s", name, error.text,
                     item ? keep_text(json_dumps(item, 0)) : "not listed");
    }
}
