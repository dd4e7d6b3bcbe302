#include <utlist.h>

#include "queue/line.h"
#include "queue/share/pools.h"
#include "queue/slots.h"
#include "queue/standing.h"
#include "queue/survey/parts.h"

static amount_t gpus_or_none(const struct resources *resources)
{
    ARRAY_EACH (entry, resources) {
        if (entry->resource->is_gpu)
            return gpus_among(resources);
    }
    return -1;
}

static double recent_gpu_hours(const struct usage *usage, const char *pool, instant_t now)
{
    double hours = 0;
    ARRAY_EACH (use, &usage->days) {
        if (use->resource->is_gpu && use->day > now / DAY - SURVEY_RECENT_DAYS && !use->submitter &&
            text_equal(use->pool, pool))
            hours += use->unit_hours;
    }
    return hours;
}

static struct team_survey describe_terms(const struct account *account, const char *pool,
                                         const struct terms *terms, const struct resources *held,
                                         instant_t now)
{
    return (struct team_survey){.ns = xstrdup(account->space->name),
                                .pool = xstrdup(pool),
                                .used = gpus_among(held),
                                .guarantee = gpus_or_none(&terms->guarantee),
                                .limit = gpus_or_none(&terms->limit),
                                .gpu_hours = recent_gpu_hours(&account->usage, pool, now),
                                .as_of = account->usage.as_of ? account->usage.as_of : now,
                                .paused = account->policy.paused};
}

static void count_waiting(struct team_survey *row, const struct gang *gang,
                          const struct resources *asked)
{
    row->waiting += gpus_among(asked);
    row->waiting_gangs++;
    if (!row->oldest || gang->progress.submitted < row->oldest)
        row->oldest = gang->progress.submitted;
}

/* Like gangs share it: all of them if finding their pools visits every node, else neighbours. */
struct wish {
    const struct demand *demand;
    struct tally tally;
};

struct wishes {
    ARRAY_FIELDS(struct wish);
};

static const struct tally *wish_of(struct engine *engine, struct wishes *wishes, struct gang *gang)
{
    bool is_costly = gang->line->account->pools.count > 0;
    size_t first = is_costly || !wishes->count ? 0 : wishes->count - 1;
    for (size_t i = wishes->count; gang->demand && i-- > first;) {
        if (wishes->items[i].demand == gang->demand)
            return &wishes->items[i].tally;
    }
    struct ask ask = ask_to_start(gang);
    struct pool_choice choice = pool_choice_first(engine, gang, &ask.members);
    struct wish *wish = ARRAY_ADD(wishes);
    *wish = (struct wish){gang->demand, pool_choice_tally_all(&choice)};
    pool_choice_free(&choice);
    ask_free(&ask);
    return &wish->tally;
}

/* In this and the next, `rows` are the namespace as a whole and then each of its pools. */
static void add_waiting(struct engine *engine, const struct line *line, struct team_survey *rows)
{
    struct wishes wishes = {0};
    ARRAY_EACH (gang, &line->waiting) {
        if (queued_state(engine, *gang) != GANG_WAITING)
            continue;
        const struct tally *asked = wish_of(engine, &wishes, *gang);
        count_waiting(&rows[0], *gang, &asked->whole);
        for (size_t i = 0; i < asked->pools.count; i++) {
            if (asked->pools.items[i].count)
                count_waiting(&rows[1 + i], *gang, &asked->pools.items[i]);
        }
    }
    ARRAY_EACH (wish, &wishes)
        tally_free(&wish->tally);
    ARRAY_FREE(&wishes);
}

static bool runs_in_pool(const struct gang *gang, size_t pool)
{
    ARRAY_EACH (slot, &gang->slots) {
        if (account_pool_of(gang->line->account, (*slot)->node) == pool)
            return true;
    }
    return false;
}

static void add_running(const struct line *line, struct team_survey *rows)
{
    const struct gang *gang;
    DL_FOREACH (line->others, gang) {
        rows[0].running_gangs += gang_is_admitted(gang);
        for (size_t i = 0; i < line->account->pools.count; i++)
            rows[1 + i].running_gangs += runs_in_pool(gang, i);
    }
}

static void add_account(struct engine *engine, const struct account *account, instant_t now,
                        struct survey *survey)
{
    size_t first = survey->teams.count;
    struct tally held = tally_held(account, VIEW_NOW);
    ARRAY_PUSH(&survey->teams, describe_terms(account, NULL, &account->whole, &held.whole, now));
    for (size_t i = 0; i < held.pools.count; i++)
        ARRAY_PUSH(&survey->teams,
                   describe_terms(account, account->policy.pools.items[i].name,
                                  &account->pools.items[i], &held.pools.items[i], now));
    tally_free(&held);
    const struct line *line = line_find(engine, account->space->name);
    if (line) {
        add_waiting(engine, line, &survey->teams.items[first]);
        add_running(line, &survey->teams.items[first]);
    }
}

static bool is_of_interest(const struct account *account, instant_t now)
{
    return account->has_line || account_has_terms(account) || account->policy.paused ||
           recent_gpu_hours(&account->usage, NULL, now) > 0;
}

void survey_add_teams(struct engine *engine, instant_t now, struct survey *survey)
{
    for (const struct space *space = engine->cluster.spaces; space; space = space->hh.next) {
        struct account *account = account_find(engine, space->name);
        amount_t used = gpus_among(&space->held[VIEW_NOW]);
        if (account)
            account_accrue(engine, account);
        if (account && (used || is_of_interest(account, now)))
            add_account(engine, account, now, survey);
        else if (used)
            ARRAY_PUSH(&survey->teams,
                       (struct team_survey){
                           .ns = xstrdup(space->name), .used = used, .guarantee = -1, .limit = -1});
    }
}
