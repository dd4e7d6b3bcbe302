#include "kube/kinds/marks.h"

#include "kube/annotations.h"
#include "kube/decode/decode.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/kind_probe.h"
#include "tests/unit/unit.h"

#define IN_GANG "'muster.dev/gang':'g'"
#define STAMPED "'muster.dev/submitted':'2030-01-01T00:00:00Z'"
#define MARKED "'muster.dev/member-of':'ID','muster.dev/role':'worker'"
#define GATED "'schedulingGates':[{'name':'muster.dev/gang'}]"
#define OWNED_BY(kind, version)                                                                    \
    "'ownerReferences':[{'controller':true,'uid':'OWNER','kind':'" kind "','apiVersion':'" version \
    "'}]"
#define WORKERS "/spec/tfReplicaSpecs/Worker/template"

static json_t *job(const char *annotations)
{
    return json_literal(
        "{'kind':'Job','apiVersion':'batch/v1','metadata':{'name':'w','namespace':'ns',"
        "'annotations':{%s}},'spec':{'template':" GPU_TEMPLATE "}}",
        annotations);
}

static json_t *tfjob(const char *annotations)
{
    return json_literal("{'kind':'TFJob','apiVersion':'kubeflow.org/v1','metadata':{'name':'w',"
                        "'namespace':'ns','annotations':{%s}},'spec':{'tfReplicaSpecs':{'Worker':{"
                        "'template':" GPU_TEMPLATE "}}}}",
                        annotations);
}

static json_t *bare_pod(const char *annotations)
{
    return json_literal("{'kind':'Pod','apiVersion':'v1','metadata':{'name':'p','namespace':'ns',"
                        "'uid':'POD','annotations':{%s}},'spec':{'containers':[{}]}}",
                        annotations);
}

TEST(a_pod_made_from_a_marked_template_finds_its_workload_and_role)
{
    static const struct {
        json_t *(*make)(const char *annotations);
        const char *annotations;
        const char *template;
        const char *claim;
        const char *plain_role;
    } rows[] = {
        {tfjob, "", WORKERS, "ns/ID worker -1", "worker"},
        {tfjob, IN_GANG, WORKERS, "ns/gang:g ID/worker -1", "worker"},
        {job, IN_GANG, "/spec/template", "ns/gang:g ID -1", NULL},
        {bare_pod, IN_GANG, "", "ns/gang:g POD -1", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = enqueued(rows[i].make(rows[i].annotations));
        assert_claimed(rows[i].claim, json_deep_copy(pointer_find(object, rows[i].template)),
                       rows[i].claim);
        struct workload workload = workload_decode(adapter_for(object), object);
        assert_null(workload.problem);
        char *booked = xasprintf("%s %s -1", workload.family, workload.roles.items[0].name);
        assert_string_equal(booked, rows[i].claim);
        assert_true(
            text_equal(marks_plain_role(&workload, workload.roles.items), rows[i].plain_role));
        free(booked);
        workload_free(&workload);
        json_decref(object);
    }
}

TEST(a_lone_job_or_pod_gets_no_id_and_no_marks)
{
    json_t *objects[] = {enqueued(job("'muster.dev/id':'copied'")), enqueued(bare_pod(""))};
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        assert_null(object_annotation(objects[i], STAMP_ID));
        assert_null(object_annotation(objects[i], MARK_MEMBER_OF));
        assert_null(field(objects[i], "spec.template.metadata"));
        struct workload workload = workload_decode(adapter_for(objects[i]), objects[i]);
        assert_null(workload.family);
        workload_free(&workload);
        json_decref(objects[i]);
    }
}

TEST(marks_are_written_once_and_can_be_taken_off)
{
    json_t *object = enqueued(tfjob(""));
    json_t *before = json_deep_copy(object);
    marks_write(adapter_for(object), object, object_annotation(object, STAMP_ID));
    assert_same_json("written again", object, before);
    marks_write(adapter_for(object), object, NULL);
    assert_null(object_annotation(object, STAMP_ID));
    assert_int_equal(json_object_size(pointer_find(object, WORKERS "/metadata/annotations")), 0);
    json_decref(object);
}

