#include "controller/metrics.h"

#include <inttypes.h>

static void add_counter(struct text *page, const char *name, const char *help, uint64_t value)
{
    text_printf(page, "# HELP %s %s\n# TYPE %s counter\n%s %" PRIu64 "\n", name, help, name, name,
                value);
}

static void add_writes(struct text *page, const struct executor *executor)
{
    static const char *const results[] = {[WRITE_DONE] = "done",
                                          [WRITE_OUTDATED] = "outdated",
                                          [WRITE_REFUSED] = "refused",
                                          [WRITE_FAILED] = "failed"};
    text_add(page, "# HELP muster_writes_total Requests about workloads and their pods.\n"
                   "# TYPE muster_writes_total counter\n");
    for (size_t i = 0; i < COUNT_OF(results); i++)
        text_printf(page, "muster_writes_total{result=\"%s\"} %" PRIu64 "\n", results[i],
                    executor->writes[i]);
}

void metrics_write(struct text *page, const struct executor *executor, bool leading)
{
    const struct engine_counters *counters = engine_counters(executor->engine);
    text_printf(page,
                "# HELP muster_leader 1 while this replica holds the Lease.\n"
                "# TYPE muster_leader gauge\nmuster_leader %d\n",
                leading);
    add_counter(page, "muster_passes_total", "Admission passes.", counters->passes);
    add_counter(page, "muster_placements_total", "Searches for a gang's nodes.",
                counters->placements);
    add_counter(page, "muster_admissions_total", "Gangs admitted.", counters->admissions);
    add_counter(page, "muster_take_backs_total", "Gangs taken back.", counters->take_backs);
    add_counter(page, "muster_preemptions_total", "Gangs taken back to make room for another.",
                counters->preemptions);
    add_counter(page, "muster_commits_total", "Database commits.", executor->commits);
    add_writes(page, executor);
}
