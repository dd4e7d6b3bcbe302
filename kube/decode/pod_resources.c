#include "kube/decode/pod_resources.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

/* What the kubelet reports. A template has none of it. */
struct resize {
    struct cursor status;
    bool infeasible;
};

/* From the status of a container or of a whole pod, which name these fields alike. */
static struct requests_and_limits decode_granted(const struct cursor *status)
{
    struct requests_and_limits granted = decode_requests_and_limits(status, "resources");
    struct resources allocated = decode_resources(status, "allocatedResources");
    resources_raise(&granted.requests, &allocated);
    resources_free(&allocated);
    return granted;
}

static void resize_container(struct requests_and_limits *amounts, const struct cursor *status,
                             bool infeasible)
{
    struct requests_and_limits granted = decode_granted(status);
    if (infeasible && granted.requests.count)
        resources_free(&amounts->requests);
    if (infeasible && granted.limits.count)
        resources_free(&amounts->limits);
    resources_raise(&amounts->requests, &granted.requests);
    resources_raise(&amounts->limits, &granted.limits);
    requests_and_limits_free(&granted);
}

static void add_container(struct pod_resources *pod, const struct cursor *container,
                          enum container_kind kind, const struct resize *resize)
{
    struct container_resources *added = ARRAY_ADD(&pod->containers);
    added->kind = kind;
    added->amounts = decode_requests_and_limits(container, "resources");
    if (!resize || kind == CONTAINER_INIT)
        return;
    const char *name = cursor_text(container, "name", "");
    struct cursor statuses = cursor_at(
        &resize->status, kind == CONTAINER_APP ? "containerStatuses" : "initContainerStatuses");
    for (struct cursor status = {0}; cursor_next_item(&statuses, &status);) {
        if (field_is(status.value, "name", name))
            resize_container(&added->amounts, &status, resize->infeasible);
    }
}

/* `resize` is NULL for a template. */
static struct pod_resources decode_spec_resources(const struct cursor *spec,
                                                  const struct resize *resize)
{
    struct pod_resources pod = {0};
    struct cursor init = cursor_at(spec, "initContainers");
    for (struct cursor item = {0}; cursor_next_item(&init, &item);) {
        bool restarts = text_equal(cursor_text(&item, "restartPolicy", NULL), "Always");
        add_container(&pod, &item, restarts ? CONTAINER_SIDECAR : CONTAINER_INIT, resize);
    }
    struct cursor apps = cursor_at(spec, "containers");
    for (struct cursor item = {0}; cursor_next_item(&apps, &item);)
        add_container(&pod, &item, CONTAINER_APP, resize);
    if (json_array_size(apps.value) == 0)
        cursor_complain(&apps, "must have at least one container");
    pod.pod_level = decode_requests_and_limits(spec, "resources");
    pod.overhead = decode_resources(spec, "overhead");
    return pod;
}

struct pod_resources decode_template_resources(const struct cursor *spec)
{
    return decode_spec_resources(spec, NULL);
}

/* A pod's own status includes the overhead, which its spec does not. */
static void resize_own_amounts(struct resources *own, const struct resources *granted,
                               const struct resources *overhead, bool infeasible)
{
    ARRAY_EACH (entry, own) {
        if (!resources_has(granted, entry->resource))
            continue;
        amount_t held =
            resources_get(granted, entry->resource) - resources_get(overhead, entry->resource);
        entry->amount = MAX_OF(held, infeasible ? 0 : entry->amount);
    }
}

static void resize_pod_level(struct pod_resources *pod, const struct resize *resize)
{
    struct requests_and_limits granted = decode_granted(&resize->status);
    struct requests_and_limits *own = &pod->pod_level;
    resize_own_amounts(&own->requests, &granted.requests, &pod->overhead, resize->infeasible);
    resize_own_amounts(&own->limits, &granted.limits, &pod->overhead, resize->infeasible);
    requests_and_limits_free(&granted);
}

struct pod_resources decode_resources_of_pod(const struct cursor *pod)
{
    /* The condition took the place of status.resize in Kubernetes 1.33. */
    struct resize resize = {
        .status = cursor_at(pod, "status"),
        .infeasible =
            field_is(find_condition(pod->value, "PodResizePending"), "reason", "Infeasible") ||
            field_is(pod->value, "status.resize", "Infeasible"),
    };
    struct cursor spec = cursor_at(pod, "spec");
    struct pod_resources resources = decode_spec_resources(&spec, &resize);
    if (pod_has_own_resources(&resources))
        resize_pod_level(&resources, &resize);
    if (field(pod->value, "status.qosClass"))
        return resources;

    /* Every pod that the API server has seen has a QoS class. This one still lacks its defaults. */
    struct pod_resources defaulted =
        pod_resources_with_defaults(&resources, &(struct requests_and_limits){0}, NULL);
    pod_resources_free(&resources);
    return defaulted;
}
