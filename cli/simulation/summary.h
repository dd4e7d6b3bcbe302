/* A replay's results as tables and as JSON. */
#ifndef MUSTER_CLI_SIMULATION_SUMMARY_H
#define MUSTER_CLI_SIMULATION_SUMMARY_H

#include "cli/simulation/statistics.h"
#include "cli/table.h"

struct results {
    const struct trace *trace;
    const struct replay *replay;
    struct statistics statistics;
};

struct section {
    char *title;
    struct table table;
};

struct sections {
    ARRAY_FIELDS(struct section);
};

/* One sentence on the whole. The caller frees it. */
char *summary_headline(const struct results *results);

/* Those that have something to say. */
struct sections summary_sections(const struct results *results);
void sections_free(struct sections *sections);

json_t *summary_json(const struct results *results);

#endif
