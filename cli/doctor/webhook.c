/* The webhook: registered, trusted, and called. Its Secret holds a key, and is never read. */
#include <openssl/pem.h>

#include "base/base64.h"
#include "base/clock.h"
#include "cli/doctor/checks.h"
#include "cli/present.h"
#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/job.h"
#include "kube/path.h"

#define CONFIGURATION "muster"
#define CONFIGURATIONS "mutatingwebhookconfigurations"
#define ADVICE_RENEW "musterd renews it whenever it runs; if it does run, " ADVICE_READ_LOG
#define EXPIRY_WARNING (30 * DAY) /* musterd renews long before */

static const struct right to_read = {"get", CONFIGURATIONS, NULL};

static struct kube_response get_configuration(const struct checkup *checkup)
{
    return checkup_get(
        checkup, kube_path("admissionregistration.k8s.io/v1", NULL, CONFIGURATIONS, CONFIGURATION));
}

static const json_t *find_entry(const json_t *configuration, const char *name)
{
    size_t index;
    json_t *entry;
    json_array_foreach (field(configuration, "webhooks"), index, entry) {
        if (field_is(entry, "name", name))
            return entry;
    }
    return NULL;
}

static void judge_entries(struct findings *findings, const json_t *wanted, const json_t *installed)
{
    struct strings missing = {0};
    struct strings lax = {0};
    size_t index;
    json_t *entry;
    json_array_foreach (field(wanted, "webhooks"), index, entry) {
        const char *name = field_text(entry, "name");
        const json_t *counterpart = find_entry(installed, name);
        if (!counterpart)
            strings_add(&missing, name);
        else if (field_is(entry, "failurePolicy", "Fail") &&
                 !field_is(counterpart, "failurePolicy", "Fail"))
            strings_add(&lax, name);
    }
    char *names = present_names(missing.count ? &missing : &lax);
    if (missing.count)
        findings_add(findings, FINDING_FAULT, "its configuration lacks %s", names);
    else if (lax.count)
        findings_add(findings, FINDING_FAULT,
                     "%s fails open, so work skips the queue while musterd is down", names);
    else
        findings_add(findings, FINDING_OK, "its configuration has every entry");
    if (missing.count || lax.count)
        findings_advise(findings, ADVICE_APPLY);
    free(names);
    strings_free(&missing);
    strings_free(&lax);
}

void check_webhook_entries(struct checkup *checkup)
{
    struct kube_response response = get_configuration(checkup);
    if (kube_succeeded(&response)) {
        judge_entries(
            &checkup->findings,
            shipped_find(&checkup->shipped, "MutatingWebhookConfiguration", CONFIGURATION),
            response.body);
    } else if (response.status == 404) {
        findings_add(&checkup->findings, FINDING_FAULT, "it has no MutatingWebhookConfiguration");
        findings_advise(&checkup->findings, ADVICE_APPLY);
    } else {
        checkup_skip(checkup, &response, &to_read);
    }
    json_decref(response.body);
}

/* When the last CA in an entry's bundle expires; 0 if it has none that can be read. */
static instant_t bundle_expiry(const json_t *entry)
{
    const char *encoded = field_text(entry, "clientConfig.caBundle");
    size_t length = 0;
    char *pem = encoded ? base64_decode(encoded, &length) : NULL;
    BIO *input = pem ? BIO_new_mem_buf(pem, (int)length) : NULL;
    instant_t last = 0;
    for (X509 *ca; input && (ca = PEM_read_bio_X509(input, NULL, NULL, "")); X509_free(ca)) {
        struct tm end;
        if (ASN1_TIME_to_tm(X509_get0_notAfter(ca), &end))
            last = MAX_OF(last, timegm(&end) * SECOND);
    }
    BIO_free(input);
    free(pem);
    return last;
}

void judge_certificate(struct findings *findings, const json_t *configuration, instant_t now)
{
    instant_t expiry = json_array_size(field(configuration, "webhooks")) ? INSTANT_NEVER : 0;
    size_t index;
    json_t *entry;
    json_array_foreach (field(configuration, "webhooks"), index, entry) {
        instant_t own = bundle_expiry(entry);
        expiry = MIN_OF(expiry, own);
    }
    bool is_sound = expiry > now + EXPIRY_WARNING;
    if (!expiry)
        findings_add(findings, FINDING_FAULT, "the webhook's CA bundle is missing or unreadable");
    else
        findings_add(findings,
                     is_sound       ? FINDING_OK
                     : expiry > now ? FINDING_WARNING
                                    : FINDING_FAULT,
                     "the webhook's CA %s on %.10s", expiry > now ? "expires" : "expired",
                     instant_format(expiry).text);
    if (!is_sound)
        findings_advise(findings, ADVICE_RENEW);
}

void check_certificate(struct checkup *checkup)
{
    struct kube_response response = get_configuration(checkup);
    if (kube_succeeded(&response))
        judge_certificate(&checkup->findings, response.body, clock_now());
    else if (response.status == 404)
        findings_add(&checkup->findings, FINDING_NOT_CHECKED, "the webhook is not installed");
    else
        checkup_skip(checkup, &response, &to_read);
    json_decref(response.body);
}

static struct kube_response try_submission(const struct checkup *checkup, const char *ns)
{
    json_t *job =
        json_pack("{ss ss s{ss s{ss}} s{s{s{ss s[{ss ss}]}}}}", "apiVersion", job_kind.api_version,
                  "kind", job_kind.name, "metadata", "generateName", "muster-doctor-",
                  "annotations", ANNOTATION_QUEUED, "true", "spec", "template", "spec",
                  "restartPolicy", "Never", "containers", "name", "main", "image", "none");
    char *collection = workload_kind_path(&job_kind, ns, NULL);
    char *path = xasprintf("%s?dryRun=All", collection);
    struct kube_response response =
        kube_call(checkup->cluster->client,
                  &(struct kube_request){.verb = KUBE_CREATE, .path = path, .body = job});
    free(path);
    free(collection);
    json_decref(job);
    return response;
}

/* Its own namespaces are left out of the queue. */
static const char *namespace_to_try(const char *ns)
{
    return text_equal(ns, MUSTER_NAMESPACE) || text_equal(ns, "kube-system") ? "default" : ns;
}

void check_webhook_call(struct checkup *checkup)
{
    struct findings *findings = &checkup->findings;
    const char *ns = namespace_to_try(checkup->cluster->ns);
    struct kube_response response = try_submission(checkup, ns);
    if (object_annotation(response.body, STAMP_SUBMITTED)) {
        findings_add(findings, FINDING_OK, "a dry run of a Job in %s was queued", ns);
    } else if (kube_succeeded(&response)) {
        findings_add(findings, FINDING_FAULT, "a dry run of a Job in %s skipped the queue", ns);
        findings_advise(findings, ADVICE_APPLY);
    } else if (response.status == 500 && strstr(response.error.text, "muster.dev\"")) {
        findings_add(findings, FINDING_FAULT, "%s", response.error.text);
        findings_advise(findings, strstr(response.error.text, "x509")
                                      ? "the certificate is not trusted: " ADVICE_RENEW
                                      : "start musterd; if it runs, open the firewall and network "
                                        "policies from the API server to its webhook's port");
    } else {
        checkup_skip(checkup, &response, &(struct right){"create", "jobs.batch", ns});
    }
    json_decref(response.body);
}
