#include "cli/history_view.h"

#include "cli/csv.h"
#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/table.h"
#include "kube/values.h"

static bool is_named(const struct targets *targets, const struct gang_record *record)
{
    ARRAY_EACH (target, targets) {
        if (target_matches(target, record->kind, record->name))
            return true;
    }
    return !targets->count;
}

static bool passes(const struct history_filter *filter, const struct gang_ending *ending)
{
    return is_named(&filter->targets, &ending->record) &&
           (!filter->submitter || text_equal(filter->submitter, ending->record.submitter)) &&
           (!filter->outcome || filter->outcome == ending->outcome) &&
           ending->ended >= filter->since && (!filter->until || ending->ended < filter->until);
}

void history_keep(struct gang_endings *endings, const struct history_filter *filter)
{
    size_t kept = 0;
    ARRAY_EACH (ending, endings) {
        if (passes(filter, ending))
            endings->items[kept++] = *ending;
        else
            gang_ending_free(ending);
    }
    endings->count = kept;
}

/* Until its last admission, or if it was not running at its end, until then. */
static duration_t wait_of(const struct gang_ending *ending)
{
    const struct gang_progress *progress = &ending->record.progress;
    instant_t over = progress->admitted ? progress->admitted : ending->ended;
    return MAX_OF(over - progress->submitted, 0);
}

static bool has_run(const struct gang_ending *ending)
{
    return ending->record.progress.admitted != 0;
}

static duration_t run_of(const struct gang_ending *ending)
{
    return MAX_OF(ending->ended - ending->record.progress.admitted, 0);
}

static double seconds_of(duration_t duration)
{
    duration_t milliseconds = duration / MILLISECOND;
    return (double)milliseconds / 1000;
}

static long long gpus_of(const struct gang_ending *ending)
{
    return whole_gpus(gpus_among(&ending->resources));
}

static void add_line(struct table *table, const struct gang_ending *ending, instant_t now)
{
    static const enum style styles[] = {[OUTCOME_SUCCEEDED] = STYLE_GOOD,
                                        [OUTCOME_FAILED] = STYLE_BAD,
                                        [OUTCOME_DELETED] = STYLE_DIM};
    const struct gang_record *record = &ending->record;
    table_cell(table, "%s", record->ns);
    table_cell(table, "%s", record->name);
    table_cell(table, "%s", record->kind);
    table_styled_cell(table, styles[ending->outcome], "%s", outcome_name(ending->outcome));
    if (ending->members)
        table_cell(table, "%lld", gpus_of(ending));
    else
        table_cell(table, "-");
    table_cell(table, "%s", present_age(0, wait_of(ending)).text);
    table_cell(table, "%s", has_run(ending) ? present_age(0, run_of(ending)).text : "-");
    table_cell(table, "%u", record->progress.evictions);
    table_cell(table, "%s", present_time(ending->ended, now).text);
    table_cell(table, "%s", record->submitter ? record->submitter : "-");
    table_cell(table, "%s",
               record->progress.setback_message ? record->progress.setback_message : "");
}

