#include "queue/device_events.h"

#include <utlist.h>

#include "queue/cluster/assessment.h"
#include "queue/line.h"

static void wake_bookers(struct engine *engine)
{
    const struct charge *charge;
    DL_FOREACH2 (engine->cluster.ledger.bookings, charge, next_booking) {
        if (charge->terms.shape->claims.count)
            gang_wake(engine, charge->terms.booker);
    }
    engine->changed = true;
}

static void supply_changed(struct engine *engine)
{
    wake_bookers(engine);
    ledger_limits_changed(&engine->cluster.ledger);
}

void engine_set_devices_unseen(struct engine *engine, bool unseen)
{
    struct stock *stock = &engine->cluster.stock;
    if (stock->is_unseen == unseen)
        return;
    stock->is_unseen = unseen;
    stock->odd_epoch++;
    supply_changed(engine);
}

void engine_put_device_class(struct engine *engine, struct device_class *class)
{
    stock_put_class(&engine->cluster, class);
    supply_changed(engine);
}

void engine_remove_device_class(struct engine *engine, const char *name)
{
    stock_remove_class(&engine->cluster, name);
    supply_changed(engine);
}

void engine_put_device_slice(struct engine *engine, struct device_slice *slice)
{
    stock_put_slice(&engine->cluster, slice);
    supply_changed(engine);
}

void engine_remove_device_slice(struct engine *engine, const char *name)
{
    stock_remove_slice(&engine->cluster, name);
    supply_changed(engine);
}

/* A NULL name stands for any. */
static bool names(const struct pod_spec *spec, const char *name)
{
    ARRAY_EACH (entry, &spec->claims) {
        if (!name || text_equal(entry->source, name))
            return true;
    }
    return false;
}

static bool gang_names(const struct gang *gang, const char *name)
{
    ARRAY_EACH (role, &gang->workload.roles) {
        if (names(role->spec, name))
            return true;
    }
    return false;
}

static void reshape_gangs(struct engine *engine, const struct line *line, const char *name)
{
    struct gang_list gangs = line_list_gangs(line);
    ARRAY_EACH (gang, &gangs) {
        if (gang_names(*gang, name))
            gang_refresh(engine, *gang);
    }
    ARRAY_FREE(&gangs);
}

/* Finds the shapes again of all that name this claim or template. */
static void reshape(struct engine *engine, const struct space *space, const char *name)
{
    bool is_named = false;
    for (const struct shape *shape = space->shapes; shape; shape = shape->hh.next)
        is_named = is_named || names(shape->spec, name);
    if (!is_named)
        return;
    for (const struct claimant *each = engine->cluster.claims.claimants; each;
         each = each->hh.next) {
        struct pod *pod = pod_find(engine, each->uid);
        if (pod && pod->shape->space == space && names(pod->info.spec, name))
            pod_reshape(engine, pod);
    }
    const struct line *line = line_find(engine, space->name);
    if (line)
        reshape_gangs(engine, line, name);
    daemons_refresh(&engine->cluster);
    supply_changed(engine);
}

void engine_put_claim_template(struct engine *engine, struct claim_template *template)
{
    struct space *space = space_acquire(&engine->cluster, template->ns);
    char *name = xstrdup(template->name);
    claims_put_template(&engine->cluster, template);
    reshape(engine, space, name);
    free(name);
    space_release(&engine->cluster, space);
}

void engine_remove_claim_template(struct engine *engine, const char *ns, const char *name)
{
    struct space *space = space_acquire(&engine->cluster, ns);
    claims_remove_template(&engine->cluster, ns, name);
    reshape(engine, space, name);
    space_release(&engine->cluster, space);
}

/* What the rest of the engine has made of a claim. Zeroed for one that does not exist. */
struct claim_state {
    uint64_t order;
    bool is_allocated;
    bool stands;
    bool deleting;
    char *owner;
};

static struct claim_state state_of(const struct engine *engine, const char *ns, const char *name)
{
    const struct held_claim *claim = claims_find(&engine->cluster.claims, ns, name);
    if (!claim)
        return (struct claim_state){0};
    return (struct claim_state){claim->order->number, claim->info.is_allocated,
                                claim_holds_devices(claim, VIEW_STANDING), claim->info.deleting,
                                xstrdup(claim->info.owner)};
}

static void follow_named_claim(struct engine *engine, const struct space *space, const char *name,
                               const struct claim_state *before, const struct claim_state *after)
{
    if (before->order != after->order) {
        reshape(engine, space, name);
    } else if (before->is_allocated != after->is_allocated || before->deleting != after->deleting) {
        for (struct shape *shape = space->shapes; shape; shape = shape->hh.next) {
            if (names(shape->spec, name))
                shape_assess(&engine->cluster, shape);
        }
    } else {
        return;
    }
    supply_changed(engine);
}

/* `claim` is NULL to remove it. */
static void change_claim(struct engine *engine, struct space *space, const char *name,
                         struct device_claim *claim)
{
    struct cluster *cluster = &engine->cluster;
    struct claim_state before = state_of(engine, space->name, name);
    if (claim)
        claims_put(cluster, claim);
    else
        claims_remove(cluster, space->name, name);
    struct claim_state after = state_of(engine, space->name, name);

    struct pod *owner = after.owner ? pod_find(engine, after.owner) : NULL;
    if (owner && before.order != after.order)
        pod_reshape(engine, owner);
    if (!before.owner && !after.owner)
        follow_named_claim(engine, space, name, &before, &after);
    if (before.stands || after.stands)
        ledger_limits_changed(&cluster->ledger);
    else if (before.is_allocated || after.is_allocated)
        ledger_room_may_have_freed(&cluster->ledger);
    wake_bookers(engine);
    free(before.owner);
    free(after.owner);
    space_release(cluster, space);
}

void engine_put_device_claim(struct engine *engine, struct device_claim *claim)
{
    char *name = xstrdup(claim->name);
    change_claim(engine, space_acquire(&engine->cluster, claim->ns), name, claim);
    free(name);
}

void engine_remove_device_claim(struct engine *engine, const char *ns, const char *name)
{
    change_claim(engine, space_acquire(&engine->cluster, ns), name, NULL);
}

bool engine_knows_claim(const struct engine *engine, const char *ns, const char *name)
{
    return claims_find(&engine->cluster.claims, ns, name) != NULL;
}

bool engine_knows_claim_template(const struct engine *engine, const char *ns, const char *name)
{
    return claims_template(&engine->cluster.claims, ns, name) != NULL;
}

static bool some_order_asks_for_all(const struct claims *claims)
{
    for (const struct device_order *order = claims->orders; order; order = order->hh.next) {
        if (order->asks_for_all)
            return true;
    }
    return false;
}

void engine_follow_devices(struct engine *engine)
{
    struct cluster *cluster = &engine->cluster;
    struct claims *claims = &cluster->claims;
    if (claims->most_epoch != cluster->stock.most_epoch && some_order_asks_for_all(claims)) {
        for (const struct space *space = cluster->spaces; space; space = space->hh.next)
            reshape(engine, space, NULL);
    }
    if (claims->odd_epoch != cluster->stock.odd_epoch && claims->shapes)
        cluster_assess(cluster);
    claims->most_epoch = cluster->stock.most_epoch;
    claims->odd_epoch = cluster->stock.odd_epoch;
}
