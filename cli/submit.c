#include "base/clock.h"
#include "cli/act/delivery.h"
#include "cli/act/settings.h"
#include "cli/drafts.h"
#include "cli/inventory.h"
#include "cli/values.h"
#include "kube/yaml.h"

static const struct flag image_flag = {"image", "IMAGE", .summary = "the container image to run"};
static const struct flag nodes_flag = {"nodes", "COUNT",
                                       .summary = "how many nodes, with one pod on each (1)"};
static const struct flag gpus_flag = {"gpus", "COUNT", .summary = "GPUs for each pod"};
static const struct flag cpu_flag = {"cpu", "AMOUNT", .summary = "CPUs for each pod: 8, 500m"};
static const struct flag memory_flag = {"memory", "AMOUNT", .summary = "memory for each pod: 64Gi"};
static const struct flag env_flag = {"env", "NAME=VALUE",
                                     .summary = "an environment variable; may be repeated"};
static const struct flag array_flag = {
    "array", "TASKS", .summary = "a Job for each task: 0-99, 1,3,5; %4 runs 4 at once"};

enum {
    MOST_NODES = 100000, /* that an Indexed Job may have */
    NAME_SUFFIXES = 1 << 24,
};

static bool read_nodes(const char *text, uint32_t *nodes, struct error *error)
{
    int64_t count = 1;
    bool ok = !text || value_whole(text, 1, MOST_NODES, &count, error);
    *nodes = (uint32_t)count;
    return ok || FAIL(error, "--nodes takes a number from 1 to %d, not \"%s\"", MOST_NODES, text);
}

static bool read_plan(const struct arguments *arguments, struct job_plan *plan, struct error *error)
{
    *plan = (struct job_plan){.image = arguments_value(arguments, &image_flag),
                              .gpus = arguments_value(arguments, &gpus_flag),
                              .cpu = arguments_value(arguments, &cpu_flag),
                              .memory = arguments_value(arguments, &memory_flag)};
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag == &env_flag)
            ARRAY_PUSH(&plan->environment, option->value);
    }
    size_t names = arguments->operands.count - arguments->after_dashes;
    for (size_t i = names; i < arguments->operands.count; i++)
        ARRAY_PUSH(&plan->command, arguments->operands.items[i]);
    if (!plan->image || !*plan->image)
        return FAIL(error, "submit needs -f FILE, or --image IMAGE to build a Job");
    if (names > 1)
        return FAIL(error, "a Job has one name; its command goes after --");
    return read_nodes(arguments_value(arguments, &nodes_flag), &plan->nodes, error) &&
           job_plan_check(plan, error);
}

static bool pack_flags(struct parcels *parcels, const struct arguments *arguments,
                       struct error *error)
{
    struct job_plan plan;
    struct sweep sweep = {0};
    const char *tasks = arguments_value(arguments, &array_flag);
    bool ok = read_plan(arguments, &plan, error) &&
              (!tasks || sweep_parse(tasks, &sweep, error) || FAIL_IN(error, "--array"));
    char *name =
        arguments->operands.count > arguments->after_dashes && *arguments->operands.items[0]
            ? xstrdup(arguments->operands.items[0])
            : xasprintf("job-%06x", (unsigned)(clock_now() % NAME_SUFFIXES));
    if (ok)
        parcels_add_jobs(parcels, &plan, name, &sweep);
    free(name);
    ARRAY_FREE(&sweep.tasks);
    ARRAY_FREE(&plan.environment);
    ARRAY_FREE(&plan.command);
    return ok;
}

static bool check_only_files(const struct arguments *arguments, struct error *error)
{
    static const struct flag *const of_a_job[] = {&image_flag,  &nodes_flag, &gpus_flag, &cpu_flag,
                                                  &memory_flag, &env_flag,   &array_flag};
    for (size_t i = 0; i < COUNT_OF(of_a_job); i++) {
        if (arguments_value(arguments, of_a_job[i]))
            return FAIL(error, "--%s builds a Job, and does not go with -f", of_a_job[i]->name);
    }
    return !arguments->operands.count || FAIL(error, "a name or a command does not go with -f");
}

