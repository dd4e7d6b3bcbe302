/* What one pass knows beyond the engine's lasting state. */
#ifndef MUSTER_QUEUE_SHARE_ROUND_H
#define MUSTER_QUEUE_SHARE_ROUND_H

#include "queue/line.h"

/* A time at which room frees. */
struct departure {
    instant_t at;      /* INSTANT_NEVER if nobody knows */
    struct gang *gang; /* NULL for the end of a reservation or of a maintenance window */
};

struct departures {
    ARRAY_FIELDS(struct departure);
};

struct round {
    struct engine *engine;
    struct departures departures;
    bool has_departures;
    ARRAY(struct reservation *) reservations; /* senior first */
    size_t planned;                           /* how many of them have been worked out */
    size_t with_nodes;                        /* how many of them want nodes */
    struct berth_list *berths_by_node;        /* by id; NULL until there are any */
    struct gang_list guests;                  /* these two with `has_census` */
    int32_t lowest_priority;                  /* of the admitted */
    bool has_census;
    ARRAY(int64_t) tiers; /* scratch, by node id */
    bool is_rehearsal;    /* what it plans is not shown, nor kept */
    bool interrupted; /* gangs were evicted, or moved ones may now start, so the lines have changed
                         under it */
};

void round_free(struct round *round);

/* Every admitted gang, and the other times at which room frees, soonest first. */
const struct departures *round_departures(struct round *round);
/* The same for the gangs of one line. The caller frees them. */
struct departures departures_of_line(const struct engine *engine, const struct line *line);
void round_add_departure(struct round *round, instant_t at, struct gang *gang);

/* Sets `guests` and `lowest_priority`. */
void round_take_census(struct round *round);

/* The scratch tiers, all set to this value. */
int64_t *round_tiers(struct round *round, int64_t value);

/* When an admitted gang should be gone. One that is well past its time has no known end. */
instant_t expected_end(const struct engine *engine, const struct gang *gang);

/* Whether it must give up its room to this head, because it was let into reserved room. */
bool guest_must_yield(struct engine *engine, const struct gang *guest, const struct gang *head);

#endif
