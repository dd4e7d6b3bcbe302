/*
 * A question makes gangs of its workloads, so that they get the shapes, rank and faults that they
 * would really have, and books their room on trial charges. Its end undoes both.
 */
#include "queue/what_if.h"

#include <assert.h>

#include "queue/line.h"
#include "queue/placement/explain.h"
#include "queue/quota_fit.h"
#include "queue/standing.h"

/* Above the pods that the largest cluster that Kubernetes supports can hold. */
enum {
    MOST_PODS_COUNTED = 1 << 20
};

struct trial {
    struct engine *engine;
    size_t mark;
    struct gang_list gangs;
    ARRAY(struct charge *) charges; /* each an array */
};

/* A gang as the search sees it. The counts of its needs vary from one attempt to the next. */
struct applicant {
    struct trial *trial;
    struct gang *gang;
    struct needs needs;
};

static struct trial trial_begin(struct engine *engine)
{
    return (struct trial){.engine = engine, .mark = ledger_mark(&engine->cluster.ledger)};
}

static void trial_end(struct trial *trial)
{
    ledger_rollback(&trial->engine->cluster.ledger, trial->mark);
    ARRAY_EACH (charges, &trial->charges)
        free(*charges);
    ARRAY_EACH (gang, &trial->gangs)
        gang_destroy(trial->engine, *gang);
    ARRAY_FREE(&trial->charges);
    ARRAY_FREE(&trial->gangs);
}

/* It arrives after every gang that there is, and has no past even if it was copied from one. */
static struct applicant applicant_create(struct trial *trial, struct workload *workload)
{
    free(workload->uid);
    workload->uid = xasprintf("what if %zu", trial->gangs.count);
    workload->submitted = INSTANT_NEVER / 2 + (instant_t)trial->gangs.count;
    workload->admitted = 0;
    workload->outcome = OUTCOME_NONE;
    struct gang *gang = gang_create(trial->engine, workload, NULL);
    ARRAY_PUSH(&trial->gangs, gang);
    struct applicant applicant = {.trial = trial, .gang = gang};
    for (size_t i = 0; i < gang->roles.count; i++)
        ARRAY_PUSH(&applicant.needs, {.shape = role_shape(&gang->roles.items[i]),
                                      .labels = &gang->roles.items[i].labels,
                                      .count = gang_role_members(gang, i)});
    return applicant;
}

static uint32_t count_members(const struct applicant *applicant)
{
    uint64_t members = 0;
    ARRAY_EACH (need, &applicant->needs)
        members += need->count;
    return (uint32_t)MIN_OF(members, UINT32_MAX);
}

static struct resources total_request(const struct applicant *applicant)
{
    struct resources total = {0};
    ARRAY_EACH (need, &applicant->needs)
        shape_add_request(&total, need->shape, need->count);
    return total;
}

static char *find_unverified(const struct applicant *applicant)
{
    ARRAY_EACH (need, &applicant->needs) {
        if (need->shape->unverified)
            return xstrdup(need->shape->unverified);
    }
    return NULL;
}

/* What would keep it from being tried at all. */
static struct obstacle find_bar(const struct applicant *applicant)
{
    if (gang_obstacle(applicant->gang) == REASON_NONE)
        return (struct obstacle){0};
    struct standing standing = gang_standing(applicant->trial->engine, applicant->gang, NULL);
    struct obstacle bar = {.reason = standing.reason, .message = xstrdup(standing.message)};
    standing_free(&standing);
    return bar;
}

static void obstacle_free(struct obstacle *obstacle)
{
    free(obstacle->message);
    free(obstacle->quota.detail);
    free(obstacle->nodes.detail);
}

