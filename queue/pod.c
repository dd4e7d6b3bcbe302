#include "queue/pod.h"

#include <assert.h>
#include <utlist.h>

#include "queue/slots.h"

struct family *family_find(const struct engine *engine, const char *uid)
{
    struct family *family;
    HASH_FIND_STR(engine->families, uid, family);
    return family;
}

struct family *family_obtain(struct engine *engine, const char *uid)
{
    struct family *family = family_find(engine, uid);
    if (!family) {
        family = NEW(struct family);
        family->uid = xstrdup(uid);
        HASH_ADD_KEYPTR(hh, engine->families, family->uid, strlen(uid), family);
    }
    return family;
}

void family_drop_if_empty(struct engine *engine, struct family *family)
{
    if (family->gang || family->pods)
        return;
    assert(engine->families);
    HASH_DEL(engine->families, family);
    free(family->uid);
    free(family);
}

struct pod *pod_find(const struct engine *engine, const char *uid)
{
    struct pod *pod;
    HASH_FIND_STR(engine->pods, uid, pod);
    return pod;
}

bool pod_is_live(const struct pod *pod)
{
    return pod->info.progress == POD_PENDING || pod->info.progress == POD_STARTED;
}

bool pod_is_active(const struct pod *pod)
{
    return pod_is_live(pod) && !pod->info.deleting;
}

bool pod_may_wait(const struct pod *pod)
{
    return pod->outlasts_suspension && pod->info.gated && pod_is_active(pod);
}

struct gang *pod_gang(const struct pod *pod)
{
    return pod->family ? pod->family->gang : NULL;
}

static bool is_queued_work(const struct pod *pod)
{
    return pod->family && pod->family->queued;
}

/* Pods that wait in line keep their quota however much other work ends. */
static bool is_standing(const struct pod *pod)
{
    const struct gang *gang = pod_gang(pod);
    bool waits =
        gang && (gang->progress.waits_with_pods || (pod_may_wait(pod) && !gang_is_admitted(gang)));
    return !pod->info.deleting && (!is_queued_work(pod) || waits);
}

static void list_as_rival(struct engine *engine, struct pod *pod, bool is_rival)
{
    if (is_rival == (pod->rival_number != 0))
        return;
    pod->rival_number = is_rival ? ++engine->rivals_seen : 0;
    if (is_rival)
        DL_APPEND2(engine->rivals, pod, prev_rival, next_rival);
    else
        DL_DELETE2(engine->rivals, pod, prev_rival, next_rival);
}

static bool is_leaving(const struct pod *pod)
{
    const struct gang *gang = pod_gang(pod);
    if (!pod_is_live(pod) || pod->slot || pod_may_wait(pod))
        return false;
    return pod->info.deleting ||
           (is_queued_work(pod) &&
            (!gang || gang->progress.phase == PHASE_STOPPING || pod->info.node));
}

static void list_as_leaving(struct engine *engine, struct pod *pod, bool leaving)
{
    if (leaving == pod->is_leaving)
        return;
    pod->is_leaving = leaving;
    pod->leaving_since = 0;
    if (leaving)
        DL_APPEND2(engine->leaving, pod, prev_leaving, next_leaving);
    else
        DL_DELETE2(engine->leaving, pod, prev_leaving, next_leaving);
}

instant_t pod_stuck_at(const struct engine *engine, const struct pod *pod)
{
    instant_t due = pod->info.gone_by ? pod->info.gone_by : pod->leaving_since;
    return due ? due + engine->config.stop_margin : INSTANT_NEVER;
}

/* A member's nomination is not charged: its slot is, and one without a slot is being cleared. */
const char *pod_charged_node(const struct pod *pod)
{
    if (!pod_is_live(pod))
        return NULL;
    return pod->info.node || pod->slot || pod_may_wait(pod) ? pod->info.node
                                                            : pod->info.nominated_node;
}

void pod_recharge(struct engine *engine, struct pod *pod)
{
    struct cluster *cluster = &engine->cluster;
    struct charge_terms before = pod->charge.terms;
    struct node *old_node = pod->node;
    pod->node = NULL;
    nodes_refer(&cluster->nodes, &pod->node, pod_charged_node(pod));

    struct charge_terms terms = {0};
    if (pod_is_live(pod))
        terms = (struct charge_terms){.shape = pod->shape,
                                      .labels = &pod->info.labels,
                                      .node = pod->node,
                                      .claim = CLAIM_POD,
                                      .leaving = pod->info.deleting,
                                      .tentative = !pod->info.node,
                                      .standing = is_standing(pod),
                                      .claimant = pod->claimant};
    ledger_set(&cluster->ledger, &pod->charge, &terms);
    if (pod->node && (pod->node != before.node || pod->shape != before.shape))
        gangs_wake_on_node(engine, pod->node);
    nodes_refer(&cluster->nodes, &old_node, NULL);

    const struct pod_info *info = &pod->info;
    list_as_leaving(engine, pod, is_leaving(pod));
    list_as_rival(engine, pod,
                  pod_is_active(pod) && !info->node && !info->gated && !info->foreign_gate &&
                      !is_queued_work(pod));
}

/* A bare pod that is stopping is no longer a member, but keeps its slot for its replacement. */
static void assign_role(struct engine *engine, struct pod *pod)
{
    roles_assign(engine, pod);
    if (pod->slot && pod->slot->role != pod->role && pod_is_active(pod))
        slot_vacate(engine, pod->slot);
}

void family_assign_roles(struct engine *engine, struct family *family)
{
    struct pod *pod;
    DL_FOREACH (family->pods, pod) {
        bool outlasted = pod->outlasts_suspension;
        assign_role(engine, pod);
        if (pod->outlasts_suspension != outlasted)
            pod_recharge(engine, pod);
    }
}

