#include "quota/pod_resources.h"

enum side {
    REQUESTS,
    LIMITS,
};

static const struct resources *side_of(const struct requests_and_limits *amounts, enum side side)
{
    return side == REQUESTS ? &amounts->requests : &amounts->limits;
}

static bool is_cpu_or_memory(const struct resource *resource)
{
    return resource->is_cpu || text_equal(resource->name, "memory");
}

static bool counts_at_pod_level(const struct resource *resource)
{
    return is_cpu_or_memory(resource) || resource->is_huge_pages;
}

/*
 * The most that the containers need at any one time. Each init container runs alone, beside the
 * sidecars that are listed before it; then the sidecars run beside all the app containers.
 */
static struct resources containers_peak(const struct pod_resources *pod, enum side side)
{
    struct resources running = {0};
    struct resources starting = {0};
    ARRAY_EACH (container, &pod->containers) {
        const struct resources *own = side_of(&container->amounts, side);
        if (container->kind == CONTAINER_APP)
            continue;
        resources_add(&running, own, 1);
        resources_raise(&starting, &running);
        if (container->kind == CONTAINER_INIT)
            resources_add(&running, own, -1);
    }
    ARRAY_EACH (container, &pod->containers) {
        if (container->kind == CONTAINER_APP)
            resources_add(&running, side_of(&container->amounts, side), 1);
    }
    resources_raise(&running, &starting);
    resources_free(&starting);
    return running;
}

static struct resources total_before_overhead(const struct pod_resources *pod, enum side side)
{
    struct resources total = containers_peak(pod, side);
    ARRAY_EACH (entry, side_of(&pod->pod_level, side)) {
        if (counts_at_pod_level(entry->resource))
            resources_set(&total, entry->resource, entry->amount);
    }
    return total;
}

struct resources pod_requests(const struct pod_resources *pod)
{
    struct resources total = total_before_overhead(pod, REQUESTS);
    resources_add(&total, &pod->overhead, 1);
    return total;
}

struct resources pod_limits(const struct pod_resources *pod)
{
    struct resources total = total_before_overhead(pod, LIMITS);
    /* A limit of zero is no limit, and overhead does not make it one. */
    ARRAY_EACH (entry, &total) {
        if (entry->amount)
            entry->amount += resources_get(&pod->overhead, entry->resource);
    }
    return total;
}

bool pod_has_own_resources(const struct pod_resources *pod)
{
    for (enum side side = REQUESTS; side <= LIMITS; side++) {
        ARRAY_EACH (entry, side_of(&pod->pod_level, side)) {
            if (counts_at_pod_level(entry->resource))
                return true;
        }
    }
    return false;
}

static struct requests_and_limits amounts_copy(const struct requests_and_limits *amounts)
{
    return (struct requests_and_limits){resources_copy(&amounts->requests),
                                        resources_copy(&amounts->limits)};
}

/* Huge pages cannot be overcommitted, so a pod's own limit must cover its containers'. */
static void default_pod_level_limits(struct pod_resources *pod)
{
    struct requests_and_limits *own = &pod->pod_level;
    struct resources peak = containers_peak(pod, LIMITS);
    ARRAY_EACH (entry, &peak) {
        if (entry->resource->is_huge_pages && !resources_has(&own->requests, entry->resource) &&
            !resources_has(&own->limits, entry->resource))
            resources_set(&own->limits, entry->resource, entry->amount);
    }
    resources_free(&peak);
}

/* A pod with limits of its own requests what its containers do, or failing that its limit. */
static void default_pod_level_requests(struct pod_resources *pod)
{
    struct requests_and_limits *own = &pod->pod_level;
    struct resources peak = containers_peak(pod, REQUESTS);
    ARRAY_EACH (entry, &peak) {
        if (is_cpu_or_memory(entry->resource) && !resources_has(&own->requests, entry->resource))
            resources_set(&own->requests, entry->resource, entry->amount);
    }
    resources_fill(&own->requests, &own->limits);
    resources_free(&peak);
}

struct pod_resources pod_resources_with_defaults(const struct pod_resources *from_template,
                                                 const struct requests_and_limits *defaults,
                                                 const struct resources *overhead)
{
    struct pod_resources pod = {
        .pod_level = amounts_copy(&from_template->pod_level),
        .overhead = resources_copy(overhead ? overhead : &from_template->overhead),
    };
    ARRAY_EACH (container, &from_template->containers) {
        struct container_resources copy = {container->kind, amounts_copy(&container->amounts)};
        resources_fill(&copy.amounts.requests, &copy.amounts.limits);
        ARRAY_PUSH(&pod.containers, copy);
    }
    if (pod_has_own_resources(&pod))
        default_pod_level_limits(&pod);
    if (pod.pod_level.limits.count)
        default_pod_level_requests(&pod);
    ARRAY_EACH (container, &pod.containers) {
        resources_fill(&container->amounts.requests, &defaults->requests);
        resources_fill(&container->amounts.limits, &defaults->limits);
    }
    return pod;
}

static bool claims_cpu_or_memory(const struct requests_and_limits *amounts)
{
    for (enum side side = REQUESTS; side <= LIMITS; side++) {
        ARRAY_EACH (entry, side_of(amounts, side)) {
            if (entry->amount > 0 && is_cpu_or_memory(entry->resource))
                return true;
        }
    }
    return false;
}

bool pod_is_best_effort(const struct pod_resources *pod)
{
    if (pod_has_own_resources(pod))
        return !claims_cpu_or_memory(&pod->pod_level);
    ARRAY_EACH (container, &pod->containers) {
        if (claims_cpu_or_memory(&container->amounts))
            return false;
    }
    return true;
}

void requests_and_limits_free(struct requests_and_limits *amounts)
{
    resources_free(&amounts->requests);
    resources_free(&amounts->limits);
}

void pod_resources_free(struct pod_resources *pod)
{
    ARRAY_EACH (container, &pod->containers)
        requests_and_limits_free(&container->amounts);
    ARRAY_FREE(&pod->containers);
    requests_and_limits_free(&pod->pod_level);
    resources_free(&pod->overhead);
}
