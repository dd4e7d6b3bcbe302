/* A namespace's gangs: those that wait, in order, and the rest. */
#ifndef MUSTER_QUEUE_LINE_H
#define MUSTER_QUEUE_LINE_H

#include "queue/demand.h"
#include "queue/gang.h"

struct line {
    struct space *space;
    struct account *account;
    struct gang_list waiting; /* every queued gang, Held and Blocked ones too, by rank */
    struct gang *others;
    struct demand *demands;
    struct group *groups;   /* by name: those of which some gang is not in line */
    uint64_t classified_at; /* for borrowing_classify, as is the next */
    bool is_classified;
    bool takes_turns; /* some gang may be waiting for its turn to be resumed */
    UT_hash_handle hh;
};

struct line *line_find(const struct engine *engine, const char *ns);
struct line *line_obtain(struct engine *engine, const char *ns);
void line_drop_if_empty(struct engine *engine, struct line *line);

/* All of them, for work that may move one within the line. The caller frees the list. */
struct gang_list line_list_gangs(const struct line *line);

/* Its index in `waiting`, or where it would go. */
size_t line_position(const struct gang *gang);

/* A gang leaves before its phase or rank changes, and joins again after. */
void line_leave(struct engine *engine, struct gang *gang);
void line_join(struct engine *engine, struct gang *gang);

#endif
