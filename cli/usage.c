#include "cli/command.h"

#include "base/clock.h"
#include "cli/period.h"
#include "cli/present.h"
#include "cli/published.h"
#include "cli/usage_view.h"
#include "kube/records.h"

enum {
    USUAL_DAYS = 30
};

static const struct flag by_flag = {"by", "WHAT",
                                    "team, submitter, pool or day; several with commas",
                                    .choices = CHOICES("team", "submitter", "pool", "day")};
static const struct flag report_flag = {"report", "FILE", "also write a web page with charts",
                                        .completes = COMPLETE_FILES};

static bool read_dimensions(const char *list, unsigned *dimensions, struct error *error)
{
    static const struct {
        const char *word;
        enum dimension dimension;
    } words[] = {{"team", BY_TEAM},
                 {"namespace", BY_TEAM},
                 {"submitter", BY_SUBMITTER},
                 {"pool", BY_POOL},
                 {"day", BY_DAY}};
    do {
        size_t length = strcspn(list, ",");
        size_t i = 0;
        while (i < COUNT_OF(words) &&
               (strlen(words[i].word) != length || !text_starts_with(list, words[i].word)))
            i++;
        if (i == COUNT_OF(words))
            return FAIL(error, "--by: \"%.*s\" is not team, submitter, pool or day",
                        (int)MIN_OF(length, 40), list);
        *dimensions |= words[i].dimension;
        list += length;
    } while (*list++);
    return true;
}

static bool read_question(const struct arguments *arguments, struct usage_question *question,
                          struct error *error)
{
    instant_t now = clock_now();
    struct span span;
    if (!span_read(arguments, now, &span, error))
        return false;
    /* Days are counted whole, from the first that starts in the span: 7d ends with today. */
    struct days *days = &question->days;
    days->last = (int32_t)((span.until ? MIN_OF(span.until - 1, now) : now) / DAY);
    days->first =
        span.since ? (int32_t)((span.since + DAY - 1) / DAY) : days->last - USUAL_DAYS + 1;
    days->first = MIN_OF(days->first, days->last);
    if (span.since > now)
        return FAIL(error, "--since is in the future");
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag == &by_flag &&
            !read_dimensions(option->value, &question->dimensions, error))
            return false;
    }
    question->dimensions = question->dimensions ? question->dimensions : BY_TEAM;
    return true;
}

struct findings {
    struct published published;
    struct team_usages teams;
};

static void take_usage(const json_t *object, void *context)
{
    struct findings *findings = context;
    team_usages_add(&findings->teams, object, counted_until(&findings->published.view));
}

static void take_queue(const json_t *object, void *context)
{
    team_usages_add_queue(context, object);
}

static bool fetch_usage(const struct arguments *arguments, struct findings *findings,
                        struct error *error)
{
    struct published *published = &findings->published;
    return published_open(published, arguments, error) &&
           published_read(published, USAGE_PLURAL, published->view.ns, take_usage, findings,
                          error) &&
           published_read(published, "jobqueues", published->view.ns, take_queue, &findings->teams,
                          error) &&
           (!published->view.ns || findings->teams.changed ||
            cluster_check_namespace(&published->cluster, published->view.ns, error));
}

static void note_what_is_missing(struct usage_question *question, struct published *published)
{
    ARRAY_EACH (team, &published->view.summary.survey.teams) {
        if (!team->pool && team->as_of && strings_contain(&published->closed, team->ns))
            ARRAY_PUSH(&question->other_teams, team);
    }
    if (question->other_teams.count)
        strings_add(&published->view.warnings,
                    "The sum leaves out teams whose queueusages.muster.dev you may not read.");
    int32_t oldest = (int32_t)(published->view.now / DAY) - PUBLISHED_DAYS + 1;
    if (question->days.first >= oldest)
        return;
    if (question->days.last >= oldest)
        question->days.first = oldest;
    ARRAY_PUSH(&published->view.warnings, xasprintf("Usage is kept for %d days, since %s.",
                                                    PUBLISHED_DAYS, day_format(oldest).text));
}

static enum exit_code run_usage(const struct arguments *arguments, struct console *console)
{
    struct findings findings = {0};
    struct usage_question question = {.teams = &findings.teams, .view = &findings.published.view};
    struct error error;
    if (!read_question(arguments, &question, &error)) {
        console_warn(console, "%s", error.text);
        return EXIT_USAGE;
    }
    const char *report = arguments_value(arguments, &report_flag);
    bool ok = fetch_usage(arguments, &findings, &error);
    if (ok) {
        note_what_is_missing(&question, &findings.published);
        usage_print(&question, arguments->output, console);
        present_age_of_data(question.view, findings.teams.changed, arguments->output, console);
        ok = !report || usage_save_page(&question, report, &error);
        if (ok && report && (arguments->output == OUTPUT_TEXT || arguments->output == OUTPUT_WIDE))
            console_line(console, "The report is in %s.", report);
    }
    if (!ok)
        console_warn(console, "%s", error.text);
    ARRAY_FREE(&question.other_teams);
    team_usages_free(&findings.teams);
    published_close(&findings.published);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command usage_command = {
    .name = "usage",
    .section = SECTION_LOOKING,
    .operands = "",
    .flags = FLAGS(&by_flag, &since_flag, &until_flag, &report_flag),
    .formats = CHOICES("csv"),
    .summary = "Add up GPU-hours, and compare them with budgets",
    .description = "It counts whole days in UTC: the last 30 unless you say otherwise, and at most "
                   "the last 125. Pods that are not queued count too.\n"
                   "Of a team whose namespace you may not read, -A shows the last week's total.",
    .examples =
        {
            {"usage --by submitter", "who in this team used how much"},
            {"usage -A --since month", "every team, this month"},
            {"usage -A --by day,team -o csv", "for a spreadsheet"},
            {"usage -A --since quarter --report usage.html", "a page with charts"},
        },
    .run = run_usage,
};
