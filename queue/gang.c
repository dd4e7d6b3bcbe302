#include "queue/gang.h"

#include <assert.h>
#include <utlist.h>

#include "queue/intake/assembly.h"
#include "queue/intake/dependencies.h"
#include "queue/intake/groups.h"
#include "queue/line.h"
#include "queue/rules/conduct.h"
#include "queue/slots.h"

struct gang *gang_find(const struct engine *engine, const char *uid)
{
    struct gang *gang;
    HASH_FIND_STR(engine->gangs, uid, gang);
    return gang;
}

struct parent *parent_create(const struct workload *workload, uint32_t index)
{
    struct parent *parent = NEW(struct parent);
    *parent = (struct parent){xstrdup(workload->uid), xstrdup(workload->name), index == 0};
    return parent;
}

static void parent_destroy(struct parent *parent)
{
    if (!parent)
        return;
    free(parent->uid);
    free(parent->name);
    free(parent);
}

bool gang_is_admitted(const struct gang *gang)
{
    return gang->progress.phase != PHASE_QUEUED && gang->progress.phase != PHASE_STOPPING;
}

static struct rank gang_rank(const struct gang *gang)
{
    return (struct rank){gang->priority, gang->progress.submitted, gang->workload.name,
                         gang->workload.uid};
}

int gang_compare(const struct gang *a, const struct gang *b)
{
    struct rank a_rank = gang_rank(a);
    struct rank b_rank = gang_rank(b);
    return rank_compare(&a_rank, &b_rank);
}

static int compare_gangs(const void *left, const void *right)
{
    struct gang *const *a = left;
    struct gang *const *b = right;
    return gang_compare(*a, *b);
}

void gang_list_sort(struct gang_list *gangs)
{
    ARRAY_SORT(gangs, compare_gangs);
}

instant_t gang_end_if_started(const struct gang *gang, instant_t start)
{
    duration_t runtime = gang->runtime;
    if (gang_is_admitted(gang) && gang->progress.running_since)
        start = gang->progress.running_since;
    return runtime && start != INSTANT_NEVER ? start + runtime : INSTANT_NEVER;
}

struct outlook *gang_outlook(struct gang *gang)
{
    if (!gang->outlook)
        gang->outlook = NEW(struct outlook);
    return gang->outlook;
}

void gang_forget_record(struct gang *gang)
{
    if (gang->restored)
        gang_record_free(gang->restored);
    free(gang->restored);
    gang->restored = NULL;
}

void kept_plan_free(struct kept_plan *plan)
{
    ARRAY_EACH (berth, &plan->berths)
        resources_free(&berth->slack);
    ARRAY_FREE(&plan->berths);
    plan->lap = 0;
}

void gang_forget_outlook(struct gang *gang)
{
    struct outlook *outlook = gang->outlook;
    if (!outlook)
        return;
    strings_free(&outlook->reserved_nodes);
    kept_plan_free(&outlook->plan);
    free(outlook->eviction.detail);
    free(outlook->senior_ns);
    free(outlook->note);
    free(outlook);
    gang->outlook = NULL;
}

bool gang_waits_gated(const struct gang *gang)
{
    return gang->workload.restraint != RESTRAINT_SUSPEND;
}

bool gang_has_pods_to_stop(const struct gang *gang)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_live(pod) && !pod_may_wait(pod))
            return true;
    }
    return false;
}

void gang_destroy_pods(struct engine *engine, struct gang *gang)
{
    struct pod *pod;
    struct pod *next;
    DL_FOREACH_SAFE (gang->family->pods, pod, next)
        pod_destroy(engine, pod);
}

const char *gang_unverified(const struct gang *gang)
{
    ARRAY_EACH (role, &gang->roles) {
        if (role_shape(role)->unverified)
            return role_shape(role)->unverified;
    }
    return NULL;
}

const char *gang_foreign_gate(const struct gang *gang)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod->info.foreign_gate && pod_is_active(pod))
            return pod->info.foreign_gate;
    }
    return NULL;
}

