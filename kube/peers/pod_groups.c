/* Coscheduling and Volcano: schedulers that gather pods into PodGroups. */
#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/peers/dialect.h"

#define COSCHEDULING_GROUP "scheduling.x-k8s.io/pod-group"
#define OLD_GROUP "pod-group.scheduling.sigs.k8s.io/name"
#define OLD_GROUP_SIZE "pod-group.scheduling.sigs.k8s.io/min-available"

#define VOLCANO_GROUP "scheduling.k8s.io/group-name"
#define VOLCANO_OWN_GROUP "scheduling.volcano.sh/group-name"
#define VOLCANO_MIN_MEMBER "scheduling.volcano.sh/group-min-member"
#define VOLCANO_PREEMPTABLE "volcano.sh/preemptable"

#define POLICY "spec.runPolicy.schedulingPolicy."

/* A workload is a gang by itself, so only a bare pod has to wait for its PodGroup. */
static void read_group(struct reading *reading, const char *key)
{
    const char *name = reading_find(reading, key);
    if (reading->is_pod)
        reading_add(reading, "gang", key, name);
    else if (name && !reading_has(reading, "gang"))
        reading_warn(reading,
                     "this workload starts whole, whatever its PodGroup says. If it must also wait "
                     "for others in that group, annotate each with %sgang: %s",
                     MUSTER_PREFIX, name);
}

static void read_kubeflow_policy(struct reading *reading)
{
    static const char *const ignored[] = {POLICY "minResources", POLICY "scheduleTimeoutSeconds"};
    const json_t *object = reading->object;
    reading_add(reading, "priority-class", POLICY "priorityClass",
                field_text(object, POLICY "priorityClass"));
    int64_t least = field_integer(object, POLICY "minAvailable", 0);
    if (least) {
        char *members = xasprintf("%lld", (long long)least);
        reading_add(reading, "min-members", POLICY "minAvailable", members);
        free(members);
    }
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        if (field(object, ignored[i]))
            reading_warn(reading, "%s is ignored: Muster has nothing like it", ignored[i]);
}

static void read_coscheduling(struct reading *reading)
{
    read_group(reading, COSCHEDULING_GROUP);
    read_group(reading, OLD_GROUP);
    if (reading->is_pod && reading_find(reading, OLD_GROUP))
        reading_add(reading, "gang-size", OLD_GROUP_SIZE, reading_find(reading, OLD_GROUP_SIZE));
    if (reading_has(reading, "queued"))
        read_kubeflow_policy(reading);
}

static bool is_among(const char *value, const char *const *words)
{
    while (*words && !text_equal(*words, value))
        words++;
    return *words;
}

/* True is the default of both systems; Muster's own "true" would mean more. */
static void read_preemptable(struct reading *reading)
{
    static const char *const yes[] = {"true", "True", "TRUE", "t", "T", "1", NULL};
    static const char *const no[] = {"false", "False", "FALSE", "f", "F", "0", NULL};
    const char *value = reading_find(reading, VOLCANO_PREEMPTABLE);
    if (is_among(value, no))
        reading_add(reading, "preemptible", VOLCANO_PREEMPTABLE, "false");
    else if (value && !is_among(value, yes))
        reading_refuse(reading, "%s must be \"true\" or \"false\", not \"%s\"", VOLCANO_PREEMPTABLE,
                       value);
}

static void read_volcano(struct reading *reading)
{
    static const char *const ignored[] = {
        "scheduling.volcano.sh/group-min-resources",
        "volcano.sh/network-topology-mode",
        "volcano.sh/network-topology-highest-tier",
        "volcano.sh/sla-waiting-time",
        "volcano.sh/cooldown-time",
        "volcano.sh/revocable-zone",
        NULL,
    };
    read_group(reading, VOLCANO_GROUP);
    read_group(reading, VOLCANO_OWN_GROUP);
    const char *least = metadata_value(&reading->own, VOLCANO_MIN_MEMBER);
    if (least && reading->is_pod)
        reading_warn(reading, "%s is ignored on a pod, as Volcano ignores it", VOLCANO_MIN_MEMBER);
    else if (!text_equal(least, "0"))
        reading_add(reading, "min-members", VOLCANO_MIN_MEMBER, least);
    if (reading_has(reading, "queued")) {
        read_preemptable(reading);
        read_kubeflow_policy(reading);
    }
    reading_ignore(reading, ignored);
}

const struct dialect coscheduling_dialect = {
    .name = "coscheduling",
    .markers = (const char *const[]){COSCHEDULING_GROUP, OLD_GROUP, NULL},
    .marks_templates = true,
    .schedulers = (const char *const[]){"scheduler-plugins-scheduler", NULL},
    .read = read_coscheduling,
};

const struct dialect volcano_dialect = {
    .name = "volcano",
    .markers =
        (const char *const[]){VOLCANO_GROUP, VOLCANO_OWN_GROUP, VOLCANO_MIN_MEMBER,
                              "scheduling.volcano.sh/queue-name", "volcano.sh/queue-name", NULL},
    .marks_templates = true,
    .schedulers = (const char *const[]){"volcano", NULL},
    .read = read_volcano,
};
