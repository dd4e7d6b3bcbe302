/*
 * Kinds that are described in YAML or JSON, as docs/custom-kinds.md explains.
 * A path is dotted. It starts at the object, or with "item" at one entry of a role's `each`.
 */
#ifndef MUSTER_KUBE_KINDS_DESCRIPTION_H
#define MUSTER_KUBE_KINDS_DESCRIPTION_H

#include "kube/kinds/kind.h"

/* Where an administrator keeps them, in MUSTER_NAMESPACE. */
#define KINDS_CONFIG_MAP "muster-kinds"
#define KINDS_CONFIG_KEY "kinds.yaml"

/*
 * Registers each kind that the text describes. A changed description of a known kind supersedes
 * it, and one that is the same changes nothing. No kind is ever unregistered.
 * A bad description is left out and the others still count; the error is about the first, and has
 * its line. Any thread.
 */
bool workload_kinds_configure(const char *text, size_t length, struct error *error);

/* It holds if each part that is given does. */
struct clause {
    const char *field;     /* is set, and neither false nor empty; or has one of the values */
    const json_t *equals;  /* one value, or a list of them */
    const char *condition; /* a type in status.conditions whose status is True */
    const json_t *first;   /* whether the role must be the first of its `each`, or must not */
};

/* It holds if any clause does, so never if there is none. */
struct criterion {
    ARRAY_FIELDS(struct clause);
};

struct factor {
    const char *field; /* NULL for a constant */
    int64_t fallback;  /* the constant or the default; negative if the field must be there */
};

/* One role, or one for each entry of a list or map. */
struct role_description {
    const char *each;       /* may be NULL */
    const char *name;       /* without `each`; NULL for a kind's only role */
    const char *name_field; /* with `each`; NULL means the entry's key or index */
    const char *template;
    bool is_job;                /* the template is a Job's, not a pod's */
    ARRAY(struct factor) count; /* multiplied */
    const char *minimum;        /* may be NULL */
    struct criterion when;
    struct criterion later;
    struct criterion last;
};

/* Its strings are borrowed from `source`. Those after `plural` may be NULL. */
struct kind_description {
    json_t *source;
    const char *name;
    const char *api_version;
    const char *plural;
    const char *suspend;
    const char *deadline;
    const char *workload_label;
    const char *role_label;
    const char *rank_label;
    ARRAY(struct role_description) roles;
    struct criterion succeeded;
    struct criterion failed;
};

/* NULL if the cursor has complained. */
struct kind_description *description_read(const struct cursor *source);
void description_free(struct kind_description *description);

/* What follows "item" and its dot, or NULL for a path that starts at the object. */
const char *path_within_item(const char *path);

#endif
