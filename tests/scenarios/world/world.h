/*
 * A made-up cluster on a fake clock, with Muster's engine in it.
 *
 * In a round every actor that is not paused does what it can. Time passes only in world_wait.
 * A broken invariant prints the trace and fails the running test.
 */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_WORLD_H
#define MUSTER_TESTS_SCENARIOS_WORLD_WORLD_H

#include "tests/scenarios/world/daemon.h"
#include "tests/scenarios/world/watches.h"

enum actor {
    ACTOR_JOBS,       /* the Job controller and the garbage collector */
    ACTOR_JOB_STATUS, /* the Job controller's status updates */
    ACTOR_QUOTAS,
    ACTOR_SCHEDULER,
    ACTOR_KUBELET,
    ACTOR_COUNT,
};

/* What an actor, or a check, remembers of one Job or pod outside the object. */
struct notes {
    /* A Job's */
    int64_t pods_made, succeeded, failed, refusals;
    uint64_t done_indexes, failed_indexes; /* a bit each */
    int64_t refused_generation;
    instant_t create_after, refused_until;
    struct error refusal;
    struct text writes; /* Muster's to it and its pods, as applied */
    enum outcome ending;
    json_t *booked_pod;    /* what its pods were to look like when it was last booked */
    size_t booked_members; /* and how many there were */
    instant_t admitted_at; /* when it was last booked */
    instant_t promised_start;
    const struct notes *evicted_by;
    uint64_t evicted_in_era;

    /* A pod's */
    bool counted;   /* by the Job controller, or excused from that */
    bool disrupted; /* it has the DisruptionTarget condition */
    bool finalized; /* the Job controller no longer keeps it from going */
    instant_t bound_at, started_at, gone_at, rejected_at;
};

struct world {
    instant_t now;
    struct object_store objects;
    struct watches watches;
    struct muster_daemon daemon;
    bool paused[ACTOR_COUNT];
    duration_t creation_lag; /* between two pods of one Job */
    json_t *sidecar;         /* a container that another webhook adds to Jobs' pods, or NULL */
    json_t *foreign_gate;    /* likewise a scheduling gate's name */
    struct text admitted;    /* the Jobs' names, each time that one is resumed */

    ARRAY(struct notes *) notes; /* by the number in the UID */
    int64_t version;
    uint64_t era; /* counts the steps played and the Jobs that have ended */
    instant_t last_submitted;
    instant_t next_wake;
    bool busy; /* something has happened in this round */
    struct text trace;
    char *title; /* goes before the message of a failure; may be NULL */
};

struct world *world_create(const struct engine_config *config);
void world_destroy(struct world *world);

/* One round; true if anything happened. */
bool world_round(struct world *world);

/* Rounds until nothing more happens at this instant. */
void world_settle(struct world *world);
void world_wait(struct world *world, duration_t duration);

/* True once the time has come; until then the clock is told to stop there. */
bool world_reached(struct world *world, instant_t instant);

struct notes *world_notes(struct world *world, const char *uid);

void world_trace(struct world *world, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void world_fail(struct world *world, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
