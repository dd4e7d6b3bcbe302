/* Ray, Spark and Trainer: the pods that their operators make, and how the gate reaches them. */
#include "tests/unit/unit.h"

#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/marks.h"
#include "kube/manifests.h"
#include "kube/names.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"

#define POD(name, limits)                                                                          \
    "{spec: {containers: [{name: " name ", image: i, resources: {limits: {" limits "}}}]}}"
#define HEAD "headGroupSpec: {template: " POD("ray", "cpu: 1") "}"
#define GROUP(name, counts)                                                                        \
    "{groupName: " name ", " counts ", template: " POD("ray", "cpu: 2, memory: 1Gi") "}"
#define WORKERS(counts) HEAD ", workerGroupSpecs: [" GROUP("w", counts) "]"
#define RAY_CLUSTER(spec) "{kind: RayCluster, spec: {" spec "}}"
#define RAY_JOB(more) "{kind: RayJob, spec: {" more "rayClusterSpec: {" HEAD "}}}"
#define AUTOSCALED "enableInTreeAutoscaling: true, "
#define SPARK(spec) "{kind: SparkApplication, spec: {" spec "}}"
#define DRIVER "driver 1 cpu=1 memory=1408Mi; "

#define STEP(step) "metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: " step "}}, "
#define JOB(name, more, step, limits)                                                              \
    "{name: " name ", " more "template: {" step "spec: {template: " POD("node", limits) "}}}"
#define RUNTIME(policy, jobs)                                                                      \
    "{kind: ClusterTrainingRuntime, metadata: {name: r}, spec: {mlPolicy: {" policy                \
    "}, template: {spec: {replicatedJobs: [" jobs "]}}}}\n---\n"
#define TORCH RUNTIME("numNodes: 2, torch: {}", JOB("node", "", STEP("trainer"), "cpu: 1"))
#define MPI(more)                                                                                  \
    RUNTIME("mpi: {" more "}", JOB("node", "", "", "cpu: 1") ", " JOB(                             \
                                   "launcher", "dependsOn: [{name: node, status: Ready}], ",       \
                                   STEP("trainer"), "cpu: 1"))
#define TRAIN_JOB(more) "{kind: TrainJob, spec: {" more "runtimeRef: {name: r}}}"

struct row {
    const char *name;
    const char *manifest;
    const char *expected;
};

static const struct workload_kind *kind_of(const json_t *object)
{
    const struct workload_kind *kind = workload_kind_find(field_text(object, "kind"), NULL);
    require(kind);
    return kind;
}

/* The last document. Those before it become the only companions. */
static json_t *parse(const char *text)
{
    struct manifests manifests = {0};
    struct error error;
    if (!manifests_read_text(&manifests, "row", text, strlen(text), &error))
        fail_now("%s", error.text);
    companions_clear();
    for (size_t i = 0; i + 1 < manifests.count; i++)
        companions_put(manifests.items[i].kind, manifests.items[i].object);
    json_t *object = json_incref(manifests.items[manifests.count - 1].object);
    manifests_free(&manifests);
    field_set(object, "metadata.name", json_string("work"));
    return object;
}

static struct workload decode(const char *text)
{
    json_t *object = parse(text);
    struct workload workload = workload_decode(kind_of(object), object);
    json_decref(object);
    return workload;
}

/* "NAME NEEDED[+SPARE] [later] [deaf] REQUESTS" */
static void describe_role(struct text *text, const struct role_info *role)
{
    text_separate(text, "; ");
    text_printf(text, "%s %u", role->name, role_members(role, 0) - role->spare);
    if (role->spare)
        text_printf(text, "+%u", role->spare);
    text_add(text, role->comes_later ? " later" : "");
    text_add(text, role->is_deaf ? " deaf" : "");
    struct pod_resources pod =
        pod_resources_with_defaults(&role->spec->resources, &(struct requests_and_limits){0}, NULL);
    struct resources requests = pod_requests(&pod);
    ARRAY_EACH (entry, &requests)
        text_printf(text, " %s=%s", entry->resource->name,
                    quantity_format(entry->amount, entry->resource->in_bytes).text);
    resources_free(&requests);
    pod_resources_free(&pod);
}

static void check_roles(const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct workload workload = decode(row->manifest);
        expect_text(row->name, workload.problem, NULL);
        struct text roles = {0};
        ARRAY_EACH (role, &workload.roles)
            describe_role(&roles, role);
        expect_text(row->name, text_string(&roles), row->expected);
        text_free(&roles);
        workload_free(&workload);
    }
}

