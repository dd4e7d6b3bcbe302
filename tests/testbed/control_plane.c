/* How each Kubernetes server is started, and how to tell that it works. */
#include <unistd.h>

#include "kube/json.h"
#include "kube/names.h"
#include "kube/yaml.h"
#include "tests/testbed/internal.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"

enum {
    LIFTED_QPS = 2000,
    LIFTED_BURST = 4000,
    LIFTED_JOB_WORKERS = 20,
};

/* Not node-lifecycle, which would mark nodes without a kubelet as unreachable. */
#define CONTROLLERS                                                                                \
    "job-controller,cronjob-controller,daemonset-controller,resourcequota-controller,"             \
    "garbage-collector-controller,pod-garbage-collector-controller,namespace-controller,"          \
    "serviceaccount-controller,ttl-after-finished-controller,clusterrole-aggregation-controller,"  \
    "persistentvolume-binder-controller,statefulset-controller,resourceclaim-controller"

static const char audit_policy[] =
    "apiVersion: audit.k8s.io/v1\n"
    "kind: Policy\n"
    "omitStages: [RequestReceived]\n"
    "rules:\n"
    "- level: Metadata\n"
    "  users: ['system:serviceaccount:" MUSTER_NAMESPACE ":" MUSTER_SERVICE_ACCOUNT "']\n"
    "  verbs: [create, update, patch, delete, deletecollection]\n";

void etcd_launch(struct testbed *bed)
{
    int client = bed->ports[PORT_ETCD];
    int peer = bed->ports[PORT_ETCD_PEER];
    struct strings command = {0};
    command_add(&command, "%s/etcd", bed->kube_bin);
    command_add(&command, "--data-dir=%s", folder_path(bed->folder, "etcd"));
    command_add(&command, "--listen-client-urls=http://127.0.0.1:%d", client);
    command_add(&command, "--advertise-client-urls=http://127.0.0.1:%d", client);
    command_add(&command, "--listen-peer-urls=http://127.0.0.1:%d", peer);
    command_add(&command, "--initial-advertise-peer-urls=http://127.0.0.1:%d", peer);
    command_add(&command, "--initial-cluster=default=http://127.0.0.1:%d", peer);
    /* A lone member would wait out a long election before it serves. */
    command_add_all(&command, WORDS("--heartbeat-interval=20", "--election-timeout=100"));
    component_start(bed, ETCD, &command);
}

void api_server_launch(struct testbed *bed)
{
    const char *key = folder_path(bed->folder, "signing.key");
    const char *policy = folder_path(bed->folder, "audit-policy.yaml");
    file_store(policy, audit_policy);

    struct strings command = {0};
    command_add(&command, "%s/kube-apiserver", bed->kube_bin);
    command_add(&command, "--etcd-servers=http://127.0.0.1:%d", bed->ports[PORT_ETCD]);
    command_add(&command, "--secure-port=%d", bed->ports[PORT_API]);
    command_add(&command, "--cert-dir=%s", folder_path(bed->folder, "certificates"));
    command_add(&command, "--token-auth-file=%s", folder_path(bed->folder, "tokens.csv"));
    command_add(&command, "--service-account-key-file=%s", key);
    command_add(&command, "--service-account-signing-key-file=%s", key);
    command_add(&command, "--audit-policy-file=%s", policy);
    command_add(&command, "--audit-log-path=%s", bed->audit_log);
    command_add_all(&command,
                    WORDS("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
                          "--authorization-mode=RBAC", "--endpoint-reconciler-type=none",
                          "--service-account-issuer=https://kubernetes.default.svc",
                          "--service-cluster-ip-range=10.0.0.0/24", "--allow-privileged",
                          "--disable-admission-plugins=TaintNodesByCondition,ServiceAccount"));
    /* A webhook's Service has no endpoints here. Without this its cluster IP would be dialled. */
    command_add(&command, "--enable-aggregator-routing");
    component_start(bed, API_SERVER, &command);
}

void controller_manager_launch(struct testbed *bed)
{
    struct strings command = {0};
    command_add(&command, "%s/kube-controller-manager", bed->kube_bin);
    command_add(&command, "--kubeconfig=%s", testbed_kubeconfig(bed, ADMIN, NULL));
    command_add(&command, "--controllers=%s", CONTROLLERS);
    command_add(&command, "--flex-volume-plugin-dir=%s", folder_path(bed->folder, "plugins"));
    command_add_all(&command, WORDS("--secure-port=0", "--leader-elect=false",
                                    "--use-service-account-credentials"));
    /*
     * A pod that is created twice, as a controller with a stale cache may try, stays charged twice
     * until the next recount. By default that is five minutes away.
     */
    if (bed->options.with_operators)
        command_add(&command, "--resource-quota-sync-period=5s");
    if (!bed->options.stock_rate_limits) {
        command_add(&command, "--kube-api-qps=%d", LIFTED_QPS);
        command_add(&command, "--kube-api-burst=%d", LIFTED_BURST);
        command_add(&command, "--concurrent-job-syncs=%d", LIFTED_JOB_WORKERS);
    }
    component_start(bed, CONTROLLER_MANAGER, &command);
}

