#include "queue/fit.h"

#include "queue/growth/prospects.h"
#include "queue/placement/explain.h"
#include "queue/quota_fit.h"
#include "queue/share/allowance.h"
#include "queue/share/extra_pods.h"
#include "queue/share/maintenance.h"
#include "queue/share/pools.h"
#include "queue/slots.h"
#include "queue/suitability.h"

enum {
    MOST_POOL_CHOICES = 256,
    SMALLEST_SAMPLE = 16,
    EFFORT_OF_A_FIT = 200, /* beside its search */
};

static void add_need(struct ask *ask, size_t index, uint32_t members, uint32_t unborn)
{
    const struct role *role = &ask->gang->roles.items[index];
    struct need need = {.shape = role_shape(role), .labels = &role->labels, .count = members};
    ARRAY_PUSH(&ask->members, need);
    need.count = unborn;
    ARRAY_PUSH(&ask->unborn, need);
}

struct ask ask_to_start(struct gang *gang)
{
    struct ask ask = {.gang = gang};
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t members = gang_role_minimum(gang, role);
        add_need(&ask, role, members, members - MIN_OF(members, gang_role_pods(gang, role)));
    }
    return ask;
}

struct ask ask_to_grow(struct gang *gang, size_t role, uint32_t members)
{
    struct ask ask = {.gang = gang};
    for (size_t i = 0; i < gang->roles.count; i++)
        add_need(&ask, i, i == role ? members : 0, 0);
    return ask;
}

void ask_free(struct ask *ask)
{
    ARRAY_FREE(&ask->members);
    ARRAY_FREE(&ask->unborn);
}

void fit_free(struct fit *fit)
{
    free(fit->quota.detail);
    free(fit->nodes.detail);
    placement_free(&fit->placement);
    *fit = (struct fit){0};
}

/* One call of fit_find. The bias comes first, so that its functions can find the rest. */
struct fitting {
    struct node_bias bias;
    struct engine *engine;
    const struct ask *ask;
    const struct fit_options *options;
    struct account *account;
    struct suitability suitability;
    struct pool_choice choice;
    bool minds_terms; /* a guarantee alone rules nothing out */
    struct tally held;
    struct node_list anchors;
    struct refusal refusal; /* the first by which a choice of pools was ruled out */
    bool any_allowed;
    bool gave_up;
};

static const char *refuse_node(const struct node_bias *bias, size_t need, const struct node *node)
{
    return suitability_refusal(&((const struct fitting *)bias)->suitability, need, node);
}

static bool suits_gang(const struct node_bias *bias, size_t need, const struct node *node)
{
    return !refuse_node(bias, need, node);
}

static bool is_within_terms(const struct node_bias *bias, size_t need, const struct node *node)
{
    const struct fitting *fitting = (const struct fitting *)bias;
    instant_t start = fitting->options->start;
    return pool_choice_allows(&fitting->choice, need, node) &&
           (!start || maintenance_allows(node, fitting->ask->gang, start)) &&
           suits_gang(bias, need, node);
}

static int64_t tier_of_node(const struct node_bias *bias, const struct node *node)
{
    const int64_t *tiers = ((const struct fitting *)bias)->options->tiers;
    return tiers && !node->is_prospect ? tiers[node->id] : prospect_tier(node);
}

static double score_of_node(const struct node_bias *bias, size_t need, const struct node *node)
{
    return opinions_score(((const struct fitting *)bias)->ask->gang, need, node);
}

static bool terms_narrow(const struct fitting *fitting)
{
    return fitting->account->pools.count ||
           (fitting->options->start && fitting->engine->windows.count);
}

static struct fitting fitting_begin(struct engine *engine, const struct ask *ask,
                                    const struct fit_options *options)
{
    struct fitting fitting = {
        .engine = engine,
        .ask = ask,
        .options = options,
        .account = ask->gang->line->account,
        .suitability = suitability_first(engine, ask->gang, options->view,
                                         options->only_present || gang_is_admitted(ask->gang)),
        .choice = pool_choice_first(engine, ask->gang, &ask->members)};
    fitting.minds_terms = options->only_inside || account_has_bounds(fitting.account);
    if (fitting.minds_terms)
        fitting.held = tally_held(fitting.account, options->view);
    ARRAY_EACH (slot, &ask->gang->slots) {
        if ((*slot)->node && (*slot)->node->exists && !ask->gang->lifted)
            ARRAY_PUSH(&fitting.anchors, (*slot)->node);
    }
    return fitting;
}

static void fitting_end(struct fitting *fitting)
{
    suitability_free(&fitting->suitability);
    pool_choice_free(&fitting->choice);
    tally_free(&fitting->held);
    ARRAY_FREE(&fitting->anchors);
    free(fitting->refusal.detail);
}

static bool choice_is_inside(struct fitting *fitting)
{
    if (!fitting->minds_terms || !account_has_guarantee(fitting->account))
        return false;
    struct tally asked = pool_choice_tally(&fitting->choice);
    struct refusal spent =
        allowance_by_budget(fitting->engine, fitting->account, &asked, BUDGET_BORROW);
    bool inside = !spent.reason && tally_is_inside(fitting->account, &fitting->held, &asked);
    free(spent.detail);
    tally_free(&asked);
    return inside;
}

