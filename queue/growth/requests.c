#include "queue/growth/requests.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "queue/growth/prospects.h"
#include "queue/handoff/handles.h"
#include "queue/roles.h"
#include "queue/slots.h"
#include "queue/suitability.h"

struct request_name {
    char text[32];
};

/* A failed request is final, so each attempt has another. */
static struct request_name name_for(const struct gang *gang)
{
    struct request_name name;
    snprintf(name.text, sizeof name.text, "%u", gang->progress.evictions);
    uint64_t hash = text_hash(text_hash(TEXT_HASH_START, gang->workload.uid), name.text);
    ARRAY_EACH (role, &gang->workload.roles) {
        snprintf(name.text, sizeof name.text, "%u", role->width);
        hash = text_hash(text_hash(hash, role->spec->key), name.text);
    }
    snprintf(name.text, sizeof name.text, "muster-%016" PRIx64, hash);
    return name;
}

static struct node_request *find(const struct engine *engine, const char *ns, const char *name)
{
    ARRAY_EACH (request, &engine->requests) {
        const struct provisioning *seen = &(*request)->seen;
        if (text_equal(seen->name, name) && text_equal(seen->ns, ns))
            return *request;
    }
    return NULL;
}

static struct node_request *obtain(struct engine *engine, const char *ns, const char *name)
{
    struct node_request *request = find(engine, ns, name);
    if (!request) {
        request = NEW(struct node_request);
        request->seen = (struct provisioning){.ns = xstrdup(ns), .name = xstrdup(name)};
        ARRAY_PUSH(&engine->requests, request);
    }
    return request;
}

static void destroy(struct node_request *request)
{
    provisioning_free(&request->seen);
    outbox_free(&request->outbox);
    free(request);
}

static struct gang *gang_of(const struct engine *engine, const struct node_request *request)
{
    return request->seen.gang ? gang_find(engine, request->seen.gang) : NULL;
}

static void note_news(struct engine *engine, const struct node_request *request)
{
    struct gang *gang = gang_of(engine, request);
    if (gang)
        gang_wake(engine, gang);
    engine->changed = true;
}

void engine_put_provisioning(struct engine *engine, struct provisioning *provisioning)
{
    struct node_request *request = obtain(engine, provisioning->ns, provisioning->name);
    provisioning_free(&request->seen);
    request->seen = *provisioning;
    request->exists = true;
    *provisioning = (struct provisioning){0};
    note_news(engine, request);
}

void engine_remove_provisioning(struct engine *engine, const char *ns, const char *name)
{
    struct node_request *request = find(engine, ns, name);
    if (!request)
        return;
    request->exists = false;
    note_news(engine, request);
}

static bool is_being_withdrawn(const struct node_request *request)
{
    return outbox_last_sent(&request->outbox, WRITE_WITHDRAW_REQUEST, NULL);
}

static struct node_request *find_answered(const struct engine *engine, const struct gang *gang)
{
    ARRAY_EACH (request, &engine->requests) {
        const struct provisioning *seen = &(*request)->seen;
        if ((*request)->exists && seen->state != PROVISIONING_PENDING &&
            text_equal(seen->gang, gang->workload.uid) && text_equal(seen->ns, gang->workload.ns) &&
            !is_being_withdrawn(*request))
            return *request;
    }
    return NULL;
}

/* A gang that has its nodes may be resized or edited, and then no longer gives the same name. */
struct node_request *request_of(const struct engine *engine, const struct gang *gang)
{
    if (!engine->requests.count)
        return NULL;
    struct node_request *request = find(engine, gang->workload.ns, name_for(gang).text);
    return request || prospects_way_of(engine, gang) ? request : find_answered(engine, gang);
}

/* NULL, with `wait` set, if it is not this write's turn. */
static struct write *add_write(struct engine *engine, struct node_request *request,
                               enum write_kind kind, instant_t *wait)
{
    uint64_t subject = outbox_subject(kind, NULL);
    *wait = outbox_wait(&request->outbox, subject, engine->now);
    if (*wait)
        return NULL;
    *wait = INSTANT_NEVER;
    outbox_sent(&request->outbox, subject, engine->now);
    struct write *write = ARRAY_ADD(&engine->effects.writes);
    *write = (struct write){.kind = kind,
                            .ns = xstrdup(request->seen.ns),
                            .name = xstrdup(request->seen.name),
                            .order = NEW(struct node_order)};
    return write;
}

/* Devices are counted by class under names that no node advertises. */
static struct resources request_to_node(const struct shape *shape)
{
    struct resources all = {0};
    struct resources request = {0};
    shape_add_request(&all, shape, 1);
    ARRAY_EACH (asked, &all) {
        if (!asked->resource->is_device_class)
            resources_set(&request, asked->resource, asked->amount);
    }
    resources_free(&all);
    return request;
}

static struct pod_set describe_member(const struct engine *engine, const struct slot *slot)
{
    const struct role *role = &slot->gang->roles.items[slot->role];
    const struct shape *shape = role_shape(role);
    struct pod_set set = {.spec = pod_spec_retain(shape->spec),
                          .labels = labels_copy(&role->labels),
                          .node_selector = labels_copy(&shape->node_selector),
                          .confinement = suitability_confinement(engine, slot)};
    tolerations_append(&set.tolerations, &shape->tolerations);
    set.request = request_to_node(shape);
    return set;
}

