#include "cli/command.h"
#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/published.h"
#include "cli/queues_view.h"

static const struct flag pool_flag = {"pool", "NAME", .summary = "only this pool"};

/* NULL for all. */
static const char *team_asked_for(const struct arguments *arguments)
{
    if (arguments->operands.count)
        return arguments->operands.items[0];
    return arguments->all_namespaces ? NULL : arguments->ns;
}

static bool team_is_known(const struct published *published, const char *ns, struct error *error)
{
    return !ns || survey_find_team(&published->view.summary.survey, ns, NULL) ||
           cluster_check_namespace(&published->cluster, ns, error);
}

static void answer(const struct published *published, const struct arguments *arguments,
                   struct console *console)
{
    struct queues_question question = {&published->view, team_asked_for(arguments),
                                       arguments_value(arguments, &pool_flag), arguments->output};
    if (output_is_data(question.output)) {
        console_data(console, question.output, queues_json(&question));
    } else {
        gpu_totals_print(question.view, question.pool, console);
        console_blank_line(console);
        if (!queues_print(&question, console))
            console_line(console, "%s%s has jobs, GPUs or terms.",
                         question.ns ? "Nothing in " : "No team", question.ns ? question.ns : "");
    }
    present_caveats(question.view, question.output, console);
}

static enum exit_code run_queues(const struct arguments *arguments, struct console *console)
{
    struct published published;
    struct error error;
    bool ok = published_open(&published, arguments, &error) &&
              published_require_summary(&published, &error) &&
              team_is_known(&published, team_asked_for(arguments), &error) &&
              pool_is_known(&published.view.summary.survey, arguments_value(arguments, &pool_flag),
                            &error);
    if (ok)
        answer(&published, arguments, console);
    else
        console_warn(console, "%s", error.text);
    published_close(&published);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command queues_command = {
    .name = "queues",
    .section = SECTION_LOOKING,
    .operands = "[NAMESPACE]",
    .most_operands = 1,
    .completes = COMPLETE_NAMESPACES,
    .flags = FLAGS(&pool_flag),
    .summary = "Show what each team uses, is guaranteed and waits for",
    .description = "Every amount is in GPUs. A team has one row as a whole, and one for each of "
                   "its pools. A full bar is its limit, or else all that there is.\n"
                   "Anyone may see these totals, for every team.",
    .examples =
        {
            {"queues", "every team"},
            {"queues vision", "one team"},
            {"queues --pool h100", "who has the nodes of one pool"},
        },
    .run = run_queues,
};
