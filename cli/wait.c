#include "cli/act/action.h"
#include "cli/act/lookout.h"
#include "cli/act/traces.h"
#include "kube/kinds/job.h"

static const struct flag for_flag = {"for", "STATE", "running, or finished (the default)",
                                     .choices = CHOICES("running", "finished")};
static const struct flag timeout_flag = {
    "timeout", "DURATION", .summary = "give up after this long; 0 looks once (no limit)"};

/* Of several, the last of these decides the exit code. */
enum verdict {
    VERDICT_RUNNING,
    VERDICT_SUCCEEDED,
    VERDICT_TIMED_OUT,
    VERDICT_DELETED,
    VERDICT_FAILED,
    VERDICT_UNKNOWN,
};

static const struct {
    const char *name;
    const char *words;
    int code;
} verdicts[] = {
    [VERDICT_RUNNING] = {"Running", "is running", EXIT_OK},
    [VERDICT_SUCCEEDED] = {"Succeeded", "has succeeded", EXIT_OK},
    [VERDICT_FAILED] = {"Failed", "has failed", 3},
    [VERDICT_DELETED] = {"Deleted", "is gone, and was not seen to finish", 4},
    [VERDICT_TIMED_OUT] = {"TimedOut", "has not got there in time", 5},
    [VERDICT_UNKNOWN] = {"Unknown", "could not be followed", EXIT_FAILED},
};

struct waiting {
    struct act act;
    struct subjects subjects;
    bool *is_reported; /* for each subject */
    enum verdict worst;
};

static void report(struct waiting *waiting, const struct address *address, enum verdict verdict)
{
    struct act *act = &waiting->act;
    waiting->worst = MAX_OF(waiting->worst, verdict);
    json_array_append_new(
        act->items, json_pack("{so so so ss}", "namespace", console_string(address->ns), "name",
                              console_string(address->name), "kind", console_string(address->kind),
                              "result", verdicts[verdict].name));
    if (output_is_data(act->arguments->output))
        return;
    char *name = act_label(act, address);
    console_line(act->console, "%s %s", name, verdicts[verdict].words);
    console_show(act->console);
    free(name);
}

static void report_subject(struct waiting *waiting, const struct subject *subject,
                           enum verdict verdict)
{
    struct address address = subject_address(subject);
    waiting->is_reported[subject - waiting->subjects.items] = true;
    report(waiting, &address, verdict);
}

static enum verdict verdict_on(enum outcome outcome)
{
    return outcome == OUTCOME_SUCCEEDED ? VERDICT_SUCCEEDED
           : outcome == OUTCOME_FAILED  ? VERDICT_FAILED
                                        : VERDICT_DELETED;
}

static void on_sighted(const struct subject *subject, struct sighting sighting, void *context)
{
    report_subject(context, subject,
                   sighting.has_run ? VERDICT_RUNNING : verdict_on(sighting.outcome));
}

/* If not, a name's absence says nothing. */
static bool may_list(const struct cluster *cluster, const struct workload_kind *kind)
{
    char *collection = workload_kind_path(kind, cluster->ns, NULL);
    char *path = xasprintf("%s?limit=1", collection);
    struct kube_request request = {.path = path, .ignore_reply = true};
    struct kube_response response = kube_call(cluster->client, &request);
    json_decref(response.body);
    free(path);
    free(collection);
    return kube_succeeded(&response) || response.status == 404;
}

/* It may have finished, and been deleted for that, before the command began. True if so. */
static bool trace_missing(struct waiting *waiting, const char *operand)
{
    const struct cluster *cluster = &waiting->act.cluster;
    struct target target;
    if (!target_parse(operand, &target, waiting->act.console))
        return false;
    struct address address = {
        .kind = target.kind ? target.kind->name : NULL, .ns = cluster->ns, .name = target.name};
    bool is_absent = may_list(cluster, target.kind ? target.kind : &job_kind);
    enum outcome outcome = is_absent && cluster->ns
                               ? traces_outcome(cluster, cluster->ns, &target, NULL)
                               : OUTCOME_NONE;
    report(waiting, &address, is_absent ? verdict_on(outcome) : VERDICT_UNKNOWN);
    return outcome != OUTCOME_NONE;
}