/* Like pods store their spec once, and replicas their labels too. */
static void share_with_shape(struct pod *pod)
{
    struct shape *shape = pod->shape;
    struct pod_spec *own = pod->info.spec;
    pod->info.spec = pod_spec_retain(shape->spec);
    pod_spec_release(own);
    if (labels_share(&pod->info.labels, &shape->latest_labels))
        return;
    labels_free(&shape->latest_labels);
    shape->latest_labels = labels_copy(&pod->info.labels);
}

void pod_reshape(struct engine *engine, struct pod *pod)
{
    assign_role(engine, pod);
    const struct gang *gang = pod_gang(pod);
    const char *ranked_as = gang ? gang->ranked_as : NULL;
    struct shape *old = pod->shape;
    if (old && !pod->claimant && text_equal(old->spec->key, pod->info.spec->key) &&
        text_equal(old->ranked_as, ranked_as))
        shape_retain(old);
    else
        pod->shape = shape_acquire_for_pod(&engine->cluster, pod->info.ns, pod->info.spec,
                                           ranked_as, pod->claimant);
    share_with_shape(pod);
    pod_recharge(engine, pod);
    if (pod->slot)
        slot_follow_pod(engine, pod->slot);
    shape_release(&engine->cluster, old);
}

void family_recharge(struct engine *engine, struct family *family)
{
    struct pod *pod;
    DL_FOREACH (family->pods, pod)
        pod_reshape(engine, pod);
}

static void leave_family(struct engine *engine, struct pod *pod)
{
    struct family *family = pod->family;
    if (!family)
        return;
    if (pod->slot)
        slot_vacate(engine, pod->slot);
    if (family->gang)
        gang_wake(engine, family->gang);
    DL_DELETE(family->pods, pod);
    pod->family = NULL;
    family_drop_if_empty(engine, family);
}

void pod_destroy(struct engine *engine, struct pod *pod)
{
    leave_family(engine, pod);
    list_as_rival(engine, pod, false);
    list_as_leaving(engine, pod, false);
    ledger_clear(&engine->cluster.ledger, &pod->charge);
    nodes_refer(&engine->cluster.nodes, &pod->node, NULL);
    shape_release(&engine->cluster, pod->shape);
    if (pod->claimant)
        pod->claimant->has_ended = true;
    claimant_release(&engine->cluster.claims, pod->claimant);
    assert(engine->pods);
    HASH_DEL(engine->pods, pod);
    pod_info_free(&pod->info);
    outbox_free(&pod->outbox);
    free(pod);
}

/* The UID stays where it is: the hash table points at it. */
static void replace_info(struct engine *engine, struct pod *pod, struct pod_info *info)
{
    if (!labels_equal(&pod->info.labels, &info->labels)) {
        ledger_clear(&engine->cluster.ledger, &pod->charge);
        if (pod->slot)
            ledger_clear(&engine->cluster.ledger, &pod->slot->charge);
    }
    char *uid = pod->info.uid;
    pod->info.uid = info->uid;
    pod_info_free(&pod->info);
    pod->info = *info;
    pod->info.uid = uid;
    *info = (struct pod_info){0};
}

static struct pod *pod_obtain(struct engine *engine, const char *uid)
{
    struct pod *pod = pod_find(engine, uid);
    if (!pod) {
        pod = NEW(struct pod);
        pod->info.uid = xstrdup(uid);
        HASH_ADD_KEYPTR(hh, engine->pods, pod->info.uid, strlen(uid), pod);
    }
    return pod;
}

/* The scheduler nominates a released pod itself when it preempts for it. Do not fight it. */
static bool scheduler_has_nominated(const struct pod *pod, const struct pod_info *next)
{
    return !next->gated && next->nominated_node &&
           !text_equal(next->nominated_node, pod->info.nominated_node) &&
           !outbox_last_sent(&pod->outbox, WRITE_NOMINATE, next->nominated_node);
}

/* A controller that misses the reply to its creation of a pod creates that pod again. */
static void mark_doubles(const struct pod *done)
{
    struct pod *pod;
    DL_FOREACH (done->family->pods, pod)
        pod->is_double |= !pod->slot && pod->info.gated && pod->role == done->role &&
                          pod->info.part == done->info.part && pod->info.rank == done->info.rank;
}

void pod_put(struct engine *engine, struct pod_info *info)
{
    struct pod *pod = pod_obtain(engine, info->uid);
    if (pod->slot && info->progress == POD_SUCCEEDED)
        mark_doubles(pod);
    if (pod->family && !text_equal(pod->family->uid, info->owner))
        leave_family(engine, pod);
    if (pod->slot && !info->node && scheduler_has_nominated(pod, info))
        slot_move(engine, pod->slot, info->nominated_node);
    replace_info(engine, pod, info);
    outbox_note_change(&pod->outbox);
    if (pod->info.spec->claims.count && !pod->claimant)
        pod->claimant = claimant_acquire(&engine->cluster.claims, pod->info.uid);
    if (pod->claimant)
        pod->claimant->has_ended = !pod_is_live(pod);
    if (!pod->family && pod->info.owner) {
        pod->family = family_obtain(engine, pod->info.owner);
        DL_APPEND(pod->family->pods, pod);
    }
    pod_reshape(engine, pod);
    if (pod_gang(pod))
        gang_wake(engine, pod_gang(pod));

    bool is_completion = pod->info.progress == POD_SUCCEEDED && pod->family && !pod->info.deleting;
    if (!pod_is_live(pod) && !is_completion)
        pod_destroy(engine, pod);
}
