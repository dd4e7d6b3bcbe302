/*
 * That a gang is parked is known only to musterd, which forgets it on seeing a hold. So a parked
 * gang is first held, and released like any other once musterd has seen that. It reads as Held
 * throughout, and running the command again finishes an interrupted release.
 */
#include "cli/act/action.h"
#include "cli/act/published.h"

#define PATIENCE (20 * SECOND)

/* UIDs of workloads. */
struct parking {
    const struct subjects *subjects;
    struct strings was_parked;
    struct strings is_parked; /* as last published */
};

static bool note_parked(const struct queue_report *report, void *context)
{
    struct parking *parking = context;
    strings_free(&parking->is_parked);
    ARRAY_EACH (subject, parking->subjects) {
        if (subject_may_change(subject) && published_is_parked(report, &subject->workload))
            strings_add(&parking->is_parked, subject->workload.uid);
    }
    return parking->is_parked.count == 0;
}

/* False if none could be held, in which case the release itself will say why. */
static bool hold_parked(const struct act *act, struct parking *parking)
{
    bool any = false;
    ARRAY_EACH (subject, parking->subjects) {
        if (!strings_contain(&parking->is_parked, subject->workload.uid))
            continue;
        strings_add(&parking->was_parked, subject->workload.uid);
        json_t *patch = patch_annotating(ANNOTATION_HOLD, "true");
        struct kube_response response = subject_patch(act, subject, patch);
        any |= kube_succeeded(&response);
        json_decref(response.body);
        json_decref(patch);
    }
    return any;
}

/* Of the subjects in one namespace, only those that are parked still stay in `stuck`. */
static void unpark_in(const struct act *act, const char *ns, struct parking *parking,
                      struct strings *stuck)
{
    published_await(&act->cluster, ns, 0, note_parked, parking);
    if (hold_parked(act, parking) && act->dry_run == DRY_RUN_NONE &&
        !published_await(&act->cluster, ns, PATIENCE, note_parked, parking)) {
        ARRAY_EACH (uid, &parking->is_parked)
            strings_add(stuck, *uid);
    }
    strings_free(&parking->is_parked);
}

static void unpark(struct act *act, const struct subjects *subjects, void *context)
{
    struct parking *parking = context;
    struct strings seen = {0};
    struct strings stuck = {0};
    parking->subjects = subjects;
    ARRAY_EACH (subject, subjects) {
        if (strings_contain(&seen, subject->workload.ns))
            continue;
        strings_add(&seen, subject->workload.ns);
        unpark_in(act, subject->workload.ns, parking, &stuck);
    }
    parking->is_parked = stuck;
    strings_free(&seen);
}

static json_t *plan_release(struct step *step)
{
    const struct parking *parking = step->context;
    const struct workload *workload = &step->subject->workload;
    bool is_suspended =
        step->subject->kind->suspend_path && workload_is_suspended_by_user(workload);
    if (!workload->options.hold && !is_suspended &&
        !strings_contain(&parking->was_parked, workload->uid))
        return step_skip(step, "nobody has held it");
    json_t *patch = patch_annotating(ANNOTATION_HOLD, NULL);
    if (is_suspended)
        patch_return_to_line(patch, step->subject->kind);
    return patch;
}

static void remark_on_release(struct step *step, const struct workload *after)
{
    const struct parking *parking = step->context;
    if (strings_contain(&parking->is_parked, after->uid))
        step_refuse(step, "it may still be parked, as musterd did not answer; try again later");
    else if (strings_contain(&parking->was_parked, after->uid))
        text_add(&step->note, "it was parked after failed starts, and gets new tries");
    else if (rare_options(&after->options)->after.count > after->met.count &&
             !workload_is_under_way(after))
        text_add(&step->note, "it still starts only after the jobs that it follows");
}

static enum exit_code run_release(const struct arguments *arguments, struct console *console)
{
    static const struct action release = {"released", .prepare = unpark, .plan = plan_release,
                                          .remark = remark_on_release};
    struct parking parking = {0};
    enum exit_code code = action_run(&release, &parking, arguments, console);
    strings_free(&parking.was_parked);
    strings_free(&parking.is_parked);
    return code;
}

const struct command release_command = {
    .name = "release",
    TAKES_WORKLOADS,
    .flags = FLAGS(&workload_selector_flag, &dry_run_flag),
    .summary = "Let a held job start again, at its old place in line",
    .description =
        "Lifts a hold, whether it was made with hold or by suspending the job, and gives "
        "new tries to a job that was parked after failed starts.",
    .examples = {{"release train", "one job"}, {"release -l muster.dev/sweep=lr", "a sweep"}},
    .run = run_release,
};
