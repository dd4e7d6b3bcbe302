/* The engine's insides. Nothing outside queue/ includes this. */
#ifndef MUSTER_QUEUE_STATE_H
#define MUSTER_QUEUE_STATE_H

#include "queue/cluster/cluster.h"
#include "queue/engine.h"

struct engine {
    struct engine_config config;
    struct cluster cluster;

    struct pod *pods;        /* by UID */
    struct family *families; /* by the owner's UID; gangs are found through these */
    struct line *lines;      /* by namespace */
    struct gang *agenda;     /* the gangs that have a wake-up time or are watchful */

    struct pod *rivals; /* unqueued pods that await a node */
    uint64_t rivals_seen;

    struct gang_records restored; /* by UID; each is emptied when its workload is seen */

    bool paused;
    instant_t paused_at; /* 0 if that is not known */
    instant_t now;       /* of the latest step */
    bool changed;        /* something was recorded since */

    bool lines_changed;
    uint64_t passed_room_epoch; /* the ledger's epochs at the end of the latest pass */
    uint64_t passed_standing_epoch;
    uint64_t reported_revision;
    instant_t next_full_pass;

    struct effects effects; /* of the step under way */
    struct engine_counters counters;
};

#endif