/* The test of whether the needs, at their present counts, would be admitted. */
static struct obstacle judge(const struct applicant *applicant, enum view view,
                             struct placement *placement)
{
    struct cluster *cluster = &applicant->trial->engine->cluster;
    const struct needs *needs = &applicant->needs;
    struct search_request request = {
        .needs = needs, .view = view, .topology = &applicant->gang->workload.options.topology};
    *placement = placement_search(cluster, &request);
    struct obstacle obstacle = {.quota = quota_fit(needs->items[0].shape->space, needs, view),
                                .nodes.ok = placement->result == SEARCH_FOUND};
    obstacle.nodes.detail = obstacle.nodes.ok ? xstrdup("there is room for every member")
                                              : placement_explain(cluster, placement, view);
    if (obstacle.quota.ok && obstacle.nodes.ok)
        return obstacle;
    bool gave_up = placement->result == SEARCH_GAVE_UP;
    obstacle.reason = gave_up ? REASON_SEARCH_GAVE_UP : REASON_NODES;
    if (!obstacle.quota.ok)
        obstacle.reason = REASON_QUOTA;
    obstacle.message = xstrdup(obstacle.quota.ok ? obstacle.nodes.detail : obstacle.quota.detail);
    return obstacle;
}

static struct obstacle find_obstacle(const struct applicant *applicant, enum view view)
{
    struct placement placement;
    struct obstacle obstacle = judge(applicant, view, &placement);
    placement_free(&placement);
    return obstacle;
}

static enum reason find_reason(const struct applicant *applicant, enum view view)
{
    struct obstacle obstacle = find_obstacle(applicant, view);
    obstacle_free(&obstacle);
    return obstacle.reason;
}

static void add_share(struct node_shares *shares, size_t *place_by_id, const struct node *node)
{
    if (!place_by_id[node->id]) {
        ARRAY_PUSH(shares, {xstrdup(node->info.name), 0});
        place_by_id[node->id] = shares->count;
    }
    shares->items[place_by_id[node->id] - 1].members++;
}

static struct node_shares share_out(const struct cluster *cluster, const struct node_list *nodes)
{
    struct node_shares shares = {0};
    size_t *place_by_id = xcalloc(cluster->nodes.id_limit + 1, sizeof *place_by_id);
    ARRAY_EACH (node, nodes)
        add_share(&shares, place_by_id, *node);
    free(place_by_id);
    return shares;
}

static void node_shares_free(struct node_shares *shares)
{
    ARRAY_EACH (share, shares)
        free(share->node);
    ARRAY_FREE(shares);
}

static void charge_members(const struct applicant *applicant, const struct placement *placement)
{
    struct charge *charges = xcalloc(placement->nodes.count, sizeof *charges);
    ARRAY_PUSH(&applicant->trial->charges, charges);
    size_t member = 0;
    ARRAY_EACH (need, &applicant->needs) {
        for (uint32_t i = 0; i < need->count; i++, member++)
            ledger_set(&applicant->trial->engine->cluster.ledger, &charges[member],
                       &(struct charge_terms){.shape = need->shape,
                                              .labels = need->labels,
                                              .node = placement->nodes.items[member],
                                              .claim = CLAIM_PROMISE});
    }
}

/* If the needs fit, appends their members' nodes; `book` keeps that room until the trial ends. */
static bool place(const struct applicant *applicant, bool book, struct node_list *nodes)
{
    struct placement placement;
    struct obstacle obstacle = judge(applicant, VIEW_NOW, &placement);
    bool fits = obstacle.reason == REASON_NONE;
    for (size_t i = 0; fits && i < placement.nodes.count; i++)
        ARRAY_PUSH(nodes, placement.nodes.items[i]);
    if (fits && book)
        charge_members(applicant, &placement);
    obstacle_free(&obstacle);
    placement_free(&placement);
    return fits;
}

/* Sets the counts of the needs to those of a size, which is the caller's to define. */
typedef void resize_fn(struct applicant *applicant, uint32_t size);

