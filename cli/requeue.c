#include "cli/act/action.h"

/* musterd takes a gang back whole, which would be the end of such a member. */
static const struct workload *find_bare_fellow(const struct step *step)
{
    const struct workload *own = &step->subject->workload;
    ARRAY_EACH (subject, step->all) {
        const struct workload *other = &subject->workload;
        if (own->options.gang && text_equal(other->options.gang, own->options.gang) &&
            text_equal(other->ns, own->ns) && other->restraint == RESTRAINT_BARE &&
            other->outcome == OUTCOME_NONE)
            return other;
    }
    return NULL;
}

static json_t *plan_requeue(struct step *step)
{
    const struct workload *workload = &step->subject->workload;
    const struct workload *bare = find_bare_fellow(step);
    if (workload->restraint == RESTRAINT_BARE)
        return step_refuse(step, "a bare pod cannot be requeued, since nothing would create it "
                                 "again; cancel it and submit it anew");
    if (workload->restraint == RESTRAINT_GATES)
        return step_refuse(step,
                           "a %s cannot be requeued, since it cannot be suspended; scale it to "
                           "zero and back, or cancel it and submit it anew",
                           workload->kind);
    if (bare)
        return step_refuse(step, "its gang cannot be requeued: nothing would create pod %s again",
                           bare->name);
    if (!workload_is_under_way(workload))
        return step_skip(step, "it is not running");
    json_t *patch = json_object();
    patch_return_to_line(patch, step->subject->kind);
    return patch;
}

static void remark_on_requeue(struct step *step, const struct workload *after)
{
    if (workload_is_suspended_by_user(after)) {
        step_refuse(step, "the cluster took this for a hold, so run ");
        step_suggest(step, "release", after->name);
    } else if (after->options.hold) {
        text_add(&step->note, "its pods stop, and it is held until ");
        step_suggest(step, "release", after->name);
    } else {
        text_add(&step->note, "its pods stop, and it returns to its place in line");
    }
}

static enum exit_code run_requeue(const struct arguments *arguments, struct console *console)
{
    static const struct action requeue = {"requeued", .plan = plan_requeue,
                                          .remark = remark_on_requeue};
    return action_run(&requeue, NULL, arguments, console);
}

const struct command requeue_command = {
    .name = "requeue",
    TAKES_WORKLOADS,
    .flags = FLAGS(&workload_selector_flag, &dry_run_flag),
    .summary = "Stop a running job and return it to its place in line",
    .description = "Its pods are deleted, which spends none of its retries. If it is first in line "
                   "it starts again at once, so hold it first to keep it stopped.",
    .examples = {{"requeue train", "start it afresh"}},
    .run = run_requeue,
};
