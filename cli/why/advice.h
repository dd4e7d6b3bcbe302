/* What a gang waits for, and the commands that would help. */
#ifndef MUSTER_CLI_WHY_ADVICE_H
#define MUSTER_CLI_WHY_ADVICE_H

#include "cli/view.h"

struct advice_step {
    const char *purpose; /* static: "To let it start" */
    char *command;       /* to copy; a word in capitals is for the user to fill in */
};

struct advice {
    const char *outlook; /* static: what happens if nobody acts */
    ARRAY(struct advice_step) steps;
};

/* `program` is what the user calls muster. */
struct advice advise(const struct view *view, const struct row *row, const char *program);
struct advice advise_bystander(const struct bystander *bystander, const char *program);
void advice_free(struct advice *advice);

#endif
