/* Kueue's v1beta1 and v1beta2 differ only in a few names, so one reader takes both. */
#include "cli/console.h"
#include "cli/import/model.h"
#include "kube/decode/parts.h"
#include "kube/json.h"

#define KUEUE_GROUP "kueue.x-k8s.io/"
#define NO_EQUAL "Muster has nothing like it"

enum {
    HIGHEST_USER_PRIORITY = 1000000000
};

/* One object while it is read. */
struct source {
    struct kueue_model *model;
    const char *kind;
    char *name; /* with its namespace, if its kind has one */
    struct cursor root;
    struct cursor spec;
};

#define LOSE(source, ...) note_loss((source)->model, (source)->kind, (source)->name, __VA_ARGS__)

static bool is_blank(const json_t *value)
{
    return !value || (json_is_array(value) && !json_array_size(value)) ||
           (json_is_object(value) && !json_object_size(value));
}

/* Whatever else a spec holds, now or in a later Kueue, is reported. `known` ends with NULL. */
static void lose_the_rest(const struct source *source, const struct cursor *map, const char *path,
                          const char *const *known)
{
    for (struct cursor member = {0}; cursor_next_member(map, &member);) {
        const char *const *name = known;
        while (*name && !text_equal(*name, member.key))
            name++;
        if (!*name && !is_blank(member.value))
            LOSE(source, "%s.%s: " NO_EQUAL, path, member.key);
    }
}

static const char *required_text(const struct cursor *parent, const char *path)
{
    struct cursor at = cursor_at(parent, path);
    const char *text = cursor_text(&at, "", "");
    if (!*text)
        cursor_complain(&at, "is missing");
    return text;
}

static bool read_stop_policy(const struct source *source)
{
    static const char *const policies[] = {"", "None", "Hold", "HoldAndDrain"};
    const char *policy = policies[CURSOR_CHOICE(&source->spec, "stopPolicy", policies)];
    if (text_equal(policy, "HoldAndDrain"))
        LOSE(source, "spec.stopPolicy: a paused JobQueue does not stop what is running");
    return text_starts_with(policy, "Hold");
}

static void read_flavor(struct source *source)
{
    static const char *const known[] = {"nodeLabels", "nodeTaints", "tolerations", "topologyName",
                                        NULL};
    const json_t *spec = source->spec.value;
    ARRAY_PUSH(&source->model->flavors, {required_text(&source->root, "metadata.name"),
                                         decode_labels(&source->spec, "nodeLabels")});
    if (!is_blank(field(spec, "nodeTaints")))
        LOSE(source, "spec.nodeTaints: only the taints that the nodes really have count");
    if (!is_blank(field(spec, "tolerations")))
        LOSE(source, "spec.tolerations: Muster adds none to pods, so put them in the workloads");
    if (field(spec, "topologyName"))
        LOSE(source, "spec.topologyName: only a workload's own topology keys count");
    lose_the_rest(source, &source->spec, "spec", known);
}

static struct flavor_quota read_quota(const struct source *source, const struct cursor *item,
                                      const char *flavor, bool may_borrow)
{
    static const char *const known[] = {"name", "nominalQuota", "borrowingLimit", "lendingLimit",
                                        NULL};
    struct cursor nominal = cursor_at(item, "nominalQuota");
    struct cursor borrowing = cursor_at(item, "borrowingLimit");
    struct flavor_quota quota = {.flavor = flavor,
                                 .resource = resource_named(required_text(item, "name"))};
    if (nominal.value)
        quota.nominal = decode_quantity(&nominal);
    else
        cursor_complain(&nominal, "is missing");
    quota.most = quota.nominal + (may_borrow && borrowing.value ? decode_quantity(&borrowing) : 0);
    quota.is_unlimited = may_borrow && !borrowing.value;
    if (field(item->value, "lendingLimit"))
        LOSE(source,
             "lendingLimit of %s in flavor %s: all of an idle guarantee is lent, and taken back "
             "when it is needed",
             quota.resource->name, flavor);
    lose_the_rest(source, item, "spec.resourceGroups[].flavors[].resources[]", known);
    return quota;
}

