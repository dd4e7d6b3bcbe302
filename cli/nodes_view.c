#include "cli/nodes_view.h"

#include <fnmatch.h>

#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/table.h"
#include "kube/summary.h"

enum {
    LONGEST_BAR = 8,
    MOST_UNFOLDED = 40,
    SHORTEST_STEM = 2,
};

/* A node, joined with the jobs that the user may know of. */
struct entry {
    const struct node_survey *node;
    ARRAY(const struct row *) jobs;
    const struct row *next;
};

struct entries {
    ARRAY_FIELDS(struct entry);
    size_t left_out; /* for having no GPUs */
};

static void join_row(const struct survey *survey, const struct row *row, struct entry *entries)
{
    ARRAY_EACH (name, &row->gang.nodes) {
        const struct node_survey *node = survey_find_node(survey, *name);
        if (node)
            ARRAY_PUSH(&entries[node - survey->nodes.items].jobs, row);
    }
    ARRAY_EACH (name, &row->gang.reserved_nodes) {
        const struct node_survey *node = survey_find_node(survey, *name);
        if (node && text_equal(node->reserved_for, row->ns))
            entries[node - survey->nodes.items].next = row;
    }
}

static bool has_patterns(const struct nodes_question *question)
{
    return question->patterns && question->patterns->count;
}

static bool is_asked_for(const struct nodes_question *question, const struct node_survey *node)
{
    if (question->pool && !strings_contain(&node->pools, question->pool))
        return false;
    for (size_t i = 0; has_patterns(question) && i < question->patterns->count; i++) {
        if (fnmatch(question->patterns->items[i], node->name, 0) == 0)
            return true;
    }
    return !has_patterns(question);
}

static bool is_beside_the_point(const struct nodes_question *question,
                                const struct node_survey *node)
{
    return question->output == OUTPUT_TEXT && !has_patterns(question) && !question->pool &&
           question->view->summary.survey.gpus.total && !node->gpus.total && !node->holders.count &&
           !node->reserved_for;
}

/* By pool, those in none last, and then by name with numbers in their order. */
static int compare_entries(const void *left, const void *right)
{
    const struct node_survey *a = ((const struct entry *)left)->node;
    const struct node_survey *b = ((const struct entry *)right)->node;
    int order = a->pools.count && b->pools.count ? strcmp(a->pools.items[0], b->pools.items[0])
                                                 : !a->pools.count - !b->pools.count;
    return order ? order : strverscmp(a->name, b->name);
}

static struct entries list_entries(const struct nodes_question *question)
{
    const struct survey *survey = &question->view->summary.survey;
    struct entry *all = xcalloc(survey->nodes.count + 1, sizeof *all);
    ARRAY_EACH (row, &question->view->rows)
        join_row(survey, row, all);
    struct entries entries = {0};
    for (size_t i = 0; i < survey->nodes.count; i++) {
        all[i].node = &survey->nodes.items[i];
        bool is_left_out = is_beside_the_point(question, all[i].node);
        entries.left_out += is_left_out;
        if (!is_left_out && is_asked_for(question, all[i].node))
            ARRAY_PUSH(&entries, all[i]);
        else
            ARRAY_FREE(&all[i].jobs);
    }
    free(all);
    ARRAY_SORT(&entries, compare_entries);
    return entries;
}

static void entries_free(struct entries *entries)
{
    ARRAY_EACH (entry, entries)
        ARRAY_FREE(&entry->jobs);
    ARRAY_FREE(entries);
}

/* One mark for each GPU, or on a large node for each eighth, with at least one of each sort. */
static char *draw_bar(const struct gpu_counts *gpus)
{
    const long long counts[] = {whole_gpus(gpus->in_use), whole_gpus(gpus->reserved),
                                whole_gpus(gpus->free), whole_gpus(gpus->down)};
    long long total = counts[0] + counts[1] + counts[2] + counts[3];
    long long width = MIN_OF(total, LONGEST_BAR);
    long long sorts_left = !!counts[0] + !!counts[1] + !!counts[2] + !!counts[3];
    long long so_far = 0;
    struct text bar = {0};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (counts[i] <= 0)
            continue;
        so_far += counts[i];
        sorts_left--;
        long long end = MIN_OF((so_far * width + total / 2) / MAX_OF(total, 1), width - sorts_left);
        do
            text_append(&bar, &"#r.x"[i], 1);
        while ((long long)bar.length < end);
    }
    text_add(&bar, bar.length ? "" : "-");
    return text_take(&bar);
}

static struct strings jobs_of(const struct entry *entry, const struct node_holder *holder)
{
    struct strings names = {0};
    ARRAY_EACH (job, &entry->jobs) {
        if (!holder->outside && text_equal((*job)->ns, holder->ns))
            strings_add(&names, (*job)->gang.name);
    }
    return names;
}

