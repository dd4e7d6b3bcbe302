#include "quota/resource_quota.h"

static bool priority_class_matches(const struct scope_rule *rule, const char *priority_class)
{
    bool listed = priority_class && strings_contain(&rule->values, priority_class);
    switch (rule->op) {
    case SCOPE_EXISTS:
        return priority_class != NULL;
    case SCOPE_DOES_NOT_EXIST:
        return priority_class == NULL;
    case SCOPE_IN:
        return listed;
    case SCOPE_NOT_IN:
        return !listed;
    }
    return false;
}

static bool rule_matches(const struct scope_rule *rule, const struct quota_traits *traits)
{
    switch (rule->scope) {
    case SCOPE_TERMINATING:
        return traits->terminating;
    case SCOPE_NOT_TERMINATING:
        return !traits->terminating;
    case SCOPE_BEST_EFFORT:
        return traits->best_effort;
    case SCOPE_NOT_BEST_EFFORT:
        return !traits->best_effort;
    case SCOPE_PRIORITY_CLASS:
        return priority_class_matches(rule, traits->priority_class);
    case SCOPE_CROSS_NAMESPACE_AFFINITY:
        return traits->cross_namespace_affinity;
    case SCOPE_NOT_FOR_PODS:
        break;
    }
    return false;
}

bool resource_quota_covers(const struct resource_quota *quota, const struct quota_traits *traits)
{
    ARRAY_EACH (rule, &quota->rules) {
        if (!rule_matches(rule, traits))
            return false;
    }
    return true;
}

/* The only resources whose limits a quota can bound. */
static bool is_overcommitted(const struct resource *resource)
{
    return resource->is_cpu || text_equal(resource->name, "memory") ||
           text_equal(resource->name, "ephemeral-storage");
}

static void charge(struct resources *cost, const char *prefix, const struct resource_amount *entry)
{
    struct text name = {0};
    text_add(&name, prefix);
    text_add(&name, entry->resource->name);
    resources_set(cost, resource_named(text_string(&name)), entry->amount);
    text_free(&name);
}

struct resources pod_quota_cost(const struct pod_resources *pod)
{
    struct resources cost = {0};
    resources_set(&cost, resource_named("count/pods"), AMOUNT_UNIT);
    resources_set(&cost, resource_named("pods"), AMOUNT_UNIT);

    struct requests_and_limits total = {pod_requests(pod), pod_limits(pod)};
    ARRAY_EACH (entry, &total.requests) {
        bool has_short_name = is_overcommitted(entry->resource) || entry->resource->is_huge_pages;
        if (has_short_name)
            resources_set(&cost, entry->resource, entry->amount);
        if (has_short_name || entry->resource->is_extended)
            charge(&cost, "requests.", entry);
    }
    ARRAY_EACH (entry, &total.limits) {
        if (is_overcommitted(entry->resource))
            charge(&cost, "limits.", entry);
    }
    requests_and_limits_free(&total);
    return cost;
}

static const struct obligation {
    const char *quota_name;
    const char *resource;
    bool as_limit;
} obligations[] = {
    {"cpu", "cpu", false},          {"memory", "memory", false},
    {"requests.cpu", "cpu", false}, {"requests.memory", "memory", false},
    {"limits.cpu", "cpu", true},    {"limits.memory", "memory", true},
};

static bool every_container_meets(const struct obligation *obligation,
                                  const struct pod_resources *pod)
{
    const struct resource *resource = resource_named(obligation->resource);
    ARRAY_EACH (container, &pod->containers) {
        const struct requests_and_limits *amounts = &container->amounts;
        if (!resources_has(obligation->as_limit ? &amounts->limits : &amounts->requests, resource))
            return false;
    }
    return true;
}

const struct resource *resource_quota_unstated(const struct resource_quota *quota,
                                               const struct pod_resources *pod)
{
    if (pod_has_own_resources(pod))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(obligations); i++) {
        const struct resource *limited = resource_named(obligations[i].quota_name);
        if (resources_has(&quota->hard, limited) && !every_container_meets(&obligations[i], pod))
            return limited;
    }
    return NULL;
}

void resource_quota_free(struct resource_quota *quota)
{
    free(quota->ns);
    free(quota->name);
    ARRAY_EACH (rule, &quota->rules)
        strings_free(&rule->values);
    ARRAY_FREE(&quota->rules);
    resources_free(&quota->hard);
    resources_free(&quota->used);
    *quota = (struct resource_quota){0};
}

static bool rules_equal(const struct scope_rule *a, const struct scope_rule *b)
{
    bool equal = a->scope == b->scope && a->op == b->op && a->values.count == b->values.count;
    for (size_t i = 0; equal && i < a->values.count; i++)
        equal = text_equal(a->values.items[i], b->values.items[i]);
    return equal;
}

bool resource_quota_has_same_terms(const struct resource_quota *a, const struct resource_quota *b)
{
    bool equal = a->rules.count == b->rules.count && a->hard.count == b->hard.count;
    for (size_t i = 0; equal && i < a->hard.count; i++)
        equal = a->hard.items[i].resource == b->hard.items[i].resource &&
                a->hard.items[i].amount == b->hard.items[i].amount;
    for (size_t i = 0; equal && i < a->rules.count; i++)
        equal = rules_equal(&a->rules.items[i], &b->rules.items[i]);
    return equal;
}
