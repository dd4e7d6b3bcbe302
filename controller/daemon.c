/*
 * Callbacks only record and activate `turn`. It runs after them, once per pass of the loop, and is
 * the one place where the engine steps.
 */
#include "controller/daemon.h"

#include <signal.h>

#include "base/clock.h"
#include "controller/configured_kinds.h"
#include "controller/disk.h"
#include "controller/forecaster.h"
#include "controller/http_endpoints.h"
#include "controller/inspector.h"
#include "controller/leadership.h"
#include "controller/metrics.h"
#include "controller/mirror.h"
#include "controller/opinions/extenders.h"
#include "controller/publisher.h"
#include "controller/webhook/webhook.h"
#include "kube/scheduler_config.h"
#include "kube/timer.h"
#include "queue/cluster_events.h"

#define LONGEST_FAREWELL (2 * SECOND) /* for the last writes, before the Lease is handed over */

enum {
    WRITES_IN_FLIGHT = 32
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
    struct disk *disk;
    struct leadership *leadership;
    struct publisher *publisher;
    struct forecaster *forecaster;
    struct extenders *extenders;
    struct load_poller *load_poller;
    struct inspector *inspector;
    struct webhook *webhook;
    struct http_endpoints *endpoints;
    instant_t started;
    unsigned stop_requests;
};

static const char *stale_kind(const struct daemon *daemon)
{
    return daemon->mirror ? mirror_stale_kind(daemon->mirror) : "ConfigMap";
}

/* Hands the store, or the lack of one, to those who use it. */
static void follow_disk(struct daemon *daemon)
{
    struct store *store = disk_store(daemon->disk);
    if (store == daemon->executor.store)
        return;
    daemon->executor.store = store;
    publisher_set_enabled(daemon->publisher, false);
    publisher_set_store(daemon->publisher, store);
}

static void arm_next_turn(struct daemon *daemon)
{
    const struct executor *executor = &daemon->executor;
    instant_t next = engine_next_step(executor->engine);
    if (executor->commit_at)
        next = MIN_OF(next, executor->commit_at);
    timer_arm(daemon->turn, MIN_OF(next - clock_now(), LEADERSHIP_HEARTBEAT));
}

/* A failure is the database's. */
static bool decide(struct daemon *daemon, struct error *error)
{
    instant_t now = clock_now();
    if (leadership_notice_freeze(daemon->leadership) && daemon->mirror)
        mirror_distrust(daemon->mirror);
    if (!leadership_review(daemon->leadership, stale_kind(daemon), now, error))
        return false;
    struct effects effects = leadership_step(daemon->leadership, now);
    return executor_run(&daemon->executor, &effects, now, error);
}

static void inform_webhook(const struct daemon *daemon)
{
    uint32_t limit = daemon->options->max_waiting;
    struct full_lines full = {engine_full_namespaces(daemon->executor.engine, limit), limit};
    webhook_set_full_lines(daemon->webhook, &full);
    strings_free(&full.namespaces);
    webhook_follow_rules(daemon->webhook, daemon->executor.engine, daemon->mirror);
    webhook_set_leading(daemon->webhook, leadership_holds_lease(daemon->leadership));
}

static void on_turn(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct daemon *daemon = context;
    if (daemon->stop_requests)
        return;
    struct error error;
    follow_disk(daemon);
    while (!decide(daemon, &error)) {
        disk_give_up(daemon->disk, &error);
        follow_disk(daemon);
    }
    extenders_poke(daemon->extenders);
    bool deciding = leadership_is_deciding(daemon->leadership);
    if (deciding)
        forecaster_poke(daemon->forecaster);
    publisher_set_enabled(daemon->publisher, deciding && forecaster_is_warm(daemon->forecaster));
    publisher_poke(daemon->publisher);
    inform_webhook(daemon);
    arm_next_turn(daemon);
}

static void on_kinds_known(void *context)
{
    struct daemon *daemon = context;
    if (!daemon->mirror)
        daemon->mirror = mirror_start(daemon->executor.client, daemon->executor.engine,
                                      &daemon->options->peers, daemon->turn);
    mirror_follow_kinds(daemon->mirror);
    inform_webhook(daemon);
    webhook_follow_kinds(daemon->webhook);
}

static void on_stop_signal(evutil_socket_t number, short what, void *context)
{
    (void)number, (void)what;
    struct daemon *daemon = context;
    if (daemon->stop_requests++)
        return;
    log_info("stopping");
    event_base_loopbreak(daemon->loop);
}

static bool is_healthy(void *context)
{
    const struct daemon *daemon = context;
    return webhook_is_serving(daemon->webhook) && !daemon->stop_requests;
}

static bool is_ready(struct error *why_not, void *context)
{
    const struct daemon *daemon = context;
    const char *stale = stale_kind(daemon);
    if (daemon->stop_requests)
        return FAIL(why_not, "stopping");
    if (disk_trouble(daemon->disk))
        return FAIL(why_not, "admitting nothing: %s", disk_trouble(daemon->disk));
    if (stale)
        return FAIL(why_not, "the list of %s objects is not current", stale);
    return webhook_is_reachable(daemon->webhook, why_not);
}

