/* Where newly submitted work stands, once musterd has said. */
#include "cli/act/delivery.h"
#include "cli/act/published.h"
#include "cli/fetch.h"
#include "cli/present.h"

#define PATIENCE (8 * SECOND)

enum {
    MOST_LINES = 3
};

static bool has_verdict(const struct queue_report *report, void *context)
{
    const struct workload *workload = context;
    const struct gang_report *gang = published_gang(report, workload);
    if (gang)
        return gang->standing.state != GANG_WAITING || gang->estimated_start || gang->estimate_note;
    ARRAY_EACH (group, &report->groups) {
        if (group->likeness == workload_likeness(workload))
            return true;
    }
    return false;
}

static const struct row *find_row(const struct view *view, const struct workload *workload)
{
    char *uid = published_uid(workload);
    const struct row *found = NULL;
    ARRAY_EACH (row, &view->rows) {
        if (text_equal(row->gang.uid, uid))
            found = row;
    }
    free(uid);
    return found;
}

void announce_row(const struct row *row, instant_t now, struct console *console)
{
    const struct gang_report *gang = &row->gang;
    struct text line = {0};
    text_printf(&line, "%s is %s", gang->name, gang_state_name(gang->standing.state));
    if (gang->position && row->has_priority)
        text_printf(&line, " at position %u", gang->position);
    if (gang->standing.state == GANG_WAITING && gang->estimated_start)
        text_printf(&line, ", and should start at about %s",
                    present_time(gang->estimated_start, now).text);
    else if (gang->standing.state == GANG_WAITING && gang->estimate_note)
        text_printf(&line, "; its start is unknown: %s", gang->estimate_note);
    else if (gang->standing.message && !row_is_admitted(row))
        text_printf(&line, ": %s", gang->standing.message);
    console_prose(console, 0, "%s.", text_string(&line));
    text_free(&line);
}

static void announce_in(struct act *act, const struct arrivals *arrivals,
                        const struct workload *last, struct strings *announced)
{
    struct cluster there = act->cluster;
    there.ns = last->ns;
    const char *name = last->name;
    struct view view;
    struct error error;
    bool fetched = fetch_view_from(&view, &there,
                                   &(struct fetch_plan){.names = &name, .name_count = 1}, &error);
    if (!fetched)
        console_warn(act->console, "its place in line is unknown: %s", error.text);
    ARRAY_EACH (arrival, arrivals) {
        const struct row *row = fetched ? find_row(&view, &arrival->workload) : NULL;
        if (!row)
            continue;
        json_object_update_missing_new(arrival->item, present_row_json(row));
        if (output_is_data(act->arguments->output) || announced->count > MOST_LINES ||
            strings_contain(announced, row->gang.uid))
            continue;
        strings_add(announced, row->gang.uid);
        if (announced->count <= MOST_LINES)
            announce_row(row, view.now, act->console);
        else
            console_line(act->console, "`%s status` shows the rest.", act->console->program);
    }
    view_free(&view);
}

void arrivals_announce(struct act *act, const struct arrivals *arrivals)
{
    struct strings spaces = {0};
    struct strings announced = {0};
    /* musterd has seen all of a namespace's once it has seen the last. */
    for (size_t i = arrivals->count; i-- > 0;) {
        struct workload *last = &arrivals->items[i].workload;
        if (strings_contain(&spaces, last->ns))
            continue;
        strings_add(&spaces, last->ns);
        published_await(&act->cluster, last->ns, PATIENCE, has_verdict, last);
        announce_in(act, arrivals, last, &announced);
    }
    strings_free(&spaces);
    strings_free(&announced);
}
