/* The review of every kind's example, and of what is special about some kinds. */
#include "base/text.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/kinds/marks.h"
#include "tests/unit/admission.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/plain_example.h"

#define OWNED_BY(version, kind)                                                                    \
    "[{'apiVersion':'" version "','kind':'" kind "','name':'o','controller':true}]"

#define HEAD_CONTAINER "/spec/rayClusterSpec/headGroupSpec/template/spec/containers/0"
#define SUBMITTER_CONTAINER "/spec/submitterPodTemplate/spec/containers/0"

static const struct review_terms ordinary = {.now = DAY};
static const struct review_terms queue_all = {.now = DAY, .queues_all = true};

/* `path` is "response.status.message" or "response.warnings". */
static void assert_told(json_t *object, json_t *old, const char *path, const char *words)
{
    json_t *answer = ask_webhook(&ordinary, "ml", object, old);
    char *told = json_dumps(field(answer, path), JSON_ENCODE_ANY);
    assert_contains(told, words);
    free(told);
    json_decref(answer);
}

static json_t *queued_example(const struct workload_kind *kind)
{
    json_t *object = plain_example_of(kind);
    object_annotate(object, ANNOTATION_QUEUED, "true");
    return object;
}

static void assert_restrained(const struct workload_kind *kind, const json_t *stored)
{
    struct error error;
    if (!workload_is_queued(kind, stored))
        fail_now("%s is not queued", kind->name);
    if (kind->suspend_path && !field_true(stored, kind->suspend_path))
        fail_now("%s is not suspended", kind->name);
    if (!marks_check(kind, stored, &error))
        fail_now("%s: %s", kind->name, error.text);
}

TEST(every_kind_is_restrained_and_can_be_replaced_by_its_manifest)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        json_t *manifest = queued_example(kind);
        json_t *stored = once_stored(&ordinary, manifest, NULL);
        assert_restrained(kind, stored);
        assert_same_json(kind->name, stored, once_stored(&ordinary, stored, NULL));
        assert_same_json(kind->name, stored, once_stored(&ordinary, manifest, stored));
        json_decref(stored);
        json_decref(manifest);
    }
}

TEST(every_kind_that_opts_out_is_queued_only_where_all_are)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        json_t *manifest = plain_example_of(kind);
        object_annotate(manifest, ANNOTATION_QUEUED, "false");
        assert_same_json(kind->name, manifest, once_stored(&ordinary, manifest, NULL));
        json_t *stored = once_stored(&queue_all, manifest, NULL);
        assert_restrained(kind, stored);
        assert_same_json(kind->name, stored, once_stored(&ordinary, manifest, stored));
        json_decref(stored);
        json_decref(manifest);
    }
}

TEST(an_unqueued_copy_of_any_kind_loses_the_gate_and_the_marks)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        json_t *manifest = queued_example(workload_kind_at(i));
        json_t *stored = once_stored(&ordinary, manifest, NULL);
        object_annotate(stored, ANNOTATION_QUEUED, NULL);
        json_t *copy = once_stored(&ordinary, stored, NULL);
        char *text = json_dumps(copy, 0);
        if (strstr(text, MUSTER_GATE) || strstr(text, MARK_MEMBER_OF) ||
            strstr(text, STAMP_SUBMITTED))
            fail_now("%s", text);
        free(text);
        json_decref(copy);
        json_decref(stored);
        json_decref(manifest);
    }
}

TEST(a_child_is_left_alone_even_where_all_are_queued)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        json_t *child = queued_example(workload_kind_at(i));
        object_annotate(child, MUSTER_PREFIX "unknown", "key");
        field_set(child, "metadata.ownerReferences",
                  json_literal(OWNED_BY("jobset.x-k8s.io/v1alpha2", "JobSet")));
        assert_same_json("created", child, once_stored(&queue_all, child, NULL));
        assert_same_json("updated", child, once_stored(&ordinary, child, child));
        json_decref(child);
    }
}

TEST(a_new_child_loses_the_stamps_that_would_count_once_it_is_orphaned)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        json_t *child = queued_example(workload_kind_at(i));
        field_set(child, "metadata.ownerReferences", json_literal(OWNED_BY("batch/v1", "Job")));
        json_t *stamped = json_deep_copy(child);
        for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
            object_annotate(stamped, *stamp, "1");
        assert_same_json("created", child, once_stored(&ordinary, stamped, NULL));
        json_decref(stamped);
        json_decref(child);
    }
}

