#include "tests/bench/fleet.h"

#include "tests/bench/flood.h"

#define DIGEST "9f2c4e6a8b0d1f3a5c7e9b2d4f6a8c0e1b3d5f7a9c2e4b6d8f0a1c3e5b7d9f24"

enum {
    IMAGES_PER_NODE = 50, /* the most that a kubelet reports */
    VARIABLES_PER_CONTAINER = 12,
    PODS_PER_DEPLOYMENT = 20,
};

static const char *const container_names[] = {"server", "proxy"};

static json_t *time_in_round(int round)
{
    return json_sprintf("2025-01-01T00:%02d:00Z", round % 60);
}

static json_t *node_conditions(int round)
{
    json_t *conditions = json_array();
    for (const char *const *type = WORDS("MemoryPressure", "DiskPressure", "PIDPressure", "Ready");
         *type; type++)
        json_array_append_new(conditions,
                              json_pack("{ss ss so so ss ss}", "type", *type, "status",
                                        type[1] ? "False" : "True", "lastHeartbeatTime",
                                        time_in_round(round), "lastTransitionTime",
                                        time_in_round(0), "reason", "KubeletIsWell", "message",
                                        "the kubelet has all that it needs"));
    return conditions;
}

static json_t *node_images(void)
{
    json_t *images = json_array();
    for (int i = 0; i < IMAGES_PER_NODE; i++)
        json_array_append_new(images,
                              json_pack("{s[oo] si}", "names",
                                        json_sprintf("example.com/team/image-%d@sha256:" DIGEST, i),
                                        json_sprintf("example.com/team/image-%d:v1.2.3", i),
                                        "sizeBytes", 100000000 + i));
    return images;
}

static json_t *heartbeat(const struct flood *flood, struct target node, int index)
{
    (void)node, (void)index;
    return json_pack("{s{so so*}}", "status", "conditions", node_conditions(flood->round), "images",
                     flood->round ? NULL : node_images());
}

void fleet_send_heartbeats(struct trial *trial, int round)
{
    flood_run((struct flood){"Node", "node", trial->nodes, .is_status = true, .body = heartbeat,
                             .round = round, .trial = trial});
}

static json_t *container(const char *name, int deployment)
{
    json_t *object = manifest_parse(
        "{image: 'example.com/team/server:v1.2.3', args: [--listen=:8080, --log-level=info],"
        " ports: [{name: http, containerPort: 8080}],"
        " resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 1Gi}},"
        " readinessProbe: {httpGet: {path: /ready, port: 8080}},"
        " livenessProbe: {httpGet: {path: /alive, port: 8080}},"
        " securityContext: {runAsNonRoot: true, capabilities: {drop: [ALL]}},"
        " volumeMounts: [{name: settings, mountPath: /etc/server}, {name: scratch, mountPath: "
        "/tmp},"
        "   {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount}]}");
    json_t *variables = json_array();
    for (int i = 0; i < VARIABLES_PER_CONTAINER; i++)
        json_array_append_new(variables,
                              json_pack("{so so}", "name", json_sprintf("SERVICE_%d_ADDRESS", i),
                                        "value", json_sprintf("app-%d.example.com", deployment)));
    json_object_update_new(object, json_pack("{ss so}", "name", name, "env", variables));
    return object;
}

static json_t *serving_pod(const struct flood *flood, struct target pod, int index)
{
    int deployment = index / PODS_PER_DEPLOYMENT;
    char *yaml = xasprintf(
        "{apiVersion: v1, kind: Pod,"
        " metadata: {name: %s, labels: {app: app-%d, tier: backend, pod-template-hash: 7c9d8b6f5},"
        "   annotations: {example.com/scrape: 'true', example.com/checksum: " DIGEST "}},"
        " spec: {nodeName: node-%d, volumes: [{name: settings, configMap: {name: settings}},"
        "   {name: scratch, emptyDir: {}},"
        "   {name: token, projected: {sources: [{configMap: {name: kube-root-ca.crt}},"
        "     {downwardAPI: {items: [{path: ns, fieldRef: {fieldPath: "
        "metadata.namespace}}]}}]}}]}}",
        pod.name, deployment, index % flood->trial->nodes);
    json_t *object = manifest_parse(yaml);
    json_object_set_new(json_object_get(object, "spec"), "containers",
                        json_pack("[oo]", container(container_names[0], deployment),
                                  container(container_names[1], deployment)));
    free(yaml);
    return object;
}

static json_t *running_status(const struct flood *flood, struct target pod, int index)
{
    (void)pod, (void)index;
    json_t *conditions = json_array();
    for (const char *const *type = WORDS("PodReadyToStartContainers", "Initialized", "Ready",
                                         "ContainersReady", "PodScheduled");
         *type; type++)
        json_array_append_new(conditions, json_pack("{ss ss so}", "type", *type, "status", "True",
                                                    "lastTransitionTime", time_in_round(0)));
    json_t *containers = json_array();
    for (size_t i = 0; i < COUNT_OF(container_names); i++)
        json_array_append_new(
            containers, json_pack("{ss sb sb si ss ss ss s{s{so}}}", "name", container_names[i],
                                  "ready", true, "started", true, "restartCount", flood->round,
                                  "image", "example.com/team/server:v1.2.3", "imageID",
                                  "example.com/team/server@sha256:" DIGEST, "containerID",
                                  "containerd://" DIGEST, "state", "running", "startedAt",
                                  time_in_round(flood->round)));
    return json_pack("{s{ss so so so}}", "status", "phase", "Running", "startTime",
                     time_in_round(0), "conditions", conditions, "containerStatuses", containers);
}

void fleet_restart_pods(struct trial *trial, int count, int round)
{
    flood_run((struct flood){"Pod", "server", count, .is_status = true, .body = running_status,
                             .round = round, .trial = trial});
}

void fleet_add_pods(struct trial *trial, int count)
{
    flood_run((struct flood){"Pod", "server", count, .body = serving_pod, .trial = trial});
    fleet_restart_pods(trial, count, 0);
}

static double bytes_of(struct trial *trial, struct target target)
{
    json_t *object = session_get(testbed_client(trial->bed, ADMIN), target);
    trial_require(trial, object || FAIL(&trial->error, "cannot get %s", target.name));
    size_t bytes = json_dumpb(object, NULL, 0, JSON_COMPACT);
    json_decref(object);
    return (double)bytes;
}

double fleet_pod_bytes(struct trial *trial)
{
    return bytes_of(trial, TARGET("Pod", .ns = BENCH_NAMESPACE, .name = "server-0"));
}

double fleet_node_bytes(struct trial *trial)
{
    return bytes_of(trial, TARGET("Node", .name = "node-0"));
}
