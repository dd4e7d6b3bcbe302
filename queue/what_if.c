/*
 * A question makes a gang of its workload, so that it gets the shapes, rank and faults that it
 * would really have.
 */
#include "queue/what_if.h"

#include <assert.h>

#include "queue/devices/shape_claims.h"
#include "queue/intake/assembly.h"
#include "queue/intake/dependencies.h"
#include "queue/line.h"
#include "queue/share/trial.h"
#include "queue/standing.h"

/* Above the pods that the largest cluster that Kubernetes supports can hold. */
enum {
    MOST_PODS_COUNTED = 1 << 20
};

/* The counts in its ask vary from one attempt to the next. */
struct applicant {
    struct engine *engine;
    struct gang *gang;
    struct ask ask;
};

static void set_count(struct applicant *applicant, size_t role, uint32_t count)
{
    applicant->ask.members.items[role].count = applicant->ask.unborn.items[role].count = count;
}

/* Sets the counts of the needs to those of a size, which is the caller's to define. */
typedef void resize_fn(struct applicant *applicant, uint32_t size);

static void resize_to_copies(struct applicant *applicant, uint32_t copies)
{
    for (size_t i = 0; i < applicant->gang->roles.count; i++)
        set_count(applicant, i, copies * gang_role_members(applicant->gang, i));
}

/* It has no past, even if it was copied from a workload that has. */
static struct applicant applicant_create(struct engine *engine, struct workload *workload,
                                         size_t number, instant_t submitted)
{
    free(workload->uid);
    workload->uid = xasprintf("what if %zu", number);
    workload->submitted = submitted;
    workload->admitted = 0;
    workload->stamped_state = GANG_WAITING;
    workload->suspended = true;
    workload->restraint = RESTRAINT_SUSPEND;
    replace_string(&workload->family, NULL);
    ARRAY_EACH (role, &workload->roles)
        role->is_bare = false;
    workload->outcome = OUTCOME_NONE;
    struct gang *gang = gang_create(engine, workload, NULL);
    engine_catch_up(engine);
    dependencies_review(engine, gang);
    struct applicant applicant = {engine, gang, ask_to_start(gang)};
    resize_to_copies(&applicant, 1);
    return applicant;
}

static void applicant_destroy(struct applicant *applicant)
{
    ask_free(&applicant->ask);
    gang_destroy(applicant->engine, applicant->gang);
}

static uint32_t count_members(const struct applicant *applicant)
{
    uint64_t members = 0;
    ARRAY_EACH (need, &applicant->ask.members)
        members += need->count;
    return (uint32_t)MIN_OF(members, UINT32_MAX);
}

static struct resources total_request(const struct applicant *applicant)
{
    struct resources total = {0};
    struct shared_claims seen = {0};
    ARRAY_EACH (need, &applicant->ask.members) {
        shape_add_request(&total, need->shape, need->count);
        shared_claims_add(&total, need->shape, &seen);
    }
    ARRAY_FREE(&seen);
    return total;
}

