/*
 * A whole, checked copy of a data directory's database, as of one commit. A musterd that is using
 * it is not held up. The copy belongs to no term, so its queue is never replayed.
 */
#ifndef MUSTER_STORAGE_BACKUP_H
#define MUSTER_STORAGE_BACKUP_H

#include <stdio.h>

#include "base/error.h"

/* An earlier file of that name is replaced only by a complete one. */
bool backup_to_file(const char *data_dir, const char *path, struct error *error);

/* By way of a temporary file in TMPDIR, or if that is not set, in the data directory. */
bool backup_to_stream(const char *data_dir, FILE *out, struct error *error);

#endif
