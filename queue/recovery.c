#include "queue/recovery.h"

#include <utlist.h>

#include "queue/handoff/handles.h"
#include "queue/line.h"
#include "queue/share/account.h"
#include "queue/slots.h"

static int compare_records(const void *left, const void *right)
{
    const struct gang_record *a = left;
    const struct gang_record *b = right;
    return strcmp(a->uid, b->uid);
}

void recovery_load(struct engine *engine, struct gang_records *records)
{
    gang_records_free(&engine->restored);
    engine->restored = *records;
    *records = (struct gang_records){0};
    ARRAY_SORT(&engine->restored, compare_records);
}

static struct gang_record *find_unclaimed(const struct engine *engine, const char *uid)
{
    if (!engine->restored.count)
        return NULL;
    struct gang_record wanted = {.uid = xstrdup(uid)};
    struct gang_record *stored = bsearch(&wanted, engine->restored.items, engine->restored.count,
                                         sizeof wanted, compare_records);
    free(wanted.uid);
    return stored && stored->name ? stored : NULL;
}

const struct gang_record *recovery_peek(const struct engine *engine, const char *uid)
{
    return find_unclaimed(engine, uid);
}

/* A claimed record keeps only its UID, so that the array stays sorted. */
struct gang_record *recovery_claim(struct engine *engine, const char *uid)
{
    struct gang_record *stored = find_unclaimed(engine, uid);
    if (!stored)
        return NULL;
    struct gang_record *claimed = NEW(struct gang_record);
    *claimed = *stored;
    *stored = (struct gang_record){.uid = xstrdup(uid)};
    return claimed;
}

void engine_set_kind_unseen(struct engine *engine, const char *kind, bool unseen)
{
    struct strings *kinds = &engine->unseen_kinds;
    for (size_t i = kinds->count; i-- > 0;) {
        if (text_equal(kinds->items[i], kind)) {
            free(kinds->items[i]);
            ARRAY_REMOVE(kinds, i);
        }
    }
    if (unseen)
        strings_add(kinds, kind);
    engine->changed = true;
}

static void close_record(struct engine *engine, struct gang_record *record, enum outcome outcome)
{
    struct gang_ending *ending = ARRAY_ADD(&engine->effects.endings);
    *ending = (struct gang_ending){.record = *record,
                                   .outcome = outcome,
                                   .ended = engine->now,
                                   .members = (uint32_t)record->slots.count};
    *record = (struct gang_record){.uid = xstrdup(record->uid), .slots = ending->record.slots};
    memset(&ending->record.slots, 0, sizeof ending->record.slots);
}

void recovery_close(struct engine *engine, const char *uid, enum outcome outcome)
{
    struct gang_record *stored = find_unclaimed(engine, uid);
    if (stored)
        close_record(engine, stored, outcome);
}

void recovery_close_unclaimed(struct engine *engine)
{
    struct gang_records kept = {0};
    ARRAY_EACH (record, &engine->restored) {
        if (record->name && strings_contain(&engine->unseen_kinds, record->kind)) {
            ARRAY_PUSH(&kept, *record);
            *record = (struct gang_record){0};
        } else if (record->name) {
            engine_restore_ending(
                engine, &(struct gang_ending){.record = *record, .outcome = OUTCOME_DELETED});
            close_record(engine, record, OUTCOME_DELETED);
        }
    }
    gang_records_free(&engine->restored);
    engine->restored = kept;
}

static uint32_t count_released(const struct gang *gang, size_t role)
{
    uint32_t count = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        count += pod_is_active(pod) && gang_role_of(gang, pod) == role && !pod->info.gated;
    return count;
}

/* False if the object that has this role bears no such stamp. */
static bool read_granted(const struct engine *engine, struct gang *gang, size_t role,
                         uint32_t *granted)
{
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);) {
        const struct role_counts *stamp = &handle.workload->granted;
        if (role < handle.role || role - handle.role >= handle.role_count)
            continue;
        *granted = role - handle.role < stamp->count ? stamp->items[role - handle.role] : 0;
        return stamp->count > 0;
    }
    return false;
}

