#include "controller/webhook/registration.h"

#include <curl/curl.h>

#include "base/base64.h"
#include "base/text.h"
#include "controller/webhook/names.h"
#include "kube/json.h"

#define SERVICE_HOST WEBHOOK_SERVICE "." MUSTER_NAMESPACE ".svc"
#define HOW_TO_INSTALL "`kubectl apply -k deploy` installs it"

/* The API server's own conditions for a webhook's URL. */
static bool add_url_host(const char *url, struct strings *hosts)
{
    if (!text_starts_with(url, "https://") || text_starts_with(url, "https:///") ||
        strpbrk(url, "@?# "))
        return false;
    CURLU *parsed = curl_url();
    char *host = NULL;
    bool valid = curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK &&
                 curl_url_get(parsed, CURLUPART_HOST, &host, 0) == CURLUE_OK;
    if (valid) {
        const char *bare = host + (host[0] == '[');
        ARRAY_PUSH(hosts, xstrndup(bare, strcspn(bare, "]")));
    }
    curl_free(host);
    curl_url_cleanup(parsed);
    return valid;
}

bool registration_hosts(const char *url, struct strings *hosts, struct error *error)
{
    strings_add(hosts, SERVICE_HOST);
    strings_add(hosts, SERVICE_HOST ".cluster.local");
    return !url || add_url_host(url, hosts) ||
           FAIL(error, "the URL must be https://HOST[:PORT][/PATH], with no user, query or "
                       "fragment");
}

static char *decode_entry(const json_t *secret, const char *key)
{
    const char *encoded = json_string_value(json_object_get(field(secret, "data"), key));
    size_t length;
    return encoded ? base64_decode(encoded, &length) : NULL;
}

static json_t *encode(const char *text)
{
    char *encoded = base64_encode(text, strlen(text));
    json_t *value = json_string(encoded);
    free(encoded);
    return value;
}

struct certificate registration_read_secret(const json_t *secret)
{
    return (struct certificate){
        .authorities = decode_entry(secret, "ca.crt"),
        .serving = decode_entry(secret, "tls.crt"),
        .key = decode_entry(secret, "tls.key"),
    };
}

json_t *registration_secret(const struct certificate *certificate, const json_t *existing)
{
    json_t *metadata = json_pack("{ss ss* s{ss}}", "name", WEBHOOK_SECRET, "resourceVersion",
                                 field_text(existing, "metadata.resourceVersion"), "labels",
                                 "app.kubernetes.io/name", "muster");
    json_t *data = json_pack("{so so so}", "ca.crt", encode(certificate->authorities), "tls.crt",
                             encode(certificate->serving), "tls.key", encode(certificate->key));
    return json_pack("{ss ss so so}", "apiVersion", "v1", "kind", "Secret", "metadata", metadata,
                     "data", data);
}

static bool has_entry(const json_t *configuration, const char *name)
{
    const json_t *entries = field(configuration, "webhooks");
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (field_is(json_array_get(entries, i), "name", name))
            return true;
    return false;
}

bool registration_is_installed(const json_t *configuration, struct error *error)
{
    static const char *const entries[] = {"create.muster.dev", "update.muster.dev",
                                          "probe.muster.dev"};
    if (!configuration)
        return FAIL(error, "there is no MutatingWebhookConfiguration " WEBHOOK_CONFIGURATION
                           "; " HOW_TO_INSTALL);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (!has_entry(configuration, entries[i]))
            return FAIL(error, "the webhook configuration lacks the entry %s; " HOW_TO_INSTALL,
                        entries[i]);
    return true;
}

/* As a patch, in which null removes the way of calling that is not used. */
static json_t *wanted_client_config(const char *authorities, const char *url)
{
    json_t *service = url ? json_null()
                          : json_pack("{ss ss si}", "namespace", MUSTER_NAMESPACE, "name",
                                      WEBHOOK_SERVICE, "port", 443);
    return json_pack("{so ss? so}", "caBundle", encode(authorities), "url", url, "service",
                     service);
}

static bool client_config_is(const json_t *entry, const json_t *wanted)
{
    static const char *const paths[] = {"caBundle", "url", "service.namespace", "service.name",
                                        "service.port"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const json_t *value = field(field(entry, "clientConfig"), paths[i]);
        if (field(wanted, paths[i]) && !json_equal(value, field(wanted, paths[i])))
            return false;
    }
    return true;
}

json_t *registration_repair(const json_t *configuration, const char *authorities, const char *url)
{
    json_t *wanted = wanted_client_config(authorities, url);
    json_t *repaired = json_array();
    bool drifted = false;
    size_t index;
    json_t *entry;
    json_array_foreach (field(configuration, "webhooks"), index, entry) {
        drifted = drifted || !client_config_is(entry, wanted);
        json_array_append_new(repaired, json_pack("{ss sO}", "name", field_text(entry, "name"),
                                                  "clientConfig", wanted));
    }
    json_t *patch = NULL;
    if (drifted)
        patch =
            json_pack("{s{ss*} sO}", "metadata", "resourceVersion",
                      field_text(configuration, "metadata.resourceVersion"), "webhooks", repaired);
    json_decref(repaired);
    json_decref(wanted);
    return patch;
}

json_t *registration_probe(void)
{
    return json_pack("{ss ss s{ss s{ss}} s{ss ss ss}}", "apiVersion", "v1", "kind", "Event",
                     "metadata", "name", "muster-webhook-probe", "labels", WEBHOOK_PROBE, "true",
                     "involvedObject", "kind", "Service", "namespace", MUSTER_NAMESPACE, "name",
                     WEBHOOK_SERVICE);
}

bool registration_probe_was_answered(const json_t *event)
{
    return object_annotation(event, WEBHOOK_PROBE);
}