static bool choice_is_allowed(struct fitting *fitting)
{
    if (!fitting->minds_terms)
        return true;
    enum view view = fitting->options->view;
    struct tally asked = pool_choice_tally(&fitting->choice);
    struct refusal refusal = {0};
    if (view == VIEW_NOW)
        refusal = allowance_by_budget(fitting->engine, fitting->account, &asked, BUDGET_WAIT);
    if (!refusal.reason)
        refusal = allowance_by_limit(fitting->account, &fitting->held, &asked, view);
    tally_free(&asked);
    if (refusal.reason && !fitting->refusal.reason)
        fitting->refusal = refusal;
    else
        free(refusal.detail);
    return !refusal.reason;
}

static struct search_request request_for(struct fitting *fitting, bool within_terms)
{
    struct node_bias *bias = &fitting->bias;
    *bias = (struct node_bias){.refusal = refuse_node};
    if (within_terms && terms_narrow(fitting))
        bias->allows = is_within_terms;
    else if (suitability_narrows(&fitting->suitability))
        bias->allows = suits_gang;
    if (within_terms && (fitting->options->tiers || fitting->suitability.way))
        bias->tier = tier_of_node;
    if (opinions_apply(&fitting->ask->gang->opinions))
        bias->score = score_of_node;
    return (struct search_request){
        .needs = &fitting->ask->members,
        .view = fitting->options->view,
        .bias = bias->allows || bias->tier ? bias : NULL,
        .topology = &rare_options(&fitting->ask->gang->workload.options)->topology,
        .anchors = fitting->anchors.count ? &fitting->anchors : NULL};
}

/* Where any placement will do, a few nodes nearly always hold one. 0 if they would not be few. */
static size_t sample_size(const struct fitting *fitting)
{
    size_t sample = SMALLEST_SAMPLE;
    ARRAY_EACH (need, &fitting->ask->members)
        sample += 2 * (size_t)need->count;
    return fitting->options->view == VIEW_STANDING &&
                   sample < fitting->engine->cluster.nodes.sorted.count / 2
               ? sample
               : 0;
}

static void search(struct fitting *fitting, bool within_terms, struct placement *placement)
{
    struct search_request request = request_for(fitting, within_terms);
    fitting->engine->counters.placements++;
    placement_free(placement);
    request.most_candidates = sample_size(fitting);
    *placement = placement_search(&fitting->engine->cluster, &request);
    if (placement->result == SEARCH_FOUND || !request.most_candidates)
        return;
    request.most_candidates = 0;
    placement_free(placement);
    *placement = placement_search(&fitting->engine->cluster, &request);
}

/* Tries the choices of pools that are inside the guarantee, or those that are not. */
static bool try_choices(struct fitting *fitting, bool inside, struct placement *placement)
{
    size_t tried = 0;
    pool_choice_rewind(&fitting->choice);
    do {
        if (choice_is_inside(fitting) != inside || !choice_is_allowed(fitting))
            continue;
        fitting->any_allowed = true;
        if (fitting->options->without_nodes)
            return true;
        search(fitting, true, placement);
        fitting->gave_up |= placement->result == SEARCH_GAVE_UP;
        if (placement->result == SEARCH_FOUND)
            return true;
    } while (++tried < MOST_POOL_CHOICES && pool_choice_next(&fitting->choice));
    fitting->gave_up |= tried == MOST_POOL_CHOICES;
    return false;
}

/* A gang's own preference comes before its namespace's guarantee. */
static bool try_alternatives(struct fitting *fitting, struct placement *placement)
{
    do {
        if (try_choices(fitting, true, placement) ||
            (!fitting->options->only_inside && try_choices(fitting, false, placement)))
            return true;
    } while (!fitting->options->without_nodes && suitability_next(&fitting->suitability));
    return false;
}

/* Ends with a placement, or with the failure of the widest alternative. */
static void search_beyond_terms(struct fitting *fitting, struct placement *placement)
{
    bool has_others = false;
    suitability_rewind(&fitting->suitability);
    for (bool more = true; more; has_others |= more) {
        search(fitting, false, placement);
        if (placement->result == SEARCH_FOUND)
            return;
        more = suitability_next(&fitting->suitability);
    }
    suitability_widen(&fitting->suitability);
    if (has_others)
        search(fitting, false, placement);
}

/* Says what the nodes alone would allow, which is what a person sees in the cluster. */
static void explain_nodes(struct fitting *fitting, struct fit *fit)
{
    if (!fitting->any_allowed || terms_narrow(fitting) ||
        suitability_narrows(&fitting->suitability))
        search_beyond_terms(fitting, &fit->placement);
    struct search_request request = request_for(fitting, false);
    if (fit->placement.result != SEARCH_FOUND)
        fit->nodes.detail = suitability_explain(
            &fitting->suitability,
            placement_explain_request(&fitting->engine->cluster, &fit->placement, &request));
    else if (fitting->refusal.reason)
        fit->nodes.ok = true;
    else
        fit->nodes.detail = xstrdup("no one pool has room for all pods of a role");
}

