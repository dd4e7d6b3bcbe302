/* The built-in kinds whose pods are written out in their manifests. */
#include "kube/annotations.h"
#include "kube/decode/decode.h"
#include "kube/json.h"
#include "kube/kinds/cronjob.h"
#include "kube/kinds/pod.h"
#include "kube/yaml.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/kind_probe.h"
#include "tests/unit/unit.h"

#define KIND(kind, version) "'kind':'" kind "','apiVersion':'" version "',"
#define JOBSET KIND("JobSet", "jobset.x-k8s.io/v1alpha2")
#define PYTORCH KIND("PyTorchJob", "kubeflow.org/v1")
#define MPI KIND("MPIJob", "kubeflow.org/v2beta1")
#define MPI_V1 KIND("MPIJob", "kubeflow.org/v1")
#define LWS KIND("LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1")
#define POD KIND("Pod", "v1")

#define TEMPLATE "'template':" GPU_TEMPLATE
#define REPLICAS(count) "{'replicas':" #count "," TEMPLATE "}"
#define JOBS(name, fields, job)                                                                    \
    "{'name':'" name "'," fields "'template':{'spec':{" job TEMPLATE "}}}"
#define TWO_JOBS "'replicatedJobs':[" JOBS("a", "", "") "," JOBS("b", "", "") "]"
#define EXCLUSIVE "'alpha.jobset.sigs.k8s.io/exclusive-topology':'rack'"
#define GROUP_OF(size) "'leaderWorkerTemplate':{'size':" #size ",'workerTemplate':" GPU_TEMPLATE "}"
#define CONDITION(type, status)                                                                    \
    "'status':{'conditions':[{'type':'" type "','status':'" status "'}]}"

static json_t *named(const char *fields)
{
    json_t *object = json_literal("{%s}", fields);
    field_set(object, "metadata.name", json_string("w"));
    return object;
}

struct row {
    const char *name;
    const char *object;
    const char *roles;
};

static void check_rows(const struct row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_roles(rows[i].name, named(rows[i].object), rows[i].roles);
        assert_roles(rows[i].name, enqueued(named(rows[i].object)), rows[i].roles);
    }
}

static const struct row jobsets[] = {
    {"defaults", JOBSET "'spec':{" TWO_JOBS "}", "a:1, b:1"},
    {"replicas times the Job's width",
     JOBSET "'spec':{'replicatedJobs':[" JOBS("a", "'replicas':3,",
                                              "'parallelism':4,'completions':2,") "]}",
     "a:6"},
    {"no replicas", JOBSET "'spec':{'replicatedJobs':[" JOBS("a", "'replicas':0,", "") "]}", "a:0"},
    {"dependsOn",
     JOBSET "'spec':{'replicatedJobs':[" JOBS("a", "'dependsOn':[],", "") "," JOBS(
         "b", "'dependsOn':[{'name':'a'}],", "") "]}",
     "a:1, b:1 later"},
    {"in order", JOBSET "'spec':{'startupPolicy':{'startupPolicyOrder':'InOrder'}," TWO_JOBS "}",
     "a:1, b:1 later"},
    {"any order", JOBSET "'spec':{'startupPolicy':{'startupPolicyOrder':'AnyOrder'}," TWO_JOBS "}",
     "a:1, b:1"},
    {"exclusive topology",
     JOBSET "'metadata':{'annotations':{" EXCLUSIVE "}},'spec':{" TWO_JOBS "}",
     "a:1 later, b:1 later"},
    {"exclusive by node selector",
     JOBSET "'metadata':{'annotations':{" EXCLUSIVE
            ",'alpha.jobset.sigs.k8s.io/node-selector':'true'}},'spec':{" TWO_JOBS "}",
     "a:1, b:1"},
    {"a finished Job needs no room",
     JOBSET "'status':{'replicatedJobsStatus':[{'name':'a','succeeded':1}]},'spec':{'"
            "replicatedJobs':[" JOBS("a", "'replicas':3,", "'parallelism':2,") "]}",
     "a:4"},
};