/* Pods beyond the stamp are growth, which only a pass grants. */
static uint32_t find_granted(const struct engine *engine, struct gang *gang, size_t role)
{
    uint32_t granted = gang_role_minimum(gang, role);
    uint32_t stamped;
    if (read_granted(engine, gang, role, &stamped)) {
        const struct role_info *info = &gang->workload.roles.items[role];
        granted = MIN_OF(stamped, workload_is_elastic(&gang->workload) ? granted : info->width);
    }
    uint32_t released = count_released(gang, role);
    return MIN_OF(MAX_OF(released, granted), engine->config.max_members);
}

static void rebook_by_role(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (stored, &gang->restored->slots) {
        if (stored->role >= gang->roles.count)
            continue;
        slot_book(engine, gang, stored->role, stored->node);
        gang->roles.items[stored->role].granted++;
    }
}

/*
 * A joined gang's roles are numbered afresh. Its stored nodes are dealt out in order, which is
 * right unless a member has gone; a slot follows its pod, and any other is checked before it is
 * used.
 */
static void rebook_joined(struct engine *engine, struct gang *gang)
{
    size_t next = 0;
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t released = count_released(gang, role);
        uint32_t minimum = gang_role_minimum(gang, role);
        uint32_t granted = find_granted(engine, gang, role);
        gang->roles.items[role].granted = granted;
        for (uint32_t i = 0; i < MIN_OF(MAX_OF(released, minimum), granted); i++, next++)
            slot_book(engine, gang, role,
                      next < gang->restored->slots.count ? gang->restored->slots.items[next].node
                                                         : NULL);
    }
}

void recovery_rebook(struct engine *engine, struct gang *gang)
{
    bool was_unsaved = gang->unsaved;
    if (gang_is_admitted(gang) && !gang->assembly)
        rebook_by_role(engine, gang);
    else if (gang_is_admitted(gang) && !gang->slots.count)
        rebook_joined(engine, gang);
    gang->unsaved = was_unsaved;
    gang->attempt.outdated = false;
    gang->attempt.announce =
        gang->progress.phase == PHASE_BOOKED && !gang->workload.admitted && !gang_waits_gated(gang);
    gang_forget_record(gang);
}

static bool has_released_pods(const struct gang *gang)
{
    for (size_t role = 0; role < gang->roles.count; role++) {
        if (count_released(gang, role))
            return true;
    }
    return false;
}

void recovery_read_stamps(struct engine *engine, struct gang *gang)
{
    const struct workload *workload = &gang->workload;
    struct gang_progress *progress = &gang->progress;
    progress->evictions = workload->evictions;
    progress->claimed_at = workload->admitted || gang->parent ? 0 : workload->claimed;
    if (progress->submitted == workload->submitted)
        return;
    line_leave(engine, gang);
    progress->submitted = workload->submitted;
    line_join(engine, gang);
}

/* Where nothing is suspended, the pods get the stamp as they are released. 0 if none has been. */
static instant_t find_admission(const struct engine *engine, const struct gang *gang)
{
    if (!gang_waits_gated(gang))
        return gang->workload.admitted;
    instant_t stamped = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_active(pod) && !pod->info.gated)
            stamped = MAX_OF(stamped, pod->info.admitted);
    }
    if (!has_released_pods(gang))
        return 0;
    return stamped ? stamped : engine->now;
}

static bool has_nominated_pod(const struct gang *gang, size_t role)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_active(pod) && gang_role_of(gang, pod) == role && pod->info.nominated_node)
            return true;
    }
    return false;
}

