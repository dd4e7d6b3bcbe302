/* From JSON, through a real engine, to what it decides. */
#include "kube/feed.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define NOW (1000 * DAY)
#define STAMPED "'muster.dev/submitted': '1970-01-02T00:00:00Z'"
#define COMPLETE "'conditions': [{'type': 'Complete', 'status': 'True'}]"
#define METADATA "'metadata': {'namespace': 'team', 'name': 'x', 'uid': 'uid-x'}"

static const struct kube_identity job_identity = {"team", "train", "uid-train"};

static json_t *job_json(const char *annotations, const char *pod_spec, const char *status)
{
    return json_literal("{'metadata': {'namespace': 'team', 'name': 'train', 'uid': 'uid-train', "
                        "'annotations': {%s}},"
                        " 'spec': {'suspend': true, 'template': {'spec': {%s 'containers': "
                        "[{'resources': {'limits': {'a.io/gpu': 8}}}]}}},"
                        " 'status': {%s}}",
                        annotations, pod_spec, status);
}

/* Takes the object. */
static void put(struct engine *engine, const char *kind, json_t *object)
{
    struct error error;
    if (!feed_put(feed_for_kind(kind), engine, object, &error))
        fail_now("%s: %s", kind, error.text);
    json_decref(object);
}

static struct engine *engine_with_a_node(void)
{
    struct engine_config config = engine_default_config();
    struct engine *engine = engine_create(&config);
    put(engine, "Node",
        json_literal("{'metadata': {'name': 'n1'}, 'status': {'allocatable': {'a.io/gpu': 8, "
                     "'cpu': 8, 'pods': 9}}}"));
    engine_resume(engine, NOW);
    return engine;
}

/* After a step. NULL if the namespace has no gang. */
static const char *state_of_job(struct engine *engine)
{
    struct effects effects = engine_step(engine, NOW);
    effects_free(&effects);
    struct queue_report report = engine_report(engine, "team", &(struct report_limits){9, 9, 9});
    const char *state =
        report.gangs.count ? gang_state_name(report.gangs.items[0].standing.state) : NULL;
    queue_report_free(&report);
    return state;
}

TEST(every_collection_has_a_feed)
{
    static const char *const rows[][2] = {
        {"Node", "/api/v1/nodes"},
        {"Pod", "/api/v1/pods"},
        {"ResourceQuota", "/api/v1/resourcequotas"},
        {"LimitRange", "/api/v1/limitranges"},
        {"PriorityClass", "/apis/scheduling.k8s.io/v1/priorityclasses"},
        {"RuntimeClass", "/apis/node.k8s.io/v1/runtimeclasses"},
        {"Namespace", "/api/v1/namespaces"},
        {"DaemonSet", "/apis/apps/v1/daemonsets"},
        {"PersistentVolumeClaim", "/api/v1/persistentvolumeclaims"},
        {"PersistentVolume", "/api/v1/persistentvolumes"},
        {"StorageClass", "/apis/storage.k8s.io/v1/storageclasses"},
        {"CSINode", "/apis/storage.k8s.io/v1/csinodes"},
        {"CSIDriver", "/apis/storage.k8s.io/v1/csidrivers"},
        {"JobQueue", "/apis/muster.dev/v1alpha1/jobqueues"},
        {"QueueConfig", "/apis/muster.dev/v1alpha1/queueconfigs"},
        {"PodDisruptionBudget", "/apis/policy/v1/poddisruptionbudgets"},
        {"DeviceClass", "/apis/resource.k8s.io/v1/deviceclasses"},
        {"ResourceSlice", "/apis/resource.k8s.io/v1/resourceslices"},
        {"ResourceClaimTemplate", "/apis/resource.k8s.io/v1/resourceclaimtemplates"},
        {"ResourceClaim", "/apis/resource.k8s.io/v1/resourceclaims"},
        {"ProvisioningRequest", "/apis/autoscaling.x-k8s.io/v1/provisioningrequests"},
        {"Job", "/apis/batch/v1/jobs"},
    };
    for (size_t i = COUNT_OF(rows); i < feed_count(); i++)
        assert_true(feed_is_optional(feed_at(i)));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_ptr_equal(feed_for_kind(rows[i][0]), feed_at(i));
        char *path = feed_path(feed_at(i));
        expect_text(feed_kind(feed_at(i)), path, rows[i][1]);
        free(path);
    }
    assert_null(feed_for_kind("Service"));
}

