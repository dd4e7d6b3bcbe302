/* What an administrator has said about the whole cluster: the spec of the one QueueConfig. */
#ifndef MUSTER_QUEUE_OBJECTS_CONFIG_H
#define MUSTER_QUEUE_OBJECTS_CONFIG_H

#include "queue/objects/checks.h"
#include "queue/objects/gpu.h"
#include "queue/objects/node_group.h"
#include "queue/objects/rules.h"

enum config_section {
    CONFIG_POLICY,
    CONFIG_PRESETS,
    CONFIG_GPU_LABELS,
    CONFIG_NODE_GROUPS,
    CONFIG_CHECKS,
    CONFIG_SECTION_COUNT,
};

/* A zeroed one has every default. */
struct queue_config {
    struct rules policy;
    struct presets presets;
    struct gpu_labels gpu_labels;
    struct node_groups node_groups;
    struct check_rules checks;

    /*
     * Why a section could not be read whole, or NULL. It then holds what could be read. Whoever
     * uses a section that restrains work must hold that work back, and give this as the reason.
     */
    char *problems[CONFIG_SECTION_COUNT];
};

void queue_config_free(struct queue_config *config);

#endif
