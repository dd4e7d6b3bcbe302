#include "queue/devices/claims.h"

#include <assert.h>

#include "queue/cluster/cluster.h"

struct held_template {
    char *key;
    struct device_order *order;
    UT_hash_handle hh;
};

static char *key_of(const char *ns, const char *name)
{
    return xasprintf("%s/%s", ns, name);
}

struct claimant *claimant_acquire(struct claims *claims, const char *uid)
{
    struct claimant *claimant;
    HASH_FIND_STR(claims->claimants, uid, claimant);
    if (!claimant) {
        claimant = NEW(struct claimant);
        claimant->uid = xstrdup(uid);
        HASH_ADD_KEYPTR(hh, claims->claimants, claimant->uid, strlen(uid), claimant);
    }
    claimant->references++;
    return claimant;
}

void claimant_release(struct claims *claims, struct claimant *claimant)
{
    if (!claimant || --claimant->references)
        return;
    assert(claims->claimants);
    HASH_DEL(claims->claimants, claimant);
    ARRAY_FREE(&claimant->claims);
    free(claimant->uid);
    free(claimant);
}

static struct held_claim *find_held(const struct claims *claims, const char *ns, const char *name)
{
    char *key = key_of(ns, name);
    struct held_claim *held;
    HASH_FIND_STR(claims->held, key, held);
    free(key);
    return held;
}

const struct held_claim *claims_find(const struct claims *claims, const char *ns, const char *name)
{
    return find_held(claims, ns, name);
}

/* A claim from a template comes and goes with its pod, and is charged with that. */
static void count_in_space(const struct held_claim *held, int64_t sign)
{
    if (held->info.owner)
        return;
    struct resources cost = {0};
    claim_spec_add_quota_cost(&cost, &held->order->spec);
    resources_add(&held->space->named_claims_cost, &cost, sign);
    resources_free(&cost);
}

#define REMOVE_ITEM(array, item)                                                                   \
    do {                                                                                           \
        size_t index_ = 0;                                                                         \
        while ((array)->items[index_] != (item))                                                   \
            index_++;                                                                              \
        ARRAY_REMOVE(array, index_);                                                               \
    } while (0)

static void destroy(struct cluster *cluster, struct held_claim *held)
{
    assert(cluster->claims.held);
    HASH_DEL(cluster->claims.held, held);
    ARRAY_EACH (claimant, &held->claimants) {
        REMOVE_ITEM(&(*claimant)->claims, held);
        claimant_release(&cluster->claims, *claimant);
    }
    ARRAY_EACH (tag, &held->tags) {
        REMOVE_ITEM(&(*tag)->claims, held);
        tag_release(&cluster->stock, *tag);
    }
    count_in_space(held, -1);
    if (held->order->claim == held)
        held->order->claim = NULL;
    order_release(cluster, held->order);
    space_release(cluster, held->space);
    ARRAY_FREE(&held->claimants);
    ARRAY_FREE(&held->tags);
    device_claim_free(&held->info);
    free(held->key);
    free(held);
}

static void add_claimant(struct claims *claims, struct held_claim *held, const char *uid)
{
    struct claimant *claimant = claimant_acquire(claims, uid);
    ARRAY_PUSH(&held->claimants, claimant);
    ARRAY_PUSH(&claimant->claims, held);
}

void claims_put(struct cluster *cluster, struct device_claim *claim)
{
    struct claims *claims = &cluster->claims;
    struct held_claim *before = find_held(claims, claim->ns, claim->name);
    struct held_claim *held = NEW(struct held_claim);
    held->key = key_of(claim->ns, claim->name);
    held->space = space_acquire(cluster, claim->ns);
    held->order = order_acquire(cluster, &claim->spec, claim->owner ? NULL : held->key);
    held->info = *claim;
    *claim = (struct device_claim){0};
    if (!held->info.owner)
        held->order->claim = held;
    else if (!strings_contain(&held->info.pods, held->info.owner))
        add_claimant(claims, held, held->info.owner);
    ARRAY_EACH (uid, &held->info.pods)
        add_claimant(claims, held, *uid);
    ARRAY_EACH (path, &held->info.devices) {
        struct device_tag *tag = tag_acquire(&cluster->stock, *path);
        ARRAY_PUSH(&held->tags, tag);
        ARRAY_PUSH(&tag->claims, held);
    }
    count_in_space(held, 1);
    /* Only now, so that its claimants are not forgotten in between. */
    if (before)
        destroy(cluster, before);
    HASH_ADD_KEYPTR(hh, claims->held, held->key, strlen(held->key), held);
}

