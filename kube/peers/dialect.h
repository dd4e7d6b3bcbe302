/* What each peer's file supplies, and what it is given to read an object with. */
#ifndef MUSTER_KUBE_PEERS_DIALECT_H
#define MUSTER_KUBE_PEERS_DIALECT_H

#include "kube/peers/peers.h"

/* The labels and annotations of an object, or of one of its pod templates. Either may be NULL. */
struct metadata {
    const json_t *labels;
    const json_t *annotations;
};

/* One annotation, and the peer's key that stands for it. */
struct meaning {
    const char *name; /* after Muster's prefix */
    const char *source;
    char *value;
};

struct reading {
    const json_t *object;
    bool is_pod;
    struct metadata own;
    ARRAY(struct metadata) templates; /* a pod is its own */
    ARRAY(struct meaning) meanings;
    struct strings warnings;
    bool refused;
    struct error refusal; /* the first */
};

/* Each list ends with NULL. */
struct dialect {
    const char *name;
    const char *const *markers;    /* label or annotation keys, any of which queues the object */
    bool marks_templates;          /* a marker counts on a pod template too */
    const char *const *schedulers; /* the names under which it schedules; these are markers too */
    void (*read)(struct reading *reading);
};

extern const struct dialect kueue_dialect;
extern const struct dialect coscheduling_dialect;
extern const struct dialect volcano_dialect;

const struct dialect *dialect_of(enum peer peer);

/* The annotation with this key, else the label; NULL if both are missing or empty. */
const char *metadata_value(const struct metadata *metadata, const char *key);

/* Of the object, else of its first template that has it. */
const char *reading_find(const struct reading *reading, const char *key);

/* The value that a key has stood for under this name, or NULL. */
const char *reading_meaning(const struct reading *reading, const char *name);

/* Whether the user has written this annotation, or an earlier key has stood for it. */
bool reading_has(const struct reading *reading, const char *name);

/* The first meaning of a name counts. A NULL value is none. `name` and `source` are static. */
void reading_add(struct reading *reading, const char *name, const char *source, const char *value);

void reading_warn(struct reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);
void reading_refuse(struct reading *reading, const char *format, ...) PRINTF_LIKE(2, 3);

/* Warns of each of these keys that the object or a template has. */
void reading_ignore(struct reading *reading, const char *const *keys);

/* The caller frees the reading, which borrows the object. */
struct reading reading_start(const struct workload_kind *kind, const json_t *object,
                             const struct pod_templates *templates);
void reading_free(struct reading *reading);

#endif
