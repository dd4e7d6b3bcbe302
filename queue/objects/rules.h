/* The fences and defaults of a `policy`, whether a JobQueue's or the cluster's, and the presets. */
#ifndef MUSTER_QUEUE_OBJECTS_RULES_H
#define MUSTER_QUEUE_OBJECTS_RULES_H

#include "queue/objects/pod_spec.h"

enum rule {
    RULE_PRIORITY_CLASSES,
    RULE_DEFAULT_PRIORITY_CLASS,
    RULE_TOLERATIONS,
    RULE_ANTI_AFFINITY_KEYS,
    RULE_NODE_SELECTOR,
    RULE_DEFAULT_SCHEDULER,
    RULE_MAX_GANG_SIZE,
    RULE_DEFAULT_RUNTIME,
    RULE_MAX_RUNTIME,
    RULE_COUNT,
};

/* The field of `policy` that states it. */
const char *rule_name(enum rule rule);

/* In a list of names, it allows any. */
#define RULE_WILDCARD "*"

/*
 * A zeroed one states nothing. A stated list allows only what it holds. A stated NULL or 0 lifts
 * the rule, which is how a namespace does without the cluster's.
 */
struct rules {
    bool states[RULE_COUNT];
    uint32_t max_gang_size;
    struct strings priority_classes;
    char *default_priority_class;
    struct tolerations tolerations; /* a pod's must each be covered by one */
    struct strings anti_affinity_keys;
    struct labels node_selector;
    char *default_scheduler;
    duration_t default_runtime;
    duration_t max_runtime; /* whole seconds */
};

bool rules_state_any(const struct rules *rules);
bool rules_equal(const struct rules *a, const struct rules *b);
struct rules rules_copy(const struct rules *rules);
void rules_free(struct rules *rules);

/* Whether every taint that this one tolerates is tolerated by one of those. */
bool tolerations_cover(const struct tolerations *those, const struct toleration *one);

/* What a queued pod gets for asking for a resource. */
struct preset {
    char *resource;
    struct tolerations tolerations; /* that of the resource's own taint included */
    char *source;                   /* all of it, as text for whoever edits the templates */
};

struct presets {
    ARRAY_FIELDS(struct preset);
};

void preset_free(struct preset *preset);
struct presets presets_copy(const struct presets *presets);
void presets_free(struct presets *presets);

/* By a request or a limit above zero. */
bool amounts_ask_for(const struct requests_and_limits *amounts, const char *resource);
bool spec_asks_for(const struct pod_spec *spec, const char *resource);

#endif
