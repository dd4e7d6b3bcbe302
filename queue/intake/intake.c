#include "queue/intake/intake.h"

#include "queue/intake/assembly.h"
#include "queue/intake/dependencies.h"
#include "queue/recovery.h"

struct gang *intake_gang(struct engine *engine, struct workload *workload)
{
    struct gang *gang = gang_find(engine, workload->uid);
    struct gang_record *stored = gang ? NULL : recovery_claim(engine, workload->uid);
    if (gang)
        gang_update(engine, gang, workload);
    else if (stored || workload->outcome == OUTCOME_NONE)
        gang = gang_create(engine, workload, stored);
    else
        workload_free(workload);
    return gang;
}

static void end_gang(struct engine *engine, struct gang *gang)
{
    if (!gang || gang->workload.outcome != OUTCOME_NONE)
        return;
    gang->workload.outcome = OUTCOME_DELETED;
    gang_wake(engine, gang);
}

struct gang *intake_replica(const struct engine *engine, const char *uid, uint32_t index)
{
    char *own = workload_replica_uid(uid, index);
    struct gang *gang = gang_find(engine, own);
    free(own);
    return gang;
}

static void end_replicas(struct engine *engine, const char *uid, uint32_t from)
{
    for (struct gang *gang; (gang = intake_replica(engine, uid, from)); from++)
        end_gang(engine, gang);
}

/* One that cannot be read keeps the gangs that it has, and has at least one to say so. */
static uint32_t count_replicas(const struct engine *engine, const struct workload *workload)
{
    if (!workload->problem)
        return workload->replicas;
    uint32_t count = 1;
    while (intake_replica(engine, workload->uid, count))
        count++;
    return count;
}

static void put_replicas(struct engine *engine, struct workload *workload)
{
    if (workload->replicas > MOST_REPLICAS && !workload->problem)
        workload->problem = xasprintf("it has %u replicas, and may have at most %d",
                                      workload->replicas, MOST_REPLICAS);
    uint32_t count = count_replicas(engine, workload);
    for (uint32_t i = 0; i < count; i++) {
        struct workload replica = workload_replica(workload, i);
        struct gang *gang = intake_gang(engine, &replica);
        if (gang && !gang->parent)
            gang->parent = parent_create(workload, i);
    }
    end_replicas(engine, workload->uid, count);
    workload_free(workload);
}

void engine_put_workload(struct engine *engine, struct workload *workload)
{
    if (engine->config.handoff != HANDOFF_INSTANT)
        dependencies_note(engine, &(struct outsider){workload->uid, workload->ns, workload->name,
                                                     workload->kind, workload->outcome});
    if (workload->is_replicated) {
        put_replicas(engine, workload);
    } else if (workload->options.gang) {
        end_gang(engine, gang_find(engine, workload->uid));
        assembly_put(engine, workload);
    } else {
        assembly_remove(engine, workload->uid);
        intake_gang(engine, workload);
    }
}

static void leave_the_queue(struct engine *engine, const char *uid)
{
    end_gang(engine, gang_find(engine, uid));
    assembly_remove(engine, uid);
    end_replicas(engine, uid, 0);
}

void engine_put_outsider(struct engine *engine, const struct outsider *outsider)
{
    leave_the_queue(engine, outsider->uid);
    dependencies_note(engine, outsider);
}

void engine_remove_workload(struct engine *engine, const char *uid)
{
    leave_the_queue(engine, uid);
    dependencies_note_gone(engine, uid);
}
