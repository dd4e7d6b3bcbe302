#include "kube/kinds/spark_pod.h"

#include <inttypes.h>

#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/computed.h"

#define CONTAINER_PREFIX "spark-kubernetes-"

void spark_pod_spell_out(json_t *application, const char *role)
{
    char *pointer = xasprintf("/spec/%s/template/spec", role);
    json_t *pod_spec = pointer_make(application, pointer);
    if (!json_array_size(field(pod_spec, "containers")))
        computed_append(pod_spec, "containers", json_pack("{ss+}", "name", CONTAINER_PREFIX, role));
    free(pointer);
}

static json_t *spark_container(const json_t *pod_spec, const char *role)
{
    const json_t *containers = field(pod_spec, "containers");
    char *name = xasprintf(CONTAINER_PREFIX "%s", role);
    json_t *named = computed_find_named(containers, name);
    free(name);
    return named ? named : json_array_get(containers, 0);
}

static void set_quantity(json_t *amounts, const char *name, struct cursor setting)
{
    if (!setting.value)
        return;
    decode_quantity(&setting);
    json_object_set(amounts, name, setting.value);
}

static void set_cpu(const struct spark_side *side, json_t *requests, json_t *limits)
{
    int64_t cores =
        spark_count(spark_setting(side->own, "cores", spark_property(side, "spark", "cores")), 1);
    json_object_set_new(requests, "cpu", json_integer(cores));
    set_quantity(requests, "cpu",
                 spark_setting(side->own, "coreRequest",
                               spark_property(side, "spark.kubernetes", "request.cores")));
    set_quantity(limits, "cpu",
                 spark_setting(side->own, "coreLimit",
                               spark_property(side, "spark.kubernetes", "limit.cores")));
}

static void set_memory(const struct spark_side *side, json_t *requests, json_t *limits)
{
    int64_t memory = spark_pod_memory(side);
    json_object_set_new(requests, "memory", json_sprintf("%" PRId64 "Mi", memory));
    int64_t limit = spark_mebibytes(cursor_at(side->own, "memoryLimit"), memory);
    json_object_set_new(limits, "memory", json_sprintf("%" PRId64 "Mi", limit));
}

/* spark.ROLE.resource.NAME.amount becomes a limit on VENDOR/NAME. */
static void set_device(const struct spark_side *side, struct cursor amount, const char *name,
                       json_t *limits)
{
    char *suffix = xasprintf("resource.%s.vendor", name);
    struct cursor property = spark_property(side, "spark", suffix);
    const char *vendor = cursor_text(&property, "", NULL);
    if (vendor) {
        char *resource = xasprintf("%s/%s", vendor, name);
        json_object_set_new(limits, resource, json_integer(spark_count(amount, 0)));
        free(resource);
    } else {
        cursor_complain(&amount, "needs spark.%s.%.60s beside it, such as nvidia.com", side->role,
                        suffix);
    }
    free(suffix);
}

static void set_devices(const struct spark_side *side, json_t *limits)
{
    char *prefix = xasprintf("spark.%s.resource.", side->role);
    for (struct cursor property = {0}; cursor_next_member(side->conf, &property);) {
        if (!text_starts_with(property.key, prefix))
            continue;
        const char *rest = property.key + strlen(prefix);
        char *name = xstrndup(rest, strcspn(rest, "."));
        if (text_equal(rest + strlen(name), ".amount"))
            set_device(side, property, name, limits);
        free(name);
    }
    free(prefix);
    const char *gpu = cursor_text(side->own, "gpu.name", NULL);
    int64_t count = cursor_integer(side->own, "gpu.quantity", 0, INT32_MAX, 0);
    if (gpu && count)
        json_object_set_new(limits, gpu, json_integer(count));
}

/* Copies the members of a map of strings whose keys start with `prefix`, and leaves that off. */
static void copy_members(json_t *target, struct cursor map, const char *prefix)
{
    for (struct cursor member = {0}; cursor_next_member(&map, &member);) {
        if (text_starts_with(member.key, prefix))
            json_object_set_new(target, member.key + strlen(prefix),
                                json_string(cursor_text(&member, "", "")));
    }
}

