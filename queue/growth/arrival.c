#include "queue/growth/arrival.h"

#include <stdlib.h>

#include "queue/growth/prospects.h"
#include "queue/growth/requests.h"
#include "queue/handoff/repair.h"
#include "queue/handoff/take_back.h"
#include "queue/pod.h"
#include "queue/slots.h"

/* Such as "2 new nodes of h100". */
static char *describe_awaited(const struct engine *engine, const struct gang *gang)
{
    struct strings groups = {0};
    struct text names = {0};
    size_t nodes = 0;
    bool *counted = xcalloc(engine->cluster.nodes.id_limit, sizeof *counted);
    ARRAY_EACH (slot, &gang->slots) {
        const struct node_group *group = prospect_group(engine, (*slot)->node);
        if (!group || counted[(*slot)->node->id])
            continue;
        counted[(*slot)->node->id] = true;
        nodes++;
        if (!strings_contain(&groups, group->name)) {
            strings_add(&groups, group->name);
            text_separate(&names, " and ");
            text_add(&names, group->name);
        }
    }
    char *awaited =
        xasprintf("%zu new node%s of %s", nodes, text_plural(nodes), text_string(&names));
    free(counted);
    text_free(&names);
    strings_free(&groups);
    return awaited;
}

char *arrival_describe(const struct engine *engine, const struct gang *gang)
{
    if (!prospects_way_of(engine, gang))
        return NULL;
    const struct node_request *request = request_of(engine, gang);
    char *awaited = describe_awaited(engine, gang);
    struct text text = {0};
    text_printf(&text, "waiting for %s", awaited);
    if (request && request->exists)
        text_printf(&text, "; ProvisioningRequest %s is %s", request->seen.name,
                    request->seen.state == PROVISIONING_PENDING ? "pending" : "granted");
    if (request && request->exists && request->seen.message)
        text_printf(&text, ": %s", request->seen.message);
    free(awaited);
    return text_take(&text);
}

/* `cause` and `detail` may be NULL. */
static void give_up(struct engine *engine, struct gang *gang, const char *cause, const char *detail)
{
    char *awaited = describe_awaited(engine, gang);
    char *message = xasprintf("%s did not come%s%s%s%s", awaited, cause ? ": " : " in time",
                              cause ? cause : "", detail ? ": " : "", detail ? detail : "");
    free(awaited);
    prospects_rest(engine, gang);
    take_back(engine, gang,
              gang->progress.phase == PHASE_BOOKED ? SETBACK_ROOM_LOST : SETBACK_NOT_BOUND,
              message);
}

/* Room that frees on the old nodes may be what a gang ahead of it has reserved. */
static bool may_take_old_room(const struct engine *engine, const struct gang *gang)
{
    const struct seniority *senior = &engine->senior;
    return !senior->exists || !engine_has_queued_gangs(engine) ||
           (gang->priority != senior->priority ? gang->priority > senior->priority
                                               : gang->progress.submitted < senior->submitted);
}

/* Nodes that were granted to another gang are not taken by one that has none coming to make up. */
static void move_to_real_nodes(struct engine *engine, struct gang *gang)
{
    const struct node_request *own = request_of(engine, gang);
    bool is_granted = own && own->exists && own->seen.state != PROVISIONING_PENDING;
    uint64_t epoch = engine->cluster.ledger.room_epoch;
    if (gang->attempt.sought_in == epoch || (!is_granted && requests_owe_nodes(engine, gang)))
        return;
    repair_leave_prospects(engine, gang,
                           may_take_old_room(engine, gang) ? 0 : gang->attempt.node_epoch);
    gang->attempt.sought_in = engine->cluster.ledger.room_epoch;
}

/* Nobody creates a bare pod again, so those wait on for their nodes. */
static instant_t deadline_of(const struct engine *engine, const struct slot *slot)
{
    const struct gang *gang = slot->gang;
    const struct node_group *group = prospect_group(engine, slot->node);
    if (group && group->provisioning_class)
        return gang->progress.admitted + group->timeout;
    if (!group || !slot->pod || !slot->pod->released || gang->workload.restraint == RESTRAINT_BARE)
        return INSTANT_NEVER;
    const struct role_info *role = &gang->workload.roles.items[slot->role];
    return (role->comes_later || role->goes_last ? slot->since : gang->progress.phase_since) +
           group->timeout;
}

static bool meets_deadline(struct engine *engine, struct gang *gang)
{
    instant_t deadline = INSTANT_NEVER;
    ARRAY_EACH (slot, &gang->slots)
        deadline = MIN_OF(deadline, deadline_of(engine, *slot));
    if (engine->now < deadline) {
        gang_wake_at(engine, gang, deadline);
        gang_stay_watchful(engine, gang);
        return true;
    }
    const struct node_request *request = request_of(engine, gang);
    give_up(engine, gang, NULL, request ? request->seen.message : NULL);
    return false;
}

static void await_request(struct engine *engine, struct gang *gang)
{
    const struct node_request *request = request_make(engine, gang);
    if (request->outbox.refusal)
        give_up(engine, gang, "its ProvisioningRequest was refused", request->outbox.refusal);
    else if (request->was_seen && !request->exists)
        give_up(engine, gang, "its ProvisioningRequest was deleted", NULL);
    else if (request->exists && request->seen.state == PROVISIONING_FAILED)
        give_up(engine, gang, "its ProvisioningRequest failed", request->seen.message);
    else if (request->exists && request->seen.state == PROVISIONING_EXPIRED)
        give_up(engine, gang, "its ProvisioningRequest expired", request->seen.message);
}

bool arrival_advance(struct engine *engine, struct gang *gang)
{
    const struct node_group *way = prospects_way_of(engine, gang);
    if (!way)
        return true;
    move_to_real_nodes(engine, gang);
    if (!way->provisioning_class || gang->progress.phase != PHASE_BOOKED)
        return !prospects_way_of(engine, gang) || meets_deadline(engine, gang);

    gang->progress.phase_since = engine->now;
    if (gang_waits_gated(gang))
        slots_settle(engine, gang);
    if (!keep_or_withdraw(engine, gang))
        return false;
    gang->attempt.awaits_turn = prospects_way_of(engine, gang) != NULL;
    if (!gang->attempt.awaits_turn) {
        gang->progress.admitted = engine->now;
        gang->unsaved = true;
        return true;
    }
    if (meets_deadline(engine, gang))
        await_request(engine, gang);
    return false;
}