/* Until the release, only a nomination tells for which pool a role's limits were checked. */
static bool are_pools_known(const struct gang *gang)
{
    for (size_t role = 0; gang->line->account->policy.pools.count && role < gang->roles.count;
         role++) {
        if (gang_role_members(gang, role) && !has_nominated_pod(gang, role))
            return false;
    }
    return true;
}

/* For a gang that is unsuspended and has no released pod. */
static bool must_queue_again(const struct gang *gang)
{
    enum gang_state state = gang->workload.stamped_state;
    return state == GANG_WAITING || state == GANG_HELD ||
           (state != GANG_RUNNING && !are_pools_known(gang));
}

/* With a record that says otherwise, only released pods are proof: a stamp could be a late write.
 */
void recovery_adopt(struct engine *engine, struct gang *gang)
{
    const struct workload *workload = &gang->workload;
    bool released = has_released_pods(gang);
    bool is_unknown = gang->is_new && !gang->restored;
    instant_t admitted = find_admission(engine, gang);
    if (workload->suspended || !admitted || !(released || is_unknown) ||
        (gang->fault && !released && gang->roles.count))
        return;
    if (!released && must_queue_again(gang)) {
        gang->progress.waits_with_pods = true;
        family_recharge(engine, gang->family);
        return;
    }
    gang->progress.admitted = admitted;
    gang->progress.generation = workload->generation;
    gang->progress.retry_at = gang->progress.claimed_at = 0;
    gang->progress.is_guest = workload->is_guest;
    if (workload->stamped_state == GANG_RUNNING)
        gang_enter_phase(engine, gang, PHASE_RUNNING);
    else
        gang_enter_phase(engine, gang, released ? PHASE_RELEASED : PHASE_BOOKED);
    if (gang->progress.phase == PHASE_RUNNING || released)
        gang->progress.running_since = admitted;
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t granted = find_granted(engine, gang, role);
        gang->roles.items[role].granted = granted;
        while (granted--)
            slot_book(engine, gang, role, NULL);
    }
}

static struct gang_record record_without_slots(const struct gang *gang)
{
    const struct workload *workload = &gang->workload;
    struct gang_record record = {.uid = xstrdup(workload->uid),
                                 .ns = xstrdup(workload->ns),
                                 .name = xstrdup(workload->name),
                                 .kind = xstrdup(workload->kind),
                                 .submitter = xstrdup(workload->submitter),
                                 .priority = gang->priority,
                                 .progress = gang->progress};
    record.progress.setback_message = xstrdup(gang->progress.setback_message);
    return record;
}

void recovery_save(struct engine *engine, struct gang *gang)
{
    struct gang_record record = record_without_slots(gang);
    ARRAY_EACH (slot, &gang->slots) {
        const struct node *node = (*slot)->node;
        ARRAY_PUSH(&record.slots, (struct slot_record){(uint32_t)(*slot)->role,
                                                       node ? xstrdup(node->info.name) : NULL});
    }
    ARRAY_PUSH(&engine->effects.saves, record);
    gang->unsaved = false;
}

/* Of a gang that has only been watched, the stamps tell. */
static uint32_t members_at_end(const struct gang *gang, size_t role)
{
    const struct workload *workload = &gang->workload;
    if (gang_is_admitted(gang))
        return gang->roles.items[role].granted;
    if (!gang->is_new || !workload->admitted)
        return 0;
    return role < workload->granted.count ? workload->granted.items[role]
                                          : role_members(&workload->roles.items[role], 0);
}

void recovery_save_ending(struct engine *engine, const struct gang *gang)
{
    struct gang_ending ending = {.record = record_without_slots(gang),
                                 .outcome = gang->workload.outcome,
                                 .ended = engine->now};
    if (gang->is_new && !gang_is_admitted(gang))
        ending.record.progress.admitted = gang->workload.admitted;
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t members = members_at_end(gang, role);
        ending.members += members;
        shape_add_request(&ending.resources, role_shape(&gang->roles.items[role]), members);
    }
    ARRAY_PUSH(&engine->effects.endings, ending);
}
