/* A record of past jobs, read from CSV or the Standard Workload Format. */
#ifndef MUSTER_CLI_SIMULATION_TRACE_H
#define MUSTER_CLI_SIMULATION_TRACE_H

#include "base/array.h"
#include "base/instant.h"

/* Second 0 of a trace without dates: 2024-01-01, when a day, a week and a month all begin. */
#define TRACE_ORIGIN (INT64_C(1704067200) * SECOND)

struct trace_job {
    char *name;
    size_t ns; /* an index into the trace's namespaces */
    size_t line;
    instant_t submitted;
    duration_t duration;
    duration_t declared; /* its owner's estimate; 0 if there was none */
    uint32_t gpus;
    int32_t priority;
    bool preemptible;
};

struct trace {
    ARRAY(struct trace_job) jobs; /* by submission, then by line; never empty */
    struct strings namespaces;
    size_t skipped_rows;     /* that stand for no work, such as jobs that were cancelled */
    struct strings warnings; /* about what was left out, or looks like a slip */
};

/* The content decides the format. An error names the line and column. Free the trace either way. */
bool trace_parse(const char *bytes, size_t length, struct trace *trace, struct error *error);

/* The same for a file, whose name is in the error. "-" is standard input. */
bool trace_read_file(const char *path, struct trace *trace, struct error *error);

void trace_free(struct trace *trace);

#endif
