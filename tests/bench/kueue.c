/*
 * Kueue on the test bed, from the binary in KUEUE and the manifests under KUEUE_CONFIG. Where its
 * shipped set-up would only cost it time here, it is spared that; docs/performance.md lists how.
 */
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/base64.h"
#include "base/text.h"
#include "kube/json.h"
#include "kube/yaml.h"
#include "tests/bench/trial.h"
#include "tests/testbed/internal.h"

#define GROUP "kueue.x-k8s.io"
#define DEFINITIONS "crd/bases"
#define WEBHOOKS "webhook/manifests.yaml"
#define SETTINGS "manager/controller_manager_config.yaml"
#define QUEUE "bench" /* each LocalQueue, and the one cohort, flavor and topology */

static char *shipped_path(const char *part)
{
    return xasprintf("%s/%s", getenv("KUEUE_CONFIG"), part);
}

static void require_file(const char *path, int mode, const char *advice)
{
    if (access(path, mode) == 0)
        return;
    perror(path);
    fprintf(stderr, "%s\n", advice);
    exit(EXIT_FAILURE);
}

bool kueue_is_given(void)
{
    const char *binary = getenv("KUEUE");
    if (!binary || !*binary)
        return false;
    require_file(binary, X_OK, "KUEUE must be the path of Kueue's controller.");
    setenv("KUEUE_CONFIG", "$KUEUE_CONFIG", false);
    for (const char *const *part = WORDS(DEFINITIONS, WEBHOOKS, SETTINGS); *part; part++) {
        char *path = shipped_path(*part);
        require_file(path, R_OK, "KUEUE_CONFIG must be config/components of Kueue's source.");
        free(path);
    }
    return true;
}

static json_t *read_documents(struct trial *trial, const char *path)
{
    json_t *documents = yaml_read_file(path, &trial->error);
    trial_require(trial, documents);
    return documents;
}

static json_t *read_shipped(struct trial *trial, const char *part)
{
    char *path = shipped_path(part);
    json_t *documents = read_documents(trial, path);
    free(path);
    return documents;
}

/* Takes the objects. It tries until their kinds are served and their webhooks answer. */
static void apply(struct trial *trial, json_t *objects)
{
    const char *path = folder_path(testbed_folder(trial->bed), "objects.json");
    file_store_json(path,
                    json_pack("{ss ss so}", "apiVersion", "v1", "kind", "List", "items", objects));
    struct patience patience = {.what = "Kueue's objects to be accepted"};
    struct error refusal;
    while (!testbed_kubectl(trial->bed, WORDS("apply", "--server-side", "-f", path), &refusal))
        trial_require(trial, trial_keep_waiting(trial, &patience) ||
                                 FAIL_IN(&trial->error, "after \"%.300s\"", refusal.text));
}

static void keep_only(json_t *list, bool (*is_wanted)(const json_t *item))
{
    for (size_t i = json_array_size(list); i-- > 0;)
        if (!is_wanted(json_array_get(list, i)))
            json_array_remove(list, i);
}

static bool is_stored_version(const json_t *version)
{
    return json_is_true(field(version, "storage"));
}

/* With one version nothing is converted, but Kueue waits until it has patched this stanza. */
static void add_definitions(struct trial *trial, json_t *objects, int webhook_port)
{
    char *pattern = shipped_path(DEFINITIONS "/*.yaml");
    char *conversion = xasprintf("{spec: {conversion: {strategy: Webhook, webhook: "
                                 "{conversionReviewVersions: [v1], "
                                 "clientConfig: {url: 'https://127.0.0.1:%d/convert'}}}}}",
                                 webhook_port);
    glob_t files;
    trial_require(trial, glob(pattern, 0, NULL, &files) == 0 ||
                             FAIL(&trial->error, "nothing matches %s", pattern));
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_t *documents = read_documents(trial, files.gl_pathv[i]);
        json_t *definition = json_array_get(documents, 0);
        keep_only(json_object_get(json_object_get(definition, "spec"), "versions"),
                  is_stored_version);
        manifest_merge(definition, conversion);
        json_array_append(objects, definition);
        json_decref(documents);
    }
    globfree(&files);
    free(conversion);
    free(pattern);
}

static bool is_needed_webhook(const json_t *webhook)
{
    const json_t *rule = json_array_get(field(webhook, "rules"), 0);
    const char *group = json_string_value(json_array_get(field(rule, "apiGroups"), 0));
    return text_equal(group, "batch") || text_equal(group, GROUP);
}

/* The API server's own certificate is good for 127.0.0.1. Returns it in base64. */
static char *borrow_certificate(struct folder *folder)
{
    char *key = file_contents(folder_path(folder, "certificates/apiserver.key"));
    char *chain = file_contents(folder_path(folder, "certificates/apiserver.crt"));
    file_store(folder_path(folder, "certificates/tls.key"), key);
    file_store(folder_path(folder, "certificates/tls.crt"), chain);
    char *bundle = base64_encode(chain, strlen(chain));
    free(chain);
    free(key);
    return bundle;
}

