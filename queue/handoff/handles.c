#include "queue/handoff/handles.h"

#include "queue/intake/assembly.h"
#include "queue/intake/intake.h"

static bool next_member(const struct engine *engine, const struct roster *roster,
                        struct handle *handle)
{
    bool is_first = handle->next == 0;
    while (handle->next < roster->pieces.count) {
        const struct piece *piece = &roster->pieces.items[handle->next++];
        const struct workload *workload = &piece->workload;
        struct part *part = part_find(engine, workload->uid);
        if (part && piece->membership == MEMBERSHIP_MEMBER) {
            *handle =
                (struct handle){workload->uid, workload->name, workload,    &part->outbox,
                                is_first,      handle->next,   piece->role, piece->role_count};
            return true;
        }
    }
    return false;
}

bool handles_next(const struct engine *engine, struct gang *gang, struct handle *handle)
{
    if (gang->assembly)
        return next_member(engine, &gang->assembly->roster, handle);
    if (handle->next)
        return false;
    const struct workload *workload = &gang->workload;
    const struct parent *parent = gang->parent;
    *handle = (struct handle){parent ? parent->uid : workload->uid,
                              parent ? parent->name : workload->name,
                              workload,
                              &gang->outbox,
                              true,
                              1,
                              0,
                              gang->roles.count};
    return true;
}

struct outbox *handles_find(const struct engine *engine, const char *uid, struct gang **gang)
{
    struct part *part = part_find(engine, uid);
    if (part) {
        *gang = part->assembly->gang;
        return &part->outbox;
    }
    *gang = gang_find(engine, uid);
    if (!*gang)
        *gang = intake_replica(engine, uid, 0);
    return *gang ? &(*gang)->outbox : NULL;
}

struct restraints handles_survey(const struct engine *engine, struct gang *gang)
{
    struct restraints all = {0};
    for (struct handle handle = {0}; handles_next(engine, gang, &handle);) {
        const struct workload *workload = handle.workload;
        if (workload->restraint != RESTRAINT_SUSPEND)
            continue;
        all.count++;
        all.unsuspended += !workload->suspended;
        all.resumed += !workload->suspended && workload->admitted == gang->progress.admitted;
        all.stopped += workload->suspended && !workload->admitted;
        all.in_flight |= handle.outbox->in_flight;
        all.is_unsettled |= outbox_is_unsettled(handle.outbox, workload->version);
        all.refusal = all.refusal ? all.refusal : handle.outbox->refusal;
    }
    return all;
}
