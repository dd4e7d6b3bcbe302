#include "cli/answers.h"

#include "cli/fetch.h"

enum exit_code answer_from_cluster(answer_fn *answer, const struct arguments *arguments,
                                   struct console *console)
{
    struct view view = {0};
    struct question question = {.view = &view, .output = arguments->output};
    enum exit_code code = EXIT_USAGE;
    if (targets_parse(arguments, &question.targets, console))
        code = fetch_view(&view, arguments, console) ? answer(&question, console) : EXIT_FAILED;
    view_free(&view);
    ARRAY_FREE(&question.targets);
    return code;
}