static bool are_alike(const struct slot *a, const struct slot *b)
{
    return a->role == b->role && a->node->is_prospect == b->node->is_prospect &&
           (!a->node->is_prospect || a->node->group == b->node->group);
}

/* The whole gang: the autoscaler works out for itself which members the present nodes hold. */
static void list_members(const struct engine *engine, const struct gang *gang,
                         struct node_order *order)
{
    ARRAY(const struct slot *) samples = {0};
    ARRAY_EACH (slot, &gang->slots) {
        if (!(*slot)->node)
            continue;
        size_t set = 0;
        while (set < samples.count && !are_alike(samples.items[set], *slot))
            set++;
        if (set == samples.count) {
            ARRAY_PUSH(&samples, *slot);
            ARRAY_PUSH(&order->pod_sets, describe_member(engine, *slot));
        }
        order->pod_sets.items[set].count++;
    }
    ARRAY_FREE(&samples);
}

static void fill_order(const struct engine *engine, struct gang *gang, struct write *write)
{
    const struct node_group *way = prospects_way_of(engine, gang);
    struct handle owner = {0};
    if (handles_next(engine, gang, &owner)) {
        write->uid = xstrdup(owner.uid);
        write->workload_kind = owner.workload->kind;
        write->api_version = owner.workload->api_version;
        write->order->owner = xstrdup(owner.name);
    }
    write->order->gang = xstrdup(gang->workload.uid);
    write->order->provisioning_class = xstrdup(way->provisioning_class);
    write->order->parameters = labels_copy(&way->parameters);
    list_members(engine, gang, write->order);
}

/* Of how many members of each role are on each group, in any order. */
static uint64_t digest_booking(const struct engine *engine, const struct gang *gang)
{
    uint64_t digest = 1;
    ARRAY_EACH (slot, &gang->slots) {
        const struct node_group *group = prospect_group(engine, (*slot)->node);
        digest += group ? text_hash(TEXT_HASH_START + (*slot)->role, group->name) : 0;
    }
    return digest;
}

void request_leave(struct engine *engine, const struct gang *gang)
{
    struct node_request *request = request_of(engine, gang);
    if (request && !request->left_by)
        request->left_by = digest_booking(engine, gang);
}

static bool is_spent(const struct engine *engine, const struct gang *gang,
                     const struct node_request *request)
{
    return is_being_withdrawn(request) ||
           (request->left_by && request->left_by != digest_booking(engine, gang));
}

/* Only the count of evictions is stored, so only that can give a name that a successor finds. */
static struct node_request *obtain_usable(struct engine *engine, struct gang *gang)
{
    for (;;) {
        struct node_request *request = obtain(engine, gang->workload.ns, name_for(gang).text);
        if (!is_spent(engine, gang, request))
            return request;
        gang->progress.evictions++;
        gang->unsaved = true;
    }
}

struct node_request *request_make(struct engine *engine, struct gang *gang)
{
    struct node_request *request = obtain_usable(engine, gang);
    request->left_by = 0;
    replace_string(&request->seen.gang, gang->workload.uid);
    request->was_seen |= request->exists;
    if (request->was_seen || request->outbox.refusal)
        return request;
    instant_t wait;
    struct write *write = add_write(engine, request, WRITE_ASK_FOR_NODES, &wait);
    if (write)
        fill_order(engine, gang, write);
    gang_wake_at(engine, gang, wait);
    return request;
}

/* One that was granted is kept while its gang runs: some autoscalers take the nodes away with it.
 */
static bool is_wanted(const struct engine *engine, const struct node_request *request)
{
    const struct gang *gang = gang_of(engine, request);
    if (!gang || !gang_is_admitted(gang) || request_of(engine, gang) != request)
        return false;
    return prospects_way_of(engine, gang) ||
           (request->exists && request->seen.state != PROVISIONING_PENDING);
}

bool requests_owe_nodes(const struct engine *engine, const struct gang *except)
{
    ARRAY_EACH (request, &engine->requests) {
        const struct gang *gang = gang_of(engine, *request);
        if ((*request)->exists && (*request)->seen.state == PROVISIONING_GRANTED && gang &&
            gang != except && prospects_way_of(engine, gang))
            return true;
    }
    return false;
}

instant_t requests_withdraw_unwanted(struct engine *engine)
{
    instant_t next = INSTANT_NEVER;
    for (size_t i = engine->requests.count; i-- > 0;) {
        struct node_request *request = engine->requests.items[i];
        if (is_wanted(engine, request) || request->outbox.in_flight)
            continue;
        if (!request->exists) {
            destroy(request);
            ARRAY_REMOVE(&engine->requests, i);
            continue;
        }
        instant_t wait;
        struct write *write = add_write(engine, request, WRITE_WITHDRAW_REQUEST, &wait);
        if (write)
            write->order->stored_pod_sets = request->seen.pod_sets;
        next = MIN_OF(next, wait);
    }
    return next;
}

void request_write_finished(struct engine *engine, const struct write *write,
                            enum write_result result, const char *message)
{
    struct node_request *request = find(engine, write->ns, write->name);
    if (!request)
        return;
    outbox_finished(&request->outbox, result, message);
    note_news(engine, request);
}

void requests_free(struct engine *engine)
{
    ARRAY_EACH (request, &engine->requests)
        destroy(*request);
    ARRAY_FREE(&engine->requests);
}
