/*
 * Callbacks only record and activate `turn`. It runs after them, once per pass of the loop, and is
 * the one place where the engine steps.
 */
#include "controller/daemon.h"

#include <signal.h>

#include "base/clock.h"
#include "controller/configured_kinds.h"
#include "controller/forecaster.h"
#include "controller/http_endpoints.h"
#include "controller/inspector.h"
#include "controller/lease.h"
#include "controller/metrics.h"
#include "controller/mirror.h"
#include "controller/publisher.h"
#include "controller/webhook/webhook.h"
#include "kube/scheduler_config.h"
#include "queue/cluster_events.h"

enum {
    WRITES_IN_FLIGHT = 32,
    ENDINGS_RESTORED = 10000,
};

static const int stop_signals[] = {SIGTERM, SIGINT};

struct daemon {
    struct event_base *loop;
    struct event *turn;
    struct event *stoppers[COUNT_OF(stop_signals)];
    struct executor executor; /* holds the engine, the store and the client */
    const struct daemon_options *options;
    struct configured_kinds *kinds;
    struct mirror *mirror; /* NULL until the kinds are known, since they say how to read pods */
    struct lease *lease;
    struct publisher *publisher;
    struct forecaster *forecaster;
    struct inspector *inspector;
    struct webhook *webhook;
    struct http_endpoints *endpoints;
    bool deciding;
    bool stopping;
    bool failed;
    struct error *error;
};

static const char *stale_kind(const struct daemon *daemon)
{
    return daemon->mirror ? mirror_stale_kind(daemon->mirror) : "ConfigMap";
}

static void review_right_to_decide(struct daemon *daemon, instant_t now)
{
    const char *stale = stale_kind(daemon);
    bool may_decide = !stale && lease_is_held(daemon->lease);
    if (may_decide == daemon->deciding)
        return;
    daemon->deciding = may_decide;
    if (may_decide) {
        log_info("admitting: the Lease is held and the cluster is in view");
        engine_resume(daemon->executor.engine, now);
        return;
    }
    if (stale)
        log_warn("paused: the watch of %s objects is stale", stale);
    else
        log_warn("paused: the Lease is in doubt");
    engine_pause(daemon->executor.engine, now);
}

static void arm_next_turn(struct daemon *daemon)
{
    const struct executor *executor = &daemon->executor;
    instant_t next = engine_next_step(executor->engine);
    if (executor->commit_at)
        next = MIN_OF(next, executor->commit_at);
    struct timeval wait = clock_timeval(MIN_OF(next - clock_now(), HOUR));
    event_add(daemon->turn, &wait);
}

static void on_turn(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct daemon *daemon = context;
    if (daemon->stopping)
        return;
    instant_t now = clock_now();
    review_right_to_decide(daemon, now);
    struct effects effects = {0};
    if (engine_next_step(daemon->executor.engine) <= now)
        effects = engine_step(daemon->executor.engine, now);
    if (!executor_run(&daemon->executor, &effects, now, daemon->error)) {
        daemon->failed = true;
        event_base_loopbreak(daemon->loop);
        return;
    }
    if (daemon->deciding)
        forecaster_poke(daemon->forecaster);
    publisher_set_enabled(daemon->publisher,
                          daemon->deciding && forecaster_is_warm(daemon->forecaster));
    publisher_poke(daemon->publisher);
    arm_next_turn(daemon);
}

static void on_lease_changed(void *context)
{
    const struct daemon *daemon = context;
    event_active(daemon->turn, EV_TIMEOUT, 0);
}

static void on_kinds_known(void *context)
{
    struct daemon *daemon = context;
    if (!daemon->mirror)
        daemon->mirror = mirror_start(daemon->executor.client, daemon->executor.engine,
                                      &daemon->options->peers, daemon->turn);
    mirror_follow_kinds(daemon->mirror);
    webhook_follow_kinds(daemon->webhook);
}

static void on_stop_signal(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    const struct daemon *daemon = context;
    log_info("stopping");
    event_base_loopbreak(daemon->loop);
}

static bool is_healthy(void *context)
{
    const struct daemon *daemon = context;
    return webhook_is_serving(daemon->webhook);
}

static bool is_ready(struct error *why_not, void *context)
{
    const struct daemon *daemon = context;
    const char *stale = stale_kind(daemon);
    if (stale)
        return FAIL(why_not, "the list of %s objects is not current", stale);
    return webhook_is_reachable(daemon->webhook, why_not);
}

static void add_metrics(struct text *page, void *context)
{
    const struct daemon *daemon = context;
    metrics_write(page, &daemon->executor, lease_is_held(daemon->lease));
}

static bool open_loop(struct daemon *daemon, struct error *error)
{
    daemon->loop = event_base_new();
    if (!daemon->loop)
        return FAIL(error, "cannot create an event loop");
    daemon->turn = event_new(daemon->loop, -1, 0, on_turn, daemon);
    daemon->executor.wake = daemon->turn;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        daemon->stoppers[i] = evsignal_new(daemon->loop, stop_signals[i], on_stop_signal, daemon);
        event_add(daemon->stoppers[i], NULL);
    }
    return true;
}

