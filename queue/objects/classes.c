#include "queue/objects/classes.h"

void priority_class_free(struct priority_class *priority)
{
    free(priority->name);
    *priority = (struct priority_class){0};
}

void runtime_class_free(struct runtime_class *runtime)
{
    free(runtime->name);
    resources_free(&runtime->overhead);
    labels_free(&runtime->node_selector);
    tolerations_free(&runtime->tolerations);
    *runtime = (struct runtime_class){0};
}

void limit_range_free(struct limit_range *range)
{
    free(range->ns);
    free(range->name);
    requests_and_limits_free(&range->defaults);
    *range = (struct limit_range){0};
}
