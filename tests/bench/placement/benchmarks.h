/* Benchmarks of placement alone: no control plane, and no queue. Each prints its figures. */
#ifndef MUSTER_TESTS_BENCH_PLACEMENT_BENCHMARKS_H
#define MUSTER_TESTS_BENCH_PLACEMENT_BENCHMARKS_H

#include "base/error.h"

/* How full the nodes in this file are when the first gang is refused. */
bool benchmark_packing(const char *nodes_path, struct error *error);

/* How long a search takes. */
void benchmark_speed(void);

#endif
