/* Every pod of the cluster that takes room or quota, or counts toward a gang's completions. */
#ifndef MUSTER_QUEUE_POD_H
#define MUSTER_QUEUE_POD_H

#include "queue/handoff/outbox.h"
#include "queue/state.h"

/* An owner and its pods. Either may be seen first, and either may outlast the other. */
struct family {
    char *uid;
    struct gang *gang;
    struct pod *pods;
    bool queued; /* it has, or has had, a gang */
    UT_hash_handle hh;
};

struct pod {
    struct pod_info info;
    struct shape *shape;
    struct node *node; /* where it is charged */
    struct charge charge;
    struct claimant *claimant; /* NULL unless it has resource claims */

    struct family *family;
    struct pod *prev, *next;  /* in the family */
    size_t role;              /* an index, or beyond its gang's roles if it has none */
    bool outlasts_suspension; /* only an eviction stops it */
    struct slot *slot;
    bool released;  /* we have decided to take its gate off */
    bool is_double; /* it had no slot when another pod of its rank succeeded */
    struct outbox outbox;

    uint64_t rival_number; /* counts up as pods become rivals; 0 if it is not one */
    instant_t awaited_since;
    struct pod *prev_rival, *next_rival;

    bool is_leaving;
    instant_t leaving_since; /* 0 until a pass has counted on it */
    struct pod *prev_leaving, *next_leaving;

    UT_hash_handle hh;
};

struct family *family_find(const struct engine *engine, const char *uid);
struct family *family_obtain(struct engine *engine, const char *uid);
void family_drop_if_empty(struct engine *engine, struct family *family);

/* After a change in how the family's pods count: its gang has come, gone or changed class. */
void family_recharge(struct engine *engine, struct family *family);

/* After a change in its gang's roles or members. */
void family_assign_roles(struct engine *engine, struct family *family);

struct pod *pod_find(const struct engine *engine, const char *uid);
void pod_put(struct engine *engine, struct pod_info *info);
void pod_destroy(struct engine *engine, struct pod *pod);

/* NULL if it has none. */
struct gang *pod_gang(const struct pod *pod);

/* Where it takes room, or NULL. */
const char *pod_charged_node(const struct pod *pod);

/* Brings its charge in line with its state and its slot. */
void pod_recharge(struct engine *engine, struct pod *pod);

/* After a change in a claim or template that it names. */
void pod_reshape(struct engine *engine, struct pod *pod);

/* For a pod that is leaving: from when its room is no longer counted on. */
instant_t pod_stuck_at(const struct engine *engine, const struct pod *pod);

/* Not finished. */
bool pod_is_live(const struct pod *pod);

/* Live and not being deleted. */
bool pod_is_active(const struct pod *pod);

/* It is active and gated, and stays so while its gang is in line. */
bool pod_may_wait(const struct pod *pod);

#endif
