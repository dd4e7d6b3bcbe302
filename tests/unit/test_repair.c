/* Gangs through the engine: how they are booked, and what becomes of a plan when things change. */
#include "queue/engine.h"
#include "tests/unit/drawing_board.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define BY_ZONE SPREAD(SKEW("zone", 1, "x"))
#define ON_NODE(name)                                                                              \
    AFFINITY("'nodeAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':{"                  \
             "'nodeSelectorTerms':[{'matchFields':[{'key':'metadata.name','operator':'In',"        \
             "'values':['" name "']}]}]}}")

struct role_row {
    uint32_t count;
    const char *requests;
    const char *more;
};

struct scene {
    struct engine *engine;
    instant_t now;
    struct role_row roles[2];
    const char *required;
    instant_t admitted;
    char *slots; /* their nodes as last saved, with "-" for none */
};

static int set_up(void **state)
{
    struct scene *scene = NEW(struct scene);
    struct engine_config config = engine_default_config();
    *scene = (struct scene){.engine = engine_create(&config), .now = HOUR};
    engine_resume(scene->engine, scene->now);
    *state = scene;
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    engine_destroy(scene->engine);
    free(scene->slots);
    free(scene);
    return 0;
}

static void put_node(struct scene *scene, const char *name, const char *resources,
                     const char *labels)
{
    struct node_info info = board_node_info(name, resources, labels);
    engine_put_node(scene->engine, &info);
}

static void put_gang(struct scene *scene)
{
    struct workload workload = {.uid = xstrdup("gang"),
                                .ns = xstrdup("default"),
                                .name = xstrdup("gang"),
                                .kind = "Job",
                                .version = xstrdup(scene->admitted ? "2" : "1"),
                                .submitted = HOUR,
                                .admitted = scene->admitted,
                                .stamped_state = scene->admitted ? GANG_STARTING : GANG_WAITING,
                                .suspended = !scene->admitted};
    rare_options_edit(&workload.options)->topology.required = xstrdup(scene->required);
    for (size_t i = 0; i < COUNT_OF(scene->roles) && scene->roles[i].count; i++) {
        const struct role_row *row = &scene->roles[i];
        struct role_info *role = ARRAY_ADD(&workload.roles);
        *role = (struct role_info){.name = xasprintf("role%zu", i),
                                   .spec = board_spec(row->requests, row->more),
                                   .width = row->count};
        labels_set(&role->labels, "app", "x");
    }
    engine_put_workload(scene->engine, &workload);
}

/* Takes the rest from `pod`. With a rank it is the gang's, and with -1 a stranger like them. */
static void put_pod(struct scene *scene, int32_t rank, const char *more, struct pod_info pod)
{
    pod.name = rank < 0 ? xasprintf("stranger-%s", pod.node) : xasprintf("member-%d", rank);
    pod.uid = xstrdup(pod.name);
    pod.ns = xstrdup("default");
    pod.owner = rank < 0 ? NULL : xstrdup("gang");
    pod.rank = rank;
    pod.spec = board_spec("cpu=1", more);
    pod.node = xstrdup(pod.node);
    pod.nominated_node = xstrdup(pod.nominated_node);
    labels_set(&pod.labels, "app", "x");
    engine_put_pod(scene->engine, &pod);
}

static void note_slots(struct scene *scene, const struct gang_record *record)
{
    struct text text = {0};
    ARRAY_EACH (slot, &record->slots) {
        text_separate(&text, " ");
        text_add(&text, slot->node ? slot->node : "-");
    }
    free(scene->slots);
    scene->slots = text_take(&text);
}

/* Steps the engine, and resumes the workload if it asks. */
static void expect_slots(struct scene *scene, const char *expected)
{
    for (int steps = 0; steps < 2; steps++) {
        struct effects effects = engine_step(scene->engine, scene->now += MILLISECOND);
        ARRAY_EACH (record, &effects.saves)
            note_slots(scene, record);
        ARRAY_EACH (write, &effects.writes) {
            engine_write_finished(scene->engine, write, WRITE_DONE, NULL);
            if (write->kind == WRITE_RESUME) {
                scene->admitted = write->admitted;
                put_gang(scene);
            }
        }
        effects_free(&effects);
    }
    expect_text("slots", scene->slots, expected);
}

static void expect_reason(struct scene *scene, enum reason expected)
{
    struct report_limits limits = {.leading = 1, .max_gangs = 1};
    struct queue_report report = engine_report(scene->engine, "default", &limits);
    require(report.gangs.count == 1);
    expect_text("reason", reason_name(report.gangs.items->standing.reason), reason_name(expected));
    queue_report_free(&report);
}

