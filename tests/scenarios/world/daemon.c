#include "tests/scenarios/world/daemon.h"

#include "tests/scenarios/world/api.h"
#include "tests/scenarios/world/invariants.h"

#define MAX_STEPS_IN_A_ROW 16

const char *const mishap_names[MISHAP_COUNT] = {
    "none", "refuse", "fail", "lose-reply", "stall", "crash-before", "crash-after",
};

const char *const write_kind_names[WRITE_WITHDRAW_REQUEST + 1] = {
    [WRITE_RESUME] = "resume",     [WRITE_SUSPEND] = "suspend",
    [WRITE_STATE] = "state",       [WRITE_NOMINATE] = "nominate",
    [WRITE_UNGATE] = "ungate",     [WRITE_EVICT] = "evict",
    [WRITE_INQUIRE] = "inquire",   [WRITE_MEMO] = "memo",
    [WRITE_ASK_FOR_NODES] = "ask", [WRITE_WITHDRAW_REQUEST] = "withdraw",
};

enum object_kind write_target_kind(const struct write *write)
{
    if (write->order)
        return KIND_PROVISIONING;
    return write->kind == WRITE_NOMINATE || write->kind == WRITE_UNGATE ||
                   write->kind == WRITE_EVICT
               ? KIND_POD
               : KIND_JOB;
}

struct gang_record muster_copy_record(const struct gang_record *record)
{
    struct gang_record copy = {
        .uid = xstrdup(record->uid),
        .ns = xstrdup(record->ns),
        .name = xstrdup(record->name),
        .kind = xstrdup(record->kind),
        .submitter = xstrdup(record->submitter),
        .priority = record->priority,
        .progress = record->progress,
    };
    copy.progress.setback_message = xstrdup(record->progress.setback_message);
    ARRAY_EACH (slot, &record->slots)
        ARRAY_PUSH(&copy.slots, {slot->role, xstrdup(slot->node)});
    return copy;
}

void muster_start(struct world *world)
{
    struct muster_daemon *daemon = &world->daemon;
    muster_stop(world);
    world_trace(world, "Muster starts with %zu records", daemon->records.count);
    daemon->engine = engine_create(&daemon->config);
    struct gang_records records = {0};
    ARRAY_EACH (record, &daemon->records)
        ARRAY_PUSH(&records, muster_copy_record(record));
    engine_restore(daemon->engine, &records, daemon->last_alive);
    gang_records_free(&records);
    ARRAY_EACH (ending, &daemon->history)
        engine_restore_ending(daemon->engine, ending);
    struct usage_records usages = {0};
    ARRAY_EACH (stored, &daemon->usages)
        ARRAY_PUSH(&usages, {xstrdup(stored->ns), usage_copy(&stored->usage)});
    engine_restore_usage(daemon->engine, &usages);
    objects_free(&world->watches.seen);
    world->watches.seen = objects_create();
    muster_reconnect(world);
}

void muster_stop(struct world *world)
{
    struct muster_daemon *daemon = &world->daemon;
    if (!daemon->engine)
        return;
    if (daemon->deciding)
        daemon->last_alive = world->now;
    engine_destroy(daemon->engine);
    daemon->engine = NULL;
    daemon->deciding = false;
    ARRAY_EACH (sent, &daemon->sent)
        write_free(&sent->write);
    ARRAY_FREE(&daemon->sent);
}

void muster_lose_records(struct world *world)
{
    gang_records_free(&world->daemon.records);
    world->daemon.records = (struct gang_records){0};
    usage_records_free(&world->daemon.usages);
    ARRAY_EACH (ending, &world->daemon.history)
        gang_ending_free(ending);
    ARRAY_FREE(&world->daemon.history);
    world->daemon.last_alive = 0;
}

void muster_clear_faults(struct world *world)
{
    ARRAY_EACH (fault, &world->daemon.faults)
        free(fault->name);
    ARRAY_FREE(&world->daemon.faults);
}

void muster_free(struct world *world)
{
    muster_stop(world);
    muster_lose_records(world);
    muster_clear_faults(world);
    watches_drop(world);
}

void muster_disconnect(struct world *world)
{
    struct muster_daemon *daemon = &world->daemon;
    if (daemon->deciding) {
        engine_pause(daemon->engine, world->now);
        daemon->last_alive = world->now;
    }
    daemon->deciding = false;
    daemon->disconnected = true;
}

void muster_reconnect(struct world *world)
{
    muster_disconnect(world);
    world->daemon.disconnected = false;
    world->busy = true;
    watches_relist(world);
}

