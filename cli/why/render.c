#include "cli/why/render.h"

#include "cli/nodes_view.h"
#include "cli/present.h"
#include "cli/table.h"
#include "cli/why/advice.h"

enum {
    LABEL_WIDTH = 9,
    MARK_WIDTH = 7,
    DETAIL_INDENT = 2 + LABEL_WIDTH + MARK_WIDTH,
    NODES_SHOWN = 8,
};

struct strings why_names_ahead(const struct view *view, const struct row *row)
{
    struct strings names = {0};
    ARRAY_EACH (other, &view->rows) {
        if (other->ns == row->ns && other->gang.position &&
            other->gang.position < row->gang.position)
            strings_add(&names, other->gang.name);
    }
    return names;
}

/* "2 pods with 8 H100 each", "3 pods with 16 GPUs in all", "1 pod". */
static void describe_size(struct text *text, const struct row *row)
{
    const struct standing *standing = &row->gang.standing;
    text_printf(text, "%u pod%s", standing->members, text_plural(standing->members));
    amount_t gpus = gpus_among(&standing->resources);
    if (!gpus || !standing->members)
        return;
    amount_t each = row_gpus_per_pod(row);
    amount_t shown = each ? each : gpus;
    const char *unit = shown == AMOUNT_UNIT ? "GPU" : "GPUs";
    char *model = present_row_model(row);
    text_printf(text, " with %s %s", quantity_format(shown, false).text, model ? model : unit);
    if (standing->members > 1)
        text_add(text, each ? " each" : " in all");
    free(model);
}

static void print_headline(const struct row *row, instant_t now, struct console *console)
{
    const struct gang_report *gang = &row->gang;
    const char *state = gang_state_name(gang->standing.state);
    struct text line = {0};
    text_printf(&line, "%s/%s ", row->ns, gang->name);
    if (row_is_admitted(row) && gang->admitted)
        text_printf(&line, "is %s, admitted %s ago after a wait of %s, as ", state,
                    present_age(gang->admitted, now).text,
                    present_age(gang->submitted, gang->admitted).text);
    else if (gang->standing.state == GANG_WAITING && !gang->evictions)
        text_printf(&line, "has waited %s for ", present_age(gang->submitted, now).text);
    else
        text_printf(&line, "is %s, submitted %s ago as ", state,
                    present_age(gang->submitted, now).text);
    describe_size(&line, row);
    if (gang->position == 1)
        text_printf(&line, ". It is next in %s", row->ns);
    else if (gang->position)
        text_printf(&line, ". It is number %u in %s", gang->position, row->ns);
    console_prose(console, 0, "%s.", text_string(&line));
    text_free(&line);
}

static void print_estimate(const struct row *row, instant_t now, struct console *console)
{
    const struct gang_report *gang = &row->gang;
    if (row_is_admitted(row)) {
        if (gang->estimated_end)
            console_prose(console, 0, "By its run time it %s at about %s.",
                          gang->estimated_end < now ? "was to end" : "ends",
                          present_time(gang->estimated_end, now).text);
    } else if (gang->estimated_start) {
        console_prose(console, 0,
                      "It should start at about %s, if the jobs ahead end when they said.",
                      present_time(MAX_OF(gang->estimated_start, now), now).text);
    } else if (gang->estimate_note) {
        console_prose(console, 0, "Its start is unknown: %s.", gang->estimate_note);
    }
}

/* Leaves out a fact that has neither a mark nor a detail. */
static void print_fact(struct console *console, const char *label, enum style style,
                       const char *mark, const char *detail)
{
    bool has_detail = detail && *detail;
    if (!has_detail && !*mark)
        return;
    console_span(console, STYLE_BOLD, "  %-*s", LABEL_WIDTH, label);
    console_span(console, style, "%-*s", has_detail ? MARK_WIDTH : 0, mark);
    console_prose(console, DETAIL_INDENT, "%s", has_detail ? detail : "");
}

/* Takes the text. */
static void print_detail(struct console *console, const char *label, char *detail)
{
    print_fact(console, label, STYLE_PLAIN, "", detail);
    free(detail);
}

static void print_check(struct console *console, const char *label, const struct check *check,
                        const char *if_ok, const char *if_not)
{
    if (check->detail)
        print_fact(console, label, check->ok ? STYLE_GOOD : STYLE_WARNING,
                   check->ok ? if_ok : if_not, check->detail);
}