/* What would keep it from being tried at all. */
static struct obstacle find_bar(const struct applicant *applicant)
{
    if (gang_obstacle(applicant->gang) == REASON_NONE)
        return (struct obstacle){0};
    struct standing standing = gang_standing(applicant->engine, applicant->gang, NULL);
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

static struct obstacle find_obstacle(const struct applicant *applicant)
{
    struct fit fit =
        fit_find(applicant->engine, &applicant->ask, &(struct fit_options){.explain = true});
    struct obstacle obstacle = {.reason = fit.reason, .quota = fit.quota, .nodes = fit.nodes};
    if (fit.reason != REASON_NONE)
        obstacle.message = xstrdup(fit.quota.ok ? fit.nodes.detail : fit.quota.detail);
    placement_free(&fit.placement);
    return obstacle;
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

/* If the needs fit, appends their members' nodes, and books them in the trial if there is one. */
static bool place(const struct applicant *applicant, struct trial *trial, struct node_list *nodes)
{
    struct fit fit = fit_find(applicant->engine, &applicant->ask, &(struct fit_options){0});
    bool fits = fit.reason == REASON_NONE;
    for (size_t i = 0; fits && nodes && i < fit.placement.nodes.count; i++)
        ARRAY_PUSH(nodes, fit.placement.nodes.items[i]);
    if (fits && trial)
        trial_place(trial, &applicant->ask, &fit.placement);
    fit_free(&fit);
    return fits;
}

/* Leaves the needs at the largest size up to `most` that fits, which may be 0. */
static uint32_t largest_size(struct applicant *applicant, resize_fn *resize, uint32_t most)
{
    uint32_t fits = 0;
    while (fits < most) {
        /* From below, since a search costs more the more members it places. */
        uint32_t size = fits + MIN_OF(fits + 1, (most - fits + 1) / 2);
        resize(applicant, size);
        if (place(applicant, NULL, NULL))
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
    set_count(applicant, widest_role(applicant->gang), size);
}

/* As if nobody else waited. */
static struct fit_answer answer_alone(struct applicant *applicant)
{
    struct gang *gang = applicant->gang;
    struct fit_answer answer = {.members = count_members(applicant),
                                .resources = total_request(applicant),
                                .obstacle = find_bar(applicant),
                                .blocked = queued_state(applicant->engine, gang) == GANG_BLOCKED,
                                .unverified = xstrdup(gang_unverified(gang))};
    if (answer.obstacle.reason != REASON_NONE)
        return answer;
    answer.obstacle = find_obstacle(applicant);
    uint32_t width = gang_role_members(gang, widest_role(gang));
    if (answer.obstacle.reason == REASON_NONE ||
        (width && largest_size(applicant, resize_widest_role, width - 1)))
        answer.largest = count_members(applicant);
    struct node_list nodes = {0};
    if (answer.largest)
        place(applicant, NULL, &nodes);
    answer.nodes = share_out(&applicant->engine->cluster, &nodes);
    ARRAY_FREE(&nodes);
    return answer;
}

struct fit_answer what_if_alone(struct engine *engine, struct workload *workload)
{
    struct applicant applicant = applicant_create(engine, workload, 0, 1);
    struct fit_answer answer = answer_alone(&applicant);
    answer.starts = answer.obstacle.reason == REASON_NONE;
    applicant_destroy(&applicant);
    return answer;
}

/* A queued gang of the same name is taken to be the one that is asked about: its place counts. */
static instant_t take_namesakes_place(struct engine *engine, const struct workload *workload)
{
    const struct line *line = line_find(engine, workload->ns);
    for (size_t i = 0; line && i < line->waiting.count; i++) {
        struct gang *other = line->waiting.items[i];
        instant_t submitted = other->progress.submitted;
        if (!other->workload.admitted && !gang_has_pods_to_stop(other) &&
            text_equal(other->workload.name, workload->name)) {
            gang_destroy(engine, other);
            return submitted;
        }
    }
    return 0;
}

/* Nothing of it is stored or sent. */
static void step(struct engine *engine, instant_t now)
{
    struct effects effects = engine_step(engine, now);
    effects_free(&effects);
}

static void note_start(const struct applicant *applicant, struct fit_answer *answer)
{
    answer->starts = true;
    if (applicant->gang->slots.count < answer->largest)
        return;
    struct node_list nodes = {0};
    ARRAY_EACH (slot, &applicant->gang->slots)
        ARRAY_PUSH(&nodes, (*slot)->node);
    node_shares_free(&answer->nodes);
    answer->nodes = share_out(&applicant->engine->cluster, &nodes);
    ARRAY_FREE(&nodes);
}

static void note_wait(const struct applicant *applicant, struct fit_answer *answer)
{
    struct gang *gang = applicant->gang;
    const struct gang *head = NULL;
    for (struct gang **other = gang->line->waiting.items; *other != gang; other++) {
        if (queued_state(applicant->engine, *other) == GANG_WAITING && !answer->ahead++)
            head = *other;
    }
    answer->next_in_line = head ? xstrdup(head->workload.name) : NULL;
    struct standing standing = gang_standing(applicant->engine, gang, head);
    if (answer->obstacle.reason == REASON_NONE || standing.reason == REASON_PREEMPTING) {
        answer->obstacle.reason = standing.reason;
        replace_string(&answer->obstacle.message, standing.message);
    }
    standing_free(&standing);
}

void what_if_gangs_submitted(struct engine *engine, instant_t now, struct workload *workloads,
                             size_t count, struct fit_answer *answers)
{
    instant_t *places = xcalloc(count, sizeof *places);
    assemblies_add_up(engine);
    for (size_t i = 0; i < count; i++)
        places[i] = take_namesakes_place(engine, &workloads[i]);
    engine_resume(engine, now);
    step(engine, now);
    for (size_t i = 0; i < count; i++) {
        instant_t submitted = places[i] ? places[i] : INSTANT_NEVER / 2 + (instant_t)i;
        struct applicant applicant = applicant_create(engine, &workloads[i], i, submitted);
        answers[i] = answer_alone(&applicant);
        ask_free(&applicant.ask);
        step(engine, now);
        if (applicant.gang->in_line)
            note_wait(&applicant, &answers[i]);
        else
            note_start(&applicant, &answers[i]);
    }
    free(places);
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
    struct trial trial = trial_begin(applicant->engine);
    if (rare_options(&applicant->gang->workload.options)->topology.required) {
        while (answer->gangs < most && place(applicant, &trial, &nodes))
            answer->gangs++;
    } else {
        answer->gangs = largest_size(applicant, resize_to_copies, most);
        if (answer->gangs)
            place(applicant, &trial, &nodes);
        resize_to_copies(applicant, 1);
    }
    answer->nodes = share_out(&applicant->engine->cluster, &nodes);
    ARRAY_FREE(&nodes);
    answer->obstacle = find_obstacle(applicant);
    trial_end(&trial);
    answer->at_least =
        answer->obstacle.reason == REASON_NONE || answer->obstacle.reason == REASON_SEARCH_GAVE_UP;
}

struct capacity_answer what_if_repeated(struct engine *engine, struct workload *workload)
{
    workload->options.hold = false;
    struct applicant applicant = applicant_create(engine, workload, 0, 1);
    struct capacity_answer answer = {.members = count_members(&applicant),
                                     .resources = total_request(&applicant),
                                     .obstacle = find_bar(&applicant)};
    if (answer.obstacle.reason == REASON_NONE && answer.members)
        count_copies(&applicant, &answer);
    answer.unverified = xstrdup(gang_unverified(applicant.gang));
    applicant_destroy(&applicant);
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
    struct applicant applicant = applicant_create(engine, workload, 0, 1);
    assert(role < applicant.ask.members.count);
    const struct need *need = &applicant.ask.members.items[role];
    struct fit_query query = {.cluster = &engine->cluster,
                              .shape = need->shape,
                              .labels = need->labels,
                              .view = VIEW_NOW};
    struct node_verdicts verdicts = {0};
    ARRAY_EACH (node, &engine->cluster.nodes.sorted) {
        if ((*node)->is_prospect)
            continue;
        struct node_verdict *verdict = ARRAY_ADD(&verdicts);
        verdict->node = (*node)->info.name;
        for (size_t i = 0; i < filter_count; i++) {
            if (shape_obeys(need->shape, filters[i]->plugin) && !filters[i]->allows(&query, *node))
                ARRAY_PUSH(&verdict->causes, filters[i]->cause);
        }
    }
    applicant_destroy(&applicant);
    return verdicts;
}

void node_verdicts_free(struct node_verdicts *verdicts)
{
    ARRAY_EACH (verdict, verdicts)
        ARRAY_FREE(&verdict->causes);
    ARRAY_FREE(verdicts);
}
