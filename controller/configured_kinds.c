#include "controller/configured_kinds.h"

#include "base/clock.h"
#include "base/log.h"
#include "kube/json.h"
#include "kube/kinds/description.h"
#include "kube/names.h"
#include "kube/watch.h"

#define IN_OUR_NAMESPACE "/api/v1/namespaces/" MUSTER_NAMESPACE

struct configured_kinds {
    struct kube_client *client;
    struct kube_watch *watch;
    void (*known)(void *context);
    void *context;
};

/* Also as an Event, which `kubectl describe` shows to whoever has just made the mistake. */
static void report(const struct configured_kinds *kinds, const json_t *config_map,
                   const char *problem)
{
    log_error("ConfigMap " KINDS_CONFIG_MAP ": %s", problem);
    struct time_text time = instant_format(clock_now());
    json_t *subject = json_pack("{ss ss ss ss ss*}", "apiVersion", "v1", "kind", "ConfigMap",
                                "namespace", MUSTER_NAMESPACE, "name", KINDS_CONFIG_MAP, "uid",
                                field_text(config_map, "metadata.uid"));
    json_t *event =
        json_pack("{s{ss} so ss ss ss s{ss} ss}", "metadata", "generateName", KINDS_CONFIG_MAP "-",
                  "involvedObject", subject, "reason", "BadDescription", "type", "Warning",
                  "message", problem, "source", "component", "muster", "lastTimestamp", time.text);
    kube_send(kinds->client,
              &(struct kube_request){
                  .verb = KUBE_CREATE, .path = IN_OUR_NAMESPACE "/events", .body = event},
              NULL, NULL);
    json_decref(event);
}

static void announce(void *context)
{
    const struct configured_kinds *kinds = context;
    if (kube_watch_is_current(kinds->watch))
        kinds->known(kinds->context);
}

static void on_put(const json_t *config_map, void *context)
{
    const json_t *data = field(config_map, "data");
    const json_t *text = json_object_get(data, KINDS_CONFIG_KEY);
    struct error error;
    if (!text && json_object_size(data))
        report(context, config_map, "the descriptions must be under the key " KINDS_CONFIG_KEY);
    else if (text &&
             !workload_kinds_configure(json_string_value(text), json_string_length(text), &error))
        report(context, config_map, error.text);
    announce(context);
}

struct configured_kinds *configured_kinds_start(struct kube_client *client,
                                                void (*known)(void *context), void *context)
{
    struct configured_kinds *kinds = NEW(struct configured_kinds);
    *kinds = (struct configured_kinds){.client = client, .known = known, .context = context};
    kinds->watch = kube_watch_start(
        client, IN_OUR_NAMESPACE "/configmaps?fieldSelector=metadata.name%3D" KINDS_CONFIG_MAP,
        &(struct kube_listener){.put = on_put, .freshness_changed = announce, .context = kinds});
    return kinds;
}

void configured_kinds_stop(struct configured_kinds *kinds)
{
    if (!kinds)
        return;
    kube_watch_stop(kinds->watch);
    free(kinds);
}
