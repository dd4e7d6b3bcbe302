#include "kube/rules/defaults.h"

#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/managers.h"
#include "kube/names.h"
#include "kube/rules/additions.h"
#include "queue/objects/scheduler_config.h"

enum {
    MOST_CONTAINERS_SERVED = 64 /* of each list, so that a huge template cannot stall a review */
};

/* The object that has a workload's pod specs: itself, or the child that would be made of it. */
struct source {
    json_t *object; /* NULL if it cannot be told */
    const struct workload_kind *kind;
    struct pod_templates templates;
    struct workload workload; /* only its roles */
};

static struct source source_open(const struct workload_kind *kind, const json_t *object)
{
    struct source source = {0};
    if (!object)
        return source;
    source.object = kind->render_child ? kind->render_child(object) : json_incref((json_t *)object);
    if (!source.object)
        return source;
    if (kind->render_child)
        kind = workload_kind_find(field_text(source.object, "kind"),
                                  field_text(source.object, "apiVersion"));
    source.kind = kind;
    struct error left_to_admission;
    kind->find_templates(kind, source.object, &source.templates);
    kind->read_roles(kind, source.object, &source.workload, &left_to_admission);
    return source;
}

static void source_close(struct source *source)
{
    json_decref(source->object);
    pod_templates_free(&source->templates);
    workload_free(&source->workload);
}

/* With what the operator adds, as Spark's does for GPUs. The caller releases it. */
static struct pod_spec *pods_of(const struct source *source, const struct pod_template *template)
{
    ARRAY_EACH (role, &source->workload.roles) {
        if (text_equal(role->name, template->role))
            return pod_spec_retain(role->spec);
    }
    struct error left_to_admission;
    struct cursor spec =
        cursor_root(pointer_find(source->object, template->spec), &left_to_admission);
    return decode_template_spec(&spec);
}

/* One unit of each resource that it asks for. */
static struct resources kinds_asked_for(const struct pod_spec *pods)
{
    struct resources all = {0};
    ARRAY_EACH (container, &pods->resources.containers) {
        resources_raise(&all, &container->amounts.requests);
        resources_raise(&all, &container->amounts.limits);
    }
    ARRAY_EACH (entry, &all)
        entry->amount = entry->amount > 0;
    return all;
}

static bool asks_as_before(const struct source *before, const char *role,
                           const struct pod_spec *pods)
{
    ARRAY_EACH (template, &before->templates) {
        if (!text_equal(template->role, role))
            continue;
        struct pod_spec *earlier = pods_of(before, template);
        struct resources then = kinds_asked_for(earlier);
        struct resources now = kinds_asked_for(pods);
        bool same = resources_equal(&then, &now);
        resources_free(&now);
        resources_free(&then);
        pod_spec_release(earlier);
        return same;
    }
    return false;
}

/* The work on one template. */
struct filling {
    json_t *spec;
    const struct pod_spec *pods;
    const json_t *carried; /* its lists in the two earlier records */
    const json_t *stored;
    json_t *entries;
};

/* Whether the place is free, or holds this value because it was added. */
static bool is_open_to(const struct filling *filling, const json_t *holder,
                       enum addition_field where, const json_t *value)
{
    if (!addition_is_forestalled(holder, where, value))
        return true;
    json_t *entry = addition_entry(holder, where, value);
    bool is_ours = list_contains(filling->entries, entry) ||
                   list_contains(filling->carried, entry) || list_contains(filling->stored, entry);
    json_decref(entry);
    return is_ours;
}

/* False if a value of the user's is in the way. */
static bool offer(struct filling *filling, json_t *holder, enum addition_field where,
                  const json_t *value)
{
    if (!value || !is_open_to(filling, holder, where, value))
        return false;
    json_t *entry = addition_entry(holder, where, value);
    if (addition_make(holder, where, value) || !list_contains(filling->entries, entry))
        json_array_append(filling->entries, entry);
    json_decref(entry);
    return true;
}

