#include <inttypes.h>

#include "cli/command.h"
#include "cli/drafts.h"
#include "cli/sizes.h"
#include "cli/table.h"
#include "kube/kinds/companions.h"
#include "kube/values.h"

static json_t *role_json(const struct role_size *role)
{
    struct resources total = {0};
    resources_add(&total, &role->pod, role->members);
    json_t *json =
        json_pack("{so sI sI so so}", "name", console_string(role->name), "members",
                  (json_int_t)role->members, "spare", (json_int_t)role->spare, "resources",
                  to_json_resources(&total), "resourcesPerPod", to_json_resources(&role->pod));
    resources_free(&total);
    return json;
}

static json_t *size_json(const struct size *size)
{
    json_t *roles = json_array();
    ARRAY_EACH (role, &size->roles)
        json_array_append_new(roles, role_json(role));
    struct resources total = size_resources(size);
    json_t *json =
        json_pack("{so so sI sI so so}", "kind", console_string(size->kind), "name",
                  console_string(size->name), "members", (json_int_t)size_members(size), "gangs",
                  (json_int_t)size->gangs, "resources", to_json_resources(&total), "roles", roles);
    ARRAY_EACH (note, &size->notes) {
        if (note == size->notes.items)
            json_object_set_new(json, "notes", json_array());
        json_array_append_new(json_object_get(json, "notes"), console_string(*note));
    }
    resources_free(&total);
    return json;
}

static void print_data(const struct sizes *sizes, enum output_format format,
                       struct console *console)
{
    json_t *items = json_array();
    ARRAY_EACH (size, sizes)
        json_array_append_new(items, size_json(size));
    console_data(console, format, json_pack("{so}", "items", items));
}

static void add_amount_cell(struct table *table, const struct resource *resource, amount_t amount)
{
    table_cell(table, "%s", amount ? resource_format_rounded(resource, amount).text : "-");
}

/* GPUs of all makes share a column. */
static void add_resource_cells(struct table *table, const struct resources *resources)
{
    const struct resource *cpu = resource_named("cpu");
    const struct resource *memory = resource_named("memory");
    amount_t gpus = 0;
    struct text others = {0};
    ARRAY_EACH (entry, resources) {
        if (entry->resource->is_gpu) {
            gpus += entry->amount;
        } else if (entry->resource != cpu && entry->resource != memory && entry->amount) {
            text_separate(&others, ", ");
            resource_describe(&others, entry->resource, entry->amount);
        }
    }
    add_amount_cell(table, resource_named("nvidia.com/gpu"), gpus);
    add_amount_cell(table, cpu, resources_get(resources, cpu));
    add_amount_cell(table, memory, resources_get(resources, memory));
    table_cell(table, "%s", others.length ? text_string(&others) : "-");
    text_free(&others);
}

static void add_size_row(struct table *table, const struct size *size)
{
    table_cell(table, "%s", size->kind);
    table_cell(table, "%s", size->name);
    table_cell(table, "%" PRId64, size_members(size));
    struct resources total = size_resources(size);
    add_resource_cells(table, &total);
    resources_free(&total);
}

static void add_role_row(struct table *table, const struct role_size *role)
{
    table_cell(table, "%s", "");
    table_styled_cell(table, STYLE_DIM, "  each %s", role->name ? role->name : "pod");
    table_cell(table, "%" PRId64, role->members);
    add_resource_cells(table, &role->pod);
}

static void print_notes(const struct size *size, struct console *console)
{
    ARRAY_EACH (note, &size->notes)
        console_prose(console, 0, "%s %s.", size->name, *note);
    if (size->gangs > 1)
        console_line(console, "%s is %" PRId64 " gangs, which start one by one.", size->name,
                     size->gangs);
    ARRAY_EACH (role, &size->roles) {
        if (role->spare)
            console_line(console, "%s may add up to %" PRId64 " more pod%s as %s.", size->name,
                         role->spare, text_plural((size_t)role->spare),
                         role->name ? role->name : "it runs");
    }
}

static void print_table(const struct sizes *sizes, bool is_wide, struct console *console)
{
    static const struct column columns[] = {
        {.heading = "KIND"},           {"NAME", .narrowest = 20, .keeps_end = true},
        {"PODS", .align_right = true}, {"GPUS", .align_right = true},
        {"CPU", .align_right = true},  {"MEMORY", .align_right = true},
        {"OTHER", .narrowest = 12},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (size, sizes) {
        add_size_row(&table, size);
        for (size_t i = 0; is_wide && i < size->roles.count; i++)
            add_role_row(&table, &size->roles.items[i]);
    }
    table_print(&table, console, is_wide ? 0 : console->width);
    table_free(&table);
    ARRAY_EACH (size, sizes)
        print_notes(size, console);
}

static enum exit_code report(const struct manifests *manifests, const struct arguments *arguments,
                             struct console *console)
{
    struct sizes sizes = {0};
    bool ok = sizes_add(&sizes, manifests, arguments->ns ? arguments->ns : "default", console);
    bool is_data = output_is_data(arguments->output);
    /* In a pipe the exit code is lost, and a sum of the other items would pass for the whole. */
    if (is_data && ok)
        print_data(&sizes, arguments->output, console);
    else if (!is_data && sizes.count)
        print_table(&sizes, arguments->output == OUTPUT_WIDE, console);
    if (ok && !sizes.count)
        console_warn(console,
                     "the files hold no workload of a kind that Muster queues, and no pod");
    sizes_free(&sizes);
    companions_clear();
    return ok ? EXIT_OK : EXIT_FAILED;
}

static enum exit_code run_size(const struct arguments *arguments, struct console *console)
{
    if (!arguments_value(arguments, &filename_flag)) {
        console_warn(console, "name the manifest: %s size -f FILE", console->program);
        return EXIT_USAGE;
    }
    struct manifests manifests = {0};
    struct error error;
    enum exit_code code = EXIT_FAILED;
    if (drafts_configure_kinds(arguments, &error) &&
        drafts_read(&manifests, arguments, &filename_flag, &error))
        code = report(&manifests, arguments, console);
    else
        console_warn(console, "%s", error.text);
    manifests_free(&manifests);
    return code;
}

const struct command size_command = {
    .name = "size",
    .section = SECTION_PLANNING,
    .operands = "-f FILE",
    .flags = FLAGS(&filename_flag, &kinds_flag),
    .summary = "Say what a manifest asks for, with no cluster",
    .description = "Counts the pods of each workload in the files, and adds up their requests. A "
                   "limit stands in for a missing request. Devices count if their ResourceClaims "
                   "or templates are in the files. "
                   "A JobQueue or QueueConfig among them is applied, with a warning of each "
                   "breach. Other objects are skipped.\n"
                   "It exits with 1, and names the field, if a workload cannot be sized.",
    .examples = {{"size -f train.yaml", "a row for each workload"},
                 {"size -f train.yaml -o wide", "and one for each role"},
                 {"size -f trainjob.yaml runtime.yaml", "a TrainJob needs its runtime"}},
    .run = run_size,
};
