/* Which of two namespaces' gangs goes first. */
#ifndef MUSTER_QUEUE_SHARE_PRECEDENCE_H
#define MUSTER_QUEUE_SHARE_PRECEDENCE_H

#include "queue/gang.h"

struct precedence {
    struct gang *gang;
    bool inside;
    bool may_reclaim; /* it ranks as a borrower, since it would start outside its pool */
    double share;
};

struct precedence precedence_of(struct engine *engine, struct gang *gang);

/*
 * Negative if a goes first: inside the guarantee, then higher priority, then an earlier claim on
 * victims' room, then a senior reservation, then lower recent usage, then arrival.
 */
int precedence_compare(const struct precedence *a, const struct precedence *b);

#endif
