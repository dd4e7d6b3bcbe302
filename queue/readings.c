#include "queue/readings.h"

#include <utlist.h>

#include "queue/line.h"
#include "queue/share/policy_report.h"
#include "queue/standing.h"

static void read_line(const struct engine *engine, const struct line *line,
                      struct queue_reading *reading)
{
    ARRAY_EACH (each, &line->waiting) {
        const struct gang *gang = *each;
        enum gang_state state = last_queued_state(gang);
        reading->gangs[state]++;
        if (state != GANG_WAITING)
            continue;
        if (!reading->oldest || gang->progress.submitted < reading->oldest)
            reading->oldest = gang->progress.submitted;
        const struct outlook *outlook = current_outlook(engine, gang);
        if (outlook)
            reading->owed_since = outlook->owed_since;
    }
    const struct gang *gang;
    DL_FOREACH (line->others, gang)
        reading->gangs[phase_state(gang->progress.phase)]++;
}

static void add_other_gpus(const struct account *account, struct share_reports *shares)
{
    ARRAY_EACH (held, &account->space->held[VIEW_NOW]) {
        if (held->resource->is_gpu && !resources_has(&account->whole.guarantee, held->resource) &&
            !resources_has(&account->whole.limit, held->resource))
            ARRAY_PUSH(shares, (struct share_report){NULL, held->resource, held->amount, -1, -1});
    }
}

static int compare_names(const void *left, const void *right)
{
    const struct queue_reading *a = left;
    const struct queue_reading *b = right;
    return strcmp(a->ns, b->ns);
}

struct readings engine_readings(struct engine *engine)
{
    engine_catch_up(engine);
    struct readings readings = {.capacity = resources_copy(&engine->capacity)};
    struct strings names = engine_namespaces(engine);
    ARRAY_EACH (ns, &names) {
        struct queue_reading *reading = ARRAY_ADD(&readings.queues);
        const struct account *account = account_find(engine, *ns);
        const struct line *line = line_find(engine, *ns);
        reading->ns = xstrdup(*ns);
        if (line)
            read_line(engine, line, reading);
        policy_report_shares(account, &reading->shares);
        add_other_gpus(account, &reading->shares);
    }
    strings_free(&names);
    ARRAY_SORT(&readings.queues, compare_names);
    return readings;
}

void readings_free(struct readings *readings)
{
    ARRAY_EACH (reading, &readings->queues) {
        free(reading->ns);
        share_reports_free(&reading->shares);
    }
    ARRAY_FREE(&readings->queues);
    resources_free(&readings->capacity);
}
