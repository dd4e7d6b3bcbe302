/* `muster size`; and `fit` and `capacity` on a snapshot of three nodes with 8, 8 and 5 free GPUs.
 */
#include "tests/unit/unit.h"

#include <sys/mman.h>
#include <unistd.h>

#include "cli/command.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"

#define POD_OF(gpus, more)                                                                         \
    "{" more "containers: [{resources: {limits: {nvidia.com/gpu: " #gpus "}}}]}"
#define JOB_OF(metadata, members, pod)                                                             \
    "---\n{kind: Job, metadata: {" metadata "}, spec: {parallelism: " #members                     \
    ", template: {spec: " pod "}}}\n"
#define JOB(members, gpus) JOB_OF("name: train", members, POD_OF(gpus, ))
#define ANNOTATED(pairs, members, gpus)                                                            \
    JOB_OF("name: train, annotations: {" pairs "}", members, POD_OF(gpus, ))
#define QUEUED(name, stamps, gpus, more)                                                           \
    JOB_OF("name: " name ", annotations: {muster.dev/submitted: '2026-01-01T00:00:00Z', " stamps   \
           "}",                                                                                    \
           3, POD_OF(gpus, more))
#define QUOTA(gpus)                                                                                \
    "---\n{kind: ResourceQuota, metadata: {name: q}, spec: {hard: "                                \
    "{requests.nvidia.com/gpu: " #gpus "}}}\n"
#define HIGH                                                                                       \
    "---\n{kind: PriorityClass, metadata: {name: high}, value: 9, preemptionPolicy: Never}\n"
#define QUEUED_POD                                                                                 \
    "---\n{kind: Pod, metadata: {name: p, ownerReferences: [{controller: true, kind: Job, "        \
    "apiVersion: batch/v1, uid: default/old}]}, spec: " POD_OF(8, "nodeName: h100-0, ") "}\n"
#define RUNNING                                                                                    \
    JOB_OF("name: old, annotations: {muster.dev/submitted: '2026-01-01T00:00:00Z', "               \
           "muster.dev/admitted: '2026-01-01T00:00:01Z'}",                                         \
           1, POD_OF(8, ))                                                                         \
    QUEUED_POD
#define PICKY JOB_OF("name: t", 1, POD_OF(1, "schedulerName: picky, "))
#define APART                                                                                      \
    "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{"              \
    "topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {job-name: t}}}]}}, "
#define GROUPED(name, size, gpus)                                                                  \
    "---\n{kind: Pod, metadata: {generateName: " name                                              \
    ", labels: {kueue.x-k8s.io/queue-name: q, kueue.x-k8s.io/pod-group-name: g}, "                 \
    "annotations: {kueue.x-k8s.io/pod-group-total-count: '" #size                                  \
    "'}}, spec: " POD_OF(gpus, ) "}\n"
#define CRON_JOB(members)                                                                          \
    "kind: CronJob\nmetadata: {name: nightly}\nspec:\n  jobTemplate:\n    spec:\n      "           \
    "parallelism: " #members "\n      template: {spec: " POD_OF(2, ) "}\n"
#define SERVED(replicas)                                                                           \
    "{kind: LeaderWorkerSet, metadata: {name: serve}, spec: {replicas: " #replicas                 \
    ", leaderWorkerTemplate: {size: 2, workerTemplate: {spec: " POD_OF(4, ) "}}}}"
#define TRAIN_JOB                                                                                  \
    "{kind: TrainJob, metadata: {name: t}, spec: {runtimeRef: {name: r}, trainer: {numNodes: "     \
    "2}}}\n"
#define RUNTIME                                                                                    \
    "---\n{kind: ClusterTrainingRuntime, metadata: {name: r}, spec: {mlPolicy: {}, template: "     \
    "{spec: {replicatedJobs: [{name: node, template: "                                             \
    "{metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}, spec: "          \
    "{template: {spec: " POD_OF(8, ) "}}}}]}}}}\n"