static void crash(struct world *world, const char *where)
{
    world_trace(world, "Muster crashes %s", where);
    muster_stop(world);
    if (world->daemon.crash_loses_records)
        muster_lose_records(world);
    muster_start(world);
}

static bool crashes(struct world *world, bool by_fault, const char *where)
{
    struct muster_daemon *daemon = &world->daemon;
    bool due = daemon->crash_countdown > 0 && --daemon->crash_countdown == 0;
    if (due || by_fault)
        crash(world, where);
    return due || by_fault;
}

struct gang_record *muster_record(const struct world *world, const char *uid)
{
    ARRAY_EACH (record, &world->daemon.records) {
        if (text_equal(record->uid, uid))
            return record;
    }
    return NULL;
}

static void trace_record(struct world *world, const struct gang_record *record)
{
    static const char *const phases[] = {"queued", "booked", "released", "running", "stopping"};
    struct text slots = {0};
    ARRAY_EACH (slot, &record->slots)
        text_printf(&slots, " %s", slot->node ? slot->node : "-");
    const char *setback = record->progress.setback_message;
    text_add(&slots, record->progress.is_guest ? ", guest" : "");
    text_add(&slots, record->progress.senior_since ? ", senior" : "");
    text_add(&slots, record->progress.claimed_at ? ", with a claim" : "");
    world_trace(world, "  save %s %s%s%s%s", record->name, phases[record->progress.phase],
                text_string(&slots), setback ? "; last setback: " : "", setback ? setback : "");
    text_free(&slots);
}

static void commit_usage(struct usage_records *stored, const struct usage_record *saved)
{
    ARRAY_EACH (record, stored) {
        if (text_equal(record->ns, saved->ns)) {
            usage_free(&record->usage);
            record->usage = usage_copy(&saved->usage);
            return;
        }
    }
    ARRAY_PUSH(stored, {xstrdup(saved->ns), usage_copy(&saved->usage)});
}

/* Leaves in `saves` the records that were replaced; one that is new has only its UID there. */
static void commit(struct world *world, struct effects *effects)
{
    struct gang_records *records = &world->daemon.records;
    ARRAY_EACH (save, &effects->saves) {
        trace_record(world, save);
        struct gang_record *record = muster_record(world, save->uid);
        if (!record) {
            record = ARRAY_ADD(records);
            record->uid = xstrdup(save->uid);
        }
        struct gang_record replaced = *record;
        *record = *save;
        *save = replaced;
    }
    ARRAY_EACH (saved, &effects->usages)
        commit_usage(&world->daemon.usages, saved);
    ARRAY_EACH (ending, &effects->endings) {
        world->era++;
        world_trace(world, "  end %s %s", ending->record.name, outcome_name(ending->outcome));
        check_ending(world, ending);
        ARRAY_PUSH(&world->daemon.history,
                   {.record = muster_copy_record(&ending->record), .outcome = ending->outcome});
        struct gang_record *record = muster_record(world, ending->record.uid);
        if (record) {
            gang_record_free(record);
            ARRAY_REMOVE(records, (size_t)(record - records->items));
        }
    }
}

void muster_stand_by(struct world *world)
{
    struct muster_daemon *daemon = &world->daemon;
    if (!daemon->engine)
        return;
    world_trace(world, "Muster stands by");
    engine_stand_by(daemon->engine, world->now);
    gang_records_free(&daemon->records);
    daemon->deciding = false;
    if (watches_are_listing(world))
        return;
    struct effects effects = engine_observe(daemon->engine, world->now);
    if (effects.saves.count + effects.writes.count > 0)
        world_fail(world, "the engine has decided something while it stood by");
    commit(world, &effects);
    effects_free(&effects);
}

static void carry_out(struct world *world, struct effects *effects)
{
    bool commits = effects->saves.count + effects->endings.count > 0;
    if (commits && crashes(world, false, "before a commit"))
        return;
    commit(world, effects);
    ARRAY_EACH (write, &effects->writes) {
        world_trace(world, "  send %s %s %s", write_kind_names[write->kind], write->name,
                    write_target_kind(write) == KIND_JOB ? gang_state_name(write->state)
                    : write->node                        ? write->node
                                                         : "");
    }
    check_step(world, effects);
    if (commits && crashes(world, false, "after a commit"))
        return;
    ARRAY_EACH (write, &effects->writes)
        ARRAY_PUSH(&world->daemon.sent, {.write = *write, .since = world->now});
    effects->writes.count = 0;
}

