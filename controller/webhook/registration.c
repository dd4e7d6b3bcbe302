#include "controller/webhook/registration.h"

#include <curl/curl.h>

#include "base/base64.h"
#include "base/text.h"
#include "controller/webhook/entries.h"
#include "controller/webhook/names.h"
#include "kube/json.h"

#define SERVICE_HOST WEBHOOK_SERVICE "." MUSTER_NAMESPACE ".svc"
#define HOW_TO_INSTALL "apply Muster's manifests again"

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

static char *decode_entry(const json_t *map, const char *key)
{
    const char *encoded = json_string_value(json_object_get(map, key));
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
        .authorities = decode_entry(field(secret, "data"), "ca.crt"),
        .serving = decode_entry(field(secret, "data"), "tls.crt"),
        .key = decode_entry(field(secret, "data"), "tls.key"),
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

bool registration_is_installed(const json_t *configuration, struct error *error)
{
    static const char *const entries[] = {ENTRY_CREATE, ENTRY_QUEUE_ALL, ENTRY_UPDATE, ENTRY_PROBE};
    if (!configuration)
        return FAIL(error, "there is no MutatingWebhookConfiguration " WEBHOOK_CONFIGURATION
                           "; " HOW_TO_INSTALL);
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (!list_find(field(configuration, "webhooks"), "name", entries[i]))
            return FAIL(error, "the webhook configuration lacks the entry %s; " HOW_TO_INSTALL,
                        entries[i]);
    return true;
}

void registration_add_services(const json_t *configuration, struct strings *hosts)
{
    const json_t *entries = field(configuration, "webhooks");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *service = field(json_array_get(entries, i), "clientConfig.service");
        const char *name = field_text(service, "name");
        const char *ns = field_text(service, "namespace");
        char *host = name && ns ? xasprintf("%s.%s.svc", name, ns) : NULL;
        if (host && !strings_contain(hosts, host))
            strings_add(hosts, host);
        free(host);
    }
}

static void add_bundle_of(struct text *bundle, const json_t *entry)
{
    char *pem = decode_entry(field(entry, "clientConfig"), "caBundle");
    bundle_add(bundle, pem);
    free(pem);
}

bool registration_trusts(const json_t *configuration, const struct certificate *certificate)
{
    const json_t *entries = field(configuration, "webhooks");
    char *signer = certificate_signer(certificate);
    bool trusts = true;
    for (size_t i = 0; trusts && i < json_array_size(entries); i++) {
        struct text bundle = {0};
        add_bundle_of(&bundle, json_array_get(entries, i));
        trusts = strstr(text_string(&bundle), signer) != NULL;
        text_free(&bundle);
    }
    free(signer);
    return trusts;
}

static void add_signer_of(struct text *bundle, const struct certificate *certificate)
{
    char *signer = certificate_signer(certificate);
    bundle_add(bundle, signer);
    free(signer);
}

char *registration_bundle(const json_t *configuration, const struct certificate *stored,
                          const struct certificate *served, bool settled)
{
    const json_t *entries = field(configuration, "webhooks");
    struct text bundle = {0};
    for (size_t i = 0; !settled && i < json_array_size(entries); i++)
        add_bundle_of(&bundle, json_array_get(entries, i));
    /* Only then, or we would bring back the CA that a replica which has run for longer retired. */
    if (!settled && !registration_trusts(configuration, stored))
        bundle_add(&bundle, stored->authorities);
    add_signer_of(&bundle, stored);
    add_signer_of(&bundle, served);
    return text_take(&bundle);
}

static json_t *wanted_address(const json_t *entry, const char *url)
{
    const char *path = strstr(field_text(entry, "name"), ENTRY_QUEUE_ALL) ? QUEUE_ALL_PATH : NULL;
    const json_t *service = field(entry, "clientConfig.service");
    if (!url)
        return json_pack("{s{ss ss sI ss*}}", "service", "namespace",
                         service ? field_text(service, "namespace") : MUSTER_NAMESPACE, "name",
                         service ? field_text(service, "name") : WEBHOOK_SERVICE, "port",
                         (json_int_t)field_integer(service, "port", 443), "path", path);
    size_t length = strlen(url);
    if (path && url[length - 1] == '/')
        length--;
    return json_pack("{ss%+}", "url", url, length, path ? path : "");
}

/* The order does not matter, and applying deploy/ again may change it. */
static bool same_entries(const json_t *found, const json_t *wanted)
{
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        const json_t *entry = json_array_get(wanted, i);
        if (!json_equal(entry, list_find(found, "name", field_text(entry, "name"))))
            return false;
    }
    return json_array_size(found) == json_array_size(wanted);
}

json_t *registration_repair(const json_t *configuration, const struct registration_terms *terms)
{
    const json_t *found = field(configuration, "webhooks");
    json_t *wanted =
        terms->bundle_only ? json_deep_copy(found) : entries_wanted(found, &terms->peers);
    size_t index;
    json_t *entry;
    json_array_foreach (wanted, index, entry) {
        if (!terms->bundle_only)
            json_object_set_new(entry, "clientConfig", wanted_address(entry, terms->url));
        field_set(entry, "clientConfig.caBundle", encode(terms->bundle));
    }
    json_t *patch = NULL;
    if (!same_entries(found, wanted))
        patch =
            json_pack("{s{ss*} sO}", "metadata", "resourceVersion",
                      field_text(configuration, "metadata.resourceVersion"), "webhooks", wanted);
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