static void refuse(struct fit *fit, struct refusal *refusal)
{
    if (fit->reason != REASON_NONE || !refusal->reason)
        return;
    fit->reason = refusal->reason;
    free(fit->quota.detail);
    fit->quota = (struct check){false, refusal->detail};
    refusal->detail = NULL;
}

static void find_nodes(struct engine *engine, const struct ask *ask,
                       const struct fit_options *options, struct fit *fit)
{
    struct fitting fitting = fitting_begin(engine, ask, options);
    bool found = try_alternatives(&fitting, &fit->placement);
    fit->nodes.ok = found;
    if (!found && options->explain)
        explain_nodes(&fitting, fit);
    if (!found && (!fitting.any_allowed || fit->nodes.ok))
        refuse(fit, &fitting.refusal);
    if (!found && fit->reason == REASON_NONE)
        fit->reason = fitting.gave_up ? REASON_SEARCH_GAVE_UP : REASON_NODES;
    if (fit->nodes.ok && options->explain)
        fit->nodes.detail = xstrdup("there is room for every member");
    fitting_end(&fitting);
}

struct fit fit_find(struct engine *engine, const struct ask *ask, const struct fit_options *options)
{
    const struct line *line = ask->gang->line;
    engine->cluster.ledger.effort += EFFORT_OF_A_FIT;
    struct fit fit = {.quota.ok = true, .placement.result = SEARCH_NO_FIT};
    if (options->view == VIEW_NOW) {
        struct refusal refusal = allowance_for_gangs(line, !gang_is_admitted(ask->gang));
        refuse(&fit, &refusal);
    }
    if (fit.reason == REASON_NONE && (line->space->quotas.count || options->explain)) {
        fit.quota = options->foreseen ? quota_fit_foreseen(line->space, &ask->unborn)
                                      : quota_fit(line->space, &ask->unborn, options->view);
        fit.reason = fit.quota.ok ? REASON_NONE : REASON_QUOTA;
    }
    if (fit.reason == REASON_NONE && line->space->quotas.count && options->view == VIEW_NOW &&
        ask->gang->in_line && extra_pods_contend(ask))
        refuse(&fit,
               &(struct refusal){
                   REASON_QUOTA,
                   xstrdup(
                       "the ResourceQuota cannot also hold the pods that an elastic job creates")});
    if (fit.reason == REASON_NONE || options->explain)
        find_nodes(engine, ask, options, &fit);
    return fit;
}

bool fit_is_allowed(struct engine *engine, const struct ask *ask, bool foreseen)
{
    struct fit fit =
        fit_find(engine, ask, &(struct fit_options){.foreseen = foreseen, .without_nodes = true});
    bool allowed = fit.reason == REASON_NONE;
    fit_free(&fit);
    return allowed;
}

bool fit_is_inside(struct engine *engine, const struct ask *ask)
{
    if (!account_has_guarantee(ask->gang->line->account))
        return false;
    struct fit_options options = {.without_nodes = true, .only_inside = true};
    struct fitting fitting = fitting_begin(engine, ask, &options);
    struct placement none = {0};
    bool inside = try_choices(&fitting, true, &none);
    fitting_end(&fitting);
    return inside;
}

static bool limits_hold_both(struct engine *engine, const struct ask *ask,
                             const struct placement *placement, const struct ask *ahead)
{
    const struct account *account = ask->gang->line->account;
    struct pool_choice choice = pool_choice_first(engine, ahead->gang, &ahead->members);
    struct tally kept = pool_choice_tally_all(&choice);
    struct tally held = tally_held(account, VIEW_NOW);
    struct tally asked = tally_empty(account);
    tally_merge(&held, &kept);
    size_t member = 0;
    ARRAY_EACH (need, &ask->members) {
        if (need->count)
            tally_add(&asked, account_pool_of(account, placement->nodes.items[member]),
                      &need->shape->request, need->count);
        member += need->count;
    }
    struct refusal refusal = allowance_by_limit(account, &held, &asked, VIEW_NOW);
    free(refusal.detail);
    tally_free(&asked);
    tally_free(&held);
    tally_free(&kept);
    pool_choice_free(&choice);
    return !refusal.reason;
}

bool fit_leaves_allowance(struct engine *engine, const struct ask *ask,
                          const struct placement *placement, const struct ask *ahead)
{
    const struct line *line = ask->gang->line;
    struct refusal refusal = allowance_for_gangs(line, gang_is_admitted(ask->gang) ? 0 : 2);
    free(refusal.detail);
    return !refusal.reason && quota_fits_beside(line->space, &ask->unborn, &ahead->unborn) &&
           extra_pods_spare(ask->gang, ahead) &&
           (!account_has_terms(line->account) || limits_hold_both(engine, ask, placement, ahead));
}
