/* muster status: what runs and what waits, once or for as long as the user watches. */
#include "base/clock.h"
#include "cli/answers.h"
#include "cli/fetch.h"

static const struct flag state_flag = {
    "state", "STATE", "only gangs in this state; commas join several",
    .choices = CHOICES("waiting", "held", "blocked", "starting", "running", "stopping")};
static const struct flag mine_flag = {"mine", .summary = "only what you submitted"};
static const struct flag submitter_flag = {"submitter", "USER",
                                           .summary = "only what this user submitted"};
static const struct flag unfold_flag = {"unfold", .summary = "give each gang a line of its own"};
static const struct flag watch_flag = {"watch", NULL, "go on showing changes, until Ctrl-C",
                                       .letter = 'w'};

struct session {
    const struct arguments *arguments;
    struct console *console;
    struct cluster cluster;
    struct question question;
    uint64_t shown; /* the digest of the last answer; 0 before the first */
};

static bool read_filter(const struct arguments *arguments, struct row_filter *filter,
                        struct error *error)
{
    ARRAY_EACH (option, &arguments->options) {
        if ((option->flag == &state_flag && !row_filter_add_states(filter, option->value, error)) ||
            (option->flag == &workload_selector_flag &&
             !row_filter_add_labels(filter, option->value, error)))
            return FAIL_IN(error, "--%s", option->flag->name);
    }
    filter->submitter = xstrdup(arguments_value(arguments, &submitter_flag));
    return !filter->submitter || !arguments_value(arguments, &mine_flag) ||
           FAIL(error, "use either --mine or --submitter");
}

static bool open_cluster(struct session *session, struct error *error)
{
    if (!cluster_open(&session->cluster, session->arguments, error))
        return false;
    if (!arguments_value(session->arguments, &mine_flag))
        return true;
    session->question.filter.submitter = cluster_user(&session->cluster, error);
    return session->question.filter.submitter != NULL;
}

/* The top of a long table matters most, so it must not scroll away. */
static void cut_to_screen(struct console *console)
{
    size_t lines = 0, kept = 0;
    for (size_t i = 0; i < console->out.length; i++) {
        if (console->out.bytes[i] == '\n' && ++lines + 2 == console->height)
            kept = i + 1;
    }
    if (!kept || lines < console->height)
        return;
    console->out.bytes[console->out.length = kept] = '\0';
    console_line(console, "... and %zu more lines", lines + 2 - console->height);
}

static enum exit_code answer_if_changed(const struct question *question, struct console *console,
                                        uint64_t *shown)
{
    bool redraws = console->redraws && !output_is_data(question->output);
    uint64_t digest = status_digest(question);
    if (digest == *shown && !redraws)
        return EXIT_OK;
    if (redraws)
        console_clear_screen(console);
    else if (*shown)
        console_line(console, "%s", question->output == OUTPUT_YAML ? "---" : "");
    *shown = digest;
    enum exit_code code = status_answer(question, console);
    if (redraws)
        cut_to_screen(console);
    return code;
}

static enum exit_code look(struct session *session, bool watching)
{
    struct view view;
    struct error error;
    struct fetch_plan plan = fetch_plan_for(session->arguments);
    struct question question = session->question;
    enum exit_code code = EXIT_FAILED;
    if (!fetch_view_from(&view, &session->cluster, &plan, &error))
        console_warn(session->console, "%s", error.text);
    else if (!question_complete(&question, &view, session->arguments, session->console))
        code = EXIT_USAGE;
    else if (watching)
        code = answer_if_changed(&question, session->console, &session->shown);
    else
        code = status_answer(&question, session->console);
    ARRAY_FREE(&question.targets);
    view_free(&view);
    return code;
}

/* Once it has had an answer, it outlasts an outage, and the end of a gang that it names. */
static enum exit_code watch(struct session *session)
{
    for (bool first = true;; first = false) {
        duration_t began = clock_monotonic();
        enum exit_code code = look(session, true);
        if (first && code != EXIT_OK)
            return code;
        if (!console_pause(session->console, fetch_rest_after(clock_monotonic() - began)))
            return EXIT_OK;
    }
}

static enum exit_code run_status(const struct arguments *arguments, struct console *console)
{
    struct session session = {
        arguments, console,
        .question = {.unfolded = arguments_value(arguments, &unfold_flag) != NULL}};
    struct error error;
    bool understood = read_filter(arguments, &session.question.filter, &error);
    enum exit_code code = understood ? EXIT_FAILED : EXIT_USAGE;
    if (understood && open_cluster(&session, &error))
        code = arguments_value(arguments, &watch_flag) ? watch(&session) : look(&session, false);
    else
        console_warn(console, "%s", error.text);
    cluster_close(&session.cluster);
    row_filter_free(&session.question.filter);
    return code;
}

const struct command status_command = {
    .name = "status",
    .section = SECTION_LOOKING,
    .operands = "[NAME...]",
    .most_operands = SIZE_MAX,
    .completes = COMPLETE_JOBS,
    .flags = FLAGS(&state_flag, &mine_flag, &submitter_flag, &workload_selector_flag, &unfold_flag,
                   &watch_flag),
    .summary = "Show what runs and what waits, in order",
    .description =
        "POS counts the waiting gangs of one namespace; 1 is next. Under GPUS, 2x8 is two pods "
        "with eight each. Under TIME, ~ marks an estimate; without one it is the time since the "
        "gang started or was submitted.\n"
        "Three or more like jobs, or jobs of one group, share a line. They never do with -o wide, "
        "json or yaml, or when you name them.",
    .examples = {{"status", "the queue of your namespace"},
                 {"status -A", "every queue"},
                 {"status --mine --state waiting,held", "your jobs that have not started"},
                 {"status 'lr-*' --watch", "follow each job of a sweep"},
                 {"status -o wide", "with kinds, priorities, submitters and nodes"},
                 {"status train -o json", "one gang, for a script"}},
    .run = run_status,
};
