#include "cli/command.h"

#include "base/clock.h"
#include "base/spelling.h"
#include "cli/history_view.h"
#include "cli/inventory.h"
#include "cli/period.h"
#include "cli/present.h"
#include "cli/published.h"
#include "cli/values.h"
#include "kube/json.h"
#include "kube/records.h"
#include "storage/history.h"

enum {
    USUAL_ROWS = 50
};

static const struct flag outcome_flag = {"outcome", "OUTCOME",
                                         "only succeeded, failed or deleted jobs",
                                         .choices = CHOICES("succeeded", "failed", "deleted")};
static const struct flag submitter_flag = {"submitter", "USER", .summary = "only this user's jobs"};
static const struct flag mine_flag = {"mine", .summary = "only your own jobs"};
static const struct flag limit_flag = {"limit", "N",
                                       .summary = "only the latest N; 0 for all (a table has 50)"};
static const struct flag database_flag = {"database", "FILE",
                                          "read the full history from musterd's database",
                                          .completes = COMPLETE_FILES};

struct request {
    const struct arguments *arguments;
    struct history_filter filter;
    size_t limit;
    instant_t now;
};

struct findings {
    struct published published; /* zeroed if the cluster was not needed */
    char *user;
    struct gang_endings endings;
    bool is_of_all_namespaces;
    bool truncated;
    instant_t changed;
};

static bool read_flags(struct request *request, struct error *error)
{
    const struct arguments *arguments = request->arguments;
    const char *outcome = arguments_value(arguments, &outcome_flag);
    const char *limit = arguments_value(arguments, &limit_flag);
    bool is_table = arguments->output == OUTPUT_TEXT || arguments->output == OUTPUT_WIDE;
    int64_t rows = is_table ? USUAL_ROWS : 0;
    struct span span;
    if (!span_read(arguments, request->now, &span, error))
        return false;
    if (limit && !value_whole(limit, 0, INT32_MAX, &rows, error))
        return FAIL_IN(error, "--limit");
    request->limit = rows ? (size_t)rows : SIZE_MAX;
    request->filter.since = span.since;
    request->filter.until = span.until;
    request->filter.outcome = outcome_named(outcome);
    request->filter.submitter = arguments_value(arguments, &submitter_flag);
    if (request->filter.submitter && arguments_value(arguments, &mine_flag))
        return FAIL(error, "use either --mine or --submitter");
    return !outcome || request->filter.outcome ||
           FAIL(error, "--outcome: \"%.40s\" is not succeeded, failed or deleted", outcome);
}

static void take_history(const json_t *object, void *context)
{
    struct findings *findings = context;
    instant_t changed = field_instant(object, "published");
    findings->truncated |= queue_history_decode(object, &findings->endings);
    findings->changed = MAX_OF(findings->changed, changed);
}

static bool fetch_history(const struct arguments *arguments, struct findings *findings,
                          struct error *error)
{
    struct published *published = &findings->published;
    const char *database = arguments_value(arguments, &database_flag);
    bool is_mine = arguments_value(arguments, &mine_flag);
    if ((is_mine || !database) && !published_open(published, arguments, error))
        return false;
    findings->user = is_mine ? cluster_user(&published->cluster, error) : NULL;
    if (is_mine && !findings->user)
        return false;
    const char *ns = database && !arguments->all_namespaces ? arguments->ns : published->view.ns;
    findings->is_of_all_namespaces = !ns;
    if (database)
        return history_read_file(database, ns, &findings->endings, error);
    bool ok = published_read(published, HISTORY_PLURAL, ns, take_history, findings, error);
    gang_endings_sort(&findings->endings);
    return ok &&
           (!ns || findings->changed || cluster_check_namespace(&published->cluster, ns, error));
}

/* A pattern may match nothing, but a plain name that does not is a mistake. */
static bool name_is_known(const struct gang_endings *endings, const char *name, struct error *error)
{
    struct spelling spelling = {.typed = name};
    if (is_pattern(name))
        return true;
    ARRAY_EACH (ending, endings) {
        if (text_equal(ending->record.name, name))
            return true;
    }
    ARRAY_EACH (ending, endings)
        spelling_offer(&spelling, ending->record.name);
    if (spelling.nearest)
        return FAIL(error, "the history has no job %s; did you mean %s?", name, spelling.nearest);
    return FAIL(error, "the history has no job %s; one that has just ended appears within a minute",
                name);
}

