#include "cli/answers.h"

bool question_covers(const struct question *question, const struct row *row)
{
    bool named = !question->targets.count;
    ARRAY_EACH (target, &question->targets)
        named = named || target_matches_row(target, row);
    return named && row_filter_accepts(&question->filter, row);
}

bool question_complete(struct question *question, const struct view *view,
                       const struct arguments *arguments, struct console *console)
{
    question->view = view;
    question->output = arguments->output;
    return targets_parse(arguments, &question->targets, console);
}
