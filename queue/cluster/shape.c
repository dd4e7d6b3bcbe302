#include "queue/cluster/shape.h"

#include <assert.h>
#include <inttypes.h>

#include "queue/cluster/assessment.h"
#include "queue/cluster/census.h"
#include "queue/cluster/habitat.h"
#include "queue/devices/shape_claims.h"

static void add_runtime_class(struct shape *shape, const struct runtime_class *runtime)
{
    tolerations_append(&shape->tolerations, &runtime->tolerations);
    for (struct label label = {0}; labels_next(&runtime->node_selector, &label);) {
        const char *own = labels_get(&shape->node_selector, label.key);
        if (own && !text_equal(own, label.value) && !shape->problem)
            shape->problem = xasprintf("nodeSelector %s=%s conflicts with RuntimeClass %s",
                                       label.key, own, runtime->name);
        labels_set(&shape->node_selector, label.key, label.value);
    }
}

static void resolve_priority(struct shape *shape, const struct cluster *cluster)
{
    const char *name = shape->spec->priority_class;
    const struct priority_class *priority = cluster_priority_class(cluster, name);
    if (priority) {
        replace_string(&shape->priority_class, priority->name);
        shape->priority = priority->value;
    } else if (name && !shape->problem) {
        shape->problem = xasprintf("PriorityClass \"%s\" does not exist", name);
    }
}

static void resolve_template(struct shape *shape, const struct cluster *cluster)
{
    const char *runtime_name = shape->spec->runtime_class;
    const struct runtime_class *runtime = cluster_runtime_class(cluster, runtime_name);
    if (runtime)
        add_runtime_class(shape, runtime);
    else if (runtime_name)
        shape->problem = xasprintf("RuntimeClass \"%s\" does not exist", runtime_name);
    resolve_priority(shape, cluster);

    struct requests_and_limits defaults = {0};
    ARRAY_EACH (range, &shape->space->limit_ranges) {
        resources_fill(&defaults.requests, &range->defaults.requests);
        resources_fill(&defaults.limits, &range->defaults.limits);
    }
    shape->resources = pod_resources_with_defaults(&shape->spec->resources, &defaults,
                                                   runtime ? &runtime->overhead : NULL);
    requests_and_limits_free(&defaults);
}

static void measure(struct shape *shape, const struct pod_resources *resources)
{
    shape->request = pod_requests(resources);
    resources_round_up(&shape->request);
    resources_set(&shape->request, resource_named("pods"), AMOUNT_UNIT);
    shape->quota_cost = pod_quota_cost(resources);
    shape->traits = (struct quota_traits){
        .priority_class = shape->priority_class,
        .terminating = shape->spec->has_deadline,
        .best_effort = pod_is_best_effort(resources),
        .cross_namespace_affinity = shape->spec->cross_namespace_affinity,
    };
}

static struct shape *shape_create(struct cluster *cluster, struct space *space,
                                  struct pod_spec *spec, enum shape_source source,
                                  const struct claimant *claimant)
{
    struct shape *shape = NEW(struct shape);
    shape->space = space;
    shape->spec = pod_spec_retain(spec);
    shape->node_selector = labels_copy(&spec->node_selector);
    tolerations_append(&shape->tolerations, &spec->tolerations);
    shape->priority_class = xstrdup(spec->priority_class);
    shape->priority = spec->priority;
    shape->references = 1;
    if (source == SHAPE_OF_TEMPLATE)
        resolve_template(shape, cluster);
    measure(shape, source == SHAPE_OF_TEMPLATE ? &shape->resources : &spec->resources);
    shape_claims_resolve(cluster, shape, claimant);
    shape_assess(cluster, shape);
    label_keys_add(cluster, &spec->rules);
    cluster->storage.users += pod_has_claims(&spec->volumes);
    return shape;
}

