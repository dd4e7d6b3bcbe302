#include "cli/picture.h"

#include "cli/inventory.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/computed.h"
#include "kube/peers/collections.h"
#include "kube/scheduler_config.h"
#include "queue/cluster_events.h"
#include "queue/device_events.h"

const struct flag snapshot_flag = {"snapshot", "FILE...",
                                   "output of kubectl get, in place of a cluster",
                                   .completes = COMPLETE_FILES};
const struct flag scheduler_config_flag = {
    "scheduler-config", "FILE", "kube-scheduler's configuration", .completes = COMPLETE_FILES};
const struct flag peers_flag = {"peers", "LIST",
                                "read these systems' keys, as musterd --peers does",
                                .choices = CHOICES("kueue", "coscheduling", "volcano")};

enum {
    MOST_COMPLAINTS = 5,
    DEVICE_KINDS = 4,
};

struct loader {
    struct picture *picture;
    struct console *console;
    const struct feed *feed; /* the one that is being listed */
    size_t complaints;
    size_t device_kinds_read; /* in the whole cluster */
    bool sees_devices;
    struct text refused; /* the optional kinds that are served, but not to this user */
};

/* Whether there is no answer without this kind. */
static bool is_essential(const char *kind)
{
    return text_equal(kind, "Node") || text_equal(kind, "Pod");
}

/* Whether other namespaces' objects of this kind are of little use to the answer. */
static bool own_namespace_will_do(const struct feed *feed)
{
    const char *kind = feed_kind(feed);
    static const char *const kinds[] = {"ResourceQuota", "LimitRange", "PersistentVolumeClaim",
                                        "JobQueue"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (text_equal(kind, kinds[i]))
            return true;
    }
    return !is_essential(kind) && (feed_is_optional(feed) || workload_kind_find(kind, NULL));
}

static bool may_complain(struct loader *loader)
{
    return ++loader->complaints <= MOST_COMPLAINTS;
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    struct loader *loader = context;
    if (may_complain(loader))
        console_warn(loader->console, "%s %s%s%s cannot be read: %s", feed_kind(loader->feed),
                     identity->ns, *identity->ns ? "/" : "", identity->name, why);
}

static void on_object(const json_t *object, void *context)
{
    struct loader *loader = context;
    struct error error;
    if (feed_put(loader->feed, loader->picture->engine, object, &error))
        return;
    const char *ns = field_text(object, "metadata.namespace");
    struct kube_identity identity = {ns ? ns : "", field_text(object, "metadata.name"), ""};
    on_unreadable(&identity, error.text, loader);
}

/* `ns` is NULL for all. Returns the HTTP status, and explains any but a success. */
static int list_feed(struct loader *loader, const char *ns, struct error *error)
{
    char *path = feed_path(loader->feed);
    const char *plural = strrchr(path, '/') + 1;
    char *escaped = ns ? kube_escape(ns) : NULL;
    char *scoped =
        ns ? xasprintf("%.*snamespaces/%s/%s", (int)(plural - path), path, escaped, plural) : NULL;
    struct kube_listener listener = {
        .put = on_object, .unreadable = on_unreadable, .context = loader};
    struct kube_response response =
        kube_list(loader->picture->cluster.client, scoped ? scoped : path, &listener);
    if (response.status == 403 && !ns)
        error_format(error, "you lack the right to list %s in the whole cluster", plural);
    else if (!kube_succeeded(&response))
        cluster_explain(&response, &(struct right){"list", plural, ns}, error);
    free(scoped);
    free(escaped);
    free(path);
    return response.status;
}

/* A tenant is refused a collection whether or not it exists, but anyone may ask which do. */
static bool is_served(const struct loader *loader)
{
    char *path = feed_path(loader->feed);
    char *plural = strrchr(path, '/');
    *plural++ = '\0';
    struct kube_response response =
        kube_call(loader->picture->cluster.client, &(struct kube_request){KUBE_GET, .path = path});
    bool served = kube_succeeded(&response)
                      ? computed_find_named(field(response.body, "resources"), plural) != NULL
                      : response.status != 404;
    json_decref(response.body);
    free(path);
    return served;
}

