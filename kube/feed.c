#include "kube/feed.h"

#include "kube/decode/decode.h"
#include "kube/decode/parts.h"
#include "kube/decode/policy.h"
#include "kube/decode/queue_config.h"
#include "kube/decode/storage.h"
#include "kube/device_feed.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/pod.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/peers/collections.h"
#include "kube/provisioning.h"
#include "kube/workload_feed.h"
#include "queue/cluster_events.h"
#include "queue/config_events.h"

struct feed {
    const char *kind;
    const char *api_version;
    const char *plural;
    /* NULL for workloads and their companions. */
    bool (*put)(struct engine *engine, const json_t *object, struct error *error);
    void (*remove)(struct engine *engine, const struct kube_identity *identity);
    bool holds_companions;
    bool is_optional;
    bool has_no_definition; /* it is optional only because older releases lack it */
    const char *older_api_version;
};

static bool put_node(struct engine *engine, const json_t *object, struct error *error)
{
    struct node_info node;
    bool whole = decode_node(object, &node, error);
    engine_put_node(engine, &node);
    return whole;
}

static void remove_node(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_node(engine, identity->name);
}

static bool put_pod(struct engine *engine, const json_t *object, struct error *error)
{
    struct pod_info pod;
    bool whole = decode_pod(object, &pod, error);
    engine_put_pod(engine, &pod);
    struct error second;
    return workload_feed_put(&pod_kind, engine, object, whole ? error : &second) && whole;
}

static void remove_pod(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_pod(engine, identity->uid);
}

static bool put_quota(struct engine *engine, const json_t *object, struct error *error)
{
    struct resource_quota quota;
    bool whole = decode_resource_quota(object, &quota, error);
    engine_put_quota(engine, &quota);
    return whole;
}

static void remove_quota(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_quota(engine, identity->ns, identity->name);
}

static bool put_limit_range(struct engine *engine, const json_t *object, struct error *error)
{
    struct limit_range range;
    bool whole = decode_limit_range(object, &range, error);
    engine_put_limit_range(engine, &range);
    return whole;
}

static void remove_limit_range(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_limit_range(engine, identity->ns, identity->name);
}

static bool put_priority_class(struct engine *engine, const json_t *object, struct error *error)
{
    struct priority_class priority;
    bool whole = decode_priority_class(object, &priority, error);
    engine_put_priority_class(engine, &priority);
    return whole;
}

static void remove_priority_class(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_priority_class(engine, identity->name);
}

static bool put_runtime_class(struct engine *engine, const json_t *object, struct error *error)
{
    struct runtime_class runtime;
    bool whole = decode_runtime_class(object, &runtime, error);
    engine_put_runtime_class(engine, &runtime);
    return whole;
}

static void remove_runtime_class(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_runtime_class(engine, identity->name);
}

static bool put_namespace(struct engine *engine, const json_t *object, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    char *name = decode_name(&root);
    struct labels labels = decode_labels(&root, "metadata.labels");
    engine_put_namespace(engine, name, &labels);
    free(name);
    return cursor_ok(&root);
}

static void remove_namespace(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_namespace(engine, identity->name);
}

static bool put_daemon_set(struct engine *engine, const json_t *object, struct error *error)
{
    struct daemon_set set;
    bool whole = decode_daemon_set(object, &set, error);
    engine_put_daemon_set(engine, &set);
    return whole;
}

static void remove_daemon_set(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_daemon_set(engine, identity->ns, identity->name);
}

static bool put_volume_claim(struct engine *engine, const json_t *object, struct error *error)
{
    struct volume_claim claim;
    bool whole = decode_volume_claim(object, &claim, error);
    engine_put_volume_claim(engine, &claim);
    return whole;
}

static void remove_volume_claim(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_volume_claim(engine, identity->ns, identity->name);
}

static bool put_volume(struct engine *engine, const json_t *object, struct error *error)
{
    struct volume volume;
    bool whole = decode_volume(object, &volume, error);
    engine_put_volume(engine, &volume);
    return whole;
}

static void remove_volume(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_volume(engine, identity->name);
}

static bool put_storage_class(struct engine *engine, const json_t *object, struct error *error)
{
    struct storage_class storage_class;
    bool whole = decode_storage_class(object, &storage_class, error);
    engine_put_storage_class(engine, &storage_class);
    return whole;
}

static void remove_storage_class(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_storage_class(engine, identity->name);
}