static void read_quotas(const struct source *source, struct cluster_queue *queue, bool may_borrow)
{
    struct cursor groups = cursor_at(&source->spec, "resourceGroups");
    for (struct cursor group = {0}; cursor_next_item(&groups, &group);) {
        struct cursor flavors = cursor_at(&group, "flavors");
        for (struct cursor flavor = {0}; cursor_next_item(&flavors, &flavor);) {
            const char *name = required_text(&flavor, "name");
            struct cursor resources = cursor_at(&flavor, "resources");
            for (struct cursor item = {0}; cursor_next_item(&resources, &item);)
                ARRAY_PUSH(&queue->quotas, read_quota(source, &item, name, may_borrow));
        }
        if (json_array_size(flavors.value) > 1)
            LOSE(source, "spec.resourceGroups[].flavors: their order is no preference");
    }
    if (!queue->quotas.count)
        LOSE(source, "spec.resourceGroups: it has no quota, but a JobQueue with none has no limit");
}

static bool read_cohort(const struct source *source)
{
    const char *key = field(source->spec.value, "cohort") ? "cohort" : "cohortName";
    const char *cohort = cursor_text(&source->spec, key, NULL);
    if (cohort)
        LOSE(source, "spec.%s: it borrows whatever is idle in the cluster, not only in %s", key,
             cohort);
    return cohort;
}

static amount_t read_weight(const struct source *source)
{
    struct cursor at = cursor_at(&source->spec, "fairSharing.weight");
    amount_t weight = at.value ? decode_quantity(&at) : AMOUNT_UNIT;
    if (!weight)
        LOSE(source, "spec.fairSharing.weight: it must be above 0, so the least was taken");
    return weight;
}

/* Kueue's defaults are filled in by the API server, so only what differs in effect is reported. */
static void check_policies(const struct source *source, bool in_cohort)
{
    const json_t *spec = source->spec.value;
    if (!field_is(spec, "preemption.withinClusterQueue", "LowerPriority") ||
        (in_cohort && (!field_is(spec, "preemption.reclaimWithinCohort", "Any") ||
                       !field_is(spec, "preemption.borrowWithinCohort.policy", "LowerPriority") ||
                       field(spec, "preemption.borrowWithinCohort.maxPriorityThreshold"))))
        LOSE(source, "spec.preemption: a higher priority, or a claim on a guarantee, always may "
                     "preempt");
    const char *when_can_preempt = field_text(spec, "flavorFungibility.whenCanPreempt");
    if (field_is(spec, "flavorFungibility.whenCanBorrow", "TryNextFlavor") ||
        (when_can_preempt && !text_equal(when_can_preempt, "TryNextFlavor")) ||
        field(spec, "flavorFungibility.preference"))
        LOSE(source, "spec.flavorFungibility: " NO_EQUAL);
    const json_t *selector = field(spec, "namespaceSelector");
    if (!selector || json_object_size(selector))
        LOSE(source,
             "spec.namespaceSelector: every namespace with a LocalQueue on it gets a share");
}

static void read_cluster_queue(struct source *source)
{
    static const char *const strategies[] = {"", "BestEffortFIFO", "StrictFIFO"};
    static const char *const known[] = {
        "resourceGroups",    "cohort",     "cohortName", "queueingStrategy", "namespaceSelector",
        "flavorFungibility", "preemption", "stopPolicy", "fairSharing",      NULL};
    struct cluster_queue *queue = ARRAY_ADD(&source->model->cluster_queues);
    queue->name = required_text(&source->root, "metadata.name");
    bool in_cohort = read_cohort(source);
    read_quotas(source, queue, in_cohort);
    queue->weight = read_weight(source);
    queue->is_strict = text_equal(
        strategies[CURSOR_CHOICE(&source->spec, "queueingStrategy", strategies)], "StrictFIFO");
    queue->is_stopped = read_stop_policy(source);
    check_policies(source, in_cohort);
    lose_the_rest(source, &source->spec, "spec", known);
}

