/* Which nodes are interchangeable for one gang, as hashes of 64 bits. */
#ifndef MUSTER_QUEUE_PLACEMENT_LIKENESS_H
#define MUSTER_QUEUE_PLACEMENT_LIKENESS_H

#include "queue/placement/puzzle.h"

struct likeness {
    uint64_t whole;   /* equal if swapping the members of two nodes keeps any solution valid */
    uint64_t domains; /* equal if affinity and spread give two nodes the same answer */
};

/* For a tightened puzzle: one for each node of the scope. The caller frees it. */
struct likeness *likeness_of_nodes(const struct puzzle *puzzle);

/* Scatters the bits, so that sums of the results do not collide. */
static inline uint64_t likeness_mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

#endif
