/* What the Helm chart renders, against what kustomize does. */
#include <sys/wait.h>

#include "base/text.h"
#include "kube/json.h"
#include "kube/kinds/description.h"
#include "kube/yaml.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/process.h"
#include "tests/testbed/testbed.h"
#include "tests/unit/unit.h"

#define HELM "\"$(scripts/kube-binaries.sh helm)/helm\" "
#define TEMPLATE HELM "template --kube-version=1.30.0 --values=- "
#define DAEMON "StatefulSet/muster"
#define POD "/spec/template/spec"
#define CONTAINER POD "/containers/0"

static struct {
    struct folder *folder;
    char *out;
    char *err;
} last;

/* A shell script, which may put files in $1. */
static int run(const char *script, const char *input)
{
    struct streams streams = {folder_path(last.folder, "in"), folder_path(last.folder, "out"),
                              folder_path(last.folder, "err")};
    file_store(streams.in, input);
    file_store(streams.out, "");
    file_store(streams.err, "");
    struct process shell;
    process_start(&shell, WORDS("/bin/sh", "-ec", script, "sh", folder_path(last.folder, ".")),
                  &streams);
    int status;
    require(waitpid(shell.pid, &status, 0) == shell.pid);
    free(last.out);
    free(last.err);
    last.out = file_contents(streams.out);
    last.err = file_contents(streams.err);
    return status;
}

/* kustomize doubles some line breaks within a folded text. */
static void drop_empty_lines(char *text)
{
    char *kept = text;
    for (const char *at = text; *at; at++)
        if (at[0] != '\n' || at[1] != '\n')
            *kept++ = *at;
    *kept = '\0';
}

/* The objects that a script prints, by "KIND/NAME". */
static json_t *render(const char *script, const char *values)
{
    if (run(script, values) != 0)
        fail_now("%s: %s", script, last.err);
    drop_empty_lines(last.out);
    struct error error;
    json_t *documents = yaml_read_text(last.out, strlen(last.out), &error);
    if (!documents)
        fail_now("%s", error.text);
    json_t *objects = json_object();
    size_t index;
    json_t *object;
    json_array_foreach (documents, index, object) {
        char *key =
            xasprintf("%s/%s", field_text(object, "kind"), field_text(object, "metadata.name"));
        assert_null(json_object_get(objects, key));
        json_object_set(objects, key, object);
        free(key);
    }
    json_decref(documents);
    return objects;
}

/* The base, with the one thing that the chart adds. */
static json_t *render_base(void)
{
    json_t *base = render("\"$(scripts/kube-binaries.sh)/kubectl\" kustomize deploy", "");
    const char *key;
    json_t *object;
    json_object_foreach (base, key, object)
        if (field_is(object, "kind", "CustomResourceDefinition"))
            object_annotate(object, "helm.sh/resource-policy", "keep");
    return base;
}

/* Takes both. */
static void assert_same_objects(json_t *chart, json_t *base)
{
    const char *key;
    json_t *object;
    json_object_foreach (base, key, object) {
        const json_t *rendered = json_object_get(chart, key);
        if (!json_equal(object, rendered))
            fail_now("%s differs. In the chart:\n%s", key,
                     rendered ? yaml_write(rendered) : "none");
    }
    assert_int_equal(json_object_size(chart), json_object_size(base));
    json_decref(chart);
    json_decref(base);
}

TEST(the_chart_renders_the_base_under_any_name_and_namespace)
{
    json_t *chart = render(TEMPLATE "queues deploy/helm --namespace platform", "");
    assert_null(strstr(last.out, "caBundle"));
    assert_string_equal(
        json_string_value(pointer_find(json_object_get(chart, DAEMON), CONTAINER "/image")),
        "muster:" MUSTER_VERSION);
    assert_same_objects(chart, render_base());
}

TEST(a_packaged_chart_needs_nothing_beside_it_and_leaves_out_the_namespace_that_holds_it)
{
    json_t *base = render_base();
    assert_int_equal(json_object_del(base, "Namespace/muster-system"), 0);
    assert_same_objects(render(HELM "package deploy/helm --destination $1 >&2\n" TEMPLATE
                                    "muster $1/muster-" MUSTER_VERSION ".tgz -n muster-system",
                               ""),
                        base);
}

static const char every_value[] =
    "image: {repository: ml/muster, tag: v2, pullPolicy: Always, pullSecrets: [key]}\n"
    "replicas: 3\n"
    "resources: {limits: {memory: 1Gi}}\n"
    "storage: {size: 5Gi, className: fast}\n"
    "flags: {peers: [kueue, volcano], defragment: true, half-life: 7d, many: 1000000}\n"
    "kinds: [{kind: Widget, apiVersion: example.com/v1, plural: widgets, gatesOnly: true,\n"
    "         roles: [{name: main, template: spec.template}]}]\n"
    "schedulerConfig: {kind: KubeSchedulerConfiguration}\n"
    "priorityClassName: ''\n"
    "nodeSelector: {pool: system}\n"
    "tolerations: [{operator: Exists}]\n"
    "affinity: {podAntiAffinity: {}}\n"
    "podLabels: {team: platform, app.kubernetes.io/name: other}\n"
    "podAnnotations: {note: kept}\n"
    "serviceMonitor: {enabled: true, labels: {release: monitoring}}\n";

