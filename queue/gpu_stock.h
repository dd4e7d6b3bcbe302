/* The GPUs that the nodes' labels state. It is taken only once some gang asks, and kept current. */
#ifndef MUSTER_QUEUE_GPU_STOCK_H
#define MUSTER_QUEUE_GPU_STOCK_H

#include "queue/cluster/node.h"
#include "queue/objects/gpu.h"

struct gpu_model {
    char *name;                     /* "" for the nodes that state none */
    ARRAY(struct gpu_traits) kinds; /* those that its nodes have, each once */
};

struct node_gpus {
    struct gpu_traits traits;
    size_t model;
};

struct gpu_stock {
    ARRAY(struct gpu_model) models;
    struct node_gpus *by_node; /* by id; NULL until it is taken */
    uint64_t epoch;            /* of the nodes */
};

struct model_list {
    ARRAY_FIELDS(size_t);
};

void gpu_stock_refresh(struct gpu_stock *stock, const struct node_set *nodes,
                       const struct gpu_labels *map);
/* Also for when the labels are mapped anew. */
void gpu_stock_forget(struct gpu_stock *stock);

/* The models of which some node meets the wish: in its order, then those with less memory first. */
struct model_list gpu_stock_offers(const struct gpu_stock *stock, const struct gpu_wish *wish);
/* Why there are none. The caller frees it. */
char *gpu_stock_describe_lack(const struct gpu_stock *stock, const struct gpu_wish *wish);

#endif