static bool put_csi_node(struct engine *engine, const json_t *object, struct error *error)
{
    struct csi_node node;
    bool whole = decode_csi_node(object, &node, error);
    engine_put_csi_node(engine, &node);
    return whole;
}

static void remove_csi_node(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_csi_node(engine, identity->name);
}

static bool put_csi_driver(struct engine *engine, const json_t *object, struct error *error)
{
    struct csi_driver driver;
    bool whole = decode_csi_driver(object, &driver, error);
    engine_put_csi_driver(engine, &driver);
    return whole;
}

static void remove_csi_driver(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_csi_driver(engine, identity->name);
}

static bool put_policy(struct engine *engine, const json_t *object, struct error *error)
{
    struct queue_policy policy;
    bool whole = decode_queue_policy(object, &policy, error);
    engine_put_policy(engine, &policy);
    return whole;
}

static void remove_policy(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_policy(engine, identity->ns);
}

static bool put_config(struct engine *engine, const json_t *object, struct error *error)
{
    struct queue_config config;
    bool whole = decode_queue_config(object, &config, error);
    engine_put_config(engine, &config);
    return whole;
}

static void remove_config(struct engine *engine, const struct kube_identity *identity)
{
    (void)identity;
    engine_remove_config(engine);
}

static bool put_disruption_budget(struct engine *engine, const json_t *object, struct error *error)
{
    struct disruption_budget budget;
    bool whole = decode_disruption_budget(object, &budget, error);
    engine_put_disruption_budget(engine, &budget);
    return whole;
}

static void remove_disruption_budget(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_disruption_budget(engine, identity->ns, identity->name);
}

#define DEVICE_FEED(kind, plural, noun)                                                            \
    {                                                                                              \
        kind, DEVICES_API_VERSION, plural, .put = device_feed_put_##noun,                          \
                                           .remove = device_feed_remove_##noun,                    \
                                           .is_optional = true, .has_no_definition = true          \
    }

static const struct feed built_in[] = {
    {"Node", "v1", "nodes", .put = put_node, .remove = remove_node},
    {"Pod", "v1", "pods", .put = put_pod, .remove = remove_pod},
    {"ResourceQuota", "v1", "resourcequotas", .put = put_quota, .remove = remove_quota},
    {"LimitRange", "v1", "limitranges", .put = put_limit_range, .remove = remove_limit_range},
    {"PriorityClass", "scheduling.k8s.io/v1", "priorityclasses", .put = put_priority_class,
     .remove = remove_priority_class},
    {"RuntimeClass", "node.k8s.io/v1", "runtimeclasses", .put = put_runtime_class,
     .remove = remove_runtime_class},
    {"Namespace", "v1", "namespaces", .put = put_namespace, .remove = remove_namespace},
    {"DaemonSet", "apps/v1", "daemonsets", .put = put_daemon_set, .remove = remove_daemon_set},
    {"PersistentVolumeClaim", "v1", "persistentvolumeclaims", .put = put_volume_claim,
     .remove = remove_volume_claim},
    {"PersistentVolume", "v1", "persistentvolumes", .put = put_volume, .remove = remove_volume},
    {"StorageClass", "storage.k8s.io/v1", "storageclasses", .put = put_storage_class,
     .remove = remove_storage_class},
    {"CSINode", "storage.k8s.io/v1", "csinodes", .put = put_csi_node, .remove = remove_csi_node},
    {"CSIDriver", "storage.k8s.io/v1", "csidrivers", .put = put_csi_driver,
     .remove = remove_csi_driver},
    {"JobQueue", JOBQUEUE_API_VERSION, "jobqueues", .put = put_policy, .remove = remove_policy},
    {QUEUE_CONFIG_KIND, JOBQUEUE_API_VERSION, QUEUE_CONFIG_PLURAL, .put = put_config,
     .remove = remove_config},
    {"PodDisruptionBudget", "policy/v1", "poddisruptionbudgets", .put = put_disruption_budget,
     .remove = remove_disruption_budget},
    DEVICE_FEED("DeviceClass", "deviceclasses", class),
    DEVICE_FEED("ResourceSlice", "resourceslices", slice),
    DEVICE_FEED("ResourceClaimTemplate", "resourceclaimtemplates", template),
    DEVICE_FEED("ResourceClaim", "resourceclaims", claim),
    {"ProvisioningRequest", PROVISIONING_API_VERSION, "provisioningrequests",
     .put = provisioning_put, .remove = provisioning_remove, .is_optional = true},
};

struct feeds {
    ARRAY_FIELDS(const struct feed *);
};

