#include "queue/cluster/daemons.h"

#include <utlist.h>

#include "queue/cluster/cluster.h"

/* A pod that is too big for the empty node will never come, and must not close the node for good.
 */
static bool is_due(const struct daemon_source *source, const struct node *node)
{
    const struct shape *shape = source->shape;
    if (!shape || !node->exists ||
        (source->set.only_node && !text_equal(source->set.only_node, node->info.name)))
        return false;
    return !resources_exceed(&shape->checked, &node->info.allocatable) &&
           shape_selects_node(shape, &node->info) && !shape_barring_taint(shape, &node->info);
}

static bool has_pod_of(const struct node *node, const struct daemon_source *source)
{
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        const struct shape *shape = charge->terms.shape;
        if (text_equal(shape->spec->daemon_set, source->set.name) &&
            text_equal(shape->space->name, source->set.ns))
            return true;
    }
    return false;
}

static void settle(struct ledger *ledger, struct node *node, struct duty *duty)
{
    if (has_pod_of(node, duty->source))
        ledger_clear(ledger, &duty->charge);
    else
        ledger_set(ledger, &duty->charge,
                   &(struct charge_terms){.shape = duty->source->shape,
                                          .labels = &duty->source->set.labels,
                                          .node = node,
                                          .tentative = true,
                                          .standing = true});
}

void daemons_settle(struct ledger *ledger, struct node *node)
{
    for (struct duty *duty = node->duties; duty; duty = duty->next)
        settle(ledger, node, duty);
}

static void assign(struct ledger *ledger, const struct daemon_source *source, struct node *node)
{
    struct duty *duty;
    LL_SEARCH_SCALAR(node->duties, duty, source, source);
    if (is_due(source, node)) {
        if (!duty) {
            duty = NEW(struct duty);
            duty->source = source;
            LL_PREPEND(node->duties, duty);
        }
        settle(ledger, node, duty);
    } else if (duty) {
        ledger_clear(ledger, &duty->charge);
        LL_DELETE(node->duties, duty);
        free(duty);
    }
}

static void on_node_change(struct node *node, void *context)
{
    struct cluster *cluster = context;
    ARRAY_EACH (source, &cluster->daemons)
        assign(&cluster->ledger, *source, node);
}

/* Takes the reference to the shape. NULL ends all of its duties. */
static void reshape(struct cluster *cluster, struct daemon_source *source, struct shape *shape)
{
    struct shape *before = source->shape;
    source->shape = shape;
    if (shape != before) {
        ARRAY_EACH (node, &cluster->nodes.sorted)
            assign(&cluster->ledger, source, *node);
    }
    shape_release(cluster, before);
}

static void refresh(struct cluster *cluster, struct daemon_source *source)
{
    reshape(cluster, source,
            shape_acquire(cluster, source->set.ns, source->set.spec, SHAPE_OF_TEMPLATE, NULL));
}

void daemons_refresh(struct cluster *cluster)
{
    ARRAY_EACH (source, &cluster->daemons)
        refresh(cluster, *source);
}

/* The number of DaemonSets if there is none such. */
static size_t index_of(const struct cluster *cluster, const char *ns, const char *name)
{
    size_t index = 0;
    for (; index < cluster->daemons.count; index++) {
        const struct daemon_set *set = &cluster->daemons.items[index]->set;
        if (text_equal(set->name, name) && text_equal(set->ns, ns))
            break;
    }
    return index;
}

static void destroy(struct cluster *cluster, struct daemon_source *source)
{
    reshape(cluster, source, NULL);
    daemon_set_free(&source->set);
    free(source);
}

bool daemons_remove(struct cluster *cluster, const char *ns, const char *name)
{
    size_t index = index_of(cluster, ns, name);
    if (index == cluster->daemons.count)
        return false;
    destroy(cluster, cluster->daemons.items[index]);
    ARRAY_REMOVE(&cluster->daemons, index);
    return true;
}

/* Most events change only its status. */
static bool is_known(const struct cluster *cluster, const struct daemon_set *set)
{
    size_t index = index_of(cluster, set->ns, set->name);
    if (index == cluster->daemons.count)
        return !set->spec;
    const struct daemon_set *known = &cluster->daemons.items[index]->set;
    return set->spec && text_equal(known->spec->key, set->spec->key) &&
           labels_equal(&known->labels, &set->labels) &&
           text_equal(known->only_node, set->only_node);
}

bool daemons_put(struct cluster *cluster, struct daemon_set *set)
{
    bool changed = !is_known(cluster, set);
    if (changed)
        daemons_remove(cluster, set->ns, set->name);
    if (!changed || !set->spec) {
        daemon_set_free(set);
        return changed;
    }
    struct daemon_source *source = NEW(struct daemon_source);
    source->set = *set;
    *set = (struct daemon_set){0};
    ARRAY_PUSH(&cluster->daemons, source);
    cluster->nodes.on_change = on_node_change;
    cluster->nodes.context = cluster;
    refresh(cluster, source);
    return true;
}

void daemons_free(struct cluster *cluster)
{
    ARRAY_EACH (source, &cluster->daemons)
        destroy(cluster, *source);
    ARRAY_FREE(&cluster->daemons);
}