TEST(a_jobset_books_all_of_its_jobs)
{
    check_rows(jobsets, COUNT_OF(jobsets));
}

static const struct row training_jobs[] = {
    {"one of each by default",
     PYTORCH "'spec':{'pytorchReplicaSpecs':{'Master':{" TEMPLATE "},'worker':" REPLICAS(3) "}}",
     "master:1, worker:3"},
    {"elastic",
     PYTORCH "'spec':{'elasticPolicy':{'minReplicas':2},'pytorchReplicaSpecs':{'Master':" REPLICAS(
         1) ",'Worker':" REPLICAS(5) "}}",
     "master:1, worker:5 spare=3"},
    {"elastic without a minimum",
     PYTORCH
     "'spec':{'elasticPolicy':{'maxReplicas':8},'pytorchReplicaSpecs':{'Worker':" REPLICAS(5) "}}",
     "worker:5"},
    {"MPI workers default to none",
     MPI "'spec':{'mpiReplicaSpecs':{'Launcher':{" TEMPLATE "},'Worker':{" TEMPLATE "}}}",
     "launcher:1, worker:0"},
    {"a launcher alone", MPI "'spec':{'mpiReplicaSpecs':{'Launcher':{" TEMPLATE "}}}",
     "launcher:1"},
    {"the older MPIJob has no late launcher",
     MPI_V1 "'spec':{'launcherCreationPolicy':'WaitForWorkersReady','mpiReplicaSpecs':{'Launcher':"
            "{" TEMPLATE "}}}",
     "launcher:1"},
};

TEST(a_kubeflow_job_has_its_operators_defaults)
{
    check_rows(training_jobs, COUNT_OF(training_jobs));
}

static const struct row leader_worker_sets[] = {
    {"the leader is one of the size", LWS "'spec':{" GROUP_OF(4) "}", "1 x leader:1, worker:3"},
    {"a leader alone", LWS "'spec':{'replicas':3," GROUP_OF(1) "}", "3 x leader:1"},
    {"a surge", LWS "'status':{'replicas':4},'spec':{'replicas':3," GROUP_OF(1) "}",
     "4 x leader:1"},
    {"scaled to zero", LWS "'spec':{'replicas':0," GROUP_OF(1) "}", "0 x leader:1"},
    {"exclusive topology",
     LWS "'metadata':{'annotations':{'leaderworkerset.sigs.k8s.io/"
         "exclusive-topology':'rack'}},'spec':{" GROUP_OF(2) "}",
     "1 x leader:1, worker:1 later"},
    {"in a gang", LWS "'metadata':{'annotations':{'muster.dev/gang':'g'}},'spec':{" GROUP_OF(2) "}",
     "annotation muster.dev/gang cannot be used on a LeaderWorkerSet, each replica of which is a "
     "gang of its own"},
};

TEST(a_leader_worker_set_is_a_gang_for_each_group)
{
    check_rows(leader_worker_sets, COUNT_OF(leader_worker_sets));
}

