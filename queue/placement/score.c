#include "queue/placement/score.h"

double node_cost(const struct fit_query *query, const struct node *node)
{
    double free_gpus = 0;
    double free_cpu_share = 0;
    bool has_gpus = false;
    ARRAY_EACH (has, &node->info.allocatable) {
        if (!has->amount || !(has->resource->is_gpu || has->resource->is_cpu))
            continue;
        double left = (double)node_free(node, has->resource, query->view);
        has_gpus |= has->resource->is_gpu;
        if (has->resource->is_gpu)
            free_gpus += left / (double)AMOUNT_UNIT;
        else
            free_cpu_share = left / (double)has->amount;
    }
    return 2 * (has_gpus + free_gpus) + free_cpu_share;
}
