/*
 * Chooses devices for one pod as kube-scheduler does: request by request, the first that will do,
 * and going back when a later request is left short.
 */
#ifndef MUSTER_QUEUE_DEVICES_ALLOCATE_H
#define MUSTER_QUEUE_DEVICES_ALLOCATE_H

#include "queue/devices/order.h"

struct offer {
    const struct device *device;
    bool is_taken;
    size_t taker; /* 1 + the index of the order that was given it, or 0 */
};

struct offers {
    ARRAY_FIELDS(struct offer);
};

struct order_list {
    ARRAY_FIELDS(struct device_order *);
};

/* Changes the offers only if it is made. */
enum allocation allocate(struct offers *offers, const struct order_list *orders);

#endif
