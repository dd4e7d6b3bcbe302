#include "cli/command.h"
#include "cli/drafts.h"
#include "cli/import/kueue.h"

static void print_objects(json_t *objects, enum output_format format, struct console *console)
{
    if (format == OUTPUT_JSON) {
        console_data(console, format,
                     json_pack("{ss ss sO}", "apiVersion", "v1", "kind", "List", "items", objects));
        return;
    }
    for (size_t i = 0; i < json_array_size(objects); i++) {
        console_line(console, "---");
        console_data(console, OUTPUT_YAML, json_incref(json_array_get(objects, i)));
    }
}

static bool print_result(const struct imported *imported, enum output_format format,
                         struct console *console, struct error *error)
{
    if (imported->lost.count)
        console_warn(console, "not carried over as it was:");
    ARRAY_EACH (line, &imported->lost)
        console_warn(console, "  %s", *line);
    if (!json_array_size(imported->objects))
        return FAIL(error,
                    "there is nothing to import. A JobQueue needs a LocalQueue and its "
                    "ClusterQueue; see `%s help import`",
                    console->program);
    print_objects(imported->objects, format, console);
    return true;
}

static enum exit_code run_import(const struct arguments *arguments, struct console *console)
{
    if (!text_equal(arguments->operands.items[0], "kueue") ||
        !arguments_value(arguments, &filename_flag)) {
        console_warn(console, "name the system and its objects: %s import kueue -f FILE",
                     console->program);
        return EXIT_USAGE;
    }
    struct manifests manifests = {0};
    struct imported imported = {0};
    struct error error;
    bool done =
        drafts_read(&manifests, arguments, &filename_flag, &error) &&
        import_kueue(&manifests, arguments->ns ? arguments->ns : "default", &imported, &error) &&
        print_result(&imported, arguments->output, console, &error);
    if (!done)
        console_warn(console, "%s", error.text);
    imported_free(&imported);
    manifests_free(&manifests);
    return done ? EXIT_OK : EXIT_FAILED;
}

const struct command import_command = {
    .name = "import",
    .section = SECTION_ADMINISTERING,
    .operands = "kueue -f FILE",
    .fewest_operands = 1,
    .most_operands = 1,
    .choices = CHOICES("kueue"),
    .flags = FLAGS(&filename_flag),
    .summary = "Turn Kueue's queues into JobQueues",
    .description =
        "Reads ClusterQueues, LocalQueues, ResourceFlavors and WorkloadPriorityClasses, and prints "
        "JobQueues and PriorityClasses for kubectl apply. What it could not carry over is listed "
        "on standard error. It needs no cluster and changes nothing.\n"
        "To save them all: kubectl get -A -o yaml "
        "clusterqueues,localqueues,resourceflavors,workloadpriorityclasses",
    .examples = {{"import kueue -f kueue.yaml > muster.yaml", "then read it, and apply it"},
                 {"import kueue -f flavors.yaml -f queues.yaml", "from several files"}},
    .run = run_import,
};
