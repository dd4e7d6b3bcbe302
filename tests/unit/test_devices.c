/* Devices in the engine's trials and hand-off, and the allocator against one that tries everything.
 */
#include "tests/unit/unit.h"

#include "kube/feed.h"
#include "kube/json.h"
#include "queue/audit.h"
#include "queue/device_events.h"
#include "queue/devices/allocate.h"
#include "queue/forecast.h"
#include "queue/state.h"
#include "tests/unit/dice.h"
#include "tests/unit/yaml_literal.h"

#define START "'2026-01-01T00:00:00Z'"
#define NOW (1767225600 * SECOND + MINUTE)
#define GPUS "gpu.d.deviceclass.resource.k8s.io/devices"
#define SPEC_WITH_TEMPLATE                                                                         \
    "containers: [{}], resourceClaims: [{name: c, resourceClaimTemplateName: %s}]"

static struct engine *engine;
static struct text writes; /* of the latest step */

static void PRINTF_LIKE(1, 2) put(const char *format, ...)
{
    struct text yaml = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&yaml, format, arguments);
    va_end(arguments);
    json_t *object = yaml_literal(text_string(&yaml));
    struct error error;
    if (!feed_put(feed_for_kind(field_text(object, "kind")), engine, object, &error))
        fail_now("%s: %s", text_string(&yaml), error.text);
    json_decref(object);
    text_free(&yaml);
}

static void remove_object(const char *kind, const char *name)
{
    char *uid = xasprintf("default/%s", name);
    feed_remove(feed_for_kind(kind), engine, &(struct kube_identity){"default", name, uid}, NULL);
    free(uid);
}

/* The spec of the template of this name. */
static const char *spec_of(const char *template)
{
    return text_equal(template, "pair")
               ? "{devices: {requests: [{name: r, exactly: {deviceClassName: gpu.d, count: 2}}],"
                 " constraints: [{matchAttribute: d/island}]}}"
               : "{devices: {requests: [{name: r, exactly: {deviceClassName: gpu.d}}]}}";
}

/* One node, with the islands g0 g1 and g2 g3. */
static int set_up(void **state __attribute__((unused)))
{
    struct engine_config config = engine_default_config();
    engine = engine_create(&config);
    engine_resume(engine, NOW);
    put("{kind: Node, metadata: {name: n1}, status: {allocatable: {pods: 99}}}");
    put("{kind: PriorityClass, metadata: {name: high}, value: 9}");
    put("{kind: DeviceClass, metadata: {name: gpu.d}}");
    put("{kind: ResourceSlice, metadata: {name: s}, spec: {driver: d, nodeName: n1, pool: {name: "
        "p},"
        " devices: [{name: g0, attributes: &a {island: {int: 0}}}, {name: g1, attributes: *a},"
        " {name: g2, attributes: &b {island: {int: 1}}}, {name: g3, attributes: *b}]}}");
    put("{kind: ResourceClaimTemplate, metadata: {name: one}, spec: {spec: %s}}", spec_of("one"));
    put("{kind: ResourceClaimTemplate, metadata: {name: pair}, spec: {spec: %s}}", spec_of("pair"));
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    struct error error;
    bool is_sound = engine_audit(engine, &error);
    engine_destroy(engine);
    text_free(&writes);
    return is_sound ? 0 : -1;
}

/* `more` are annotations, each with a comma after it. */
static void put_job(const char *name, const char *template, bool is_admitted, const char *more)
{
    put("{kind: Job, metadata: {name: %s, annotations: {%s %s muster.dev/submitted: " START "}},"
        " spec: {suspend: %s, template: {spec: {" SPEC_WITH_TEMPLATE "}}}}",
        name, more, is_admitted ? "muster.dev/state: Running, muster.dev/admitted: " START "," : "",
        is_admitted ? "false" : "true", template);
}

/* The Job's only pod. `more` are fields of its spec. */
static void put_pod(const char *name, const char *template, const char *more, const char *status)
{
    put("{kind: Pod, metadata: {name: %s-0, ownerReferences: [{controller: true, kind: Job,"
        " apiVersion: batch/v1, uid: default/%s}]}, spec: {%s, " SPEC_WITH_TEMPLATE
        "}, status: %s}",
        name, name, more, template, status);
}