static void set_node_selector(const struct spark_side *side, json_t *selector)
{
    char *own_prefix = xasprintf("spark.kubernetes.%s.node.selector.", side->role);
    copy_members(selector, *side->conf, "spark.kubernetes.node.selector.");
    copy_members(selector, cursor_at(side->spec, "nodeSelector"), "");
    copy_members(selector, *side->conf, own_prefix);
    copy_members(selector, cursor_at(side->own, "nodeSelector"), "");
    free(own_prefix);
}

static void add_containers(const struct spark_side *side, const char *from, json_t *pod_spec,
                           const char *to)
{
    struct cursor list = cursor_at(side->own, from);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        computed_check_resources(&item, "resources");
        if (!computed_find_named(field(pod_spec, to), cursor_text(&item, "name", NULL)))
            computed_append(pod_spec, to, json_incref(item.value));
    }
}

static void add_mounted_volumes(const struct spark_side *side, json_t *pod_spec)
{
    struct cursor volumes = cursor_at(side->spec, "volumes");
    for (struct cursor volume = {0}; cursor_next_item(&volumes, &volume);) {
        if (computed_find_named(field(side->own->value, "volumeMounts"),
                                cursor_text(&volume, "name", NULL)))
            computed_append(pod_spec, "volumes", json_incref(volume.value));
    }
}

/* The operator passes over a mount that names none of spec.volumes. */
json_t *spark_pod_appended_volumes(const json_t *application, const char *role)
{
    const json_t *own = field(field(application, "spec"), role);
    const char *name = field_text(spark_container(field(own, "template.spec"), role), "name");
    json_t *container = json_pack("{ss*}", "name", name);
    json_t *pod_spec = json_pack("{s[o]}", "containers", container);
    size_t index;
    json_t *mount;
    json_array_foreach (field(own, "volumeMounts"), index, mount) {
        json_t *volume =
            computed_find_named(field(application, "spec.volumes"), field_text(mount, "name"));
        if (!volume)
            continue;
        computed_append(pod_spec, "volumes", json_incref(volume));
        computed_append(container, "volumeMounts", json_incref(mount));
    }
    return pod_spec;
}

/* These fields have a pod spec's names, so its decoder can complain of them where they are. */
static void check_placement(const struct spark_side *side)
{
    struct cursor as_pod_spec = *side->own;
    as_pod_spec.value = json_copy(side->own->value);
    json_object_set_new(as_pod_spec.value, "containers", json_pack("[{}]"));
    pod_spec_release(decode_template_spec(&as_pod_spec));
    json_decref(as_pod_spec.value);
}

static void set_placement(const struct spark_side *side, json_t *pod_spec)
{
    static const char *const replaced[] = {"affinity", "priorityClassName", "schedulerName",
                                           "hostNetwork"};
    check_placement(side);
    set_node_selector(side, pointer_make(pod_spec, "/nodeSelector"));
    for (size_t i = 0; i < COUNT_OF(replaced); i++) {
        if (field(side->own->value, replaced[i]))
            json_object_set(pod_spec, replaced[i], field(side->own->value, replaced[i]));
    }
    const char *scheduler = cursor_text(side->spec, "batchScheduler", NULL);
    if (scheduler)
        json_object_set_new(pod_spec, "schedulerName", json_string(scheduler));
    struct cursor tolerations = cursor_at(side->own, "tolerations");
    for (struct cursor item = {0}; cursor_next_item(&tolerations, &item);)
        computed_append(pod_spec, "tolerations", json_incref(item.value));
}

void spark_pod_complete(const struct spark_side *side)
{
    json_t *template = field(side->own->value, "template");
    json_t *pod_spec = field(template, "spec");
    json_t *container = spark_container(pod_spec, side->role);
    json_t *requests = pointer_make(container, "/resources/requests");
    json_t *limits = pointer_make(container, "/resources/limits");
    set_cpu(side, requests, limits);
    set_memory(side, requests, limits);
    set_devices(side, limits);
    set_placement(side, pod_spec);
    add_containers(side, "initContainers", pod_spec, "initContainers");
    add_containers(side, "sidecars", pod_spec, "containers");
    add_mounted_volumes(side, pod_spec);
    copy_members(pointer_make(template, "/metadata/labels"), cursor_at(side->own, "labels"), "");
}
