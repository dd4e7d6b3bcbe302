#include "queue/roles.h"

#include <utlist.h>

#include "queue/intake/assembly.h"
#include "queue/slots.h"

struct shape *role_shape(const struct role *role)
{
    return role->observed ? role->observed : role->expected;
}

static size_t role_named(const struct workload *workload, const char *name)
{
    size_t role = 0;
    while (role < workload->roles.count && !text_equal(workload->roles.items[role].name, name))
        role++;
    return role;
}

void roles_assign(const struct engine *engine, struct pod *pod)
{
    const struct gang *gang = pod_gang(pod);
    const struct part *part = gang && gang->assembly ? part_find(engine, pod->info.uid) : NULL;
    pod->role = SIZE_MAX;
    pod->outlasts_suspension = gang && (gang->assembly ? part != NULL : gang_waits_gated(gang));
    if (part && part->is_member)
        pod->role = part->role;
    else if (gang && !part && pod->info.role)
        pod->role = role_named(&gang->workload, pod->info.role);
    else if (gang && !gang->assembly)
        pod->role = 0;
    if (gang && pod->role < gang->workload.roles.count)
        pod->outlasts_suspension |= gang->workload.roles.items[pod->role].is_deaf;
}

size_t gang_role_of(const struct gang *gang, const struct pod *pod)
{
    return MIN_OF(pod->role, gang->roles.count);
}

uint32_t gang_role_members(const struct gang *gang, size_t role)
{
    uint32_t succeeded = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        succeeded += pod->info.progress == POD_SUCCEEDED && pod->role == role;
    const struct role_info *info = &gang->workload.roles.items[role];
    uint32_t members = role_members(info, MAX_OF(succeeded, info->succeeded));
    if (!info->spare)
        return members;
    uint32_t needed = info->width - MIN_OF(info->width, info->spare);
    uint32_t pods = gang_role_pods(gang, role);
    return MIN_OF(members, MAX_OF(needed, pods));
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
static uint32_t share_of_min_members(const struct gang *gang, size_t role)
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

uint32_t gang_role_minimum(const struct gang *gang, size_t role)
{
    const struct role_info *info = &gang->workload.roles.items[role];
    uint32_t share = share_of_min_members(gang, role);
    return MIN_OF(share, info->width - MIN_OF(info->width, info->spare));
}

/* What was learnt from a real pod is forgotten when the template or its defaults change. */
static void refresh_role(struct engine *engine, struct gang *gang, size_t index)
{
    struct role *role = &gang->roles.items[index];
    struct role_info *info = &gang->workload.roles.items[index];
    struct shape *before = role->expected;
    bool is_bare =
        gang->workload.options.gang ? info->is_bare : gang->workload.restraint == RESTRAINT_BARE;
    role->expected = shape_acquire(&engine->cluster, gang->workload.ns, info->spec,
                                   is_bare ? SHAPE_OF_POD : SHAPE_OF_TEMPLATE, gang->ranked_as);
    struct pod_spec *own = info->spec;
    info->spec = pod_spec_retain(role->expected->spec);
    pod_spec_release(own);
    if (before != role->expected) {
        shape_release(&engine->cluster, role->observed);
        role->observed = NULL;
        gang->attempt.outdated = true;
        gang->attempt.enlarged |= before && gang->attempt.resumed && !is_bare &&
                                  !text_equal(before->spec->key, info->spec->key) &&
                                  shape_asks_for_more(role->expected, before);
    }
    shape_release(&engine->cluster, before);
}

void roles_refresh(struct engine *engine, struct gang *gang)
{
    for (size_t role = 0; role < gang->roles.count; role++)
        refresh_role(engine, gang, role);
}

void roles_free(struct engine *engine, struct gang *gang)
{
    slots_drop_all(engine, gang);
    ARRAY_EACH (role, &gang->roles) {
        shape_release(&engine->cluster, role->expected);
        shape_release(&engine->cluster, role->observed);
        labels_free(&role->labels);
    }
    ARRAY_FREE(&gang->roles);
}

static bool starts_with_roles_of(const struct workload *workload, const struct workload *before)
{
    if (workload->roles.count < before->roles.count)
        return false;
    for (size_t i = 0; i < before->roles.count; i++) {
        if (!text_equal(workload->roles.items[i].name, before->roles.items[i].name))
            return false;
    }
    return true;
}

/* False if the workload's labels are no longer its roles'. */
static bool share_labels(struct gang *gang)
{
    for (size_t i = 0; i < gang->roles.count; i++) {
        if (!labels_share(&gang->workload.roles.items[i].labels, &gang->roles.items[i].labels))
            return false;
    }
    return true;
}

static bool deafness_differs(const struct workload *workload, const struct workload *before)
{
    for (size_t i = 0; i < before->roles.count; i++) {
        if (workload->roles.items[i].is_deaf != before->roles.items[i].is_deaf)
            return true;
    }
    return false;
}

/* The slots' charges point at their roles' labels, so they are off the ledger while those move. */
void roles_take(struct engine *engine, struct gang *gang, const struct workload *before)
{
    bool is_kept = starts_with_roles_of(&gang->workload, before);
    if (!is_kept)
        roles_free(engine, gang);
    bool is_same = is_kept && gang->roles.count == gang->workload.roles.count &&
                   !deafness_differs(&gang->workload, before);
    if (is_same && share_labels(gang))
        return;
    slots_uncharge(engine, gang);
    while (gang->roles.count < gang->workload.roles.count)
        ARRAY_ADD(&gang->roles)->pool = POOL_UNKNOWN;
    for (size_t i = 0; i < gang->roles.count; i++) {
        labels_free(&gang->roles.items[i].labels);
        gang->roles.items[i].labels = labels_copy(&gang->workload.roles.items[i].labels);
    }
    slots_recharge(engine, gang);
    if (!is_same)
        family_assign_roles(engine, gang->family);
}
