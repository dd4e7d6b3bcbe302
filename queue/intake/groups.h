/* How many gangs of each `group` of a namespace hold room. */
#ifndef MUSTER_QUEUE_INTAKE_GROUPS_H
#define MUSTER_QUEUE_INTAKE_GROUPS_H

#include "queue/gang.h"

struct group {
    char *name;
    uint32_t running; /* those that are stopping included */
    UT_hash_handle hh;
};

/* For a gang that is not in line, when it has come to that or its workload has changed. */
void group_join(struct gang *gang);

/* Harmless if it has joined none. */
void group_leave(struct engine *engine, struct gang *gang);

/* Whether its group-limit keeps a gang that is in line from starting. */
bool group_is_full(const struct gang *gang);

#endif
