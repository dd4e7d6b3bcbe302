/* What `muster usage` shows, apart from its fetching. */
#ifndef MUSTER_CLI_USAGE_VIEW_H
#define MUSTER_CLI_USAGE_VIEW_H

#include "cli/console.h"
#include "cli/usage_totals.h"
#include "cli/view.h"
#include "queue/survey.h"

struct usage_question {
    const struct team_usages *teams;
    struct days days;
    unsigned dimensions;
    const struct view *view; /* only for the time, and how musterd is */
    /* Those of which the user may see only the summary's total. */
    ARRAY(const struct team_survey *) other_teams;
};

/* In any format; OUTPUT_OWN is CSV. */
void usage_print(const struct usage_question *question, enum output_format format,
                 struct console *console);

/* A page with a chart and a table for each dimension. The error names the file. */
bool usage_save_page(const struct usage_question *question, const char *path, struct error *error);

#endif
