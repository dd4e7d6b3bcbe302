#include "storage/sql.h"

#include <string.h>

bool sql_fail(sqlite3 *database, struct error *error)
{
    int code = sqlite3_errcode(database);
    int cause =
        code == SQLITE_IOERR || code == SQLITE_CANTOPEN ? sqlite3_system_errno(database) : 0;
    if (cause)
        return FAIL(error, "%s (%s)", sqlite3_errmsg(database), strerror(cause));
    return FAIL(error, "%s", sqlite3_errmsg(database));
}

void query_bind_text(struct query *query, const char *text)
{
    if (query->status == SQLITE_OK)
        query->status =
            sqlite3_bind_text(query->statement, ++query->bound, text, -1, SQLITE_STATIC);
}

void query_bind_integer(struct query *query, int64_t number)
{
    if (query->status == SQLITE_OK)
        query->status = sqlite3_bind_int64(query->statement, ++query->bound, number);
}

void query_bind_real(struct query *query, double number)
{
    if (query->status == SQLITE_OK)
        query->status = sqlite3_bind_double(query->statement, ++query->bound, number);
}

bool query_next_row(struct query *query)
{
    if (query->status != SQLITE_OK)
        return false;
    query->read = 0;
    int status = sqlite3_step(query->statement);
    if (status != SQLITE_ROW)
        query->status = status;
    return status == SQLITE_ROW;
}

const char *query_text(struct query *query)
{
    return (const char *)sqlite3_column_text(query->statement, query->read++);
}

int64_t query_integer(struct query *query)
{
    return sqlite3_column_int64(query->statement, query->read++);
}

double query_real(struct query *query)
{
    return sqlite3_column_double(query->statement, query->read++);
}

bool query_finish(struct query *query, struct error *error)
{
    while (query_next_row(query))
        continue;
    bool done =
        query->status == SQLITE_DONE || sql_fail(sqlite3_db_handle(query->statement), error);
    sqlite3_reset(query->statement);
    sqlite3_clear_bindings(query->statement);
    return done;
}

bool sql_run(sqlite3 *database, const char *sql, struct error *error)
{
    return sqlite3_exec(database, sql, NULL, NULL, NULL) == SQLITE_OK || sql_fail(database, error);
}

char *sql_ask(sqlite3 *database, const char *sql, struct error *error)
{
    struct query query = {0};
    query.status = sqlite3_prepare_v2(database, sql, -1, &query.statement, NULL);
    char *answer = query_next_row(&query) ? xstrdup(query_text(&query)) : NULL;
    if (!answer && (query.status == SQLITE_OK || query.status == SQLITE_DONE))
        error_format(error, "\"%s\" found nothing", sql);
    else if (!answer)
        sql_fail(database, error);
    sqlite3_finalize(query.statement);
    return answer;
}

bool sql_prepare(sqlite3 *database, const char *const *texts, size_t count,
                 sqlite3_stmt **statements, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (sqlite3_prepare_v2(database, texts[i], -1, &statements[i], NULL) != SQLITE_OK)
            return sql_fail(database, error);
    }
    return true;
}
