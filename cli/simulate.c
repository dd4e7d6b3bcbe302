/* muster simulate: replays a trace through the engine, with no cluster. */
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/command.h"
#include "cli/drafts.h"
#include "cli/simulation/report.h"
#include "cli/simulation/values.h"

static const struct flag trace_flag = {"trace", "FILE",
                                       "past jobs, in CSV or the Standard Workload Format",
                                       .completes = COMPLETE_FILES};
static const struct flag nodes_flag = {"nodes", "N", .summary = "make up this many nodes"};
static const struct flag gpus_per_node_flag = {
    "gpus-per-node", "N", .summary = "GPUs on each; also the most for one pod"};
static const struct flag runtimes_flag = {"runtimes", "KIND",
                                          "declared (the default), exact or none",
                                          .choices = CHOICES("declared", "exact", "none")};
static const struct flag ordering_flag = {"ordering", "KIND",
                                          "backfill (the default), strict or shortest",
                                          .choices = CHOICES("backfill", "strict", "shortest")};
static const struct flag half_life_flag = {"half-life", "DURATION",
                                           .summary = "of the usage that fair share compares"};
static const struct flag min_run_time_flag = {"min-run-time", "DURATION",
                                              .summary = "before a gang can be preempted"};
static const struct flag widen_after_flag = {"widen-after", "DURATION",
                                             .summary = "before a reservation with no time widens"};
static const struct flag defragment_flag = {"defragment", NULL,
                                            .summary = "move preemptible gangs to make room whole"};
static const struct flag estimates_flag = {
    "estimates", "N", .summary = "check the start estimates at every Nth arrival"};
static const struct flag report_flag = {"report", "FILE", "also write a web page with charts",
                                        .completes = COMPLETE_FILES};

#define PROGRESS_INTERVAL (SECOND / 2)
#define ERASE_LINE "\r\033[K"

enum {
    MOST_NODES = 100000
};

struct request {
    const char *trace;
    const char *report; /* may be NULL */
    struct site_plan plan;
    struct replay_options options;
};

struct progress {
    duration_t shown_at;
    bool shown;
};

static bool read_choice(const char *value, const char *const names[3], size_t *choice,
                        struct error *error)
{
    for (*choice = 0; *choice < 3; ++*choice) {
        if (strcasecmp(value, names[*choice]) == 0)
            return true;
    }
    return FAIL(error, "\"%s\" is not %s, %s or %s", value, names[0], names[1], names[2]);
}

static bool read_runtimes(const char *value, enum runtimes *runtimes, struct error *error)
{
    static const char *const names[] = {
        [RUNTIMES_DECLARED] = "declared", [RUNTIMES_EXACT] = "exact", [RUNTIMES_NONE] = "none"};
    size_t choice;
    if (!read_choice(value, names, &choice, error))
        return false;
    *runtimes = (enum runtimes)choice;
    return true;
}

static bool read_ordering(const char *value, enum ordering *ordering, struct error *error)
{
    static const char *const names[] = {[ORDERING_BACKFILL] = "backfill",
                                        [ORDERING_STRICT] = "strict",
                                        [ORDERING_SHORTEST_FIRST] = "shortest"};
    size_t choice;
    if (!read_choice(value, names, &choice, error))
        return false;
    *ordering = (enum ordering)choice;
    return true;
}

static bool read_count(const char *value, uint32_t most, uint32_t *count, struct error *error)
{
    int64_t whole;
    if (!value_whole(value, 1, most, &whole, error))
        return false;
    *count = (uint32_t)whole;
    return true;
}

static bool read_option(const struct option_given *option, struct request *request,
                        struct error *error)
{
    struct engine_config *config = &request->plan.config;
    const char *value = option->value;
    if (option->flag == &nodes_flag)
        return read_count(value, MOST_NODES, &request->plan.nodes, error);
    if (option->flag == &gpus_per_node_flag)
        return read_count(value, MOST_GPUS_PER_NODE, &request->plan.gpus_per_node, error);
    if (option->flag == &estimates_flag)
        return read_count(value, INT32_MAX, &request->options.estimate_every, error);
    if (option->flag == &runtimes_flag)
        return read_runtimes(value, &request->options.runtimes, error);
    if (option->flag == &ordering_flag)
        return read_ordering(value, &request->plan.ordering, error);
    if (option->flag == &half_life_flag)
        return value_duration(value, &config->half_life, error) &&
               (config->half_life || FAIL(error, "it must be longer than 0s"));
    if (option->flag == &min_run_time_flag)
        return value_duration(value, &config->min_run_time, error);
    if (option->flag == &widen_after_flag)
        return value_duration(value, &config->widen_after, error);
    return true;
}

