#include "cli/usage_totals.h"

#include "kube/jobqueue.h"
#include "kube/json.h"
#include "kube/records.h"
#include "kube/values.h"

/* Less than this is what rounding leaves of a difference. */
#define NEGLIGIBLE_HOURS 5e-5

/* NULL if the object names no namespace. */
static struct team_usage *obtain_team(struct team_usages *teams, const json_t *object)
{
    char *ns = from_json_text(field(object, "metadata.namespace"));
    if (!ns)
        return NULL;
    size_t at = 0;
    while (at < teams->count && strcmp(teams->items[at].ns, ns) < 0)
        at++;
    if (at < teams->count && text_equal(teams->items[at].ns, ns))
        free(ns);
    else
        ARRAY_INSERT(teams, at, (struct team_usage){.ns = ns});
    return &teams->items[at];
}

void team_usages_add(struct team_usages *teams, const json_t *object, instant_t until)
{
    struct team_usage *team = obtain_team(teams, object);
    if (!team)
        return;
    struct usage_report report = queue_usage_decode(object);
    teams->changed = MAX_OF(teams->changed, report.usage.as_of);
    /* A record that is no longer kept up must not go on charging for ever. */
    usage_extend(&report.usage, &report.held,
                 MIN_OF(until, report.usage.as_of + 2 * STEADY_USE_PAUSE));
    holdings_free(&report.held);
    usage_free(&team->usage);
    team->usage = report.usage;
}

void team_usages_add_queue(struct team_usages *teams, const json_t *object)
{
    struct team_usage *team = obtain_team(teams, object);
    if (!team)
        return;
    json_t *budgets = json_pack("{sO*}", "budgets", field(object, "status.budgets"));
    queue_report_free(&team->queue);
    team->queue = jobqueue_status_decode(budgets).report;
    json_decref(budgets);
}

void team_usages_free(struct team_usages *teams)
{
    ARRAY_EACH (team, teams) {
        free(team->ns);
        usage_free(&team->usage);
        queue_report_free(&team->queue);
    }
    ARRAY_FREE(teams);
}

/*
 * A use of no pool, or of no submitter, includes those of each. So each of those is also taken off
 * it, which leaves the use that belongs to none.
 */
static void add_use(struct usage_totals *totals, const char *ns, const struct day_use *use)
{
    unsigned named = (use->pool ? BY_POOL : 0) | (use->submitter ? BY_SUBMITTER : 0);
    if (named & ~totals->dimensions)
        return;
    struct usage_total key = {.day = totals->dimensions & BY_DAY ? use->day : 0,
                              .ns = totals->dimensions & BY_TEAM ? ns : NULL};
    for (int no_pool = 0; no_pool <= (use->pool != NULL); no_pool++) {
        for (int no_submitter = 0; no_submitter <= (use->submitter != NULL); no_submitter++) {
            key.pool = no_pool ? NULL : use->pool;
            key.submitter = no_submitter ? NULL : use->submitter;
            key.gpu_hours = no_pool == no_submitter ? use->unit_hours : -use->unit_hours;
            ARRAY_PUSH(totals, key);
        }
    }
    totals->gpu_hours += named ? 0 : use->unit_hours;
}

static int by_key(const void *left, const void *right)
{
    const struct usage_total *a = left;
    const struct usage_total *b = right;
    const char *const names[][2] = {
        {a->ns, b->ns}, {a->pool, b->pool}, {a->submitter, b->submitter}};
    int order = (a->day > b->day) - (a->day < b->day);
    for (size_t i = 0; !order && i < COUNT_OF(names); i++)
        order = strcmp(names[i][0] ? names[i][0] : "", names[i][1] ? names[i][1] : "");
    return order;
}

static int by_size(const void *left, const void *right)
{
    const struct usage_total *a = left;
    const struct usage_total *b = right;
    int order = (a->gpu_hours < b->gpu_hours) - (a->gpu_hours > b->gpu_hours);
    return a->day == b->day && order ? order : by_key(a, b);
}

static void combine(struct usage_totals *totals)
{
    ARRAY_SORT(totals, by_key);
    size_t kept = 0;
    for (size_t i = 0; i < totals->count;) {
        struct usage_total sum = totals->items[i++];
        while (i < totals->count && by_key(&sum, &totals->items[i]) == 0)
            sum.gpu_hours += totals->items[i++].gpu_hours;
        if (sum.gpu_hours >= NEGLIGIBLE_HOURS)
            totals->items[kept++] = sum;
    }
    totals->count = kept;
    ARRAY_SORT(totals, by_size);
}

struct usage_totals usage_add_up(const struct team_usages *teams, struct days days,
                                 unsigned dimensions)
{
    struct usage_totals totals = {.dimensions = dimensions};
    ARRAY_EACH (team, teams) {
        ARRAY_EACH (use, &team->usage.days) {
            if (use->resource->is_gpu && use->day >= days.first && use->day <= days.last)
                add_use(&totals, team->ns, use);
        }
    }
    combine(&totals);
    return totals;
}