static bool has_width(const struct workload *workload)
{
    ARRAY_EACH (role, &workload->roles) {
        if (role->width)
            return true;
    }
    return false;
}

enum reason gang_obstacle(const struct gang *gang)
{
    if (workload_is_suspended_by_user(&gang->workload))
        return REASON_SUSPENDED;
    if (gang->breach)
        return REASON_POLICY;
    if (gang->fault)
        return REASON_INVALID;
    if (gang->workload.options.hold)
        return REASON_HOLD;
    if (gang->workload.incomplete)
        return REASON_MISSING_MEMBERS;
    if (gang->awaited.count)
        return REASON_DEPENDENCY;
    if (!has_width(&gang->workload))
        return REASON_NO_MEMBERS;
    if ((gang->progress.waits_with_pods || gang_waits_gated(gang)) && gang_foreign_gate(gang))
        return REASON_FOREIGN_GATE;
    if (gang->progress.retry_at)
        return gang->progress.retry_at == INSTANT_NEVER ? REASON_PARKED : REASON_BACK_OFF;
    enum reason opinion = opinions_obstacle(gang);
    if (opinion != REASON_NONE)
        return opinion;
    return group_is_full(gang) ? REASON_GROUP_LIMIT : REASON_NONE;
}

void gang_enter_phase(struct engine *engine, struct gang *gang, enum gang_phase phase)
{
    line_leave(engine, gang);
    gang->progress.phase = phase;
    gang->progress.phase_since = engine->now;
    gang->attempt.crowd = 0;
    gang->unsaved = true;
    if (phase == PHASE_RUNNING && !gang->progress.running_since)
        gang->progress.running_since = engine->now;
    line_join(engine, gang);
    if (phase == PHASE_STOPPING || (gang_waits_gated(gang) && phase <= PHASE_BOOKED))
        family_recharge(engine, gang->family);
    if (gang->assembly && !gang_is_admitted(gang))
        assembly_mark_stale(engine, gang->assembly);
}

static int32_t find_priority(const struct engine *engine, const struct gang *gang)
{
    if (gang->ranked_as) {
        const struct priority_class *named =
            cluster_ranking_class(&engine->cluster, gang->ranked_as);
        return named ? named->value : 0;
    }
    int32_t priority = gang->roles.count ? INT32_MIN : 0;
    ARRAY_EACH (role, &gang->roles)
        priority = MAX_OF(priority, role->expected->priority);
    return priority;
}

static bool find_never_preempts(const struct engine *engine, const struct gang *gang)
{
    bool never = false;
    ARRAY_EACH (role, &gang->roles) {
        const struct priority_class *named =
            gang->ranked_as
                ? cluster_ranking_class(&engine->cluster, gang->ranked_as)
                : cluster_priority_class(&engine->cluster, role->expected->priority_class);
        never |= named && named->never_preempts;
    }
    return never;
}

static char *find_fault(const struct engine *engine, const struct gang *gang)
{
    if (gang->workload.problem)
        return xstrdup(gang->workload.problem);
    if (gang->workload.family && !text_equal(gang->workload.family, gang->family->uid))
        return xstrdup(
            "its pods could not be told from another workload's; delete it and create it again");
    if (gang->ranked_as && !cluster_ranking_class(&engine->cluster, gang->ranked_as))
        return xasprintf("PriorityClass \"%s\" does not exist", gang->ranked_as);
    ARRAY_EACH (role, &gang->roles) {
        if (role->expected->problem)
            return xstrdup(role->expected->problem);
    }
    if (gang_members(gang) > engine->config.max_members)
        return xasprintf("it has %u members, and a gang may have at most %u", gang_members(gang),
                         engine->config.max_members);
    return NULL;
}

/* Once a gang has been resumed, its class stays: its pods are charged to that class's quotas. */
static void refresh_class(struct engine *engine, struct gang *gang)
{
    const char *named = gang->workload.options.priority_class;
    if (gang->attempt.resumed || text_equal(gang->ranked_as, named))
        return;
    replace_string(&gang->ranked_as, named);
    family_recharge(engine, gang->family);
}

