/* The seeded stream of gangs with which the packing benchmark fills a cluster. */
#ifndef MUSTER_TESTS_BENCH_PLACEMENT_MIX_H
#define MUSTER_TESTS_BENCH_PLACEMENT_MIX_H

#include "tests/unit/drawing_board.h"

/* The next gang. Start `dice` at the seed. The caller frees the array. */
struct needs mix_next(struct drawing_board *board, uint64_t *dice);

#endif
