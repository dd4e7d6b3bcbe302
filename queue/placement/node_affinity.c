/* nodeSelector and required node affinity. */
#include "queue/placement/filter.h"

static bool allows(const struct fit_query *query, const struct node *node)
{
    for (struct label label = {0}; labels_next(&query->shape->node_selector, &label);) {
        if (!text_equal(labels_get(&node->info.labels, label.key), label.value))
            return false;
    }
    return node_terms_match(&query->shape->spec->required_nodes, &node->info);
}

const struct filter filter_node_affinity = {
    .cause = "outside the node selector or affinity", .scope = FILTER_FIXED, .allows = allows};