static void read_local_queue(struct source *source)
{
    static const char *const known[] = {"clusterQueue", "stopPolicy", NULL};
    struct local_queue *queue = ARRAY_ADD(&source->model->local_queues);
    queue->ns = cursor_text(&source->root, "metadata.namespace", source->model->default_ns);
    queue->name = required_text(&source->root, "metadata.name");
    queue->cluster_queue = required_text(&source->spec, "clusterQueue");
    queue->is_stopped = read_stop_policy(source);
    lose_the_rest(source, &source->spec, "spec", known);
}

static void read_priority_class(struct source *source)
{
    const char *name = required_text(&source->root, "metadata.name");
    const char *description = cursor_text(&source->root, "description", NULL);
    struct cursor at = cursor_at(&source->root, "value");
    int64_t value = cursor_integer(&at, "", INT32_MIN, INT32_MAX, 0);
    if (!at.value)
        cursor_complain(&at, "is missing");
    if (value > HIGHEST_USER_PRIORITY || text_starts_with(name, "system-")) {
        LOSE(source,
             "left out, since Kubernetes keeps values above %d and names that start with "
             "\"system-\" for itself",
             HIGHEST_USER_PRIORITY);
        return;
    }
    json_array_append_new(source->model->imported->objects,
                          json_pack("{ss ss s{so} sI so*}", "apiVersion", "scheduling.k8s.io/v1",
                                    "kind", "PriorityClass", "metadata", "name",
                                    console_string(name), "value", (json_int_t)value, "description",
                                    description ? console_string(description) : NULL));
}

static void read_other(struct source *source)
{
    if (text_equal(source->kind, "Cohort"))
        LOSE(source, "left out, with any quota of its own: the cluster is Muster's one cohort");
    else
        LOSE(source,
             "left out, since it is not one of Kueue's queues, flavors or priority classes");
}

static void read_source(struct source *source)
{
    static const struct {
        const char *kind;
        void (*read)(struct source *source);
    } readers[] = {
        {"ResourceFlavor", read_flavor},
        {"ClusterQueue", read_cluster_queue},
        {"LocalQueue", read_local_queue},
        {"WorkloadPriorityClass", read_priority_class},
    };
    static const char *const versions[] = {"", KUEUE_GROUP "v1beta1", KUEUE_GROUP "v1beta2"};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (text_equal(readers[i].kind, source->kind)) {
            CURSOR_CHOICE(&source->root, "apiVersion", versions);
            readers[i].read(source);
            return;
        }
    }
    read_other(source);
}

/* `seen` holds "Kind name" of the objects before it. */
static bool read_manifest(struct kueue_model *model, const struct manifest *manifest,
                          struct strings *seen, struct error *error)
{
    const char *ns = field_text(manifest->object, "metadata.namespace");
    if (!ns && text_equal(manifest->kind, "LocalQueue"))
        ns = model->default_ns;
    struct source source = {
        .model = model,
        .kind = manifest->kind,
        .name = xasprintf("%s%s%s", ns ? ns : "", ns ? "/" : "", manifest_name(manifest)),
        .root = cursor_root(manifest->object, error),
    };
    source.spec = cursor_at(&source.root, "spec");
    char *identity = xasprintf("%s %s", source.kind, source.name);
    if (field(manifest->object, "metadata.name") && strings_contain(seen, identity))
        cursor_complain(&source.root, "metadata.name: is in the input twice");
    ARRAY_PUSH(seen, identity);
    read_source(&source);
    free(source.name);
    return cursor_ok(&source.root) || manifest_locate(manifest, error);
}

bool kueue_model_read(struct kueue_model *model, const struct manifests *manifests,
                      struct error *error)
{
    struct strings seen = {0};
    bool valid = true;
    for (size_t i = 0; valid && i < manifests->count; i++)
        valid = read_manifest(model, &manifests->items[i], &seen, error);
    strings_free(&seen);
    return valid;
}

void kueue_model_free(struct kueue_model *model)
{
    ARRAY_EACH (flavor, &model->flavors)
        labels_free(&flavor->nodes);
    ARRAY_EACH (queue, &model->cluster_queues) {
        ARRAY_FREE(&queue->quotas);
        strings_free(&queue->namespaces);
    }
    ARRAY_FREE(&model->flavors);
    ARRAY_FREE(&model->cluster_queues);
    ARRAY_FREE(&model->local_queues);
}
