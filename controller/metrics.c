#include "controller/metrics.h"

#include "base/clock.h"
#include "controller/metrics/process.h"
#include "controller/metrics/queues.h"

static void add_health(struct metrics_page *page, const struct metrics_sources *sources)
{
    metric_begin_gauge(page, "muster_build_info", "The version, as a label.");
    metric_sample(page, LABELS("version", MUSTER_VERSION), 1);
    metric_gauge(page, "muster_leader", "1 while this replica holds the Lease.", sources->leading);
    metric_gauge(page, "muster_admitting", "1 while it leads and has the cluster in view.",
                 sources->admitting);
    metric_gauge(page, "muster_database_healthy", "1 while its database can be written.",
                 sources->executor->store != NULL);
    metric_counter(page, "muster_commits_total", "Database commits.", sources->executor->commits);
    metric_begin_gauge(page, "muster_certificate_expiry_timestamp_seconds",
                       "When the webhook's certificate expires, since the Unix epoch.");
    if (sources->certificate_expiry)
        metric_sample(page, NULL, in_seconds(sources->certificate_expiry));
}

static void add_engine(struct metrics_page *page, const struct engine_counters *counters)
{
    metric_counter(page, "muster_passes_total", "Admission passes.", counters->passes);
    metric_counter(page, "muster_placements_total", "Searches for a gang's nodes.",
                   counters->placements);
    metric_counter(page, "muster_admissions_total", "Gangs admitted.", counters->admissions);
    metric_counter(page, "muster_take_backs_total", "Gangs taken back.", counters->take_backs);
    metric_counter(page, "muster_preemptions_total", "Gangs taken back to make room for another.",
                   counters->preemptions);
}

static void add_requests(struct metrics_page *page, const struct executor *executor)
{
    static const char *const results[] = {[WRITE_DONE] = "done",
                                          [WRITE_OUTDATED] = "outdated",
                                          [WRITE_REFUSED] = "refused",
                                          [WRITE_FAILED] = "failed"};
    static const char *const classes[KUBE_ERROR_CLASS_COUNT] = {
        [KUBE_NO_ANSWER] = "no_answer", [KUBE_UNAUTHORIZED] = "unauthorized",
        [KUBE_FORBIDDEN] = "forbidden", [KUBE_NOT_FOUND] = "not_found",
        [KUBE_CONFLICT] = "conflict",   [KUBE_EXPIRED] = "expired",
        [KUBE_THROTTLED] = "throttled", [KUBE_REJECTED] = "rejected",
        [KUBE_SERVER_ERROR] = "server"};
    const struct kube_answers *answers = kube_client_answers(executor->client);
    metric_begin_counter(page, "muster_writes_total", "Requests about workloads and their pods.");
    for (size_t i = 0; i < COUNT_OF(results); i++)
        metric_sample(page, LABELS("result", results[i]), (double)executor->writes[i]);
    metric_counter(page, "muster_api_requests_total", "Requests to the API server that have ended.",
                   answers->requests);
    metric_begin_counter(page, "muster_api_errors_total", "Those of them that did not succeed.");
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        metric_sample(page, LABELS("class", classes[i]), (double)answers->errors[i]);
}

static void add_watches(struct metrics_page *page, const struct mirror *mirror)
{
    struct watch_healths watches = mirror_watch_healths(mirror);
    metric_begin_gauge(page, "muster_watch_age_seconds", "Time since a watch's last sign of life.");
    ARRAY_EACH (watch, &watches)
        metric_sample(page, LABELS("kind", watch->kind), in_seconds(watch->age));
    metric_begin_gauge(page, "muster_watch_stale", "1 while a kind's objects are not in view.");
    ARRAY_EACH (watch, &watches)
        metric_sample(page, LABELS("kind", watch->kind), watch->is_stale);
    ARRAY_FREE(&watches);
}

static void add_comparisons(struct metrics_page *page, const struct mirror_comparisons *comparisons)
{
    static const char *const differences[KUBE_DIFFERENCE_COUNT] = {
        [KUBE_MISSED] = "missed", [KUBE_OUTDATED] = "outdated", [KUBE_PHANTOM] = "phantom"};
    metric_counter(page, "muster_cache_comparisons_total",
                   "Comparisons of the cache with fresh lists.", comparisons->completed);
    metric_begin_counter(page, "muster_cache_differences_total",
                         "Objects that a comparison found wrong in the cache.");
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        metric_sample(page, LABELS("type", differences[i]), (double)comparisons->differences[i]);
}

void metrics_write(struct text *text, const struct metrics_sources *sources)
{
    struct metrics_page page = {.text = text};
    const struct executor *executor = sources->executor;
    add_health(&page, sources);
    add_engine(&page, engine_counters(executor->engine));
    decisions_add_metrics(&executor->decisions, &page);
    add_requests(&page, executor);
    if (sources->mirror) {
        add_watches(&page, sources->mirror);
        add_comparisons(&page, mirror_comparisons(sources->mirror));
    }
    metric_counter(&page, "muster_audit_failures_total",
                   "Times that the engine's totals differed from a recount.",
                   inspector_failed_audits(sources->inspector));
    if (sources->admitting) {
        struct readings readings = engine_readings(executor->engine);
        metrics_add_queues(&page, &readings, clock_now());
        readings_free(&readings);
    }
    metrics_add_process(&page, sources->started);
}
