/* The commands that look at the queues, apart from their fetching. */
#ifndef MUSTER_CLI_ANSWERS_H
#define MUSTER_CLI_ANSWERS_H

#include "cli/command.h"
#include "cli/target.h"

struct question {
    const struct view *view;
    struct targets targets;
    enum output_format output;
};

typedef enum exit_code answer_fn(const struct question *question, struct console *console);

answer_fn status_answer;
answer_fn why_answer;

/* Reads the operands as targets, fetches the view and answers. */
enum exit_code answer_from_cluster(answer_fn *answer, const struct arguments *arguments,
                                   struct console *console);

#endif