static bool pack_files(struct parcels *parcels, const struct arguments *arguments,
                       struct error *error)
{
    struct manifests manifests = {0};
    bool ok = check_only_files(arguments, error) &&
              drafts_read(&manifests, arguments, &filename_flag, error) &&
              parcels_add_manifests(parcels, &manifests, error);
    manifests_free(&manifests);
    return ok;
}

static bool pack(struct parcels *parcels, struct act *act)
{
    const struct arguments *arguments = act->arguments;
    struct error error;
    *parcels = (struct parcels){.settings = settings_read(arguments, &error), .ns = arguments->ns};
    bool has_files = arguments_value(arguments, &filename_flag) != NULL;
    if (has_files && act->cluster.client)
        inventory_register_kinds(&act->cluster);
    return (parcels->settings &&
            (has_files ? pack_files : pack_flags)(parcels, arguments, &error)) ||
           act_stop(act, EXIT_USAGE, "%s", error.text);
}

/* A manifest must keep its line breaks, so its control characters are escaped, not dropped. */
static void print_manifest(struct act *act, const struct parcels *parcels)
{
    json_t *manifest = parcels_manifest(parcels);
    bool is_yaml = act->arguments->output == OUTPUT_YAML;
    char *text =
        is_yaml ? yaml_write(manifest) : json_dumps(manifest, JSON_INDENT(4) | JSON_ENSURE_ASCII);
    text_printf(&act->console->out, "%s%s", text, is_yaml ? "" : "\n");
    free(text);
    json_decref(manifest);
    json_array_clear(act->items);
}

static void submit(struct act *act, const struct parcels *parcels)
{
    struct arrivals arrivals = deliver(act, parcels);
    if (act->dry_run != DRY_RUN_NONE && output_is_data(act->arguments->output) &&
        act->code == EXIT_OK)
        print_manifest(act, parcels);
    if (act->arguments->output != OUTPUT_OWN)
        arrivals_announce(act, &arrivals);
    arrivals_free(&arrivals);
}

static enum exit_code run_submit(const struct arguments *arguments, struct console *console)
{
    struct act act;
    struct parcels parcels = {0};
    if (act_begin(&act, arguments, console) &&
        (!arguments->all_namespaces || act_stop(&act, EXIT_USAGE, "submit does not take -A")) &&
        (act.dry_run == DRY_RUN_CLIENT || act_connect(&act)) && pack(&parcels, &act))
        submit(&act, &parcels);
    json_decref(parcels.settings);
    parcels_free(&parcels);
    return act_end(&act);
}

const struct command submit_command = {
    .name = "submit",
    .section = SECTION_ACTING,
    .operands = "[NAME] [-- COMMAND...]",
    .most_operands = SIZE_MAX,
    .flags = FLAGS(&filename_flag, &image_flag, &nodes_flag, &gpus_flag, &cpu_flag, &memory_flag,
                   &env_flag, &array_flag, &runtime_flag, &priority_class_flag, &after_flag,
                   &hold_flag, &dry_run_flag),
    .formats = CHOICES("name"),
    .summary = "Queue a manifest, or a Job built from flags",
    .description =
        "With -f, it queues each workload in the files, after creating their other objects.\n"
        "With --image, it builds a Job that is not retried. On several nodes its pods get RANK, "
        "WORLD_SIZE, MASTER_ADDR and MASTER_PORT. The tasks of an --array get TASK_ID. In the "
        "command, '$(TASK_ID)' stands for the value.\n"
        "It then prints the position and the start estimate. -o name prints only names, at once, "
        "and --dry-run -o yaml prints the manifest.",
    .examples = {{"submit -f train.yaml --runtime 2h", "a manifest of any kind"},
                 {"submit big --image IMG --nodes 4 --gpus 8 -- ./train", "32 GPUs"},
                 {"submit lr --image IMG --gpus 1 --array 0-49%5 -- ./try", "a sweep"},
                 {"submit -f eval.yaml --after big -o name", "for a script"}},
    .run = run_submit,
};