TEST(a_queued_workload_that_lost_its_gate_or_a_mark_says_what_to_do)
{
    static const char *const rows[][3] = {
        {WORKERS "/spec", "schedulingGates", WORKERS "/spec has lost the scheduling gate"},
        {WORKERS, "metadata", "has lost the annotation muster.dev/member-of"},
        {WORKERS "/metadata/annotations", MARK_ROLE, "has lost the annotation muster.dev/role"},
        {"/metadata/annotations", STAMP_ID, "the stamp muster.dev/id is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = enqueued(tfjob(""));
        json_object_del(pointer_find(object, rows[i][0]), rows[i][1]);
        struct workload workload = workload_decode(adapter_for(object), object);
        assert_contains(workload.problem, rows[i][2]);
        assert_contains(workload.problem, "Delete the TFJob and create it again");
        workload_free(&workload);
        json_decref(object);
    }
}

#define LWS_POD(group, index)                                                                      \
    "'annotations':{" MARKED "},'labels':{'leaderworkerset.sigs.k8s.io/group-index':'" group       \
    "','leaderworkerset.sigs.k8s.io/worker-index':'" index "'}"

TEST(a_pods_owner_role_and_rank_are_read)
{
    static const char *const rows[][3] = {
        {"ordinary", OWNED_BY("ReplicaSet", "apps/v1"), "- - -1"},
        {"of a Job", OWNED_BY("Job", "batch/v1"), "OWNER - -1"},
        {"of a child Job",
         OWNED_BY("Job", "batch/v1") ",'annotations':{" MARKED
                                     ",'batch.kubernetes.io/job-completion-index':'2'}",
         "ns/ID worker 2"},
        {"of a JobSet's second Job",
         OWNED_BY("Job",
                  "batch/v1") ",'annotations':{" MARKED
                              ",'batch.kubernetes.io/job-completion-index':'2'},"
                              "'labels':{'jobset.sigs.k8s.io/job-index':'1','jobset.sigs.k8s.io/"
                              "replicatedjob-replicas':'3'}",
         "ns/ID worker 2 in 1/3"},
        {"of Kubeflow",
         "'annotations':{" MARKED "},'labels':{'training.kubeflow.org/replica-index':'3'}",
         "ns/ID worker 3"},
        {"of an unqueued Kubeflow job", "'labels':{'training.kubeflow.org/replica-index':'3'}",
         "- - -1"},
        {"with a rank out of range",
         "'annotations':{" MARKED "},'labels':{'training.kubeflow.org/replica-index':'4294967296'}",
         "ns/ID worker -1"},
        {"a leader made from the workers' template", LWS_POD("1", "0"), "ns/ID/1 leader 0"},
        {"a leader's second worker", LWS_POD("0", "2"), "ns/ID/0 worker 1"},
        {"bare", "'annotations':{" STAMPED "}", "POD - -1"},
        {"bare, with an index",
         "'annotations':{" STAMPED "," IN_GANG
         "},'labels':{'kueue.x-k8s.io/pod-group-pod-index':'4'}",
         "ns/gang:g POD 4"},
        {"not stamped", "'annotations':{" IN_GANG "}", "- - -1"},
        {"with its owner's stamps", "'annotations':{" STAMPED "," MARKED "}", "ns/ID worker -1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_claimed(rows[i][0], json_literal("{'metadata':{%s}}", rows[i][1]), rows[i][2]);
}

static const struct {
    const char *name;
    const char *kind;
    const char *metadata;
    const char *spec;
    bool is_child;
    bool is_queued;
} relations[] = {
    {"a JobSet's Job", "Job",
     OWNED_BY("JobSet", "jobset.x-k8s.io/v1alpha2") ",'annotations':{" STAMPED "}", "", true,
     false},
    {"a CronJob's Job", "Job", OWNED_BY("CronJob", "batch/v1") ",'annotations':{" STAMPED "}", "",
     false, true},
    {"a Job that a pod made", "Job", OWNED_BY("Pod", "v1") ",'annotations':{" STAMPED "}", "",
     false, true},
    {"another project's JobSet", "Job", OWNED_BY("JobSet", "example.com/v1"), "", false, false},
    {"a mark from an unknown owner", "Job", OWNED_BY("Step", "example.com/v1"),
     "'template':{'metadata':{'annotations':{" MARKED "}},'spec':{" GATED "}}", true, false},
    {"marked by the webhook under an owner that is not queued", "Job",
     OWNED_BY("CronJob", "batch/v1") ",'resourceVersion':'1','annotations':{'muster.dev/id':'x'}",
     "'template':{'metadata':{'annotations':{" MARKED "}},'spec':{" GATED "}}", false, true},
    {"new, with a copied id", "Job",
     OWNED_BY("Step", "example.com/v1") ",'annotations':{'muster.dev/id':'x'}",
     "'template':{'metadata':{'annotations':{" MARKED "}},'spec':{" GATED "}}", true, false},
    {"a mark of its own", "Job", "",
     "'template':{'metadata':{'annotations':{" MARKED "}},'spec':{" GATED "}}", false, true},
    {"a Job's pod", "Pod", OWNED_BY("Job", "batch/v1") ",'annotations':{" STAMPED "}", GATED, true,
     false},
    {"a member without a controller", "Pod", "'annotations':{" MARKED "}", GATED, true, false},
    {"a copy of a running member", "Pod", "'annotations':{" MARKED "}", "", false, false},
    {"a workflow's pod", "Pod", OWNED_BY("Step", "example.com/v1") ",'annotations':{" STAMPED "}",
     "", false, true},
    {"a pod with only the gate", "Pod", "", GATED, false, false},
};

TEST(only_the_top_owner_is_queued)
{
    for (size_t i = 0; i < COUNT_OF(relations); i++) {
        json_t *object =
            json_literal("{'metadata':{%s},'spec':{%s}}", relations[i].metadata, relations[i].spec);
        const struct workload_kind *kind = workload_kind_find(relations[i].kind, NULL);
        if (workload_is_child(kind, object) != relations[i].is_child ||
            workload_is_queued(kind, object) != relations[i].is_queued)
            fail_now("wrong for %s", relations[i].name);
        json_decref(object);
    }
}

TEST(the_met_and_admitted_stamps_are_read)
{
    json_t *object =
        bare_pod("'muster.dev/met':'a,job/b','muster.dev/admitted':'1970-01-01T00:01:00Z'");
    struct workload workload = workload_decode(adapter_for(object), object);
    require(workload.met.count == 2);
    assert_string_equal(workload.met.items[1], "job/b");
    struct pod_info pod;
    struct error error;
    assert_true(decode_pod(object, &pod, &error));
    assert_int_equal(pod.admitted, MINUTE);
    pod_info_free(&pod);
    workload_free(&workload);
    json_decref(object);
}

TEST(a_pointer_makes_missing_maps_and_replaces_nothing)
{
    json_t *object = json_literal("{'list':[{'gone':null}],'text':'x'}");
    char *pointer = pointer_extend("/list/0/gone", "a/~b");
    assert_null(pointer_find(object, pointer));
    json_t *made = pointer_make(object, pointer);
    assert_non_null(made);
    assert_ptr_equal(pointer_find(object, pointer), made);
    assert_null(pointer_make(object, "/text/a"));
    assert_null(pointer_make(object, "/list/1"));
    assert_null(pointer_find(object, "/list/first"));
    assert_same_json("made", object, json_literal("{'list':[{'gone':{'a/~b':{}}}],'text':'x'}"));
    free(pointer);
    json_decref(object);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pod_made_from_a_marked_template_finds_its_workload_and_role),
        cmocka_unit_test(a_lone_job_or_pod_gets_no_id_and_no_marks),
        cmocka_unit_test(marks_are_written_once_and_can_be_taken_off),
        cmocka_unit_test(a_queued_workload_that_lost_its_gate_or_a_mark_says_what_to_do),
        cmocka_unit_test(a_pods_owner_role_and_rank_are_read),
        cmocka_unit_test(only_the_top_owner_is_queued),
        cmocka_unit_test(the_met_and_admitted_stamps_are_read),
        cmocka_unit_test(a_pointer_makes_missing_maps_and_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
