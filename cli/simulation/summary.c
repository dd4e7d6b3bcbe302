#include "cli/simulation/summary.h"

#include <math.h>

enum {
    MOST_JOBS_IN_TABLE = 10
};

/* clang-format off */
#define FIGURE_COLUMNS                                                                             \
    {"JOBS", .align_right = true},                                                                 \
    {"MEAN WAIT", .align_right = true},                                                            \
    {"95% WAIT", .align_right = true},                                                             \
    {"MEAN FLOW", .align_right = true},                                                            \
    {"SLOWDOWN", .align_right = true},                                                             \
    {"USE", .align_right = true},                                                                  \
    {"EVICTED", .align_right = true},                                                              \
    {"GPU-H LOST", .align_right = true}
/* clang-format on */

static const struct column namespace_columns[] = {{"NAMESPACE", .narrowest = 12, .keeps_end = true},
                                                  FIGURE_COLUMNS};
static const struct column size_columns[] = {{.heading = "GPUS"}, FIGURE_COLUMNS};
static const struct column unfinished_columns[] = {
    {"NAMESPACE", .narrowest = 12},
    {"NAME", .narrowest = 12, .keeps_end = true},
    {"GPUS", .align_right = true},
    {.heading = "WHY"},
};
static const struct column accuracy_columns[] = {
    {.heading = "FOR"},
    {"ASKED", .align_right = true},
    {"UNKNOWN", .align_right = true},
    {"LATE", .align_right = true},
    {"EARLY", .align_right = true},
    {"MEDIAN OFF", .align_right = true},
    {"MEAN OFF", .align_right = true},
    {"95% OFF", .align_right = true},
    {"MEAN WAIT", .align_right = true},
};

static struct time_text format_seconds(double seconds)
{
    return isnan(seconds) ? (struct time_text){"-"} : duration_format(llround(seconds) * SECOND);
}

char *summary_headline(const struct results *results)
{
    const struct statistics *statistics = &results->statistics;
    return xasprintf("%zu of %zu job%s finished in %s on %.0f GPU%s, which were %.1f%% used.",
                     statistics->all.finished, statistics->all.jobs,
                     text_plural(statistics->all.jobs), format_seconds(statistics->span).text,
                     statistics->gpus, text_plural((size_t)statistics->gpus),
                     100 * statistics->all.utilization);
}

static void add_figures(struct table *table, const struct figures *figures)
{
    table_cell(table, "%zu", figures->jobs);
    table_cell(table, "%s", format_seconds(figures->mean_wait).text);
    table_cell(table, "%s", format_seconds(figures->p95_wait).text);
    table_cell(table, "%s", format_seconds(figures->mean_flow).text);
    if (figures->finished)
        table_cell(table, "%.1f", figures->mean_bounded_slowdown);
    else
        table_cell(table, "-");
    table_cell(table, "%.1f%%", 100 * figures->utilization);
    table_cell(table, "%zu", figures->evictions);
    table_cell(table, "%.1f", figures->gpu_hours_lost);
}

static struct section by_namespace(const struct statistics *statistics)
{
    struct table table = TABLE_OF(namespace_columns);
    ARRAY_EACH (row, &statistics->namespaces) {
        table_cell(&table, "%s", row->ns);
        add_figures(&table, &row->figures);
    }
    if (statistics->namespaces.count > 1) {
        table_cell(&table, "(all)");
        add_figures(&table, &statistics->all);
    }
    return (struct section){xstrdup("By namespace"), table};
}

static struct section by_size(const struct statistics *statistics)
{
    struct table table = TABLE_OF(size_columns);
    ARRAY_EACH (row, &statistics->sizes) {
        if (row->fewest_gpus == row->most_gpus)
            table_cell(&table, "%u", row->most_gpus);
        else
            table_cell(&table, "%u-%u", row->fewest_gpus, row->most_gpus);
        add_figures(&table, &row->figures);
    }
    return (struct section){xstrdup("By gang size"), table};
}

static struct section unfinished(const struct results *results, size_t count)
{
    struct table table = TABLE_OF(unfinished_columns);
    for (size_t i = 0, listed = 0; i < results->trace->jobs.count && listed < MOST_JOBS_IN_TABLE;
         i++) {
        const struct trace_job *job = &results->trace->jobs.items[i];
        const struct fate *fate = &results->replay->fates[i];
        if (fate->ended)
            continue;
        listed++;
        table_cell(&table, "%s", results->trace->namespaces.items[job->ns]);
        table_cell(&table, "%s", job->name);
        table_cell(&table, "%u", job->gpus);
        table_cell(&table, "%s", fate->message ? fate->message : "-");
    }
    return (struct section){
        xasprintf("%zu job%s could never run%s", count, text_plural(count),
                  count > MOST_JOBS_IN_TABLE ? " (-o json lists them all)" : ""),
        table};
}

