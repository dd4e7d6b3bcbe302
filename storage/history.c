#include "storage/history.h"

#include <sys/stat.h>

#include "storage/database.h"
#include "storage/gang_columns.h"

#define SELECT_ENDINGS "SELECT " GANG_COLUMNS ", outcome, ended, members, id FROM history "
#define NEWEST_FIRST "ORDER BY ended DESC, id DESC LIMIT ?2"

enum statement {
    READ_ALL,
    READ_NAMESPACE,
    READ_NEWS,
    READ_RESOURCES,
    ADD_ENDING,
    ADD_RESOURCE,
    PRUNE,
    STATEMENT_COUNT,
};

static const char *const statement_texts[STATEMENT_COUNT] = {
    [READ_ALL] = SELECT_ENDINGS NEWEST_FIRST,
    [READ_NAMESPACE] = SELECT_ENDINGS "WHERE namespace = ?1 " NEWEST_FIRST,
    /* The plus keeps SQLite from walking the whole index of namespaces. */
    [READ_NEWS] = "SELECT namespace, max(id) FROM history WHERE id > ? GROUP BY +namespace",
    [READ_RESOURCES] = "SELECT resource, quantity FROM history_resources WHERE id = ?",
    [ADD_ENDING] = "INSERT INTO history (" GANG_COLUMNS ", outcome, ended, members) "
                   "VALUES (" GANG_VALUES ", ?, ?, ?) ON CONFLICT (uid, submitted) DO NOTHING",
    [ADD_RESOURCE] = "INSERT INTO history_resources (id, resource, quantity) VALUES (?, ?, ?)",
    /* The newest row is never deleted, so ids only grow. */
    [PRUNE] = "DELETE FROM history WHERE id <= ?",
};

struct history {
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
};

struct history *history_attach(sqlite3 *database, struct error *error)
{
    struct history *history = NEW(struct history);
    history->database = database;
    if (sql_prepare(database, statement_texts, STATEMENT_COUNT, history->statements, error))
        return history;
    history_detach(history);
    return NULL;
}

void history_detach(struct history *history)
{
    for (size_t i = 0; history && i < STATEMENT_COUNT; i++)
        sqlite3_finalize(history->statements[i]);
    free(history);
}

static struct query start_at(const struct history *history, enum statement statement, int64_t id)
{
    struct query query = {.statement = history->statements[statement]};
    query_bind_integer(&query, id);
    return query;
}

static bool add_resources(const struct history *history, int64_t id,
                          const struct resources *resources, struct error *error)
{
    ARRAY_EACH (entry, resources) {
        struct quantity_text quantity = quantity_format(entry->amount, entry->resource->in_bytes);
        struct query query = start_at(history, ADD_RESOURCE, id);
        query_bind_text(&query, entry->resource->name);
        query_bind_text(&query, quantity.text);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}

bool history_add(struct history *history, const struct gang_ending *ending, struct error *error)
{
    struct query query = {.statement = history->statements[ADD_ENDING]};
    bind_gang(&query, &ending->record);
    query_bind_text(&query, outcome_name(ending->outcome));
    query_bind_integer(&query, ending->ended);
    query_bind_integer(&query, ending->members);
    if (!query_finish(&query, error))
        return false;
    bool ended_before = sqlite3_changes(history->database) == 0;
    if (ended_before)
        return true;
    int64_t id = sqlite3_last_insert_rowid(history->database);
    query = start_at(history, PRUNE, id - HISTORY_KEPT);
    return query_finish(&query, error) && add_resources(history, id, &ending->resources, error);
}

static bool read_resources(const struct history *history, int64_t id, struct resources *resources,
                           struct error *error)
{
    struct query query = start_at(history, READ_RESOURCES, id);
    bool whole = true;
    while (whole && query_next_row(&query)) {
        const struct resource *resource = resource_named(query_text(&query));
        amount_t amount = 0;
        whole = quantity_parse(query_text(&query), &amount, error);
        resources_set(resources, resource, amount);
    }
    return query_finish(&query, error) && whole;
}

bool history_read(struct history *history, const char *ns, size_t limit,
                  struct gang_endings *endings, struct error *error)
{
    *endings = (struct gang_endings){0};
    struct query query = {.statement = history->statements[ns ? READ_NAMESPACE : READ_ALL]};
    query_bind_text(&query, ns);
    query_bind_integer(&query, (int64_t)MIN_OF(limit, (size_t)INT32_MAX));
    bool whole = true;
    while (whole && query_next_row(&query)) {
        struct gang_ending *ending = ARRAY_ADD(endings);
        read_gang(&query, &ending->record);
        ending->outcome = outcome_named(query_text(&query));
        ending->ended = query_integer(&query);
        ending->members = (uint32_t)query_integer(&query);
        whole = read_resources(history, query_integer(&query), &ending->resources, error);
    }
    if (query_finish(&query, error) && whole)
        return true;
    gang_endings_free(endings);
    return false;
}

bool history_news(struct history *history, int64_t *seen, struct strings *namespaces,
                  struct error *error)
{
    struct query query = start_at(history, READ_NEWS, *seen);
    while (query_next_row(&query)) {
        strings_add(namespaces, query_text(&query));
        int64_t latest = query_integer(&query);
        *seen = MAX_OF(*seen, latest);
    }
    return query_finish(&query, error);
}

bool history_read_file(const char *path, const char *ns, struct gang_endings *endings,
                       struct error *error)
{
    struct stat status;
    bool is_directory = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    char *file = xasprintf("%s%s", path, is_directory ? "/" STORE_FILE : "");
    sqlite3 *database = database_open_to_read(file, error);
    struct history *history = database ? history_attach(database, error) : NULL;
    bool read = history && history_read(history, ns, SIZE_MAX, endings, error);
    if (!read)
        error_prefix(error, "cannot read %s", file);
    history_detach(history);
    sqlite3_close(database);
    free(file);
    return read;
}
