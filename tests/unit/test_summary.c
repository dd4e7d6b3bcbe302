/* The survey of an engine, and its way through the summary's parts. */
#include "tests/unit/unit.h"

#include <stdio.h>

#include "kube/json.h"
#include "kube/kinds/kind.h"
#include "kube/names.h"
#include "kube/summary.h"
#include "queue/config_events.h"
#include "queue/engine.h"
#include "tests/unit/queued_job.h"
#include "tests/unit/shorthand.h"

#define NOW (INT64_C(1772359200) * SECOND) /* 2026-03-01T10:00:00Z */

static struct engine *engine;

static int start(void **state __attribute__((unused)))
{
    struct engine_config config = engine_default_config();
    engine = engine_create(&config);
    engine_resume(engine, NOW);
    return 0;
}

static int stop(void **state __attribute__((unused)))
{
    engine_destroy(engine);
    return 0;
}

static void add_node(const char *name, bool cordoned)
{
    struct node_info node = {.name = xstrdup(name),
                             .allocatable = shorthand_resources("nvidia.com/gpu=8 pods=110"),
                             .cordoned = cordoned,
                             .ready = true};
    labels_set(&node.labels, "nvidia.com/gpu.product", "H100");
    engine_put_node(engine, &node);
}

static void step(instant_t now)
{
    struct effects effects = engine_step(engine, now);
    effects_free(&effects);
}

static void submit(const char *ns, int members, int gpus, const char *runtime)
{
    json_t *job = queued_job(ns, "job", members, NOW);
    json_object_set_new(json_array_get(field(job, "spec.template.spec.containers"), 0), "resources",
                        json_pack("{s{si}}", "limits", "nvidia.com/gpu", gpus));
    queued_job_annotate(job, MUSTER_PREFIX "runtime", runtime);
    queued_job_annotate(job, STAMP_SUBMITTER, "ada");
    struct workload workload = workload_decode(workload_kind_find("Job", NULL), job);
    engine_put_workload(engine, &workload);
    json_decref(job);
    step(NOW);
}

/* As a reader gets it. Also tells the size of the largest part. */
static struct summary publish(instant_t now, size_t *largest)
{
    struct survey survey = engine_survey(engine, now);
    json_t *parts = json_array();
    for (size_t i = summary_part_count(&survey); i-- > 0;) {
        json_t *part = summary_part_encode(&survey, i, now);
        size_t bytes = json_dumpb(part, NULL, 0, JSON_COMPACT);
        *largest = MAX_OF(*largest, bytes);
        json_array_append_new(parts, part);
    }
    json_t *list = json_pack("{so}", "items", parts);
    struct summary summary = {0};
    summary_decode(&summary, list);
    json_decref(list);
    survey_free(&survey);
    return summary;
}

TEST(each_gpu_is_in_use_reserved_free_or_down)
{
    add_node("a", false);
    add_node("b", false);
    add_node("c", true);
    submit("speech", 1, 5, "3h");
    submit("vision", 2, 6, "1h");
    struct summary summary = publish(NOW, &(size_t){0});
    const struct survey *survey = &summary.survey;
    const struct gpu_counts expected = {24 * AMOUNT_UNIT, 5 * AMOUNT_UNIT, 9 * AMOUNT_UNIT,
                                        2 * AMOUNT_UNIT, 8 * AMOUNT_UNIT};
    assert_memory_equal(&survey->gpus, &expected, sizeof expected);

    const struct node_survey *busy = survey_find_node(survey, "a");
    const struct team_survey *speech = survey_find_team(survey, "speech", NULL);
    const struct team_survey *vision = survey_find_team(survey, "vision", NULL);
    require(busy && busy->holders.count == 1 && speech && vision);
    assert_string_equal(busy->holders.items[0].ns, "speech");
    assert_string_equal(busy->model, "H100");
    assert_string_equal(busy->reserved_for, "vision");
    assert_int_equal(node_survey_empty_at(busy), NOW + 3 * HOUR);
    assert_int_equal(survey->nodes.items[2].health, NODE_CORDONED);
    assert_true(speech->used == 5 * AMOUNT_UNIT && speech->running_gangs == 1 && speech->limit < 0);
    assert_true(vision->waiting == 12 * AMOUNT_UNIT && vision->oldest == NOW);
    summary_free(&summary);
}