TEST(an_obstacle_counts_from_its_put_to_its_removal)
{
    static const char *const rows[][2] = {
        {"Pod",
         "'spec': {'nodeName': 'n1', 'containers': [{'resources': {'limits': {'a.io/gpu': 1}}}]}"},
        {"ResourceQuota", "'spec': {'hard': {'pods': 0}}"},
        {"LimitRange", "'spec': {'limits': [{'type': 'Container', 'default': {'cpu': 9}}]}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct engine *engine = engine_with_a_node();
        put(engine, rows[i][0], json_literal("{" METADATA ", %s}", rows[i][1]));
        put(engine, "Job", job_json(STAMPED, "", ""));
        expect_number(rows[i][0], text_equal(state_of_job(engine), "Starting"), false);
        feed_remove(feed_for_kind(rows[i][0]), engine,
                    &(struct kube_identity){"team", "x", "uid-x"}, NULL);
        expect_text(rows[i][0], state_of_job(engine), "Starting");
        engine_destroy(engine);
    }
}

TEST(a_job_cannot_start_while_its_class_is_missing)
{
    static const char *const rows[][2] = {
        {"PriorityClass", "'priorityClassName': 'x',"},
        {"RuntimeClass", "'runtimeClassName': 'x',"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct engine *engine = engine_with_a_node();
        put(engine, rows[i][0], json_literal("{" METADATA "}"));
        feed_remove(feed_for_kind(rows[i][0]), engine, &(struct kube_identity){"", "x", "uid-x"},
                    NULL);
        put(engine, "Job", job_json(STAMPED, rows[i][1], ""));
        expect_text(rows[i][0], state_of_job(engine), "Blocked");
        put(engine, rows[i][0], json_literal("{" METADATA "}"));
        expect_text(rows[i][0], state_of_job(engine), "Starting");
        engine_destroy(engine);
    }
}

TEST(a_job_is_in_the_engine_only_while_it_is_queued)
{
    struct engine *engine = engine_with_a_node();
    feed_remove(feed_for_kind("Node"), engine, &(struct kube_identity){"", "n1", "uid-n1"}, NULL);
    put(engine, "Job", job_json("", "", ""));
    expect_text("never queued", state_of_job(engine), NULL);
    put(engine, "Job", job_json(STAMPED, "", ""));
    expect_text("queued, with no node", state_of_job(engine), "Blocked");
    put(engine, "Job", job_json("", "", ""));
    expect_text("no longer queued", state_of_job(engine), NULL);
    engine_destroy(engine);
}

TEST(a_child_job_is_no_workload_whatever_was_copied_onto_it)
{
    struct engine *engine = engine_with_a_node();
    json_t *job = job_json(STAMPED, "", "");
    field_set(job, "metadata.ownerReferences",
              json_literal("[{'apiVersion': 'ray.io/v1', 'kind': 'RayJob', 'controller': true}]"));
    put(engine, "Job", job);
    assert_null(state_of_job(engine));
    engine_destroy(engine);
}

TEST(a_queued_bare_pod_is_a_workload_until_it_is_removed)
{
    struct engine *engine = engine_with_a_node();
    put(engine, "Pod",
        json_literal(
            "{'metadata': {'namespace': 'team', 'name': 'x', 'uid': 'uid-x', 'annotations': "
            "{" STAMPED "}}, "
            "'spec': {'schedulingGates': [{'name': 'muster.dev/gang'}], 'containers': [{}]}}"));
    expect_text("put", state_of_job(engine), "Starting");
    feed_remove(feed_for_kind("Pod"), engine, &(struct kube_identity){"team", "x", "uid-x"}, NULL);
    expect_text("removed", state_of_job(engine), NULL);
    engine_destroy(engine);
}

TEST(a_job_can_be_after_one_that_is_in_no_queue)
{
    struct engine *engine = engine_with_a_node();
    put(engine, "Job", job_json(STAMPED ", 'muster.dev/after': 'x'", "", ""));
    put(engine, "Job", json_literal("{" METADATA "}"));
    expect_text("unfinished", state_of_job(engine), "Held");
    put(engine, "Job", json_literal("{" METADATA ", 'status': {" COMPLETE "}}"));
    expect_text("succeeded", state_of_job(engine), "Starting");
    engine_destroy(engine);
}

TEST(a_kind_comes_after_the_companions_on_which_it_depends)
{
    size_t dependencies = 0;
    for (size_t i = 0; i < feed_count(); i++) {
        for (size_t other = 0; other < feed_count(); other++) {
            if (feed_depends_on(feed_at(i), feed_at(other))) {
                assert_true(other < i);
                dependencies++;
            }
        }
    }
    assert_int_not_equal(dependencies, 0);
}

TEST(an_unreadable_job_is_blocked)
{
    struct engine *engine = engine_with_a_node();
    json_t *job = job_json(STAMPED, "'tolerations': 1,", "");
    struct error error;
    assert_false(feed_put(feed_for_kind("Job"), engine, job, &error));
    assert_string_equal(error.text, "spec.template.spec.tolerations: must be a list");
    expect_text("state", state_of_job(engine), "Blocked");
    json_decref(job);
    engine_destroy(engine);
}

TEST(a_job_that_is_deleted_as_it_finishes_keeps_its_outcome)
{
    static const struct {
        const char *name, *last_status;
        enum outcome outcome;
    } rows[] = {
        {"finished", COMPLETE, OUTCOME_SUCCEEDED},
        {"unfinished", "", OUTCOME_DELETED},
        {"last state unseen", NULL, OUTCOME_DELETED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct engine *engine = engine_with_a_node();
        put(engine, "Job", job_json(STAMPED, "", ""));
        expect_text(rows[i].name, state_of_job(engine), "Starting");
        json_t *last = rows[i].last_status ? job_json(STAMPED, "", rows[i].last_status) : NULL;
        feed_remove(feed_for_kind("Job"), engine, &job_identity, last);
        struct effects effects = engine_step(engine, NOW);
        require(effects.endings.count == 1);
        expect_number(rows[i].name, effects.endings.items[0].outcome, rows[i].outcome);
        effects_free(&effects);
        json_decref(last);
        engine_destroy(engine);
    }
}

TEST(a_job_starts_when_its_claim_becomes_usable)
{
    struct engine *engine = engine_with_a_node();
    put(engine, "Job",
        job_json(STAMPED, "'volumes': [{'persistentVolumeClaim': {'claimName': 'x'}}],", ""));
    assert_string_equal(state_of_job(engine), "Blocked");
    put(engine, "PersistentVolumeClaim",
        json_literal("{" METADATA ", 'spec': {'storageClassName': 'x'}}"));
    assert_string_equal(state_of_job(engine), "Blocked");
    put(engine, "StorageClass",
        json_literal("{" METADATA
                     ", 'provisioner': 'd', 'volumeBindingMode': 'WaitForFirstConsumer'}"));
    assert_string_equal(state_of_job(engine), "Starting");
    engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_collection_has_a_feed),
        cmocka_unit_test(a_job_starts_when_its_claim_becomes_usable),
        cmocka_unit_test(an_obstacle_counts_from_its_put_to_its_removal),
        cmocka_unit_test(a_job_cannot_start_while_its_class_is_missing),
        cmocka_unit_test(a_job_is_in_the_engine_only_while_it_is_queued),
        cmocka_unit_test(a_child_job_is_no_workload_whatever_was_copied_onto_it),
        cmocka_unit_test(a_queued_bare_pod_is_a_workload_until_it_is_removed),
        cmocka_unit_test(a_job_can_be_after_one_that_is_in_no_queue),
        cmocka_unit_test(a_kind_comes_after_the_companions_on_which_it_depends),
        cmocka_unit_test(an_unreadable_job_is_blocked),
        cmocka_unit_test(a_job_that_is_deleted_as_it_finishes_keeps_its_outcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
