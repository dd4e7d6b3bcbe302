#include "queue/handoff/writes.h"

#include <utlist.h>

#include "queue/slots.h"

enum {
    LONGEST_NOTICE = 600
};

static struct write *add_workload_write(struct engine *engine, const struct gang *gang,
                                        enum write_kind kind)
{
    const struct workload *workload = &gang->workload;
    struct write *write = ARRAY_ADD(&engine->effects.writes);
    *write = (struct write){.kind = kind,
                            .uid = xstrdup(workload->uid),
                            .ns = xstrdup(workload->ns),
                            .name = xstrdup(workload->name),
                            .workload_kind = workload->kind,
                            .api_version = workload->api_version,
                            .version = xstrdup(workload->version),
                            .admitted = gang->progress.admitted};
    return write;
}

static bool take_turn(struct engine *engine, struct gang *gang, struct outbox *outbox,
                      uint64_t subject)
{
    instant_t wait = outbox_wait(outbox, subject, engine->now);
    if (wait)
        gang_wake_at(engine, gang, wait);
    else
        outbox_sent(outbox, subject, engine->now);
    return !wait;
}

static void write_workload(struct engine *engine, struct gang *gang, enum write_kind kind,
                           enum gang_state state)
{
    if (take_turn(engine, gang, &gang->outbox, outbox_version_subject(gang->workload.version)))
        add_workload_write(engine, gang, kind)->state = state;
}

static void keep_state_stamp(struct engine *engine, struct gang *gang, enum gang_state state)
{
    if (gang->workload.stamped_state != state)
        write_workload(engine, gang, WRITE_STATE, state);
}

/* The state Held is what remembers a user's suspension once the admitted stamp has gone. */
static void keep_suspended(struct engine *engine, struct gang *gang, enum gang_state state)
{
    const struct workload *workload = &gang->workload;
    if (workload_is_suspended_by_user(workload))
        state = GANG_HELD;
    if (!workload->suspended || workload->admitted || workload->stamped_state != state)
        write_workload(engine, gang, WRITE_SUSPEND, state);
}

static void sync_workload(struct engine *engine, struct gang *gang)
{
    switch (gang->progress.phase) {
    case PHASE_QUEUED:
        if (gang->progress.waits_with_pods)
            keep_state_stamp(engine, gang, gang_foreign_gate(gang) ? GANG_HELD : GANG_WAITING);
        else
            keep_suspended(engine, gang, GANG_WAITING);
        break;
    case PHASE_BOOKED:
        if (!gang->attempt.resumed)
            write_workload(engine, gang, WRITE_RESUME, GANG_STARTING);
        break;
    case PHASE_RELEASED:
        break;
    case PHASE_RUNNING:
        keep_state_stamp(engine, gang, GANG_RUNNING);
        break;
    case PHASE_STOPPING:
        keep_suspended(engine, gang, GANG_STOPPING);
        break;
    }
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

/* A nomination is only a hint, so whatever must hold goes into the pod with the same patch. */
static void ungate(struct engine *engine, struct gang *gang, struct pod *pod)
{
    const struct node_info *node = &pod->slot->node->info;
    const char *key = gang->workload.options.topology.required;
    const char *domain = key ? labels_get(&node->labels, key) : NULL;
    bool pins = engine->config.handoff == HANDOFF_PIN || pod->shape->must_pin;
    struct write *write = write_pod(engine, gang, pod, WRITE_UNGATE, pins ? node->name : NULL);
    if (!write || !(pins || domain))
        return;
    write->spec = pod_spec_retain(pod->info.spec);
    write->domain_key = domain ? xstrdup(key) : NULL;
    write->domain_value = xstrdup(domain);
}

/* An elastic gang's member that has been released, and has since lost its slot. */
static bool is_shed(const struct gang *gang, const struct pod *pod)
{
    return gang->workload.options.min_members && gang->workload.sheds_members &&
           !gang->workload.problem && gang_is_admitted(gang) && !pod->slot && !pod->info.gated;
}

/* A released pod is nominated again if the scheduler has erased its nomination. */
static void sync_pod(struct engine *engine, struct gang *gang, struct pod *pod)
{
    const char *node = pod->slot && pod->slot->node ? pod->slot->node->info.name : NULL;
    bool nominates = engine->config.handoff != HANDOFF_UNGUARDED && (pod->slot || pod->info.gated);
    if (is_shed(gang, pod))
        write_pod(engine, gang, pod, WRITE_EVICT, NULL);
    else if (pod->info.node)
        return;
    else if (nominates && !text_equal(pod->info.nominated_node, node))
        write_pod(engine, gang, pod, WRITE_NOMINATE, node);
    else if (pod->released && pod->info.gated && node)
        ungate(engine, gang, pod);
}

void writes_send_due(struct engine *engine, struct gang *gang)
{
    sync_workload(engine, gang);
    if (!gang->attempt.resumed && !gang->progress.waits_with_pods)
        return;
    struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_active(pod))
            sync_pod(engine, gang, pod);
    }
}

/* The outbox of the gang, or of its pod, if this write supposes that it is admitted; else NULL. */
static struct outbox *outbox_if_retractable(struct engine *engine, struct gang *gang,
                                            const struct write *write)
{
    if (write->kind == WRITE_RESUME)
        return text_equal(write->uid, gang->workload.uid) ? &gang->outbox : NULL;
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

void writes_inquire(struct engine *engine, const struct gang *gang)
{
    add_workload_write(engine, gang, WRITE_INQUIRE);
}

void writes_notify(struct engine *engine, const struct gang *gang, enum notice_kind kind,
                   char *message)
{
    const struct workload *workload = &gang->workload;
    ARRAY_PUSH(&engine->effects.notices,
               (struct notice){.kind = kind,
                               .uid = xstrdup(workload->uid),
                               .ns = xstrdup(workload->ns),
                               .name = xstrdup(workload->name),
                               .workload_kind = workload->kind,
                               .api_version = workload->api_version,
                               .message = message ? text_message(message, LONGEST_NOTICE) : NULL});
    free(message);
}

static void pod_write_finished(struct engine *engine, const struct write *write,
                               enum write_result result, const char *message)
{
    struct pod *pod = pod_find(engine, write->uid);
    if (!pod)
        return;
    outbox_finished(&pod->outbox, result, message);
    if (pod->family && pod->family->gang)
        gang_wake(engine, pod->family->gang);
}

void writes_finished(struct engine *engine, const struct write *write, enum write_result result,
                     const char *message)
{
    if (write->kind == WRITE_NOMINATE || write->kind == WRITE_UNGATE ||
        write->kind == WRITE_EVICT) {
        pod_write_finished(engine, write, result, message);
        return;
    }
    struct gang *gang = gang_find(engine, write->uid);
    if (!gang)
        return;
    if (write->kind != WRITE_INQUIRE)
        outbox_finished(&gang->outbox, result, message);
    else if (result == WRITE_DONE && gang_is_admitted(gang))
        replace_string(&gang->attempt.trouble, message);
    gang_wake(engine, gang);
}