/* That pod's. A NULL device leaves it unallocated. */
static void put_claim(const char *name, const char *template, const char *device)
{
    put("{kind: ResourceClaim, metadata: {name: %s, annotations:"
        " {resource.kubernetes.io/pod-claim-name: c}, ownerReferences: [{controller: true,"
        " kind: Pod, uid: default/%s-0}]}, spec: %s,"
        " status: {%s: {devices: {results: [{driver: d, pool: p, device: %s}]}}}}",
        name, name, spec_of(template), device ? "allocation" : "none", device ? device : "");
}

static void run_on(const char *name, const char *device, const char *annotations)
{
    put_job(name, "one", true, annotations);
    put_pod(name, "one", "nodeName: n1", "{phase: Running}");
    put_claim(name, "one", device);
}

/* "suspend a; resume b", without mere stamps. */
static const char *step(void)
{
    static const char *const verbs[] = {[WRITE_RESUME] = "resume",
                                        [WRITE_SUSPEND] = "suspend",
                                        [WRITE_NOMINATE] = "nominate",
                                        [WRITE_UNGATE] = "ungate"};
    text_free(&writes);
    struct effects effects = engine_step(engine, NOW);
    ARRAY_EACH (write, &effects.writes) {
        engine_write_finished(engine, write, WRITE_DONE, NULL);
        if (write->kind >= COUNT_OF(verbs) || !verbs[write->kind])
            continue;
        text_separate(&writes, "; ");
        text_printf(&writes, "%s %s", verbs[write->kind], write->name);
    }
    effects_free(&effects);
    return text_string(&writes);
}

TEST(only_the_gang_that_frees_an_island_is_evicted_and_only_once)
{
    /* Of equals, the last goes first: but c would only make a second GPU free. */
    run_on("a", "g3", "");
    run_on("b", "g0", "");
    run_on("c", "g2", "");
    assert_string_equal(step(), "");
    put_job("urgent", "pair", false, "muster.dev/priority-class: high,");
    assert_string_equal(step(), "suspend b");

    put_job("b", "one", false, "");
    remove_object("Pod", "b-0");
    step();
    assert_int_equal(engine_counters(engine)->preemptions, 1);
    assert_int_equal(engine_counters(engine)->admissions, 1);
}

static void expect_release_to_wait(void)
{
    assert_string_equal(step(), "resume next");
    put("{kind: Job, metadata: {name: next, annotations: {muster.dev/submitted: " START ","
        " muster.dev/admitted: '2026-01-01T00:01:00Z'}},"
        " spec: {template: {spec: {" SPEC_WITH_TEMPLATE "}}}}",
        "pair");
    put_pod("next", "pair", "schedulingGates: [{name: muster.dev/gang}]",
            "{nominatedNodeName: n1}");
    assert_string_equal(step(), "");
}

TEST(a_node_that_comes_after_a_device_class_is_noticed)
{
    put("{kind: Job, metadata: {name: picky, annotations: {muster.dev/submitted: " START "}},"
        " spec: {suspend: true, template: {spec: {containers: [{}], nodeSelector: {pool: new}}}}}");
    assert_string_equal(step(), "");
    put("{kind: Node, metadata: {name: n2, labels: {pool: new}}, status: {allocatable: {pods: "
        "9}}}");
    assert_string_equal(step(), "resume picky");
}

TEST(a_request_for_nodes_names_no_device_class_as_a_resource)
{
    engine_set_devices_unseen(engine, true);
    remove_object("Node", "n1");
    put("{kind: QueueConfig, metadata: {name: default}, spec: {nodeGroups:"
        " [{name: g, nodeSelector: {pool: g}, maxNodes: 1, allocatable: {cpu: 1}}]}}");
    put_job("a", "one", false, "");
    struct effects effects = engine_step(engine, NOW);
    require(effects.writes.count == 1 && effects.writes.items->kind == WRITE_ASK_FOR_NODES);
    const struct pod_set *set = effects.writes.items->order->pod_sets.items;
    assert_false(resources_has(&set->request, resource_named(GPUS)));
    effects_free(&effects);
}

