/* What `muster queues` shows, apart from its fetching. */
#ifndef MUSTER_CLI_QUEUES_VIEW_H
#define MUSTER_CLI_QUEUES_VIEW_H

#include "cli/console.h"
#include "cli/view.h"

struct queues_question {
    const struct view *view; /* with the whole summary; its rows are not needed */
    const char *ns;          /* NULL for all, as is the next */
    const char *pool;
    enum output_format output;
};

/* The table alone. False, with nothing printed, if it has no rows. */
bool queues_print(const struct queues_question *question, struct console *console);
json_t *queues_json(const struct queues_question *question);

#endif
