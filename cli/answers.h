/* The commands that look at the queues, apart from their fetching. */
#ifndef MUSTER_CLI_ANSWERS_H
#define MUSTER_CLI_ANSWERS_H

#include "cli/command.h"
#include "cli/status/filter.h"
#include "cli/target.h"

struct question {
    const struct view *view;
    struct targets targets;
    enum output_format output;
    struct row_filter filter; /* for status, as is the next */
    bool unfolded;
};

/* Whether the row passes the filter, and is named if any is. */
bool question_covers(const struct question *question, const struct row *row);

typedef enum exit_code answer_fn(const struct question *question, struct console *console);

answer_fn status_answer;
answer_fn why_answer;

/* Of all that status_answer says, but for ages. */
uint64_t status_digest(const struct question *question);

/*
 * Sets the view, the output and the targets, which may name kinds that came with the view. Says
 * which operand is wrong. Free the targets either way.
 */
bool question_complete(struct question *question, const struct view *view,
                       const struct arguments *arguments, struct console *console);

#endif
