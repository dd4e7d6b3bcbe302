#include "queue/handoff/writes.h"

#include <utlist.h>

#include "queue/growth/requests.h"
#include "queue/handoff/memo.h"
#include "queue/rules/overrun.h"
#include "queue/share/elastic.h"
#include "queue/slots.h"
#include "queue/suitability.h"

enum {
    LONGEST_NOTICE = 600
};

static struct write *add_workload_write(struct engine *engine, const struct handle *handle,
                                        enum write_kind kind)
{
    const struct workload *workload = handle->workload;
    struct write *write = ARRAY_ADD(&engine->effects.writes);
    *write = (struct write){.kind = kind,
                            .uid = xstrdup(handle->uid),
                            .ns = xstrdup(workload->ns),
                            .name = xstrdup(handle->name),
                            .workload_kind = workload->kind,
                            .api_version = workload->api_version,
                            .version = xstrdup(workload->version)};
    return write;
}

static bool take_turn(struct engine *engine, struct gang *gang, struct outbox *outbox,
                      uint64_t subject)
{
    instant_t wait = outbox_wait(outbox, subject, engine->now);
    if (wait) {
        gang_wake_at(engine, gang, wait);
        return false;
    }
    outbox_sent(outbox, subject, engine->now);
    outbox_await_watch(outbox);
    return true;
}

/* What one object needs. WRITE_MEMO means nothing but the memo that goes with any write. */
struct change {
    enum write_kind kind;
    enum gang_state state;
};

static const struct change no_change = {.kind = WRITE_MEMO};

static struct change to_be_stamped(const struct workload *workload, enum gang_state state)
{
    return workload->stamped_state == state ? no_change : (struct change){WRITE_STATE, state};
}

/* The state Held is what remembers a user's suspension once the admitted stamp has gone. */
static struct change to_be_suspended(const struct workload *workload, enum gang_state state)
{
    if (workload_is_suspended_by_user(workload))
        state = GANG_HELD;
    if (workload->suspended && !workload->admitted && workload->stamped_state == state)
        return no_change;
    return (struct change){WRITE_SUSPEND, state};
}

static struct change change_for(const struct gang *gang, const struct workload *workload)
{
    const struct gang_progress *progress = &gang->progress;
    if (workload->restraint != RESTRAINT_SUSPEND)
        return no_change;
    switch (progress->phase) {
    case PHASE_QUEUED:
        if (progress->waits_with_pods)
            return to_be_stamped(workload, gang_foreign_gate(gang) ? GANG_HELD : GANG_WAITING);
        return to_be_suspended(workload, GANG_WAITING);
    case PHASE_BOOKED:
        if (gang->attempt.resumed || gang->attempt.awaits_turn ||
            workload->admitted == progress->admitted)
            return no_change;
        return (struct change){WRITE_RESUME, GANG_STARTING};
    case PHASE_RUNNING:
        return to_be_stamped(workload, GANG_RUNNING);
    case PHASE_STOPPING:
        return to_be_suspended(workload, GANG_STOPPING);
    default:
        return no_change;
    }
}

static void sync_workload(struct engine *engine, struct gang *gang, const struct handle *handle)
{
    struct change change = change_for(gang, handle->workload);
    struct memo memo = memo_for(gang, handle, change.kind);
    if ((change.kind == WRITE_MEMO && !memo_is_news(&memo, handle->workload)) ||
        !take_turn(engine, gang, handle->outbox,
                   outbox_version_subject(handle->workload->version))) {
        memo_free(&memo);
        return;
    }
    struct write *write = add_workload_write(engine, handle, change.kind);
    write->state = change.state;
    write->admitted = gang->progress.admitted;
    write->memo = memo;
}

/* NULL if it is not this write's turn. */
static struct write *write_pod(struct engine *engine, struct gang *gang, struct pod *pod,
                               enum write_kind kind, const char *node)
{
    if (!take_turn(engine, gang, &pod->outbox, outbox_subject(kind, node)))
        return NULL;
    struct write *write = ARRAY_ADD(&engine->effects.writes);
    *write = (struct write){.kind = kind,
                            .uid = xstrdup(pod->info.uid),
                            .ns = xstrdup(pod->info.ns),
                            .name = xstrdup(pod->info.name),
                            .node = xstrdup(node)};
    return write;
}