/* Takes the value, which may be NULL. */
static void offer_new(struct filling *filling, enum addition_field where, json_t *value)
{
    offer(filling, filling->spec, where, value);
    json_decref(value);
}

static void fill_defaults(struct filling *filling, const struct charter *charter)
{
    const char *priority = charter_on(charter, RULE_DEFAULT_PRIORITY_CLASS)->default_priority_class;
    const char *scheduler = charter_on(charter, RULE_DEFAULT_SCHEDULER)->default_scheduler;
    const struct labels *selector = &charter_on(charter, RULE_NODE_SELECTOR)->node_selector;
    offer_new(filling, ADD_PRIORITY_CLASS, json_string(priority));
    if (!text_equal(scheduler, DEFAULT_SCHEDULER))
        offer_new(filling, ADD_SCHEDULER, json_string(scheduler));
    for (struct label label = {0}; labels_next(selector, &label);)
        offer_new(filling, ADD_NODE_SELECTOR, json_pack("{ss}", label.key, label.value));
}

/* Borrows them. An operator puts its own containers after the template's, in both lists. */
static json_t *containers_asking_for(const struct filling *filling, const char *resource)
{
    json_t *asking = json_array();
    size_t inits = 0;
    size_t apps = 0;
    ARRAY_EACH (container, &filling->pods->resources.containers) {
        bool is_app = container->kind == CONTAINER_APP;
        size_t index = is_app ? apps++ : inits++;
        const json_t *list = field(filling->spec, is_app ? "containers" : "initContainers");
        if (index < MOST_CONTAINERS_SERVED && amounts_ask_for(&container->amounts, resource))
            json_array_append(asking, json_array_get(list, index));
    }
    return asking;
}

/* False if the value goes into none of them. */
static bool offer_to_each(struct filling *filling, const json_t *containers,
                          enum addition_field where, const json_t *value)
{
    bool any = false;
    for (size_t i = 0; i < json_array_size(containers); i++)
        any |= offer(filling, json_array_get(containers, i), where, value);
    return any;
}

/* A volume of the user's is never mounted for its name alone, nor one added that nobody mounts. */
static void fill_volume(struct filling *filling, const json_t *volume, const json_t *mounts,
                        const json_t *containers)
{
    if (!is_open_to(filling, filling->spec, ADD_VOLUME, volume))
        return;
    bool has_mounts = false;
    bool is_mounted = false;
    for (size_t i = 0; i < json_array_size(mounts); i++) {
        const json_t *mount = json_array_get(mounts, i);
        if (!field_is(mount, "name", field_text(volume, "name")))
            continue;
        has_mounts = true;
        is_mounted |= offer_to_each(filling, containers, ADD_MOUNT, mount);
    }
    if (is_mounted || !has_mounts)
        offer(filling, filling->spec, ADD_VOLUME, volume);
}

static void fill_preset(struct filling *filling, const struct preset *preset)
{
    json_t *source = json_loads(preset->source, 0, NULL);
    json_t *containers = containers_asking_for(filling, preset->resource);
    size_t index;
    json_t *item;
    offer_new(filling, ADD_TOLERATION,
              json_pack("{ss ss ss}", "key", preset->resource, "operator", "Exists", "effect",
                        "NoSchedule"));
    json_array_foreach (field(source, "tolerations"), index, item)
        offer(filling, filling->spec, ADD_TOLERATION, item);
    offer_new(filling, ADD_RUNTIME_CLASS, json_string(field_text(source, "runtimeClassName")));
    json_array_foreach (field(source, "env"), index, item)
        offer_to_each(filling, containers, ADD_VARIABLE, item);
    json_array_foreach (field(source, "volumes"), index, item)
        fill_volume(filling, item, field(source, "volumeMounts"), containers);
    json_decref(containers);
    json_decref(source);
}