/* They keep their unprefixed names, so Kueue does not put its own authority in them. */
static void add_webhooks(struct trial *trial, json_t *objects, int port)
{
    char *bundle = borrow_certificate(testbed_folder(trial->bed));
    json_t *configurations = read_shipped(trial, WEBHOOKS);
    for (size_t i = 0; i < json_array_size(configurations); i++) {
        json_t *webhooks = json_object_get(json_array_get(configurations, i), "webhooks");
        keep_only(webhooks, is_needed_webhook);
        for (size_t j = 0; j < json_array_size(webhooks); j++) {
            json_t *webhook = json_array_get(webhooks, j);
            json_t *url = json_sprintf("https://127.0.0.1:%d%s", port,
                                       field_text(webhook, "clientConfig.service.path"));
            json_object_set_new(webhook, "clientConfig",
                                json_pack("{so ss}", "url", url, "caBundle", bundle));
        }
    }
    json_array_extend(objects, configurations);
    json_decref(configurations);
    free(bundle);
}

static void write_settings(struct trial *trial, int webhook_port, int health_port)
{
    struct folder *folder = testbed_folder(trial->bed);
    json_t *documents = read_shipped(trial, SETTINGS);
    json_t *settings = json_incref(json_array_get(documents, 0));
    char *changes = xasprintf("{namespace: kueue-system, integrations: {frameworks: [batch/job]},"
                              " leaderElection: {leaderElect: false},"
                              " clientConnection: {qps: 2000, burst: 4000},"
                              " webhook: {host: 127.0.0.1, port: %d, certDir: '%s'},"
                              " health: {healthProbeBindAddress: '127.0.0.1:%d'},"
                              " metrics: {bindAddress: '0'}, pprofBindAddress: null,"
                              " featureGates: {VisibilityOnDemand: false}}",
                              webhook_port, folder_path(folder, "certificates"), health_port);
    manifest_merge(settings, changes);
    file_store_json(folder_path(folder, "kueue.json"), settings);
    free(changes);
    json_decref(documents);
}

static void launch_kueue(struct trial *trial)
{
    struct folder *folder = testbed_folder(trial->bed);
    trial->guest_log = folder_path(folder, "kueue.log");
    process_start(&trial->guest,
                  WORDS(getenv("KUEUE"), "--config", folder_path(folder, "kueue.json"),
                        "--kubeconfig", testbed_kubeconfig(trial->bed, ADMIN, NULL)),
                  &(struct streams){.out = trial->guest_log});
}

static void kill_kueue(struct trial *trial)
{
    process_kill(&trial->guest);
}

static void add_object(json_t *objects, const char *kind, const char *ns, const char *name,
                       const char *spec)
{
    json_array_append_new(objects, json_pack("{ss ss s{ss* ss} so}", "apiVersion", GROUP "/v1beta2",
                                             "kind", kind, "metadata", "namespace", ns, "name",
                                             name, "spec", manifest_parse(spec)));
}

/* Each namespace owns an equal part of the GPUs, and may borrow the rest. */
static void add_queues(const struct trial *trial, json_t *objects)
{
    char *terms =
        xasprintf("{cohortName: " QUEUE ", namespaceSelector: {},"
                  " queueingStrategy: BestEffortFIFO,"
                  " resourceGroups: [{coveredResources: [" GPU "], flavors: [{name: " QUEUE
                  ", resources: [{name: " GPU ", nominalQuota: %d}]}]}]}",
                  trial->nodes * GPUS_PER_NODE / (int)trial->namespaces.count);
    ARRAY_EACH (ns, &trial->namespaces) {
        char *link = xasprintf("{clusterQueue: %s}", *ns);
        add_object(objects, "ClusterQueue", NULL, *ns, terms);
        add_object(objects, "LocalQueue", *ns, QUEUE, link);
        free(link);
    }
    free(terms);
}

/* Takes `flavor`, the objects that describe the nodes. */
static void install(struct trial *trial, json_t *flavor)
{
    int webhook_port = 0, health_port = 0;
    trial_require(trial, port_reserve(trial->bed, &webhook_port, &trial->error) &&
                             port_reserve(trial->bed, &health_port, &trial->error));
    json_t *objects =
        manifest_parse("[{apiVersion: v1, kind: Namespace, metadata: {name: kueue-system}},"
                       " {apiVersion: v1, kind: Secret,"
                       "  metadata: {name: kueue-webhook-server-cert, namespace: kueue-system}}]");
    add_definitions(trial, objects, webhook_port);
    add_webhooks(trial, objects, webhook_port);
    apply(trial, objects);

    write_settings(trial, webhook_port, health_port);
    launch_kueue(trial);
    trial->controller = &trial->guest;
    add_queues(trial, flavor);
    apply(trial, flavor);
}

static void install_with_quota_alone(struct trial *trial)
{
    json_t *flavor = json_array();
    add_object(flavor, "ResourceFlavor", NULL, QUEUE, "{}");
    install(trial, flavor);
}

static void install_with_topology(struct trial *trial)
{
    json_t *flavor = json_array();
    add_object(flavor, "Topology", NULL, QUEUE,
               "{levels: [{nodeLabel: " RACK_LABEL "}, {nodeLabel: kubernetes.io/hostname}]}");
    add_object(flavor, "ResourceFlavor", NULL, QUEUE,
               "{nodeLabels: {kubernetes.io/os: linux}, topologyName: " QUEUE "}");
    install(trial, flavor);
}

static void enrol(json_t *job)
{
    manifest_merge(job, "{metadata: {labels: {" GROUP "/queue-name: " QUEUE "}}}");
}

const struct contender kueue_contender = {
    "Kueue", install_with_quota_alone, enrol, kill_kueue, launch_kueue, NULL};

const struct contender topology_aware_kueue_contender = {
    "Kueue, topology", install_with_topology, enrol, kill_kueue, launch_kueue, NULL};
