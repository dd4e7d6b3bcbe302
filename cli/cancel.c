#include "cli/act/action.h"
#include "kube/json.h"

/* Without a policy, the API server leaves a Job's pods running. */
static json_t *plan_cancel(struct step *step)
{
    (void)step;
    return json_pack("{ss ss ss}", "apiVersion", "v1", "kind", "DeleteOptions", "propagationPolicy",
                     "Background");
}

static void remark_on_cancel(struct step *step, const struct workload *after)
{
    const json_t *owner = object_controller(step->subject->object);
    const char *kind = field_text(owner, "kind");
    const char *name = field_text(owner, "name");
    const char *gang = after->options.gang;
    if (text_equal(kind, "CronJob") && name) {
        text_printf(&step->note,
                    "CronJob %s will make more; suspend or delete it with kubectl to stop that",
                    name);
    } else if (kind && name) {
        text_printf(&step->note, "it belongs to %s %s, which may create it again", kind, name);
    } else if (gang && step->subject->named_as && !subject_is_named(step->subject, gang)) {
        text_add(&step->note, "for the rest of its gang, run ");
        step_suggest(step, "cancel", gang);
    }
}

static enum exit_code run_cancel(const struct arguments *arguments, struct console *console)
{
    static const struct action cancel = {"cancelled", .deletes = true, .plan = plan_cancel,
                                         .remark = remark_on_cancel};
    return action_run(&cancel, NULL, arguments, console);
}

const struct command cancel_command = {
    .name = "cancel",
    TAKES_WORKLOADS,
    .flags = FLAGS(&workload_selector_flag, &dry_run_flag),
    .summary = "Delete a job and its pods",
    .description =
        "The pods' logs go with them. So a pattern or a selector leaves alone the jobs that have "
        "finished; name one to delete it all the same.",
    .examples = {{"cancel train eval", "two jobs"}, {"cancel 'lr-*'", "what is left of a sweep"}},
    .run = run_cancel,
};
