/* The gangs that have ended. musterd adds them through a store; anyone may read the file. */
#ifndef MUSTER_STORAGE_HISTORY_H
#define MUSTER_STORAGE_HISTORY_H

#include <sqlite3.h>

#include "queue/endings.h"

#define STORE_FILE "muster.db"

/* Of all namespaces together. Each ending beyond this pushes out the oldest. */
enum {
    HISTORY_KEPT = 250000
};

struct history;

/* Borrows the connection. Detaching accepts NULL. */
struct history *history_attach(sqlite3 *database, struct error *error);
void history_detach(struct history *history);

bool history_add(struct history *history, const struct gang_ending *ending, struct error *error);

/*
 * The latest `limit` endings, newest first, of one namespace or (NULL) of all. Of a record's
 * progress it keeps `submitted`, `admitted`, `evictions` and the setback. The caller frees them.
 */
bool history_read(struct history *history, const char *ns, size_t limit,
                  struct gang_endings *endings, struct error *error);

/* Adds the namespaces that have had an ending since the mark `seen`, and moves it. Start from 0. */
bool history_news(struct history *history, int64_t *seen, struct strings *namespaces,
                  struct error *error);

/* All of a database file, or of a data directory's. It changes nothing, and blocks no writer. */
bool history_read_file(const char *path, const char *ns, struct gang_endings *endings,
                       struct error *error);

#endif
