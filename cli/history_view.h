/* What `muster history` shows, apart from its fetching. */
#ifndef MUSTER_CLI_HISTORY_VIEW_H
#define MUSTER_CLI_HISTORY_VIEW_H

#include "cli/target.h"
#include "queue/endings.h"

/* Zeroed keeps everything. */
struct history_filter {
    struct targets targets; /* their names may be patterns, as in a shell */
    const char *submitter;
    enum outcome outcome;
    instant_t since; /* these two are of the end */
    instant_t until;
};

void history_keep(struct gang_endings *endings, const struct history_filter *filter);

/* These take the endings newest first. */
void history_print(const struct gang_endings *endings, bool with_namespaces, instant_t now,
                   enum output_format format, struct console *console);
json_t *history_json(const struct gang_endings *endings);
void history_print_csv(const struct gang_endings *endings, struct console *console);

/* For `muster simulate`. Returns how many it left out, for having no run or no pods. */
size_t history_print_trace(const struct gang_endings *endings, struct console *console);

#endif