/* The headline has said it all if that is only GPUs. */
static char *describe_needs(const struct standing *standing)
{
    struct text amounts = {0};
    bool more_than_gpus = false;
    ARRAY_EACH (entry, &standing->resources) {
        if (!entry->amount || text_equal(entry->resource->name, "pods"))
            continue;
        more_than_gpus |= !entry->resource->is_gpu;
        text_separate(&amounts, ", ");
        resource_describe(&amounts, entry->resource, entry->amount);
    }
    char *needs = more_than_gpus ? xasprintf("%s in all", text_string(&amounts)) : NULL;
    text_free(&amounts);
    return needs;
}

static char *describe_members(const struct roster *roster)
{
    struct strings names = {0};
    for (size_t i = 0; roster && i < roster->pieces.count; i++) {
        const struct piece *piece = &roster->pieces.items[i];
        if (piece->membership == MEMBERSHIP_MEMBER)
            strings_add(&names, piece->workload.name);
    }
    char *members = present_names(&names);
    strings_free(&names);
    return members;
}

static void print_ahead(const struct view *view, const struct row *row, struct console *console)
{
    struct strings ahead = why_names_ahead(view, row);
    char *names = present_names(&ahead);
    char *count = ahead.count ? xasprintf("%u", row->gang.position - 1) : xstrdup("");
    print_fact(console, "Ahead", STYLE_PLAIN, count, names);
    free(count);
    free(names);
    strings_free(&ahead);
}

static char *describe_terms(const struct view *view, const struct row *row)
{
    const struct team_survey *team = survey_find_team(&view->summary.survey, row->ns, NULL);
    if (!team || (team->guarantee < 0 && team->limit < 0))
        return NULL;
    struct text terms = {0};
    text_printf(&terms, "%s uses %s GPU%s", row->ns, quantity_format(team->used, false).text,
                team->used == AMOUNT_UNIT ? "" : "s");
    if (team->guarantee >= 0)
        text_printf(&terms, "; %s guaranteed", quantity_format(team->guarantee, false).text);
    if (team->limit >= 0)
        text_printf(&terms, "; limit %s", quantity_format(team->limit, false).text);
    return text_take(&terms);
}

static void add_holder(struct table *table, const struct view *view, const struct node_survey *node,
                       const struct node_holder *holder)
{
    instant_t now = view->now;
    char *jobs = node_holder_jobs(view, node, holder);
    table_cell(table, "%*s%s", DETAIL_INDENT, "", holder == node->holders.items ? node->name : "");
    if (jobs)
        table_cell(table, "%s", jobs);
    else
        table_cell(table, "%s%s", holder->ns ? "team " : "others", holder->ns ? holder->ns : "");
    free(jobs);
    table_cell(table, "%s GPU%s", quantity_format(holder->gpus, false).text,
               holder->gpus == AMOUNT_UNIT ? "" : "s");
    if (holder->until >= now)
        table_cell(table, "ends ~%s", present_time(holder->until, now).text);
    else if (holder->until)
        table_cell(table, "overdue");
    else
        table_cell(table, holder->outside ? "outside the queue" : "end unknown");
}

static void add_reserved_node(struct table *table, const struct view *view, const char *name)
{
    const struct node_survey *node = survey_find_node(&view->summary.survey, name);
    if (node && node->holders.count) {
        ARRAY_EACH (holder, &node->holders)
            add_holder(table, view, node, holder);
        return;
    }
    table_cell(table, "%*s%s", DETAIL_INDENT, "", name);
    table_cell(table, "%s", node ? "empty" : "");
    table_cell(table, "%s", "");
    table_cell(table, "%s", "");
}

static void print_reserved(const struct view *view, const struct strings *nodes,
                           struct console *console)
{
    static const struct column columns[] = {
        {.narrowest = DETAIL_INDENT + 14, .keeps_end = true}, {.narrowest = 14}, {0}, {0}};
    if (!nodes->count)
        return;
    print_detail(
        console, "Reserved",
        xasprintf("%zu node%s kept for it:", nodes->count, nodes->count == 1 ? " is" : "s are"));
    struct table table = TABLE_OF(columns);
    for (size_t i = 0; i < MIN_OF(nodes->count, NODES_SHOWN); i++)
        add_reserved_node(&table, view, nodes->items[i]);
    table_print(&table, console, console->width);
    table_free(&table);
    if (nodes->count > NODES_SHOWN)
        print_detail(console, "", xasprintf("and %zu more", nodes->count - NODES_SHOWN));
}

