#include "storage/store.h"

#include <unistd.h>

#include "storage/database.h"
#include "storage/gang_columns.h"

/* In the order of bind_standing and read_standing. */
#define STANDING_COLUMNS                                                                           \
    "phase, phase_since, deadline, deadline_for, retry_at, failures, generation, "                 \
    "waits_with_pods, running_since, claimed_at, senior_since, is_guest"
#define STANDING_VALUES "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?"

enum statement {
    BEGIN,
    COMMIT,
    READ_META,
    SAVE_LAST_ALIVE,
    SAVE_TERM,
    REMOVE_GANGS,
    READ_GANGS,
    SAVE_GANG,
    REMOVE_GANG,
    READ_SLOTS,
    ADD_SLOT,
    READ_USAGES,
    ADD_USAGE,
    REMOVE_USAGE,
    READ_RECENT_USE,
    ADD_RECENT_USE,
    READ_DAY_USE,
    ADD_DAY_USE,
    STATEMENT_COUNT,
};

static const char *const statement_texts[STATEMENT_COUNT] = {
    [BEGIN] = "BEGIN IMMEDIATE",
    [COMMIT] = "COMMIT",
    [READ_META] = "SELECT identity, term, last_alive FROM meta",
    [SAVE_LAST_ALIVE] = "UPDATE meta SET last_alive = ?",
    [SAVE_TERM] = "UPDATE meta SET term = ?",
    [REMOVE_GANGS] = "DELETE FROM queue",
    [READ_GANGS] = "SELECT " GANG_COLUMNS ", " STANDING_COLUMNS " FROM queue "
                   "ORDER BY namespace, priority DESC, submitted, name, uid",
    /* Replacing or deleting a gang's row deletes its slots. */
    [SAVE_GANG] = "INSERT OR REPLACE INTO queue (" GANG_COLUMNS ", " STANDING_COLUMNS ") "
                  "VALUES (" GANG_VALUES ", " STANDING_VALUES ")",
    [REMOVE_GANG] = "DELETE FROM queue WHERE uid = ?",
    [READ_SLOTS] = "SELECT role, node FROM slots WHERE uid = ? ORDER BY position",
    [ADD_SLOT] = "INSERT INTO slots (uid, position, role, node) VALUES (?, ?, ?, ?)",
    [READ_USAGES] = "SELECT namespace, as_of FROM usage ORDER BY namespace",
    [ADD_USAGE] = "INSERT INTO usage (namespace, as_of) VALUES (?, ?)",
    /* This deletes its recent and daily rows too. */
    [REMOVE_USAGE] = "DELETE FROM usage WHERE namespace = ?",
    [READ_RECENT_USE] = "SELECT resource, units FROM recent_usage WHERE namespace = ?",
    [ADD_RECENT_USE] = "INSERT INTO recent_usage (namespace, resource, units) VALUES (?, ?, ?)",
    [READ_DAY_USE] = "SELECT day, pool, resource, unit_hours, submitter FROM daily_usage "
                     "WHERE namespace = ? ORDER BY position",
    [ADD_DAY_USE] =
        "INSERT INTO daily_usage (namespace, position, day, pool, resource, unit_hours, submitter) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
};

struct store {
    char *path;
    int lock;
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENT_COUNT];
    struct history *history;
    char *identity;
    char *term;
    instant_t last_alive;
    bool has_failed;
    enum store_fault fault;
    struct error failure;
};

static bool prepare_statements(struct store *store, struct error *error)
{
    if (!sql_prepare(store->database, statement_texts, STATEMENT_COUNT, store->statements, error))
        return false;
    store->history = history_attach(store->database, error);
    return store->history != NULL;
}

static bool read_meta(struct store *store, struct error *error)
{
    struct query query = {.statement = store->statements[READ_META]};
    if (query_next_row(&query)) {
        store->identity = xstrdup(query_text(&query));
        store->term = xstrdup(query_text(&query));
        store->last_alive = query_integer(&query);
    }
    return query_finish(&query, error) &&
           (store->identity || FAIL(error, "it is damaged (it has no identity)"));
}

struct store *store_open(const char *data_dir, enum store_fault *fault, struct error *error)
{
    int lock = data_dir_lock(data_dir, fault, error);
    if (lock < 0)
        return NULL;
    struct store *store = NEW(struct store);
    store->lock = lock;
    /* Without the "./", SQLite could take a directory named "file:..." for a URI. */
    store->path = xasprintf("%s%s/" STORE_FILE, *data_dir == '/' ? "" : "./", data_dir);
    store->database = database_open(store->path, fault, error);
    if (store->database && prepare_statements(store, error) && read_meta(store, error))
        return store;
    if (store->database)
        *fault = database_fault(store->database, STORE_DAMAGED);
    error_prefix(error, "cannot open %s", store->path);
    store_close(store);
    return NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    for (size_t i = 0; i < STATEMENT_COUNT; i++)
        sqlite3_finalize(store->statements[i]);
    history_detach(store->history);
    sqlite3_close(store->database);
    close(store->lock);
    free(store->identity);
    free(store->term);
    free(store->path);
    free(store);
}

