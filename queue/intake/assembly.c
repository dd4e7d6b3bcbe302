#include "queue/intake/assembly.h"

#include <assert.h>
#include <utlist.h>

#include "queue/intake/dependencies.h"
#include "queue/intake/intake.h"
#include "queue/recovery.h"

struct part *part_find(const struct engine *engine, const char *uid)
{
    struct part *part;
    HASH_FIND_STR(engine->parts, uid, part);
    return part;
}

static void part_free(struct part *part)
{
    outbox_free(&part->outbox);
    free(part->uid);
    free(part);
}

void assembly_mark_stale(struct engine *engine, struct assembly *assembly)
{
    if (!assembly->is_stale)
        DL_APPEND2(engine->stale_assemblies, assembly, prev_stale, next_stale);
    assembly->is_stale = true;
    engine->changed = true;
}

static struct assembly *assembly_obtain(struct engine *engine, const char *ns, const char *name)
{
    char *uid = roster_uid(ns, name);
    struct assembly *assembly;
    HASH_FIND_STR(engine->assemblies, uid, assembly);
    if (assembly) {
        free(uid);
    } else {
        assembly = NEW(struct assembly);
        assembly->uid = uid;
        HASH_ADD_KEYPTR(hh, engine->assemblies, uid, strlen(uid), assembly);
    }
    assembly_mark_stale(engine, assembly);
    return assembly;
}

static void assembly_free(struct assembly *assembly)
{
    roster_free(&assembly->roster);
    free(assembly->uid);
    free(assembly);
}

void assembly_remove(struct engine *engine, const char *uid)
{
    struct part *part = part_find(engine, uid);
    if (!part)
        return;
    roster_remove(&part->assembly->roster, uid);
    assembly_mark_stale(engine, part->assembly);
    HASH_DEL(engine->parts, part);
    part_free(part);
}

void assembly_put(struct engine *engine, struct workload *workload)
{
    struct assembly *assembly = assembly_obtain(engine, workload->ns, workload->options.gang);
    struct part *part = part_find(engine, workload->uid);
    if (!part || part->assembly != assembly) {
        assembly_remove(engine, workload->uid);
        part = NEW(struct part);
        part->uid = xstrdup(workload->uid);
        part->assembly = assembly;
        part->is_bare = workload->restraint == RESTRAINT_BARE;
        HASH_ADD_KEYPTR(hh, engine->parts, part->uid, strlen(part->uid), part);
    }
    roster_put(&assembly->roster, workload);
}

void engine_put_pod_group(struct engine *engine, const char *ns, const char *gang, uint32_t minimum)
{
    assembly_obtain(engine, ns, gang)->roster.minimum = minimum;
}

void engine_remove_pod_group(struct engine *engine, const char *ns, const char *gang)
{
    engine_put_pod_group(engine, ns, gang, 0);
}

static void note_members(struct engine *engine, const struct roster *roster)
{
    ARRAY_EACH (piece, &roster->pieces) {
        struct part *part = part_find(engine, piece->workload.uid);
        part->is_member = piece->membership == MEMBERSHIP_MEMBER && piece->role_count;
        part->role = piece->role;
    }
}

/* The stored gang has ended while Muster was down, and these pods are the next one's. */
static bool has_taken_the_name(const struct roster *roster, const struct gang_record *stored,
                               const struct workload *sum)
{
    return stored && stored->progress.phase == PHASE_RUNNING && sum->restraint == RESTRAINT_BARE &&
           !sum->admitted && (sum->incomplete || roster->follows_a_success);
}

/* The same for workloads. Even the first of them came after the stored gang was admitted. */
static bool are_all_newcomers(const struct gang_record *stored, const struct workload *sum)
{
    return stored && stored->progress.phase == PHASE_RUNNING && sum->suspended &&
           sum->submitted > stored->progress.admitted &&
           sum->submitted != stored->progress.submitted;
}

/* Newcomers replace nobody, so what the stored gang had done does not count for them. */
static void begin_next_gang(struct engine *engine, struct roster *roster, struct workload *sum)
{
    enum outcome otherwise = roster->any_failed ? OUTCOME_FAILED : OUTCOME_DELETED;
    recovery_close(engine, sum->uid, roster->follows_a_success ? OUTCOME_SUCCEEDED : otherwise);
    roster->succeeded = 0;
    roster->any_failed = false;
    workload_free(sum);
    *sum = roster_add_up(roster, NULL);
}

static void add_up(struct engine *engine, struct assembly *assembly)
{
    struct roster *roster = &assembly->roster;
    struct gang *gang = assembly->gang;
    const struct gang_record *stored = gang ? NULL : recovery_peek(engine, assembly->uid);
    roster->began =
        stored && stored->progress.phase == PHASE_RUNNING ? stored->progress.submitted : 0;
    struct workload sum =
        roster_add_up(roster, gang && gang_is_admitted(gang) ? &gang->workload : NULL);
    if (are_all_newcomers(stored, &sum)) {
        begin_next_gang(engine, roster, &sum);
        stored = NULL;
    }
    note_members(engine, roster);
    bool is_over = sum.outcome != OUTCOME_NONE;
    if (gang || sum.outcome != OUTCOME_DELETED)
        dependencies_note(engine,
                          &(struct outsider){sum.uid, sum.ns, sum.name, sum.kind, sum.outcome});
    if (is_over)
        dependencies_note_gone(engine, sum.uid);
    else if (has_taken_the_name(roster, stored, &sum))
        recovery_close(engine, sum.uid,
                       roster->follows_a_success ? OUTCOME_SUCCEEDED : OUTCOME_DELETED);
    assembly->gang = intake_gang(engine, &sum);
    if (assembly->gang) {
        assembly->gang->assembly = assembly;
        family_assign_roles(engine, assembly->gang->family);
    } else if (roster->surplus) {
        assembly_mark_stale(engine, assembly);
    }
}

void assemblies_add_up(struct engine *engine)
{
    while (engine->stale_assemblies) {
        struct assembly *assembly = engine->stale_assemblies;
        DL_DELETE2(engine->stale_assemblies, assembly, prev_stale, next_stale);
        assembly->is_stale = false;
        /* A gang that has ended marks it stale again when it has gone. */
        if (assembly->gang && assembly->gang->workload.outcome != OUTCOME_NONE)
            continue;
        if (assembly->roster.pieces.count)
            add_up(engine, assembly);
        if (assembly->gang || assembly->roster.pieces.count || assembly->roster.minimum)
            continue;
        assert(engine->assemblies && !assembly->is_stale);
        HASH_DEL(engine->assemblies, assembly);
        assembly_free(assembly);
    }
}

void assemblies_forget_members(struct engine *engine)
{
    for (struct assembly *assembly = engine->assemblies; assembly; assembly = assembly->hh.next) {
        ARRAY_EACH (piece, &assembly->roster.pieces) {
            if (piece->membership == MEMBERSHIP_MEMBER && piece->workload.outcome == OUTCOME_NONE)
                piece->membership = MEMBERSHIP_SURPLUS;
        }
        assembly_mark_stale(engine, assembly);
    }
}

void assemblies_free(struct engine *engine)
{
    struct part *part = engine->parts;
    struct assembly *assembly = engine->assemblies;
    HASH_CLEAR(hh, engine->parts);
    HASH_CLEAR(hh, engine->assemblies);
    for (struct part *next; part; part = next) {
        next = part->hh.next;
        part_free(part);
    }
    for (struct assembly *next; assembly; assembly = next) {
        next = assembly->hh.next;
        assembly_free(assembly);
    }
    engine->stale_assemblies = NULL;
}
