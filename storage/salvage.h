/* What can be done for a data directory whose database has failed and is closed. */
#ifndef MUSTER_STORAGE_SALVAGE_H
#define MUSTER_STORAGE_SALVAGE_H

#include "base/instant.h"

/* Moves the database and its log into a new folder beside it, whose path the caller frees. */
char *salvage_set_aside(const char *data_dir, instant_t now, struct error *error);

/* Whether the disk takes enough to be worth another try. It leaves no file behind. */
bool salvage_finds_room(const char *data_dir, struct error *error);

#endif
