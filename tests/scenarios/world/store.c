#include "tests/scenarios/world/store.h"

#include <ctype.h>

#include "kube/names.h"

const char *const object_kind_names[KIND_COUNT] = {
    "Node",     "PriorityClass",       "RuntimeClass", "LimitRange",          "ResourceQuota",
    "JobQueue", "PodDisruptionBudget", "QueueConfig",  "ProvisioningRequest", "Job",
    "Pod",
};

struct object_store objects_create(void)
{
    struct object_store store;
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        store.by_name[kind] = json_object();
    return store;
}

void objects_free(struct object_store *store)
{
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        json_decrefp(&store->by_name[kind]);
}

void objects_put(struct object_store *store, json_t *object)
{
    json_object_set(store->by_name[kind_of(object)], name_of(object), object);
}

void objects_remove(struct object_store *store, const json_t *object)
{
    json_object_del(store->by_name[kind_of(object)], name_of(object));
}

json_t *objects_find(const struct object_store *store, enum object_kind kind, const char *name)
{
    return name ? json_object_get(store->by_name[kind], name) : NULL;
}

json_t *objects_find_uid(const struct object_store *store, enum object_kind kind, const char *name,
                         const char *uid)
{
    json_t *object = objects_find(store, kind, name);
    return object && text_equal(uid_of(object), uid) ? object : NULL;
}

json_t *objects_list(const struct object_store *store, enum object_kind kind)
{
    json_t *list = json_array();
    const char *name;
    json_t *object;
    json_object_foreach (store->by_name[kind], name, object)
        json_array_append(list, object);
    return list;
}

json_t *objects_owned_by(const struct object_store *store, const char *job_uid)
{
    json_t *list = json_array();
    const char *name;
    json_t *pod;
    json_object_foreach (store->by_name[KIND_POD], name, pod) {
        if (field_is(pod_json_owner(pod), "uid", job_uid))
            json_array_append(list, pod);
    }
    return list;
}

enum object_kind kind_of(const json_t *object)
{
    enum object_kind kind = KIND_POD;
    while (kind > 0 && !field_is(object, "kind", object_kind_names[kind]))
        kind--;
    return kind;
}

const char *name_of(const json_t *object)
{
    return field_text(object, "metadata.name");
}

const char *uid_of(const json_t *object)
{
    return field_text(object, "metadata.uid");
}

const char *namespace_of(const json_t *object)
{
    const char *ns = field_text(object, "metadata.namespace");
    return ns ? ns : "";
}

void set_at(json_t *object, const char *path, json_t *value)
{
    bool removing = !value || json_is_null(value);
    size_t length = strcspn(path, " ");
    while (path[length]) {
        json_t *inner = isdigit((unsigned char)*path)
                            ? json_array_get(object, (size_t)(*path - '0'))
                            : json_object_getn(object, path, length);
        if (!inner && removing)
            return;
        if (!inner) {
            inner = json_object();
            json_object_setn_new(object, path, length, inner);
        }
        object = inner;
        path += length + 1;
        length = strcspn(path, " ");
    }
    if (removing)
        json_object_del(object, path);
    else
        json_object_set_new(object, path, value);
}

void overlay(json_t *object, json_t *patch)
{
    const char *key;
    json_t *value;
    json_object_foreach (patch, key, value) {
        json_t *old = json_object_get(object, key);
        if (json_is_null(value))
            json_object_del(object, key);
        else if (json_is_object(value) && json_is_object(old))
            overlay(old, value);
        else
            json_object_set_new(object, key, json_deep_copy(value));
    }
}

bool pod_json_is_over(const json_t *pod)
{
    const char *phase = field_text(pod, "status.phase");
    return text_equal(phase, "Succeeded") || text_equal(phase, "Failed");
}

bool pod_json_is_deleting(const json_t *pod)
{
    return field(pod, "metadata.deletionTimestamp") != NULL;
}

bool pod_json_is_active(const json_t *pod)
{
    return !pod_json_is_over(pod) && !pod_json_is_deleting(pod);
}

bool pod_json_is_gated(const json_t *pod)
{
    EACH_ITEM (gate, field(pod, "spec.schedulingGates")) {
        if (field_is(gate, "name", MUSTER_GATE))
            return true;
    }
    return false;
}

const char *pod_json_node(const json_t *pod)
{
    return field_text(pod, "spec.nodeName");
}

const char *pod_json_nomination(const json_t *pod)
{
    return field_text(pod, "status.nominatedNodeName");
}

const json_t *pod_json_owner(const json_t *pod)
{
    return json_array_get(field(pod, "metadata.ownerReferences"), 0);
}

const char *job_json_outcome(const json_t *job)
{
    return field_text(json_array_get(field(job, "status.conditions"), 0), "type");
}

duration_t job_json_runtime(const json_t *job)
{
    const char *text = object_annotation(job, MUSTER_PREFIX "runtime");
    duration_t runtime;
    struct error error;
    return text && duration_parse(text, &runtime, &error)
               ? runtime
               : field_integer(job, "spec.activeDeadlineSeconds", 0) * SECOND;
}

int64_t job_json_minimum(const json_t *job)
{
    const char *text = object_annotation(job, MUSTER_PREFIX "min-members");
    return text ? strtoll(text, NULL, 10) : 0;
}

bool job_json_preemptible_is(const json_t *job, const char *value)
{
    return text_equal(object_annotation(job, MUSTER_PREFIX "preemptible"), value);
}

json_t *objects_request_of(const struct object_store *store, const char *job)
{
    const char *name;
    json_t *request;
    json_object_foreach (store->by_name[KIND_PROVISIONING], name, request) {
        if (field_is(json_array_get(field(request, "metadata.ownerReferences"), 0), "name", job))
            return request;
    }
    return NULL;
}