static void add_accuracy(struct table *table, const char *whose, const struct accuracy *accuracy)
{
    table_cell(table, "%s", whose);
    table_cell(table, "%zu", accuracy->estimates);
    table_cell(table, "%zu", accuracy->unknown);
    table_cell(table, "%zu", accuracy->late);
    table_cell(table, "%zu", accuracy->early);
    table_cell(table, "%s", format_seconds(accuracy->median_error).text);
    table_cell(table, "%s", format_seconds(accuracy->mean_error).text);
    table_cell(table, "%s", format_seconds(accuracy->p95_error).text);
    table_cell(table, "%s", format_seconds(accuracy->mean_wait_left).text);
}

struct sections summary_sections(const struct results *results)
{
    const struct statistics *statistics = &results->statistics;
    struct sections sections = {0};
    ARRAY_PUSH(&sections, by_namespace(statistics));
    ARRAY_PUSH(&sections, by_size(statistics));
    if (results->replay->promises.count) {
        struct table table = TABLE_OF(accuracy_columns);
        add_accuracy(&table, "heads", &statistics->heads);
        add_accuracy(&table, "others", &statistics->others);
        ARRAY_PUSH(&sections, {xstrdup("Real starts against their estimates"), table});
    }
    if (statistics->all.finished < statistics->all.jobs)
        ARRAY_PUSH(&sections, unfinished(results, statistics->all.jobs - statistics->all.finished));
    return sections;
}

void sections_free(struct sections *sections)
{
    ARRAY_EACH (section, sections) {
        free(section->title);
        table_free(&section->table);
    }
    ARRAY_FREE(sections);
}

static void set_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static void set_number(json_t *object, const char *key, double number)
{
    json_object_set_new(object, key, isnan(number) ? json_null() : json_real(number));
}

static json_t *with_figures(json_t *object, const struct figures *figures)
{
    set_count(object, "jobs", figures->jobs);
    set_count(object, "finished", figures->finished);
    set_count(object, "neverRan", figures->jobs - figures->finished);
    set_number(object, "meanWaitSeconds", figures->mean_wait);
    set_number(object, "p95WaitSeconds", figures->p95_wait);
    set_number(object, "maxWaitSeconds", figures->max_wait);
    set_number(object, "meanFlowSeconds", figures->mean_flow);
    set_number(object, "meanBoundedSlowdown", figures->mean_bounded_slowdown);
    set_number(object, "utilization", figures->utilization);
    set_number(object, "gpuHours", figures->gpu_hours);
    set_count(object, "evictions", figures->evictions);
    set_number(object, "gpuHoursLost", figures->gpu_hours_lost);
    return object;
}

static json_t *accuracy_json(const struct accuracy *accuracy)
{
    json_t *object = json_object();
    set_count(object, "asked", accuracy->estimates);
    set_count(object, "unknown", accuracy->unknown);
    set_count(object, "late", accuracy->late);
    set_count(object, "early", accuracy->early);
    set_number(object, "medianErrorSeconds", accuracy->median_error);
    set_number(object, "meanErrorSeconds", accuracy->mean_error);
    set_number(object, "p95ErrorSeconds", accuracy->p95_error);
    set_number(object, "maxLatenessSeconds", accuracy->max_lateness);
    set_number(object, "meanWaitLeftSeconds", accuracy->mean_wait_left);
    return object;
}

static json_t *unfinished_json(const struct results *results)
{
    json_t *list = json_array();
    for (size_t i = 0; i < results->trace->jobs.count; i++) {
        const struct trace_job *job = &results->trace->jobs.items[i];
        const struct fate *fate = &results->replay->fates[i];
        if (!fate->ended)
            json_array_append_new(
                list, json_pack("{so so sI sI so so}", "namespace",
                                console_string(results->trace->namespaces.items[job->ns]), "name",
                                console_string(job->name), "line", (json_int_t)job->line, "gpus",
                                (json_int_t)job->gpus, "reason", console_string(fate->reason),
                                "message", console_string(fate->message)));
    }
    return list;
}

json_t *summary_json(const struct results *results)
{
    const struct statistics *statistics = &results->statistics;
    json_t *namespaces = json_array();
    ARRAY_EACH (row, &statistics->namespaces) {
        json_t *named = json_pack("{so}", "namespace", console_string(row->ns));
        json_array_append_new(namespaces, with_figures(named, &row->figures));
    }
    json_t *sizes = json_array();
    ARRAY_EACH (row, &statistics->sizes) {
        json_t *range = json_pack("{sI sI}", "minGpus", (json_int_t)row->fewest_gpus, "maxGpus",
                                  (json_int_t)row->most_gpus);
        json_array_append_new(sizes, with_figures(range, &row->figures));
    }
    json_t *object = with_figures(json_object(), &statistics->all);
    set_count(object, "gpus", (size_t)statistics->gpus);
    set_number(object, "spanSeconds", statistics->span);
    set_count(object, "skippedRows", results->trace->skipped_rows);
    json_object_set_new(object, "namespaces", namespaces);
    json_object_set_new(object, "gangSizes", sizes);
    json_object_set_new(object, "neverRanJobs", unfinished_json(results));
    if (results->replay->promises.count)
        json_object_set_new(object, "estimates",
                            json_pack("{so so}", "heads", accuracy_json(&statistics->heads),
                                      "others", accuracy_json(&statistics->others)));
    return object;
}
