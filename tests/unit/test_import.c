#include "cli/command.h"
#include "cli/import/kueue.h"
#include "kube/decode/policy.h"
#include "kube/json.h"
#include "kube/yaml.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"
#include "tests/unit/yaml_literal.h"

#define OBJECT(kind, metadata, rest)                                                               \
    "---\n{apiVersion: kueue.x-k8s.io/v1beta1, kind: " kind ", metadata: {" metadata "},\n" rest   \
    "}\n"
#define FLAVOR(name, spec) OBJECT("ResourceFlavor", "name: " name, "spec: {" spec "}")
#define LOCAL(ns, name, spec)                                                                      \
    OBJECT("LocalQueue", "name: " name ", namespace: " ns, "spec: {" spec "}")
#define CLUSTER(name, flavors, spec)                                                               \
    OBJECT("ClusterQueue", "name: " name,                                                          \
           "spec: {namespaceSelector: {}, preemption: {withinClusterQueue: LowerPriority, "        \
           "reclaimWithinCohort: Any, borrowWithinCohort: {policy: LowerPriority}}, "              \
           "resourceGroups: [{flavors: [" flavors "]}], " spec "}")
#define QUOTA(flavor, resource, fields)                                                            \
    "{name: " flavor ", resources: [{name: " resource ", " fields "}]}"
#define CPUS(fields) QUOTA("any", "cpu", fields)
#define TEAM FLAVOR("any", "") LOCAL("a", "main", "clusterQueue: q")
#define EIGHT CPUS("nominalQuota: 8")
#define EIGHT_TERMS "guarantee: {cpu: 8}, limit: {cpu: 8}"

static bool import_text(const char *text, struct imported *imported, struct error *error)
{
    struct manifests manifests = {0};
    assert_true(manifests_read_text(&manifests, "in.yaml", text, strlen(text), error));
    bool done = import_kueue(&manifests, "here", imported, error);
    manifests_free(&manifests);
    return done;
}

/* Each JobQueue's spec, by namespace. Muster must be able to read them all. */
static json_t *specs_of(const struct imported *imported)
{
    json_t *specs = json_object();
    size_t index;
    json_t *object;
    json_array_foreach (imported->objects, index, object) {
        struct queue_policy policy;
        struct error error;
        if (!decode_queue_policy(object, &policy, &error))
            fail_now("%s", error.text);
        json_object_set(specs, policy.ns, field(object, "spec"));
        queue_policy_free(&policy);
    }
    return specs;
}

struct row {
    const char *name;
    const char *input;
    const char *specs;
    const char *lost[4]; /* a part of each line, in order */
};

static void check_rows(const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        struct imported imported;
        struct error error;
        if (!import_text(row->input, &imported, &error))
            fail_now("%s: %s", row->name, error.text);
        json_t *specs = specs_of(&imported);
        assert_same_json(row->name, specs, yaml_literal(row->specs));
        for (size_t i = 0; i < COUNT_OF(row->lost); i++) {
            const char *line = i < imported.lost.count ? imported.lost.items[i] : NULL;
            if (row->lost[i] ? !line || !strstr(line, row->lost[i]) : line != NULL)
                fail_now("%s: loss %zu is %s", row->name, i, line ? line : "missing");
        }
        json_decref(specs);
        imported_free(&imported);
    }
}

