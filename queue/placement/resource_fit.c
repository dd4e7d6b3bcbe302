#include "queue/placement/resource_fit.h"

/* A request of zero is never short, even on an overcommitted node. */
static amount_t copies_by(const struct resource_amount *asked, const struct node *node,
                          enum view view, uint32_t most)
{
    if (!asked->amount)
        return most;
    amount_t left = node_free(node, asked->resource, view);
    if (left < asked->amount)
        return 0;
    if (left >= asked->amount * most)
        return most;
    /* Dividing 128 bits is a slow library call. */
    return left <= INT64_MAX ? (int64_t)left / (int64_t)asked->amount : left / asked->amount;
}

uint32_t copies_that_fit(const struct fit_query *query, const struct node *node, uint32_t most)
{
    ARRAY_EACH (asked, &query->shape->checked) {
        most = (uint32_t)copies_by(asked, node, query->view, most);
        if (!most)
            break;
    }
    return most;
}

const struct resource_amount *scarcest_resource(const struct fit_query *query,
                                                const struct node *node)
{
    const struct resource_amount *scarcest = NULL;
    amount_t fewest = 0;
    ARRAY_EACH (asked, &query->shape->checked) {
        amount_t copies = copies_by(asked, node, query->view, UINT32_MAX);
        bool more_telling = asked->resource->is_extended && scarcest && !scarcest->resource->is_gpu;
        if (!scarcest || copies < fewest || (copies == fewest && more_telling)) {
            scarcest = asked;
            fewest = copies;
        }
    }
    return scarcest;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return copies_that_fit(query, node, 1) == 1;
}

const struct filter filter_resources = {.cause = "short of",
                                        .scope = FILTER_CHANGING,
                                        .plugin = PLUGIN_NODE_RESOURCES_FIT,
                                        .allows = allows};