struct free_gpus {
    const char *model; /* may be NULL */
    amount_t total;
    amount_t most; /* on one node */
};

/* "5 A100 (at most 3 on a node), 8 H100": what a smaller or another shape could have. */
static char *describe_free_gpus(const struct survey *survey)
{
    ARRAY(struct free_gpus) models = {0};
    ARRAY_EACH (node, &survey->nodes) {
        if (!node->gpus.free)
            continue;
        size_t i = 0;
        while (i < models.count && !text_equal(models.items[i].model, node->model))
            i++;
        if (i == models.count)
            ARRAY_PUSH(&models, {.model = node->model});
        models.items[i].total += node->gpus.free;
        models.items[i].most = MAX_OF(models.items[i].most, node->gpus.free);
    }
    struct text text = {0};
    ARRAY_EACH (each, &models) {
        const char *unit = each->total == AMOUNT_UNIT ? "GPU" : "GPUs";
        char *model = present_gpu_model(each->model ? each->model : unit);
        text_separate(&text, ", ");
        text_printf(&text, "%s %s", quantity_format(each->total, false).text, model);
        if (each->most < each->total)
            text_printf(&text, " (at most %s on a node)", quantity_format(each->most, false).text);
        free(model);
    }
    ARRAY_FREE(&models);
    return text_take(&text);
}

static void print_history(const struct gang_report *gang, struct console *console)
{
    if (gang->nodes.count) {
        char *nodes = present_names(&gang->nodes);
        print_detail(console, "Placed", xasprintf("on %s; %u bound", nodes, gang->bound));
        free(nodes);
    }
    if (gang->evictions)
        print_detail(console, "Evicted",
                     xasprintf("%u time%s%s%s", gang->evictions, text_plural(gang->evictions),
                               gang->last_setback ? "; last: " : "",
                               gang->last_setback ? gang->last_setback : ""));
}

/* The message often is a check's detail word for word, or names the first of those ahead. */
static bool facts_repeat_message(const struct gang_report *gang)
{
    const struct standing *standing = &gang->standing;
    return (standing->reason == REASON_BEHIND && gang->position > 1) ||
           text_equal(standing->message, standing->quota.detail) ||
           text_equal(standing->message, standing->nodes.detail) ||
           text_equal(standing->message, gang->eviction.detail);
}

static void print_facts(const struct view *view, const struct row *row, struct console *console)
{
    const struct standing *standing = &row->gang.standing;
    if (!facts_repeat_message(&row->gang))
        print_fact(console, "Cause", STYLE_PLAIN, "", standing->message);
    print_detail(console, "Needs", describe_needs(standing));
    print_detail(console, "Members", describe_members(row->roster));
    print_ahead(view, row, console);
    print_check(console, "Quota", &standing->quota, "ok", "short");
    if (standing->quota.detail)
        print_detail(console, "", describe_terms(view, row));
    print_check(console, "Nodes", &standing->nodes, "ok", "short");
    print_reserved(view, &row->gang.reserved_nodes, console);
    if (standing->nodes.detail && !standing->nodes.ok && gpus_among(&standing->resources))
        print_detail(console, "Free now", describe_free_gpus(&view->summary.survey));
    print_check(console, "Evict", &row->gang.eviction, "yes", "no");
    print_history(&row->gang, console);
}

/* Takes the advice. A command has a line to itself, so that it can be copied whole. */
static void print_advice(struct advice advice, struct console *console)
{
    console_prose(console, 0, "%s", advice.outlook);
    ARRAY_EACH (step, &advice.steps) {
        console_line(console, "%s:", step->purpose);
        console_span(console, STYLE_ACCENT, "  %s", step->command);
        console_end_line(console);
    }
    advice_free(&advice);
}

void why_print(const struct view *view, const struct row *row, struct console *console)
{
    print_headline(row, view->now, console);
    print_estimate(row, view->now, console);
    console_blank_line(console);
    print_facts(view, row, console);
    if (view->daemon != DAEMON_UP)
        print_fact(console, "Stale", STYLE_PLAIN, "", present_data_age(view).text);
    console_blank_line(console);
    present_freshness(view, OUTPUT_TEXT, console);
    print_advice(advise(view, row, console->program), console);
}

void why_print_bystander(const struct bystander *bystander, struct console *console)
{
    console_line(console, "%s/%s %s.", bystander->ns, bystander->name,
                 present_bystander(bystander));
    print_advice(advise_bystander(bystander, console->program), console);
}
