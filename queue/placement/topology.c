/*
 * Tries the gang in single domains, from the narrowest level to the widest that it may span, and in
 * each level from the tightest domain on. It keeps the best outcome, and stops as soon as nothing
 * that is still to come could beat it.
 */
#include "queue/placement/topology.h"

#include <inttypes.h>

#include "queue/placement/score.h"
#include "queue/placement/solve.h"

/* Lower is better, in this order. Between equals the first tried wins. */
struct merit {
    amount_t tiers; /* of all members */
    size_t *spans;  /* for each level: how many domains the members and the anchors are in */
    uint64_t harm;
};

struct tour {
    struct cluster *cluster;
    const struct search_request *request;
    const struct levels *levels;
    struct atlas atlas;
    const char *home;     /* the required domain, if the anchors have settled it */
    amount_t least_tiers; /* no outcome has less */
    size_t members;
    size_t *steps;           /* for the domains that decide whether it fits at all */
    size_t steps_for_wishes; /* for the narrower ones */

    uint32_t *distances;
    size_t *site_by_id;
    ARRAY(size_t) anchors; /* their sites */

    struct placement best;
    struct merit merit; /* of the best, if one was found */
    uint64_t most_room; /* in one required domain */
};

static int compare_sizes(const void *left, const void *right)
{
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static size_t *count_spans(const struct tour *tour, const struct placement *placement)
{
    const struct site *sites = tour->atlas.sites.items;
    ARRAY(size_t) used = {0};
    ARRAY_EACH (anchor, &tour->anchors)
        ARRAY_PUSH(&used, *anchor);
    ARRAY_EACH (node, &placement->nodes)
        ARRAY_PUSH(&used, tour->site_by_id[(*node)->id]);
    ARRAY_SORT(&used, compare_sizes);
    size_t *spans = xcalloc(tour->atlas.levels, sizeof *spans);
    for (size_t level = 0; level < tour->atlas.levels; level++) {
        for (size_t i = 0; i < used.count; i++)
            spans[level] +=
                !i || !sites_share(&sites[used.items[i - 1]], &sites[used.items[i]], level + 1);
    }
    ARRAY_FREE(&used);
    return spans;
}

static struct merit appraise(const struct tour *tour, const struct placement *placement)
{
    const struct node_bias *bias = tour->request->bias;
    struct merit merit = {.spans = count_spans(tour, placement)};
    struct node *const *node = placement->nodes.items;
    ARRAY_EACH (need, tour->request->needs) {
        struct fit_query query = need_query(tour->cluster, need, tour->request->view);
        for (uint32_t i = 0; i < need->count; i++, node++) {
            merit.tiers += bias && bias->tier ? bias->tier(bias, *node) : 0;
            merit.harm += node_harm(&query, *node);
        }
    }
    return merit;
}

static bool beats_best(const struct tour *tour, const struct merit *merit)
{
    if (tour->best.result != SEARCH_FOUND)
        return true;
    if (merit->tiers != tour->merit.tiers)
        return merit->tiers < tour->merit.tiers;
    for (size_t level = 0; level < tour->atlas.levels; level++) {
        if (merit->spans[level] != tour->merit.spans[level])
            return merit->spans[level] < tour->merit.spans[level];
    }
    return merit->harm < tour->merit.harm;
}

/* Takes the placement. */
static void offer(struct tour *tour, struct placement *placement)
{
    struct merit merit = appraise(tour, placement);
    if (beats_best(tour, &merit)) {
        placement_free(&tour->best);
        free(tour->merit.spans);
        tour->best = *placement;
        tour->merit = merit;
    } else {
        placement_free(placement);
        free(merit.spans);
    }
}

static void try_domain(struct tour *tour, const struct domain *domain, size_t depth)
{
    bool is_decisive = depth == tour->levels->required;
    if (tour->home && !text_equal(tour->atlas.sites.items[domain->begin].values[0], tour->home))
        return;
    tour->most_room = MAX_OF(tour->most_room, domain->room);
    if (domain->room < tour->atlas.wanted)
        return;
    atlas_plan_filling(&tour->atlas, domain, depth, tour->distances);
    struct scope scope = {tour->atlas.nodes + domain->begin, tour->distances + domain->begin,
                          domain->end - domain->begin};
    struct placement placement = solve_in_scope(
        tour->cluster, tour->request, scope, is_decisive ? tour->steps : &tour->steps_for_wishes);
    if (placement.result == SEARCH_FOUND)
        offer(tour, &placement);
    else if (placement.result == SEARCH_GAVE_UP && is_decisive && tour->best.result != SEARCH_FOUND)
        tour->best.result = SEARCH_GAVE_UP;
}

/* Whether the best is in one domain of this depth, and no wider search could lower its tiers. */
static bool is_settled(const struct tour *tour, size_t depth)
{
    return tour->best.result == SEARCH_FOUND && tour->merit.tiers == tour->least_tiers &&
           (!depth || tour->merit.spans[depth - 1] == 1);
}

static void try_level(struct tour *tour, size_t depth)
{
    struct domains domains = atlas_split(&tour->atlas, 0, tour->atlas.sites.count, depth);
    ARRAY_EACH (domain, &domains) {
        try_domain(tour, domain, depth);
        if (is_settled(tour, tour->atlas.levels) && !tour->merit.harm)
            break;
    }
    ARRAY_FREE(&domains);
}

static amount_t least_tiers(const struct puzzle *puzzle)
{
    amount_t sum = 0;
    ARRAY_EACH (group, &puzzle->groups) {
        int64_t least = INT64_MAX;
        ARRAY_EACH (candidate, &group->candidates)
            least = MIN_OF(least, candidate->tier);
        sum += (amount_t)least * group->need->count;
    }
    return sum;
}

static void set_out(struct tour *tour, const struct puzzle *puzzle)
{
    tour->atlas = atlas_create(puzzle, tour->levels, tour->request->anchors);
    tour->home = topology_domain(tour->request->topology, tour->request->anchors);
    tour->least_tiers = least_tiers(puzzle);
    tour->members = puzzle->members;
    tour->distances = xcalloc(tour->atlas.sites.count + 1, sizeof *tour->distances);
    tour->site_by_id = xcalloc(tour->cluster->nodes.id_limit, sizeof *tour->site_by_id);
    for (size_t i = 0; i < tour->atlas.sites.count; i++) {
        tour->site_by_id[tour->atlas.nodes[i]->id] = i;
        if (tour->atlas.sites.items[i].is_anchor)
            ARRAY_PUSH(&tour->anchors, i);
    }
}

static char *describe_lack(const struct tour *tour)
{
    const char *key = tour->levels->keys.items[0];
    struct text text = {0};
    if (tour->home)
        text_printf(&text, "%s=%s, where its other pods are, has no room for %zu more", key,
                    tour->home, tour->members);
    else if (!tour->atlas.sites.count)
        text_printf(&text, "no node with room has the label %s", key);
    else
        text_printf(&text, "no %s has room for all %zu pods", key, tour->members);
    if (tour->most_room && tour->most_room < tour->atlas.wanted) {
        text_printf(&text, "; %s holds %" PRIu64, tour->home ? "it" : "the best", tour->most_room);
        if (tour->atlas.wanted < tour->members)
            text_printf(&text, " of the %u in its largest role", tour->atlas.wanted);
    }
    return text_take(&text);
}

static void travel(struct tour *tour, const struct puzzle *puzzle)
{
    set_out(tour, puzzle);
    for (size_t depth = tour->atlas.levels + 1; depth-- > tour->levels->required;) {
        try_level(tour, depth);
        if (is_settled(tour, depth))
            break;
    }
    if (tour->best.result == SEARCH_NO_FIT && tour->levels->required)
        tour->best.why = describe_lack(tour);
    atlas_free(&tour->atlas);
    ARRAY_FREE(&tour->anchors);
    free(tour->distances);
    free(tour->site_by_id);
    free(tour->merit.spans);
}

struct placement topology_solve(struct cluster *cluster, const struct search_request *request,
                                const struct levels *levels, size_t *steps)
{
    struct tour tour = {.cluster = cluster,
                        .request = request,
                        .levels = levels,
                        .steps_for_wishes = *steps,
                        .best.result = SEARCH_NO_FIT};
    tour.steps = steps;
    struct puzzle puzzle = puzzle_create(cluster, request, scope_of_cluster(cluster));
    if (!puzzle.short_need && puzzle_tighten(&puzzle))
        travel(&tour, &puzzle);
    tour.best.short_need = puzzle.short_need;
    puzzle_free(&puzzle);
    return tour.best;
}
