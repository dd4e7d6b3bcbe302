/* The text of `status`, in parts that another view can arrange in its own way. */
#ifndef MUSTER_CLI_STATUS_RENDER_H
#define MUSTER_CLI_STATUS_RENDER_H

#include "cli/console.h"
#include "cli/status/lines.h"

/* One line: the cluster's GPUs and the age of the data. False if there is nothing to say. */
bool status_print_header(const struct view *view, struct console *console);

/* The headings, and then exactly one line of text for each line. */
void status_print_table(const struct view *view, const struct status_lines *lines, bool wide,
                        struct console *console);

/* Those of the header. */
struct gpu_counts status_count_gpus(const struct view *view);

#endif