struct row {
    const char *name;
    const char *manifest; /* NULL for no -f */
    const char *more;     /* a second snapshot, or NULL */
    const char *words[8];
    enum exit_code code;
    const char *says[3]; /* on either stream */
    const char *never;
};

static char *in_memory_file(const char *content, int *descriptor)
{
    *descriptor = memfd_create("manifest", 0);
    require(write(*descriptor, content, strlen(content)) == (ssize_t)strlen(content));
    return xasprintf("/dev/fd/%d", *descriptor);
}

static enum exit_code run(const char *command, const struct row *row, struct console *console)
{
    int descriptors[2];
    char *manifest = in_memory_file(row->manifest ? row->manifest : "", &descriptors[0]);
    char *more = in_memory_file(row->more ? row->more : "", &descriptors[1]);
    const char *line[16] = {command, "--snapshot", "examples/snapshots/small.yaml", more};
    size_t count = text_equal(command, "size") ? 1 : 4;
    if (row->manifest) {
        line[count++] = "-f";
        line[count++] = manifest;
    }
    memcpy(line + count, row->words, sizeof row->words);
    *console = (struct console){.program = "muster"};
    enum exit_code code = command_line_run(line, console);
    close(descriptors[0]);
    close(descriptors[1]);
    free(manifest);
    free(more);
    return code;
}

static void check_rows(const char *command, const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct console console;
        enum exit_code code = run(command, row, &console);
        text_add(&console.out, text_string(&console.err));
        const char *said = text_string(&console.out);
        bool right = code == row->code && !(row->never && strstr(said, row->never));
        for (size_t i = 0; i < COUNT_OF(row->says) && row->says[i]; i++)
            right = right && strstr(said, row->says[i]);
        if (!right)
            fail_now("%s: exit %d, and:\n%s", row->name, code, said);
        text_free(&console.out);
        text_free(&console.err);
    }
}

