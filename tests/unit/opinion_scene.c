#include "tests/unit/opinion_scene.h"

#include "base/clock.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/scheduler_config.h"
#include "kube/stamps.h"
#include "queue/cluster_events.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/queued_job.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/yaml_literal.h"

struct stage stage;

void stage_open(const char *extenders)
{
    struct engine_config config = engine_default_config();
    config.create_timeout = 10 * DAY; /* no pods ever come */
    stage = (struct stage){engine_create(&config), clock_now(), json_object(), json_object()};
    engine_resume(stage.engine, stage.now);
    if (!extenders)
        return;
    json_t *file = json_literal(
        "{'apiVersion':'kubescheduler.config.k8s.io/v1','kind':'KubeSchedulerConfiguration'}");
    json_object_set_new(file, "extenders", yaml_literal(extenders));
    struct scheduler_config scheduler;
    struct error error;
    if (!scheduler_config_decode(file, &scheduler, &error))
        fail_now("%s", error.text);
    engine_set_scheduler_config(stage.engine, &scheduler);
    json_decref(file);
}

int stage_close(void **state __attribute__((unused)))
{
    engine_destroy(stage.engine);
    json_decref(stage.jobs);
    json_decref(stage.slots);
    stage = (struct stage){0};
    return 0;
}

void stage_put(const char *kind, json_t *object)
{
    struct error ignored; /* tests see it in the standings */
    feed_put(feed_for_kind(kind), stage.engine, object, &ignored);
    json_decref(object);
}

void stage_node(const char *name, int gpus)
{
    stage_put("Node", json_literal("{'metadata':{'name':'%s'},'status':{'allocatable':{'cpu':'16',"
                                   "'memory':'64Gi','pods':'110','nvidia.com/gpu':'%d'}}}",
                                   name, gpus));
}

static void put_job(json_t *job)
{
    static unsigned versions;
    field_set(job, "metadata.resourceVersion", json_sprintf("%u", ++versions));
    stage_put("Job", json_incref(job));
}

void stage_job(const char *name, int members, const char *overlay)
{
    if (!json_object_get(stage.jobs, name))
        json_object_set_new(stage.jobs, name, queued_job("team", name, members, ++stage.now));
    json_t *job = json_object_get(stage.jobs, name);
    json_t *changes = yaml_literal(overlay ? overlay : "{}");
    json_object_update_recursive(job, changes);
    json_decref(changes);
    put_job(job);
}

void stage_delete_job(const char *name)
{
    engine_remove_workload(stage.engine,
                           field_text(json_object_get(stage.jobs, name), "metadata.uid"));
}

static void note_slots(const struct gang_record *record)
{
    struct text nodes = {0};
    ARRAY_EACH (slot, &record->slots) {
        text_separate(&nodes, " ");
        text_add(&nodes, slot->node ? slot->node : "-");
    }
    json_object_set_new(stage.slots, record->uid, json_string(text_string(&nodes)));
    text_free(&nodes);
}

static void carry_out(const struct write *write)
{
    engine_write_finished(stage.engine, write, WRITE_DONE, NULL);
    if (write->kind == WRITE_INQUIRE)
        return;
    if (write->kind != WRITE_RESUME && !write->memo.met)
        fail_now("%s was written to, and not to resume it", write->name);
    json_t *job = json_object_get(stage.jobs, write->name);
    json_t *stamps = stamps_patch(write);
    const char *key;
    json_t *value;
    json_object_foreach (stamps, key, value)
        object_annotate(job, key, json_string_value(value));
    json_decref(stamps);
    field_set(job, "spec.suspend", json_boolean(write->kind != WRITE_RESUME));
    put_job(job);
}

void stage_settle(void)
{
    for (int steps = 0; engine_next_step(stage.engine) <= stage.now; steps++) {
        require(steps < 100);
        struct effects effects = engine_step(stage.engine, stage.now);
        ARRAY_EACH (record, &effects.saves)
            note_slots(record);
        ARRAY_EACH (write, &effects.writes)
            carry_out(write);
        effects_free(&effects);
    }
}

void expect_standing(const char *name, const char *standing, const char *part)
{
    stage_settle();
    struct queue_report report =
        engine_report(stage.engine, "team", &(struct report_limits){100, 100, 100});
    const struct standing *found = NULL;
    ARRAY_EACH (gang, &report.gangs)
        found = text_equal(gang->name, name) ? &gang->standing : found;
    require(found);
    char *shown = xasprintf("%s/%s", gang_state_name(found->state),
                            found->reason ? reason_name(found->reason) : "");
    expect_text(name, shown, standing);
    if (part)
        assert_contains(found->message, part);
    free(shown);
    queue_report_free(&report);
}

void expect_booked(const char *name, const char *nodes)
{
    stage_settle();
    const char *uid = field_text(json_object_get(stage.jobs, name), "metadata.uid");
    expect_text(name, json_string_value(json_object_get(stage.slots, uid)), nodes);
}
