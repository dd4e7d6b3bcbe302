/* What must outlive the process. The enums' numbers are stored: add to them, never renumber. */
#ifndef MUSTER_QUEUE_RECORD_H
#define MUSTER_QUEUE_RECORD_H

#include "queue/objects/workload.h"
#include "quota/usage.h"

enum gang_phase {
    PHASE_QUEUED = 0,   /* no slots */
    PHASE_BOOKED = 1,   /* has slots; no member has been handed to the scheduler */
    PHASE_RELEASED = 2, /* its gates are coming off */
    PHASE_RUNNING = 3,  /* has been whole */
    PHASE_STOPPING = 4, /* being taken back */
};

/* Why a gang was last taken back. */
enum setback {
    SETBACK_NONE = 0,
    SETBACK_NOT_CREATED = 1,
    SETBACK_NOT_BOUND = 2,
    SETBACK_NOT_STARTED = 3,
    SETBACK_NOT_REPAIRED = 4,
    SETBACK_ROOM_LOST = 5,
    SETBACK_WRITE_REFUSED = 6,
    SETBACK_SUSPENDED = 7,
    SETBACK_RESIZED = 8,
    SETBACK_PREEMPTED = 9,  /* by a higher priority */
    SETBACK_RECLAIMED = 10, /* by another namespace's guarantee */
    SETBACK_YIELDED = 11,   /* it was in reserved room, or on a node that is due for maintenance */
    SETBACK_MOVED = 12,     /* to make scattered room whole */
    SETBACK_OVERRAN = 13,   /* it reached the maximum run time */
    SETBACK_COUNT,
};

/* The part of a gang's state that neither its workload nor its pods show. */
struct gang_progress {
    enum gang_phase phase;
    bool is_guest;             /* it was admitted into reserved room */
    bool waits_with_pods;      /* queued, yet left unsuspended, since its pods await another gate */
    instant_t running_since;   /* when it was first whole on this admission, or 0 */
    instant_t submitted;       /* as first seen: its place in line */
    instant_t admitted;        /* 0 unless it has slots */
    instant_t phase_since;     /* when it entered the phase, paused time left out */
    instant_t deadline;        /* the next one, or 0 */
    instant_t retry_at;        /* the end of its back-off, or INSTANT_NEVER if it is parked */
    uint32_t evictions;        /* times taken back */
    uint32_t failures;         /* times in a row that it failed to start */
    int64_t generation;        /* the workload's, when it was last booked or suspended by us */
    instant_t claimed_at;      /* while queued: when others were first evicted for it, or 0 */
    instant_t senior_since;    /* while queued: since when it holds the senior reservation, or 0 */
    enum setback deadline_for; /* what missing the deadline would mean */
    enum setback setback;
    char *setback_message; /* may be NULL */
};

struct slot_record {
    uint32_t role;
    char *node; /* NULL while it has none */
};

struct gang_record {
    char *uid;
    char *ns;
    char *name;
    char *kind;
    char *submitter; /* may be NULL */
    int32_t priority;
    struct gang_progress progress;
    ARRAY(struct slot_record) slots;
};

struct gang_records {
    ARRAY_FIELDS(struct gang_record);
};

struct gang_ending {
    struct gang_record record; /* without slots */
    enum outcome outcome;
    instant_t ended;
    uint32_t members;           /* as admitted; 0 if it never was, or if that is not known */
    struct resources resources; /* of all those members */
};

struct usage_record {
    char *ns;
    struct usage usage; /* if it is forgotten, the stored one is to be deleted */
};

struct usage_records {
    ARRAY_FIELDS(struct usage_record);
};

void usage_records_free(struct usage_records *records);
void gang_record_free(struct gang_record *record);
void gang_records_free(struct gang_records *records);
void gang_ending_free(struct gang_ending *ending);

#endif
