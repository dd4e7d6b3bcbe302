/* Running SQL. Every value is bound, never spliced into the text. */
#ifndef MUSTER_STORAGE_SQL_H
#define MUSTER_STORAGE_SQL_H

#include <sqlite3.h>
#include <stdint.h>

#include "base/error.h"

/* Describes the connection's latest failure, and yields false. */
bool sql_fail(sqlite3 *database, struct error *error);

/* One use of a prepared statement. Values are bound, and columns read, from left to right. */
struct query {
    sqlite3_stmt *statement;
    int bound;
    int read;
    int status; /* SQLITE_OK until it has ended or something has failed */
};

/* A string is borrowed until query_finish, and NULL is stored as NULL. */
void query_bind_text(struct query *query, const char *text);
void query_bind_integer(struct query *query, int64_t number);
void query_bind_real(struct query *query, double number);

/* False at the end, and after a failure, which query_finish reports. */
bool query_next_row(struct query *query);

/* Borrowed until the next row; NULL for NULL. */
const char *query_text(struct query *query);
int64_t query_integer(struct query *query);
double query_real(struct query *query);

/* Runs the statement to its end, if that is still to do, and readies it for the next use. */
bool query_finish(struct query *query, struct error *error);

/* The caller finalizes the statements, also after a failure. */
bool sql_prepare(sqlite3 *database, const char *const *texts, size_t count,
                 sqlite3_stmt **statements, struct error *error);

/* For statements that are run once. */
bool sql_run(sqlite3 *database, const char *sql, struct error *error);

/* The first column of the first row, as text. NULL on failure. The caller frees it. */
char *sql_ask(sqlite3 *database, const char *sql, struct error *error);

#endif