/* The node that the slot's pod should be nominated to, or NULL. */
static const char *wanted_nomination(const struct engine *engine, const struct slot *slot)
{
    enum handoff_mode mode = engine->config.handoff;
    bool nominates = mode == HANDOFF_NOMINATE || mode == HANDOFF_PIN;
    return nominates && slot && slot->node && !slot->node->is_prospect ? slot->node->info.name
                                                                       : NULL;
}

bool writes_owe_nomination(const struct engine *engine, const struct slot *slot)
{
    const char *node = wanted_nomination(engine, slot);
    return node && !text_equal(slot->pod->info.nominated_node, node);
}

/* A nomination is only a hint, so whatever must hold goes into the pod with the same patch. */
static void ungate(struct engine *engine, struct gang *gang, struct pod *pod)
{
    const struct node *node = pod->slot->node;
    enum handoff_mode mode = engine->config.handoff;
    bool pins = (mode == HANDOFF_PIN || mode == HANDOFF_DIRECT || pod->shape->must_pin) &&
                !node->is_prospect;
    struct write *write = write_pod(engine, gang, pod, WRITE_UNGATE, pins ? node->info.name : NULL);
    if (!write)
        return;
    if (pod->outlasts_suspension) {
        write->admitted = gang->progress.admitted;
        write->memo.timing = overrun_change_for_pod(gang, pod);
    }
    write->confinement = suitability_confinement(engine, pod->slot);
    if (pins || write->confinement.count)
        write->spec = pod_spec_retain(pod->info.spec);
    const struct node_request *request = request_of(engine, gang);
    if (request && request->exists && request->seen.state == PROVISIONING_GRANTED) {
        write->request = xstrdup(request->seen.name);
        write->request_class = xstrdup(request->seen.provisioning_class);
    }
}

/* A member that has been released and has since lost its slot, and that no suspension will stop. */
static bool needs_eviction(const struct gang *gang, const struct pod *pod)
{
    if (pod->slot || pod->info.gated)
        return false;
    if (!gang_is_admitted(gang))
        return pod->outlasts_suspension;
    return gang->workload.sheds_members && !gang->workload.problem &&
           workload_is_elastic(&gang->workload);
}

static bool is_out_of_place(const struct engine *engine, const struct slot *slot)
{
    if (!slot->pod || !slot->pod->released || engine->config.handoff == HANDOFF_UNGUARDED)
        return false;
    if (slot->displaced || !slot->node)
        return !elastic_can_shed(slot);
    return writes_owe_nomination(engine, slot);
}

/* Its release was decided, but a member has lost its place before any gate has come off. */
static bool release_is_overtaken(const struct engine *engine, const struct gang *gang)
{
    bool is_overtaken = false;
    for (size_t i = 0; gang->progress.phase == PHASE_RELEASED && i < gang->slots.count; i++) {
        const struct slot *slot = gang->slots.items[i];
        if (slot->pod && !slot->pod->info.gated)
            return false;
        is_overtaken |= is_out_of_place(engine, slot);
    }
    return is_overtaken;
}

/* A released pod is nominated again if the scheduler has erased its nomination. */
static void sync_pod(struct engine *engine, struct gang *gang, struct pod *pod, bool may_ungate)
{
    const struct node *booked = pod->slot ? pod->slot->node : NULL;
    const char *node = wanted_nomination(engine, pod->slot);
    enum handoff_mode mode = engine->config.handoff;
    bool nominates =
        mode != HANDOFF_UNGUARDED && (pod->info.gated || (pod->slot && mode != HANDOFF_DIRECT));
    if (needs_eviction(gang, pod))
        write_pod(engine, gang, pod, WRITE_EVICT, NULL);
    else if (pod->info.node)
        return;
    else if (nominates && !text_equal(pod->info.nominated_node, node))
        write_pod(engine, gang, pod, WRITE_NOMINATE, node);
    else if (pod->released && pod->info.gated && booked && may_ungate)
        ungate(engine, gang, pod);
}