TEST(ray_pods_are_counted_as_kuberay_counts_them)
{
    static const struct row rows[] = {
        {"hosts", RAY_CLUSTER(WORKERS("replicas: 3, numOfHosts: 2")),
         "head 1 cpu=1; w 6 cpu=2 memory=1Gi"},
        {"raised", RAY_CLUSTER(WORKERS("minReplicas: 2")), "head 1 cpu=1; w 2 cpu=2 memory=1Gi"},
        {"lowered", RAY_CLUSTER(WORKERS("replicas: 9, maxReplicas: 4")),
         "head 1 cpu=1; w 4 cpu=2 memory=1Gi"},
        {"suspended", RAY_CLUSTER(WORKERS("replicas: 9, suspend: true")),
         "head 1 cpu=1; w 0 cpu=2 memory=1Gi"},
        {"a worker smaller than its init container",
         RAY_CLUSTER(HEAD ", workerGroupSpecs: [{groupName: w, replicas: 1, template: " POD(
             "r", "cpu: 10m") "}]"),
         "head 1 cpu=1; w 1 cpu=200m memory=256Mi"},
        {"a name that is taken",
         RAY_CLUSTER(HEAD ", workerGroupSpecs: [" GROUP("head", "replicas: 1") "]"),
         "head 1 cpu=1; head[0] 1 cpu=2 memory=1Gi"},
        {"autoscaled",
         RAY_CLUSTER(AUTOSCALED WORKERS("replicas: 2, maxReplicas: 5, numOfHosts: 2")),
         "head 1 cpu=1500m memory=512Mi; w 4+6 cpu=2 memory=1Gi"},
        {"without end",
         RAY_CLUSTER(AUTOSCALED
                     "autoscalerOptions: {resources: {limits: {cpu: 3}}}, " WORKERS("replicas: 0")),
         "head 1 cpu=4; w 0+10000 cpu=2 memory=1Gi"},
        {"autoscaled and running",
         "{kind: RayCluster, metadata: {annotations: {muster.dev/state: Running}}, spec: "
         "{" AUTOSCALED WORKERS("replicas: 4, minReplicas: 1, maxReplicas: 5") "}}",
         "head 1 cpu=1500m memory=512Mi; w 1+4 cpu=2 memory=1Gi"},
        {"collector", RAY_CLUSTER("historyServerOptions: {collectorOptions: {}}, " HEAD),
         "head 1 cpu=1050m memory=64Mi"},
        {"waiting for its jobId",
         "{kind: RayJob, status: {jobDeploymentStatus: Waiting}, "
         "spec: {submissionMode: InteractiveMode, rayClusterSpec: {" HEAD "}}}",
         "head 1 deaf cpu=1"},
        {"submitter", RAY_JOB(""), "head 1 cpu=1; submitter 1 later cpu=500m memory=200Mi"},
        {"its own submitter", RAY_JOB("submitterPodTemplate: " POD("s", "cpu: 3") ", "),
         "head 1 cpu=1; submitter 1 later cpu=3"},
        {"sidecar", RAY_JOB("submissionMode: SidecarMode, "), "head 1 cpu=1500m memory=200Mi"},
        {"HTTP", RAY_JOB("submissionMode: HTTPMode, "), "head 1 cpu=1"},
        {"interactive", RAY_JOB("submissionMode: InteractiveMode, "), "head 1 cpu=1"},
        {"a borrowed cluster", RAY_JOB("clusterSelector: {ray.io/cluster: c}, "),
         "submitter 1 cpu=500m memory=200Mi"},
    };
    check_roles(rows, COUNT_OF(rows));
}

