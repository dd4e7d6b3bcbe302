/*
 * Kinds that come and go while musterd runs, and the webhook's entries for them. No operator runs.
 */
#include "controller/webhook/names.h"
#include "kube/annotations.h"
#include "kube/file.h"
#include "kube/kinds/description.h"
#include "tests/cluster/cluster.h"
#include "tests/cluster/operators/operators.h"
#include "tests/unit/plain_example.h"

#define WIDGET_DESCRIPTION(count)                                                                  \
    "- {kind: Widget, apiVersion: example.com/v1, plural: widgets, suspend: spec.paused,\n"        \
    "   roles: [{template: spec.pod, count: {field: " count "}}],\n"                               \
    "   succeeded: {condition: Done}, failed: {condition: Broken}}\n"

static const struct workload_kind widget = {
    .name = "Widget", .api_version = "example.com/v1", .plural = "widgets"};

static const char *crd_name(const char *plural, const char *api_version)
{
    return formatted("%s.%s", plural, namespace_part(api_version));
}

static const char *version_yaml(const char *version, bool stored)
{
    return formatted("{name: %s, served: true, storage: %s, schema: {openAPIV3Schema: "
                     "{type: object, x-kubernetes-preserve-unknown-fields: true}}}",
                     version, stored ? "true" : "false");
}

static const char *crd_yaml(const struct workload_kind *kind, const char *scope,
                            const char *versions)
{
    return formatted("---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, "
                     "metadata: {name: %s}, spec: {group: %s, scope: %s, "
                     "names: {kind: %s, plural: %s}, versions: [%s]}}\n",
                     crd_name(kind->plural, kind->api_version), namespace_part(kind->api_version),
                     scope, kind->name, kind->plural,
                     versions ? versions : version_yaml(name_part(kind->api_version), true));
}

static bool crds_are_established(void)
{
    const json_t *crds =
        keep_json(json_loads(output_of(kubectl(ADMIN, "get", "crds", "-ojson")), 0, NULL));
    const json_t *items = field(crds, "items");
    for (size_t i = 0; i < json_array_size(items); i++) {
        if (!field_is(pointer_find(json_array_get(items, i), "/status/conditions/1"), "status",
                      "True"))
            return false;
    }
    return true;
}

static void install_crds(const char *yaml)
{
    apply_yaml(yaml);
    WAIT_UNTIL(crds_are_established());
}

static void remove_crd(const struct workload_kind *kind)
{
    output_of(kubectl(ADMIN, "delete", "crd", crd_name(kind->plural, kind->api_version)));
}

static json_t *example(const struct workload_kind *kind, const char *name, bool queued)
{
    json_t *object = keep_json(plain_example_of(kind));
    field_set(object, "metadata.name", json_string(name));
    object_annotate(object, ANNOTATION_QUEUED, queued ? "true" : NULL);
    return object;
}

static const char *text_of(const json_t *object)
{
    return keep_text(json_dumps(object, 0));
}

static struct tool_run try_out(const char *text)
{
    return run_tool(KUBECTL, ADMIN, WORDS("create", "--dry-run=server", "-oyaml", "-f-"), text);
}

static bool would_be_queued(const char *text)
{
    return strstr(try_out(text).out, STAMP_SUBMITTED) != NULL;
}

static bool has_logged(const char *words)
{
    struct text log = {0};
    MUST(kube_read_file(testbed_log_path(test_bed(), MUSTERD), &log, &error));
    return strstr(keep_text(text_take(&log)), words) != NULL;
}

static bool is_ready(void)
{
    return testbed_muster_get(test_bed(), "/readyz", NULL) == 200;
}

static const char *entry_names(void)
{
    return output_of(kubectl(ADMIN, "get", "mutatingwebhookconfiguration", WEBHOOK_CONFIGURATION,
                             "-ojsonpath={.webhooks[*].name}"));
}

TEST(a_kind_is_followed_from_when_its_version_is_served_until_its_crd_goes)
{
    const struct workload_kind *kind = workload_kind_find("JobSet", NULL);
    const char *other = version_yaml("v9", true);
    install_crds(crd_yaml(kind, "Namespaced", other));
    install_crds(
        crd_yaml(kind, "Namespaced",
                 formatted("%s, %s", other, version_yaml(name_part(kind->api_version), false))));
    WAIT_UNTIL(try_apply(ADMIN, text_of(example(kind, "set", true))).status == 0);
    wait_for_state("set", "Blocked", NULL);
    remove_crd(kind);
    WAIT_UNTIL(!status_of("set"));
    make_job("after");
    wait_for_state("after", "Blocked", NULL);
    assert_false(has_logged("cannot follow"));
}

