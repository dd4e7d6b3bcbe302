#include "queue/placement/search.h"

#include "queue/objects/workload.h"
#include "queue/placement/solve.h"
#include "queue/placement/topology.h"

const char *topology_domain(const struct topology *topology, const struct node_list *anchors)
{
    const char *value = NULL;
    for (size_t i = 0; topology && topology->required && anchors && !value && i < anchors->count;
         i++)
        value = labels_get(&anchors->items[i]->info.labels, topology->required);
    return value;
}

/* NULL if some node has the label, or if there are no nodes at all. */
static char *describe_unknown_label(const struct node_set *nodes, const char *key)
{
    ARRAY_EACH (node, &nodes->sorted) {
        if (labels_get(&(*node)->info.labels, key))
            return NULL;
    }
    if (!nodes->sorted.count)
        return NULL;
    const char *meant = nodes_guess_label(nodes, key);
    return meant ? xasprintf("no node has the label %s; did you mean %s?", key, meant)
                 : xasprintf("no node has the label %s", key);
}

/* `also_required` is NULL, or one more key of which all members must share a value. */
static struct placement attempt(struct cluster *cluster, const struct search_request *request,
                                const char *also_required, size_t steps)
{
    const struct topology *topology = request->topology;
    struct levels levels = {0};
    if (topology && topology->required)
        ARRAY_PUSH(&levels.keys, topology->required);
    if (also_required)
        ARRAY_PUSH(&levels.keys, also_required);
    levels.required = levels.keys.count;
    for (size_t i = topology ? topology->preferred.count : 0; i-- > 0;)
        ARRAY_PUSH(&levels.keys, topology->preferred.items[i]);
    struct placement placement =
        levels.keys.count ? topology_solve(cluster, request, &levels, &steps)
                          : solve_in_scope(cluster, request, scope_of_cluster(cluster), &steps);
    ARRAY_FREE(&levels.keys);
    return placement;
}

/*
 * Members that follow one another end up wherever the first one went. Backtracking would be slow to
 * learn that this domain is too small, so each domain is first tried as a whole.
 */
static struct placement search_with_bond(struct cluster *cluster,
                                         const struct search_request *request, struct bond bond)
{
    struct placement placement = attempt(cluster, request, NULL, 0);
    if (placement.result != SEARCH_GAVE_UP)
        return placement;
    placement = attempt(cluster, request, bond.key, MOST_WASTED_STEPS);
    if (placement.result == SEARCH_FOUND)
        return placement;
    placement_free(&placement);
    if (!bond.is_certain)
        return attempt(cluster, request, NULL, MOST_WASTED_STEPS);
    return placement;
}

/* Returns how many needs have members, and the last of them. */
static size_t count_needs(const struct needs *needs, const struct need **last)
{
    size_t count = 0;
    ARRAY_EACH (need, needs) {
        count += need->count > 0;
        *last = need->count ? need : *last;
    }
    return count;
}

struct placement placement_search(struct cluster *cluster, const struct search_request *request)
{
    const struct need *last = NULL;
    size_t needs = count_needs(request->needs, &last);
    if (!needs)
        return (struct placement){.result = SEARCH_FOUND};
    const char *required = request->topology ? request->topology->required : NULL;
    char *why = required ? describe_unknown_label(&cluster->nodes, required) : NULL;
    if (why)
        return (struct placement){.result = SEARCH_NO_FIT, .why = why};
    struct bond bond = ties_find_bond(cluster, request);
    struct placement placement = bond.key ? search_with_bond(cluster, request, bond)
                                          : attempt(cluster, request, NULL, MOST_WASTED_STEPS);
    /* A lone need's own rules are at fault, and a survey of the nodes can name them. */
    if (placement.result == SEARCH_NO_FIT && needs == 1 && !required)
        placement.short_need = last;
    return placement;
}

void placement_free(struct placement *placement)
{
    ARRAY_FREE(&placement->nodes);
    replace_string(&placement->why, NULL);
}