static const struct row unsizable[] = {
    {"a variable",
     PYTORCH "'spec':{'pytorchReplicaSpecs':{'Worker':{'replicas':'$NODES'," TEMPLATE "}}}",
     "spec.pytorchReplicaSpecs.Worker.replicas: must be a whole number"},
    {"a variable beside one in the template",
     PYTORCH "'spec':{'pytorchReplicaSpecs':{'Worker':{'replicas':'$NODES','template':{'spec':{"
             "'containers':[{'resources':{'limits':{'cpu':'$CORES'}}}]}}}}}",
     "spec.pytorchReplicaSpecs.Worker.replicas: must be a whole number"},
    {"negative", PYTORCH "'spec':{'pytorchReplicaSpecs':{'Worker':" REPLICAS(-1) "}}",
     "spec.pytorchReplicaSpecs.Worker.replicas: must be from 0 to 2147483647"},
    {"no roles", PYTORCH "'spec':{}", "spec.pytorchReplicaSpecs: must describe at least one role"},
    {"one role in two spellings",
     PYTORCH "'spec':{'pytorchReplicaSpecs':{'Worker':" REPLICAS(1) ",'worker':" REPLICAS(1) "}}",
     "spec.pytorchReplicaSpecs.worker: has a second role called \"worker\""},
    {"workers without a template",
     MPI "'spec':{'mpiReplicaSpecs':{'Launcher':{" TEMPLATE "},'Worker':{'replicas':2}}}",
     "spec.mpiReplicaSpecs.Worker.template.spec.containers: must have at least one container"},
    {"a Job's variable",
     JOBSET "'spec':{'replicatedJobs':[" JOBS("a", "", "'parallelism':'$N',") "]}",
     "spec.replicatedJobs[0].template.spec.parallelism: must be a whole number"},
    {"a nameless Job", JOBSET "'spec':{'replicatedJobs':[" JOBS("", "", "") "]}",
     "spec.replicatedJobs[0].name: is missing"},
    {"a product that overflows",
     JOBSET
     "'spec':{'replicatedJobs':[" JOBS("a", "'replicas':65536,", "'parallelism':65536,") "]}",
     "spec.replicatedJobs[0]: makes more than 2147483647 pods"},
    {"a sum that overflows",
     PYTORCH
     "'spec':{'pytorchReplicaSpecs':{'Master':" REPLICAS(1) ",'Worker':" REPLICAS(2147483647) "}}",
     "spec: makes more than 2147483647 pods"},
    {"an empty group", LWS "'spec':{" GROUP_OF(0) "}",
     "spec.leaderWorkerTemplate.size: must be from 1 to 2147483647"},
    {"a pod without containers", POD "'spec':{}",
     "spec.containers: must have at least one container"},
};

TEST(what_cannot_be_sized_names_its_field)
{
    check_rows(unsizable, COUNT_OF(unsizable));
}

