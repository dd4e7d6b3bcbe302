#include "storage/database.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "storage/schema.h"
#include "storage/sql.h"

/* The engine holds the queue in memory, so the cache (in KiB when negative) can be small. */
#define SETTINGS                                                                                   \
    "PRAGMA cache_size = -256; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; "              \
    "PRAGMA journal_size_limit = 8388608; PRAGMA busy_timeout = 1000"

/* Like mkdir -p. On failure errno says why. */
static bool make_directories(const char *path)
{
    int failure = 0;
    for (size_t length = 1; !failure && length <= strlen(path); length++) {
        if (path[length] != '/' && path[length] != '\0')
            continue;
        char *part = xstrndup(path, length);
        if (mkdir(part, 0700) != 0 && errno != EEXIST)
            failure = errno;
        free(part);
    }
    errno = failure;
    return !failure;
}

int data_dir_lock(const char *data_dir, enum store_fault *fault, struct error *error)
{
    int lock = make_directories(data_dir) ? open(data_dir, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0 && access(data_dir, W_OK) == 0)
        return lock;
    bool is_mistake = errno == EWOULDBLOCK || errno == ENOTDIR || errno == ENOENT ||
                      errno == ENAMETOOLONG || errno == ELOOP;
    *fault = is_mistake ? STORE_REFUSED : STORE_UNWRITABLE;
    if (errno == EWOULDBLOCK)
        error_format(error, "the data directory %s is in use by another musterd", data_dir);
    else
        error_format(error, "cannot use the data directory %s: %s", data_dir, strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

static bool expect_answer(sqlite3 *database, const char *sql, const char *expected,
                          const char *complaint, struct error *error)
{
    char *answer = sql_ask(database, sql, error);
    bool as_expected = text_equal(answer, expected);
    if (answer && !as_expected)
        error_format(error, "%s (%.200s)", complaint, answer);
    free(answer);
    return as_expected;
}

enum store_fault database_fault(sqlite3 *database, enum store_fault otherwise)
{
    switch (sqlite3_errcode(database)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return STORE_DAMAGED;
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
    case SQLITE_ERROR:
        return otherwise;
    default:
        return STORE_UNWRITABLE;
    }
}

bool database_check(sqlite3 *database, struct error *error)
{
    return expect_answer(database, "PRAGMA quick_check(1)", "ok", "it is damaged", error);
}

/* It leaves in `blame` what a failure means if the disk is not its cause. */
static bool set_up(sqlite3 *database, enum store_fault *blame, struct error *error)
{
    /* Closing would fold a leftover log into the file, even into one that is refused. */
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    *blame = STORE_REFUSED;
    if (!sql_run(database, SETTINGS, error) || !schema_check(database, error))
        return false;
    *blame = STORE_DAMAGED;
    if (!database_check(database, error))
        return false;
    *blame = STORE_UNWRITABLE;
    sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, NULL);
    if (sqlite3_db_readonly(database, "main"))
        return FAIL(error, "it is read-only");
    return expect_answer(database, "PRAGMA journal_mode = WAL", "wal",
                         "its file system cannot hold a write-ahead log", error) &&
           schema_migrate(database, error);
}

sqlite3 *database_open(const char *path, enum store_fault *fault, struct error *error)
{
    sqlite3 *database;
    enum store_fault blame = STORE_UNWRITABLE;
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &database, flags, NULL) != SQLITE_OK)
        sql_fail(database, error);
    else if (set_up(database, &blame, error))
        return database;
    *fault = database_fault(database, blame);
    sqlite3_close(database);
    return NULL;
}

/* Takes an absolute path. */
static char *reading_uri(const char *path)
{
    struct text uri = {0};
    text_add(&uri, "file:");
    for (const char *at = path; *at; at++)
        text_printf(&uri, strchr("%?#", *at) ? "%%%02X" : "%c", *at);
    /* Without a log nobody is writing, and a reader must leave no log of its own behind. */
    char *log = xasprintf("%s-wal", path);
    text_add(&uri, access(log, F_OK) == 0 ? "" : "?immutable=1");
    free(log);
    return text_take(&uri);
}

sqlite3 *database_open_to_read(const char *path, struct error *error)
{
    char *absolute = realpath(path, NULL);
    if (!absolute || access(absolute, R_OK) != 0) {
        error_format(error, "%s", strerror(errno));
        free(absolute);
        return NULL;
    }
    char *uri = reading_uri(absolute);
    sqlite3 *database;
    bool opened =
        sqlite3_open_v2(uri, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL) == SQLITE_OK;
    free(uri);
    free(absolute);
    if (!opened)
        sql_fail(database, error);
    else if (sql_run(database, "PRAGMA busy_timeout = 1000", error) &&
             schema_check(database, error))
        return database;
    sqlite3_close(database);
    return NULL;
}
