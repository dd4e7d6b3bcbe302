/* What the readers of the trace formats share with trace.c. */
#ifndef MUSTER_CLI_SIMULATION_FORMATS_H
#define MUSTER_CLI_SIMULATION_FORMATS_H

#include "cli/simulation/trace.h"

/* Every line of `text` ends with a bare line feed. */
bool csv_is_trace(const char *text);
bool csv_read_trace(const char *text, struct trace *trace, struct error *error);
bool swf_is_trace(const char *text);
bool swf_read_trace(const char *text, struct trace *trace, struct error *error);

/* Takes the job's name, which may be NULL, as may `ns`. */
void trace_add_job(struct trace *trace, struct trace_job job, const char *ns);

#endif
