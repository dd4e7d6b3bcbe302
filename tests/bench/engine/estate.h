/* The benchmark's cluster: its nodes, teams and kinds of gang. All but the nodes' count is fixed.
 */
#ifndef MUSTER_TESTS_BENCH_ENGINE_ESTATE_H
#define MUSTER_TESTS_BENCH_ENGINE_ESTATE_H

#include "queue/engine.h"

enum {
    GPUS_PER_NODE = 8,
    PODS_PER_NODE = 30,
    NODES_PER_TEAM = 10,
    WAITING_PER_TEAM = 200,
    KINDS_PER_TEAM = 12,
    SERVICE_NAMESPACES = 20,
};

enum urgency {
    URGENCY_LOW,
    URGENCY_USUAL,
    URGENCY_HIGH,
    URGENCY_COUNT,
};

/* Like gangs that a team submits again and again. */
struct gang_kind {
    struct pod_spec *workers[URGENCY_COUNT];
    struct pod_spec *launcher[URGENCY_COUNT]; /* NULL if it has none */
    uint32_t members;
    uint32_t gpus; /* of each worker */
    bool needs_one_rack;
    bool names_models;
};

struct team {
    char name[16];
    struct gang_kind kinds[KINDS_PER_TEAM];
    bool has_quota;
    uint32_t gpus_charged; /* to that quota */
};

struct estate {
    uint32_t nodes;
    ARRAY(struct team) teams;
    struct pod_spec *service; /* of the pods that are in no queue */
};

struct name {
    char text[48];
};

/* Tells the engine of the nodes, the classes and each team's terms. */
struct estate estate_create(struct engine *engine, uint32_t nodes, uint64_t *dice);

struct name estate_node_name(uint32_t index);
void estate_put_node(struct engine *engine, uint32_t index, bool cordoned);
/* With what is charged to it now. */
void estate_put_quota(struct engine *engine, const struct team *team);

#endif
