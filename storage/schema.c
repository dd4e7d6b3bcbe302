#include "storage/schema.h"

#include "storage/sql.h"

/* "Mstr", in the field of the file's header that SQLite keeps for this purpose. */
enum {
    APPLICATION_ID = 0x4d737472
};

/* Add steps, each with a file in tests/unit/schemas/, and never edit one. */
static const char *const migrations[] = {
    "CREATE TABLE meta (\n"
    "    id INTEGER PRIMARY KEY CHECK (id = 1),\n"
    "    identity TEXT NOT NULL,\n"
    "    last_alive INTEGER NOT NULL\n"
    ") STRICT;\n"
    "INSERT INTO meta VALUES (1, lower(hex(randomblob(16))), 0);\n"

    "CREATE TABLE queue (\n"
    "    uid TEXT PRIMARY KEY,\n"
    "    namespace TEXT NOT NULL,\n"
    "    name TEXT NOT NULL,\n"
    "    kind TEXT NOT NULL,\n"
    "    submitter TEXT,\n"
    "    priority INTEGER NOT NULL,\n"
    "    submitted INTEGER NOT NULL,\n"
    "    admitted INTEGER NOT NULL,\n"
    "    evictions INTEGER NOT NULL CHECK (evictions >= 0),\n"
    "    setback INTEGER NOT NULL CHECK (setback >= 0),\n"
    "    setback_message TEXT,\n"
    "    phase INTEGER NOT NULL CHECK (phase >= 0),\n"
    "    phase_since INTEGER NOT NULL,\n"
    "    deadline INTEGER NOT NULL,\n"
    "    deadline_for INTEGER NOT NULL CHECK (deadline_for >= 0),\n"
    "    retry_at INTEGER NOT NULL,\n"
    "    failures INTEGER NOT NULL CHECK (failures >= 0),\n"
    "    generation INTEGER NOT NULL,\n"
    "    waits_with_pods INTEGER NOT NULL CHECK (waits_with_pods IN (0, 1)),\n"
    "    running_since INTEGER NOT NULL,\n"
    "    claimed_at INTEGER NOT NULL,\n"
    "    senior_since INTEGER NOT NULL,\n"
    "    is_guest INTEGER NOT NULL CHECK (is_guest IN (0, 1))\n"
    ") STRICT;\n"
    "CREATE INDEX queue_order ON queue (namespace, priority DESC, submitted, name, uid);\n"

    "CREATE TABLE slots (\n"
    "    uid TEXT NOT NULL REFERENCES queue ON DELETE CASCADE,\n"
    "    position INTEGER NOT NULL,\n"
    "    role INTEGER NOT NULL CHECK (role >= 0),\n"
    "    node TEXT,\n"
    "    PRIMARY KEY (uid, position)\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE usage (\n"
    "    namespace TEXT PRIMARY KEY,\n"
    "    as_of INTEGER NOT NULL\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE recent_usage (\n"
    "    namespace TEXT NOT NULL REFERENCES usage ON DELETE CASCADE,\n"
    "    resource TEXT NOT NULL,\n"
    "    units REAL NOT NULL,\n"
    "    PRIMARY KEY (namespace, resource)\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE daily_usage (\n"
    "    namespace TEXT NOT NULL REFERENCES usage ON DELETE CASCADE,\n"
    "    position INTEGER NOT NULL,\n"
    "    day INTEGER NOT NULL,\n"
    "    pool TEXT,\n"
    "    resource TEXT NOT NULL,\n"
    "    unit_hours REAL NOT NULL,\n"
    "    submitter TEXT,\n"
    "    PRIMARY KEY (namespace, position)\n"
    ") STRICT, WITHOUT ROWID;\n"

    "CREATE TABLE history (\n"
    "    id INTEGER PRIMARY KEY,\n"
    "    uid TEXT NOT NULL,\n"
    "    namespace TEXT NOT NULL,\n"
    "    name TEXT NOT NULL,\n"
    "    kind TEXT NOT NULL,\n"
    "    submitter TEXT,\n"
    "    priority INTEGER NOT NULL,\n"
    "    submitted INTEGER NOT NULL,\n"
    "    admitted INTEGER NOT NULL,\n"
    "    evictions INTEGER NOT NULL CHECK (evictions >= 0),\n"
    "    setback INTEGER NOT NULL CHECK (setback >= 0),\n"
    "    setback_message TEXT,\n"
    "    outcome TEXT NOT NULL,\n"
    "    ended INTEGER NOT NULL,\n"
    "    members INTEGER NOT NULL CHECK (members >= 0),\n"
    "    UNIQUE (uid, submitted)\n"
    ") STRICT;\n"
    "CREATE INDEX history_order ON history (namespace, ended);\n"

    "CREATE TABLE history_resources (\n"
    "    id INTEGER NOT NULL REFERENCES history ON DELETE CASCADE,\n"
    "    resource TEXT NOT NULL,\n"
    "    quantity TEXT NOT NULL,\n"
    "    PRIMARY KEY (id, resource)\n"
    ") STRICT, WITHOUT ROWID;\n",

    "ALTER TABLE meta ADD COLUMN term TEXT;\n",
};

size_t schema_version(void)
{
    return COUNT_OF(migrations);
}

const char *schema_step(size_t version)
{
    return migrations[version - 1];
}

static bool ask_number(sqlite3 *database, const char *sql, long *number, struct error *error)
{
    char *answer = sql_ask(database, sql, error);
    if (!answer)
        return false;
    *number = strtol(answer, NULL, 10);
    free(answer);
    return true;
}

bool schema_check(sqlite3 *database, struct error *error)
{
    long version;
    long application;
    long objects;
    if (!ask_number(database, "PRAGMA user_version", &version, error) ||
        !ask_number(database, "PRAGMA application_id", &application, error) ||
        !ask_number(database, "SELECT count(*) FROM sqlite_schema", &objects, error))
        return false;
    bool is_new = version == 0 && application == 0 && objects == 0;
    if (!is_new && (application != APPLICATION_ID || version < 1))
        return FAIL(error, "it is not a Muster database");
    if ((size_t)version > COUNT_OF(migrations))
        return FAIL(error,
                    "a newer Muster wrote it (schema %ld; this one reads up to %zu); run that "
                    "version, or use another data directory",
                    version, COUNT_OF(migrations));
    return true;
}

bool schema_migrate(sqlite3 *database, struct error *error)
{
    long version;
    if (!ask_number(database, "PRAGMA user_version", &version, error))
        return false;
    for (size_t step = (size_t)version; step < COUNT_OF(migrations); step++) {
        char *sql = xasprintf("BEGIN IMMEDIATE; %s PRAGMA application_id = %d; "
                              "PRAGMA user_version = %zu; COMMIT",
                              migrations[step], APPLICATION_ID, step + 1);
        bool done = sql_run(database, sql, error);
        free(sql);
        if (!done)
            return FAIL_IN(error, "moving to schema %zu", step + 1);
    }
    return true;
}