TEST(a_workload_with_a_controller_stays_queued_when_it_is_heard_again)
{
    const struct workload_kind *kind = workload_kind_find("PyTorchJob", NULL);
    json_t *job = queued_example(kind);
    field_set(job, "metadata.ownerReferences", json_literal(OWNED_BY("example.com/v1", "Trial")));
    json_t *first = once_stored(&ordinary, job, NULL);
    assert_non_null(object_annotation(first, STAMP_SUBMITTED));
    assert_same_json("second review", first, once_stored(&ordinary, first, NULL));
    json_decref(first);
    json_decref(job);
}

TEST(a_cron_jobs_job_is_no_child)
{
    const struct workload_kind *kind = workload_kind_find("Job", NULL);
    json_t *job = queued_example(kind);
    field_set(job, "metadata.ownerReferences", json_literal(OWNED_BY("batch/v1", "CronJob")));
    json_t *stored = once_stored(&ordinary, job, NULL);
    assert_restrained(kind, stored);
    json_decref(stored);
    json_decref(job);
}

TEST(a_template_that_is_added_later_is_gated_and_marked)
{
    const struct workload_kind *kind = workload_kind_find("RayCluster", NULL);
    json_t *manifest = queued_example(kind);
    json_t *old = once_stored(&ordinary, manifest, NULL);
    json_t *group = json_deep_copy(pointer_find(manifest, "/spec/workerGroupSpecs/0"));
    field_set(group, "groupName", json_string("added"));
    json_array_insert_new(field(manifest, "spec.workerGroupSpecs"), 0, group);
    json_t *stored = once_stored(&ordinary, manifest, old);
    assert_restrained(kind, stored);
    size_t index;
    assert_true(gate_find(pointer_find(stored, "/spec/workerGroupSpecs/0/template/spec"), &index));
    json_decref(stored);
    json_decref(old);
    json_decref(manifest);
}

TEST(the_default_submitter_follows_the_heads_image)
{
    static const struct {
        const char *name, *before, *sent, *stored;
    } rows[] = {
        {"ray-job-submitter", "typo", "typo", "mended"},
        {"ray-job-submitter", "typo", "own", "own"},
        {"ray-job-submitter", "own", "own", "own"},
        {"own-submitter", "typo", "typo", "typo"},
    };
    json_auto_t *manifest = queued_example(workload_kind_find("RayJob", NULL));
    field_set(pointer_find(manifest, HEAD_CONTAINER), "image", json_string("typo"));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_auto_t *old = once_stored(&ordinary, manifest, NULL);
        field_set(pointer_find(old, SUBMITTER_CONTAINER), "name", json_string(rows[i].name));
        field_set(pointer_find(old, SUBMITTER_CONTAINER), "image", json_string(rows[i].before));
        json_auto_t *sent = json_deep_copy(old);
        field_set(pointer_find(sent, HEAD_CONTAINER), "image", json_string("mended"));
        field_set(pointer_find(sent, SUBMITTER_CONTAINER), "image", json_string(rows[i].sent));
        json_auto_t *stored = once_stored(&ordinary, sent, old);
        assert_string_equal(field_text(pointer_find(stored, SUBMITTER_CONTAINER), "image"),
                            rows[i].stored);
        assert_same_json("heard again", stored, once_stored(&ordinary, stored, old));
    }
}

TEST(a_released_pod_is_not_gated_again)
{
    json_t *manifest = queued_example(workload_kind_find("Pod", NULL));
    json_t *released = once_stored(&ordinary, manifest, NULL);
    gate_remove(field(released, "spec"));
    assert_same_json("replaced", released, once_stored(&ordinary, manifest, released));
    json_decref(released);
    json_decref(manifest);
}

TEST(what_a_kind_cannot_do_is_refused)
{
    json_t *ray = queued_example(workload_kind_find("RayJob", NULL));
    field_set(ray, "spec.shutdownAfterJobFinishes", json_false());
    assert_told(ray, NULL, "response.status.message", "shutdownAfterJobFinishes");
    json_t *set = queued_example(workload_kind_find("LeaderWorkerSet", NULL));
    object_annotate(set, ANNOTATION_GANG, "g");
    object_annotate(set, ANNOTATION_GANG_SIZE, "2");
    assert_told(set, NULL, "response.status.message", "cannot be used on a LeaderWorkerSet");
    json_decref(set);
    json_decref(ray);
}

