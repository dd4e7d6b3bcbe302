/*
 * The queue, its slots, usage and the history, in one SQLite file. One thread uses a store.
 *
 * Changes are staged, and become durable together at the next commit. Once a stage or a commit has
 * failed, all that was staged is lost and every later one fails too: the engine is then ahead of
 * the file, and the only safe thing left is to close the store and forget what was decided.
 */
#ifndef MUSTER_STORAGE_STORE_H
#define MUSTER_STORAGE_STORE_H

#include "queue/effects.h"
#include "storage/fault.h"
#include "storage/history.h"

struct store;

/*
 * Creates the directory and the file if they are missing, and brings the schema up to date. Fails
 * if the directory is in use, or the file is damaged, from a newer Muster or cannot be written.
 */
struct store *store_open(const char *data_dir, enum store_fault *fault, struct error *error);

/* After a call has failed: why. */
enum store_fault store_fault(const struct store *store);

/* Drops what is staged. Accepts NULL. */
void store_close(struct store *store);

/* 32 random hexadecimal digits, drawn when the file was created. Borrowed. */
const char *store_identity(const struct store *store);

/* The term of the Lease in which the stored gangs were decided, or NULL. Borrowed. */
const char *store_term(const struct store *store);

/* Both are staged. The second also drops the gangs; usage and the history stay. */
bool store_set_term(struct store *store, const char *term, struct error *error);
bool store_abandon_term(struct store *store, struct error *error);

/* The time that the latest commit was given, or 0. */
instant_t store_last_alive(const struct store *store);

/* Every gang, by namespace and then in line order. The caller frees the records. */
bool store_load(struct store *store, struct gang_records *records, struct error *error);

/* Of every namespace that has any, by name. The caller frees the records. */
bool store_load_usage(struct store *store, struct usage_records *records, struct error *error);

/*
 * The saves, the endings and the usages. A gang, known by its UID and the time of its submission,
 * enters the history once: a second ending changes nothing.
 */
bool store_stage(struct store *store, const struct effects *effects, struct error *error);
bool store_has_staged(const struct store *store);

/* Returns once it is on disk. With nothing staged it still records `now` as last_alive. */
bool store_commit(struct store *store, instant_t now, struct error *error);

/* See history_read and history_news. Both see what is staged too. */
bool store_read_history(struct store *store, const char *ns, size_t limit,
                        struct gang_endings *history, struct error *error);
bool store_history_news(struct store *store, int64_t *seen, struct strings *namespaces,
                        struct error *error);

#endif