static void print_endings(const struct request *request, const struct findings *findings,
                          struct console *console)
{
    const struct arguments *arguments = request->arguments;
    const struct gang_endings *endings = &findings->endings;
    if (output_is_data(arguments->output)) {
        console_data(console, arguments->output, history_json(endings));
    } else if (arguments->output == OUTPUT_OWN && text_equal(arguments->own_format, "csv")) {
        history_print_csv(endings, console);
    } else if (arguments->output == OUTPUT_OWN) {
        size_t left_out = history_print_trace(endings, console);
        if (left_out)
            console_warn(console, "left out %zu job%s with no run to replay", left_out,
                         text_plural(left_out));
    } else if (endings->count) {
        history_print(endings, findings->is_of_all_namespaces, request->now, arguments->output,
                      console);
        console_blank_line(console);
    } else {
        console_line(console, "No finished jobs%s.",
                     arguments->options.count || arguments->operands.count ? " match" : "");
    }
}

static void answer(struct request *request, struct findings *findings, struct console *console)
{
    struct strings *caveats = &findings->published.view.warnings;
    if (findings->user)
        request->filter.submitter = findings->user;
    history_keep(&findings->endings, &request->filter);
    size_t found = findings->endings.count;
    gang_endings_cut(&findings->endings, request->limit);
    if (found > request->limit && !arguments_value(request->arguments, &limit_flag))
        ARRAY_PUSH(caveats,
                   xasprintf("The latest %zu of %zu. --limit 0 shows all.", request->limit, found));
    if (findings->truncated)
        strings_add(caveats, "Older jobs are only in musterd's database; see --database.");
    if (findings->published.closed.count)
        strings_add(caveats, "Namespaces that you may not read are left out.");
    print_endings(request, findings, console);
    present_age_of_data(&findings->published.view, findings->changed, request->arguments->output,
                        console);
}

static enum exit_code fetch_and_answer(struct request *request, struct console *console)
{
    struct findings findings = {0};
    struct error error;
    bool ok = fetch_history(request->arguments, &findings, &error);
    ARRAY_EACH (target, &request->filter.targets)
        ok = ok && name_is_known(&findings.endings, target->name, &error);
    if (ok)
        answer(request, &findings, console);
    else
        console_warn(console, "%s", error.text);
    published_close(&findings.published);
    gang_endings_free(&findings.endings);
    free(findings.user);
    return ok ? EXIT_OK : EXIT_FAILED;
}

/* KIND may be one that an administrator has described, which only the cluster can tell. */
static void learn_kinds(const struct arguments *arguments)
{
    bool is_needed = false;
    ARRAY_EACH (operand, &arguments->operands)
        is_needed |= strchr(*operand, '/') && !target_kind_in(*operand);
    struct cluster cluster = {0};
    struct error ignored;
    if (is_needed && cluster_open(&cluster, arguments, &ignored))
        inventory_register_kinds(&cluster);
    cluster_close(&cluster);
}

static enum exit_code run_history(const struct arguments *arguments, struct console *console)
{
    struct request request = {.arguments = arguments, .now = clock_now()};
    struct error error;
    enum exit_code code = EXIT_USAGE;
    learn_kinds(arguments);
    if (!read_flags(&request, &error))
        console_warn(console, "%s", error.text);
    else if (targets_parse(arguments, &request.filter.targets, console))
        code = fetch_and_answer(&request, console);
    ARRAY_FREE(&request.filter.targets);
    return code;
}

const struct command history_command = {
    .name = "history",
    .section = SECTION_LOOKING,
    .operands = "[NAME...]",
    .most_operands = SIZE_MAX,
    .flags = FLAGS(&since_flag, &until_flag, &outcome_flag, &mine_flag, &submitter_flag,
                   &limit_flag, &database_flag),
    .formats = CHOICES("csv", "trace"),
    .summary = "List finished jobs, with their waits and outcomes",
    .description = "The cluster holds each namespace's latest 500 jobs, also after they are "
                   "deleted. The rest are in musterd's database, which is safe to read while "
                   "musterd runs. NAME may be a pattern, as in a shell.\n"
                   "-o trace writes a file that simulate replays.",
    .examples =
        {
            {"history", "the latest in this namespace"},
            {"history --mine --outcome failed --since 7d", "your failures of the past week"},
            {"history 'lr-*' -o wide", "a sweep, with submitters and setbacks"},
            {"history --database muster.db -o trace > jobs.csv", "everything, for simulate"},
        },
    .run = run_history,
};
