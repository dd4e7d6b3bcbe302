/* Times the search and, given a file of nodes, measures how well it packs them. */
#include <stdio.h>

#include "tests/bench/placement/benchmarks.h"

int main(int argc, char **argv)
{
    if (argc > 2) {
        fprintf(stderr, "usage: %s [NODES.csv]\n", argv[0]);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct error error;
    if (argc == 2 && !benchmark_packing(argv[1], &error)) {
        fprintf(stderr, "%s\n", error.text);
        return EXIT_FAILURE;
    }
    benchmark_speed();
    return EXIT_SUCCESS;
}
