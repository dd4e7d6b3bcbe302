/* A list of gangs that have ended. */
#ifndef MUSTER_QUEUE_ENDINGS_H
#define MUSTER_QUEUE_ENDINGS_H

#include "queue/record.h"

struct gang_endings {
    ARRAY_FIELDS(struct gang_ending);
};

/* Puts them newest first, and keeps one of each gang, known by UID and time of submission. */
void gang_endings_sort(struct gang_endings *endings);

/* Drops all but the first `count`. */
void gang_endings_cut(struct gang_endings *endings, size_t count);
void gang_endings_free(struct gang_endings *endings);

/* OUTCOME_NONE if it is the name of no outcome. Case does not matter. */
enum outcome outcome_named(const char *name);

#endif
