/*
 * Plays filters/NAME.yaml: objects go through the feeds into an engine, and the filters are asked.
 *
 * A case has a name, `nodes` (each name with its labels; all have 8 CPUs and 1 a.io/gpu) and
 * `steps`, whose keys are in the table `actions`.
 */
#include <glob.h>

#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/scheduler_config.h"
#include "kube/yaml.h"
#include "queue/audit.h"
#include "queue/cluster_events.h"
#include "queue/device_events.h"
#include "queue/placement/explain.h"
#include "queue/placement/feasibility.h"
#include "queue/state.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"

struct play {
    struct engine *engine;
    struct shape *shape; /* of the pod that is asked about */
    struct labels labels;
    size_t step;
};

static void expect(const struct play *play, const char *found, const char *wanted)
{
    if (!text_equal(found, wanted))
        fail_now("step %zu: \"%s\", not \"%s\"", play->step + 1, found ? found : "(null)",
                 wanted ? wanted : "(null)");
}

/* `object` laid over defaults, which it takes. */
static json_t *over(json_t *defaults, json_t *object)
{
    if (object)
        assert_int_equal(json_object_update_recursive(defaults, object), 0);
    return defaults;
}

static json_t *defaults_for(const char *kind, const char *name)
{
    if (text_equal(kind, "Pod"))
        return json_literal("{'spec': {'containers': [{}]}}");
    if (!text_equal(kind, "Node"))
        return json_object();
    return json_literal("{'metadata': {'name': '%s', 'labels': {'" HOSTNAME_LABEL "': '%s'}},"
                        " 'status': {'allocatable': {'cpu': 8, 'a.io/gpu': 1, 'pods': 99}}}",
                        name, name);
}

static void put_one(struct play *play, const char *kind, const char *name, json_t *object)
{
    json_t *whole = over(defaults_for(kind, name), object);
    struct error error;
    if (!feed_put(feed_for_kind(kind), play->engine, whole, &error))
        fail_now("%s %s: %s", kind, name, error.text);
    json_decref(whole);
}

static void put(struct play *play, json_t *objects)
{
    require(json_array_size(objects));
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *object = json_array_get(objects, i);
        put_one(play, field_text(object, "kind"), field_text(object, "metadata.name"), object);
    }
}

/* {kind, name}, in the namespace "default". */
static void remove_one(struct play *play, json_t *object)
{
    const char *name = field_text(object, "name");
    char *uid = xasprintf("default/%s", name);
    feed_remove(feed_for_kind(field_text(object, "kind")), play->engine,
                &(struct kube_identity){"default", name, uid}, NULL);
    free(uid);
}

/* {labels, spec}: a template in the namespace "default". */
static void choose_pod(struct play *play, json_t *template)
{
    json_t *whole = over(defaults_for("Pod", NULL), template);
    struct error error;
    struct cursor root = cursor_root(whole, &error);
    struct cursor at = cursor_at(&root, "spec");
    struct pod_spec *spec = decode_template_spec(&at);
    struct shape *before = play->shape;
    play->shape = shape_acquire(&play->engine->cluster, "default", spec, SHAPE_OF_TEMPLATE, NULL);
    shape_release(&play->engine->cluster, before);
    labels_free(&play->labels);
    play->labels = decode_labels(&root, "labels");
    assert_string_equal(error.text, "");
    pod_spec_release(spec);
    json_decref(whole);
}

static void expect_nodes(struct play *play, enum view view, json_t *wanted)
{
    struct fit_query query = {&play->engine->cluster, play->shape, &play->labels, view};
    struct text found = {0};
    feasibility_refresh(&query);
    ARRAY_EACH (node, &query.cluster->nodes.sorted) {
        assert_int_equal(feasibility_refusal(play->shape, *node),
                         filters_refusal(&query, *node, FILTER_FIXED));
        if (node_fits(&query, *node)) {
            text_separate(&found, " ");
            text_add(&found, (*node)->info.name);
        }
    }
    expect(play, found.length ? text_string(&found) : "none", json_string_value(wanted));
    text_free(&found);
}

static void fits(struct play *play, json_t *wanted)
{
    expect_nodes(play, VIEW_NOW, wanted);
}

static void fits_standing(struct play *play, json_t *wanted)
{
    expect_nodes(play, VIEW_STANDING, wanted);
}

/* [members, "fits" or else why the role is short] */
static void gang(struct play *play, json_t *pair)
{
    struct cluster *cluster = &play->engine->cluster;
    struct need need = {play->shape, &play->labels,
                        (uint32_t)json_integer_value(json_array_get(pair, 0))};
    struct needs needs = {&need, 1, 1};
    struct placement placement =
        placement_search(cluster, &(struct search_request){.needs = &needs});
    assert_int_not_equal(placement.result, SEARCH_GAVE_UP);
    char *why = placement.result == SEARCH_FOUND ? xstrdup("fits")
                                                 : placement_explain(cluster, &placement, VIEW_NOW);
    expect(play, why, json_string_value(json_array_get(pair, 1)));
    free(why);
    placement_free(&placement);
}

