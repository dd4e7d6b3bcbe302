/* The way from the cluster to the engine: each kind's events arrive in order, perhaps late. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_WATCHES_H
#define MUSTER_TESTS_SCENARIOS_WORLD_WATCHES_H

#include "tests/scenarios/world/store.h"

struct world;

struct watch_event {
    json_t *object;
    instant_t sent;
    bool removed;
    bool listed; /* from a list, which does not show a deleted object's last state */
};

struct kind_watch {
    ARRAY(struct watch_event) events;
    duration_t lag;
    bool paused;
};

struct watches {
    struct kind_watch of[KIND_COUNT];
    struct object_store seen; /* all that the engine has been told, and so all that it can know */
};

void watches_announce(struct world *world, json_t *object, bool removed);
void watches_deliver(struct world *world);

/* Replaces the events on their way with a list of what there is now. */
void watches_relist(struct world *world);
void watches_drop(struct world *world);
bool watches_are_listing(const struct world *world);
bool watches_are_drained(const struct world *world);

#endif
