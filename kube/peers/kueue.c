#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/peers/dialect.h"

#define KUEUE "kueue.x-k8s.io/"
#define QUEUE_NAME KUEUE "queue-name"
#define PRIORITY_CLASS KUEUE "priority-class"
#define GROUP_NAME KUEUE "pod-group-name"
#define GROUP_COUNT KUEUE "pod-group-total-count"
#define MIN_PARALLELISM KUEUE "job-min-parallelism"
#define TIME_LIMIT KUEUE "max-exec-time-seconds"
#define REQUIRED_TOPOLOGY KUEUE "podset-required-topology"
#define PREFERRED_TOPOLOGY KUEUE "podset-preferred-topology"
#define KUBEFLOW_PRIORITY "spec.runPolicy.schedulingPolicy.priorityClass"

static void read_pod_group(struct reading *reading)
{
    const char *name = metadata_value(&reading->own, GROUP_NAME);
    if (!reading->is_pod && reading_find(reading, GROUP_NAME))
        reading_warn(reading,
                     "%s is ignored on all but bare pods. To start several workloads together, "
                     "give them %sgang and gang-size",
                     GROUP_NAME, MUSTER_PREFIX);
    if (!reading->is_pod || !name)
        return;
    reading_add(reading, "gang", GROUP_NAME, name);
    reading_add(reading, "gang-size", GROUP_COUNT, metadata_value(&reading->own, GROUP_COUNT));
    if (!reading_has(reading, "gang-size"))
        reading_refuse(reading, "%s needs the annotation %s", GROUP_NAME, GROUP_COUNT);
}

/* A limit too long to be a duration stands for none. */
static void read_time_limit(struct reading *reading)
{
    const char *limit = metadata_value(&reading->own, TIME_LIMIT);
    if (!limit)
        return;
    char *runtime = xasprintf("%ss", limit);
    duration_t duration;
    struct error too_long;
    if (limit[strspn(limit, "0123456789")] || !limit[strspn(limit, "0")]) {
        reading_refuse(reading, "%s must be a whole number of seconds above zero, not \"%s\"",
                       TIME_LIMIT, limit);
    } else if (duration_parse(runtime, &duration, &too_long)) {
        reading_add(reading, "runtime", TIME_LIMIT, runtime);
        reading_warn(reading, "%s is taken as the expected run time, and is not enforced",
                     TIME_LIMIT);
    }
    free(runtime);
}

/* Each value once, in the order of the templates. */
static struct strings template_values(const struct reading *reading, const char *key)
{
    struct strings values = {0};
    ARRAY_EACH (template, &reading->templates) {
        const char *value = metadata_value(template, key);
        if (value && !strings_contain(&values, value))
            strings_add(&values, value);
    }
    return values;
}

/* Keeping the whole gang in one domain keeps each of its roles in one. */
static void read_required_topology(struct reading *reading)
{
    struct strings keys = template_values(reading, REQUIRED_TOPOLOGY);
    if (keys.count == 1) {
        if (reading->templates.count > 1 && !reading_has(reading, "topology-required"))
            reading_warn(reading, "%s holds for the pods of all templates together",
                         REQUIRED_TOPOLOGY);
        reading_add(reading, "topology-required", REQUIRED_TOPOLOGY, keys.items[0]);
    } else if (keys.count > 1 && !reading_has(reading, "topology-required")) {
        reading_refuse(reading,
                       "the pod templates differ in %s, and Muster takes one key for the whole "
                       "workload. Name it in the annotation %stopology-required",
                       REQUIRED_TOPOLOGY, MUSTER_PREFIX);
    }
    strings_free(&keys);
}

static void read_preferred_topology(struct reading *reading)
{
    struct strings keys = template_values(reading, PREFERRED_TOPOLOGY);
    struct text list = {0};
    ARRAY_EACH (key, &keys) {
        text_separate(&list, ",");
        text_add(&list, *key);
    }
    if (keys.count)
        reading_add(reading, "topology-preferred", PREFERRED_TOPOLOGY, text_string(&list));
    text_free(&list);
    strings_free(&keys);
}

static void read_keys(struct reading *reading)
{
    static const char *const ignored[] = {
        KUEUE "podset-slice-required-topology",
        KUEUE "podset-slice-required-topology-constraints",
        KUEUE "job-completions-equal-parallelism",
        KUEUE "elastic-job",
        KUEUE "prebuilt-workload-name",
        KUEUE "admission-gated-by",
        KUEUE "pod-group-fast-admission",
        KUEUE "pod-group-serving",
        KUEUE "retriable-in-group",
        NULL,
    };
    const struct metadata *own = &reading->own;
    reading_add(reading, "priority-class", PRIORITY_CLASS, metadata_value(own, PRIORITY_CLASS));
    reading_add(reading, "min-members", MIN_PARALLELISM, metadata_value(own, MIN_PARALLELISM));
    if (metadata_value(own, QUEUE_NAME))
        reading_add(reading, "priority-class", KUBEFLOW_PRIORITY,
                    field_text(reading->object, KUBEFLOW_PRIORITY));
    read_pod_group(reading);
    read_time_limit(reading);
    read_required_topology(reading);
    read_preferred_topology(reading);
    reading_ignore(reading, ignored);
}

/* Kueue needs no queue name where there is a default LocalQueue, so the others are markers too. */
const struct dialect kueue_dialect = {
    .name = "kueue",
    .markers = (const char *const[]){QUEUE_NAME, PRIORITY_CLASS, GROUP_NAME, MIN_PARALLELISM,
                                     TIME_LIMIT, NULL},
    .schedulers = (const char *const[]){NULL},
    .read = read_keys,
};
