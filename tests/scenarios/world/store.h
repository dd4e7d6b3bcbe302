/* A set of Kubernetes objects as JSON. A stored object is never changed, only replaced. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_STORE_H
#define MUSTER_TESTS_SCENARIOS_WORLD_STORE_H

#include "base/array.h"
#include "base/text.h"
#include "kube/json.h"

#define JOB_NAME_LABEL "job-name"

enum object_kind {
    KIND_NODE,
    KIND_PRIORITY_CLASS,
    KIND_RUNTIME_CLASS,
    KIND_LIMIT_RANGE,
    KIND_QUOTA,
    KIND_JOB_QUEUE, /* here it has the name of its namespace */
    KIND_DISRUPTION_BUDGET,
    KIND_QUEUE_CONFIG,
    KIND_PROVISIONING,
    KIND_JOB,
    KIND_POD,
    KIND_COUNT,
};

extern const char *const object_kind_names[KIND_COUNT];

struct object_store {
    json_t *by_name[KIND_COUNT]; /* oldest first; a name is unique across namespaces */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a declared name cannot be bracketed. */

/* Declares `item` as each value of a JSON array in turn. The array may be NULL. */
#define EACH_ITEM(item, array)                                                                     \
    for (json_t *item##_all = (array), *item = NULL; item##_all; item##_all = NULL)                \
        for (size_t item##_at = 0; (item = json_array_get(item##_all, item##_at)); item##_at++)

/* The same for the objects of one kind as they are now, so the body may change the store. */
#define EACH_OBJECT(object, store, kind)                                                           \
    for (json_auto_t *object##_list = objects_list(store, kind); object##_list;                    \
         json_decrefp(&object##_list))                                                             \
        EACH_ITEM (object, object##_list)

/* NOLINTEND(bugprone-macro-parentheses) */

struct object_store objects_create(void);
void objects_free(struct object_store *store);
void objects_put(struct object_store *store, json_t *object);
void objects_remove(struct object_store *store, const json_t *object);

/* Borrowed; NULL if there is none, or if the name is NULL. */
json_t *objects_find(const struct object_store *store, enum object_kind kind, const char *name);
json_t *objects_find_uid(const struct object_store *store, enum object_kind kind, const char *name,
                         const char *uid);

/* Borrowed: the ProvisioningRequest of the Job with this name, or NULL. */
json_t *objects_request_of(const struct object_store *store, const char *job);

/* New arrays. */
json_t *objects_list(const struct object_store *store, enum object_kind kind);
json_t *objects_owned_by(const struct object_store *store, const char *job_uid);

enum object_kind kind_of(const json_t *object);
const char *name_of(const json_t *object);
const char *uid_of(const json_t *object);
const char *namespace_of(const json_t *object);

/*
 * Takes over the value and sets it, or removes the field if it is NULL or null. The path's parts
 * are separated by spaces, since keys hold dots and slashes; a digit indexes an existing array.
 */
void set_at(json_t *object, const char *path, json_t *value);

/* A JSON merge patch. */
void overlay(json_t *object, json_t *patch);

/* Over without a kubelet's doing anything more: Succeeded or Failed. */
bool pod_json_is_over(const json_t *pod);
bool pod_json_is_deleting(const json_t *pod);
bool pod_json_is_active(const json_t *pod);
bool pod_json_is_gated(const json_t *pod);
const char *pod_json_node(const json_t *pod);
const char *pod_json_nomination(const json_t *pod);

/* The owner reference to its Job, or NULL. */
const json_t *pod_json_owner(const json_t *pod);

/* Its muster.dev/runtime annotation, else its deadline, else 0. */
duration_t job_json_runtime(const json_t *job);

/* Its muster.dev/min-members annotation, or 0. */
int64_t job_json_minimum(const json_t *job);

/* Whether its muster.dev/preemptible annotation has this value. */
bool job_json_preemptible_is(const json_t *job, const char *value);

/* "Complete", "Failed" or NULL. */
const char *job_json_outcome(const json_t *job);

#endif