static bool do_without_feed(struct loader *loader, int status, struct error *error)
{
    const char *kind = feed_kind(loader->feed);
    struct error refusal = *error;
    if (is_essential(kind))
        return FAIL(error,
                    "%.200s. `%s nodes` shows what is free. Or ask an administrator for the output "
                    "of `kubectl get nodes,pods -A -o json` and pass it to --snapshot, or submit "
                    "the Job and ask `%s why`",
                    refusal.text, loader->console->program, loader->console->program);
    strings_add(&loader->picture->unread, kind);
    /* Only a workload with claims misses these, and its answer then says so. */
    if (status == 403 && feed_is_about_devices(loader->feed))
        return true;
    if (status == 403 && feed_is_optional(loader->feed)) {
        text_separate(&loader->refused, ", ");
        text_add(&loader->refused, kind);
    } else {
        console_warn(loader->console, "%s, so the answer leaves them out", refusal.text);
    }
    return true;
}

static bool load_feed(struct loader *loader, const struct feed *feed, const struct strings *spaces,
                      struct error *error)
{
    loader->feed = feed;
    int status = list_feed(loader, NULL, error);
    if (status == 403 && feed_is_optional(feed) && !is_served(loader))
        return true;
    loader->device_kinds_read += status == 200 && feed_is_about_devices(feed);
    if (status == 403 && own_namespace_will_do(feed)) {
        status = 200;
        for (size_t i = 0; status == 200 && i < spaces->count; i++)
            status = list_feed(loader, spaces->items[i], error);
        /* It is served, so it is a kind of the whole cluster, which has no such path. */
        if (status == 404 && feed_is_optional(feed))
            status = 403;
    }
    /* One operator's broken conversion webhook must not take the whole answer away. */
    if (status == 403 || (status >= 500 && feed_is_optional(feed)))
        return do_without_feed(loader, status, error);
    return status == 200 || (status == 404 && !is_essential(feed_kind(feed)));
}

static bool load_live(struct loader *loader, const struct strings *spaces, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < feed_count(); i++) {
        /* Those say nothing of where a new gang fits. */
        if (!text_equal(feed_kind(feed_at(i)), "ProvisioningRequest"))
            ok = load_feed(loader, feed_at(i), spaces, error);
    }
    for (size_t i = 0; ok && i < peer_collection_count(); i++) {
        if (loader->picture->peers.enabled[peer_collection_at(i)->peer])
            ok = load_feed(loader, feed_of_peer_collection(i), spaces, error);
    }
    if (ok && loader->refused.length)
        console_warn(loader->console,
                     "you lack the right to list these kinds, so the answer leaves them out: %s",
                     text_string(&loader->refused));
    text_free(&loader->refused);
    loader->sees_devices = loader->device_kinds_read == DEVICE_KINDS;
    return ok;
}

static const struct feed *feed_of(const struct picture *picture, const struct manifest *manifest)
{
    const char *version = field_text(manifest->object, "apiVersion");
    for (size_t i = 0; i < peer_collection_count(); i++) {
        const struct peer_collection *peer = peer_collection_at(i);
        if (picture->peers.enabled[peer->peer] && text_equal(peer->kind, manifest->kind) &&
            (text_equal(peer->api_version, version) ||
             (version && text_equal(peer->older_api_version, version))))
            return feed_of_peer_collection(i);
    }
    const struct feed *feed = feed_find(manifest->kind, version);
    return feed ? feed : feed_for_kind(manifest->kind);
}

static void load_manifest(struct loader *loader, const struct manifest *manifest,
                          struct strings *kinds)
{
    const struct feed *feed = feed_of(loader->picture, manifest);
    if (!strings_contain(kinds, manifest->kind)) {
        strings_add(kinds, manifest->kind);
        if (!feed)
            console_warn(loader->console, "skipped the snapshot's objects of kind %s",
                         manifest->kind);
    }
    struct error complaint;
    if (feed && !feed_put(feed, loader->picture->engine, manifest->object, &complaint) &&
        may_complain(loader)) {
        manifest_locate(manifest, &complaint);
        console_warn(loader->console, "%s", complaint.text);
    }
}

