#include "queue/placement/explain.h"

#include <inttypes.h>

#include "queue/placement/feasibility.h"
#include "queue/placement/resource_fit.h"

enum {
    MOST_CAUSES = 4
};

/* The nodes that one thing rules out. */
struct cause {
    size_t filter; /* filter_count for the bias, whose words are the culprit */
    const struct resource_amount *short_of; /* for the resource filter */
    const char *culprit;                    /* may be NULL */
    size_t nodes;
};

struct survey {
    ARRAY(struct cause) causes;
    uint64_t room; /* members that fit */
};

/* One need of a search that has failed. */
struct inquest {
    struct fit_query query; /* first, so that whoever has it can find the rest */
    const struct node_bias *bias;
    size_t need;
};

static const char *bias_refusal(const struct fit_query *query, const struct node *node)
{
    const struct inquest *inquest = (const struct inquest *)query;
    const struct node_bias *bias = inquest->bias;
    return bias && bias->refusal ? bias->refusal(bias, inquest->need, node) : NULL;
}

static size_t refusal_of(const struct fit_query *query, const struct node *node)
{
    size_t refusal = feasibility_refusal(query->shape, node);
    return refusal == filter_count ? filters_refusal(query, node, FILTER_CHANGING) : refusal;
}

static void count_cause(struct survey *survey, const struct fit_query *query,
                        const struct node *node, size_t filter)
{
    struct cause found = {.filter = filter, .nodes = 1};
    if (filter == filter_count) {
        found.culprit = bias_refusal(query, node);
    } else if (filters[filter] == &filter_resources) {
        found.short_of = scarcest_resource(query, node);
        found.culprit = found.short_of->resource->name;
    } else if (filters[filter]->culprit) {
        found.culprit = filters[filter]->culprit(query, node);
    }
    ARRAY_EACH (cause, &survey->causes) {
        if (cause->filter == filter && text_equal(cause->culprit, found.culprit)) {
            cause->nodes++;
            return;
        }
    }
    ARRAY_PUSH(&survey->causes, found);
}

/* The most nodes first. */
static int compare_causes(const void *left, const void *right)
{
    const struct cause *a = left;
    const struct cause *b = right;
    if (a->nodes != b->nodes)
        return a->nodes > b->nodes ? -1 : 1;
    if (a->filter != b->filter)
        return a->filter < b->filter ? -1 : 1;
    return a->culprit && b->culprit ? strcmp(a->culprit, b->culprit) : 0;
}

/* Takes each node alone, which is right as long as members affect each other only by their size. */
static struct survey survey_nodes(const struct fit_query *query, uint32_t members)
{
    struct survey survey = {0};
    ARRAY_EACH (node, &query->cluster->nodes.sorted) {
        bool is_allowed = !bias_refusal(query, *node);
        size_t refusal = is_allowed ? refusal_of(query, *node) : filter_count;
        if (is_allowed && refusal == filter_count)
            survey.room += copies_that_fit(query, *node, members);
        else
            count_cause(&survey, query, *node, refusal);
    }
    ARRAY_SORT(&survey.causes, compare_causes);
    return survey;
}

/* Goes round again while any is placed, since a member can open a node to the next. */
static uint32_t place_what_fits(const struct fit_query *query, struct charge *charges,
                                uint32_t members)
{
    struct charge_terms terms = {
        .shape = query->shape, .labels = query->labels, .standing = query->view == VIEW_STANDING};
    uint32_t placed = 0;
    for (uint32_t before = UINT32_MAX; placed != before;) {
        before = placed;
        ARRAY_EACH (node, &query->cluster->nodes.sorted) {
            terms.node = *node;
            while (placed < members && !bias_refusal(query, *node) &&
                   refusal_of(query, *node) == filter_count)
                ledger_set(&query->cluster->ledger, &charges[placed++], &terms);
        }
    }
    return placed;
}

/* Places as many members as it can on trial, and sees what keeps the next one out. */
static struct survey survey_when_full(const struct fit_query *query, uint32_t members)
{
    struct charge *charges = xcalloc(members, sizeof *charges);
    size_t mark = ledger_mark(&query->cluster->ledger);
    uint32_t placed = place_what_fits(query, charges, members);
    struct survey survey = survey_nodes(query, members);
    survey.room = placed;
    ledger_rollback(&query->cluster->ledger, mark);
    free(charges);
    return survey;
}

