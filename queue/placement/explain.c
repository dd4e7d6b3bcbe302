#include "queue/placement/explain.h"

#include <inttypes.h>

#include "queue/placement/feasibility.h"
#include "queue/placement/resource_fit.h"

/* The nodes that one thing rules out. */
struct cause {
    const struct filter *filter;
    const struct resource_amount *short_of; /* for the resource filter */
    size_t nodes;
};

struct survey {
    ARRAY(struct cause) causes;
    uint64_t room; /* members that fit, each node taken alone */
};

static void count_cause(struct survey *survey, const struct filter *filter,
                        const struct resource_amount *short_of)
{
    ARRAY_EACH (cause, &survey->causes) {
        if (cause->filter == filter && cause->short_of == short_of) {
            cause->nodes++;
            return;
        }
    }
    ARRAY_PUSH(&survey->causes, (struct cause){filter, short_of, 1});
}

static struct survey survey_nodes(const struct fit_query *query, uint32_t members)
{
    struct survey survey = {0};
    feasibility_refresh(query);
    ARRAY_EACH (node, &query->cluster->nodes.sorted) {
        size_t refusal = feasibility_refusal(query->shape, *node);
        if (refusal == filter_count)
            refusal = filters_refusal(query, *node, FILTER_CHANGING);
        if (refusal == filter_count)
            survey.room += copies_that_fit(query, *node, members);
        else if (filters[refusal] == &filter_resources)
            count_cause(&survey, filters[refusal], scarcest_resource(query, *node));
        else
            count_cause(&survey, filters[refusal], NULL);
    }
    return survey;
}

static amount_t most_on_one_node(const struct fit_query *query, const struct resource *resource)
{
    amount_t most = 0;
    ARRAY_EACH (node, &query->cluster->nodes.sorted) {
        if (feasibility_refusal(query->shape, *node) == filter_count)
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

static void describe_causes(struct text *text, const struct survey *survey, size_t nodes)
{
    if (!survey->causes.count)
        return;
    text_printf(text, " (of %zu node%s: ", nodes, text_plural(nodes));
    ARRAY_EACH (cause, &survey->causes) {
        text_printf(text, "%s%zu ", cause == survey->causes.items ? "" : ", ", cause->nodes);
        if (cause->short_of)
            text_printf(text, "short of %s", cause->short_of->resource->name);
        else
            text_add(text, cause->filter->cause);
    }
    text_add(text, ")");
}

static char *explain_need(struct cluster *cluster, const struct need *need, enum view view)
{
    struct fit_query query = {cluster, need->shape, need->labels, view};
    struct survey survey = survey_nodes(&query, need->count);
    struct text text = {0};
    if (survey.room)
        text_printf(&text, "room for %" PRIu64 " of %u pods", survey.room, need->count);
    else if (!describe_shortage(&text, &query, &survey))
        text_add(&text, "no node fits");
    describe_causes(&text, &survey, cluster->nodes.sorted.count);
    ARRAY_FREE(&survey.causes);
    return text_take(&text);
}

char *placement_explain(struct cluster *cluster, const struct placement *failed, enum view view)
{
    if (!cluster->nodes.sorted.count)
        return xstrdup("the cluster has no nodes");
    if (failed->result == SEARCH_GAVE_UP)
        return xstrdup("the search for a placement gave up; there may be one");
    if (!failed->short_need)
        return xstrdup("each role fits alone, but not all of them together");
    return explain_need(cluster, failed->short_need, view);
}