static json_t *read_scheduler_config(const char *path, struct error *error)
{
    if (!path)
        return json_pack("{ss ss}", "apiVersion", "kubescheduler.config.k8s.io/v1", "kind",
                         "KubeSchedulerConfiguration");
    json_t *documents = yaml_read_file(path, error);
    json_t *config = json_incref(json_array_get(documents, 0));
    if (documents && !config)
        error_format(error, "%s is empty", path);
    json_decref(documents);
    return config;
}

bool scheduler_launch(struct testbed *bed, struct error *error)
{
    json_t *config = read_scheduler_config(bed->options.scheduler_config, error);
    if (!config)
        return false;
    json_t *connection = json_pack("{ss}", "kubeconfig", testbed_kubeconfig(bed, ADMIN, NULL));
    if (!bed->options.stock_rate_limits)
        json_object_update_new(connection,
                               json_pack("{si si}", "qps", LIFTED_QPS, "burst", LIFTED_BURST));
    json_object_set_new(config, "clientConnection", connection);
    manifest_merge(config, "{leaderElection: {leaderElect: false}}");
    const char *path = folder_path(bed->folder, "scheduler.json");
    file_store_json(path, config);

    struct strings command = {0};
    command_add(&command, "%s/kube-scheduler", bed->kube_bin);
    command_add(&command, "--config=%s", path);
    command_add(&command, "--secure-port=0");
    component_start(bed, SCHEDULER, &command);
    return true;
}

static bool open_clients(struct testbed *bed, struct patience *patience, struct error *error)
{
    /* The API server writes its own certificate, and then this key. */
    const char *key = folder_path(bed->folder, "certificates/apiserver.key");
    while (access(key, F_OK) != 0)
        if (!testbed_keep_waiting(bed, patience, error))
            return false;
    for (enum user user = 0; user < USER_COUNT; user++) {
        bed->clients[user] = session_open(bed->loop, testbed_kubeconfig(bed, user, NULL), error);
        if (!bed->clients[user])
            return false;
    }
    return true;
}

bool api_server_await(struct testbed *bed, struct error *error)
{
    struct patience patience = {.what = "the API server", .limit = 3 * MINUTE};
    if (!bed->clients[ADMIN] && !open_clients(bed, &patience, error))
        return false;
    struct kube_request request = {.path = "/readyz", .ignore_reply = true};
    for (;;) {
        struct kube_response response = kube_call(bed->clients[ADMIN], &request);
        json_decref(response.body);
        if (kube_succeeded(&response))
            return true;
        if (!testbed_keep_waiting(bed, &patience, error))
            return FAIL_IN(error, "after \"%.200s\"", response.error.text);
    }
}

/* Waits until the probe has a pod that the scheduler has judged, or until it has no pod. */
static bool await_probe(struct testbed *bed, bool present, struct error *error)
{
    struct patience patience = {.what = "the Job controller and the scheduler"};
    struct target pods = {"Pod", "kube-system", NULL, "?labelSelector=job-name%3Dprobe"};
    do {
        json_t *list = session_get(bed->clients[ADMIN], pods);
        const json_t *pod = json_array_get(field(list, "items"), 0);
        bool done = present ? field(pod, "status.conditions") != NULL : list && !pod;
        json_decref(list);
        if (done)
            return true;
    } while (testbed_keep_waiting(bed, &patience, error));
    return false;
}

bool controllers_await(struct testbed *bed, struct error *error)
{
    struct work_plan probe = {.name = "probe",
                              .ns = "kube-system",
                              .unqueued = true,
                              .pod_spec = "{nodeSelector: {testbed/node: none}}"};
    struct target job = {.kind = "Job", .ns = probe.ns, .name = probe.name};
    struct kube_client *admin = bed->clients[ADMIN];
    return session_create(admin, manifest_job(&probe), error) && await_probe(bed, true, error) &&
           session_write(admin, KUBE_DELETE, job, delete_at_once(), error) &&
           await_probe(bed, false, error);
}