void history_print(const struct gang_endings *endings, bool with_namespaces, instant_t now,
                   enum output_format format, struct console *console)
{
    bool is_narrow = format != OUTPUT_WIDE;
    const struct column columns[] = {
        {"NAMESPACE", .narrowest = 9, .hidden = !with_namespaces, .keeps_end = true},
        {"NAME", .narrowest = 14, .keeps_end = true},
        {"KIND", .hidden = is_narrow},
        {.heading = "OUTCOME"},
        {"GPUS", .align_right = true},
        {"WAITED", .align_right = true},
        {"RAN", .align_right = true},
        {"EVICTED", .align_right = true},
        {.heading = "ENDED"},
        {"SUBMITTER", .hidden = is_narrow},
        {"LAST SETBACK", .hidden = is_narrow},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (ending, endings)
        add_line(&table, ending, now);
    table_print(&table, console, width_for_table(console, format));
    table_free(&table);
}

static json_t *ending_json(const struct gang_ending *ending)
{
    const struct gang_record *record = &ending->record;
    const struct gang_progress *progress = &record->progress;
    return json_pack("{so so so so ss si sI sI so sI so so so sf so so}", "namespace",
                     console_string(record->ns), "name", console_string(record->name), "kind",
                     console_string(record->kind), "submitter", console_string(record->submitter),
                     "outcome", outcome_name(ending->outcome), "priority", record->priority,
                     "members", (json_int_t)ending->members, "gpus", gpus_of(ending), "resources",
                     to_json_resources(&ending->resources), "evictions",
                     (json_int_t)progress->evictions, "submitted",
                     instant_or_null(progress->submitted), "admitted",
                     instant_or_null(progress->admitted), "ended", instant_or_null(ending->ended),
                     "waitSeconds", seconds_of(wait_of(ending)), "runSeconds",
                     has_run(ending) ? json_real(seconds_of(run_of(ending))) : json_null(),
                     "lastSetback", console_string(progress->setback_message));
}

json_t *history_json(const struct gang_endings *endings)
{
    json_t *items = json_array();
    ARRAY_EACH (ending, endings)
        json_array_append_new(items, ending_json(ending));
    return json_pack("{so}", "items", items);
}

static void add_instant(struct table *table, instant_t instant)
{
    table_cell(table, "%s", instant ? instant_format(instant).text : "");
}

/* With four decimals, since 1.234 could be read as a thousand and more. */
static void add_seconds(struct table *table, bool applies, duration_t duration)
{
    if (applies)
        table_cell(table, "%.4f", seconds_of(duration));
    else
        table_cell(table, "%s", "");
}

void history_print_csv(const struct gang_endings *endings, struct console *console)
{
    static const struct column columns[] = {
        {.heading = "namespace"},   {.heading = "name"},       {.heading = "kind"},
        {.heading = "submitter"},   {.heading = "outcome"},    {"priority", .align_right = true},
        {.heading = "members"},     {.heading = "gpus"},       {.heading = "evictions"},
        {.heading = "submitted"},   {.heading = "admitted"},   {.heading = "ended"},
        {.heading = "waitSeconds"}, {.heading = "runSeconds"},
    };
    struct table table = TABLE_OF(columns);
    ARRAY_EACH (ending, endings) {
        const struct gang_record *record = &ending->record;
        table_cell(&table, "%s", record->ns);
        table_cell(&table, "%s", record->name);
        table_cell(&table, "%s", record->kind);
        table_cell(&table, "%s", record->submitter ? record->submitter : "");
        table_cell(&table, "%s", outcome_name(ending->outcome));
        table_cell(&table, "%d", record->priority);
        table_cell(&table, "%u", ending->members);
        table_cell(&table, "%lld", gpus_of(ending));
        table_cell(&table, "%u", record->progress.evictions);
        add_instant(&table, record->progress.submitted);
        add_instant(&table, record->progress.admitted);
        add_instant(&table, ending->ended);
        add_seconds(&table, true, wait_of(ending));
        add_seconds(&table, has_run(ending), run_of(ending));
    }
    csv_print(&table, console);
    table_free(&table);
}

size_t history_print_trace(const struct gang_endings *endings, struct console *console)
{
    static const struct column columns[] = {
        {.heading = "name"},     {.heading = "namespace"}, {.heading = "submit"},
        {.heading = "duration"}, {.heading = "gpus"},      {"priority", .align_right = true},
    };
    struct table table = TABLE_OF(columns);
    size_t left_out = 0;
    for (size_t i = endings->count; i-- > 0;) {
        const struct gang_ending *ending = &endings->items[i];
        if (!has_run(ending) || !ending->members) {
            left_out++;
            continue;
        }
        table_cell(&table, "%s", ending->record.name);
        table_cell(&table, "%s", ending->record.ns);
        add_instant(&table, ending->record.progress.submitted);
        add_seconds(&table, true, MAX_OF(run_of(ending), MILLISECOND));
        table_cell(&table, "%lld", gpus_of(ending));
        table_cell(&table, "%d", ending->record.priority);
    }
    csv_print(&table, console);
    table_free(&table);
    return left_out;
}