static const struct feed *find_feed(const struct feeds *feeds, const char *kind,
                                    const char *api_version)
{
    ARRAY_EACH (feed, feeds) {
        if (text_equal((*feed)->kind, kind) &&
            (!api_version || text_equal((*feed)->api_version, api_version)))
            return *feed;
    }
    return NULL;
}

static void add_feed(struct feeds *feeds, const struct feed *feed)
{
    if (find_feed(feeds, feed->kind, feed->api_version))
        return;
    struct feed *kept = NEW(struct feed);
    *kept = *feed;
    ARRAY_PUSH(feeds, kept);
}

static void add_feeds_of(struct feeds *feeds, const struct workload_kind *kind)
{
    for (const struct companion_kind *other = kind->companions; other && other->name; other++)
        add_feed(feeds, &(struct feed){other->name, other->api_version, other->plural,
                                       .holds_companions = true, .is_optional = true});
    add_feed(feeds, &(struct feed){kind->name, kind->api_version, kind->plural,
                                   .is_optional = kind->is_custom});
}

/* Brought up to date on each use, since kinds may be configured at any time. */
static const struct feeds *all_feeds(void)
{
    static struct feeds feeds;
    static size_t kinds_seen;
    while (feeds.count < COUNT_OF(built_in))
        ARRAY_PUSH(&feeds, &built_in[feeds.count]);
    while (kinds_seen < workload_kind_count())
        add_feeds_of(&feeds, workload_kind_at(kinds_seen++));
    return &feeds;
}

size_t feed_count(void)
{
    return all_feeds()->count;
}

const struct feed *feed_at(size_t index)
{
    return all_feeds()->items[index];
}

const struct feed *feed_find(const char *kind, const char *api_version)
{
    return find_feed(all_feeds(), kind, api_version);
}

const struct feed *feed_for_kind(const char *kind)
{
    return feed_find(kind, NULL);
}

const struct feed *feed_of_peer_collection(size_t index)
{
    static struct feeds feeds;
    while (feeds.count <= index) {
        const struct peer_collection *peer = peer_collection_at(feeds.count);
        add_feed(&feeds, &(struct feed){peer->kind, peer->api_version, peer->plural, peer->put,
                                        peer->remove, .is_optional = true,
                                        .older_api_version = peer->older_api_version});
    }
    return feeds.items[index];
}

const struct workload_kind *feed_workload_kind(const struct feed *feed)
{
    return feed->put ? NULL : workload_kind_find(feed->kind, feed->api_version);
}

bool feed_depends_on(const struct feed *feed, const struct feed *other)
{
    const struct workload_kind *kind = other->holds_companions ? feed_workload_kind(feed) : NULL;
    for (const struct companion_kind *each = kind ? kind->companions : NULL; each && each->name;
         each++) {
        if (text_equal(each->name, other->kind))
            return true;
    }
    return false;
}

bool feed_is_optional(const struct feed *feed)
{
    return feed->is_optional;
}

bool feed_is_about_devices(const struct feed *feed)
{
    return text_equal(feed->api_version, DEVICES_API_VERSION);
}

char *feed_definition_name(const struct feed *feed)
{
    if (feed->has_no_definition)
        return NULL;
    return xasprintf("%s.%.*s", feed->plural, (int)strcspn(feed->api_version, "/"),
                     feed->api_version);
}

const char *feed_kind(const struct feed *feed)
{
    return feed->kind;
}

char *feed_path(const struct feed *feed)
{
    return kube_path(feed->api_version, NULL, feed->plural, NULL);
}

char *feed_older_path(const struct feed *feed)
{
    return feed->older_api_version ? kube_path(feed->older_api_version, NULL, feed->plural, NULL)
                                   : NULL;
}

bool feed_put(const struct feed *feed, struct engine *engine, const json_t *object,
              struct error *error)
{
    if (feed->holds_companions) {
        companions_put(feed->kind, object);
        return true;
    }
    return feed->put ? feed->put(engine, object, error)
                     : workload_feed_put(feed_workload_kind(feed), engine, object, error);
}

void feed_remove(const struct feed *feed, struct engine *engine,
                 const struct kube_identity *identity, const json_t *last)
{
    const struct workload_kind *kind = feed->put == put_pod ? &pod_kind : feed_workload_kind(feed);
    if (kind)
        workload_feed_remove(kind, engine, identity->uid, last);
    if (feed->remove)
        feed->remove(engine, identity);
    if (feed->holds_companions)
        companions_remove(feed->kind, identity->ns, identity->name);
}
