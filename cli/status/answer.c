/* What `status` says of a view. */
#include "cli/answers.h"
#include "cli/present.h"
#include "cli/present_gpus.h"
#include "cli/status/render.h"

static bool check_found(const struct view *view, const struct target *target,
                        struct console *console)
{
    ARRAY_EACH (row, &view->rows) {
        if (target_matches_row(target, row))
            return true;
    }
    const struct bystander *bystander = target_bystander(target, view);
    if (bystander)
        console_warn(console, "%s/%s %s", bystander->ns, bystander->name,
                     present_bystander(bystander));
    else
        target_warn_missing(target, view, console);
    return false;
}

/* Points at the first gang that will never start by itself, else at the first that waits. */
static void print_next_step(const struct rows *rows, struct console *console)
{
    const struct row *chosen = rows->items[0];
    ARRAY_EACH (row, rows) {
        if (row_is_admitted(chosen) && !row_is_admitted(*row))
            chosen = *row;
        if ((*row)->gang.standing.state == GANG_BLOCKED) {
            chosen = *row;
            break;
        }
    }
    console_line(console, "%s: %s why %s -n %s",
                 row_is_admitted(chosen) ? "Nothing here waits. For details" : "To learn more",
                 console->program, chosen->gang.name, chosen->ns);
}

static void print_rows(const struct question *question, const struct rows *rows,
                       struct console *console)
{
    bool wide = question->output == OUTPUT_WIDE;
    bool folds = !wide && !question->unfolded && !question->targets.count;
    struct status_lines lines = folds ? status_lines_folded(rows) : status_lines_unfolded(rows);
    if (!row_filter_is_set(&question->filter))
        status_lines_count_ended(&lines, question->view);
    status_print_table(question->view, &lines, wide, console);
    console_blank_line(console);
    present_freshness(question->view, question->output, console);
    if (lines.count < rows->count)
        console_line(console, "Like jobs share a line; --unfold lists all %zu.", rows->count);
    print_next_step(rows, console);
    status_lines_free(&lines);
}

static void print_emptiness(const struct question *question, struct console *console)
{
    const struct view *view = question->view;
    bool filtered = view->rows.count > 0;
    console_line(console, "Nothing %s in %s%s.", filtered ? "matches" : "is queued",
                 view->ns ? "namespace " : "", view->ns ? view->ns : "any namespace");
    present_freshness(view, question->output, console);
    if (filtered)
        console_line(console, "For all that is queued: %s status %s%s", console->program,
                     view->ns ? "-n " : "-A", view->ns ? view->ns : "");
    else
        console_line(console, "To queue a job: %s submit -f FILE", console->program);
}

static void print_text(const struct question *question, const struct rows *rows,
                       struct console *console)
{
    if (!rows->count && question->targets.count && !row_filter_is_set(&question->filter)) {
        present_freshness(question->view, question->output, console);
        return;
    }
    if (status_print_header(question->view, console))
        console_blank_line(console);
    if (rows->count)
        print_rows(question, rows, console);
    else
        print_emptiness(question, console);
}

static void print_data(const struct question *question, const struct rows *rows,
                       struct console *console)
{
    json_t *items = json_array();
    ARRAY_EACH (row, rows)
        json_array_append_new(items, present_row_json(*row));
    console_data(console, question->output, json_pack("{so}", "items", items));
    present_freshness(question->view, question->output, console);
}

enum exit_code status_answer(const struct question *question, struct console *console)
{
    struct rows rows = {0};
    ARRAY_EACH (row, &question->view->rows) {
        if (question_covers(question, row))
            *ARRAY_ADD(&rows) = row;
    }
    if (output_is_data(question->output))
        print_data(question, &rows, console);
    else
        print_text(question, &rows, console);
    ARRAY_FREE(&rows);

    bool all_found = true;
    ARRAY_EACH (target, &question->targets)
        all_found &= check_found(question->view, target, console);
    return all_found ? EXIT_OK : EXIT_FAILED;
}

/* Takes the value. */
static uint64_t hash_json(uint64_t hash, json_t *value)
{
    char *text = json_dumps(value, JSON_COMPACT);
    hash = text_hash(hash, text);
    free(text);
    json_decref(value);
    return hash;
}

/* What a table shows and JSON does not. */
static uint64_t hash_table_facts(uint64_t hash, const struct question *question)
{
    const struct view *view = question->view;
    struct gpu_counts gpus = status_count_gpus(view);
    hash = hash_json(hash, gpu_counts_json(&gpus));
    ARRAY_EACH (row, &view->rows) {
        if (question_covers(question, row))
            hash = text_hash(hash, row->gang.reserved_nodes.count ? "reserved" : "-");
    }
    return hash;
}

uint64_t status_digest(const struct question *question)
{
    const struct view *view = question->view;
    uint64_t hash = hash_json(TEXT_HASH_START, json_pack("[b o o I]", view->daemon == DAEMON_UP,
                                                         console_string(view->daemon_trouble),
                                                         present_names_json(&view->warnings),
                                                         (json_int_t)view->unlisted));
    ARRAY_EACH (row, &view->rows) {
        if (question_covers(question, row))
            hash = hash_json(hash, present_row_json(row));
    }
    return output_is_data(question->output) ? hash : hash_table_facts(hash, question);
}