static enum mishap take_mishap(struct world *world, const struct write *write)
{
    ARRAY_EACH (fault, &world->daemon.faults) {
        if (fault->times > 0 && fault->kind == write->kind &&
            (!fault->name || text_equal(fault->name, write->name))) {
            fault->times -= fault->mishap != MISHAP_STALL;
            return fault->mishap;
        }
    }
    return MISHAP_NONE;
}

static enum write_result apply(struct world *world, const struct write *write)
{
    enum write_result result = apiserver_write(world, write);
    if (result == WRITE_DONE)
        check_applied_write(world, write);
    else
        world_trace(world, "  not applied: %s %s", write_kind_names[write->kind], write->name);
    return result;
}

/* False if Muster has crashed. */
static bool reach_server(struct world *world, struct sent_write *sent)
{
    const struct write *write = &sent->write;
    enum mishap mishap = take_mishap(world, write);
    if (mishap == MISHAP_STALL)
        return true;
    if (mishap != MISHAP_NONE)
        world_trace(world, "  %s: %s %s", mishap_names[mishap], write_kind_names[write->kind],
                    write->name);
    if (crashes(world, mishap == MISHAP_CRASH_BEFORE, "before a write"))
        return false;
    if (mishap == MISHAP_REFUSE)
        sent->result = WRITE_REFUSED;
    else if (mishap != MISHAP_FAIL)
        sent->result = apply(world, write);
    if (mishap == MISHAP_FAIL || mishap == MISHAP_LOSE_REPLY)
        sent->result = WRITE_FAILED;
    sent->answered = true;
    sent->since = world->now;
    world->busy = true;
    return !crashes(world, mishap == MISHAP_CRASH_AFTER, "after a write");
}

static const char *reply_message(struct world *world, const struct sent_write *sent)
{
    if (sent->result == WRITE_REFUSED)
        return "denied by policy";
    if (sent->result == WRITE_FAILED)
        return "connection reset";
    if (sent->write.kind != WRITE_INQUIRE)
        return NULL;
    const char *refusal = world_notes(world, sent->write.uid)->refusal.text;
    return *refusal ? refusal : NULL;
}

/* False if Muster has crashed. */
static bool move_writes(struct world *world)
{
    struct muster_daemon *daemon = &world->daemon;
    for (size_t i = 0; i < daemon->sent.count;) {
        struct sent_write *sent = &daemon->sent.items[i];
        if (!sent->answered && world_reached(world, sent->since + daemon->write_lag) &&
            !reach_server(world, sent))
            return false;
        if (!sent->answered || !world_reached(world, sent->since + daemon->reply_lag)) {
            i++;
            continue;
        }
        engine_write_finished(daemon->engine, &sent->write, sent->result,
                              reply_message(world, sent));
        write_free(&sent->write);
        ARRAY_REMOVE(&daemon->sent, i);
        world->busy = true;
    }
    return true;
}

void muster_turn(struct world *world)
{
    struct muster_daemon *daemon = &world->daemon;
    if (!daemon->engine || !move_writes(world))
        return;
    if (!daemon->disconnected)
        watches_deliver(world);
    if (!daemon->deciding && !daemon->disconnected && !watches_are_listing(world)) {
        engine_resume(daemon->engine, world->now);
        daemon->deciding = true;
    }
    if (daemon->deciding && !world_reached(world, engine_next_step(daemon->engine)))
        return;
    struct effects effects = engine_step(daemon->engine, world->now);
    bool is_due_again = engine_next_step(daemon->engine) <= world->now;
    daemon->steps_in_a_row = is_due_again ? daemon->steps_in_a_row + 1 : 0;
    if (daemon->steps_in_a_row > MAX_STEPS_IN_A_ROW)
        world_fail(world, "the engine spins: each step makes another due");
    if (daemon->deciding) {
        world->busy = true;
        carry_out(world, &effects);
    } else if (effects.saves.count + effects.endings.count + effects.writes.count > 0) {
        world_fail(world, "the engine has decided something while paused");
    }
    effects_free(&effects);
}

bool muster_is_up_to_date(const struct world *world)
{
    return world->daemon.deciding && world->daemon.sent.count == 0 && watches_are_drained(world);
}

struct queue_report muster_report(struct world *world, const char *ns)
{
    static const struct report_limits all = {100000, 100000, 100000};
    if (!world->daemon.engine)
        world_fail(world, "Muster is down, so it has no report");
    return engine_report(world->daemon.engine, ns, &all);
}