static bool load_snapshot(struct loader *loader, const struct arguments *arguments,
                          struct error *error)
{
    struct manifests manifests = {0};
    struct strings kinds = {0};
    bool ok = drafts_read(&manifests, arguments, &snapshot_flag, error);
    drafts_keep_companions(&manifests, loader->picture->ns);
    for (size_t i = 0; ok && i < manifests.count; i++)
        load_manifest(loader, &manifests.items[i], &kinds);
    manifests_free(&manifests);
    for (size_t i = 0; i < feed_count(); i++) {
        if (!feed_is_optional(feed_at(i)) && !strings_contain(&kinds, feed_kind(feed_at(i))))
            strings_add(&loader->picture->unread, feed_kind(feed_at(i)));
    }
    ok = ok && (strings_contain(&kinds, "Node") ||
                FAIL(error, "the snapshot holds no Node; make one with `kubectl get nodes,pods -A "
                            "-o json`"));
    if (ok && !strings_contain(&kinds, "Pod"))
        console_warn(loader->console, "the snapshot holds no Pod, so every node counts as empty");
    loader->sees_devices =
        strings_contain(&kinds, "DeviceClass") && strings_contain(&kinds, "ResourceSlice");
    strings_free(&kinds);
    return ok;
}

static bool reads_input_twice(const struct arguments *arguments)
{
    size_t readers = 0;
    ARRAY_EACH (option, &arguments->options)
        readers += text_equal(option->value, "-");
    return readers > 1;
}

static bool load_scheduler_config(struct engine *engine, const char *path, struct error *error)
{
    struct scheduler_config config;
    if (!scheduler_config_read(path, &config, error))
        return false;
    engine_set_scheduler_config(engine, &config);
    return true;
}

bool picture_open(struct picture *picture, const struct arguments *arguments, struct error *error)
{
    struct engine_config config = engine_default_config();
    *picture = (struct picture){.engine = engine_create(&config)};
    if (reads_input_twice(arguments))
        return FAIL(error, "only one file can come from standard input");
    if (arguments->all_namespaces)
        return FAIL(error, "a pod goes into one namespace: use -n, not -A");
    const char *scheduler_config = arguments_value(arguments, &scheduler_config_flag);
    if (scheduler_config && !load_scheduler_config(picture->engine, scheduler_config, error))
        return false;
    const char *peers = arguments_value(arguments, &peers_flag);
    if (peers && !peers_parse(peers, &picture->peers, error))
        return FAIL_IN(error, "--peers");
    if (!arguments_value(arguments, &snapshot_flag)) {
        if (!cluster_open(&picture->cluster, arguments, error))
            return false;
        inventory_register_kinds(&picture->cluster);
    }
    picture->ns = arguments->ns ? arguments->ns : picture->cluster.ns;
    if (!picture->ns)
        picture->ns = "default";
    return drafts_configure_kinds(arguments, error);
}

bool picture_load(struct picture *picture, const struct arguments *arguments,
                  const struct strings *spaces, struct console *console, struct error *error)
{
    struct loader loader = {.picture = picture, .console = console};
    bool ok = picture->cluster.client ? load_live(&loader, spaces, error)
                                      : load_snapshot(&loader, arguments, error);
    engine_set_devices_unseen(picture->engine, !loader.sees_devices);
    if (loader.complaints > MOST_COMPLAINTS)
        console_warn(console, "%zu more objects cannot be read",
                     loader.complaints - MOST_COMPLAINTS);
    return ok;
}

void picture_close(struct picture *picture)
{
    cluster_close(&picture->cluster);
    engine_destroy(picture->engine);
    strings_free(&picture->unread);
    companions_clear();
}