TEST(each_kind_ends_in_its_own_words)
{
    static const struct {
        const char *object;
        enum outcome outcome;
    } rows[] = {
        {JOBSET CONDITION("Completed", "True"), OUTCOME_SUCCEEDED},
        {JOBSET CONDITION("Complete", "True"), OUTCOME_NONE},
        {JOBSET CONDITION("Failed", "True"), OUTCOME_FAILED},
        {PYTORCH CONDITION("Succeeded", "True"), OUTCOME_SUCCEEDED},
        {PYTORCH CONDITION("Failed", "False"), OUTCOME_NONE},
        {MPI CONDITION("Failed", "True"), OUTCOME_FAILED},
        {MPI "'metadata':{'deletionTimestamp':'x'}", OUTCOME_DELETED},
        {LWS CONDITION("Available", "True"), OUTCOME_NONE},
        {LWS "'metadata':{'deletionTimestamp':'x'}", OUTCOME_DELETED},
        {POD "'status':{'phase':'Running'}", OUTCOME_NONE},
        {POD "'status':{'phase':'Failed'}", OUTCOME_FAILED},
        {POD "'metadata':{'deletionTimestamp':'x'},'status':{'phase':'Failed'}", OUTCOME_DELETED},
        {POD "'metadata':{'deletionTimestamp':'x'},'status':{'phase':'Succeeded'}",
         OUTCOME_SUCCEEDED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = named(rows[i].object);
        const struct workload_kind *kind = adapter_for(object);
        if (kind->read_outcome(kind, object) != rows[i].outcome)
            fail_now("wrong for %s", rows[i].object);
        json_decref(object);
    }
}

TEST(a_kubeflow_job_has_its_hold_its_deadline_and_its_operators_labels)
{
    json_t *object =
        named(PYTORCH "'spec':{'runPolicy':{'suspend':true,'activeDeadlineSeconds':60},"
                      "'pytorchReplicaSpecs':{'Worker':" REPLICAS(2) "}}");
    struct workload workload = workload_decode(adapter_for(object), object);
    assert_true(workload.suspended);
    assert_int_equal(workload.options.runtime, MINUTE);
    require(workload.roles.count == 1);
    const struct role_info *workers = &workload.roles.items[0];
    assert_int_equal(role_members(workers, 1), 1);
    assert_string_equal(labels_get(&workers->labels, "training.kubeflow.org/job-name"), "w");
    assert_string_equal(labels_get(&workers->labels, "training.kubeflow.org/replica-type"),
                        "worker");
    workload_free(&workload);
    json_decref(object);
}

TEST(a_bare_pod_books_exactly_what_it_is)
{
    json_t *object = named(POD "'metadata':{'uid':'u'},'spec':{'priority':7,'overhead':{'cpu':1},"
                               "'containers':[{'resources':{'requests':{'cpu':2}}}]}");
    struct workload workload = workload_decode(&pod_kind, object);
    struct pod_info pod;
    struct error error;
    assert_true(decode_pod(object, &pod, &error));
    require(workload.roles.count == 1);
    assert_string_equal(workload.roles.items[0].spec->key, pod.spec->key);
    assert_int_equal(workload.restraint, RESTRAINT_BARE);
    pod_info_free(&pod);
    workload_free(&workload);
    json_decref(object);
}

TEST(a_cronjobs_job_takes_annotations_from_both_places)
{
    json_t *cronjob = json_literal(
        "{'metadata':{'name':'c','namespace':'ns','annotations':{'other':'x','muster.dev/"
        "state':'x',"
        "'muster.dev/hold':'true','muster.dev/"
        "runtime':'1h'}},'spec':{'suspend':true,'jobTemplate':{"
        "'metadata':{'annotations':{'muster.dev/runtime':'2h'}},'spec':{'parallelism':2}}}}");
    json_t *job = cronjob_next_job(cronjob);
    assert_same_json(
        "job", job,
        json_literal(
            "{" KIND("Job", "batch/v1") "'metadata':{'name':'c','namespace':'ns','annotations':{"
                                        "'muster.dev/hold':'true','muster.dev/"
                                        "runtime':'2h'}},'spec':{'parallelism':2}}"));
    json_decref(job);
    json_decref(cronjob);
}

TEST(the_examples_are_queued_and_sized)
{
    static const char *const rows[][2] = {
        {"job", "-:4"},
        {"cronjob", "-:2"},
        {"pod", "-:1"},
        {"pod-group", "ring-0:1"},
        {"job-group", "ID:1"},
        {"sweep", "-:1"},
        {"pipeline", "-:1"},
        {"jobset", "coordinator:1, workers:2 later"},
        {"pytorchjob", "master:1, worker:2"},
        {"tfjob", "ps:1, worker:2"},
        {"xgboostjob", "master:1, worker:2"},
        {"jaxjob", "worker:2"},
        {"paddlejob", "worker:2"},
        {"mpijob", "launcher:1 later last, worker:2"},
        {"mpijob-v1", "launcher:1, worker:2"},
        {"leaderworkerset", "2 x leader:1, worker:1 later"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *path = xasprintf("examples/kinds/%s.yaml", rows[i][0]);
        struct error error;
        json_t *documents = yaml_read_file(path, &error);
        if (!documents)
            fail_now("%s", error.text);
        json_t *first = json_array_get(documents, 0);
        first = field_is(first, "kind", "CronJob") ? cronjob_next_job(first) : json_incref(first);
        assert_true(annotations_ask_for_queue(first));
        assert_roles(path, enqueued(first), rows[i][1]);
        json_decref(documents);
        free(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jobset_books_all_of_its_jobs),
        cmocka_unit_test(a_kubeflow_job_has_its_operators_defaults),
        cmocka_unit_test(a_leader_worker_set_is_a_gang_for_each_group),
        cmocka_unit_test(what_cannot_be_sized_names_its_field),
        cmocka_unit_test(each_kind_ends_in_its_own_words),
        cmocka_unit_test(a_kubeflow_job_has_its_hold_its_deadline_and_its_operators_labels),
        cmocka_unit_test(a_bare_pod_books_exactly_what_it_is),
        cmocka_unit_test(a_cronjobs_job_takes_annotations_from_both_places),
        cmocka_unit_test(the_examples_are_queued_and_sized),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