TEST(an_edit_cannot_bring_what_a_creation_is_refused_for)
{
    static const char *const rows[][3] = {
        {"RayJob", "spec.shutdownAfterJobFinishes", "false"},
        {"RayJob", "spec.clusterSelector", "{'ray.io/cluster':'c'}"},
        {"SparkApplication", "spec.mode", "'client'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_auto_t *manifest = queued_example(workload_kind_find(rows[i][0], NULL));
        json_auto_t *old = once_stored(&ordinary, manifest, NULL);
        json_auto_t *value = json_literal("[%s]", rows[i][2]);
        field_set(manifest, rows[i][1], json_incref(json_array_get(value, 0)));
        assert_told(manifest, old, "response.status.message", rows[i][1]);

        /* One that is stored that way can still be edited. */
        field_set(old, rows[i][1], json_incref(json_array_get(value, 0)));
        json_decref(once_stored(&ordinary, manifest, old));
    }
}

TEST(annotations_on_a_jobs_template_get_a_warning)
{
    json_t *job = plain_example_of(workload_kind_find("Job", NULL));
    object_annotate(field(job, "spec.template"), ANNOTATION_QUEUED, "true");
    assert_told(job, NULL, "response.warnings", "not queued");
    json_decref(job);
}

TEST(a_peers_label_queues_only_if_that_peer_is_enabled)
{
    const struct workload_kind *kind = workload_kind_find("Job", NULL);
    json_t *job = plain_example_of(kind);
    field_set(job, "metadata.labels", json_literal("{'kueue.x-k8s.io/queue-name':'q'}"));
    assert_same_json("off", job, once_stored(&ordinary, job, NULL));
    json_t *stored = once_stored(&(struct review_terms){.peers = peers_all()}, job, NULL);
    assert_restrained(kind, stored);
    json_decref(stored);
    json_decref(job);
}

#define HOUR_LONG "'muster.dev/runtime':'1h'"
#define DAY_LONG "'muster.dev/runtime':'1d'"
#define APPLIED_IN_TEMPLATE                                                                        \
    "'kubectl.kubernetes.io/last-applied-configuration':'{\\'spec\\':{\\'jobTemplate\\':"          \
    "{\\'metadata\\':{\\'annotations\\':{\\'muster.dev/runtime\\':\\'1h\\'}}}}}'"

static json_t *cron_job(const char *own, const char *of_template)
{
    return json_literal("{'apiVersion':'batch/v1','kind':'CronJob','metadata':{'annotations':{%s}},"
                        "'spec':{'jobTemplate':{'metadata':{'annotations':{%s}}}}}",
                        own, of_template);
}

TEST(a_cron_jobs_template_follows_its_annotations)
{
    static const struct {
        const char *name, *old, *own, *sent, *stored;
    } rows[] = {
        {"created", NULL, HOUR_LONG ",'a':'b'", "", HOUR_LONG},
        {"the template's own wins", NULL, HOUR_LONG, DAY_LONG, DAY_LONG},
        {"changed", HOUR_LONG, DAY_LONG, HOUR_LONG, DAY_LONG},
        {"removed", HOUR_LONG, "", HOUR_LONG, ""},
        {"replaced by its manifest", HOUR_LONG, HOUR_LONG, "", HOUR_LONG},
        {"moved into the template", HOUR_LONG, APPLIED_IN_TEMPLATE, HOUR_LONG, HOUR_LONG},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *old = rows[i].old ? cron_job(rows[i].old, rows[i].old) : NULL;
        json_t *sent = cron_job(rows[i].own, rows[i].sent);
        json_t *stored = once_stored(&ordinary, sent, old);
        assert_same_json(rows[i].name, stored, cron_job(rows[i].own, rows[i].stored));
        json_decref(stored);
        json_decref(sent);
        json_decref(old);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_is_restrained_and_can_be_replaced_by_its_manifest),
        cmocka_unit_test(every_kind_that_opts_out_is_queued_only_where_all_are),
        cmocka_unit_test(an_unqueued_copy_of_any_kind_loses_the_gate_and_the_marks),
        cmocka_unit_test(a_child_is_left_alone_even_where_all_are_queued),
        cmocka_unit_test(a_new_child_loses_the_stamps_that_would_count_once_it_is_orphaned),
        cmocka_unit_test(a_workload_with_a_controller_stays_queued_when_it_is_heard_again),
        cmocka_unit_test(a_cron_jobs_job_is_no_child),
        cmocka_unit_test(a_template_that_is_added_later_is_gated_and_marked),
        cmocka_unit_test(the_default_submitter_follows_the_heads_image),
        cmocka_unit_test(a_released_pod_is_not_gated_again),
        cmocka_unit_test(what_a_kind_cannot_do_is_refused),
        cmocka_unit_test(an_edit_cannot_bring_what_a_creation_is_refused_for),
        cmocka_unit_test(annotations_on_a_jobs_template_get_a_warning),
        cmocka_unit_test(a_peers_label_queues_only_if_that_peer_is_enabled),
        cmocka_unit_test(a_cron_jobs_template_follows_its_annotations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
