/*
 * Claims that wait for their first pod. As the scheduler does, each in order of size takes the
 * smallest spare volume that suits it, or else must have one made for the node. Pods that are on
 * their way to the same node choose first.
 */
#include <utlist.h>

#include "queue/placement/filter.h"

struct supply {
    struct storage *storage;
    const struct node *node;
    ARRAY(const struct volume *) taken;
    ARRAY(const struct volume_claim *) served;
};

static bool is_set_aside_for(const struct volume *volume, const struct volume_claim *claim)
{
    return claim && text_equal(volume->claim_name, claim->name) &&
           text_equal(volume->claim_ns, claim->ns) &&
           (!volume->claim_uid || text_equal(volume->claim_uid, claim->uid));
}

static bool suits(const struct supply *supply, const struct volume *volume,
                  const struct mount *mount)
{
    const struct volume_request *request = mount->request;
    if (!text_equal(volume->storage_class, mount->storage_class->name) ||
        volume->size < request->size || volume->is_block != request->is_block)
        return false;
    if (volume->claim_name)
        return is_set_aside_for(volume, mount->claim);
    ARRAY_EACH (taken, &supply->taken) {
        if (*taken == volume)
            return false;
    }
    return !(request->access_modes & ~volume->access_modes) &&
           selector_matches(&request->selector, &volume->labels) &&
           volume_reaches(volume, &supply->node->info);
}

/* The better of `best` and those filed under the host. One that is set aside beats all others. */
static const struct volume *best_under(const struct supply *supply, const char *host,
                                       const struct mount *mount, const struct volume *best)
{
    struct storage *storage = supply->storage;
    for (size_t i = storage_first_spare(storage, host);
         i < storage->spares.count && text_equal(storage->spares.items[i].name, host); i++) {
        const struct volume *volume = storage->spares.items[i].volume;
        if (suits(supply, volume, mount) &&
            (!best || (!best->claim_name && (volume->claim_name || volume->size < best->size))))
            best = volume;
    }
    return best;
}

static bool take_spare(struct supply *supply, const struct mount *mount)
{
    const struct node_info *node = &supply->node->info;
    const char *host = labels_get(&node->labels, HOSTNAME_LABEL);
    const struct volume *best = best_under(supply, "", mount, NULL);
    if (host)
        best = best_under(supply, host, mount, best);
    if (!best || !volume_reaches(best, node))
        return false;
    ARRAY_PUSH(&supply->taken, best);
    return true;
}

static bool serve(struct supply *supply, const struct mount *mount)
{
    const struct node_info *node = &supply->node->info;
    const char *selected = mount->claim ? mount->claim->selected_node : NULL;
    ARRAY_EACH (served, &supply->served) {
        if (*served == mount->claim)
            return true;
    }
    bool can_be_made = mount->storage_class->driver &&
                       node_terms_match(&mount->storage_class->allowed_nodes, node);
    bool found = selected ? text_equal(selected, node->name) && can_be_made
                          : take_spare(supply, mount) || can_be_made;
    if (found && mount->claim)
        ARRAY_PUSH(&supply->served, mount->claim);
    return found;
}

static int compare_sizes(const void *left, const void *right)
{
    const struct mount *a = left;
    const struct mount *b = right;
    if (a->request->size != b->request->size)
        return a->request->size < b->request->size ? -1 : 1;
    return a->next < b->next ? -1 : 1;
}

/* Returns the name of a claim that gets no volume, or NULL. */
static const char *serve_pod(struct supply *supply, const struct shape *shape)
{
    ARRAY(struct mount) waiting = {0};
    for (struct mount mount = {0}; mounts_next(supply->storage, shape, &mount);) {
        if (mount.state == MOUNT_AWAITS_POD)
            ARRAY_PUSH(&waiting, mount);
    }
    ARRAY_SORT(&waiting, compare_sizes);
    const char *unserved = NULL;
    ARRAY_EACH (mount, &waiting) {
        if (!serve(supply, mount) && !unserved)
            unserved = mount->name;
    }
    ARRAY_FREE(&waiting);
    return unserved;
}

static bool has_waiting_claim(const struct fit_query *query)
{
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, query->shape, &mount);) {
        if (mount.state == MOUNT_AWAITS_POD)
            return true;
    }
    return false;
}

static const char *culprit(const struct fit_query *query, const struct node *node)
{
    struct supply supply = {.storage = &query->cluster->storage, .node = node};
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        const struct charge_terms *terms = &charge->terms;
        bool is_bound = terms->claim == CLAIM_POD && !terms->tentative;
        if (!is_bound && counts_in_view(terms, query->view))
            serve_pod(&supply, terms->shape);
    }
    const char *unserved = serve_pod(&supply, query->shape);
    ARRAY_FREE(&supply.taken);
    ARRAY_FREE(&supply.served);
    return unserved;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !pod_has_claims(&query->shape->spec->volumes) || !has_waiting_claim(query) ||
           !culprit(query, node);
}

const struct filter filter_volume_supply = {
    .cause = "without a volume for claim",
    .scope = FILTER_CHANGING,
    .plugin = PLUGIN_VOLUME_BINDING,
    .allows = allows,
    .minds_pods = has_waiting_claim,
    .culprit = culprit,
};
