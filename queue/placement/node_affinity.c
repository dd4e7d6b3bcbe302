/* nodeSelector and required node affinity, the pod's own and that of its scheduler's profile. */
#include "base/spelling.h"
#include "queue/placement/filter.h"

static bool allows(const struct fit_query *query, const struct node *node)
{
    return shape_selects_node(query->shape, &node->info);
}

static bool profile_allows(const struct fit_query *query, const struct node *node)
{
    return node_terms_match(&query->shape->profile->added_affinity, &node->info);
}

static bool some_node_meets(const struct node_set *nodes, const struct requirement *requirement)
{
    ARRAY_EACH (node, &nodes->sorted) {
        if (requirement_accepts(requirement, labels_get(&(*node)->info.labels, requirement->key)))
            return true;
    }
    return false;
}

static const char *nearest_value(const struct node_set *nodes, const char *key, const char *wanted)
{
    struct spelling spelling = {.typed = wanted};
    ARRAY_EACH (node, &nodes->sorted) {
        const char *value = labels_get(&(*node)->info.labels, key);
        if (value)
            spelling_offer(&spelling, value);
    }
    return spelling.nearest;
}

static bool diagnose_requirement(struct text *text, const struct node_set *nodes,
                                 const struct requirement *requirement)
{
    bool asks_for_label = requirement->op == REQUIRE_IN || requirement->op == REQUIRE_EXISTS;
    if (!asks_for_label || some_node_meets(nodes, requirement))
        return false;
    const char *nearest = NULL;
    if (some_node_meets(nodes, &(struct requirement){requirement->key, REQUIRE_EXISTS, {0}})) {
        text_printf(text, "no node has %s=", requirement->key);
        ARRAY_EACH (value, &requirement->values) {
            text_printf(text, "%s%s", value == requirement->values.items ? "" : " or ", *value);
            nearest = nearest ? nearest : nearest_value(nodes, requirement->key, *value);
        }
    } else {
        text_printf(text, "no node has the label %s", requirement->key);
        nearest = nodes_guess_label(nodes, requirement->key);
    }
    if (nearest)
        text_printf(text, "; did you mean %s?", nearest);
    return true;
}

static bool diagnose_label(struct text *text, const struct node_set *nodes, struct label label)
{
    struct selector selector = {0};
    selector_require(&selector, label);
    bool told = diagnose_requirement(text, nodes, selector.items);
    selector_free(&selector);
    return told;
}

/* Of several terms any one would do, so no single requirement is to blame. */
static bool diagnose(struct text *text, const struct fit_query *query)
{
    const struct node_set *nodes = &query->cluster->nodes;
    for (struct label label = {0}; labels_next(&query->shape->node_selector, &label);) {
        if (diagnose_label(text, nodes, label))
            return true;
    }
    const struct node_terms *terms = &query->shape->spec->required_nodes;
    if (terms->count != 1)
        return false;
    ARRAY_EACH (requirement, &terms->items[0].labels) {
        if (diagnose_requirement(text, nodes, requirement))
            return true;
    }
    return false;
}

const struct filter filter_node_affinity = {
    .cause = "outside the node selector or affinity",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_NODE_AFFINITY,
    .allows = allows,
    .diagnose = diagnose,
};

const struct filter filter_added_affinity = {
    .cause = "outside the scheduler's added affinity",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_NODE_AFFINITY,
    .allows = profile_allows,
};