static void describe_kinds(const char *descriptions)
{
    apply_yaml(text_of(keep_json(json_pack(
        "{ss ss s{ss ss} s{ss}}", "apiVersion", "v1", "kind", "ConfigMap", "metadata", "name",
        KINDS_CONFIG_MAP, "namespace", MUSTER_NAMESPACE, "data", KINDS_CONFIG_KEY, descriptions))));
}

static void allow_widgets(const char *verbs)
{
    apply_yaml(
        formatted("---\n{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, "
                  "metadata: {name: widgets, labels: {muster.dev/aggregate-to-muster: 'true'}}, "
                  "rules: [{apiGroups: [example.com], resources: [widgets], verbs: [%s]}]}",
                  verbs));
}

static const char widget_yaml[] =
    "---\n{apiVersion: example.com/v1, kind: Widget, "
    "metadata: {name: gadget, annotations: {muster.dev/queued: 'true'}}, "
    "spec: {template: text, few: 2, many: 3, pod: {spec: {containers: [{name: main}]}}}}";

/* No match condition may fail on what has another shape in other kinds. */
static const char unmarked_widget_yaml[] =
    "---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: odd}, "
    "spec: {template: text, driver: [1], schedulingGates: 2}}";

static int64_t widget_members(void)
{
    return field_integer(status_of("gadget"), "members", 0);
}

static void configure_widgets(void)
{
    install_crds(crd_yaml(&widget, "Namespaced", NULL));
    allow_widgets("get, list, watch, patch");
    describe_kinds("- {kind: Nonsense}\n" WIDGET_DESCRIPTION("spec.few"));
    WAIT_UNTIL(would_be_queued(widget_yaml));
    apply_yaml(widget_yaml);
    WAIT_UNTIL(widget_members() == 2);
}

static void forget_widgets(void)
{
    output_of(kubectl(ADMIN, "delete", "configmap", KINDS_CONFIG_MAP, "-n", MUSTER_NAMESPACE));
    remove_crd(&widget);
    start_muster(NULL);
    assert_null(strstr(entry_names(), "kinds."));
}

TEST(a_kind_is_configured_and_described_anew_with_no_restart)
{
    configure_widgets();
    WAIT_UNTIL(
        strstr(kubectl(ADMIN, "get", "events", "-n", MUSTER_NAMESPACE).out, "BadDescription"));
    describe_kinds(WIDGET_DESCRIPTION("spec.many"));
    WAIT_UNTIL(widget_members() == 3);
    output_of(kubectl(ADMIN, "apply", "-k", "deploy"));
    WAIT_UNTIL(is_ready() &&
               would_be_queued(text_of(example(workload_kind_find("Job", NULL), "job", true))));
    assert_contains(entry_names(), "kinds." ENTRY_CREATE);
    forget_widgets();
}

TEST(a_kind_that_cannot_be_listed_is_set_aside_until_it_can)
{
    configure_widgets();
    stop_muster();
    allow_widgets("get");
    const char *user = MUSTER_USER;
    WAIT_UNTIL(kubectl(ADMIN, "auth", "can-i", "list", "widgets.example.com", "--as", user).status);
    start_muster(WORDS("--peers=kueue,coscheduling,volcano"));
    assert_true(has_logged("going on without Widget objects"));
    assert_null(strstr(output_of(try_out(unmarked_widget_yaml)), STAMP_SUBMITTED));
    make_node("node", .gpus = 1);
    make_job("unaffected");
    wait_for_pods("unaffected", PODS_RUNNING, 1);
    allow_widgets("get, list, watch, patch");
    WAIT_UNTIL(has_logged("Widget objects are in view again") && widget_members() == 2);
    assert_false(has_logged(formatted("%s/gadget: Deleted", test_namespace())));
    forget_widgets();
}

static bool is_unreadable(const char *name)
{
    return strstr(status_text(name, "message"), "late-runtime") != NULL;
}

