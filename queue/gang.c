#include "queue/gang.h"

#include <utlist.h>

#include "queue/line.h"
#include "queue/slots.h"

struct gang *gang_find(const struct engine *engine, const char *uid)
{
    const struct family *family = family_find(engine, uid);
    return family ? family->gang : NULL;
}

bool gang_is_admitted(const struct gang *gang)
{
    return gang->progress.phase != PHASE_QUEUED && gang->progress.phase != PHASE_STOPPING;
}

struct rank gang_rank(const struct gang *gang)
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

struct shape *role_shape(const struct role *role)
{
    return role->observed ? role->observed : role->expected;
}

size_t gang_role_of(const struct gang *gang, const struct pod *pod)
{
    size_t role = 0;
    while (pod->info.role && role < gang->roles.count &&
           !text_equal(gang->workload.roles.items[role].name, pod->info.role))
        role++;
    return role;
}

uint32_t gang_role_members(const struct gang *gang, size_t role)
{
    uint32_t succeeded = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        succeeded += pod->info.progress == POD_SUCCEEDED && gang_role_of(gang, pod) == role;
    const struct role_info *info = &gang->workload.roles.items[role];
    return role_members(info, MAX_OF(succeeded, info->succeeded));
}

uint32_t gang_members(const struct gang *gang)
{
    uint64_t members = 0;
    for (size_t role = 0; role < gang->roles.count; role++)
        members += gang_role_members(gang, role);
    return (uint32_t)MIN_OF(members, UINT32_MAX);
}

uint32_t gang_role_pods(const struct gang *gang, size_t role)
{
    uint32_t pods = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        pods += pod_is_active(pod) && gang_role_of(gang, pod) == role;
    return pods;
}

/* The widest roles give up members first, so that a lone leader stays. */
uint32_t gang_role_minimum(const struct gang *gang, size_t role)
{
    uint32_t minimum = gang->workload.options.min_members;
    uint32_t members = gang_role_members(gang, role);
    if (!minimum || !members)
        return members;
    uint32_t all = gang_members(gang);
    uint32_t spare = all - MIN_OF(all, minimum);
    for (size_t other = 0; other < gang->roles.count; other++) {
        uint32_t width = gang_role_members(gang, other);
        if (width > members || (width == members && other > role))
            spare -= MIN_OF(spare, width - 1);
    }
    return members - MIN_OF(spare, members - 1);
}

instant_t gang_end_if_started(const struct gang *gang, instant_t start)
{
    duration_t runtime = gang->workload.options.runtime;
    if (gang->progress.phase == PHASE_RUNNING)
        start = gang->progress.running_since;
    return runtime && start != INSTANT_NEVER ? start + runtime : INSTANT_NEVER;
}

struct outlook *gang_outlook(struct gang *gang)
{
    if (!gang->outlook)
        gang->outlook = NEW(struct outlook);
    return gang->outlook;
}

void gang_forget_outlook(struct gang *gang)
{
    struct outlook *outlook = gang->outlook;
    if (!outlook)
        return;
    strings_free(&outlook->reserved_nodes);
    free(outlook->eviction.detail);
    free(outlook->senior_ns);
    free(outlook->note);
    free(outlook);
    gang->outlook = NULL;
}

bool gang_has_live_pods(const struct gang *gang)
{
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod) {
        if (pod_is_live(pod))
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
    if (gang->fault)
        return REASON_INVALID;
    if (gang->workload.options.hold)
        return REASON_HOLD;
    if (!has_width(&gang->workload))
        return REASON_NO_MEMBERS;
    if (gang->progress.waits_with_pods && gang_foreign_gate(gang))
        return REASON_FOREIGN_GATE;
    if (gang->progress.retry_at)
        return gang->progress.retry_at == INSTANT_NEVER ? REASON_PARKED : REASON_BACK_OFF;
    return REASON_NONE;
}

void gang_enter_phase(struct engine *engine, struct gang *gang, enum gang_phase phase)
{
    line_leave(engine, gang);
    gang->progress.phase = phase;
    gang->progress.phase_since = engine->now;
    gang->attempt.crowd = 0;
    gang->unsaved = true;
    if (phase == PHASE_RUNNING)
        gang->progress.running_since = engine->now;
    line_join(engine, gang);
    if (phase == PHASE_STOPPING)
        family_recharge(engine, gang->family);
}

