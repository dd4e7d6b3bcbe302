/* What one pane of `top` holds, however long: the lines that another command would print. */
#ifndef MUSTER_CLI_TOP_PANEL_H
#define MUSTER_CLI_TOP_PANEL_H

#include "cli/console.h"
#include "cli/status/lines.h"

struct panel {
    struct strings lines;      /* as a console writes them, with its escape codes */
    size_t headings;           /* how many of the first lines do not scroll */
    struct status_lines gangs; /* one for each later line, on the panel of jobs alone */
};

struct panel_question {
    const struct view *view;    /* with the whole summary; it must outlast the panel */
    const struct console *like; /* for its width, colours and locale; nothing is written to it */
    const char *filter;         /* "" lets all through */
    bool unfolded;
};

/* A gang, in terms that outlast a view. Zeroed, it is none. */
struct bookmark {
    char *uid;
    char *ns;
    char *name;
};

void bookmark_set(struct bookmark *bookmark, const struct row *row);
void bookmark_clear(struct bookmark *bookmark);

struct panel panel_of_jobs(const struct panel_question *question);
struct panel panel_of_queues(const struct panel_question *question);
struct panel panel_of_nodes(const struct panel_question *question);
struct panel panel_of_why(const struct panel_question *question, const struct bookmark *gang);
void panel_free(struct panel *panel);

/* A console that collects lines for a panel, and the lines that it has collected, which end it. */
struct console panel_console(const struct console *like);
struct strings panel_take_lines(struct console *console);

#endif