TEST(the_gates_stay_on_until_the_pods_have_their_claims)
{
    put_job("next", "pair", false, "");
    expect_release_to_wait();
    put_claim("next", "pair", NULL);
    assert_string_equal(step(), "ungate next-0");
}

TEST(the_gates_stay_on_until_an_ended_pods_devices_are_back)
{
    run_on("a", "g0", "");
    run_on("b", "g2", "");
    put_job("next", "pair", false, "");
    assert_string_equal(step(), "");
    remove_object("Job", "a");
    remove_object("Pod", "a-0");
    put_claim("next", "pair", NULL);
    expect_release_to_wait();
    put_claim("a", "one", NULL);
    assert_string_equal(step(), "ungate next-0");
}

TEST(a_reservation_keeps_the_other_half_of_an_island)
{
    run_on("a", "g0", "muster.dev/runtime: 1h,");
    run_on("b", "g2", "muster.dev/runtime: 5h,");
    put_job("head", "pair", false, "");
    put_job("long", "one", false, "muster.dev/runtime: 9h,");
    assert_string_equal(step(), "");
    put_job("short", "one", false, "muster.dev/runtime: 10m,");
    assert_string_equal(step(), "resume short");
}

TEST(the_estimate_waits_for_an_island_and_not_for_a_count)
{
    run_on("a", "g0", "muster.dev/runtime: 1h,");
    run_on("b", "g1", "muster.dev/runtime: 4h,");
    run_on("c", "g2", "muster.dev/runtime: 2h,");
    run_on("d", "g3", "muster.dev/runtime: 3h,");
    put_job("head", "pair", false, "");
    assert_string_equal(step(), "");
    struct estimates estimates = engine_forecast(engine, NOW, 1);
    instant_t start = 0;
    ARRAY_EACH (estimate, &estimates)
        start = text_equal(estimate->uid, "default/head") ? estimate->start : start;
    estimates_free(&estimates);
    assert_in_range(start - NOW, 3 * HOUR - 2 * MINUTE, 3 * HOUR + MINUTE);
}

TEST(a_guarantee_of_devices_is_reclaimed)
{
    static const char *const devices[] = {"g0", "g1", "g2", "g3"};
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        run_on(devices[i], devices[i], "");
    put("{kind: ResourceClaim, metadata: {name: ours, namespace: red}, spec: %s}", spec_of("one"));
    put("{kind: Job, metadata: {name: owed, namespace: red, annotations: "
        "{muster.dev/submitted: " START
        "}}, spec: {suspend: true, parallelism: 3, template: {spec: {containers: [{}],"
        " resourceClaims: [{name: c, resourceClaimName: ours}]}}}}");
    assert_string_equal(step(), "");
    put("{kind: JobQueue, metadata: {name: default, namespace: red},"
        " spec: {guarantee: {" GPUS ": 25%%}}}");
    assert_string_equal(step(), "suspend g3");
}

enum {
    DEVICES = 7,
    REQUESTS = 3,
};

struct riddle {
    unsigned islands[DEVICES];
    unsigned taken; /* a bit for each device, as in the next */
    unsigned accepts[REQUESTS];
    unsigned counts[REQUESTS];
    unsigned bound; /* a bit for each request that the constraint names */
};

/* Gives each device in turn to every request, and to none. `island` is UINT32_MAX while open. */
static bool can_be_solved(struct riddle riddle, unsigned device, unsigned island)
{
    if (device == DEVICES)
        return !riddle.counts[0] && !riddle.counts[1] && !riddle.counts[2];
    for (unsigned i = 0; i < REQUESTS && !(riddle.taken >> device & 1); i++) {
        bool is_bound = riddle.bound >> i & 1;
        unsigned own = riddle.islands[device];
        if (!riddle.counts[i] || !(riddle.accepts[i] >> device & 1) ||
            (is_bound && island != UINT32_MAX && island != own))
            continue;
        struct riddle rest = riddle;
        rest.counts[i]--;
        if (can_be_solved(rest, device + 1, is_bound ? own : island))
            return true;
    }
    return can_be_solved(riddle, device + 1, island);
}