/* What was learnt from a real pod is forgotten when the template or its defaults change. */
static void refresh_role(struct engine *engine, struct gang *gang, size_t index)
{
    struct role *role = &gang->roles.items[index];
    struct role_info *info = &gang->workload.roles.items[index];
    struct shape *before = role->expected;
    role->expected = shape_acquire(&engine->cluster, gang->workload.ns, info->spec,
                                   SHAPE_OF_TEMPLATE, gang->ranked_as);
    struct pod_spec *own = info->spec;
    info->spec = pod_spec_retain(role->expected->spec);
    pod_spec_release(own);
    if (before != role->expected) {
        shape_release(&engine->cluster, role->observed);
        role->observed = NULL;
        gang->attempt.outdated = true;
    }
    shape_release(&engine->cluster, before);
}

static int32_t find_priority(const struct engine *engine, const struct gang *gang)
{
    if (gang->ranked_as) {
        const struct priority_class *named =
            cluster_priority_class(&engine->cluster, gang->ranked_as);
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
        const char *name = gang->ranked_as ? gang->ranked_as : role->expected->priority_class;
        const struct priority_class *named = cluster_priority_class(&engine->cluster, name);
        never |= named && named->never_preempts;
    }
    return never;
}

static char *find_fault(const struct engine *engine, const struct gang *gang)
{
    if (gang->workload.problem)
        return xstrdup(gang->workload.problem);
    if (gang->ranked_as && !cluster_priority_class(&engine->cluster, gang->ranked_as))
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
    for (size_t role = 0; role < gang->roles.count; role++)
        refresh_role(engine, gang, role);
    free(gang->fault);
    gang->fault = find_fault(engine, gang);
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

static void free_roles(struct engine *engine, struct gang *gang)
{
    slots_drop_all(engine, gang);
    ARRAY_EACH (role, &gang->roles) {
        shape_release(&engine->cluster, role->expected);
        shape_release(&engine->cluster, role->observed);
        labels_free(&role->labels);
    }
    ARRAY_FREE(&gang->roles);
}

/* The labels move into the roles, whose addresses last, since charges point at them. */
static void take_roles(struct engine *engine, struct gang *gang)
{
    if (gang->roles.count != gang->workload.roles.count) {
        free_roles(engine, gang);
        while (gang->roles.count < gang->workload.roles.count)
            ARRAY_ADD(&gang->roles)->pool = POOL_UNKNOWN;
    }
    for (size_t i = 0; i < gang->roles.count; i++) {
        struct labels *given = &gang->workload.roles.items[i].labels;
        if (!labels_equal(&gang->roles.items[i].labels, given))
            slots_relabel(engine, gang, i, given);
        labels_free(given);
        *given = (struct labels){0};
    }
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
    gang->family = family_obtain(engine, gang->workload.uid);
    gang->family->gang = gang;
    gang->family->queued = true;
    gang->line = line_obtain(engine, gang->workload.ns);
    line_join(engine, gang);
    take_roles(engine, gang);
    gang_refresh(engine, gang);
    family_recharge(engine, gang->family);
    return gang;
}

void gang_update(struct engine *engine, struct gang *gang, struct workload *workload)
{
    struct workload before = gang->workload;
    gang->workload = *workload;
    *workload = (struct workload){0};

    /* It may have passed others on the strength of these. */
    if (gang->attempt.resumed && !gang->workload.suspended) {
        gang->workload.options.runtime = before.options.runtime;
        gang->workload.options.preemptible = before.options.preemptible;
    }

    /* A gang that is running is not disturbed because an edit made its workload unreadable. */
    if (gang->workload.problem && before.roles.count) {
        __typeof__(before.roles) unreadable = gang->workload.roles;
        gang->workload.roles = before.roles;
        before.roles = unreadable;
    } else {
        take_roles(engine, gang);
    }
    workload_free(&before);
    gang_refresh(engine, gang);
}

void gang_destroy(struct engine *engine, struct gang *gang)
{
    free_roles(engine, gang);
    line_leave(engine, gang);
    demand_forget(engine, gang);
    line_drop_if_empty(engine, gang->line);
    gang->family->gang = NULL;
    family_recharge(engine, gang->family);
    family_drop_if_empty(engine, gang->family);
    gang_leave_agenda(engine, gang);

    if (gang->restored)
        gang_record_free(gang->restored);
    free(gang->restored);
    gang_forget_outlook(gang);
    workload_free(&gang->workload);
    outbox_free(&gang->outbox);
    free(gang->progress.setback_message);
    free(gang->ranked_as);
    free(gang->fault);
    free(gang);
}
