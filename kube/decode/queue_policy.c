#include "kube/decode/policy.h"

#include "kube/decode/parts.h"
#include "kube/decode/rules.h"
#include "kube/names.h"

static struct allotments decode_allotments(const struct cursor *parent, const char *path)
{
    struct allotments allotments = {0};
    struct cursor map = cursor_at(parent, path);
    for (struct cursor member = {0}; cursor_next_member(&map, &member);) {
        struct allotment *allotment = ARRAY_ADD(&allotments);
        const char *text = json_string_value(member.value);
        struct error error;
        if (!text)
            *allotment = (struct allotment){.amount = decode_quantity(&member),
                                            .resource = resource_named(member.key)};
        else if (!allotment_parse(member.key, text, allotment, &error))
            cursor_complain(&member, "%s", error.text);
    }
    return allotments;
}

static enum period decode_period(const struct cursor *budget)
{
    const char *const names[] = {[PERIOD_DAY] = period_name(PERIOD_DAY),
                                 [PERIOD_WEEK] = period_name(PERIOD_WEEK),
                                 [PERIOD_MONTH] = period_name(PERIOD_MONTH)};
    return (enum period)CURSOR_CHOICE(budget, "period", names);
}

static void decode_terms(const struct cursor *terms, struct pool *pool)
{
    static const char *const actions[] = {[BUDGET_WAIT] = "Wait", [BUDGET_BORROW] = "Borrow"};
    pool->guarantee = decode_allotments(terms, "guarantee");
    pool->limit = decode_allotments(terms, "limit");
    struct cursor list = cursor_at(terms, "budgets");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct budget *budget = ARRAY_ADD(&pool->budgets);
        budget->period = decode_period(&item);
        budget->hours = decode_resources(&item, "hours");
        budget->when_spent =
            (enum budget_action)CURSOR_OPTIONAL_CHOICE(&item, "whenSpent", actions);
        if (!budget->hours.count)
            cursor_complain(&item, "has no hours");
    }
}

static void decode_pools(const struct cursor *spec, struct queue_policy *policy)
{
    struct cursor list = cursor_at(spec, "pools");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        const char *name = cursor_text(&item, "name", "");
        if (!*name)
            cursor_complain(&item, "has no name");
        ARRAY_EACH (earlier, &policy->pools) {
            if (text_equal(earlier->name, name))
                cursor_complain(&item, "repeats the name \"%.63s\"", name);
        }
        struct pool *pool = ARRAY_ADD(&policy->pools);
        pool->name = xstrdup(name);
        pool->node_selector = decode_labels(&item, "nodeSelector");
        decode_terms(&item, pool);
    }
}

static double decode_weight(const struct cursor *spec)
{
    struct cursor at = cursor_at(spec, "weight");
    double weight = json_number_value(at.value);
    if (at.value && weight <= 0)
        cursor_complain(&at, "must be a number above 0");
    return weight > 0 ? weight : 1;
}

bool decode_queue_policy(const json_t *object, struct queue_policy *policy, struct error *error)
{
    static const char *const orderings[] = {[ORDERING_BACKFILL] = "Backfill",
                                            [ORDERING_STRICT] = "Strict",
                                            [ORDERING_SHORTEST_FIRST] = "ShortestFirst"};
    struct cursor root = cursor_root(object, error);
    struct cursor spec = cursor_at(&root, "spec");
    *policy = (struct queue_policy){.ns = decode_namespace(&root)};
    if (!text_equal(cursor_text(&root, "metadata.name", NULL), JOBQUEUE_NAME))
        cursor_complain(&root, "metadata.name: must be \"" JOBQUEUE_NAME "\"");
    decode_terms(&spec, &policy->whole);
    decode_pools(&spec, policy);
    policy->weight = decode_weight(&spec);
    policy->ordering = (enum ordering)CURSOR_OPTIONAL_CHOICE(&spec, "ordering", orderings);
    int64_t max_running = cursor_integer(&spec, "maxRunning", 0, INT32_MAX, -1);
    policy->has_max_running = max_running >= 0;
    policy->max_running = (uint32_t)MAX_OF(max_running, 0);
    policy->paused = cursor_flag(&spec, "paused");
    struct cursor rules = cursor_at(&spec, "policy");
    policy->rules = decode_rules(&rules);
    if (!cursor_ok(&root))
        policy->problem = xstrdup(error->text);
    return cursor_ok(&root);
}
