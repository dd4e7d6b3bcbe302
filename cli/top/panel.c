#include "cli/top/panel.h"

#include "cli/nodes_view.h"
#include "cli/queues_view.h"
#include "cli/status/render.h"
#include "cli/why/render.h"

void bookmark_set(struct bookmark *bookmark, const struct row *row)
{
    replace_string(&bookmark->uid, row->gang.uid);
    replace_string(&bookmark->ns, row->ns);
    replace_string(&bookmark->name, row->gang.name);
}

void bookmark_clear(struct bookmark *bookmark)
{
    free(bookmark->uid);
    free(bookmark->ns);
    free(bookmark->name);
    *bookmark = (struct bookmark){0};
}

struct console panel_console(const struct console *like)
{
    return (struct console){.program = like->program,
                            .width = like->width,
                            .colour = like->colour,
                            .unicode = like->unicode};
}

struct strings panel_take_lines(struct console *console)
{
    struct strings lines = {0};
    const char *line = text_string(&console->out);
    for (const char *end; (end = strchr(line, '\n')); line = end + 1)
        ARRAY_PUSH(&lines, xstrndup(line, (size_t)(end - line)));
    text_free(&console->out);
    return lines;
}

static struct panel panel_saying(const char *sentence)
{
    struct panel panel = {0};
    strings_add(&panel.lines, sentence);
    return panel;
}

static bool row_holds(const struct row *row, const char *filter)
{
    const struct gang_report *gang = &row->gang;
    const char *const texts[] = {row->ns, gang->name, gang_state_name(gang->standing.state),
                                 gang->kind, gang->submitter};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i] && strcasestr(texts[i], filter))
            return true;
    }
    return false;
}

struct panel panel_of_jobs(const struct panel_question *question)
{
    const struct view *view = question->view;
    struct rows rows = {0};
    ARRAY_EACH (row, &view->rows) {
        if (row_holds(row, question->filter))
            *ARRAY_ADD(&rows) = row;
    }
    if (!rows.count)
        return panel_saying(view->rows.count ? "Nothing matches." : "Nothing is queued.");
    struct panel panel = {.headings = 1,
                          .gangs = question->unfolded ? status_lines_unfolded(&rows)
                                                      : status_lines_folded(&rows)};
    if (!*question->filter)
        status_lines_count_ended(&panel.gangs, view);
    struct console console = panel_console(question->like);
    status_print_table(view, &panel.gangs, false, &console);
    panel.lines = panel_take_lines(&console);
    ARRAY_FREE(&rows);
    return panel;
}

static bool line_holds(const char *line, const char *filter)
{
    struct text plain = {0};
    while (*line) {
        size_t length = strcspn(line, "\033");
        text_append(&plain, line, length);
        line += length;
        if (*line)
            line = strchr(line, 'm') + 1;
    }
    bool holds = strcasestr(text_string(&plain), filter) != NULL;
    text_free(&plain);
    return holds;
}

/* The console holds a table, or nothing. What follows a blank line is a legend, and stays. */
static struct panel panel_of_table(const struct panel_question *question, struct console *console,
                                   const char *if_empty)
{
    struct strings lines = panel_take_lines(console);
    if (!lines.count)
        return panel_saying(question->view->summary.published
                                ? if_empty
                                : "musterd's summary of the cluster cannot be read.");
    struct panel panel = {.headings = 1};
    bool in_legend = false;
    ARRAY_EACH (line, &lines) {
        in_legend |= !**line;
        if (line == lines.items || in_legend || line_holds(*line, question->filter))
            strings_add(&panel.lines, *line);
    }
    strings_free(&lines);
    return panel;
}

struct panel panel_of_queues(const struct panel_question *question)
{
    struct console console = panel_console(question->like);
    queues_print(&(struct queues_question){.view = question->view}, &console);
    return panel_of_table(question, &console, "No team has jobs, GPUs or terms.");
}

struct panel panel_of_nodes(const struct panel_question *question)
{
    struct console console = panel_console(question->like);
    struct nodes_question nodes = {question->view,
                                   .unfolded = question->unfolded || *question->filter};
    nodes_print(&nodes, &console);
    return panel_of_table(question, &console, "No nodes.");
}

static void explain(const struct view *view, const struct bookmark *gang, struct console *console)
{
    ARRAY_EACH (row, &view->rows) {
        if (text_equal(row->gang.uid, gang->uid)) {
            why_print(view, row, console);
            return;
        }
    }
    ARRAY_EACH (bystander, &view->bystanders) {
        if (text_equal(bystander->ns, gang->ns) && text_equal(bystander->name, gang->name)) {
            why_print_bystander(bystander, console);
            return;
        }
    }
    console_prose(console, 0, "%s/%s has left the queue.", gang->ns, gang->name);
}

struct panel panel_of_why(const struct panel_question *question, const struct bookmark *gang)
{
    struct console console = panel_console(question->like);
    explain(question->view, gang, &console);
    return (struct panel){.lines = panel_take_lines(&console)};
}

void panel_free(struct panel *panel)
{
    strings_free(&panel->lines);
    status_lines_free(&panel->gangs);
}
