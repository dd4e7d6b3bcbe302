#include "quota/usage.h"

#include <math.h>
#include <time.h>

#define NEGLIGIBLE_UNITS 1e-6
#define LOOK_AHEAD 0.01 /* the weight of what is held now */
enum {
    DAYS_KEPT = 32,
    EPOCH_DAYS_SINCE_MONDAY = 3
};

const char *period_name(enum period period)
{
    static const char *const names[] = {
        [PERIOD_DAY] = "day", [PERIOD_WEEK] = "week", [PERIOD_MONTH] = "month"};
    return names[period];
}

static instant_t month_start(instant_t now, int months_later)
{
    time_t seconds = (time_t)(now / SECOND);
    struct tm parts;
    gmtime_r(&seconds, &parts);
    parts =
        (struct tm){.tm_year = parts.tm_year, .tm_mon = parts.tm_mon + months_later, .tm_mday = 1};
    return timegm(&parts) * SECOND;
}

instant_t period_start(enum period period, instant_t now)
{
    int64_t day = now / DAY;
    if (period == PERIOD_MONTH)
        return month_start(now, 0);
    return (period == PERIOD_WEEK ? day - (day + EPOCH_DAYS_SINCE_MONDAY) % 7 : day) * DAY;
}

instant_t period_end(enum period period, instant_t now)
{
    if (period == PERIOD_MONTH)
        return month_start(now, 1);
    return period_start(period, now) + (period == PERIOD_WEEK ? 7 * DAY : DAY);
}

static double units_of(amount_t amount)
{
    return (double)amount / (double)AMOUNT_UNIT;
}

static struct recent_use *recent_entry(struct usage *usage, const struct resource *resource)
{
    ARRAY_EACH (entry, &usage->recent) {
        if (entry->resource == resource)
            return entry;
    }
    ARRAY_PUSH(&usage->recent, (struct recent_use){resource, 0});
    return &usage->recent.items[usage->recent.count - 1];
}

static void decay(struct usage *usage, const struct holdings *held, double kept)
{
    for (size_t i = usage->recent.count; i-- > 0;) {
        usage->recent.items[i].units *= kept;
        if (usage->recent.items[i].units < NEGLIGIBLE_UNITS * (1 - kept))
            ARRAY_REMOVE(&usage->recent, i);
    }
    ARRAY_EACH (holding, held) {
        ARRAY_EACH (entry, &holding->amounts) {
            if (!holding->pool && entry->amount)
                recent_entry(usage, entry->resource)->units += units_of(entry->amount) * (1 - kept);
        }
    }
}

static struct day_use *day_entry(struct usage *usage, int32_t day, const char *pool,
                                 const struct resource *resource)
{
    for (size_t i = usage->days.count; i-- > 0 && usage->days.items[i].day == day;) {
        struct day_use *entry = &usage->days.items[i];
        if (entry->resource == resource && text_equal(entry->pool, pool))
            return entry;
    }
    ARRAY_PUSH(&usage->days, (struct day_use){day, xstrdup(pool), resource, 0});
    return &usage->days.items[usage->days.count - 1];
}

static void add_to_day(struct usage *usage, const struct holdings *held, instant_t from,
                       instant_t to)
{
    double hours = (double)(to - from) / (double)HOUR;
    ARRAY_EACH (holding, held) {
        ARRAY_EACH (entry, &holding->amounts) {
            if (entry->amount)
                day_entry(usage, (int32_t)(from / DAY), holding->pool, entry->resource)
                    ->unit_hours += units_of(entry->amount) * hours;
        }
    }
}

void usage_accrue(struct usage *usage, const struct holdings *held, instant_t now,
                  duration_t half_life)
{
    if (!usage->as_of)
        usage->as_of = now;
    if (now <= usage->as_of)
        return;
    decay(usage, held, exp2(-(double)(now - usage->as_of) / (double)half_life));
    instant_t oldest = now - DAYS_KEPT * DAY;
    for (instant_t from = MAX_OF(usage->as_of, oldest); from < now;) {
        instant_t to = MIN_OF(now, period_end(PERIOD_DAY, from));
        add_to_day(usage, held, from, to);
        from = to;
    }
    while (usage->days.count && usage->days.items[0].day < oldest / DAY) {
        free(usage->days.items[0].pool);
        ARRAY_REMOVE(&usage->days, 0);
    }
    usage->as_of = now;
}

double usage_share(const struct usage *usage, const struct resources *held,
                   const struct resources *capacity)
{
    double dominant = 0;
    ARRAY_EACH (all, capacity) {
        double units = LOOK_AHEAD * units_of(resources_get(held, all->resource));
        ARRAY_EACH (entry, &usage->recent)
            units += entry->resource == all->resource ? (1 - LOOK_AHEAD) * entry->units : 0;
        if (all->amount)
            dominant = fmax(dominant, units / units_of(all->amount));
    }
    return dominant;
}

double usage_spent(const struct usage *usage, const char *pool, const struct resource *resource,
                   enum period period)
{
    instant_t since = period_start(period, usage->as_of);
    double spent = 0;
    ARRAY_EACH (entry, &usage->days) {
        if (entry->day * DAY >= since && entry->resource == resource &&
            text_equal(entry->pool, pool))
            spent += entry->unit_hours;
    }
    return spent;
}

bool usage_is_forgotten(const struct usage *usage)
{
    return !usage->recent.count && !usage->days.count;
}

struct usage usage_copy(const struct usage *usage)
{
    struct usage copy = {.as_of = usage->as_of};
    ARRAY_EACH (entry, &usage->recent)
        ARRAY_PUSH(&copy.recent, *entry);
    ARRAY_EACH (entry, &usage->days)
        ARRAY_PUSH(&copy.days, (struct day_use){entry->day, xstrdup(entry->pool), entry->resource,
                                                entry->unit_hours});
    return copy;
}

void usage_free(struct usage *usage)
{
    ARRAY_EACH (entry, &usage->days)
        free(entry->pool);
    ARRAY_FREE(&usage->days);
    ARRAY_FREE(&usage->recent);
    usage->as_of = 0;
}

void holdings_free(struct holdings *holdings)
{
    ARRAY_EACH (holding, holdings) {
        free(holding->pool);
        resources_free(&holding->amounts);
    }
    ARRAY_FREE(holdings);
}
