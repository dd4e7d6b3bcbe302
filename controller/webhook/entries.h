/*
 * The webhook entries that musterd adds to those of deploy/: for kinds that the installed entries
 * do not name, and for peers' keys. Each is a copy of an installed one, so that it follows an
 * administrator's changes to time-outs and selectors.
 */
#ifndef MUSTER_CONTROLLER_WEBHOOK_ENTRIES_H
#define MUSTER_CONTROLLER_WEBHOOK_ENTRIES_H

#include "kube/peers/peers.h"

/* A new list: copies of the installed entries, and after them the added ones that are due. */
json_t *entries_wanted(const json_t *entries, const struct peers *peers);

#endif
