/* The tables, and the steps that bring an older file up to them. */
#ifndef MUSTER_STORAGE_SCHEMA_H
#define MUSTER_STORAGE_SCHEMA_H

#include <sqlite3.h>

#include "base/error.h"

/* The newest. Step N, counted from 1, is the SQL that turns version N - 1 into N. */
size_t schema_version(void);
const char *schema_step(size_t version);

/* Fails if the file belongs to another program or to a newer Muster. Writes nothing. */
bool schema_check(sqlite3 *database, struct error *error);

/* After schema_check. Each step is one transaction. On failure, close the connection. */
bool schema_migrate(sqlite3 *database, struct error *error);

#endif
