/* What `top` shows, and what its keys do, apart from the terminal and the cluster. */
#ifndef MUSTER_CLI_TOP_DASHBOARD_H
#define MUSTER_CLI_TOP_DASHBOARD_H

#include "cli/top/keys.h"
#include "cli/top/panel.h"

enum pane {
    PANE_JOBS,
    PANE_QUEUES,
    PANE_NODES,
    PANE_WHY, /* has no tab: it opens from a job */
    PANE_COUNT,
};

struct dashboard {
    /* The owner sets these and zeroes the rest. After a change it calls dashboard_update. */
    const struct view *view;
    const struct console *like; /* for the screen's size, colours and locale */
    const char *notice;         /* about the refresh; may be NULL */

    enum pane pane;
    size_t scrolled[PANE_COUNT];
    size_t selected;          /* a line of the panel of jobs */
    struct bookmark followed; /* the gang on that line, which the selection stays with */
    char filter[32];
    bool is_typing; /* the filter */
    bool unfolded;

    struct panel panel;
    struct strings header;
    struct strings footer;
};

/* A screenful. */
struct frame {
    struct strings lines;
    size_t selected; /* the index of one of them; 0 if none is */
};

enum dashboard_wish {
    WISH_NOTHING,
    WISH_REFRESH,
    WISH_QUIT,
};

void dashboard_update(struct dashboard *board);
enum dashboard_wish dashboard_press(struct dashboard *board, int key);

/* Free its lines. */
struct frame dashboard_frame(const struct dashboard *board);

void dashboard_free(struct dashboard *board);

#endif
