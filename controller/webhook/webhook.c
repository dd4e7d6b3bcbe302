/*
 * The upkeep looks at the watched Secret and configuration, and takes the first step that is due:
 *
 *   1. put a good certificate in the Secret;
 *   2. make the configuration trust its CA and, if we lead, call us for every kind and peer;
 *   3. serve that certificate (with no delay, if we have none);
 *   4. prove with a dry run that the API server gets through.
 *
 * One request is out at a time, and each write is on condition of the version that it was based
 * on. So any step may be repeated, and two processes that race agree on the winner's certificate.
 */
#include "controller/webhook/webhook.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "controller/webhook/names.h"
#include "controller/webhook/registration.h"
#include "controller/webhook/server.h"
#include "kube/json.h"
#include "kube/timer.h"
#include "kube/watch.h"

#define SECRETS "/api/v1/namespaces/" MUSTER_NAMESPACE "/secrets"
#define PROBES "/api/v1/namespaces/" MUSTER_NAMESPACE "/events?dryRun=All"
#define CONFIGURATIONS "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
#define NAMED "?fieldSelector=metadata.name%3D"

#define QUICK_PAUSE (100 * MILLISECOND)
#define SLOW_PAUSE (2 * SECOND)
#define REQUEST_TIMEOUT (10 * SECOND)
#define LONGEST_REST MINUTE
/* For every API server to load a new CA bundle, before we serve a certificate that needs it. */
#define TRUST_DELAY (2 * SECOND)
/* For every replica to change to a new certificate, before the earlier CA is no longer trusted. */
#define RETIREMENT_DELAY (10 * MINUTE)
/* Longer than a dead leader's Lease lasts. */
#define SUCCESSION_DELAY (20 * SECOND)
#define LONGEST_WAIT_FOR_RULES (5 * SECOND)

enum {
    QUICK_REQUESTS = 50
};

/* Our copy of one object. */
struct copy {
    struct webhook *webhook;
    struct kube_watch *watch;
    json_t *object; /* NULL if there is none */
    duration_t changed_at;
};

struct webhook {
    struct kube_client *client;
    struct review_server *server;
    char *url;
    struct peers peers;
    bool knows_kinds;
    duration_t knows_kinds_since; /* only then can anything else be listed */
    bool leads;
    struct briefed briefed;
    duration_t started_at;
    struct strings hosts;
    struct copy secret;
    struct copy configuration;
    struct certificate served;

    struct event *timer;
    const char *request_purpose; /* NULL unless a request is out */
    size_t requests;             /* since the last proof */
    duration_t paused_until;
    bool stopped; /* only the request that is out keeps this struct alive */

    char *probed_version; /* of the configuration, when the last probe was sent */
    bool proven;          /* that probe was answered */
    struct error problem;
};

static void look_again(struct webhook *webhook, duration_t delay)
{
    duration_t pause = webhook->paused_until - clock_monotonic();
    timer_arm(webhook->timer, MAX_OF(delay, pause));
}

/* A few failures are usual while the API server catches up; only lasting ones are worth a line. */
static void report_problem(struct webhook *webhook, const struct error *problem)
{
    bool is_new = !text_equal(problem->text, webhook->problem.text);
    bool warn =
        webhook->requests == QUICK_REQUESTS || (webhook->requests > QUICK_REQUESTS && is_new);
    log_at(warn ? LOG_LEVEL_WARN : LOG_LEVEL_DEBUG, "webhook: %s", problem->text);
    webhook->problem = *problem;
}

/* False if the webhook was stopped meanwhile, and is now gone. */
static bool finish_request(struct webhook *webhook, const struct kube_response *response)
{
    if (webhook->stopped) {
        free(webhook);
        return false;
    }
    if (!kube_succeeded(response)) {
        struct error problem = response->error;
        error_prefix(&problem, "cannot %s", webhook->request_purpose);
        report_problem(webhook, &problem);
    }
    webhook->request_purpose = NULL;
    webhook->paused_until =
        clock_monotonic() + (webhook->requests < QUICK_REQUESTS ? QUICK_PAUSE : SLOW_PAUSE);
    look_again(webhook, 0);
    return true;
}

static void on_written(const struct kube_response *response, void *context)
{
    finish_request(context, response);
}

static void on_probed(const struct kube_response *response, void *context)
{
    struct webhook *webhook = context;
    if (!finish_request(webhook, response) || !kube_succeeded(response))
        return;
    webhook->proven = registration_probe_was_answered(response->body);
    if (!webhook->proven) {
        report_problem(webhook, &(struct error){"the API server does not call the webhook yet"});
        return;
    }
    log_info("webhook: the API server reaches it");
    webhook->requests = 0;
    error_format(&webhook->problem,
                 "the webhook's configuration has changed, and is being checked");
}

/* Takes the body. */
static void send_request(struct webhook *webhook, const char *purpose, enum kube_verb verb,
                         const char *path, json_t *body, kube_reply_fn *reply)
{
    const struct kube_request request = {
        .verb = verb, .path = path, .body = body, .timeout = REQUEST_TIMEOUT, .urgent = true};
    webhook->request_purpose = purpose;
    webhook->requests++;
    kube_send(webhook->client, &request, reply, webhook);
    json_decref(body);
}