TEST(a_nodes_model_is_the_one_that_gangs_are_matched_against)
{
    struct queue_config config = {0};
    strings_add(&config.gpu_labels.sources[GPU_MODEL], "example.com/gpu");
    engine_put_config(engine, &config);
    add_node("plain", false);
    struct node_info node = {.name = xstrdup("told")};
    labels_set(&node.labels, "example.com/gpu", "B200");
    engine_put_node(engine, &node);
    struct survey survey = engine_survey(engine, NOW);
    require(survey.nodes.count == 2);
    assert_string_equal(survey.nodes.items[0].model, "H100");
    expect_text("the model", survey.nodes.items[1].model, "B200");
    survey_free(&survey);
}

TEST(an_idle_job_queue_is_told_of_a_broken_queue_config)
{
    engine_put_policy(engine, &(struct queue_policy){.ns = xstrdup("idle"), .weight = 2});
    struct queue_config config = {.problems[CONFIG_CHECKS] = xstrdup("it cannot be read")};
    engine_put_config(engine, &config);
    step(NOW);
    struct strings reported = engine_namespaces(engine);
    assert_true(strings_contain(&reported, "idle"));
    strings_free(&reported);
}

static char *digest_of_teams(instant_t now)
{
    step(now);
    struct survey survey = engine_survey(engine, now);
    json_t *part = summary_part_encode(&survey, 1, now);
    char *digest = xstrdup(field_text(part, "digest"));
    json_decref(part);
    survey_free(&survey);
    return digest;
}

TEST(steady_use_is_news_only_once_a_day)
{
    /* With no hand-off, no deadline takes the gang back. */
    struct engine_config config = engine_default_config();
    config.handoff = HANDOFF_INSTANT;
    engine_destroy(engine);
    engine = engine_create(&config);
    engine_resume(engine, NOW);
    add_node("a", false);
    submit("speech", 1, 5, "3d");
    char *digests[] = {digest_of_teams(NOW), digest_of_teams(NOW + HOUR),
                       digest_of_teams(NOW + DAY)};
    assert_string_equal(digests[0], digests[1]);
    assert_string_not_equal(digests[1], digests[2]);
    for (size_t i = 0; i < COUNT_OF(digests); i++)
        free(digests[i]);
    struct summary summary = publish(NOW + DAY, &(size_t){0});
    require(summary.survey.teams.count == 1);
    assert_true(summary.survey.teams.items[0].gpu_hours == 5 * 24);
    summary_free(&summary);
}

TEST(a_teams_hours_count_what_a_submitter_used_only_once)
{
    add_node("a", false);
    submit("speech", 1, 8, "3d");
    step(NOW + 9 * SECOND);
    struct summary summary = publish(NOW + 9 * SECOND, &(size_t){0});
    require(summary.survey.teams.count == 1);
    assert_float_equal(summary.survey.teams.items[0].gpu_hours, 0.02, 0.001);
    summary_free(&summary);
}

TEST(five_thousand_nodes_and_five_hundred_teams_fit_the_api_server)
{
    char name[254];
    for (int i = 0; i < 5000; i++) {
        snprintf(name, sizeof name, "%0253d", i);
        add_node(name, false);
    }
    for (int i = 0; i < 500; i++) {
        struct queue_policy policy = {.ns = xasprintf("%063d", i)};
        for (int pool = 0; pool < 3; pool++)
            ARRAY_ADD(&policy.pools)->name = xasprintf("%063d", pool);
        engine_put_policy(engine, &policy);
    }
    step(NOW);
    size_t largest = 0;
    struct summary summary = publish(NOW, &largest);
    assert_in_range(largest, 1, 512 * 1024);
    assert_int_equal(summary.survey.nodes.count, 5000);
    assert_int_equal(summary.survey.teams.count, 500 * 4);
    assert_int_equal(summary.survey.pools.count, 3);
    summary_free(&summary);
}

#define WITH_ENGINE(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_gpu_is_in_use_reserved_free_or_down),
        WITH_ENGINE(a_nodes_model_is_the_one_that_gangs_are_matched_against),
        WITH_ENGINE(an_idle_job_queue_is_told_of_a_broken_queue_config),
        WITH_ENGINE(steady_use_is_news_only_once_a_day),
        WITH_ENGINE(a_teams_hours_count_what_a_submitter_used_only_once),
        WITH_ENGINE(five_thousand_nodes_and_five_hundred_teams_fit_the_api_server),
    };
    return cmocka_run_group_tests_name("summary", tests, NULL, NULL);
}