/* How much of their beginning two names share, up to the end of a word. */
static int stem_length(const char *a, const char *b)
{
    int stem = 0;
    for (int i = 0; a[i] && a[i] == b[i]; i++)
        stem = strchr("-._", a[i]) ? i + 1 : stem;
    return stem;
}

static void add_holder(struct text *cell, const struct entry *entry,
                       const struct node_holder *holder)
{
    struct strings jobs = jobs_of(entry, holder);
    int stem = INT32_MAX;
    ARRAY_EACH (name, &jobs)
        stem = MIN_OF(stem, stem_length(jobs.items[0], *name));
    text_separate(cell, ", ");
    text_add(cell, holder->ns ? holder->ns : "others");
    if (jobs.count == 1)
        text_printf(cell, "/%s", jobs.items[0]);
    else if (jobs.count && stem >= SHORTEST_STEM)
        text_printf(cell, "/%.*s* (%zu)", stem, jobs.items[0], jobs.count);
    else if (jobs.count)
        text_printf(cell, " (%zu jobs)", jobs.count);
    strings_free(&jobs);
}

char *node_holder_jobs(const struct view *view, const struct node_survey *node,
                       const struct node_holder *holder)
{
    struct entry entry = {.node = node};
    ARRAY_EACH (row, &view->rows) {
        if (!holder->outside && text_equal(row->ns, holder->ns) &&
            strings_contain(&row->gang.nodes, node->name))
            ARRAY_PUSH(&entry.jobs, row);
    }
    if (!entry.jobs.count)
        return NULL;
    struct text jobs = {0};
    add_holder(&jobs, &entry, holder);
    ARRAY_FREE(&entry.jobs);
    return text_take(&jobs);
}

static char *describe_holders(const struct entry *entry)
{
    struct text cell = {0};
    ARRAY_EACH (holder, &entry->node->holders)
        add_holder(&cell, entry, holder);
    text_add(&cell, cell.length ? "" : "-");
    return text_take(&cell);
}

static char *describe_emptying(const struct node_survey *node, instant_t now)
{
    instant_t empty_at = node_survey_empty_at(node);
    if (!empty_at)
        return xstrdup(node->holders.count ? "unknown" : "-");
    return empty_at < now ? xstrdup("overdue") : xasprintf("~%s", present_time(empty_at, now).text);
}

static void note_maintenance(struct text *note, const struct node_survey *node, instant_t now)
{
    if (!node->maintenance_start || node->maintenance_end <= now)
        return;
    text_separate(note, "; ");
    if (node->maintenance_start <= now)
        text_printf(note, "maintenance until %s", present_time(node->maintenance_end, now).text);
    else
        text_printf(note, "drains %s for %s", present_time(node->maintenance_start, now).text,
                    duration_format(node->maintenance_end - node->maintenance_start).text);
}

static char *describe_notes(const struct entry *entry, instant_t now)
{
    const struct node_survey *node = entry->node;
    struct text note = {0};
    if (node->health != NODE_UP)
        text_add(&note, node->health == NODE_CORDONED ? "cordoned" : "not ready");
    if (node->reserved_for) {
        text_separate(&note, "; ");
        text_printf(&note, "next: %s%s%s", node->reserved_for, entry->next ? "/" : "",
                    entry->next ? entry->next->gang.name : "");
    }
    note_maintenance(&note, node, now);
    size_t outside = 0;
    ARRAY_EACH (holder, &node->holders)
        outside += holder->outside;
    if (outside) {
        text_separate(&note, "; ");
        text_add(&note, outside == node->holders.count ? "outside the queue" : "partly unqueued");
    }
    return text_take(&note);
}

/* The cells after the name. */
static struct strings describe(const struct entry *entry, instant_t now)
{
    const struct node_survey *node = entry->node;
    struct strings cells = {0};
    ARRAY_PUSH(&cells, node->pools.count ? present_names(&node->pools) : xstrdup("-"));
    strings_add(&cells, node->model ? node->model : "-");
    ARRAY_PUSH(&cells, draw_bar(&node->gpus));
    ARRAY_PUSH(&cells, xasprintf("%lld", whole_gpus(node->gpus.free)));
    ARRAY_PUSH(&cells, describe_holders(entry));
    ARRAY_PUSH(&cells, describe_emptying(node, now));
    ARRAY_PUSH(&cells, describe_notes(entry, now));
    return cells;
}

