#include "queue/endings.h"

#include <strings.h>

static int compare_instants(instant_t a, instant_t b)
{
    return (a > b) - (a < b);
}

static int compare_gangs(const struct gang_ending *a, const struct gang_ending *b)
{
    int order = compare_instants(b->record.progress.submitted, a->record.progress.submitted);
    return order ? order : strcmp(a->record.uid, b->record.uid);
}

static int by_gang(const void *left, const void *right)
{
    const struct gang_ending *a = left;
    const struct gang_ending *b = right;
    int order = compare_gangs(a, b);
    return order ? order : compare_instants(a->ended, b->ended);
}

static int newest_first(const void *left, const void *right)
{
    const struct gang_ending *a = left;
    const struct gang_ending *b = right;
    int order = compare_instants(b->ended, a->ended);
    return order ? order : compare_gangs(a, b);
}

void gang_endings_sort(struct gang_endings *endings)
{
    /* Of two accounts of one end, the earlier is from whoever saw it happen. */
    ARRAY_SORT(endings, by_gang);
    size_t kept = 0;
    ARRAY_EACH (ending, endings) {
        if (kept && compare_gangs(&endings->items[kept - 1], ending) == 0)
            gang_ending_free(ending);
        else
            endings->items[kept++] = *ending;
    }
    endings->count = kept;
    ARRAY_SORT(endings, newest_first);
}

void gang_endings_cut(struct gang_endings *endings, size_t count)
{
    while (endings->count > count)
        gang_ending_free(&endings->items[--endings->count]);
}

void gang_endings_free(struct gang_endings *endings)
{
    gang_endings_cut(endings, 0);
    ARRAY_FREE(endings);
}

enum outcome outcome_named(const char *name)
{
    enum outcome outcome = name ? OUTCOME_DELETED : OUTCOME_NONE;
    while (outcome != OUTCOME_NONE && strcasecmp(outcome_name(outcome), name) != 0)
        outcome--;
    return outcome;
}
