/* Getting sole use of a data directory, and a connection to the file in it that is safe to write.
 */
#ifndef MUSTER_STORAGE_DATABASE_H
#define MUSTER_STORAGE_DATABASE_H

#include <sqlite3.h>

#include "base/error.h"
#include "storage/fault.h"

/*
 * Creates the directory if it is missing. The lock lasts until the returned descriptor is closed or
 * the process ends, and does not keep readers from the file. -1 on failure.
 */
int data_dir_lock(const char *data_dir, enum store_fault *fault, struct error *error);

/* Checked, set up and migrated, or NULL. A file that fails the checks is left as it was. */
sqlite3 *database_open(const char *path, enum store_fault *fault, struct error *error);

/* What the connection's latest failure means. `otherwise` is for one that is not of the disk. */
enum store_fault database_fault(sqlite3 *database, enum store_fault otherwise);

/* Reads the whole file. */
bool database_check(sqlite3 *database, struct error *error);

/* Checked, or NULL. It takes no lock that a writer would wait for. */
sqlite3 *database_open_to_read(const char *path, struct error *error);

#endif