static bool read_plan(struct act *act, struct lookout_plan *plan)
{
    const char *goal = arguments_value(act->arguments, &for_flag);
    const char *timeout = arguments_value(act->arguments, &timeout_flag);
    struct error error;
    plan->until_running = text_equal(goal, "running");
    plan->timeout = timeout ? 0 : INSTANT_NEVER;
    if (goal && !plan->until_running && !text_equal(goal, "finished"))
        return act_stop(act, EXIT_USAGE, "--for takes running or finished, not \"%s\"", goal);
    return !timeout || text_equal(timeout, "0") ||
           duration_parse(timeout, &plan->timeout, &error) ||
           act_stop(act, EXIT_USAGE, "--timeout: %s", error.text);
}

/* Each operand has led to subjects, or is a name that may have ended. */
static bool has_every_name(const struct waiting *waiting)
{
    size_t operands = waiting->act.arguments->operands.count;
    return operands && waiting->subjects.resolved + waiting->subjects.missing.count == operands;
}

static void await_subjects(struct waiting *waiting, const struct lookout_plan *plan)
{
    struct act *act = &waiting->act;
    waiting->is_reported = xcalloc(waiting->subjects.count + 1, sizeof *waiting->is_reported);
    struct error error;
    bool asked = lookout_keep(&act->cluster, &waiting->subjects, plan, &error) ||
                 act_stop(act, EXIT_FAILED, "%s", error.text);
    for (size_t i = 0; i < waiting->subjects.count; i++) {
        if (!waiting->is_reported[i])
            report_subject(waiting, &waiting->subjects.items[i],
                           asked ? VERDICT_TIMED_OUT : VERDICT_UNKNOWN);
    }
    free(waiting->is_reported);
    act->code = (enum exit_code)verdicts[waiting->worst].code;
}

/* That a name is missing is worth saying only if no ending explains it. */
static bool find_subjects(struct waiting *waiting)
{
    struct act *act = &waiting->act;
    struct console aside = {.program = act->console->program};
    act->code = subjects_resolve(&waiting->subjects, &act->cluster, act->arguments, &aside);
    subjects_warn(&waiting->subjects, act->console);
    bool ok = act->code == EXIT_OK || has_every_name(waiting);
    bool is_explained = ok;
    ARRAY_EACH (operand, &waiting->subjects.missing)
        is_explained &= ok && trace_missing(waiting, *operand);
    if (!is_explained)
        text_add(&act->console->err, text_string(&aside.err));
    console_show(act->console);
    text_free(&aside.err);
    return ok;
}

static enum exit_code run_wait(const struct arguments *arguments, struct console *console)
{
    struct waiting waiting = {0};
    struct act *act = &waiting.act;
    struct lookout_plan plan = {.sighted = on_sighted, .context = &waiting};
    if (act_begin(act, arguments, console) && read_plan(act, &plan) && act_connect(act) &&
        find_subjects(&waiting))
        await_subjects(&waiting, &plan);
    subjects_free(&waiting.subjects);
    return act_end(act);
}

const struct command wait_command = {
    .name = "wait",
    TAKES_WORKLOADS,
    .flags = FLAGS(&for_flag, &timeout_flag, &workload_selector_flag),
    .summary = "Wait until jobs run or finish",
    .description = "Waits for all of them. One that has succeeded counts as having run.\n"
                   "Exit codes: 0 all got there; 1 the cluster could not be asked; 2 wrong usage; "
                   "3 one failed; 4 one was deleted or does not exist; 5 the time ran out.",
    .examples = {{"wait train --for=running --timeout 2h", "until it starts"},
                 {"wait -l muster.dev/sweep=lr", "until a sweep has finished"}},
    .run = run_wait,
};