void claims_remove(struct cluster *cluster, const char *ns, const char *name)
{
    struct held_claim *held = find_held(&cluster->claims, ns, name);
    if (held)
        destroy(cluster, held);
}

static struct held_template *find_template(const struct claims *claims, const char *ns,
                                           const char *name)
{
    char *key = key_of(ns, name);
    struct held_template *held;
    HASH_FIND_STR(claims->templates, key, held);
    free(key);
    return held;
}

struct device_order *claims_template(const struct claims *claims, const char *ns, const char *name)
{
    const struct held_template *template = find_template(claims, ns, name);
    return template ? template->order : NULL;
}

static void destroy_template(struct cluster *cluster, struct held_template *held)
{
    if (!held)
        return;
    assert(cluster->claims.templates);
    HASH_DEL(cluster->claims.templates, held);
    order_release(cluster, held->order);
    free(held->key);
    free(held);
}

void claims_remove_template(struct cluster *cluster, const char *ns, const char *name)
{
    destroy_template(cluster, find_template(&cluster->claims, ns, name));
}

void claims_put_template(struct cluster *cluster, struct claim_template *template)
{
    struct held_template *held = NEW(struct held_template);
    held->key = key_of(template->ns, template->name);
    held->order = order_acquire(cluster, &template->spec, NULL);
    claims_remove_template(cluster, template->ns, template->name);
    HASH_ADD_KEYPTR(hh, cluster->claims.templates, held->key, strlen(held->key), held);
    claim_template_free(template);
}

void claims_free(struct cluster *cluster)
{
    while (cluster->claims.held)
        destroy(cluster, cluster->claims.held);
    while (cluster->claims.templates)
        destroy_template(cluster, cluster->claims.templates);
}

const struct held_claim *claimant_own_claim(const struct claimant *claimant,
                                            const struct pod_claim *entry)
{
    for (size_t i = 0; claimant && i < claimant->claims.count; i++) {
        const struct device_claim *info = &claimant->claims.items[i]->info;
        if (text_equal(info->entry, entry->name) && text_equal(info->owner, claimant->uid))
            return claimant->claims.items[i];
    }
    return NULL;
}

struct device_order *claims_order_for(const struct claims *claims, const char *ns,
                                      const struct pod_claim *entry,
                                      const struct claimant *claimant)
{
    if (!entry->is_template) {
        const struct held_claim *named = find_held(claims, ns, entry->source);
        return named && !named->info.owner ? named->order : NULL;
    }
    const struct held_claim *own = claimant_own_claim(claimant, entry);
    return own ? own->order : claims_template(claims, ns, entry->source);
}

/* Nothing that ends with a pod will free it. */
static bool is_kept_for_good(const struct held_claim *claim)
{
    return claim->info.has_other_users || !claim->claimants.count;
}

bool claim_holds_devices(const struct held_claim *claim, enum view view)
{
    if (!claim->info.is_allocated)
        return false;
    ARRAY_EACH (each, &claim->claimants) {
        const struct claimant *claimant = *each;
        /* The scheduler allocates before it binds, and the watches need not keep in step. */
        bool is_on_its_way = !claimant->is_placed && !claimant->has_ended;
        if (claimant->placed[view] || (is_on_its_way && view == VIEW_NOW))
            return true;
    }
    return is_kept_for_good(claim);
}

bool claim_lingers(const struct held_claim *claim)
{
    ARRAY_EACH (claimant, &claim->claimants) {
        if (!(*claimant)->has_ended)
            return false;
    }
    return claim->info.is_allocated && !is_kept_for_good(claim);
}