TEST(spark_pods_are_sized_as_spark_sizes_them)
{
    static const struct row rows[] = {
        {"executors that outlive their driver",
         "{kind: SparkApplication, spec: {}, status: {applicationState: {state: SUSPENDED}}}",
         DRIVER "executor 1 later deaf cpu=1 memory=1408Mi"},
        {"defaults", SPARK(""), DRIVER "executor 1 later cpu=1 memory=1408Mi"},
        {"stored without the operator's defaults",
         "{kind: SparkApplication, metadata: {resourceVersion: '7'}}",
         DRIVER "executor 2 later cpu=1 memory=1408Mi"},
        {"fields",
         SPARK(
             "executor: {instances: 3, cores: 4, memory: 8G, gpu: {name: a.io/gpu, quantity: 2}}"),
         DRIVER "executor 3 later a.io/gpu=2 cpu=4 memory=9011Mi"},
        {"a request and an overhead",
         SPARK("executor: {cores: 4, coreRequest: 500m, memory: '512', memoryOverhead: 1gb}"),
         DRIVER "executor 1 later cpu=500m memory=1536Mi"},
        {"properties",
         SPARK("executor: {cores: 3}, sparkConf: {spark.executor.cores: '9', "
               "spark.executor.instances: '5', "
               "spark.executor.memory: 2048m, spark.executor.resource.gpu.amount: '1', "
               "spark.executor.resource.gpu.vendor: a.io}"),
         DRIVER "executor 5 later a.io/gpu=1 cpu=3 memory=2432Mi"},
        {"Python",
         SPARK("mainApplicationFile: a.py, sparkConf: {spark.executor.pyspark.memory: 100m, "
               "spark.memory.offHeap.enabled: 'true', spark.memory.offHeap.size: '2097152'}"),
         "driver 1 cpu=1 memory=1433Mi; executor 1 later cpu=1 memory=1535Mi"},
        {"factors",
         SPARK(
             "memoryOverheadFactor: '0.5', sparkConf: {spark.executor.memoryOverheadFactor: '1'}"),
         "driver 1 cpu=1 memory=1536Mi; executor 1 later cpu=1 memory=2Gi"},
        {"a template and a sidecar",
         SPARK("executor: {sidecars: [{name: s, resources: {requests: {cpu: 2}}}], template: " POD(
             "any", "memory: 9Gi, a.io/nic: 1") "}"),
         DRIVER "executor 1 later a.io/nic=1 cpu=3 memory=1408Mi"},
        {"dynamic",
         SPARK("dynamicAllocation: {enabled: true, minExecutors: 1, initialExecutors: 2, "
               "maxExecutors: 6}"),
         DRIVER "executor 2+4 later cpu=1 memory=1408Mi"},
        {"dynamic and under way",
         "{kind: SparkApplication, spec: {dynamicAllocation: {enabled: true, minExecutors: 1, "
         "initialExecutors: 2, "
         "maxExecutors: 6}}, status: {executorState: {a: RUNNING, b: COMPLETED}}}",
         DRIVER "executor 1+5 later cpu=1 memory=1408Mi"},
        {"dynamic by property",
         SPARK("sparkConf: {spark.dynamicAllocation.enabled: 'true', "
               "spark.dynamicAllocation.maxExecutors: '3'}"),
         DRIVER "executor 0+3 later cpu=1 memory=1408Mi"},
        {"client mode", SPARK("mode: client"), "executor 1 cpu=1 memory=1408Mi"},
    };
    check_roles(rows, COUNT_OF(rows));
}

TEST(a_train_job_is_its_runtime_with_its_own_counts_and_resources)
{
    static const struct row rows[] = {
        {"the runtime's", TORCH TRAIN_JOB(""), "node 2 cpu=1"},
        {"its own",
         TORCH TRAIN_JOB("trainer: {numNodes: 5, resourcesPerNode: {limits: {a.io/gpu: 8}}}, "),
         "node 5 a.io/gpu=8 cpu=1"},
        {"MPI", MPI("") TRAIN_JOB("trainer: {numNodes: 4}, "),
         "node 4 cpu=1; launcher 1 later cpu=1"},
        {"a launcher that trains",
         MPI("runLauncherAsNode: true")
             TRAIN_JOB("trainer: {numNodes: 4, resourcesPerNode: {limits: {cpu: 7}}}, "),
         "node 3 cpu=7; launcher 1 later cpu=7"},
        {"an initializer",
         RUNTIME("torch: {}",
                 JOB("data", "replicas: 3, ", STEP("dataset-initializer"), "cpu: 1") ", " JOB(
                     "node", "dependsOn: [{name: data, status: Complete}], ", STEP("trainer"),
                     "cpu: 2")) TRAIN_JOB("trainer: {numNodes: 2}, "),
         "data 1 cpu=1; node 2 later cpu=2"},
    };
    check_roles(rows, COUNT_OF(rows));
}

#define PLACED "nodeSelector: {pool: a}, tolerations: [{key: k, operator: Exists}]"