TEST(quota_becomes_a_guarantee_and_a_limit)
{
    static const struct row rows[] = {
        {"alone", TEAM CLUSTER("q", EIGHT, ""), "{a: {" EIGHT_TERMS "}}", {NULL}},
        {"in a cohort",
         TEAM CLUSTER("q", EIGHT, "cohort: all"),
         "{a: {guarantee: {cpu: 8}}}",
         {"ClusterQueue q: spec.cohort:"}},
        {"with borrowing and lending limits",
         TEAM CLUSTER("q", CPUS("nominalQuota: 1.5, borrowingLimit: 500m, lendingLimit: 1"),
                      "cohortName: all"),
         "{a: {guarantee: {cpu: 1500m}, limit: {cpu: 2}}}",
         {"spec.cohortName:", "lendingLimit of cpu in flavor any"}},
        {"with settings",
         TEAM CLUSTER("q", EIGHT,
                      "queueingStrategy: StrictFIFO, stopPolicy: Hold, fairSharing: {weight: 3}"),
         "{a: {" EIGHT_TERMS ", ordering: Strict, paused: true, weight: 3}}",
         {NULL}},
        {"with settings that go too far",
         TEAM CLUSTER("q", EIGHT,
                      "stopPolicy: HoldAndDrain, fairSharing: {weight: 0}, admissionChecks: [x]"),
         "{a: {" EIGHT_TERMS ", paused: true, weight: 0.001}}",
         {"spec.fairSharing.weight", "spec.stopPolicy", "spec.admissionChecks"}},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(flavors_with_node_labels_become_pools)
{
#define POOL(name, selector, amount)                                                               \
    "{name: " name ", nodeSelector: {" selector "}, guarantee: {cpu: " amount                      \
    "}, limit: {cpu: " amount "}}"
    static const struct row rows[] = {
        {"other nodes are closed",
         TEAM FLAVOR("arm", "nodeLabels: {arch: arm}, tolerations: [{key: arm}]")
             CLUSTER("q", QUOTA("arm", "cpu", "nominalQuota: 8"), ""),
         "{a: {" EIGHT_TERMS
         ", pools: [" POOL("arm", "arch: arm", "8") ", {name: Other, limit: {cpu: 0}}]}}",
         {"ResourceFlavor arm: spec.tolerations"}},
        {"the narrower goes first, and a flavor without labels keeps other nodes open",
         TEAM FLAVOR("arm", "nodeLabels: {arch: arm}")
             FLAVOR("spot", "nodeLabels: {arch: arm, spot: 'true'}")
                 CLUSTER("q",
                         QUOTA("arm", "cpu", "nominalQuota: 1") "," QUOTA(
                             "spot", "cpu", "nominalQuota: 2") "," CPUS("nominalQuota: 5"),
                         ""),
         "{a: {" EIGHT_TERMS ", pools: [" POOL("spot", "arch: arm, spot: 'true'",
                                               "2") ", " POOL("arm", "arch: arm", "1") "]}}",
         {"their order", "both flavors spot and arm"}},
        {"a missing flavor",
         TEAM CLUSTER("q", QUOTA("gone", "cpu", "nominalQuota: 8"), ""),
         "{a: {" EIGHT_TERMS "}}",
         {"ResourceFlavor gone is not in the input"}},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(queues_are_split_and_merged_by_namespace)
{
    static const struct row rows[] = {
        {"two namespaces on one",
         TEAM LOCAL("b", "main", "clusterQueue: q")
             CLUSTER("q", QUOTA("any", "x.io/gpu", "nominalQuota: 5"), ""),
         "{a: {guarantee: {x.io/gpu: 3}, limit: {x.io/gpu: 5}, weight: 0.5},"
         " b: {guarantee: {x.io/gpu: 2}, limit: {x.io/gpu: 5}, weight: 0.5}}",
         {"2 namespaces share"}},
        {"two ways to the same one",
         TEAM LOCAL("a", "more", "clusterQueue: q, stopPolicy: Hold") CLUSTER("q", EIGHT, ""),
         "{a: {" EIGHT_TERMS "}}",
         {"main, more become one line", "spec.paused"}},
        {"one namespace on two",
         TEAM LOCAL("a", "more", "clusterQueue: r") CLUSTER("q", EIGHT, "")
             CLUSTER("r", EIGHT, "queueingStrategy: StrictFIFO"),
         "{a: {guarantee: {cpu: 16}, limit: {cpu: 16}, weight: 2}}",
         {"sum of their quotas", "spec.ordering"}},
        {"no namespace",
         FLAVOR("any", "") OBJECT("LocalQueue", "name: main", "spec: {clusterQueue: q}")
             CLUSTER("q", EIGHT, ""),
         "{here: {" EIGHT_TERMS "}}",
         {NULL}},
        {"nothing joined up",
         TEAM CLUSTER("r", EIGHT, "") OBJECT("Cohort", "name: all", "spec: {}")
             OBJECT("WorkloadPriorityClass", "name: top", "value: 2000000000"),
         "{}",
         {"Cohort all: left out", "WorkloadPriorityClass top: left out",
          "LocalQueue a/main: spec.clusterQueue", "ClusterQueue r: left out"}},
    };
    check_rows(rows, COUNT_OF(rows));
}

TEST(what_cannot_be_read_is_named)
{
    static const char *const rows[][2] = {
        {CLUSTER("q", CPUS("nominalQuota: lots"), ""),
         "in.yaml: line 3: ClusterQueue q: spec.resourceGroups[0].flavors[0].resources[0].nominal"},
        {CLUSTER("q", CPUS("nominalquota: 1"), ""), "nominalQuota: is missing"},
        {CLUSTER("q", EIGHT, "queueingStrategy: LIFO"), "spec.queueingStrategy"},
        {LOCAL("a", "main", ""), "spec.clusterQueue: is missing"},
        {TEAM FLAVOR("any", ""), "ResourceFlavor any: metadata.name: is in the input twice"},
        {OBJECT("WorkloadPriorityClass", "name: top", ""), "value: is missing"},
        {"{apiVersion: kueue.x-k8s.io/v1alpha2, kind: ClusterQueue}", "apiVersion"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct imported imported;
        struct error error;
        assert_false(import_text(rows[i][0], &imported, &error));
        assert_contains(error.text, rows[i][1]);
        imported_free(&imported);
    }
}

static struct console run(enum exit_code expected, const char *const *words)
{
    struct console console = {.program = "muster"};
    assert_int_equal(command_line_run(words, &console), expected);
    return console;
}

static void forget(struct console *console)
{
    text_free(&console->out);
    text_free(&console->err);
}

TEST(the_command_prints_objects_and_lists_losses_apart)
{
    struct console console =
        run(EXIT_OK, CHOICES("import", "kueue", "-f", "examples/kueue/queues.yaml"));
    struct error error;
    json_t *documents = yaml_read_text(console.out.bytes, console.out.length, &error);
    assert_int_equal(json_array_size(documents), 3);
    assert_same_json("the class", json_array_get(documents, 0),
                     yaml_literal("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, "
                                  "metadata: {name: deadline}, value: 500, "
                                  "description: For work that is due this week}"));
    assert_contains(text_string(&console.err), "ClusterQueue speech: lendingLimit");
    forget(&console);

    console = run(EXIT_OK, CHOICES("import", "kueue", "-ojson", "-fexamples/kueue/queues.yaml"));
    json_t *list = json_loads(text_string(&console.out), 0, NULL);
    assert_same_json("as JSON", field(list, "items"), documents);
    json_decref(list);
    forget(&console);
}

TEST(the_command_fails_with_nothing_to_import)
{
    struct console console =
        run(EXIT_FAILED, CHOICES("import", "kueue", "-f", "examples/kueue/job.yaml"));
    assert_int_equal(console.out.length, 0);
    assert_contains(text_string(&console.err), "nothing to import");
    forget(&console);
    console = run(EXIT_USAGE, CHOICES("import", "slurm", "-f", "examples/kueue/queues.yaml"));
    assert_contains(text_string(&console.err), "import kueue -f FILE");
    forget(&console);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quota_becomes_a_guarantee_and_a_limit),
        cmocka_unit_test(flavors_with_node_labels_become_pools),
        cmocka_unit_test(queues_are_split_and_merged_by_namespace),
        cmocka_unit_test(what_cannot_be_read_is_named),
        cmocka_unit_test(the_command_prints_objects_and_lists_losses_apart),
        cmocka_unit_test(the_command_fails_with_nothing_to_import),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
