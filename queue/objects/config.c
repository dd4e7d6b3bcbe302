#include "queue/objects/config.h"

#include "base/memory.h"

void queue_config_free(struct queue_config *config)
{
    gpu_labels_free(&config->gpu_labels);
    node_groups_free(&config->node_groups);
    check_rules_free(&config->checks);
    rules_free(&config->policy);
    presets_free(&config->presets);
    for (size_t i = 0; i < CONFIG_SECTION_COUNT; i++)
        free(config->problems[i]);
    *config = (struct queue_config){0};
}