static void serve(struct webhook *webhook, const struct certificate *certificate)
{
    if (!review_server_use(webhook->server, certificate, &webhook->problem)) {
        log_error("webhook: %s", webhook->problem.text);
        return;
    }
    certificate_free(&webhook->served);
    webhook->served = certificate_copy(certificate);
    webhook->proven = false;
}

static enum certificate_health health_of(const struct webhook *webhook,
                                         const struct certificate *certificate)
{
    return certificate_check(certificate, &webhook->hosts, clock_now());
}

/* A Secret that was deleted or damaged gets back the certificate in use, so that no call fails. */
static void replace_stored(struct webhook *webhook, const struct certificate *stored)
{
    const struct certificate *trusted = webhook_is_serving(webhook) ? &webhook->served : stored;
    struct certificate next;
    if (health_of(webhook, &webhook->served) == CERTIFICATE_GOOD) {
        next = certificate_copy(&webhook->served);
    } else if (!certificate_issue(&webhook->hosts, trusted, clock_now(), &next,
                                  &webhook->problem)) {
        log_error("webhook: %s", webhook->problem.text);
        return;
    }
    const json_t *existing = webhook->secret.object;
    send_request(webhook, "store the webhook's certificate",
                 existing ? KUBE_MERGE_PATCH : KUBE_CREATE,
                 existing ? SECRETS "/" WEBHOOK_SECRET : SECRETS,
                 registration_secret(&next, existing), on_written);
    certificate_free(&next);
}

/* Each keep_ function is true if its step needs nothing more. */
static bool keep_informed(struct webhook *webhook)
{
    if (!kube_watch_is_current(webhook->secret.watch))
        return FAIL(&webhook->problem, "waiting to read the Secret " WEBHOOK_SECRET);
    if (!kube_watch_is_current(webhook->configuration.watch))
        return FAIL(&webhook->problem, "waiting to read the webhook configuration");
    registration_add_services(webhook->configuration.object, &webhook->hosts);
    return true;
}

static bool keep_secret(struct webhook *webhook, const struct certificate *stored)
{
    enum certificate_health health = health_of(webhook, stored);
    if (health != CERTIFICATE_UNUSABLE && !webhook_is_serving(webhook) &&
        registration_trusts(webhook->configuration.object, stored))
        serve(webhook, stored);
    if (health == CERTIFICATE_GOOD)
        look_again(webhook, MIN_OF(certificate_renewal_time(stored) - clock_now(), LONGEST_REST));
    else
        replace_stored(webhook, stored);
    return health == CERTIFICATE_GOOD;
}

static json_t *repair_for(const struct webhook *webhook, const struct certificate *stored,
                          bool bundle_only)
{
    const json_t *configuration = webhook->configuration.object;
    bool settled = clock_monotonic() - webhook->secret.changed_at > RETIREMENT_DELAY;
    char *bundle = registration_bundle(configuration, stored, &webhook->served, settled);
    const struct registration_terms terms = {bundle, bundle_only, webhook->url, webhook->peers};
    json_t *patch = registration_repair(configuration, &terms);
    free(bundle);
    return patch;
}

static bool keep_configuration(struct webhook *webhook, const struct certificate *stored)
{
    if (!registration_is_installed(webhook->configuration.object, &webhook->problem)) {
        log_warn("webhook: %s", webhook->problem.text);
        return false;
    }
    json_t *patch = repair_for(webhook, stored, !webhook->leads);
    if (!patch)
        return true;
    webhook->proven = false;
    send_request(webhook, "update the webhook configuration", KUBE_MERGE_PATCH,
                 CONFIGURATIONS "/" WEBHOOK_CONFIGURATION, patch, on_written);
    return false;
}

static bool keep_serving(struct webhook *webhook, const struct certificate *stored)
{
    if (text_equal(webhook->served.serving, stored->serving))
        return true;
    duration_t wait = webhook->configuration.changed_at + TRUST_DELAY - clock_monotonic();
    if (wait > 0) {
        look_again(webhook, wait);
        return false;
    }
    log_info("webhook: changing to a new certificate");
    serve(webhook, stored);
    return true;
}

/* One that is about to lead must not look ready under the entries of the one before it. */
static bool awaits_own_entries(struct webhook *webhook, const struct certificate *stored)
{
    duration_t wait = webhook->started_at + SUCCESSION_DELAY - clock_monotonic();
    json_t *patch = wait > 0 ? repair_for(webhook, stored, false) : NULL;
    if (!patch)
        return false;
    json_decref(patch);
    error_format(&webhook->problem, "waiting for the leader to write the webhook's entries");
    look_again(webhook, wait);
    return true;
}

static const char *configuration_version(const struct webhook *webhook)
{
    return field_text(webhook->configuration.object, "metadata.resourceVersion");
}

static bool is_proven(const struct webhook *webhook)
{
    return webhook->proven && text_equal(webhook->probed_version, configuration_version(webhook));
}