static struct shape *acquire(struct cluster *cluster, const char *ns, struct pod_spec *spec,
                             enum shape_source source, const char *ranked_as,
                             const struct claimant *claimant)
{
    struct space *space = space_acquire(cluster, ns);
    uint64_t defaults = source == SHAPE_OF_TEMPLATE ? space->defaults_epoch + 1 : 0;
    struct text claims = {0};
    shape_claims_add_key(&claims, cluster, ns, spec, claimant);
    char *key = xasprintf("%s%" PRIu64 " %s %s", text_string(&claims), defaults,
                          ranked_as ? ranked_as : "", spec->key);
    text_free(&claims);
    struct shape *shape;
    HASH_FIND_STR(space->shapes, key, shape);
    if (shape) {
        free(key);
        space_release(cluster, space);
        return shape_retain(shape);
    }
    shape = shape_create(cluster, space, spec, source, claimant);
    shape->ranked_as = xstrdup(ranked_as);
    shape->key = key;
    HASH_ADD_KEYPTR(hh, space->shapes, key, strlen(key), shape);
    return shape;
}

struct shape *shape_acquire(struct cluster *cluster, const char *ns, struct pod_spec *spec,
                            enum shape_source source, const char *ranked_as)
{
    return acquire(cluster, ns, spec, source, ranked_as, NULL);
}

struct shape *shape_acquire_for_pod(struct cluster *cluster, const char *ns, struct pod_spec *spec,
                                    const char *ranked_as, const struct claimant *claimant)
{
    return acquire(cluster, ns, spec, SHAPE_OF_POD, ranked_as, claimant);
}

struct shape *shape_retain(struct shape *shape)
{
    shape->references++;
    return shape;
}

void shape_release(struct cluster *cluster, struct shape *shape)
{
    if (!shape || --shape->references)
        return;
    assert(shape->space->shapes && !shape->tally.pods && !shape->tally.promised);
    censuses_forget(&cluster->ledger, shape);
    label_keys_remove(cluster, &shape->spec->rules);
    cluster->ledger.awaiting_company -= shape->awaits_company;
    cluster->storage.users -= pod_has_claims(&shape->spec->volumes);
    shape_claims_release(cluster, shape);
    HASH_DEL(shape->space->shapes, shape);
    space_release(cluster, shape->space);
    pod_spec_release(shape->spec);
    pod_resources_free(&shape->resources);
    resources_free(&shape->request);
    resources_free(&shape->checked);
    resources_free(&shape->quota_cost);
    labels_free(&shape->node_selector);
    labels_free(&shape->latest_labels);
    tolerations_free(&shape->tolerations);
    habitat_forget(cluster, shape);
    free(shape->priority_class);
    free(shape->ranked_as);
    free(shape->problem);
    free(shape->unverified);
    free(shape->key);
    free(shape);
}

bool shape_selects_node(const struct shape *shape, const struct node_info *node)
{
    return labels_include(&node->labels, &shape->node_selector) &&
           node_terms_match(&shape->spec->required_nodes, node);
}

const struct taint *shape_barring_taint(const struct shape *shape, const struct node_info *node)
{
    ARRAY_EACH (taint, &node->taints) {
        if (!tolerations_allow(&shape->tolerations, taint))
            return taint;
    }
    return NULL;
}

bool shape_is_covered(const struct shape *shape, const struct resource_quota *quota)
{
    struct quota_traits as_ranked = shape->traits;
    as_ranked.priority_class = shape->ranked_as;
    return resource_quota_covers(quota, &shape->traits) ||
           (shape->ranked_as && resource_quota_covers(quota, &as_ranked));
}

const struct pod_resources *shape_resources(const struct shape *shape)
{
    return shape->resources.containers.count ? &shape->resources : &shape->spec->resources;
}

bool shape_asks_for_more(const struct shape *shape, const struct shape *than)
{
    return resources_exceed(&shape->request, &than->request);
}

void shape_add_request(struct resources *total, const struct shape *shape, uint32_t count)
{
    const struct resource *pods = resource_named("pods");
    ARRAY_EACH (entry, &shape->request) {
        if (entry->resource != pods && entry->amount && count)
            resources_set(total, entry->resource,
                          resources_get(total, entry->resource) + entry->amount * count);
    }
}