static void assert_holds(const json_t *objects, const char *key, const char *pointer,
                         const char *yaml)
{
    json_t *expected = yaml ? manifest_parse(yaml) : NULL;
    const json_t *found = pointer_find(json_object_get(objects, key), pointer);
    if (found != expected && !json_equal(found, expected))
        fail_now("%s has at %s:\n%s", key, pointer, found ? yaml_write(found) : "nothing");
    json_decref(expected);
}

TEST(each_value_reaches_its_field)
{
    static const struct {
        const char *object;
        const char *pointer;
        const char *value;
    } rows[] = {
        {DAEMON, "/spec/replicas", "3"},
        {DAEMON, CONTAINER "/image", "ml/muster:v2"},
        {DAEMON, CONTAINER "/imagePullPolicy", "Always"},
        {DAEMON, POD "/imagePullSecrets", "[{name: key}]"},
        {DAEMON, CONTAINER "/resources/limits", "{memory: 1Gi}"},
        {DAEMON, "/spec/volumeClaimTemplates/0/spec/resources/requests/storage", "5Gi"},
        {DAEMON, "/spec/volumeClaimTemplates/0/spec/storageClassName", "fast"},
        {DAEMON, CONTAINER "/args/3", "'--defragment=true'"},
        {DAEMON, CONTAINER "/args/4", "'--half-life=7d'"},
        {DAEMON, CONTAINER "/args/5", "'--many=1000000'"},
        {DAEMON, CONTAINER "/args/6", "'--peers=kueue,volcano'"},
        {DAEMON, CONTAINER "/args/7", "'--scheduler-config=/etc/muster/scheduler.yaml'"},
        {DAEMON, CONTAINER "/volumeMounts/1/mountPath", "/etc/muster"},
        {DAEMON, POD "/volumes", "[{name: scheduler, configMap: {name: muster-scheduler}}]"},
        {DAEMON, POD "/priorityClassName", NULL},
        {DAEMON, POD "/nodeSelector", "{pool: system}"},
        {DAEMON, POD "/tolerations", "[{operator: Exists}]"},
        {DAEMON, POD "/affinity", "{podAntiAffinity: {}}"},
        {DAEMON, "/spec/template/metadata/labels",
         "{team: platform, app.kubernetes.io/name: muster}"},
        {DAEMON, "/spec/template/metadata/annotations/note", "kept"},
        {"ConfigMap/muster-scheduler", "/data/scheduler.yaml",
         "'kind: KubeSchedulerConfiguration'"},
        {"ClusterRole/muster-configured-kinds", "/rules",
         "[{apiGroups: [example.com], resources: [widgets], verbs: [get, list, watch, patch]}]"},
        {"ServiceMonitor/muster", "/metadata/labels/release", "monitoring"},
        {"ServiceMonitor/muster", "/spec/endpoints/0/port", "http"},
    };
    json_t *chart = render(TEMPLATE "muster deploy/helm", every_value);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_holds(chart, rows[i].object, rows[i].pointer, rows[i].value);

    const json_t *kinds = pointer_find(json_object_get(chart, "ConfigMap/" KINDS_CONFIG_MAP),
                                       "/data/" KINDS_CONFIG_KEY);
    require(kinds);
    struct error error;
    if (!workload_kinds_configure(json_string_value(kinds), json_string_length(kinds), &error))
        fail_now("%s", error.text);
    assert_same_objects(render(TEMPLATE "muster deploy/helm", every_value), chart);
}

TEST(storage_can_last_only_as_long_as_the_pod)
{
    json_t *chart = render(TEMPLATE "muster deploy/helm", "storage: {persistent: false}");
    assert_holds(chart, DAEMON, "/spec/volumeClaimTemplates", NULL);
    assert_holds(chart, DAEMON, POD "/volumes", "[{name: data, emptyDir: {sizeLimit: 1Gi}}]");
    json_decref(chart);
}

TEST(a_bad_value_is_refused_by_name)
{
    static const struct {
        const char *values;
        const char *named;
    } rows[] = {
        {"replicaCount: 2", "replicaCount"},
        {"storage: {size: large}", "size"},
        {"flags: {--peers: kueue}", "--peers"},
        {"flags: {http-address: ':80'}", "flags.http-address"},
        {"kinds: [{kind: Widget, apiVersion: example.com/v1}]", "plural"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_int_not_equal(run(TEMPLATE "muster deploy/helm", rows[i].values), 0);
        assert_contains(last.err, rows[i].named);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chart_renders_the_base_under_any_name_and_namespace),
        cmocka_unit_test(
            a_packaged_chart_needs_nothing_beside_it_and_leaves_out_the_namespace_that_holds_it),
        cmocka_unit_test(each_value_reaches_its_field),
        cmocka_unit_test(storage_can_last_only_as_long_as_the_pod),
        cmocka_unit_test(a_bad_value_is_refused_by_name),
    };
    struct error error;
    last.folder = folder_create(FOLDER_ON_DISK, &error);
    require(last.folder);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    folder_destroy(last.folder);
    free(last.out);
    free(last.err);
    return failures;
}
