#include "cli/command.h"

#include "base/spelling.h"
#include "cli/inventory.h"
#include "cli/nodes_view.h"
#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/published.h"
#include "cli/target.h"

static const struct flag pool_flag = {"pool", "NAME", .summary = "only the nodes of this pool"};

static bool node_is_known(const struct survey *survey, const char *name, struct error *error)
{
    if (is_pattern(name) || survey_find_node(survey, name))
        return true;
    struct spelling spelling = {.typed = name};
    ARRAY_EACH (node, &survey->nodes)
        spelling_offer(&spelling, node->name);
    if (spelling.nearest)
        return FAIL(error, "there is no node %s; did you mean %s?", name, spelling.nearest);
    return FAIL(error, "there is no node %s", name);
}

static void take_queue(const json_t *object, void *context)
{
    view_add_queue(context, object);
}

static bool fetch_nodes(struct published *published, const struct arguments *arguments,
                        struct error *error)
{
    const struct survey *survey = &published->view.summary.survey;
    bool ok = published_open(published, arguments, error) &&
              published_require_summary(published, error) &&
              pool_is_known(survey, arguments_value(arguments, &pool_flag), error);
    ARRAY_EACH (name, &arguments->operands)
        ok = ok && node_is_known(survey, *name, error);
    replace_string(&published->view.ns, NULL);
    if (ok)
        inventory_register_kinds(&published->cluster);
    if (!ok || !published_read(published, "jobqueues", NULL, take_queue, &published->view, error))
        return false;
    /* No workloads are listed, so the published rows stand for them. */
    for (size_t i = 0; i < workload_kind_count(); i++)
        strings_add(&published->view.refused_kinds, workload_kind_at(i)->name);
    view_settle(&published->view);
    return true;
}

static void answer(const struct published *published, const struct arguments *arguments,
                   struct console *console)
{
    struct strings patterns = {0};
    ARRAY_EACH (operand, &arguments->operands)
        strings_add(&patterns, *operand);
    struct nodes_question question = {&published->view, arguments_value(arguments, &pool_flag),
                                      &patterns, .output = arguments->output};
    if (output_is_data(question.output)) {
        console_data(console, question.output, nodes_json(&question));
    } else {
        gpu_totals_print(question.view, question.pool, console);
        console_blank_line(console);
        if (!nodes_print(&question, console))
            console_line(console, "No nodes.");
    }
    present_caveats(question.view, question.output, console);
    strings_free(&patterns);
}

static enum exit_code run_nodes(const struct arguments *arguments, struct console *console)
{
    struct published published;
    struct error error;
    bool ok = fetch_nodes(&published, arguments, &error);
    if (ok)
        answer(&published, arguments, console);
    else
        console_warn(console, "%s", error.text);
    published_close(&published);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command nodes_command = {
    .name = "nodes",
    .section = SECTION_LOOKING,
    .operands = "[NODE...]",
    .most_operands = SIZE_MAX,
    .flags = FLAGS(&pool_flag),
    .summary = "Show who uses each node's GPUs, and what is idle",
    .description = "Jobs are named if you may read their namespace; otherwise their team is. "
                   "NODE may be a pattern, as in a shell.\n"
                   "Beyond 40 nodes, like ones share a line. -o wide lists every node.",
    .examples =
        {
            {"nodes", "the whole cluster"},
            {"nodes --pool h100", "one pool"},
            {"nodes 'rack3-*' -o wide", "some nodes, with nothing cut"},
        },
    .run = run_nodes,
};