static void a_leader_and_its_workers_are_solved_together(void **state)
{
    struct scene *scene = *state;
    put_node(scene, "a", "cpu=2", NULL);
    put_node(scene, "b", "cpu=4", NULL);
    put_node(scene, "c", "cpu=3", NULL);
    scene->roles[0] = (struct role_row){1, "cpu=1", NULL};
    scene->roles[1] = (struct role_row){4, "cpu=2", NULL};
    put_gang(scene);
    expect_slots(scene, "c a b b c");
}

static void a_spread_plan_holds_although_its_slots_do_not_fit_in_their_order(void **state)
{
    struct scene *scene = *state;
    put_node(scene, "a", "cpu=9", "zone=1");
    put_node(scene, "b", "cpu=9", "zone=2");
    scene->roles[0] = (struct role_row){6, "cpu=1", BY_ZONE};
    put_gang(scene);
    expect_slots(scene, "a a a b b b");
    assert_int_equal(engine_counters(scene->engine)->placements, 1);
}

/* The second role may start anywhere only while no pod has its label, as the first does. */
static void a_plan_holds_although_the_first_slot_that_fits_must_wait(void **state)
{
    struct scene *scene = *state;
    put_node(scene, "a", "cpu=3", "zone=1");
    put_node(scene, "b", "cpu=2", "zone=2");
    scene->roles[0] = (struct role_row){1, "cpu=3", NULL};
    scene->roles[1] = (struct role_row){2, "cpu=1", AFFINITY(NEAR("zone", "x"))};
    put_gang(scene);
    expect_slots(scene, "a b b");
    assert_int_equal(engine_counters(scene->engine)->placements, 1);
}

static void a_pinned_pod_is_still_held_to_its_spread(void **state)
{
    struct scene *scene = *state;
    put_node(scene, "a", "cpu=9", "zone=1");
    put_node(scene, "b", "cpu=9", "zone=2");
    scene->roles[0] = (struct role_row){1, "cpu=1", BY_ZONE};
    put_gang(scene);
    expect_slots(scene, "a");
    put_pod(scene, 0, BY_ZONE, (struct pod_info){.gated = true, .nominated_node = "a"});
    expect_slots(scene, "a");
    put_pod(scene, 0, BY_ZONE "," ON_NODE("a"), (struct pod_info){.nominated_node = "a"});
    expect_slots(scene, "a");
    expect_reason(scene, REASON_BINDING);
    put_pod(scene, -1, NULL, (struct pod_info){.node = "a"});
    expect_slots(scene, "a");
    expect_reason(scene, REASON_REPAIRING);
}

static void book_in_first_of_two_racks(struct scene *scene)
{
    put_node(scene, "a", "cpu=1", "rack=1");
    put_node(scene, "b", "cpu=1", "rack=1");
    put_node(scene, "c", "cpu=1", "rack=2");
    put_node(scene, "d", "cpu=1", "rack=2");
    scene->roles[0] = (struct role_row){2, "cpu=1", NULL};
    scene->required = "rack";
    put_gang(scene);
    expect_slots(scene, "a b");
}

static void a_gang_that_is_not_released_moves_to_another_rack_whole(void **state)
{
    struct scene *scene = *state;
    book_in_first_of_two_racks(scene);
    put_pod(scene, 1, NULL, (struct pod_info){.gated = true});
    put_pod(scene, -1, NULL, (struct pod_info){.node = "a"});
    expect_slots(scene, "c d");
}

static void a_lost_slot_stays_in_the_rack_of_the_bound_members(void **state)
{
    struct scene *scene = *state;
    book_in_first_of_two_racks(scene);
    put_pod(scene, 0, NULL, (struct pod_info){.node = "a"});
    engine_remove_node(scene->engine, "b");
    expect_slots(scene, "a -");
    put_node(scene, "e", "cpu=1", "rack=1");
    expect_slots(scene, "a e");
}

static void a_slot_whose_node_changes_rack_is_moved(void **state)
{
    struct scene *scene = *state;
    book_in_first_of_two_racks(scene);
    put_node(scene, "b", "cpu=1", "rack=3");
    expect_slots(scene, "c d");
}

#define SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE(a_leader_and_its_workers_are_solved_together),
        SCENE(a_spread_plan_holds_although_its_slots_do_not_fit_in_their_order),
        SCENE(a_plan_holds_although_the_first_slot_that_fits_must_wait),
        SCENE(a_pinned_pod_is_still_held_to_its_spread),
        SCENE(a_gang_that_is_not_released_moves_to_another_rack_whole),
        SCENE(a_lost_slot_stays_in_the_rack_of_the_bound_members),
        SCENE(a_slot_whose_node_changes_rack_is_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