TEST(placement_reaches_the_last_role_from_wherever_it_is_written)
{
    static const struct row rows[] = {
        {"Spark's fields", .manifest = SPARK("executor: {" PLACED "}")},
        {"Spark's properties", .manifest = SPARK("sparkConf: {spark.kubernetes.node.selector.pool: "
                                                 "a}, executor: {tolerations: [{key: k}]}")},
        {"Trainer 2.0", .manifest = TORCH TRAIN_JOB(
                            "podSpecOverrides: [{targetJobs: [{name: node}], " PLACED "}], ")},
        {"Trainer 2.1",
         .manifest = TORCH TRAIN_JOB(
             "podTemplateOverrides: [{targetJobs: [{name: node}], spec: {" PLACED "}}], ")},
        {"Trainer 2.2",
         .manifest = TORCH TRAIN_JOB(
             "runtimePatches: [{trainingRuntimeSpec: {template: {spec: {replicatedJobs: "
             "[{name: node, template: {spec: {template: {spec: {" PLACED "}}}}}]}}}}], ")},
    };
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        struct workload workload = decode(row->manifest);
        expect_text(row->name, workload.problem, NULL);
        const struct pod_spec *spec = workload.roles.items[workload.roles.count - 1].spec;
        expect_text(row->name, labels_get(&spec->node_selector, "pool"), "a");
        expect_number(row->name, (int64_t)spec->tolerations.count, 1);
        workload_free(&workload);
    }
}

TEST(what_cannot_be_sized_names_the_field_that_was_written)
{
    static const struct row rows[] = {
        {"replicas", RAY_CLUSTER(WORKERS("replicas: $N")), "spec.workerGroupSpecs[0].replicas: "},
        {"too many", RAY_CLUSTER(WORKERS("replicas: 2000000000, numOfHosts: 4")),
         "spec.workerGroupSpecs[0]: "},
        {"no head", RAY_CLUSTER(AUTOSCALED "headGroupSpec: {template: {spec: {}}}"),
         "spec.headGroupSpec.template.spec.containers: "},
        {"autoscaler",
         RAY_CLUSTER(AUTOSCALED "autoscalerOptions: {resources: {limits: {cpu: x}}}, " HEAD),
         "spec.autoscalerOptions.resources.limits.cpu: "},
        {"mode", RAY_JOB("submissionMode: Http, "), "spec.submissionMode: "},
        {"a fraction", SPARK("executor: {memory: 1.5g}"), "spec.executor.memory: "},
        {"a huge size", SPARK("driver: {memory: 99999999999999999999p}"), "spec.driver.memory: "},
        {"a property", SPARK("sparkConf: {spark.executor.instances: $N}"),
         "spec.sparkConf.spark.executor.instances: "},
        {"cores", SPARK("driver: {coreRequest: lots}"), "spec.driver.coreRequest: "},
        {"a toleration", SPARK("driver: {tolerations: [{effect: Never}]}"),
         "spec.driver.tolerations[0].effect: "},
        {"a template file", SPARK("sparkConf: {spark.kubernetes.driver.podTemplateFile: f}"),
         "podTemplateFile: "},
        {"no runtime", TRAIN_JOB(""), "spec.runtimeRef: ClusterTrainingRuntime r was not found"},
        {"a runtime of the other kind",
         TORCH "{kind: TrainJob, spec: {runtimeRef: {kind: TrainingRuntime, name: r}}}",
         "TrainingRuntime r was not found in namespace default"},
        {"nodes", TORCH TRAIN_JOB("trainer: {numNodes: $N}, "), "spec.trainer.numNodes: "},
        {"an empty runtime", RUNTIME("", "") TRAIN_JOB(""),
         "ClusterTrainingRuntime r: spec.replicatedJobs"},
    };
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        struct workload workload = decode(row->manifest);
        assert_contains(workload.problem, row->expected);
        workload_free(&workload);
    }
}

#define RAY_STATUS(status) "{kind: RayJob, status: {jobDeploymentStatus: " status "}}"
#define SPARK_STATE(state)                                                                         \
    "{kind: SparkApplication, status: {applicationState: {state: " state "}}}"
#define CONDITION(type) "{kind: TrainJob, status: {conditions: [{status: 'True', type: " type "}]}}"

