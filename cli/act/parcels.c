#include "cli/act/parcels.h"

#include "base/spelling.h"
#include "base/text.h"
#include "cli/act/discovery.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/cronjob.h"

static void ask_for_queue(json_t *object, json_t *settings)
{
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value)
        object_annotate(object, key, json_string_value(value));
    if (!object_annotation(object, ANNOTATION_QUEUED))
        object_annotate(object, ANNOTATION_QUEUED, "true");
}

static void place(json_t *object, const char *ns)
{
    if (object && ns)
        field_set(object, "metadata.namespace", json_string(ns));
}

/* What takes the annotations. */
static json_t *work_in(json_t *object)
{
    return object_is_cronjob(object) ? field(object, "spec.jobTemplate") : object;
}

static enum parcel_role role_of(json_t *object)
{
    if (object_is_cronjob(object)) {
        json_t *job = cronjob_next_job(object);
        bool is_queued = json_is_object(work_in(object)) && !annotations_opt_out(job);
        json_decref(job);
        return is_queued ? PARCEL_SCHEDULE : PARCEL_SUPPORT;
    }
    if (annotations_opt_out(object))
        return PARCEL_SUPPORT;
    const struct workload_kind *kind =
        workload_kind_find(field_text(object, "kind"), field_text(object, "apiVersion"));
    struct error ignored;
    bool needs_room = kind && (!kind->check_queueable ||
                               kind->check_queueable(object, &ignored) != NOTHING_TO_QUEUE);
    return needs_room ? PARCEL_WORK : PARCEL_SUPPORT;
}

/* What looks like work must not pass for something that the work needs. */
static bool check_kind(const json_t *object, struct error *error)
{
    const char *name = field_text(object, "kind");
    if (workload_kind_find(name, field_text(object, "apiVersion")) || object_is_cronjob(object) ||
        annotations_opt_out(object))
        return true;
    const struct workload_kind *namesake = workload_kind_find(name, NULL);
    if (namesake)
        return FAIL(error, "apiVersion: Muster queues a %s of %s; this one would skip the queue",
                    name, namesake->api_version);
    if (!annotations_ask_for_queue(object))
        return true;
    struct spelling spelling = {.typed = name};
    for (size_t i = 0; i < workload_kind_count(); i++)
        spelling_offer(&spelling, workload_kind_at(i)->name);
    if (spelling.nearest)
        return FAIL(error, "kind: Muster does not queue this kind; did you mean %s?",
                    spelling.nearest);
    return FAIL(error, "kind: Muster does not queue this kind, so it would skip the queue");
}

static bool check_metadata(json_t *object, const char *ns, struct error *error)
{
    const json_t *annotations = field(work_in(object), "metadata.annotations");
    const char *own = field_text(object, "metadata.namespace");
    if (!is_api_version(field_text(object, "apiVersion")))
        return FAIL(error, "apiVersion: must be a version such as batch/v1");
    if (!field_text(object, "metadata.name") && !field_text(object, "metadata.generateName"))
        return FAIL(error, "metadata.name: must be given as text, unless generateName is");
    if (json_is_number(field(object, "metadata.namespace")) ||
        json_is_boolean(field(object, "metadata.namespace")))
        return FAIL(error, "metadata.namespace: must be text; put it in quotes");
    if (annotations && !json_is_object(annotations))
        return FAIL(error, "metadata.annotations: must be a map");
    if (own && ns && !text_equal(own, ns))
        return FAIL(error, "metadata.namespace: is %s, but -n says %s", own, ns);
    return check_kind(object, error);
}

static bool add_manifest(struct parcels *parcels, json_t *object, enum parcel_role role,
                         struct error *error)
{
    /* An exported object has these, and the API server creates none that does. */
    json_object_del(field(object, "metadata"), "resourceVersion");
    json_object_del(field(object, "metadata"), "uid");
    place(object, parcels->ns);
    if (role != PARCEL_SUPPORT) {
        ask_for_queue(work_in(object), parcels->settings);
        if (!annotations_check_changes(work_in(object), NULL, error))
            return FAIL_IN(error, "metadata.annotations");
    }
    ARRAY_PUSH(parcels, {role, .object = json_incref(object)});
    return true;
}

static bool add_those(struct parcels *parcels, const struct manifests *manifests, bool support,
                      struct error *error)
{
    ARRAY_EACH (manifest, manifests) {
        enum parcel_role role = role_of(manifest->object);
        if ((role == PARCEL_SUPPORT) == support &&
            !add_manifest(parcels, manifest->object, role, error))
            return manifest_locate(manifest, error);
    }
    return true;
}

bool parcels_add_manifests(struct parcels *parcels, const struct manifests *manifests,
                           struct error *error)
{
    ARRAY_EACH (manifest, manifests) {
        if (!check_metadata(manifest->object, parcels->ns, error))
            return manifest_locate(manifest, error);
    }
    if (!add_those(parcels, manifests, true, error))
        return false;
    size_t support = parcels->count;
    return add_those(parcels, manifests, false, error) &&
           (parcels->count > support ||
            FAIL(error, "-f names nothing that Muster can queue, so nothing was created"));
}

/* Takes the Job. */
static void add_job(struct parcels *parcels, json_t *job)
{
    json_t *service = job_plan_service(job);
    place(job, parcels->ns);
    place(service, parcels->ns);
    ask_for_queue(job, parcels->settings);
    ARRAY_PUSH(parcels, {PARCEL_WORK, job, service, .is_like_previous = parcels->count > 0});
}

void parcels_add_jobs(struct parcels *parcels, const struct job_plan *plan, const char *name,
                      const struct sweep *sweep)
{
    if (!sweep->tasks.count)
        add_job(parcels, job_plan_job(plan, name));
    char *limit = sweep->limit ? xasprintf("%u", sweep->limit) : NULL;
    ARRAY_EACH (task, &sweep->tasks) {
        json_t *job = job_plan_task(plan, name, *task);
        object_annotate(job, ANNOTATION_GROUP, name);
        object_annotate(job, ANNOTATION_GROUP_LIMIT, limit);
        add_job(parcels, job);
    }
    free(limit);
}

json_t *parcels_manifest(const struct parcels *parcels)
{
    if (parcels->count == 1 && !parcels->items[0].service)
        return json_incref(parcels->items[0].object);
    json_t *items = json_array();
    ARRAY_EACH (parcel, parcels) {
        json_array_append(items, parcel->object);
        if (parcel->service)
            json_array_append(items, parcel->service);
    }
    return json_pack("{ss ss so}", "apiVersion", "v1", "kind", "List", "items", items);
}

void parcels_free(struct parcels *parcels)
{
    ARRAY_EACH (parcel, parcels) {
        json_decref(parcel->object);
        json_decref(parcel->service);
    }
    ARRAY_FREE(parcels);
}
