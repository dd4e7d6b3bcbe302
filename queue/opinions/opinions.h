/* What the rest of the engine asks about outside opinions: named checks, and extenders' answers. */
#ifndef MUSTER_QUEUE_OPINIONS_OPINIONS_H
#define MUSTER_QUEUE_OPINIONS_OPINIONS_H

#include "queue/cluster/node.h"
#include "queue/report.h"

struct engine;
struct gang;

/* Part of a gang. Zeroed while nobody has a say in it. */
struct gang_opinions {
    ARRAY(struct subject *) subjects; /* none, or one for each role, which may be NULL */
    enum reason veto;
    bool has_timed_out; /* a check has, so it may differ from gangs that look like it */
};

/* At each of the gang's turns, before it is judged. It may set the gang's next wake-up. */
void opinions_review(struct engine *engine, struct gang *gang);
void opinions_forget(struct engine *engine, struct gang *gang);

/* After the last gang has gone, and every question has been answered. */
void opinions_free(struct engine *engine);

/*
 * For a moment after the engine has begun to decide, until the gangs that were already there have
 * their first answers. A pass before that would let later gangs pass them for no reason.
 */
bool opinions_are_awaited(const struct engine *engine);

/* What keeps it from being tried, or REASON_NONE; and the same in words. */
enum reason opinions_obstacle(const struct gang *gang);
char *opinions_explain(const struct engine *engine, const struct gang *gang);

/* Whether opinions_allow can refuse it a node, or opinions_score tell two apart. */
static inline bool opinions_apply(const struct gang_opinions *opinions)
{
    return opinions->subjects.count > 0;
}

bool opinions_allow(const struct gang *gang, size_t role, const struct node *node, enum view view);

/* The sum of the extenders' weighted scores. Higher is better. */
double opinions_score(const struct gang *gang, size_t role, const struct node *node);

/* Adds what is equal for two gangs only if they are allowed the same nodes. */
void opinions_add_key(struct text *key, const struct gang *gang);

/* Which extenders refuse it nodes and why, or NULL if none does. */
char *opinions_describe_refusals(const struct gang *gang);

#endif