static void add_metrics(struct text *page, void *context)
{
    const struct daemon *daemon = context;
    bool leading = leadership_holds_lease(daemon->leadership);
    struct metrics_sources sources = {
        .executor = &daemon->executor,
        .mirror = daemon->mirror,
        .inspector = daemon->inspector,
        .started = daemon->started,
        .certificate_expiry = webhook_certificate_expiry(daemon->webhook),
        .leading = leading,
        .admitting = leading && leadership_is_deciding(daemon->leadership),
    };
    metrics_write(page, &sources);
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

static bool open_disk(struct daemon *daemon, const struct daemon_options *options,
                      struct error *error)
{
    log_info("musterd " MUSTER_VERSION);
    daemon->disk = disk_open(options->data_dir, daemon->turn, error);
    if (!daemon->disk)
        return false;
    disk_restore_engine(daemon->disk, daemon->executor.engine);
    daemon->executor.store = disk_store(daemon->disk);
    return true;
}

static bool start_services(struct daemon *daemon, const struct daemon_options *options,
                           struct error *error)
{
    struct executor *executor = &daemon->executor;
    struct http_answers answers = {is_healthy, is_ready, add_metrics, daemon};
    struct webhook_options webhook = {options->webhook_address, options->webhook_url,
                                      options->peers};
    daemon->extenders = extenders_start(executor->client, executor->engine, daemon->turn, error);
    if (!daemon->extenders)
        return FAIL_IN(error, "--scheduler-config");
    daemon->load_poller = load_poller_start(executor->client, executor->engine, &options->load);
    daemon->endpoints = http_endpoints_start(daemon->loop, options->http_address, &answers, error);
    if (!daemon->endpoints)
        return FAIL_IN(error, "--http-address");
    daemon->webhook = webhook_start(daemon->loop, executor->client, &webhook, error);
    if (!daemon->webhook)
        return FAIL_IN(error, "the webhook");
    daemon->leadership = leadership_start(executor, daemon->disk, options->lease_duration);
    daemon->kinds = configured_kinds_start(executor->client, on_kinds_known, daemon);
    daemon->publisher = publisher_create(executor->client, executor->engine);
    publisher_set_store(daemon->publisher, executor->store);
    daemon->inspector =
        inspector_start(daemon->loop, executor->engine, &daemon->mirror, options->compare_every);
    daemon->forecaster = forecaster_create(executor->engine, daemon->turn);
    return true;
}

static bool has_written_all(const struct daemon *daemon)
{
    return publisher_is_flushed(daemon->publisher) &&
           !kube_client_is_writing(daemon->executor.client);
}

static bool is_told_twice_to_stop(const struct daemon *daemon)
{
    return daemon->stop_requests > 1;
}

/* The deadline is monotonic. */
static void run_until(struct daemon *daemon, bool (*is_done)(const struct daemon *daemon),
                      duration_t deadline)
{
    while (!is_done(daemon) && clock_monotonic() < deadline) {
        timer_arm(daemon->turn, MIN_OF(deadline - clock_monotonic(), 100 * MILLISECOND));
        event_base_loop(daemon->loop, EVLOOP_ONCE);
    }
}

/* The Lease goes first. The webhook stays until the Service has stopped sending it calls. */
static void stop_cleanly(struct daemon *daemon)
{
    duration_t began = clock_monotonic();
    webhook_drain(daemon->webhook);
    if (leadership_is_deciding(daemon->leadership)) {
        publisher_flush(daemon->publisher);
        run_until(daemon, has_written_all, began + LONGEST_FAREWELL);
    }
    publisher_set_enabled(daemon->publisher, false);
    leadership_hand_over(daemon->leadership);
    run_until(daemon, is_told_twice_to_stop, began + daemon->options->shutdown_delay);
}

static void daemon_free(struct daemon *daemon)
{
    http_endpoints_stop(daemon->endpoints);
    configured_kinds_stop(daemon->kinds);
    webhook_stop(daemon->webhook);
    inspector_stop(daemon->inspector);
    forecaster_destroy(daemon->forecaster);
    publisher_destroy(daemon->publisher);
    extenders_stop(daemon->extenders);
    load_poller_stop(daemon->load_poller);
    mirror_stop(daemon->mirror);
    leadership_stop(daemon->leadership);
    if (daemon->executor.client)
        kube_client_destroy(daemon->executor.client);
    engine_destroy(daemon->executor.engine);
    disk_close(daemon->disk);
    if (!daemon->loop)
        return;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        event_free(daemon->stoppers[i]);
    event_free(daemon->turn);
    event_base_free(daemon->loop);
}

bool daemon_run(const struct daemon_options *options, struct error *error)
{
    struct daemon daemon = {.options = options, .started = clock_now()};
    bool ok = open_loop(&daemon, error) && connect_to_cluster(&daemon, options, error) &&
              create_engine(&daemon.executor, options, error) &&
              open_disk(&daemon, options, error) && start_services(&daemon, options, error);
    if (ok) {
        event_active(daemon.turn, EV_TIMEOUT, 0);
        event_base_dispatch(daemon.loop);
        stop_cleanly(&daemon);
    }
    daemon_free(&daemon);
    return ok;
}
