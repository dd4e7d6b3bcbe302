/* Which named checks apply to a gang, and whether they let it start. */
#ifndef MUSTER_QUEUE_OPINIONS_VETOES_H
#define MUSTER_QUEUE_OPINIONS_VETOES_H

#include "queue/gang.h"

struct veto {
    enum reason reason;   /* REASON_NONE if no check holds it */
    bool has_timed_out;   /* some check has, whatever its fallback */
    instant_t changes_at; /* by time alone, or INSTANT_NEVER */
};

/* As of the latest step. If `message` is not NULL, it gains a clause for each check that holds. */
struct veto veto_of(const struct engine *engine, const struct gang *gang, struct text *message);

#endif
