/*
 * An order is what a claim asks for. A template and the claims that are made from it share one, so
 * each selector sees each device once. A claim that pods name has an order of its own.
 */
#ifndef MUSTER_QUEUE_DEVICES_ORDER_H
#define MUSTER_QUEUE_DEVICES_ORDER_H

#include "queue/devices/stock.h"

/* By tag: the device's serial, and in the lowest two bits the truth. */
struct known_matches {
    ARRAY_FIELDS(uint64_t);
};

struct device_order {
    struct claim_spec spec;
    const struct stock *stock;
    uint64_t number; /* never used twice */
    bool asks_for_all;
    struct known_matches *matches; /* by option */

    /* The rest is only for a claim that pods name, and so may share. */
    const struct held_claim *claim; /* NULL once that has gone */
    int64_t placed[VIEW_COUNT];     /* the ledger's charges on nodes that name it */
    struct resources counted;       /* what the ledger holds for those, once for all of them */
    uint64_t dealt_in;
    struct device_list dealt;

    size_t references;
    UT_hash_handle hh;
};

/* Takes the spec. `shared_as` is NULL, or tells a claim that pods name from all others. */
struct device_order *order_acquire(struct cluster *cluster, struct claim_spec *spec,
                                   const char *shared_as);
struct device_order *order_retain(struct device_order *order);           /* accepts NULL */
void order_release(struct cluster *cluster, struct device_order *order); /* accepts NULL */

/* Never unknown: what cannot be evaluated counts as a match. */
enum truth order_matches(const struct device_order *order, const struct device_option *option,
                         const struct device *device);

/* Whether some option of it gives this answer. */
bool order_finds(const struct device_order *order, const struct device *device, enum truth truth);

/* For a device on which it finds an error. */
void order_explain_error(const struct device_order *order, const struct device *device,
                         struct error *error);

/* Whether it asks only for so many devices of some classes, and any of those will do. */
bool order_is_plain(const struct device_order *order);

/* Adds the most that it can take, by class. */
void order_add_devices(struct resources *total, const struct device_order *order);

#endif