TEST(fit_says_yes_and_where)
{
    static const struct row rows[] = {
        {"a Job", JOB(2, 8), .says = {"default/train would start now", "h100-0 (1)", "h100-1 (1)"}},
        {"a bare pod", "{kind: Pod, metadata: {name: p}, spec: " POD_OF(5, ) "}",
         .words = {"-n", "nlp"}, .says = {"nlp/p would start now", "h100-2 (1)"}},
        {"other objects", "{kind: Service, metadata: {name: s}}\n" JOB(1, 1),
         .says = {"skipped Service s", "would start now"}},
        {"a Job that has run",
         "{kind: Job, metadata: {name: t, annotations: {muster.dev/admitted: "
         "'2026-01-01T00:00:00Z'}}, spec: {suspend: true, template: {spec: " POD_OF(
             1, ) "}}, "
                  "status: {succeeded: 1, conditions: [{type: Complete, status: 'True'}]}}",
         .says = {"would start now. It asks for 1 pod"}},
        {"another group's CronJob", "apiVersion: example.com/v1\n" CRON_JOB(2) JOB(1, 1),
         .says = {"skipped CronJob nightly"}},
        {"a minimum", ANNOTATED("muster.dev/min-members: '2'", 5, 8),
         .says = {"would start with 2 of its 5 pods"}},
        {"a class that was not read", JOB_OF("name: t", 1, POD_OF(1, "runtimeClassName: kata, ")),
         .says = {"Unverified", "RuntimeClass kata was not read"}},
        {"a kind that is misspelt", JOB(1, 8), "kind: pod",
         .says = {"skipped the snapshot's objects of kind pod"}},
        {"a claim that was not read",
         JOB_OF("name: t", 1,
                POD_OF(1, "volumes: [{name: data, persistentVolumeClaim: {claimName: c}}], ")),
         .says = {"the storage of volume data was not read"}},
        {"another scheduler", PICKY, .says = {"Unverified", "the rules of scheduler \"picky\""}},
        {"its configuration", PICKY,
         .words = {"--scheduler-config", "tests/cluster/differential/scheduler.yaml"},
         .never = "Unverified"},
        {"a node that cannot be read", JOB(1, 8),
         "kind: Node\nmetadata: {name: bad}\nstatus:\n  allocatable: {cpu: many}",
         .says = {"line 4: Node bad: status.allocatable.cpu", "would start now"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(fit_says_no_and_what_would_fit)
{
    static const struct row rows[] = {
        {"too many", JOB(7, 4), .code = 1, .says = {"would be Blocked", "fits now is 5 pods"}},
        {"too big", JOB(2, 9), .code = 1, .says = {"needs 9 GPUs on one node", "No smaller"}},
        {"quota", JOB(5, 4), QUOTA(13), .code = 1,
         .says = {"ResourceQuota q allows only 13", "fits now is 3 pods"}},
        {"until queued work ends", JOB(2, 8), RUNNING, .code = 1,
         .says = {"would not start now", "fits now is 1 pod."}, .never = "ahead"},
        {"the first takes the room", JOB_OF("name: first", 2, POD_OF(8, )) JOB(1, 8), .code = 1,
         .says = {"first would start now", "train would not start now"}, .never = "ahead"},
        {"the first takes the quota", JOB_OF("name: first", 1, POD_OF(8, )) JOB(1, 8), QUOTA(9),
         .code = 1, .says = {"first would start now", "has 1 of 9 left"}},
        {"apart by the Job's own label", JOB_OF("name: t", 4, POD_OF(1, APART)), .code = 1,
         .says = {"fits now is 3 pods"}},
        {"one rack", ANNOTATED("muster.dev/topology-required: rack", 5, 4), .code = 1,
         .says = {"fits now is 4 pods"}},
        {"held", ANNOTATED("muster.dev/hold: 'true'", 1, 1), .code = 1, .says = {"held by"}},
        {"no such class", ANNOTATED("muster.dev/priority-class: hihg", 1, 1), HIGH, .code = 1,
         .says = {"would be Blocked", "PriorityClass \"hihg\" does not exist"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(fit_counts_only_the_gangs_that_would_go_first)
{
    static const char line[] =
        HIGH RUNNING QUEUED("a", "", 5, ) QUEUED("b", "", 5, "priorityClassName: high, ")
            QUEUED("blocked", "", 9, ) QUEUED("held", "muster.dev/hold: 'true'", 4, );
    static const struct row rows[] = {
        {"last", JOB(2, 5), line, .code = 1, .says = {"2 gangs wait ahead of it; b is next"}},
        {"higher", ANNOTATED("muster.dev/priority-class: high", 2, 5), line, .code = 1,
         .says = {"b waits ahead"}},
        {"itself", JOB_OF("name: a", 2, POD_OF(5, )), line, .code = 1, .says = {"b waits ahead"}},
        {"elsewhere",
         JOB(2, 5),
         line,
         {"-n", "nlp"},
         .code = 1,
         .says = {"reserved for a job of default"},
         .never = "ahead"},
        {"beside the reservation", JOB(1, 1), line, .says = {"would start now"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(fit_minds_the_queues_terms_and_says_who_would_be_evicted)
{
    static const struct row rows[] = {
        {"limit", JOB(2, 4),
         "{kind: JobQueue, metadata: {name: default}, spec: {limit: {nvidia.com/gpu: 4}}}",
         .code = 1, .says = {"would be Blocked", "has a limit of 4", "fits now is 1 pod"}},
        {"preemption", ANNOTATED("muster.dev/priority-class: high", 2, 8),
         RUNNING "---\n{kind: PriorityClass, metadata: {name: high}, value: 9}", .code = 1,
         .says = {"would not start now", "Evict", "old"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(every_error_of_fit_is_exit_2_and_names_its_place)
{
    static const struct row rows[] = {
        {"no file", .code = 2, .says = {"fit -f FILE"}},
        {"missing", .words = {"-f", "/nonexistent/a.yaml"}, .code = 2, .says = {"/nonexistent/a"}},
        {"empty", "", .code = 2, .says = {"no workload and no Pod"}},
        {"quantity", "\n" JOB(1, lots), .code = 2,
         .says = {"/dev/fd/", "line 3: Job train: spec.template.spec.containers[0].resources."
                              "limits.nvidia.com/gpu"}},
        {"annotation",
         "kind: Pod\nspec: " POD_OF(1, ) "\nmetadata:\n  name: p\n  annotations:\n"
                                         "    muster.dev/runtime: soon",
         .code = 2, .says = {"line 6", "muster.dev/runtime"}},
        {"nodeName", JOB_OF("name: t", 1, POD_OF(1, "nodeName: n1, ")), .code = 2,
         .says = {"spec.template.spec.nodeName: bypasses"}},
        {"namespace", JOB_OF("namespace: a", 1, POD_OF(1, )), .words = {"-n", "b"}, .code = 2,
         .says = {"is a, but -n says b"}},
        {"snapshot", JOB(1, 1), "kind: [", .code = 2, .says = {"line 2"}},
        {"configuration", JOB(1, 1), .words = {"--scheduler-config=/nonexistent/s"}, .code = 2,
         .says = {"/nonexistent/s"}},
        {"input twice", .words = {"-f", "-", "--snapshot", "-"}, .code = 2, .says = {"only one"}},
        {"foreign flag", JOB(1, 1), .words = {"--gpus=1"}, .code = 2,
         .says = {"fit does not take --gpus"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(fit_as_json_has_every_key)
{
    struct console console;
    assert_int_equal(
        run("fit", &(struct row){.manifest = JOB(3, 8), .words = {"-ojson"}}, &console), 1);
    json_t *answer = json_loads(text_string(&console.out), 0, NULL);
    const json_t *item = json_array_get(field(answer, "items"), 0);
    assert_true(json_is_false(field(item, "starts")) && field_true(item, "blocked"));
    assert_true(field_is(item, "reason", "Nodes") && field_true(item, "checks.quota.ok"));
    assert_true(json_is_null(json_object_get(item, "unverified")));
    assert_int_equal(field_integer(item, "largest", -1), 2);
    assert_int_equal(json_array_size(field(item, "nodes")), 2);
    assert_true(json_array_size(field(answer, "unread")) > 0);
    json_decref(answer);
    text_free(&console.out);
}

TEST(capacity_counts_and_says_what_runs_out)
{
    static const struct row rows[] = {
        {"pods", .words = {"--gpus", "2"}, .says = {"10 more pods fit", "the best has 1"}},
        {"gangs", .words = {"--gpus=2", "--members=3"}, .says = {"3 more gangs", "1 of 3 pods"}},
        {"CPU first", .words = {"--gpus=1", "--cpu=30"}, .says = {"5 more pods", "needs 30 CPUs"}},
        {"memory", .words = {"--memory", "500Gi"}, .says = {"2 more pods", "500Gi memory"}},
        {"pod slots", .words = {"--cpu", "1m"}, .says = {"329 more pods"}},
        {"selector", .words = {"--gpus=1", "-l", "model=H100,rack==b"}, .says = {"5 more pods"}},
        {"none", .words = {"--resource", "amd.com/gpu=1"}, .says = {"0 more pods", "first one"}},
        {"quota", NULL, QUOTA(7), {"--gpus=2"}, .says = {"3 more pods", "has 1 of 7 left"}},
        {"a Job", JOB(2, 4), .says = {"2 more gangs fit", "Each is 2 pods, 8 GPUs"}},
        {"one rack each", ANNOTATED("muster.dev/topology-required: rack", 3, 1),
         .says = {"6 more gangs fit"}},
        {"a Job, resized", JOB(2, 4), .words = {"--members=5"}, .says = {"1 more gang fits"}},
        {"taint",
         NULL,
         "{kind: Node, metadata: {name: t}, spec: {taints: [{key: k, effect: "
         "NoSchedule}]}, status: {allocatable: {pods: 9, a.io/b: 4}, conditions: [{type: Ready, "
         "status: 'True'}]}}",
         {"--resource=a.io/b=1", "--tolerate=k"},
         .says = {"4 more pods"}},
        {"as data", .words = {"--gpus=8", "-oyaml"}, .says = {"count: 2\n", "reason: Nodes"}},
    };
    check_rows("capacity", rows, COUNT_OF(rows));
}

TEST(capacity_refuses_a_shape_that_is_unclear)
{
    static const struct row rows[] = {
        {"none", .code = 2, .says = {"either with -f"}},
        {"both", JOB(1, 1), .words = {"--gpus=1"}, .code = 2, .says = {"either with -f"}},
        {"two", JOB(1, 1) JOB(1, 2), .code = 2, .says = {"capacity counts one"}},
        {"no pods", JOB(0, 1), .code = 2, .says = {"no pods"}},
        {"amount", .words = {"--cpu=8 cores"}, .code = 2, .says = {"--cpu: \"8 cores\""}},
        {"resource", .words = {"--resource=gpu"}, .code = 2, .says = {"NAME=AMOUNT"}},
        {"selector", .words = {"-l", "a!=b"}, .code = 2, .says = {"KEY=VALUE"}},
        {"members", .words = {"--gpus=1", "--members=0"}, .code = 2, .says = {"whole number"}},
        {"huge", .words = {"--gpus=1", "--members=2000000000"}, .code = 2, .says = {"at most"}},
    };
    check_rows("capacity", rows, COUNT_OF(rows));
}

#define CLAIMING(entries) JOB_OF("name: t", 3, "{resourceClaims: [" entries "], containers: [{}]}")
#define CLAIM_SPEC(class, more)                                                                    \
    "{devices: {requests: [{name: r, exactly: {deviceClassName: " class ", " more "}}]}}"
#define TEMPLATE(class, more)                                                                      \
    "---\n{kind: ResourceClaimTemplate, metadata: {name: own}, spec: {spec: " CLAIM_SPEC(          \
        class, more) "}}\n"
#define OWN "{name: a, resourceClaimTemplateName: own}"
#define ISLANDS "-f", "examples/devices/islands.yaml"
#define WITH_DEVICES "--snapshot", "examples/snapshots/devices.yaml"

TEST(size_counts_the_devices_of_claims_in_the_files)
{
    static const struct row rows[] = {
        {"the example", .words = {ISLANDS}, .says = {"islands     2     4"}},
        {"other devices", CLAIMING(OWN) TEMPLATE("nic", "count: 2"), .says = {"6 nic devices"}},
        {"a shared claim",
         CLAIMING("{name: a, resourceClaimName: ours}") "---\n{kind: ResourceClaim, metadata: "
                                                        "{name: ours}, spec: " CLAIM_SPEC(
                                                            "nic", ) "}",
         .says = {"1 nic device\n"}},
        {"all", CLAIMING(OWN) TEMPLATE("nic", "allocationMode: All"), .says = {"count as one"}},
        {"no template", CLAIMING(OWN), .words = {"-o", "json"},
         .says = {"ResourceClaimTemplate own, which is not in the files"}},
        {"a bad template", CLAIMING(OWN) TEMPLATE("nic", "count: none"), .code = 1,
         .says = {"requests[0].exactly.count"}},
    };
    check_rows("size", rows, COUNT_OF(rows));
}

TEST(fit_places_claims_where_it_sees_devices)
{
    static const struct row rows[] = {
        {"the example", .words = {ISLANDS, WITH_DEVICES},
         .says = {"would start now. It asks for 2 pods, 4 GPUs", "dra-0 (2)"}, .never = "skipped"},
        {"no slices", .words = {ISLANDS}, .says = {"4 GPUs", "Unverified", "were not read"}},
        {"no template", CLAIMING(OWN), .words = {WITH_DEVICES}, .code = 1,
         .says = {"would be Blocked", "\"own\" does not exist"}},
        {"a template to come",
         CLAIMING(OWN) "---\n{kind: ComputeDomain, metadata: {name: d},"
                       " spec: {channel: {resourceClaimTemplate: {name: own}}}}",
         .words = {WITH_DEVICES}, .says = {"would start now", "ComputeDomain is yet to make"}},
        {"all of a node's", CLAIMING(OWN) TEMPLATE("gpu.example.com", "allocationMode: All"),
         .words = {WITH_DEVICES}, .code = 1, .says = {"3 pods, 12 GPUs", "room for 1 of 3"}},
        {"a quota on claims", CLAIMING(OWN) TEMPLATE("gpu.example.com", ),
         "{kind: ResourceQuota, metadata: {name: q, namespace: speech},"
         " spec: {hard: {count/resourceclaims.resource.k8s.io: 3}}}",
         .words = {WITH_DEVICES, "-n", "speech"}, .code = 1, .says = {"has 2 of 3 left"}},
        {"a quota with a scope", CLAIMING(OWN) TEMPLATE("gpu.example.com", ),
         "{kind: ResourceQuota, metadata: {name: q}, spec: {scopes: [NotTerminating],"
         " hard: {gpu.example.com.deviceclass.resource.k8s.io/devices: 1}}}",
         .words = {WITH_DEVICES}, .says = {"would start now"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(fit_takes_every_kind)
{
    static const struct row rows[] = {
        {"Ray", .words = {"-f", "examples/kinds/rayjob.yaml"},
         .says = {"default/tune would start now. It asks for 4 pods, 4 GPUs"}},
        {"Spark", .words = {"-f", "examples/kinds/sparkapplication.yaml"},
         .says = {"would start now. It asks for 3 pods, 4 GPUs"}},
        {"a runtime in the file", TRAIN_JOB RUNTIME, .says = {"2 pods, 16 GPUs"},
         .never = "skipped"},
        {"a runtime in the cluster", TRAIN_JOB, RUNTIME, .says = {"2 pods, 16 GPUs"}},
        {"no runtime", TRAIN_JOB, .code = 2, .says = {"line 1: TrainJob t: spec.runtimeRef"}},
        {"a CronJob", CRON_JOB(3), .says = {"would start now. It asks for 3 pods, 6 GPUs"}},
        {"replicas", SERVED(2), .says = {"default/serve would start now"}},
        {"too many replicas", SERVED(3), .code = 1, .says = {"default/serve would"}},
        {"a peer's group", GROUPED("a-", 2, 8) GROUPED("b-", 2, 8), .words = {"--peers=kueue"},
         .says = {"Gang default/g would start now. It asks for 2 pods, 16 GPUs"}},
        {"a group that is too large", GROUPED("a-", 3, 8) GROUPED("a-", 3, 8) GROUPED("a-", 3, 8),
         .words = {"--peers=kueue"}, .code = 1, .says = {"3 pods, 24 GPUs"},
         .never = "would start now"},
        {"one that would be refused",
         "{kind: RayJob, metadata: {name: r}, spec: {rayClusterSpec: {headGroupSpec: {template: "
         "{spec: " POD_OF(1, ) "}}}}}",
         .code = 2, .says = {"spec.shutdownAfterJobFinishes"}},
    };
    check_rows("fit", rows, COUNT_OF(rows));
}

TEST(size_has_a_row_for_each_workload)
{
    static const struct row rows[] = {
        {"a Job", "{kind: Service}\n" JOB(3, 8), .says = {"Job   train     3    24"},
         .never = "Service"},
        {"a CronJob", CRON_JOB(3), .says = {"CronJob  nightly     3     6"}},
        {"replicas", SERVED(3), .says = {"serve     6    24", "3 gangs"}},
        {"a List", "{kind: List, items: [{kind: Pod, metadata: {name: p}, spec: " POD_OF(5, ) "}]}",
         .says = {"Pod   p        1     5"}},
        {"a peer's group", GROUPED("a-", 2, 1) GROUPED("b-", 2, 4),
         .says = {"Pod   g        2     5"}, .never = "files hold"},
        {"part of a group", GROUPED("a-", 2, 1), .says = {"is of 2 pods, but the files hold 1"}},
        {"a pod beside its owner",
         JOB(1, 8) "---\n{kind: Pod, metadata: {ownerReferences: [{controller: true, kind: Job, "
                   "apiVersion: batch/v1, name: train}]}}",
         .says = {"train"}, .never = "Pod"},
        {"a runtime after its TrainJob", TRAIN_JOB RUNTIME, .says = {"2    16"}},
        {"roles",
         .words = {"-owide", "-f", "examples/kinds/rayjob.yaml", "examples/kinds/trainjob.yaml"},
         .says = {"each submitter", "finetune"}},
        {"a misspelt kind",
         "{kind: job, metadata: {name: j}, spec: {template: {spec: " POD_OF(1, ) "}}}",
         .says = {"skipped job j"}},
        {"nothing", "{kind: Service}", .says = {"no workload"}},
        {"no file", .code = 2, .says = {"size -f FILE"}},
        {"a variable", JOB_OF("name: bad", $N, POD_OF(1, )) JOB(3, 8), .code = 1,
         .says = {"line 2: Job bad: spec.parallelism", "train     3    24"}},
        {"a variable in a CronJob", CRON_JOB($N), .code = 1,
         .says = {"line 6: CronJob nightly: spec.jobTemplate.spec.parallelism"}},
        {"another project's Job", "{kind: Job, apiVersion: other.io/v1, metadata: {name: j}}",
         .code = 1, .says = {"apiVersion"}},
    };
    check_rows("size", rows, COUNT_OF(rows));
}

#define DESCRIPTION(kind, plural)                                                                  \
    "[{kind: " kind ", apiVersion: a.io/v1, plural: " plural                                       \
    ", suspend: spec.off, roles: [{name: r, template: spec.pod, count: spec.pods}]}]"

TEST(size_reads_described_kinds_from_a_file_or_their_config_map)
{
    static const struct {
        const char *descriptions;
        struct row row;
    } cases[] = {
        {DESCRIPTION("Sim", "sims"),
         {"plain",
          "{kind: Sim, metadata: {name: s}, spec: {pods: 3, pod: {spec: " POD_OF(2, ) "}}}",
          .says = {"3     6"}}},
        {"{kind: ConfigMap, data: {kinds.yaml: '" DESCRIPTION("Run", "runs") "'}}",
         {"a ConfigMap",
          "{kind: Run, metadata: {name: s}, spec: {pods: 4, pod: {spec: " POD_OF(2, ) "}}}",
          .says = {"4     8"}}},
        {"- kind: Broken", {"broken", JOB(1, 1), .code = 1, .says = {"line 1"}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int descriptor;
        char *path = in_memory_file(cases[i].descriptions, &descriptor);
        struct row row = cases[i].row;
        row.words[0] = "--kinds";
        row.words[1] = path;
        check_rows("size", &row, 1);
        close(descriptor);
        free(path);
    }
}

TEST(size_as_json_has_totals_and_roles)
{
    struct console console;
    struct row row = {.words = {"-ojson", "-f", "examples/kinds/sparkapplication.yaml"}};
    assert_int_equal(run("size", &row, &console), EXIT_OK);
    json_t *answer = json_loads(text_string(&console.out), 0, NULL);
    assert_same_json(
        "size", answer,
        json_literal(
            "{'items': [{'kind': 'SparkApplication', 'name': 'pi', 'members': 3, 'gangs': 1, "
            "'resources': {'cpu': '3', 'memory': '4224Mi', 'nvidia.com/gpu': '4'}, 'roles': ["
            "{'name': 'driver', 'members': 1, 'spare': 0, 'resources': {'cpu': '1', 'memory': "
            "'1408Mi'}, "
            "'resourcesPerPod': {'cpu': '1', 'memory': '1408Mi'}}, "
            "{'name': 'executor', 'members': 2, 'spare': 0, "
            "'resources': {'cpu': '2', 'memory': '2816Mi', 'nvidia.com/gpu': '4'}, "
            "'resourcesPerPod': {'cpu': '1', 'memory': '1408Mi', 'nvidia.com/gpu': '2'}}]}]}"));
    json_decref(answer);
    text_free(&console.out);
    text_free(&console.err);
}

TEST(size_gives_a_script_no_totals_unless_all_can_be_sized)
{
    static const struct row rows[] = {
        {"JSON", JOB(1, 8) JOB($NODES, 8), .words = {"-ojson"}, .code = 1,
         .says = {"spec.parallelism"}, .never = "items"},
        {"YAML", JOB($NODES, 8), .words = {"-oyaml"}, .code = 1, .says = {"spec.parallelism"},
         .never = "items"},
    };
    check_rows("size", rows, COUNT_OF(rows));
}

#define CONFIG(spec) "---\n{kind: QueueConfig, metadata: {name: default}, spec: {" spec "}}\n"
#define TAINTED_NODE                                                                               \
    "---\n{kind: Node, metadata: {name: big}, spec: {taints: [{key: nvidia.com/gpu, effect: "      \
    "NoSchedule}]}, status: {allocatable: {nvidia.com/gpu: 16, pods: 9}}}\n"

TEST(fit_and_size_apply_presets_and_rules)
{
    static const struct row fit_rows[] = {
        {"no preset", JOB(1, 16), TAINTED_NODE, .code = EXIT_FAILED, .says = {"Blocked"}},
        {"a preset", JOB(1, 16), TAINTED_NODE CONFIG("presets: [{resource: nvidia.com/gpu}]"),
         .says = {"big (1)"}},
        {"a node selector", JOB(1, 1),
         CONFIG("policy: {nodeSelector: {kubernetes.io/hostname: h100-1}}"),
         .says = {"h100-1 (1)"}},
        {"a class that is neither read nor allowed",
         JOB_OF("name: t", 1, POD_OF(1, "priorityClassName: high, ")),
         CONFIG("policy: {allowedPriorityClasses: []}"), .code = EXIT_FAILED,
         .says = {"would be Blocked", "policy.allowedPriorityClasses"}},
    };
    check_rows("fit", fit_rows, COUNT_OF(fit_rows));
    static const struct row size_rows[] = {
        {"a breach", JOB(2, 8) CONFIG("policy: {maxGangSize: 1}"),
         .says = {"Job train would be refused: policy.maxGangSize"}},
        {"a default", JOB(2, 8) CONFIG("policy: {nodeSelector: {pool: a}}"), .never = "refused"},
    };
    check_rows("size", size_rows, COUNT_OF(size_rows));
}

TEST(an_answer_that_cannot_be_written_is_an_error_and_not_a_no)
{
    static const struct {
        const char *words[2];
        enum exit_code code;
    } rows[] = {{{"fit"}, 2}, {{"capacity"}, 2}, {{"size"}, 1}, {{NULL}, 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct console console = {.program = "muster", .abandoned = true, .failed = true};
        assert_int_equal(command_line_finish(rows[i].words, EXIT_OK, &console), rows[i].code);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fit_and_size_apply_presets_and_rules),
        cmocka_unit_test(fit_says_yes_and_where),
        cmocka_unit_test(fit_says_no_and_what_would_fit),
        cmocka_unit_test(fit_counts_only_the_gangs_that_would_go_first),
        cmocka_unit_test(fit_minds_the_queues_terms_and_says_who_would_be_evicted),
        cmocka_unit_test(every_error_of_fit_is_exit_2_and_names_its_place),
        cmocka_unit_test(fit_as_json_has_every_key),
        cmocka_unit_test(capacity_counts_and_says_what_runs_out),
        cmocka_unit_test(capacity_refuses_a_shape_that_is_unclear),
        cmocka_unit_test(size_counts_the_devices_of_claims_in_the_files),
        cmocka_unit_test(fit_places_claims_where_it_sees_devices),
        cmocka_unit_test(fit_takes_every_kind),
        cmocka_unit_test(size_has_a_row_for_each_workload),
        cmocka_unit_test(size_reads_described_kinds_from_a_file_or_their_config_map),
        cmocka_unit_test(size_as_json_has_totals_and_roles),
        cmocka_unit_test(size_gives_a_script_no_totals_unless_all_can_be_sized),
        cmocka_unit_test(an_answer_that_cannot_be_written_is_an_error_and_not_a_no),
    };
    return cmocka_run_group_tests_name("cli fit", tests, NULL, NULL);
}
