/*
 * One adapter per kind of workload. Most are a description (kube/kinds/description.h) that one set
 * of functions reads; a kind whose pods are computed has functions of its own.
 *
 * Kinds are never freed, and any thread may look one up.
 */
#ifndef MUSTER_KUBE_KINDS_KIND_H
#define MUSTER_KUBE_KINDS_KIND_H

#include <jansson.h>

#include "kube/decode/cursor.h"
#include "queue/objects/pod_info.h"
#include "queue/objects/workload.h"

/* Where one role's pod template is in its workload. */
struct pod_template {
    char *role;        /* as read_roles names it; NULL for a workload's only role */
    char *spec;        /* JSON pointer of the pod spec: "/spec/template/spec" */
    char *annotations; /* of the pods' annotations, which may be missing:
                          "/spec/template/metadata/annotations" */
};

/* Its key in a map by role: "" for a workload's only role. */
const char *pod_template_key(const struct pod_template *template);

struct pod_templates {
    ARRAY_FIELDS(struct pod_template);
};

/* For a PodTemplateSpec at this JSON pointer. */
void pod_templates_add(struct pod_templates *templates, const char *role, const char *pointer);
void pod_templates_free(struct pod_templates *templates);

/* Other objects on which a kind's size depends, such as a TrainJob's runtime. */
struct companion_kind {
    const char *name;
    const char *api_version;
    const char *plural;
    bool is_namespaced;
};

enum queueability {
    QUEUEABLE,
    NOT_QUEUEABLE,    /* its operator could not hold it, so it is refused */
    NOTHING_TO_QUEUE, /* it runs in another workload's pods, so it is left alone */
};

struct workload_kind {
    const char *name;         /* "Job" */
    const char *api_version;  /* "batch/v1" */
    const char *plural;       /* "jobs" */
    const char *suspend_path; /* dotted: "spec.suspend"; NULL unless the restraint is to suspend */
    enum restraint restraint;
    bool is_replicated;                         /* as in struct workload */
    bool is_custom;                             /* it comes with a CRD, which may be missing */
    const struct kind_description *description; /* NULL if the functions need none */
    const struct companion_kind *companions;    /* ends with a NULL name; may be NULL */

    /*
     * The error says why, unless it is QUEUEABLE. It can be sized either way. May be NULL.
     * Any thread.
     */
    enum queueability (*check_queueable)(const json_t *object, struct error *error);

    /*
     * Edits a child whose controller owner is of this kind, where the operator does not hand the
     * gate and marks down as it should. Doing it twice changes nothing. May be NULL. Any thread.
     */
    void (*adjust_child)(const struct workload_kind *child_kind, json_t *child);

    /*
     * For a kind that has no pod specs of its own: the child that its operator would make from it,
     * with its kind and apiVersion, or NULL if that cannot be told. May be NULL. Any thread.
     */
    json_t *(*render_child)(const json_t *object);

    /*
     * Writes out each template that the operator would otherwise make up, so that it can be gated.
     * Doing it twice changes nothing. May be NULL. Any thread.
     */
    void (*spell_out)(json_t *object);

    /*
     * After an edit, renews what spell_out copied from elsewhere in `old`. Doing it twice changes
     * nothing. May be NULL. Any thread.
     */
    void (*follow_edit)(json_t *object, const json_t *old);

    /*
     * The volumes and mounts that the operator appends to a role's template without looking for a
     * clash, as a new pod spec that has nothing else. May be NULL. Any thread.
     */
    json_t *(*appended_volumes)(const json_t *object, const char *role);

    /* Adds each pod template that the object has. Any thread. */
    void (*find_templates)(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates);

    /*
     * Fills in the roles, `sheds_members` and the replicas, and the run time if no annotation gave
     * one. It needs no spell_out first. The error names the field; nothing unread counts as zero.
     */
    bool (*read_roles)(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error);

    /*
     * Edits the object, if it can, so that an evicted pod is replaced and spends no retry. Doing it
     * twice changes nothing. With `old`, only if that has it, since it is fixed at creation.
     * NULL for a kind that is only evicted whole. Any thread.
     */
    void (*allow_shedding)(json_t *object, const json_t *old);

    enum outcome (*read_outcome)(const struct workload_kind *kind, const json_t *object);

    /*
     * A pod's owner and role come from the marks of its template. If the pod is one of this kind's,
     * this corrects or adds to them, as with its rank, and returns true. May be NULL.
     */
    bool (*claim_pod)(const struct workload_kind *kind, const json_t *pod, struct pod_info *info);
};

/*
 * The built-in kinds, and then those that have been configured. The count only grows. A kind that
 * is described anew keeps its index and gets a new address.
 */
size_t workload_kind_count(void);
const struct workload_kind *workload_kind_at(size_t index);

/* NULL if there is none. Two kinds may share a name; a NULL version means the first of them. */
const struct workload_kind *workload_kind_find(const char *name, const char *api_version);

/* The API path of one object, of a namespace's (name NULL), or of all (both NULL). Caller frees. */
char *workload_kind_path(const struct workload_kind *kind, const char *ns, const char *name);

/*
 * True if it is a part of another workload, whatever was copied onto it: its controller is of a
 * kind that is queued, or has handed down a mark. A child is never queued itself. Any thread.
 */
bool workload_is_child(const struct workload_kind *kind, const json_t *object);

/* Whether some template of it has our gate. Any thread. */
bool workload_has_gate(const struct workload_kind *kind, const json_t *object);

/* Fails if its annotations ask for something that this kind cannot do. Any thread. */
bool workload_check_kind(const struct workload_kind *kind, const json_t *object,
                         struct error *error);

/*
 * True if the webhook has put it in the queue, and it is no child: it has the submitted stamp, or
 * our gate in a template. A bare pod needs the stamp. Any thread.
 */
bool workload_is_queued(const struct workload_kind *kind, const json_t *object);

/* For read_roles: a limit in seconds is the run time, unless an annotation gave one. */
void workload_read_deadline(const struct cursor *parent, const char *path,
                            struct workload *workload);

/* Never fails: what cannot be read is described in `problem`. Any thread. */
struct workload workload_decode(const struct workload_kind *kind, const json_t *object);

#endif
