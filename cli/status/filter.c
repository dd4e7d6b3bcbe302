#include "cli/status/filter.h"

#include <strings.h>

#define NOT_IN_WORD " \t,=!()<>"

static bool add_state(struct row_filter *filter, const char *word, size_t length)
{
    for (enum gang_state state = GANG_WAITING; state <= GANG_STOPPING; state++) {
        const char *name = gang_state_name(state);
        if (strlen(name) == length && strncasecmp(word, name, length) == 0) {
            filter->states |= 1U << state;
            return true;
        }
    }
    return false;
}

bool row_filter_add_states(struct row_filter *filter, const char *list, struct error *error)
{
    for (const char *word = list;; word++) {
        size_t length = strcspn(word, ",");
        if (!add_state(filter, word, length))
            return FAIL(error,
                        "\"%.*s\" is not waiting, held, blocked, starting, running or stopping",
                        (int)length, word);
        word += length;
        if (!*word)
            return true;
    }
}

static bool take(const char **at, const char *token)
{
    *at += strspn(*at, " \t");
    bool found = text_starts_with(*at, token);
    *at += found ? strlen(token) : 0;
    return found;
}

/* It may be empty. */
static char *take_word(const char **at)
{
    take(at, "");
    size_t length = strcspn(*at, NOT_IN_WORD);
    *at += length;
    return xstrndup(*at - length, length);
}

static bool take_set(const char **at, struct requirement *requirement)
{
    if (!take(at, "("))
        return false;
    do
        ARRAY_PUSH(&requirement->values, take_word(at));
    while (take(at, ","));
    return take(at, ")");
}

static bool take_requirement(const char **at, struct requirement *requirement)
{
    bool absent = take(at, "!");
    requirement->key = take_word(at);
    requirement->op = absent ? REQUIRE_DOES_NOT_EXIST : REQUIRE_EXISTS;
    if (absent || !*requirement->key)
        return *requirement->key;
    bool unequal = take(at, "!=");
    if (unequal || take(at, "==") || take(at, "=")) {
        requirement->op = unequal ? REQUIRE_NOT_IN : REQUIRE_IN;
        ARRAY_PUSH(&requirement->values, take_word(at));
        return true;
    }
    bool outside = take(at, "notin");
    if (!outside && !take(at, "in"))
        return true;
    requirement->op = outside ? REQUIRE_NOT_IN : REQUIRE_IN;
    return take_set(at, requirement);
}

bool row_filter_add_labels(struct row_filter *filter, const char *text, struct error *error)
{
    const char *at = text;
    bool ok = true;
    for (bool more = *text; ok && more; more = take(&at, ","))
        ok = take_requirement(&at, ARRAY_ADD(&filter->labels));
    return (ok && !*at) ||
           FAIL(error, "\"%s\" is not a selector such as team=vision or 'size in (s,m)'", text);
}

bool row_filter_is_set(const struct row_filter *filter)
{
    return filter->states || filter->submitter || filter->labels.count;
}

bool row_filter_accepts(const struct row_filter *filter, const struct row *row)
{
    return (!filter->states || filter->states & (1U << row->gang.standing.state)) &&
           (!filter->submitter || text_equal(filter->submitter, row->gang.submitter)) &&
           (!filter->labels.count ||
            (row->labels && selector_matches(&filter->labels, row->labels)));
}

void row_filter_free(struct row_filter *filter)
{
    free(filter->submitter);
    selector_free(&filter->labels);
}
