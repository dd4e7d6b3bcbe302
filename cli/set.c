#include "cli/act/action.h"
#include "kube/json.h"

static json_t *plan_set(struct step *step)
{
    json_t *settings = step->context;
    bool differs = false;
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value)
        differs |=
            !text_equal(json_string_value(value), object_annotation(step->subject->object, key));
    return differs ? json_pack("{s{sO}}", "metadata", "annotations", settings)
                   : step_skip(step, "it is set so already");
}

static void remark_on_set(struct step *step, const struct workload *after)
{
    if (workload_is_under_way(after))
        text_add(&step->note, "it is running, so this counts from its next start");
}

static enum exit_code run_set(const struct arguments *arguments, struct console *console)
{
    static const struct action set = {"changed", .plan = plan_set, .remark = remark_on_set};
    struct error error;
    json_t *settings = settings_read(arguments, &error);
    enum exit_code code = EXIT_USAGE;
    if (json_object_size(settings))
        code = action_run(&set, settings, arguments, console);
    else
        console_warn(console, "%s",
                     settings ? "set needs --priority-class or --runtime" : error.text);
    json_decref(settings);
    return code;
}

const struct command set_command = {
    .name = "set",
    TAKES_WORKLOADS,
    .flags = FLAGS(&priority_class_flag, &runtime_flag, &workload_selector_flag, &dry_run_flag),
    .summary = "Change a job's priority class or run time",
    .description = "Writes the annotations of the same names, under the same rules: the run time "
                   "cannot change while the job runs. An empty value removes the setting.",
    .examples = {{"set train --runtime 2h", "so that it may pass a bigger job"},
                 {"set train --priority-class urgent", "move it up the line"},
                 {"set train --priority-class ''", "back to the class of its pods"}},
    .run = run_set,
};
