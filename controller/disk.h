/*
 * Keeps the store open if the disk allows. While it does not, there is no store but a trouble, and
 * it tries again by itself. A damaged database is set aside, and a new one begun.
 */
#ifndef MUSTER_CONTROLLER_DISK_H
#define MUSTER_CONTROLLER_DISK_H

#include <event2/event.h>

#include "queue/engine.h"
#include "storage/store.h"

struct disk;

/*
 * Fails only for what waiting cannot mend, such as a newer Muster's database. `wake` is activated
 * when the store or the trouble has changed. The path is borrowed.
 */
struct disk *disk_open(const char *data_dir, struct event *wake, struct error *error);
void disk_close(struct disk *disk); /* accepts NULL */

/* One of these two is NULL. */
struct store *disk_store(const struct disk *disk);
const char *disk_trouble(const struct disk *disk);

/*
 * The name to hold the Lease by. It is of this database, in this place, on this host, so a restart
 * keeps it and a copy of the volume does not.
 */
const char *disk_identity(const struct disk *disk);

/* Gives a new engine what is stored, if anything is. */
void disk_restore_engine(struct disk *disk, struct engine *engine);

/* The store has failed with this error, and is closed now. */
void disk_give_up(struct disk *disk, const struct error *error);

#endif