TEST(a_train_job_is_read_again_when_its_runtime_appears)
{
    const struct workload_kind *kind = workload_kind_find("TrainJob", NULL);
    const struct workload_kind runtime = {.name = "ClusterTrainingRuntime",
                                          .api_version = kind->api_version,
                                          .plural = "clustertrainingruntimes"};
    install_crds(
        formatted("%s%s", crd_yaml(kind, "Namespaced", NULL), crd_yaml(&runtime, "Cluster", NULL)));
    json_t *job = example(kind, "tune", true);
    field_set(job, "spec.runtimeRef", json_pack("{ss}", "name", "late-runtime"));
    apply_yaml(text_of(job));
    WAIT_UNTIL(is_unreadable("tune"));
    apply_yaml(
        "---\n{apiVersion: trainer.kubeflow.org/v1alpha1, kind: ClusterTrainingRuntime, "
        "metadata: {name: late-runtime}, spec: {template: {spec: {replicatedJobs: [{name: node, "
        "template: {spec: {template: {spec: {containers: [{name: node}]}}}}}]}}}}");
    WAIT_UNTIL(field_integer(status_of("tune"), "members", 0) > 0 && !is_unreadable("tune"));
    remove_crd(kind);
    remove_crd(&runtime);
}

/* They stay, so the tests that call this come last. */
static void install_every_crd(void)
{
    output_of(kubectl(ADMIN, "apply", "-f", OPERATORS_MANIFEST));
    WAIT_UNTIL(crds_are_established());
}

/* One example of each installed kind, as a List. */
static json_t *examples(const char *name, bool queued)
{
    json_t *items = json_array();
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (kind == workload_kind_find(kind->name, NULL))
            json_array_append(items, example(kind, name, queued));
    }
    return keep_json(json_pack("{ss ss so}", "apiVersion", "v1", "kind", "List", "items", items));
}

static size_t occurrences(const char *text, const char *words)
{
    size_t count = 0;
    while ((text = strstr(text, words))) {
        text++;
        count++;
    }
    return count;
}

static const char *generations(const json_t *list)
{
    return output_of(run_tool(KUBECTL, ADMIN,
                              WORDS("get", "-f-", "-ojsonpath={.items[*].metadata.generation}"),
                              text_of(list)));
}

TEST(every_kind_is_queued_and_is_unchanged_by_applying_it_again)
{
    install_every_crd();
    const json_t *list = examples("queued", true);
    const char *created =
        output_of(run_tool(KUBECTL, ADMIN, WORDS("apply", "-oyaml", "-f-"), text_of(list)));
    assert_int_equal(occurrences(created, STAMP_SUBMITTED), json_array_size(field(list, "items")));
    const char *before = generations(list);
    apply_yaml(text_of(list));
    output_of(run_tool(KUBECTL, ADMIN, WORDS("apply", "--server-side", "--force-conflicts", "-f-"),
                       text_of(list)));
    assert_string_equal(generations(list), before);
    output_of(run_tool(KUBECTL, ADMIN, WORDS("delete", "-f-"), text_of(list)));
}

TEST(while_muster_is_down_every_kind_passes_unless_it_is_marked)
{
    install_every_crd();
    start_muster(WORDS("--peers=kueue,coscheduling,volcano"));
    stop_muster();
    output_of(try_out(text_of(examples("plain", false))));
    const json_t *marked = examples("marked", true);
    assert_int_equal(occurrences(try_out(text_of(marked)).err, "failed calling webhook"),
                     json_array_size(field(marked, "items")));
}

TEST(a_peers_label_reaches_the_webhook_only_with_the_option)
{
    json_t *job = example(workload_kind_find("Job", NULL), "kueued", false);
    field_set(job, "metadata.labels", json_pack("{ss}", "kueue.x-k8s.io/queue-name", "main"));
    start_muster(WORDS("--peers=kueue"));
    assert_true(would_be_queued(text_of(job)));
    start_muster(NULL);
    stop_muster();
    output_of(try_out(text_of(job)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kind_is_followed_from_when_its_version_is_served_until_its_crd_goes),
        cmocka_unit_test(a_kind_is_configured_and_described_anew_with_no_restart),
        cmocka_unit_test(a_kind_that_cannot_be_listed_is_set_aside_until_it_can),
        cmocka_unit_test(a_train_job_is_read_again_when_its_runtime_appears),
        cmocka_unit_test(every_kind_is_queued_and_is_unchanged_by_applying_it_again),
        cmocka_unit_test(while_muster_is_down_every_kind_passes_unless_it_is_marked),
        cmocka_unit_test(a_peers_label_reaches_the_webhook_only_with_the_option),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