void writes_send_due(struct engine *engine, struct gang *gang)
{
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);)
        sync_workload(engine, gang, &handle);
    bool tends_all =
        gang->attempt.resumed || gang->progress.waits_with_pods || gang_waits_gated(gang);
    bool may_ungate = !release_is_overtaken(engine, gang);
    struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_active(pod) && (tends_all || (pod->outlasts_suspension && !pod->slot)))
            sync_pod(engine, gang, pod, may_ungate);
    }
}

/* The outbox of the gang, or of its pod, if this write supposes that it is admitted; else NULL. */
static struct outbox *outbox_if_retractable(struct engine *engine, struct gang *gang,
                                            const struct write *write)
{
    if (write->kind == WRITE_RESUME) {
        struct gang *owner;
        struct outbox *outbox = handles_find(engine, write->uid, &owner);
        return owner == gang ? outbox : NULL;
    }
    struct pod *pod = write->kind == WRITE_UNGATE || write->kind == WRITE_EVICT
                          ? pod_find(engine, write->uid)
                          : NULL;
    return pod && pod->family == gang->family ? &pod->outbox : NULL;
}

void writes_retract(struct engine *engine, struct gang *gang)
{
    for (size_t i = engine->effects.writes.count; i-- > 0;) {
        struct write *write = &engine->effects.writes.items[i];
        struct outbox *outbox = outbox_if_retractable(engine, gang, write);
        if (!outbox)
            continue;
        outbox->in_flight = false;
        outbox->repeat_at = 0;
        write_free(write);
        ARRAY_REMOVE(&engine->effects.writes, i);
    }
}

void writes_inquire(struct engine *engine, struct gang *gang)
{
    struct handle first = {0};
    if (handles_next(engine, gang, &first))
        add_workload_write(engine, &first, WRITE_INQUIRE);
}

/* In a cluster it goes to the gang's first object, and names the gang if that is called otherwise.
 */
void writes_notify(struct engine *engine, struct gang *gang, enum notice_kind kind, char *message)
{
    const struct workload *workload = &gang->workload;
    const struct gang_progress *progress = &gang->progress;
    struct handle to = {.uid = workload->uid, .name = workload->name, .workload = workload};
    if (engine->config.handoff != HANDOFF_INSTANT && handles_next(engine, gang, &to) &&
        !text_equal(to.uid, workload->uid)) {
        char *named = xasprintf("%s (gang %s)", message, workload->name);
        free(message);
        message = named;
    }
    ARRAY_PUSH(
        &engine->effects.notices,
        (struct notice){.kind = kind,
                        .uid = xstrdup(to.uid),
                        .ns = xstrdup(workload->ns),
                        .name = xstrdup(to.name),
                        .workload_kind = to.workload->kind,
                        .api_version = to.workload->api_version,
                        .message = message ? text_message(message, LONGEST_NOTICE) : NULL,
                        .setback = progress->setback,
                        .is_first = !progress->evictions && progress->setback == SETBACK_NONE,
                        .waited = progress->admitted - progress->submitted});
    free(message);
}

static void pod_write_finished(struct engine *engine, const struct write *write,
                               enum write_result result, const char *message)
{
    struct pod *pod = pod_find(engine, write->uid);
    if (!pod)
        return;
    outbox_finished(&pod->outbox, result, message);
    if (pod_gang(pod))
        gang_wake(engine, pod_gang(pod));
}

void writes_finished(struct engine *engine, const struct write *write, enum write_result result,
                     const char *message)
{
    if (write->order) {
        request_write_finished(engine, write, result, message);
        return;
    }
    if (write->kind == WRITE_NOMINATE || write->kind == WRITE_UNGATE ||
        write->kind == WRITE_EVICT) {
        pod_write_finished(engine, write, result, message);
        return;
    }
    struct gang *gang;
    struct outbox *outbox = handles_find(engine, write->uid, &gang);
    if (outbox && write->kind != WRITE_INQUIRE)
        outbox_finished(outbox, result, message);
    if (!gang)
        return;
    if (write->kind == WRITE_INQUIRE && result == WRITE_DONE && gang_is_admitted(gang))
        replace_string(&gang->attempt.trouble, message);
    gang_wake(engine, gang);
}