static void put_riddle(struct riddle *riddle, uint64_t *dice)
{
    *riddle = (struct riddle){.taken = dice_roll(dice, 128)};
    riddle->taken &= dice_roll(dice, 128);
    riddle->bound = dice_roll(dice, 7) + 1;
    struct text text = {0};
    for (unsigned i = 0; i < DEVICES; i++) {
        riddle->islands[i] = dice_roll(dice, 2);
        text_printf(&text, "{name: g%u, attributes: {bit: {int: %u}, island: {int: %u}}},", i,
                    1U << i, riddle->islands[i]);
    }
    put("{kind: ResourceSlice, metadata: {name: s},"
        " spec: {driver: d, nodeName: n1, pool: {name: p}, devices: [%s]}}",
        text_string(&text));
    text_free(&text);
    for (unsigned i = 0; i < REQUESTS; i++) {
        riddle->accepts[i] = dice_roll(dice, 128);
        riddle->accepts[i] |= dice_roll(dice, 128);
        riddle->counts[i] = dice_roll(dice, 2) + 1;
        text_printf(&text,
                    "{name: %s, exactly: {deviceClassName: gpu.d, count: %u, selectors: [{cel:"
                    " {expression: 'cel.bind(b, device.attributes.d.bit, %u / b %% 2 == 1)'}}]}},",
                    riddle->bound >> i & 1 ? "bound" : "loose", riddle->counts[i],
                    riddle->accepts[i]);
    }
    put("{kind: ResourceClaimTemplate, metadata: {name: one}, spec: {spec: {devices: {requests: "
        "[%s],"
        " constraints: [{requests: [bound], matchAttribute: d/island}]}}}}",
        text_string(&text));
    text_free(&text);
}

TEST(the_allocator_finds_a_set_exactly_when_there_is_one)
{
    uint64_t dice = 1;
    unsigned solved = 0;
    for (unsigned round = 0; round < 2000; round++) {
        struct riddle riddle;
        put_riddle(&riddle, &dice);
        struct cluster *cluster = &engine->cluster;
        struct device_order *order = claims_template(&cluster->claims, "default", "one");
        struct offer offers[DEVICES];
        for (unsigned i = 0; i < DEVICES; i++)
            offers[i] = (struct offer){&cluster->stock.shelves->devices.items[i],
                                       .is_taken = riddle.taken >> i & 1};
        enum allocation outcome = allocate(&(struct offers){.items = offers, .count = DEVICES},
                                           &(struct order_list){.items = &order, .count = 1});
        bool is_solvable = can_be_solved(riddle, 0, UINT32_MAX);
        if (outcome != (is_solvable ? ALLOCATION_MADE : ALLOCATION_IMPOSSIBLE))
            fail_now("round %u: %d", round, outcome);
        solved += is_solvable;
    }
    assert_in_range(solved, 400, 1600);
}

#define ON_ONE_NODE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_ONE_NODE(only_the_gang_that_frees_an_island_is_evicted_and_only_once),
        ON_ONE_NODE(a_node_that_comes_after_a_device_class_is_noticed),
        ON_ONE_NODE(a_request_for_nodes_names_no_device_class_as_a_resource),
        ON_ONE_NODE(the_gates_stay_on_until_the_pods_have_their_claims),
        ON_ONE_NODE(the_gates_stay_on_until_an_ended_pods_devices_are_back),
        ON_ONE_NODE(a_reservation_keeps_the_other_half_of_an_island),
        ON_ONE_NODE(the_estimate_waits_for_an_island_and_not_for_a_count),
        ON_ONE_NODE(a_guarantee_of_devices_is_reclaimed),
        ON_ONE_NODE(the_allocator_finds_a_set_exactly_when_there_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
