/* Whom a head may evict, cheapest first, and the fewest of them that make it fit. */
#ifndef MUSTER_QUEUE_SHARE_VICTIMS_H
#define MUSTER_QUEUE_SHARE_VICTIMS_H

#include "queue/share/reservation.h"

struct victim {
    struct gang *gang;
    struct slot *slot; /* one member above the minimum, or NULL for the whole gang */
    enum setback why;
    bool breaks_budget; /* a PodDisruptionBudget */
    double work_lost;
    size_t order; /* the last tie-break */
    bool chosen;
};

struct victims {
    ARRAY_FIELDS(struct victim);
};

/* `reclaims`: the head is inside its guarantee. Call these outside any trial. */
struct victims victims_by_right(struct round *round, const struct gang *head, bool reclaims);

/* Those that have offered to be moved, and could not turn on the head if their new place went. */
struct victims victims_by_consent(struct round *round, const struct gang *head, bool is_inside);

/* Within a trial. */
void victims_lift(struct trial *trial, const struct victims *victims);

/*
 * Chooses victims so that the gang is proven to fit, with the leaving pods gone too, and no chosen
 * one could be spared. False, with none chosen, if all of them together would not do.
 */
bool victims_choose(struct round *round, const struct ask *ask, bool only_inside,
                    struct victims *victims);

#endif