static void unverified(struct play *play, json_t *wanted)
{
    expect(play, play->shape->unverified, json_string_value(wanted));
}

static void must_pin(struct play *play, json_t *wanted)
{
    assert_int_equal(play->shape->must_pin, json_is_true(wanted));
}

static void has_pod_rules(struct play *play, json_t *wanted)
{
    struct fit_query query = {&play->engine->cluster, play->shape, &play->labels, VIEW_NOW};
    assert_int_equal(shape_has_pod_rules(&query), json_is_true(wanted));
}

static void devices_unseen(struct play *play, json_t *unseen)
{
    engine_set_devices_unseen(play->engine, json_is_true(unseen));
}

/* [DeviceClass, "free on each node, and then what the namespace holds"] */
static void devices(struct play *play, json_t *pair)
{
    const struct resource *class =
        resource_of_device_class(json_string_value(json_array_get(pair, 0)));
    struct text found = {0};
    ARRAY_EACH (node, &play->engine->cluster.nodes.sorted)
        text_printf(&found, "%d/%d ", (int)(node_free(*node, class, VIEW_NOW) / AMOUNT_UNIT),
                    (int)(resources_get(&(*node)->info.allocatable, class) / AMOUNT_UNIT));
    text_printf(&found, "held %d",
                (int)(resources_get(&play->shape->space->held[VIEW_NOW], class) / AMOUNT_UNIT));
    expect(play, text_string(&found), json_string_value(json_array_get(pair, 1)));
    text_free(&found);
}

static void configure(struct play *play, json_t *body)
{
    json_t *whole = over(json_literal("{'kind': 'KubeSchedulerConfiguration',"
                                      " 'apiVersion': 'kubescheduler.config.k8s.io/v1'}"),
                         body);
    struct scheduler_config config;
    struct error error;
    if (!scheduler_config_decode(whole, &config, &error))
        fail_now("%s", error.text);
    engine_set_scheduler_config(play->engine, &config);
    json_decref(whole);
}

static const struct action {
    const char *key;
    void (*run)(struct play *play, json_t *value);
} actions[] = {
    {"devices-unseen", devices_unseen},
    {"config", configure},
    {"put", put},
    {"remove", remove_one},
    {"pod", choose_pod},
    {"fits", fits},
    {"fits-standing", fits_standing},
    {"gang", gang},
    {"unverified", unverified},
    {"must-pin", must_pin},
    {"has-pod-rules", has_pod_rules},
    {"devices", devices},
};

/* In the table's order. */
static void play_step(struct play *play, const json_t *step)
{
    size_t done = 0;
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        json_t *value = json_object_get(step, actions[i].key);
        if (value)
            actions[i].run(play, value);
        engine_follow_devices(play->engine);
        done += value != NULL;
    }
    assert_int_equal(done, json_object_size(step));
}

static void play_case(void **state)
{
    const json_t *steps = field(*state, "steps");
    struct engine_config config = engine_default_config();
    struct play play = {.engine = engine_create(&config)};
    const char *name;
    json_t *labels;
    json_object_foreach (field(*state, "nodes"), name, labels) {
        json_t *node = json_pack("{s: {s: O}}", "metadata", "labels", labels);
        put_one(&play, "Node", name, node);
        json_decref(node);
    }
    require(json_array_size(steps));
    for (; play.step < json_array_size(steps); play.step++)
        play_step(&play, json_array_get(steps, play.step));
    shape_release(&play.engine->cluster, play.shape);
    labels_free(&play.labels);
    struct error audit;
    if (!engine_audit(play.engine, &audit))
        fail_now("%s", audit.text);
    engine_destroy(play.engine);
}

static json_t *read_cases(void)
{
    glob_t files;
    if (glob("tests/unit/filters/*.yaml", 0, NULL, &files) != 0)
        fail_now("no cases; run this from the top of the tree");
    json_t *cases = json_array();
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct error error;
        json_t *documents = yaml_read_file(files.gl_pathv[i], &error);
        if (!documents)
            fail_now("%s", error.text);
        json_array_extend(cases, documents);
        json_decref(documents);
    }
    globfree(&files);
    return cases;
}

int main(void)
{
    json_t *cases = read_cases();
    size_t count = json_array_size(cases);
    struct CMUnitTest *tests = xcalloc(count, sizeof *tests);
    for (size_t i = 0; i < count; i++) {
        json_t *one = json_array_get(cases, i);
        tests[i] = (struct CMUnitTest){
            .name = field_text(one, "name"), .test_func = play_case, .initial_state = one};
    }
    int failed = _cmocka_run_group_tests("filters", tests, count, NULL, NULL);
    free(tests);
    json_decref(cases);
    return failed;
}
