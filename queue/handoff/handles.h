/*
 * The objects through which a gang is resumed, suspended and stamped. Most gangs have one, their
 * workload. A joined gang has one for each member that has not ended, and a replica shares its
 * parent with the others.
 */
#ifndef MUSTER_QUEUE_HANDOFF_HANDLES_H
#define MUSTER_QUEUE_HANDOFF_HANDLES_H

#include "queue/gang.h"

struct handle {
    const char *uid;
    const char *name;
    const struct workload *workload;
    struct outbox *outbox;
    bool is_first;
    size_t next;
    size_t role; /* the first of the gang's roles that are this object's */
    size_t role_count;
};

/* for (struct handle handle = {0}; handles_next(engine, gang, &handle);) */
bool handles_next(const struct engine *engine, struct gang *gang, struct handle *handle);

/* The outbox for writes to the object with this UID, and its gang; NULL if there is none. */
struct outbox *handles_find(const struct engine *engine, const char *uid, struct gang **gang);

/* How a gang's objects that can be suspended stand. */
struct restraints {
    uint32_t count;
    uint32_t unsuspended;
    uint32_t resumed; /* with the stamp of the current admission */
    uint32_t stopped; /* suspended, with no admission's stamp */
    bool in_flight;
    bool is_unsettled;   /* see outbox_is_unsettled */
    const char *refusal; /* borrowed; may be NULL */
};

struct restraints handles_survey(const struct engine *engine, struct gang *gang);

#endif