static bool connect_to_cluster(struct daemon *daemon, const struct daemon_options *options,
                               struct error *error)
{
    struct kube_config *config = options->kubeconfig
                                     ? kube_config_load(options->kubeconfig, NULL, error)
                                     : kube_config_in_cluster(error);
    if (!config)
        return options->kubeconfig ? false : FAIL_IN(error, "no --kubeconfig was given");
    struct kube_client_options client = {.user_agent = "musterd/" MUSTER_VERSION,
                                         .max_in_flight = WRITES_IN_FLIGHT};
    daemon->executor.client = kube_client_create(daemon->loop, config, &client, error);
    return daemon->executor.client != NULL;
}

static bool create_engine(struct executor *executor, const struct daemon_options *options,
                          struct error *error)
{
    executor->engine = engine_create(&options->engine);
    if (!options->scheduler_config)
        return true;
    struct scheduler_config config;
    if (!scheduler_config_read(options->scheduler_config, &config, error))
        return FAIL_IN(error, "--scheduler-config");
    engine_set_scheduler_config(executor->engine, &config);
    return true;
}

static bool restore_endings(struct executor *executor, struct error *error)
{
    struct gang_endings history = {0};
    bool ok = store_read_history(executor->store, NULL, ENDINGS_RESTORED, &history, error);
    for (size_t i = history.count; ok && i-- > 0;)
        engine_restore_ending(executor->engine, &history.items[i]);
    gang_endings_free(&history);
    return ok;
}

static bool restore_engine(struct executor *executor, const struct daemon_options *options,
                           struct error *error)
{
    struct gang_records records = {0};
    struct usage_records usages;
    instant_t last_alive;
    executor->store = store_open(options->data_dir, error);
    if (!executor->store || !store_load(executor->store, &records, &last_alive, error))
        return false;
    log_info("musterd %s, with %zu stored gang%s", MUSTER_VERSION, records.count,
             text_plural(records.count));
    engine_restore(executor->engine, &records, last_alive);
    if (!store_load_usage(executor->store, &usages, error))
        return false;
    engine_restore_usage(executor->engine, &usages);
    return restore_endings(executor, error);
}

static bool start_services(struct daemon *daemon, const struct daemon_options *options,
                           struct error *error)
{
    const struct executor *executor = &daemon->executor;
    struct http_answers answers = {is_healthy, is_ready, add_metrics, daemon};
    struct webhook_options webhook = {options->webhook_address, options->webhook_url,
                                      options->peers};
    daemon->endpoints = http_endpoints_start(daemon->loop, options->http_address, &answers, error);
    if (!daemon->endpoints)
        return FAIL_IN(error, "--http-address");
    daemon->webhook = webhook_start(daemon->loop, executor->client, &webhook, error);
    if (!daemon->webhook)
        return FAIL_IN(error, "the webhook");
    daemon->lease = lease_start(executor->client,
                                &(struct lease_options){.identity = store_identity(executor->store),
                                                        .changed = on_lease_changed,
                                                        .context = daemon});
    daemon->kinds = configured_kinds_start(executor->client, on_kinds_known, daemon);
    daemon->publisher = publisher_create(executor->client, executor->engine, executor->store);
    daemon->inspector =
        inspector_start(daemon->loop, executor->engine, &daemon->mirror, options->compare_every);
    daemon->forecaster = forecaster_create(executor->engine, daemon->turn);
    return true;
}

static bool stop_cleanly(struct daemon *daemon, struct error *error)
{
    daemon->stopping = true;
    publisher_set_enabled(daemon->publisher, false);
    if (daemon->deciding && !store_commit(daemon->executor.store, clock_now(), error))
        return false;
    lease_release(daemon->lease);
    return true;
}

static void daemon_free(struct daemon *daemon)
{
    http_endpoints_stop(daemon->endpoints);
    configured_kinds_stop(daemon->kinds);
    webhook_stop(daemon->webhook);
    inspector_stop(daemon->inspector);
    forecaster_destroy(daemon->forecaster);
    publisher_destroy(daemon->publisher);
    mirror_stop(daemon->mirror);
    if (daemon->lease)
        lease_stop(daemon->lease);
    if (daemon->executor.client)
        kube_client_destroy(daemon->executor.client);
    engine_destroy(daemon->executor.engine);
    store_close(daemon->executor.store);
    if (!daemon->loop)
        return;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        event_free(daemon->stoppers[i]);
    event_free(daemon->turn);
    event_base_free(daemon->loop);
}

bool daemon_run(const struct daemon_options *options, struct error *error)
{
    struct daemon daemon = {.options = options, .error = error};
    bool ok = open_loop(&daemon, error) && connect_to_cluster(&daemon, options, error) &&
              create_engine(&daemon.executor, options, error) &&
              restore_engine(&daemon.executor, options, error) &&
              start_services(&daemon, options, error);
    if (ok) {
        event_base_dispatch(daemon.loop);
        ok = !daemon.failed && stop_cleanly(&daemon, error);
    }
    daemon_free(&daemon);
    return ok;
}
