/* Stands in for musterd, and checks what it is asked to write. */
#include "tests/scenarios/yard/yard.h"

#include <stdio.h>

#include "queue/audit.h"
#include "tests/scenarios/world/daemon.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

enum {
    MOST_ROUNDS = 500
};

void yard_fail(struct yard *yard, const char *format, ...)
{
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    fputs(text_string(&yard->trace), stderr);
    fail_now("%s", text_string(&message));
}

static struct resources gpus_under(const char *key, uint32_t gpus, const char *more)
{
    char *text = xasprintf("%s=%u%s", key, gpus, more);
    struct resources resources = shorthand_resources(text);
    free(text);
    return resources;
}

static void tell_of_the_cluster(struct yard *yard)
{
    for (int i = 1; i <= yard->nodes; i++) {
        struct node_info node = {.name = xasprintf("n%d", i),
                                 .allocatable =
                                     gpus_under("nvidia.com/gpu", yard->gpus_per_node, " pods=110"),
                                 .ready = true};
        labels_set(&node.labels, HOSTNAME_LABEL, node.name);
        engine_put_node(yard->engine, &node);
    }
    engine_put_priority_class(yard->engine,
                              &(struct priority_class){.name = xstrdup("urgent"), .value = 100});
    if (yard->pod_group)
        engine_put_pod_group(yard->engine, "team", "g", yard->pod_group);
    if (yard->quota_gpus)
        engine_put_quota(yard->engine,
                         &(struct resource_quota){
                             .ns = xstrdup("team"),
                             .name = xstrdup("gpus"),
                             .hard = gpus_under("requests.nvidia.com/gpu", yard->quota_gpus, "")});
}

static void stop_engine(struct yard *yard, bool loses_database)
{
    engine_destroy(yard->engine);
    ARRAY_EACH (write, &yard->on_the_way)
        write_free(write);
    ARRAY_FREE(&yard->on_the_way);
    if (!loses_database)
        return;
    gang_records_free(&yard->records);
    ARRAY_EACH (ending, &yard->history)
        gang_ending_free(ending);
    ARRAY_FREE(&yard->history);
}

void yard_crash(struct yard *yard, bool loses_database)
{
    text_printf(&yard->trace, "start %s the database\n", loses_database ? "without" : "with");
    stop_engine(yard, loses_database);
    yard->engine = engine_create(&yard->config);
    struct gang_records records = {0};
    ARRAY_EACH (record, &yard->records)
        ARRAY_PUSH(&records, muster_copy_record(record));
    engine_restore(yard->engine, &records, yard->now);
    ARRAY_EACH (ending, &yard->history)
        engine_restore_ending(yard->engine, ending);
    tell_of_the_cluster(yard);
    ARRAY_EACH (object, &yard->objects)
        (*object)->is_news = !(*object)->is_gone;
    ARRAY_EACH (pod, &yard->pods)
        (*pod)->is_news = !(*pod)->is_gone;
    yard_tell_engine(yard);
    engine_resume(yard->engine, yard->now);
}

struct yard *yard_create(int nodes, uint32_t gpus_per_node, enum handoff_mode handoff)
{
    struct yard *yard = NEW(struct yard);
    *yard = (struct yard){.config = engine_default_config(),
                          .now = DAY,
                          .nodes = nodes,
                          .gpus_per_node = gpus_per_node};
    yard->config.handoff = handoff;
    yard_crash(yard, true);
    return yard;
}

void yard_destroy(struct yard *yard)
{
    if (getenv("MUSTER_TRACE"))
        fputs(text_string(&yard->trace), stderr);
    stop_engine(yard, true);
    ARRAY_EACH (object, &yard->objects) {
        free((*object)->met);
        ARRAY_FREE(&(*object)->granted);
        free(*object);
    }
    ARRAY_EACH (pod, &yard->pods)
        free(*pod);
    ARRAY_FREE(&yard->objects);
    ARRAY_FREE(&yard->pods);
    text_free(&yard->trace);
    free(yard);
}

static bool crashes(struct yard *yard)
{
    if (!yard->crash_countdown || --yard->crash_countdown)
        return false;
    yard_crash(yard, yard->crash_loses_database);
    return true;
}

static void drop_record(struct yard *yard, const char *uid)
{
    for (size_t i = yard->records.count; i-- > 0;) {
        if (text_equal(yard->records.items[i].uid, uid)) {
            gang_record_free(&yard->records.items[i]);
            ARRAY_REMOVE(&yard->records, i);
        }
    }
}

static void commit(struct yard *yard, struct effects *effects)
{
    ARRAY_EACH (ending, &effects->endings) {
        text_printf(&yard->trace, "  end %s %s\n", ending->record.name,
                    outcome_name(ending->outcome));
        drop_record(yard, ending->record.uid);
        ARRAY_PUSH(&yard->history, *ending);
    }
    ARRAY_EACH (save, &effects->saves) {
        const char *setback = save->progress.setback_message;
        text_printf(&yard->trace, "  save %s in phase %d with %zu slots %s\n", save->name,
                    (int)save->progress.phase, save->slots.count, setback ? setback : "");
        drop_record(yard, save->uid);
        ARRAY_PUSH(&yard->records, *save);
    }
    ARRAY_EACH (notice, &effects->notices)
        yard->admissions += notice->kind == NOTICE_ADMITTED;
    effects->saves.count = effects->endings.count = 0;
}

