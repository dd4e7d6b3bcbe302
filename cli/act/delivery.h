/* Creates the parcels, and says where the work stands in line. */
#ifndef MUSTER_CLI_ACT_DELIVERY_H
#define MUSTER_CLI_ACT_DELIVERY_H

#include "cli/act/act.h"
#include "cli/act/parcels.h"
#include "cli/view.h"

/* A workload that is now in a queue. */
struct arrival {
    struct workload workload;
    json_t *item; /* its report, which belongs to the act */
};

struct arrivals {
    ARRAY_FIELDS(struct arrival);
};

/* Reports on each parcel. A dry run yields no arrivals, and a client one needs no connection. */
struct arrivals deliver(struct act *act, const struct parcels *parcels);

/* Waits a few seconds at most for musterd's verdict. */
void arrivals_announce(struct act *act, const struct arrivals *arrivals);

/* The line that it prints for each. */
void announce_row(const struct row *row, instant_t now, struct console *console);

void arrivals_free(struct arrivals *arrivals);

#endif
