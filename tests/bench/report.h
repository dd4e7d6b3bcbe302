/* A benchmark's table: medians with their range, Muster's ratios, and each target. */
#ifndef MUSTER_TESTS_BENCH_REPORT_H
#define MUSTER_TESTS_BENCH_REPORT_H

#include "tests/bench/bench.h"

enum column_place {
    FLOOR_COLUMN,
    MUSTER_COLUMN,
    DIRECT_COLUMN,
    KUEUE_COLUMN,
    TOPOLOGY_COLUMN,
    COLUMN_COUNT,
};

/* One with no runs is left out. */
struct column {
    const char *name;
    ARRAY(struct results) runs;
};

void report_print(const struct benchmark *benchmark, const struct column columns[COLUMN_COUNT]);

#endif
