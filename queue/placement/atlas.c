#include "queue/placement/atlas.h"

#include "queue/placement/resource_fit.h"
#include "queue/placement/score.h"

static const struct group *largest_group(const struct puzzle *puzzle)
{
    const struct group *largest = puzzle->groups.items;
    ARRAY_EACH (group, &puzzle->groups) {
        if (group->need->count > largest->need->count)
            largest = group;
    }
    return largest;
}

/* One for each node id, without a node where the gang has no business. */
static struct site *survey_sites(const struct puzzle *puzzle, const struct node_list *anchors)
{
    struct site *by_id = xcalloc(puzzle->cluster->nodes.id_limit, sizeof *by_id);
    const struct group *largest = largest_group(puzzle);
    ARRAY_EACH (group, &puzzle->groups) {
        ARRAY_EACH (candidate, &group->candidates)
            by_id[candidate->node->id].node = candidate->node;
    }
    ARRAY_EACH (candidate, &largest->candidates) {
        struct site *site = &by_id[candidate->node->id];
        site->room = candidate->room;
        site->slack = copies_that_fit(&largest->query, site->node, UINT16_MAX);
        site->cost = node_cost(&largest->query, site->node, 0);
    }
    for (size_t i = 0; anchors && i < anchors->count; i++) {
        struct node *anchor = anchors->items[i];
        if (anchor->exists) {
            by_id[anchor->id].node = anchor;
            by_id[anchor->id].is_anchor = true;
        }
    }
    return by_id;
}

/* As people count: rack-2 comes before rack-10. */
static int compare_sites(const void *left, const void *right)
{
    const struct site *a = left;
    const struct site *b = right;
    for (size_t level = 0; level < a->levels; level++) {
        const char *first = a->values[level];
        const char *second = b->values[level];
        if (!text_equal(first, second))
            return first && second ? strverscmp(first, second) : first ? -1 : 1;
    }
    return strverscmp(a->node->info.name, b->node->info.name);
}

static void add_site(struct atlas *atlas, struct site site, const struct levels *levels)
{
    site.levels = atlas->levels;
    site.values = atlas->values + atlas->sites.count * atlas->levels;
    for (size_t level = 0; level < atlas->levels; level++) {
        site.values[level] = labels_get(&site.node->info.labels, levels->keys.items[level]);
        if (!site.values[level] && level < levels->required)
            return;
    }
    ARRAY_PUSH(&atlas->sites, site);
}

struct atlas atlas_create(const struct puzzle *puzzle, const struct levels *levels,
                          const struct node_list *anchors)
{
    const struct node_set *nodes = &puzzle->cluster->nodes;
    struct atlas atlas = {
        .nodes = xcalloc(nodes->sorted.count, sizeof *atlas.nodes),
        .values = xcalloc(nodes->sorted.count * levels->keys.count, sizeof *atlas.values),
        .levels = levels->keys.count,
        .wanted = largest_group(puzzle)->need->count,
    };
    struct site *by_id = survey_sites(puzzle, anchors);
    for (size_t id = 0; id < nodes->id_limit; id++) {
        if (by_id[id].node)
            add_site(&atlas, by_id[id], levels);
    }
    free(by_id);
    ARRAY_SORT(&atlas.sites, compare_sites);
    for (size_t i = 0; i < atlas.sites.count; i++)
        atlas.nodes[i] = atlas.sites.items[i].node;
    return atlas;
}

void atlas_free(struct atlas *atlas)
{
    ARRAY_FREE(&atlas->sites);
    free(atlas->nodes);
    free(atlas->values);
}

/* Two that both lack the last of those labels may still share a narrower one. */
bool sites_share(const struct site *a, const struct site *b, size_t depth)
{
    if (a == b || !depth)
        return true;
    for (size_t level = 0; level < a->levels && text_equal(a->values[level], b->values[level]);
         level++) {
        if (level + 1 >= depth && a->values[level])
            return true;
    }
    return false;
}

static int compare_tightness(const void *left, const void *right)
{
    const struct domain *a = left;
    const struct domain *b = right;
    if (a->has_anchor != b->has_anchor)
        return a->has_anchor ? -1 : 1;
    if (a->slack != b->slack)
        return a->slack < b->slack ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->begin < b->begin ? -1 : 1;
}

struct domains atlas_split(const struct atlas *atlas, size_t begin, size_t end, size_t depth)
{
    struct domains domains = {0};
    for (size_t i = begin; i < end; i++) {
        const struct site *site = &atlas->sites.items[i];
        if (i == begin || !sites_share(site - 1, site, depth))
            ARRAY_PUSH(&domains, (struct domain){.begin = i, .cost = UINT64_MAX});
        struct domain *domain = &domains.items[domains.count - 1];
        domain->end = i + 1;
        domain->room += site->room;
        domain->slack += site->slack;
        domain->cost = site->room ? MIN_OF(domain->cost, site->cost) : domain->cost;
        domain->has_anchor |= site->is_anchor;
    }
    ARRAY_SORT(&domains, compare_tightness);
    return domains;
}

static int compare_room(const void *left, const void *right)
{
    const struct domain *a = left;
    const struct domain *b = right;
    if (a->has_anchor == b->has_anchor && a->room != b->room)
        return a->room > b->room ? -1 : 1;
    return compare_tightness(a, b);
}

/* Of parts sorted by room, brings the tightest that holds all who are left to the front. */
static void promote_tightest(struct domain *parts, size_t count, uint64_t left)
{
    size_t best = 0;
    for (size_t i = 1; i < count && parts[i].room >= left; i++) {
        if (compare_tightness(&parts[i], &parts[best]) < 0)
            best = i;
    }
    struct domain tightest = parts[best];
    memmove(parts + 1, parts, best * sizeof *parts);
    parts[0] = tightest;
}

struct filling {
    const struct atlas *atlas;
    uint32_t *distances;
    uint32_t next;
};

/* The roomiest parts first, until one can take the rest. */
static void fill(struct filling *filling, const struct domain *domain, size_t depth, uint64_t left)
{
    if (depth == filling->atlas->levels) {
        for (size_t i = domain->begin; i < domain->end; i++)
            filling->distances[i] = filling->next;
        filling->next++;
        return;
    }
    struct domains parts = atlas_split(filling->atlas, domain->begin, domain->end, depth + 1);
    ARRAY_SORT(&parts, compare_room);
    for (size_t i = 0; i < parts.count; i++) {
        struct domain *part = &parts.items[i];
        if (left && part->room >= left)
            promote_tightest(part, parts.count - i, left);
        fill(filling, part, depth + 1, left);
        left -= MIN_OF(left, part->room);
    }
    ARRAY_FREE(&parts);
}

void atlas_plan_filling(const struct atlas *atlas, const struct domain *domain, size_t depth,
                        uint32_t *distances)
{
    struct filling filling = {.atlas = atlas};
    filling.distances = distances;
    fill(&filling, domain, depth, atlas->wanted);
}