static bool read_request(const struct arguments *arguments, struct request *request,
                         struct error *error)
{
    *request = (struct request){
        .trace = arguments_value(arguments, &trace_flag),
        .report = arguments_value(arguments, &report_flag),
        .plan = {.config = engine_default_config()},
    };
    request->plan.config.defragment = arguments_value(arguments, &defragment_flag) != NULL;
    ARRAY_EACH (option, &arguments->options) {
        if (!read_option(option, request, error))
            return FAIL_IN(error, "--%s", option->flag->name);
    }
    if (!request->trace)
        return FAIL(error, "simulate needs --trace FILE");
    if (!arguments_value(arguments, &filename_flag) &&
        !(request->plan.nodes && request->plan.gpus_per_node))
        return FAIL(error, "simulate needs --nodes and --gpus-per-node, or Node manifests with -f");
    return true;
}

/* Straight to the terminal, since the console has no way to rewrite a line. */
static void show_progress(void *context, size_t finished, size_t jobs)
{
    struct progress *progress = context;
    duration_t now = clock_monotonic();
    if (now - progress->shown_at < PROGRESS_INTERVAL)
        return;
    *progress = (struct progress){now, true};
    fprintf(stderr, ERASE_LINE "%zu of %zu jobs finished (%zu%%)", finished, jobs,
            100 * finished / jobs);
}

static bool replay_with_progress(const struct trace *trace, struct site *site,
                                 struct replay_options options, struct replay *replay,
                                 struct error *error)
{
    struct progress progress = {.shown_at = clock_monotonic()};
    options.progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    options.context = &progress;
    bool ok = replay_run(trace, site, &options, replay, error);
    if (progress.shown)
        fputs(ERASE_LINE, stderr);
    return ok;
}

static void print_results(const struct results *results, struct console *console)
{
    char *headline = summary_headline(results);
    console_line(console, "%s", headline);
    free(headline);
    struct sections sections = summary_sections(results);
    ARRAY_EACH (section, &sections) {
        console_blank_line(console);
        console_line(console, "%s:", section->title);
        table_print(&section->table, console, console->width);
    }
    sections_free(&sections);
}

static bool save_report(const struct results *results, const struct arguments *arguments,
                        const char *path, struct error *error)
{
    struct text settings = {0};
    text_add(&settings, "muster simulate");
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag != &report_flag)
            text_printf(&settings, " --%s%s%s", option->flag->name, option->flag->value ? " " : "",
                        option->flag->value ? option->value : "");
    }
    bool ok = report_save(results, text_string(&settings), path, error);
    text_free(&settings);
    return ok;
}

static void warn_of_all(const struct strings *warnings, struct console *console)
{
    ARRAY_EACH (warning, warnings)
        console_warn(console, "%s", *warning);
}

static bool declares_a_runtime(const struct trace *trace)
{
    ARRAY_EACH (job, &trace->jobs) {
        if (job->declared)
            return true;
    }
    return false;
}

static bool simulate(const struct request *request, const struct trace *trace,
                     const struct arguments *arguments, struct console *console,
                     struct error *error)
{
    warn_of_all(&trace->warnings, console);
    if (request->options.runtimes == RUNTIMES_DECLARED && !declares_a_runtime(trace))
        console_warn(console, "no job in the trace declares a runtime, so this is --runtimes none");
    struct site site;
    struct replay replay = {0};
    bool ok = site_build(&request->plan, trace, &site, error) &&
              replay_with_progress(trace, &site, request->options, &replay, error);
    warn_of_all(&site.warnings, console);
    warn_of_all(&replay.warnings, console);
    if (ok) {
        struct results results = {trace, &replay, statistics_compute(trace, &replay, site.gpus)};
        if (output_is_data(arguments->output))
            console_data(console, arguments->output, summary_json(&results));
        else
            print_results(&results, console);
        ok = !request->report || save_report(&results, arguments, request->report, error);
        statistics_free(&results.statistics);
    }
    replay_free(&replay);
    site_free(&site);
    return ok;
}

static enum exit_code run_simulate(const struct arguments *arguments, struct console *console)
{
    struct request request;
    struct error error;
    if (!read_request(arguments, &request, &error)) {
        console_warn(console, "%s", error.text);
        return EXIT_USAGE;
    }
    struct trace trace;
    bool ok = trace_read_file(request.trace, &trace, &error) &&
              drafts_read(&request.plan.manifests, arguments, &filename_flag, &error) &&
              simulate(&request, &trace, arguments, console, &error);
    if (!ok)
        console_warn(console, "%s", error.text);
    manifests_free(&request.plan.manifests);
    trace_free(&trace);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command simulate_command = {
    .name = "simulate",
    .section = SECTION_PLANNING,
    .operands = "",
    .flags = FLAGS(&filename_flag, &trace_flag, &nodes_flag, &gpus_per_node_flag, &runtimes_flag,
                   &ordering_flag, &half_life_flag, &min_run_time_flag, &widen_after_flag,
                   &defragment_flag, &estimates_flag, &report_flag),
    .summary = "Replay past jobs under a policy, with no cluster",
    .examples =
        {
            {"simulate --trace jobs.csv --nodes 16 --gpus-per-node 8", "how long jobs would wait"},
            {"simulate --trace jobs.csv -f nodes.yaml queues.yaml", "try JobQueues on real nodes"},
            {"simulate --trace jobs.csv -f nodes.yaml --report r.html", "draw it over time"},
        },
    .run = run_simulate,
};
