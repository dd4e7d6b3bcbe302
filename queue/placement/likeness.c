#include "queue/placement/likeness.h"

#include "queue/cluster/census.h"
#include "queue/devices/shape_claims.h"

static void absorb(uint64_t *hash, uint64_t number)
{
    *hash = likeness_mix(*hash + 1) + number;
}

static void absorb_rules(const struct group *group, const struct census *census,
                         const struct node *node, struct likeness *likeness)
{
    ARRAY_EACH (counts, &census->attracting)
        absorb(&likeness->domains, counts->domains->by_node[node->id]);
    ARRAY_EACH (spread, &census->spread) {
        absorb(&likeness->domains, spread->counts.domains->by_node[node->id]);
        absorb(&likeness->whole, spread->counts_node[node->id]);
    }
    /* What residents forbid is already in the room. */
    ARRAY_EACH (counts, &census->shunned) {
        if (!ties_are_per_node(group->query.cluster, counts->domains))
            absorb(&likeness->whole, counts->domains->by_node[node->id]);
    }
    if (pod_has_claims(&group->need->shape->spec->volumes))
        absorb(&likeness->whole, node->id);
}

/* For a lone role on the nodes' own devices, the room says all. */
static bool devices_set_nodes_apart(const struct puzzle *puzzle, const struct shape *shape)
{
    return shape->claims.is_checked && !shape_claims_are_plain(shape) &&
           (puzzle->groups.count > 1 || shape->claims.roams);
}

static void absorb_group(const struct puzzle *puzzle, const struct group *group,
                         struct likeness *likeness)
{
    ARRAY_EACH (candidate, &group->candidates) {
        absorb(&likeness[candidate->index].whole, group->first_member);
        absorb(&likeness[candidate->index].whole, candidate->room);
    }
    if (!group->ties.any)
        return;
    const struct census *census =
        census_of(puzzle->cluster, group->need->shape, group->need->labels);
    for (size_t i = 0; i < puzzle->scope.count; i++)
        absorb_rules(group, census, puzzle->scope.nodes[i], &likeness[i]);
    if (devices_set_nodes_apart(puzzle, group->need->shape)) {
        for (size_t i = 0; i < puzzle->scope.count; i++)
            absorb(&likeness[i].whole, i);
    }
}

/* What is free beyond all that the gang could use of a node does not set it apart. */
static void absorb_resource(const struct puzzle *puzzle, const struct resource *resource,
                            struct likeness *likeness)
{
    amount_t *usable = xcalloc(puzzle->scope.count, sizeof *usable);
    ARRAY_EACH (group, &puzzle->groups) {
        amount_t asked = resources_get(&group->need->shape->request, resource);
        ARRAY_EACH (candidate, &group->candidates)
            usable[candidate->index] += asked * candidate->room;
    }
    for (size_t i = 0; i < puzzle->scope.count; i++) {
        amount_t left =
            node_free(puzzle->scope.nodes[i], resource, puzzle->groups.items->query.view);
        absorb(&likeness[i].whole, (uint64_t)MIN_OF(left, usable[i]));
    }
    free(usable);
}

struct likeness *likeness_of_nodes(const struct puzzle *puzzle)
{
    struct likeness *likeness = xcalloc(puzzle->scope.count, sizeof *likeness);
    struct resources asked = {0};
    ARRAY_EACH (group, &puzzle->groups) {
        absorb_group(puzzle, group, likeness);
        resources_raise(&asked, &group->need->shape->checked);
    }
    ARRAY_EACH (entry, &asked)
        absorb_resource(puzzle, entry->resource, likeness);
    resources_free(&asked);
    for (size_t i = 0; i < puzzle->scope.count; i++)
        absorb(&likeness[i].whole, likeness[i].domains);
    return likeness;
}
