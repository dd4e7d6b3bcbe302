/* Tells the engine the nodes' real load, from the metrics API. It never wakes the daemon. */
#ifndef MUSTER_CONTROLLER_OPINIONS_LOAD_POLLER_H
#define MUSTER_CONTROLLER_OPINIONS_LOAD_POLLER_H

#include "kube/client.h"
#include "queue/engine.h"

struct load_options {
    duration_t every; /* 0 for never */
    uint32_t hot_percent;
};

struct load_poller;

/* NULL if the options say never. */
struct load_poller *load_poller_start(struct kube_client *client, struct engine *engine,
                                      const struct load_options *options);

/* Before the engine and the client go. Accepts NULL. */
void load_poller_stop(struct load_poller *poller);

#endif