static amount_t most_on_one_node(const struct fit_query *query, const struct resource *resource)
{
    amount_t most = 0;
    ARRAY_EACH (node, &query->cluster->nodes.sorted) {
        if (feasibility_refusal(query->shape, *node) == filter_count && !bias_refusal(query, *node))
            most = MAX_OF(most, node_free(*node, resource, query->view));
    }
    return most;
}

/* If no suitable node has enough of some one resource, says so. */
static bool describe_shortage(struct text *text, const struct fit_query *query,
                              const struct survey *survey)
{
    ARRAY_EACH (cause, &survey->causes) {
        const struct resource_amount *asked = cause->short_of;
        amount_t most = asked ? most_on_one_node(query, asked->resource) : 0;
        if (asked && most < asked->amount) {
            text_add(text, "needs ");
            resource_describe(text, asked->resource, asked->amount);
            text_printf(text, " on one node; the best has %s",
                        resource_format_rounded(asked->resource, most).text);
            return true;
        }
    }
    return false;
}

static bool diagnose(struct text *text, const struct fit_query *query, const struct survey *survey)
{
    ARRAY_EACH (cause, &survey->causes) {
        const struct filter *filter = cause->filter < filter_count ? filters[cause->filter] : NULL;
        if (filter && filter->diagnose && filter->diagnose(text, query))
            return true;
    }
    return false;
}

static void describe_causes(struct text *text, const struct survey *survey, size_t nodes)
{
    if (!survey->causes.count)
        return;
    text_printf(text, " (of %zu node%s: ", nodes, text_plural(nodes));
    size_t others = 0;
    for (size_t i = 0; i < survey->causes.count; i++) {
        const struct cause *cause = &survey->causes.items[i];
        if (i >= MOST_CAUSES) {
            others += cause->nodes;
            continue;
        }
        text_printf(text, "%s%zu", i ? ", " : "", cause->nodes);
        if (cause->filter < filter_count)
            text_printf(text, " %s", filters[cause->filter]->cause);
        if (cause->culprit)
            text_printf(text, " %s", cause->culprit);
    }
    if (others)
        text_printf(text, ", %zu for other reasons", others);
    text_add(text, ")");
}

static void describe_room(struct text *text, const struct fit_query *query,
                          const struct survey *survey, uint32_t members)
{
    if (survey->room)
        text_printf(text, "room for %" PRIu64 " of %u pods", survey->room, members);
    else if (!describe_shortage(text, query, survey))
        text_add(text, "no node fits");
    describe_causes(text, survey, query->cluster->nodes.sorted.count);
}

static char *explain_need(struct cluster *cluster, const struct need *need,
                          const struct search_request *request)
{
    struct inquest inquest = {.query = need_query(cluster, need, request->view),
                              .bias = request->bias,
                              .need = request->bias ? (size_t)(need - request->needs->items) : 0};
    const struct fit_query *query = &inquest.query;
    feasibility_refresh(query);
    struct survey survey = shape_has_pod_rules(query) ? survey_when_full(query, need->count)
                                                      : survey_nodes(query, need->count);
    struct text text = {0};
    if (survey.room || !diagnose(&text, query, &survey))
        describe_room(&text, query, &survey, need->count);
    ARRAY_FREE(&survey.causes);
    return text_take(&text);
}

char *placement_explain_request(struct cluster *cluster, const struct placement *failed,
                                const struct search_request *request)
{
    if (!cluster->nodes.sorted.count)
        return xstrdup("the cluster has no nodes");
    if (failed->why)
        return xstrdup(failed->why);
    if (failed->result == SEARCH_GAVE_UP)
        return xstrdup("the search for a placement gave up; there may be one");
    if (!failed->short_need)
        return xstrdup("each role fits alone, but not all of them together");
    return explain_need(cluster, failed->short_need, request);
}

char *placement_explain(struct cluster *cluster, const struct placement *failed, enum view view)
{
    return placement_explain_request(cluster, failed, &(struct search_request){.view = view});
}