const char *store_identity(const struct store *store)
{
    return store->identity;
}

const char *store_term(const struct store *store)
{
    return store->term;
}

instant_t store_last_alive(const struct store *store)
{
    return store->last_alive;
}

enum store_fault store_fault(const struct store *store)
{
    return store->fault;
}

/* Closing must then leave the files as they are, for whoever looks into the damage. */
static void note_failure(struct store *store, const struct error *error)
{
    store->has_failed = true;
    store->fault = database_fault(store->database, STORE_UNWRITABLE);
    store->failure = *error;
    sqlite3_db_config(store->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
                      store->fault == STORE_DAMAGED, NULL);
}

static bool fail_to_read(struct store *store, struct error *error)
{
    error_prefix(error, "cannot read %s", store->path);
    if (!store->has_failed && database_fault(store->database, STORE_UNWRITABLE) == STORE_DAMAGED)
        note_failure(store, error);
    return false;
}

static struct query start(const struct store *store, enum statement statement)
{
    return (struct query){.statement = store->statements[statement]};
}

static struct query start_for(const struct store *store, enum statement statement, const char *key)
{
    struct query query = start(store, statement);
    query_bind_text(&query, key);
    return query;
}

static bool run(const struct store *store, enum statement statement, struct error *error)
{
    struct query query = start(store, statement);
    return query_finish(&query, error);
}

/* The part of a gang's progress that means nothing once it has ended. */
static void bind_standing(struct query *query, const struct gang_progress *progress)
{
    query_bind_integer(query, progress->phase);
    query_bind_integer(query, progress->phase_since);
    query_bind_integer(query, progress->deadline);
    query_bind_integer(query, progress->deadline_for);
    query_bind_integer(query, progress->retry_at);
    query_bind_integer(query, progress->failures);
    query_bind_integer(query, progress->generation);
    query_bind_integer(query, progress->waits_with_pods);
    query_bind_integer(query, progress->running_since);
    query_bind_integer(query, progress->claimed_at);
    query_bind_integer(query, progress->senior_since);
    query_bind_integer(query, progress->is_guest);
}

static void read_standing(struct query *query, struct gang_progress *progress)
{
    progress->phase = (enum gang_phase)query_integer(query);
    progress->phase_since = query_integer(query);
    progress->deadline = query_integer(query);
    progress->deadline_for = (enum setback)query_integer(query);
    progress->retry_at = query_integer(query);
    progress->failures = (uint32_t)query_integer(query);
    progress->generation = query_integer(query);
    progress->waits_with_pods = query_integer(query) != 0;
    progress->running_since = query_integer(query);
    progress->claimed_at = query_integer(query);
    progress->senior_since = query_integer(query);
    progress->is_guest = query_integer(query) != 0;
}

static bool read_slots(const struct store *store, struct gang_record *record, struct error *error)
{
    struct query query = start_for(store, READ_SLOTS, record->uid);
    while (query_next_row(&query)) {
        struct slot_record *slot = ARRAY_ADD(&record->slots);
        slot->role = (uint32_t)query_integer(&query);
        slot->node = xstrdup(query_text(&query));
    }
    return query_finish(&query, error);
}

bool store_load(struct store *store, struct gang_records *records, struct error *error)
{
    *records = (struct gang_records){0};
    struct query query = start(store, READ_GANGS);
    bool whole = true;
    while (whole && query_next_row(&query)) {
        struct gang_record *record = ARRAY_ADD(records);
        read_gang(&query, record);
        read_standing(&query, &record->progress);
        whole = read_slots(store, record, error);
    }
    if (query_finish(&query, error) && whole)
        return true;
    gang_records_free(records);
    return fail_to_read(store, error);
}

static bool save_gang(const struct store *store, const struct gang_record *record,
                      struct error *error)
{
    struct query query = start(store, SAVE_GANG);
    bind_gang(&query, record);
    bind_standing(&query, &record->progress);
    bool saved = query_finish(&query, error);
    for (size_t i = 0; saved && i < record->slots.count; i++) {
        query = start_for(store, ADD_SLOT, record->uid);
        query_bind_integer(&query, (int64_t)i);
        query_bind_integer(&query, record->slots.items[i].role);
        query_bind_text(&query, record->slots.items[i].node);
        saved = query_finish(&query, error);
    }
    return saved;
}

static bool end_gang(const struct store *store, const struct gang_ending *ending,
                     struct error *error)
{
    struct query query = start_for(store, REMOVE_GANG, ending->record.uid);
    return query_finish(&query, error) && history_add(store->history, ending, error);
}