/* Leaves the needs at the largest size up to `most` that fits, which may be 0. */
static uint32_t largest_size(struct applicant *applicant, resize_fn *resize, uint32_t most)
{
    uint32_t fits = 0;
    while (fits < most) {
        /* From below, since a search costs more the more members it places. */
        uint32_t size = fits + MIN_OF(fits + 1, (most - fits + 1) / 2);
        resize(applicant, size);
        if (find_reason(applicant, VIEW_NOW) == REASON_NONE)
            fits = size;
        else
            most = size - 1;
    }
    resize(applicant, fits);
    return fits;
}

static size_t widest_role(const struct gang *gang)
{
    size_t widest = 0;
    for (size_t i = 1; i < gang->roles.count; i++) {
        if (gang_role_members(gang, i) > gang_role_members(gang, widest))
            widest = i;
    }
    return widest;
}

static void resize_widest_role(struct applicant *applicant, uint32_t size)
{
    applicant->needs.items[widest_role(applicant->gang)].count = size;
}

static void resize_to_copies(struct applicant *applicant, uint32_t copies)
{
    for (size_t i = 0; i < applicant->needs.count; i++)
        applicant->needs.items[i].count = copies * gang_role_members(applicant->gang, i);
}

/*
 * In an engine that has not been stepped, admitted gangs are in line too: their stamp tells. One
 * of the same name is taken to be the gang that is asked about, whose place counts.
 */
static void count_ahead(const struct applicant *applicant, struct fit_answer *answer)
{
    ARRAY_EACH (each, &applicant->gang->line->waiting) {
        const struct workload *other = &(*each)->workload;
        if (other->admitted)
            continue;
        if (text_equal(other->name, applicant->gang->workload.name))
            return;
        if (queued_state(applicant->trial->engine, *each) == GANG_WAITING && !answer->ahead++)
            answer->next_in_line = xstrdup(other->name);
    }
}

static uint32_t fewest_to_start(const struct gang *gang)
{
    uint32_t enough = gang->workload.options.min_members;
    return enough ? MIN_OF(enough, gang_members(gang)) : gang_members(gang);
}

/* The one place that says yes or no. The gangs ahead are reported, and do not change it. */
static bool would_start(const struct applicant *applicant, const struct fit_answer *answer)
{
    return answer->largest >= fewest_to_start(applicant->gang);
}

static bool is_blocked(struct applicant *applicant)
{
    const struct gang *gang = applicant->gang;
    uint32_t width = gang_role_members(gang, widest_role(gang));
    uint32_t spare = gang_members(gang) - fewest_to_start(gang);
    resize_widest_role(applicant, width - MIN_OF(width, spare));
    enum reason reason = find_reason(applicant, VIEW_STANDING);
    return reason != REASON_NONE && reason != REASON_SEARCH_GAVE_UP;
}

static void answer_valid(struct applicant *applicant, struct fit_answer *answer)
{
    count_ahead(applicant, answer);
    answer->obstacle = find_obstacle(applicant, VIEW_NOW);
    uint32_t width = gang_role_members(applicant->gang, widest_role(applicant->gang));
    if (answer->obstacle.reason == REASON_NONE ||
        largest_size(applicant, resize_widest_role, width - 1))
        answer->largest = count_members(applicant);
    answer->starts = would_start(applicant, answer);
    struct node_list nodes = {0};
    if (answer->largest)
        place(applicant, answer->starts, &nodes);
    answer->nodes = share_out(&applicant->trial->engine->cluster, &nodes);
    ARRAY_FREE(&nodes);
    if (answer->starts)
        applicant->gang->workload.admitted = applicant->gang->workload.submitted;
    else
        answer->blocked = is_blocked(applicant);
}