static void fill(struct filling *filling, const struct charter *charter)
{
    fill_defaults(filling, charter);
    for (size_t i = 0; charter->presets && i < charter->presets->count; i++) {
        if (spec_asks_for(filling->pods, charter->presets->items[i].resource))
            fill_preset(filling, &charter->presets->items[i]);
    }
}

/* Last, since an edit may bring a mount that clashes with what was added long before. */
static void give_way_to_operator(struct filling *filling, const struct source *source,
                                 const char *role)
{
    if (!source->kind->appended_volumes)
        return;
    json_t *appended = source->kind->appended_volumes(source->object, role);
    additions_give_way(filling->spec, filling->entries, appended);
    json_decref(appended);
}

struct records {
    json_t *carried; /* the object's own, which it has when it is reviewed a second time */
    json_t *stored;  /* the old object's */
};

/* Returns the new record. */
static json_t *fill_templates(const struct charter *charter, const struct source *source,
                              const struct source *before, const struct records *earlier)
{
    json_t *record = json_object();
    ARRAY_EACH (template, &source->templates) {
        const char *key = pod_template_key(template);
        struct pod_spec *pods = pods_of(source, template);
        json_t *stored = json_object_get(earlier->stored, key);
        struct filling filling = {.spec = pointer_find(source->object, template->spec),
                                  .pods = pods,
                                  .carried = json_object_get(earlier->carried, key),
                                  .stored = stored,
                                  .entries = json_array()};
        if (asks_as_before(before, template->role, pods)) {
            additions_repeat(filling.spec, stored);
            json_array_extend(filling.entries, stored);
        } else {
            fill(&filling, charter);
        }
        give_way_to_operator(&filling, source, template->role);
        if (json_array_size(filling.entries))
            json_object_set(record, key, filling.entries);
        json_decref(filling.entries);
        pod_spec_release(pods);
    }
    return record;
}

/*
 * Unlike a template, a new pod has been given its priority, and any global default class, before
 * the webhook sees it. The API server works them out again once the webhook has changed the pod.
 */
static void take_back_priority(const struct charter *charter, json_t *pod)
{
    const char *wanted = charter_on(charter, RULE_DEFAULT_PRIORITY_CLASS)->default_priority_class;
    const char *named = field_text(pod, "spec.priorityClassName");
    bool is_filled_in = text_equal(named, charter->usual_class) &&
                        field(pod, "metadata.managedFields") &&
                        !field_manager(pod, "spec.priorityClassName");
    if (!wanted || text_equal(named, wanted) || (named && !is_filled_in))
        return;
    json_object_del(field(pod, "spec"), "priorityClassName");
    json_object_del(field(pod, "spec"), "priority");
    json_object_del(field(pod, "spec"), "preemptionPolicy");
}

static bool has_anything_to_add(const struct charter *charter)
{
    return charter_has_presets(charter) ||
           charter_on(charter, RULE_DEFAULT_PRIORITY_CLASS)->default_priority_class ||
           charter_on(charter, RULE_DEFAULT_SCHEDULER)->default_scheduler ||
           labels_size(&charter_on(charter, RULE_NODE_SELECTOR)->node_selector);
}

bool defaults_apply(const struct charter *charter, const struct workload_kind *kind, json_t *object,
                    const json_t *old)
{
    if (!has_anything_to_add(charter) && !object_annotation(old, MARK_ADDED)) {
        additions_write(kind, object, NULL);
        return true;
    }
    if (kind->spell_out)
        kind->spell_out(object);
    if (kind->restraint == RESTRAINT_BARE && !old)
        take_back_priority(charter, object);
    struct records earlier = {additions_read(object), additions_read(old)};
    struct source source = source_open(kind, object);
    struct source before = source_open(kind, old);
    bool is_known = source.object != NULL;
    json_t *record = is_known ? fill_templates(charter, &source, &before, &earlier)
                              : json_incref(earlier.stored);
    additions_write(kind, object, record);
    json_decref(record);
    source_close(&before);
    source_close(&source);
    json_decref(earlier.stored);
    json_decref(earlier.carried);
    return is_known;
}