static bool read_uses(const struct store *store, struct usage_record *record, struct error *error)
{
    struct query query = start_for(store, READ_RECENT_USE, record->ns);
    while (query_next_row(&query)) {
        struct recent_use *use = ARRAY_ADD(&record->usage.recent);
        use->resource = resource_named(query_text(&query));
        use->units = query_real(&query);
    }
    if (!query_finish(&query, error))
        return false;
    query = start_for(store, READ_DAY_USE, record->ns);
    while (query_next_row(&query)) {
        struct day_use *use = ARRAY_ADD(&record->usage.days);
        use->day = (int32_t)query_integer(&query);
        use->pool = xstrdup(query_text(&query));
        use->resource = resource_named(query_text(&query));
        use->unit_hours = query_real(&query);
        use->submitter = xstrdup(query_text(&query));
    }
    return query_finish(&query, error);
}

bool store_load_usage(struct store *store, struct usage_records *records, struct error *error)
{
    *records = (struct usage_records){0};
    struct query query = start(store, READ_USAGES);
    bool whole = true;
    while (whole && query_next_row(&query)) {
        struct usage_record *record = ARRAY_ADD(records);
        record->ns = xstrdup(query_text(&query));
        record->usage.as_of = query_integer(&query);
        whole = read_uses(store, record, error);
    }
    if (query_finish(&query, error) && whole)
        return true;
    usage_records_free(records);
    return fail_to_read(store, error);
}

static bool add_uses(const struct store *store, const struct usage_record *record,
                     struct error *error)
{
    ARRAY_EACH (use, &record->usage.recent) {
        struct query query = start_for(store, ADD_RECENT_USE, record->ns);
        query_bind_text(&query, use->resource->name);
        query_bind_real(&query, use->units);
        if (!query_finish(&query, error))
            return false;
    }
    ARRAY_EACH (use, &record->usage.days) {
        struct query query = start_for(store, ADD_DAY_USE, record->ns);
        query_bind_integer(&query, use - record->usage.days.items);
        query_bind_integer(&query, use->day);
        query_bind_text(&query, use->pool);
        query_bind_text(&query, use->resource->name);
        query_bind_real(&query, use->unit_hours);
        query_bind_text(&query, use->submitter);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}

static bool save_usage(const struct store *store, const struct usage_record *record,
                       struct error *error)
{
    struct query query = start_for(store, REMOVE_USAGE, record->ns);
    if (!query_finish(&query, error))
        return false;
    if (usage_is_forgotten(&record->usage))
        return true;
    query = start_for(store, ADD_USAGE, record->ns);
    query_bind_integer(&query, record->usage.as_of);
    return query_finish(&query, error) && add_uses(store, record, error);
}

bool store_has_staged(const struct store *store)
{
    return !sqlite3_get_autocommit(store->database);
}

static bool still_usable(const struct store *store, struct error *error)
{
    return !store->has_failed || FAIL(error, "%s", store->failure.text);
}

static bool begin(const struct store *store, struct error *error)
{
    return store_has_staged(store) || run(store, BEGIN, error);
}

static bool give_up(struct store *store, struct error *error)
{
    if (store->has_failed)
        return false;
    error_prefix(error, "cannot write %s", store->path);
    note_failure(store, error);
    /* After some failures SQLite has rolled back by itself. */
    struct error ignored;
    if (store_has_staged(store))
        sql_run(store->database, "ROLLBACK", &ignored);
    return false;
}

bool store_set_term(struct store *store, const char *term, struct error *error)
{
    if (!still_usable(store, error) || !begin(store, error))
        return give_up(store, error);
    replace_string(&store->term, term);
    struct query query = start_for(store, SAVE_TERM, store->term);
    return query_finish(&query, error) || give_up(store, error);
}

bool store_abandon_term(struct store *store, struct error *error)
{
    return store_set_term(store, NULL, error) &&
           (run(store, REMOVE_GANGS, error) || give_up(store, error));
}

bool store_stage(struct store *store, const struct effects *effects, struct error *error)
{
    bool staged = still_usable(store, error);
    /* A joined gang's UID can end and begin again in one step. */
    ARRAY_EACH (ending, &effects->endings)
        staged = staged && begin(store, error) && end_gang(store, ending, error);
    ARRAY_EACH (record, &effects->saves)
        staged = staged && begin(store, error) && save_gang(store, record, error);
    ARRAY_EACH (record, &effects->usages)
        staged = staged && begin(store, error) && save_usage(store, record, error);
    return staged || give_up(store, error);
}

bool store_commit(struct store *store, instant_t now, struct error *error)
{
    if (!still_usable(store, error) || !begin(store, error))
        return give_up(store, error);
    struct query query = start(store, SAVE_LAST_ALIVE);
    query_bind_integer(&query, now);
    if (!query_finish(&query, error) || !run(store, COMMIT, error))
        return give_up(store, error);
    store->last_alive = now;
    return true;
}

bool store_read_history(struct store *store, const char *ns, size_t limit,
                        struct gang_endings *history, struct error *error)
{
    return history_read(store->history, ns, limit, history, error) || fail_to_read(store, error);
}

bool store_history_news(struct store *store, int64_t *seen, struct strings *namespaces,
                        struct error *error)
{
    return history_news(store->history, seen, namespaces, error) || fail_to_read(store, error);
}