void yard_stand_by(struct yard *yard)
{
    text_add(&yard->trace, "stand by\n");
    engine_stand_by(yard->engine, yard->now);
    gang_records_free(&yard->records);
    yard_act(yard);
    yard_tell_engine(yard);
    struct effects effects = engine_observe(yard->engine, yard->now);
    commit(yard, &effects);
    effects_free(&effects);
    engine_resume(yard->engine, yard->now);
}

/* How many pods of the gang exist as soon as it may start. */
static uint32_t first_wave_of(const struct yard *yard, const struct yard_pod *member)
{
    const struct yard_order *order = &member->object->order;
    if (order->gang)
        return order->size ? order->size : yard->pod_group;
    uint32_t pods = 0;
    for (const struct yard_role *role = order->roles; role->name; role++)
        pods += role->later ? 0 : role->pods - role->done;
    return pods;
}

/* The first gate comes off only when every pod of the first wave has its node or is done. */
static void check_ungate(struct yard *yard, const struct write *write)
{
    const struct yard_pod *member = yard_pod_named(yard, write->name);
    ARRAY_EACH (record, &yard->records) {
        if (text_equal(record->uid, member->family) && record->progress.phase == PHASE_RUNNING)
            return;
    }
    uint32_t ready = 0;
    ARRAY_EACH (each, &yard->pods) {
        const struct yard_pod *pod = *each;
        if (!text_equal(pod->family, member->family))
            continue;
        if (pod->admitted == write->admitted && !pod->gated && (pod->admitted || !pod->is_gone))
            return;
        ready += pod->progress == POD_SUCCEEDED ||
                 (yard_pod_is_active(pod) && (pod->nominated || yard->releases_on_quota));
    }
    if (ready < first_wave_of(yard, member))
        yard_fail(yard, "%s is released when only %u members have nodes", write->name, ready);
}

static void step(struct yard *yard)
{
    struct effects effects = engine_step(yard->engine, yard->now);
    struct error error;
    if (!engine_audit(yard->engine, &error))
        yard_fail(yard, "the engine's totals differ from a recount: %s", error.text);
    if (!crashes(yard)) {
        commit(yard, &effects);
        ARRAY_EACH (write, &effects.writes) {
            text_printf(&yard->trace, "  %s %s %s\n", write_kind_names[write->kind], write->name,
                        write->node ? write->node : "");
            if (write->kind == WRITE_UNGATE)
                check_ungate(yard, write);
            ARRAY_PUSH(&yard->on_the_way, *write);
        }
        effects.writes.count = 0;
    }
    effects_free(&effects);
}

static bool deliver_writes(struct yard *yard)
{
    bool any = yard->on_the_way.count && !yard->writes_are_paused;
    while (any && yard->on_the_way.count && !crashes(yard)) {
        struct write *write = &yard->on_the_way.items[0];
        engine_write_finished(yard->engine, write, yard_apply(yard, write), NULL);
        write_free(write);
        ARRAY_REMOVE(&yard->on_the_way, 0);
    }
    return any;
}

bool yard_round(struct yard *yard)
{
    bool busy = deliver_writes(yard);
    yard_act(yard);
    busy |= yard_tell_engine(yard);
    if (engine_next_step(yard->engine) > yard->now)
        return busy;
    step(yard);
    return true;
}

void yard_settle(struct yard *yard)
{
    for (int rounds = 0; yard_round(yard); rounds++) {
        if (rounds == MOST_ROUNDS)
            yard_fail(yard, "the cluster never comes to rest");
    }
}

void yard_wait(struct yard *yard, duration_t duration)
{
    instant_t end = yard->now + duration;
    for (yard_settle(yard); yard->now < end; yard_settle(yard))
        yard->now = MIN_OF(engine_next_step(yard->engine), end);
}

void yard_expect(struct yard *yard, const char *gang, const char *standing, const char *part)
{
    yard_settle(yard);
    struct queue_report report =
        engine_report(yard->engine, "team", &(struct report_limits){999, 999, 999});
    struct text found = {0};
    const char *message = "";
    ARRAY_EACH (each, &report.gangs) {
        if (!text_equal(each->name, gang))
            continue;
        text_add(&found, gang_state_name(each->standing.state));
        if (strchr(standing, '/') && each->standing.reason)
            text_printf(&found, "/%s", reason_name(each->standing.reason));
        message = each->standing.message ? each->standing.message : "";
    }
    if (!text_equal(found.length ? text_string(&found) : "gone", standing) ||
        (part && !strstr(message, part)))
        yard_fail(yard, "%s should be %s (%s), but is %s (%s)", gang, standing, part ? part : "",
                  text_string(&found), message);
    text_free(&found);
    queue_report_free(&report);
}
