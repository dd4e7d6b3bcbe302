/* A replay's results as one self-contained web page. */
#ifndef MUSTER_CLI_SIMULATION_REPORT_H
#define MUSTER_CLI_SIMULATION_REPORT_H

#include "cli/simulation/summary.h"

/* `settings` says what was replayed, and how. The error names the file. */
bool report_save(const struct results *results, const char *settings, const char *path,
                 struct error *error);

#endif