/* Whether one line will do for both. `cells` are the first's. */
static bool is_alike(const struct entry *first, const struct strings *cells,
                     const struct entry *other, instant_t now)
{
    struct strings others = describe(other, now);
    bool alike = stem_length(first->node->name, other->node->name) >= SHORTEST_STEM;
    for (size_t i = 0; i < cells->count; i++)
        alike = alike && text_equal(cells->items[i], others.items[i]);
    strings_free(&others);
    return alike;
}

/* Adds a line for the first entry and those like it that follow, and returns their number. */
static size_t add_line(struct table *table, const struct entry *entries, size_t most, instant_t now)
{
    struct strings cells = describe(entries, now);
    const char *name = entries->node->name;
    int stem = INT32_MAX;
    size_t count = 1;
    for (; count < most && is_alike(entries, &cells, &entries[count], now); count++)
        stem = MIN_OF(stem, stem_length(name, entries[count].node->name));
    enum style style = entries->node->health == NODE_UP ? STYLE_PLAIN : STYLE_BAD;
    if (count > 1)
        table_styled_cell(table, style, "%.*s* (%zu)", stem, name, count);
    else
        table_styled_cell(table, style, "%s", name);
    ARRAY_EACH (cell, &cells)
        table_styled_cell(table, style, "%s", *cell);
    strings_free(&cells);
    return count;
}

static void print_table(const struct nodes_question *question, const struct entries *entries,
                        struct console *console)
{
    bool is_wide = question->output == OUTPUT_WIDE;
    bool has_pools = question->view->summary.survey.pools.count > 0;
    bool has_models = false;
    ARRAY_EACH (entry, entries)
        has_models |= entry->node->model != NULL;
    const struct column columns[] = {
        {"NODE", .narrowest = 12, .keeps_end = true},
        {"POOL", .narrowest = 6, .hidden = !has_pools},
        {"MODEL", .narrowest = 6, .hidden = !is_wide && (has_pools || !has_models)},
        {.heading = "GPUS"},
        {"FREE", .align_right = true},
        {"USED BY", .narrowest = 14},
        {.heading = "EMPTY AT"},
        {"NOTE", .narrowest = 14},
    };
    struct table table = TABLE_OF(columns);
    bool folds = !is_wide && !question->unfolded && entries->count > MOST_UNFOLDED;
    for (size_t i = 0; i < entries->count;)
        i += add_line(&table, &entries->items[i], folds ? entries->count - i : 1,
                      question->view->now);
    table_print(&table, console, width_for_table(console, question->output));
    table_free(&table);
}

bool nodes_print(const struct nodes_question *question, struct console *console)
{
    struct entries entries = list_entries(question);
    bool has_rows = entries.count > 0;
    if (has_rows) {
        print_table(question, &entries, console);
        console_blank_line(console);
        console_span(console, STYLE_DIM, "# in use   r reserved   . free   x down");
        console_end_line(console);
    }
    if (has_rows && entries.left_out)
        console_line(console, "-o wide adds %zu node%s without GPUs.", entries.left_out,
                     text_plural(entries.left_out));
    entries_free(&entries);
    return has_rows;
}

static json_t *holders_json(const struct entry *entry)
{
    json_t *holders = json_array();
    ARRAY_EACH (holder, &entry->node->holders) {
        struct strings jobs = jobs_of(entry, holder);
        json_array_append_new(
            holders, json_pack("{so sI so sb so}", "namespace", console_string(holder->ns), "gpus",
                               whole_gpus(holder->gpus), "until", instant_or_null(holder->until),
                               "queued", !holder->outside, "jobs", present_names_json(&jobs)));
        strings_free(&jobs);
    }
    return holders;
}

static json_t *entry_json(const struct entry *entry)
{
    const struct node_survey *node = entry->node;
    return json_pack("{so so so ss so so so so so so so}", "name", console_string(node->name),
                     "pools", present_names_json(&node->pools), "model",
                     console_string(node->model), "health", node_health_name(node->health), "gpus",
                     gpu_counts_json(&node->gpus), "usedBy", holders_json(entry), "emptyAt",
                     instant_or_null(node_survey_empty_at(node)), "reservedFor",
                     console_string(node->reserved_for), "reservedForJob",
                     console_string(entry->next ? entry->next->gang.name : NULL),
                     "maintenanceStart", instant_or_null(node->maintenance_start), "maintenanceEnd",
                     instant_or_null(node->maintenance_end));
}

json_t *nodes_json(const struct nodes_question *question)
{
    struct entries entries = list_entries(question);
    json_t *items = json_array();
    ARRAY_EACH (entry, &entries)
        json_array_append_new(items, entry_json(entry));
    entries_free(&entries);
    return json_pack("{so so}", "gpus", gpu_counts_json(&question->view->summary.survey.gpus),
                     "items", items);
}