static void probe(struct webhook *webhook)
{
    webhook->proven = false;
    replace_string(&webhook->probed_version, configuration_version(webhook));
    send_request(webhook, "reach the webhook through the API server", KUBE_CREATE, PROBES,
                 registration_probe(), on_probed);
}

static bool awaits_rules(struct webhook *webhook)
{
    duration_t wait = webhook->knows_kinds_since + LONGEST_WAIT_FOR_RULES - clock_monotonic();
    if (wait <= 0 || !webhook->briefed.any || webhook->briefed.is_complete)
        return false;
    look_again(webhook, wait);
    return true;
}

static void take_next_step(evutil_socket_t fd, short events, void *context)
{
    (void)fd;
    (void)events;
    struct webhook *webhook = context;
    if (webhook->request_purpose || !webhook->knows_kinds || awaits_rules(webhook))
        return;
    look_again(webhook, LONGEST_REST);
    struct certificate stored = registration_read_secret(webhook->secret.object);
    if (keep_informed(webhook) && keep_secret(webhook, &stored) &&
        keep_configuration(webhook, &stored) && keep_serving(webhook, &stored) &&
        !is_proven(webhook) && !awaits_own_entries(webhook, &stored))
        probe(webhook);
    certificate_free(&stored);
}

static void copy_put(const json_t *object, void *context)
{
    struct copy *copy = context;
    json_decref(copy->object);
    copy->object = json_deep_copy(object);
    copy->changed_at = clock_monotonic();
    look_again(copy->webhook, 0);
}

static void copy_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    (void)identity;
    (void)last;
    copy_put(NULL, context);
}

static void copy_freshness_changed(void *context)
{
    const struct copy *copy = context;
    look_again(copy->webhook, 0);
}

static void copy_start(struct copy *copy, struct webhook *webhook, const char *path)
{
    const struct kube_listener listener = {
        .put = copy_put,
        .remove = copy_remove,
        .freshness_changed = copy_freshness_changed,
        .context = copy,
    };
    copy->webhook = webhook;
    copy->changed_at = clock_monotonic();
    copy->watch = kube_watch_start(webhook->client, path, &listener);
}

static void copy_stop(struct copy *copy)
{
    if (copy->watch)
        kube_watch_stop(copy->watch);
    json_decref(copy->object);
}

struct webhook *webhook_start(struct event_base *loop, struct kube_client *client,
                              const struct webhook_options *options, struct error *error)
{
    struct webhook *webhook = NEW(struct webhook);
    webhook->client = client;
    webhook->started_at = clock_monotonic();
    webhook->url = xstrdup(options->url);
    webhook->peers = options->peers;
    webhook->timer = evtimer_new(loop, take_next_step, webhook);
    if (registration_hosts(options->url, &webhook->hosts, error))
        webhook->server = review_server_start(options->address, &options->peers, error);
    if (!webhook->server) {
        webhook_stop(webhook);
        return NULL;
    }
    error_format(&webhook->problem, "the webhook is starting");
    copy_start(&webhook->secret, webhook, SECRETS NAMED WEBHOOK_SECRET);
    copy_start(&webhook->configuration, webhook, CONFIGURATIONS NAMED WEBHOOK_CONFIGURATION);
    look_again(webhook, 0);
    return webhook;
}

void webhook_follow_kinds(struct webhook *webhook)
{
    if (!webhook->knows_kinds)
        webhook->knows_kinds_since = clock_monotonic();
    webhook->knows_kinds = true;
    look_again(webhook, 0);
}

void webhook_follow_rules(struct webhook *webhook, const struct engine *engine,
                          const struct mirror *mirror)
{
    bool was_complete = webhook->briefed.is_complete;
    struct briefing *briefing = briefing_if_news(&webhook->briefed, engine, mirror);
    if (briefing)
        review_server_brief(webhook->server, briefing);
    if (webhook->briefed.is_complete != was_complete)
        look_again(webhook, 0);
}

void webhook_drain(struct webhook *webhook)
{
    review_server_drain(webhook->server);
}

void webhook_set_leading(struct webhook *webhook, bool leads)
{
    if (leads != webhook->leads)
        look_again(webhook, 0);
    webhook->leads = leads;
}

void webhook_set_full_lines(struct webhook *webhook, const struct full_lines *full)
{
    review_server_set_full_lines(webhook->server, full);
}

void webhook_stop(struct webhook *webhook)
{
    if (!webhook)
        return;
    copy_stop(&webhook->secret);
    copy_stop(&webhook->configuration);
    event_free(webhook->timer);
    review_server_stop(webhook->server);
    certificate_free(&webhook->served);
    strings_free(&webhook->hosts);
    free(webhook->probed_version);
    free(webhook->url);
    webhook->stopped = true;
    if (!webhook->request_purpose)
        free(webhook);
}

bool webhook_is_serving(const struct webhook *webhook)
{
    return webhook->served.serving;
}

instant_t webhook_certificate_expiry(const struct webhook *webhook)
{
    return certificate_expiry(&webhook->served);
}

bool webhook_is_reachable(const struct webhook *webhook, struct error *why_not)
{
    return is_proven(webhook) || FAIL(why_not, "%s", webhook->problem.text);
}