TEST(only_a_state_that_cannot_be_undone_is_an_end)
{
    static const struct {
        const char *manifest;
        enum outcome outcome;
    } rows[] = {
        {RAY_STATUS("Complete, jobStatus: SUCCEEDED"), OUTCOME_SUCCEEDED},
        {RAY_STATUS("Complete, jobStatus: STOPPED"), OUTCOME_FAILED},
        {RAY_STATUS("ValidationFailed"), OUTCOME_FAILED},
        {RAY_STATUS("Retrying, jobStatus: FAILED"), OUTCOME_NONE},
        {"{kind: RayCluster, metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}}",
         OUTCOME_DELETED},
        {SPARK_STATE("COMPLETED"), OUTCOME_SUCCEEDED},
        {SPARK_STATE("FAILED"), OUTCOME_FAILED},
        {SPARK_STATE("SUBMISSION_FAILED"), OUTCOME_NONE},
        {SPARK_STATE("SUCCEEDING"), OUTCOME_NONE},
        {CONDITION("Complete"), OUTCOME_SUCCEEDED},
        {CONDITION("Failed"), OUTCOME_FAILED},
        {CONDITION("Suspended"), OUTCOME_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct workload workload = decode(rows[i].manifest);
        expect_number(rows[i].manifest, workload.outcome, rows[i].outcome);
        workload_free(&workload);
    }
}

TEST(what_its_operator_cannot_hold_is_not_queued)
{
    static const struct {
        const char *manifest;
        enum queueability verdict;
        const char *names;
    } rows[] = {
        {RAY_JOB("shutdownAfterJobFinishes: true, "), QUEUEABLE, ""},
        {RAY_JOB(""), NOT_QUEUEABLE, "spec.shutdownAfterJobFinishes"},
        {RAY_JOB("clusterSelector: {ray.io/cluster: c}, "), NOTHING_TO_QUEUE,
         "spec.clusterSelector"},
        {SPARK("sparkVersion: 4.0.0"), QUEUEABLE, ""},
        {SPARK("sparkVersion: 2.4.8"), NOT_QUEUEABLE, "spec.sparkVersion"},
        {SPARK("mode: client"), NOT_QUEUEABLE, "spec.mode"},
        {SPARK("sparkConf: {spark.kubernetes.driver.podTemplateFile: f}"), NOT_QUEUEABLE,
         "spec.driver.template"},
        {SPARK("sparkConf: {spark.kubernetes.executor.podTemplateFile: f}"), NOT_QUEUEABLE,
         "spec.executor.template"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = parse(rows[i].manifest);
        struct error error = {0};
        expect_number(rows[i].manifest, kind_of(object)->check_queueable(object, &error),
                      rows[i].verdict);
        assert_contains(error.text, rows[i].names);
        json_decref(object);
    }
}

TEST(spelling_out_gives_the_operators_own_default_once)
{
    static const struct {
        const char *manifest;
        const char *path;
        const char *template;
    } rows[] = {
        {RAY_JOB(""), "spec.submitterPodTemplate",
         "{'spec': {'restartPolicy': 'Never', 'containers': [{'name': 'ray-job-submitter', "
         "'image': 'i', "
         "'resources': {'requests': {'cpu': '500m', 'memory': '200Mi'}, 'limits': {'cpu': '1', "
         "'memory': '1Gi'}}}]}}"},
        {SPARK(""), "spec.executor.template",
         "{'spec': {'containers': [{'name': 'spark-kubernetes-executor'}]}}"},
        {TRAIN_JOB(""), "spec.runtimePatches", "[{'manager': 'muster.dev/queue'}]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = parse(rows[i].manifest);
        kind_of(object)->spell_out(object);
        kind_of(object)->spell_out(object);
        assert_same_json(rows[i].path, field(object, rows[i].path),
                         json_literal("%s", rows[i].template));
        json_decref(object);
    }
}

static void check_hand_down(const char *gang, const char *pruned, const char *annotations)
{
    json_t *job = parse(TORCH TRAIN_JOB(""));
    const struct workload_kind *kind = kind_of(job);
    object_annotate(job, MUSTER_PREFIX "gang", gang);
    object_annotate(job, STAMP_SUBMITTED, "2026-01-01T00:00:00Z");
    kind->spell_out(job);
    marks_write(kind, job, "id");
    json_object_del(field(job, "spec"), pruned);
    kind->spell_out(job);
    assert_null(field(field(job, "spec"), pruned));
    struct workload workload = workload_decode(kind, job);
    expect_text(annotations, workload.problem, NULL);

    json_t *set = parse("{kind: JobSet, spec: {replicatedJobs: [" JOB("node", "", "", "") "]}}");
    field_set(set, "metadata.annotations", json_deep_copy(pointer_find(job, annotations)));
    kind->adjust_child(kind_of(set), set);
    const json_t *pod = pointer_find(set, "/spec/replicatedJobs/0/template/spec/template");
    assert_true(spec_has_our_gate(field(pod, "spec")));
    struct pod_info info = {.ns = xstrdup("default")};
    marks_claim_pod(pod, &info);
    assert_string_equal(info.owner, workload.family);
    assert_string_equal(info.role, workload.roles.items[0].name);
    pod_info_free(&info);
    workload_free(&workload);
    json_decref(set);
    json_decref(job);
}

TEST(a_train_jobs_pods_are_gated_and_traced_through_its_job_set)
{
    static const char patch[] =
        "/spec/runtimePatches/0/trainingRuntimeSpec/template/metadata/annotations";
    check_hand_down(NULL, "annotations", patch);
    check_hand_down("pair", "annotations", patch);
    check_hand_down(NULL, "runtimePatches", "/spec/annotations");
}

TEST(a_train_job_that_would_hand_down_no_mark_is_never_started)
{
    struct workload workload = decode(
        TORCH "{kind: TrainJob, metadata: {annotations: {muster.dev/id: id, muster.dev/submitted: "
              "'2026-01-01T00:00:00Z'}}, spec: {runtimeRef: {name: r}}}");
    assert_contains(workload.problem, MARK_MEMBER_OF);
    workload_free(&workload);
}

TEST(only_the_redis_cleanup_job_loses_the_heads_gate)
{
    json_t *job =
        parse("{kind: Job, spec: {template: {metadata: {annotations: {muster.dev/member-of: "
              "id}}, spec: {schedulingGates: [{name: muster.dev/gang}]}}}}");
    const struct workload_kind *cluster = workload_kind_find("RayCluster", NULL);
    cluster->adjust_child(kind_of(job), job);
    assert_true(spec_has_our_gate(field(job, "spec.template.spec")));
    field_set(job, "metadata.labels", json_literal("{'ray.io/node-type': 'redis-cleanup'}"));
    cluster->adjust_child(kind_of(job), job);
    assert_false(spec_has_our_gate(field(job, "spec.template.spec")));
    assert_null(object_annotation(field(job, "spec.template"), MARK_MEMBER_OF));
    json_decref(job);
}

TEST(the_store_of_companions_reports_only_real_changes)
{
    uint64_t epoch = companions_epoch();
    json_t *runtime =
        json_literal("{'metadata': {'namespace': 'a', 'name': 'r'}, 'spec': {'x': 1}}");
    companions_put("Runtime", runtime);
    assert_int_equal(companions_epoch(), epoch + 1);
    field_set(runtime, "metadata.resourceVersion", json_string("2"));
    companions_put("Runtime", runtime);
    assert_int_equal(companions_epoch(), epoch + 1);
    field_set(runtime, "spec.x", json_integer(2));
    companions_put("Runtime", runtime);
    assert_int_equal(companions_epoch(), epoch + 2);
    assert_int_equal(field_integer(companions_find("Runtime", "a", "r"), "spec.x", 0), 2);
    assert_null(companions_find("Runtime", "b", "r"));
    companions_remove("Runtime", "a", "r");
    assert_int_equal(companions_epoch(), epoch + 3);
    companions_remove("Runtime", "a", "r");
    assert_int_equal(companions_epoch(), epoch + 3);
    json_decref(runtime);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ray_pods_are_counted_as_kuberay_counts_them),
        cmocka_unit_test(spark_pods_are_sized_as_spark_sizes_them),
        cmocka_unit_test(a_train_job_is_its_runtime_with_its_own_counts_and_resources),
        cmocka_unit_test(placement_reaches_the_last_role_from_wherever_it_is_written),
        cmocka_unit_test(what_cannot_be_sized_names_the_field_that_was_written),
        cmocka_unit_test(only_a_state_that_cannot_be_undone_is_an_end),
        cmocka_unit_test(what_its_operator_cannot_hold_is_not_queued),
        cmocka_unit_test(spelling_out_gives_the_operators_own_default_once),
        cmocka_unit_test(a_train_jobs_pods_are_gated_and_traced_through_its_job_set),
        cmocka_unit_test(a_train_job_that_would_hand_down_no_mark_is_never_started),
        cmocka_unit_test(only_the_redis_cleanup_job_loses_the_heads_gate),
        cmocka_unit_test(the_store_of_companions_reports_only_real_changes),
    };
    return cmocka_run_group_tests_name("computed kinds", tests, NULL, NULL);
}
