/* One adapter per kind of workload. To add a kind, write its file and list it in kind.c. */
#ifndef MUSTER_KUBE_KINDS_KIND_H
#define MUSTER_KUBE_KINDS_KIND_H

#include <jansson.h>

#include "queue/objects/pod_info.h"
#include "queue/objects/workload.h"

struct workload_kind {
    const char *name;         /* "Job" */
    const char *api_version;  /* "batch/v1" */
    const char *plural;       /* "jobs" */
    const char *suspend_path; /* dotted: "spec.suspend" */

    /* Adds the JSON pointer of each pod template's spec: "/spec/template/spec". Any thread. */
    void (*find_pod_specs)(const json_t *object, struct strings *pointers);

    /*
     * Fills in the roles and `sheds_members`, and the run time if no annotation gave one. The error
     * names the field.
     */
    bool (*read_roles)(const json_t *object, struct workload *workload, struct error *error);

    /*
     * Edits the object, if it can, so that an evicted pod is replaced and spends no retry. Doing it
     * twice changes nothing. With `old`, only if that has it, since it is fixed at creation.
     * NULL for a kind that is only evicted whole. Any thread.
     */
    void (*allow_shedding)(json_t *object, const json_t *old);

    enum outcome (*read_outcome)(const json_t *object);

    /* If the pod is one of this kind's, fills in its owner, role and rank. */
    bool (*claim_pod)(const json_t *pod, struct pod_info *info);
};

/* Ends with NULL. */
extern const struct workload_kind *const workload_kinds[];

/* NULL if there is no such kind. */
const struct workload_kind *workload_kind_named(const char *name);

/* The API path of one object, of a namespace's (name NULL), or of all (both NULL). Caller frees. */
char *workload_kind_path(const struct workload_kind *kind, const char *ns, const char *name);

/* True if the webhook has put it in the queue: it has the submitted stamp, or our gate. */
bool workload_is_queued(const struct workload_kind *kind, const json_t *object);

/* Never fails: what cannot be read is described in `problem`. */
struct workload workload_decode(const struct workload_kind *kind, const json_t *object);

#endif
