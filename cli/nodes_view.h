/* What `muster nodes` shows, apart from its fetching. */
#ifndef MUSTER_CLI_NODES_VIEW_H
#define MUSTER_CLI_NODES_VIEW_H

#include "cli/console.h"
#include "cli/view.h"

struct nodes_question {
    const struct view *view;        /* with the whole summary; its rows name the jobs */
    const char *pool;               /* NULL for all */
    const struct strings *patterns; /* of names, as in a shell; NULL or empty for all */
    enum output_format output;
    bool unfolded; /* as it also is with OUTPUT_WIDE */
};

/* The table and its legend. False, with nothing printed, if it has no rows. */
bool nodes_print(const struct nodes_question *question, struct console *console);
json_t *nodes_json(const struct nodes_question *question);

/* "vision/lr-* (5)", or NULL if the view has no job of that holder there. The caller frees it. */
char *node_holder_jobs(const struct view *view, const struct node_survey *node,
                       const struct node_holder *holder);

#endif