void what_if_submitted(struct engine *engine, struct workload *workloads, size_t count,
                       struct fit_answer *answers)
{
    struct trial trial = trial_begin(engine);
    for (size_t i = 0; i < count; i++) {
        struct applicant applicant = applicant_create(&trial, &workloads[i]);
        struct fit_answer *answer = &answers[i];
        *answer = (struct fit_answer){.members = count_members(&applicant),
                                      .resources = total_request(&applicant),
                                      .obstacle = find_bar(&applicant)};
        if (answer->obstacle.reason == REASON_NONE)
            answer_valid(&applicant, answer);
        else
            answer->blocked = queued_state(engine, applicant.gang) == GANG_BLOCKED;
        answer->unverified = find_unverified(&applicant);
        ARRAY_FREE(&applicant.needs);
    }
    trial_end(&trial);
}

void fit_answer_free(struct fit_answer *answer)
{
    resources_free(&answer->resources);
    obstacle_free(&answer->obstacle);
    node_shares_free(&answer->nodes);
    free(answer->next_in_line);
    free(answer->unverified);
}

/* Copies that must each stay in one domain are placed one by one; others as a single large gang. */
static void count_copies(struct applicant *applicant, struct capacity_answer *answer)
{
    uint32_t most = MAX_OF(MOST_PODS_COUNTED / answer->members, 1);
    struct node_list nodes = {0};
    if (applicant->gang->workload.options.topology.required) {
        while (answer->gangs < most && place(applicant, true, &nodes))
            answer->gangs++;
    } else {
        answer->gangs = largest_size(applicant, resize_to_copies, most);
        if (answer->gangs)
            place(applicant, true, &nodes);
        resize_to_copies(applicant, 1);
    }
    answer->nodes = share_out(&applicant->trial->engine->cluster, &nodes);
    ARRAY_FREE(&nodes);
    answer->obstacle = find_obstacle(applicant, VIEW_NOW);
    answer->at_least =
        answer->obstacle.reason == REASON_NONE || answer->obstacle.reason == REASON_SEARCH_GAVE_UP;
}

struct capacity_answer what_if_repeated(struct engine *engine, struct workload *workload)
{
    workload->options.hold = false;
    struct trial trial = trial_begin(engine);
    struct applicant applicant = applicant_create(&trial, workload);
    struct capacity_answer answer = {.members = count_members(&applicant),
                                     .resources = total_request(&applicant),
                                     .obstacle = find_bar(&applicant)};
    if (answer.obstacle.reason == REASON_NONE && answer.members)
        count_copies(&applicant, &answer);
    answer.unverified = find_unverified(&applicant);
    ARRAY_FREE(&applicant.needs);
    trial_end(&trial);
    return answer;
}

void capacity_answer_free(struct capacity_answer *answer)
{
    resources_free(&answer->resources);
    obstacle_free(&answer->obstacle);
    node_shares_free(&answer->nodes);
    free(answer->unverified);
}

struct node_verdicts what_if_on_each_node(struct engine *engine, struct workload *workload,
                                          size_t role)
{
    struct trial trial = trial_begin(engine);
    struct applicant applicant = applicant_create(&trial, workload);
    assert(role < applicant.needs.count);
    const struct need *need = &applicant.needs.items[role];
    struct fit_query query = {.cluster = &engine->cluster,
                              .shape = need->shape,
                              .labels = need->labels,
                              .view = VIEW_NOW};
    struct node_verdicts verdicts = {0};
    ARRAY_EACH (node, &engine->cluster.nodes.sorted) {
        struct node_verdict *verdict = ARRAY_ADD(&verdicts);
        verdict->node = (*node)->info.name;
        for (size_t i = 0; i < filter_count; i++) {
            if (shape_obeys(need->shape, filters[i]->plugin) && !filters[i]->allows(&query, *node))
                ARRAY_PUSH(&verdict->causes, filters[i]->cause);
        }
    }
    ARRAY_FREE(&applicant.needs);
    trial_end(&trial);
    return verdicts;
}

void node_verdicts_free(struct node_verdicts *verdicts)
{
    ARRAY_EACH (verdict, verdicts)
        ARRAY_FREE(&verdict->causes);
    ARRAY_FREE(verdicts);
}