void gang_refresh(struct engine *engine, struct gang *gang)
{
    refresh_class(engine, gang);
    roles_refresh(engine, gang);
    free(gang->fault);
    gang->fault = find_fault(engine, gang);
    conduct_refresh(engine, gang);
    gang->never_preempts = find_never_preempts(engine, gang);
    gang->likeness = workload_likeness(&gang->workload);

    int32_t priority = find_priority(engine, gang);
    if (priority != gang->priority) {
        line_leave(engine, gang);
        gang->priority = priority;
        gang->unsaved = true;
        line_join(engine, gang);
    }
    gang_wake(engine, gang);
}

/* A copy that got past the webhook must not take the pods of its original. */
static struct family *choose_family(struct engine *engine, const struct workload *workload)
{
    const struct family *taken = workload->family ? family_find(engine, workload->family) : NULL;
    bool is_free = workload->family && !(taken && taken->gang);
    return family_obtain(engine, is_free ? workload->family : workload->uid);
}

struct gang *gang_create(struct engine *engine, struct workload *workload,
                         struct gang_record *restored)
{
    struct gang *gang = NEW(struct gang);
    gang->workload = *workload;
    *workload = (struct workload){0};
    gang->progress.submitted = gang->workload.submitted;
    if (restored) {
        gang->progress = restored->progress;
        gang->priority = restored->priority;
        restored->progress.setback_message = NULL;
    }
    gang->restored = restored;
    gang->is_new = true;
    gang->unsaved = !restored;
    HASH_ADD_KEYPTR(hh, engine->gangs, gang->workload.uid, strlen(gang->workload.uid), gang);
    gang->family = choose_family(engine, &gang->workload);
    gang->family->gang = gang;
    gang->family->queued = true;
    gang->line = line_obtain(engine, gang->workload.ns);
    line_join(engine, gang);
    roles_take(engine, gang, &(struct workload){0});
    gang_refresh(engine, gang);
    family_recharge(engine, gang->family);
    return gang;
}

void gang_update(struct engine *engine, struct gang *gang, struct workload *workload)
{
    struct workload before = gang->workload;
    gang->workload = *workload;
    *workload = (struct workload){0};

    /* The UID stays where it is: the hash table points at it. */
    char *uid = before.uid;
    before.uid = gang->workload.uid;
    gang->workload.uid = uid;
    if (!gang->in_line && !text_equal(before.options.group, gang->workload.options.group)) {
        group_leave(engine, gang);
        group_join(gang);
    }

    /* It may have passed others on the strength of these. */
    if (gang->attempt.resumed && !gang->workload.suspended) {
        gang->workload.options.runtime = before.options.runtime;
        gang->workload.options.preemptible = before.options.preemptible;
    }

    /* A gang that is running is not disturbed because an edit made its workload unreadable. */
    if (gang->workload.problem && before.roles.count && !gang->assembly) {
        __typeof__(before.roles) unreadable = gang->workload.roles;
        gang->workload.roles = before.roles;
        before.roles = unreadable;
    } else {
        roles_take(engine, gang, &before);
    }
    workload_free(&before);
    gang_refresh(engine, gang);
}

void gang_destroy(struct engine *engine, struct gang *gang)
{
    roles_free(engine, gang);
    dependencies_forget(engine, gang);
    opinions_forget(engine, gang);
    group_leave(engine, gang);
    line_leave(engine, gang);
    demand_forget(engine, gang);
    line_drop_if_empty(engine, gang->line);
    gang->family->gang = NULL;
    family_recharge(engine, gang->family);
    family_drop_if_empty(engine, gang->family);
    gang_leave_agenda(engine, gang);
    assert(engine->gangs);
    HASH_DEL(engine->gangs, gang);
    if (gang->assembly)
        gang->assembly->gang = NULL;

    parent_destroy(gang->parent);
    strings_free(&gang->met);
    gang_forget_record(gang);
    gang_forget_outlook(gang);
    workload_free(&gang->workload);
    outbox_free(&gang->outbox);
    free(gang->progress.setback_message);
    free(gang->ranked_as);
    free(gang->fault);
    free(gang->breach);
    free(gang);
}
