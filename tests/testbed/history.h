/* What a watch saw happen to every pod. It advances whenever the test bed's loop runs. */
#ifndef MUSTER_TESTS_TESTBED_HISTORY_H
#define MUSTER_TESTS_TESTBED_HISTORY_H

#include "base/array.h"
#include "tests/testbed/testbed.h"

/* When something was first seen. Both are 0 if it has not happened. */
struct moment {
    duration_t at;    /* by clock_monotonic */
    int64_t revision; /* the cluster's own order of changes: use this for "before" and "after" */
};

struct pod_story {
    char *uid;
    char *ns;
    char *name;
    char *job;            /* NULL for a plain pod */
    json_t *at_birth;     /* the pod as first seen, with only its metadata */
    char *nominated_node; /* the last one that it had, even if erased since; or NULL */
    char *node;           /* NULL until bound */
    int64_t revision;     /* of the last change seen */
    struct moment created;
    struct moment nominated;
    struct moment ungated; /* the same as created, if it was born without a gate */
    struct moment bound;
    struct moment ended;    /* Succeeded or Failed */
    struct moment deleting; /* it got a deletion timestamp, or went */
    struct moment removed;
};

struct pod_stories {
    ARRAY_FIELDS(const struct pod_story *);
};

/*
 * Whether it is the pod of this name, or its labels trace it to a workload of this name, of any
 * kind, or it is in the `gang` of this name.
 */
bool pod_belongs_to(const json_t *pod, const char *name);

struct history;

/* Returns once the watch is current. */
struct history *history_start(struct testbed *bed, struct error *error);
void history_stop(struct history *history);

/*
 * Every pod that has belonged to this name, oldest first. NULL matches any.
 * The caller frees the array. The stories stay the history's, and keep changing.
 */
struct pod_stories history_find(const struct history *history, const char *ns, const char *name);

#endif
