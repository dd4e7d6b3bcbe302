#include "cli/status/lines.h"

#include <inttypes.h>
#include <uthash.h>

#define SEPARATORS "-."

enum {
    FEWEST_FOLDED = 3
};

struct fold {
    char *key;
    struct rows rows;
    UT_hash_handle hh;
};

static const char *group_of(const struct row *row)
{
    return row->workload ? row->workload->options.group : NULL;
}

/* The length of "lr" in lr-0.1-a, or of "seed" in seed12. */
static size_t stem_length(const char *name)
{
    return *name ? 1 + strcspn(name + 1, SEPARATORS "0123456789") : 0;
}

static char *fold_key(const struct row *row)
{
    const struct gang_report *gang = &row->gang;
    if (group_of(row))
        return xasprintf("%s group %s", row->ns, group_of(row));
    if (!row->workload)
        return xasprintf("%s alone %s", row->ns, gang->uid);
    return xasprintf("%s like %s %" PRIx64 " %.*s %s", row->ns, gang->kind,
                     workload_likeness(row->workload), (int)stem_length(gang->name), gang->name,
                     gang->submitter ? gang->submitter : "");
}

static struct fold *join_fold(struct fold **folds, const struct row *row)
{
    char *key = fold_key(row);
    struct fold *fold;
    HASH_FIND_STR(*folds, key, fold);
    if (fold) {
        free(key);
    } else {
        fold = NEW(struct fold);
        fold->key = key;
        HASH_ADD_STR(*folds, key, fold);
    }
    ARRAY_PUSH(&fold->rows, row);
    return fold;
}

/* What all the names start with, back to the end of a word, so that it outlasts any one gang. */
static size_t shared_length(const struct rows *rows)
{
    const char *first = rows->items[0]->gang.name;
    size_t length = strlen(first), stem = stem_length(first);
    ARRAY_EACH (row, rows) {
        while (strncmp(first, (*row)->gang.name, length) != 0)
            length--;
    }
    while (length > stem && first[length - 1] != '-')
        length--;
    return length < stem ? 0 : length;
}

static char *name_fold(const struct rows *rows)
{
    size_t length = shared_length(rows);
    return length ? xasprintf("%.*s*", (int)length, rows->items[0]->gang.name)
                  : xasprintf("group %s", group_of(rows->items[0]));
}

static void add_single(struct status_lines *lines, const struct row *row)
{
    struct status_line *line = ARRAY_ADD(lines);
    line->name = xstrdup(row->gang.name);
    ARRAY_PUSH(&line->rows, row);
}

struct status_lines status_lines_unfolded(const struct rows *rows)
{
    struct status_lines lines = {0};
    ARRAY_EACH (row, rows)
        add_single(&lines, *row);
    return lines;
}

static void free_folds(struct fold *folds)
{
    struct fold *fold = folds;
    HASH_CLEAR(hh, folds);
    while (fold) {
        struct fold *next = fold->hh.next;
        if (fold->rows.count < FEWEST_FOLDED)
            ARRAY_FREE(&fold->rows);
        free(fold->key);
        free(fold);
        fold = next;
    }
}

struct status_lines status_lines_folded(const struct rows *rows)
{
    struct fold *folds = NULL;
    ARRAY(const struct fold *) fold_of = {0};
    ARRAY_EACH (row, rows)
        ARRAY_PUSH(&fold_of, join_fold(&folds, *row));
    struct status_lines lines = {0};
    for (size_t i = 0; i < fold_of.count; i++) {
        const struct rows *alike = &fold_of.items[i]->rows;
        if (alike->count < FEWEST_FOLDED)
            add_single(&lines, rows->items[i]);
        else if (alike->items[0] == rows->items[i])
            ARRAY_PUSH(&lines, {name_fold(alike), .rows = *alike});
    }
    ARRAY_FREE(&fold_of);
    free_folds(folds);
    return lines;
}

static bool was_part_of(const struct bystander *ended, const struct status_line *line)
{
    const struct row *first = line->rows.items[0];
    return ended->was_queued && text_equal(ended->ns, first->ns) &&
           text_equal(ended->group, group_of(first)) &&
           (ended->group || strncmp(ended->name, line->name, strlen(line->name) - 1) == 0);
}

void status_lines_count_ended(struct status_lines *lines, const struct view *view)
{
    ARRAY(struct status_line *) folded = {0};
    ARRAY_EACH (line, lines) {
        if (line->rows.count > 1)
            ARRAY_PUSH(&folded, line);
    }
    ARRAY_EACH (bystander, &view->bystanders) {
        ARRAY_EACH (line, &folded) {
            if (!was_part_of(bystander, *line))
                continue;
            (*line)->succeeded += bystander->outcome == OUTCOME_SUCCEEDED;
            (*line)->failed += bystander->outcome == OUTCOME_FAILED;
            break;
        }
    }
    ARRAY_FREE(&folded);
}

void status_lines_free(struct status_lines *lines)
{
    ARRAY_EACH (line, lines) {
        free(line->name);
        ARRAY_FREE(&line->rows);
    }
    ARRAY_FREE(lines);
}
