#include "cli/act/action.h"

static json_t *plan_hold(struct step *step)
{
    const struct workload *workload = &step->subject->workload;
    if (workload->restraint == RESTRAINT_BARE && workload->admitted)
        return step_refuse(step, "it has started, and a bare pod starts only once");
    if (workload->options.hold)
        return step_skip(step, "it is held already");
    return patch_annotating(ANNOTATION_HOLD, "true");
}

static void remark_on_hold(struct step *step, const struct workload *after)
{
    if (after->restraint == RESTRAINT_GATES) {
        text_add(&step->note, "pods that run already keep running");
    } else if (workload_is_under_way(after)) {
        text_add(&step->note, "it keeps running, but will not start again; to stop it now, run ");
        step_suggest(step, "requeue", after->name);
    }
}

static enum exit_code run_hold(const struct arguments *arguments, struct console *console)
{
    static const struct action hold = {"held", .plan = plan_hold, .remark = remark_on_hold};
    return action_run(&hold, NULL, arguments, console);
}

const struct command hold_command = {
    .name = "hold",
    TAKES_WORKLOADS,
    .flags = FLAGS(&workload_selector_flag, &dry_run_flag),
    .summary = "Keep a job from starting, without losing its place",
    .description = "A held job blocks nobody. A job that runs already keeps running; requeue it as "
                   "well to stop it until it is released.",
    .examples = {{"hold train", "one job"}, {"hold 'lr-*' --dry-run", "see which would be held"}},
    .run = run_hold,
};
