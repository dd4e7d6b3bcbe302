#include "quota/usage.h"

#include <math.h>
#include <time.h>

#define NEGLIGIBLE_UNITS 1e-6
#define NOTICEABLE_PART 1e-4
#define LOOK_AHEAD 0.01 /* the weight of what is held now */
enum {
    DAYS_KEPT = 32,
    SUBMITTER_DAYS_KEPT = 2,
    MOST_DAYS_EXTENDED = 400,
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
            if (!holding->pool && !holding->submitter && entry->amount)
                recent_entry(usage, entry->resource)->units += units_of(entry->amount) * (1 - kept);
        }
    }
}

static struct day_use *day_entry(struct usage *usage, int32_t day, const struct holding *holding,
                                 const struct resource *resource)
{
    for (size_t i = usage->days.count; i-- > 0 && usage->days.items[i].day == day;) {
        struct day_use *entry = &usage->days.items[i];
        if (entry->resource == resource && text_equal(entry->pool, holding->pool) &&
            text_equal(entry->submitter, holding->submitter))
            return entry;
    }
    ARRAY_PUSH(&usage->days, (struct day_use){day, xstrdup(holding->pool), resource, 0,
                                              xstrdup(holding->submitter)});
    return &usage->days.items[usage->days.count - 1];
}

static void add_to_day(struct usage *usage, const struct holdings *held, instant_t from,
                       instant_t to)
{
    double hours = (double)(to - from) / (double)HOUR;
    ARRAY_EACH (holding, held) {
        ARRAY_EACH (entry, &holding->amounts) {
            if (entry->amount)
                day_entry(usage, (int32_t)(from / DAY), holding, entry->resource)->unit_hours +=
                    units_of(entry->amount) * hours;
        }
    }
}

static void add_days(struct usage *usage, const struct holdings *held, instant_t now, int most_days)
{
    for (instant_t from = MAX_OF(usage->as_of, now - most_days * DAY); from < now;) {
        instant_t to = MIN_OF(now, period_end(PERIOD_DAY, from));
        add_to_day(usage, held, from, to);
        from = to;
    }
    usage->as_of = MAX_OF(usage->as_of, now);
}

static void day_use_free(struct day_use *use)
{
    free(use->pool);
    free(use->submitter);
}

static struct day_use day_use_copy(const struct day_use *use)
{
    return (struct day_use){use->day, xstrdup(use->pool), use->resource, use->unit_hours,
                            xstrdup(use->submitter)};
}

void usage_drop_before(struct usage *usage, int32_t day, bool only_of_submitters)
{
    size_t kept = 0;
    ARRAY_EACH (use, &usage->days) {
        if (use->day < day && (use->submitter || !only_of_submitters))
            day_use_free(use);
        else
            usage->days.items[kept++] = *use;
    }
    usage->days.count = kept;
}

void usage_accrue(struct usage *usage, const struct holdings *held, instant_t now,
                  duration_t half_life)
{
    if (!usage->as_of)
        usage->as_of = now;
    if (now <= usage->as_of)
        return;
    decay(usage, held, exp2(-(double)(now - usage->as_of) / (double)half_life));
    int32_t last_day = (int32_t)(usage->as_of / DAY);
    add_days(usage, held, now, DAYS_KEPT);
    if (now / DAY == last_day)
        return;
    usage_drop_before(usage, (int32_t)(now / DAY) - DAYS_KEPT, false);
    /* Counted from the last day seen, so that what a long downtime adds is published too. */
    usage_drop_before(usage, last_day - SUBMITTER_DAYS_KEPT + 1, true);
}

void usage_extend(struct usage *usage, const struct holdings *held, instant_t now)
{
    if (usage->as_of)
        add_days(usage, held, now, MOST_DAYS_EXTENDED);
}

static int compare_optional(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !b - !a;
}

static int compare_uses(const void *left, const void *right)
{
    const struct day_use *a = left;
    const struct day_use *b = right;
    if (a->day != b->day)
        return a->day < b->day ? -1 : 1;
    int order = compare_optional(a->pool, b->pool);
    order = order ? order : compare_optional(a->submitter, b->submitter);
    return order ? order : strcmp(a->resource->name, b->resource->name);
}

static void merge_days(struct usage *usage, const struct usage *earlier)
{
    ARRAY_EACH (use, &earlier->days)
        ARRAY_PUSH(&usage->days, day_use_copy(use));
    ARRAY_SORT(&usage->days, compare_uses);
    size_t kept = 0;
    ARRAY_EACH (use, &usage->days) {
        struct day_use *last = kept ? &usage->days.items[kept - 1] : NULL;
        if (last && compare_uses(last, use) == 0) {
            last->unit_hours = fmax(last->unit_hours, use->unit_hours);
            day_use_free(use);
        } else {
            usage->days.items[kept++] = *use;
        }
    }
    usage->days.count = kept;
}

void usage_merge(struct usage *usage, const struct usage *earlier, duration_t half_life)
{
    usage->as_of = MAX_OF(usage->as_of, earlier->as_of);
    double kept = exp2(-(double)(usage->as_of - earlier->as_of) / (double)half_life);
    ARRAY_EACH (entry, &earlier->recent) {
        if (entry->units * kept >= NEGLIGIBLE_UNITS) {
            struct recent_use *own = recent_entry(usage, entry->resource);
            own->units = fmax(own->units, entry->units * kept);
        }
    }
    merge_days(usage, earlier);
}

void usage_inherit(struct usage *usage, const struct usage *other, duration_t half_life)
{
    struct usage earlier = usage_copy(other);
    if (earlier.as_of > usage->as_of) {
        struct usage later = earlier;
        earlier = *usage;
        *usage = later;
    }
    usage_merge(usage, &earlier, half_life);
    usage_free(&earlier);
    int32_t last_day = (int32_t)(usage->as_of / DAY);
    usage_drop_before(usage, last_day - DAYS_KEPT, false);
    usage_drop_before(usage, last_day - SUBMITTER_DAYS_KEPT, true);
}

bool usage_exceeds(const struct usage *usage, const struct usage *other)
{
    ARRAY_EACH (use, &usage->days) {
        double known = 0;
        for (size_t i = other->days.count; i-- > 0 && other->days.items[i].day >= use->day;)
            known += compare_uses(&other->days.items[i], use) ? 0 : other->days.items[i].unit_hours;
        if (use->unit_hours > known * (1 + NOTICEABLE_PART) + NEGLIGIBLE_UNITS)
            return true;
    }
    return false;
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
        if (entry->day * DAY >= since && !entry->submitter && entry->resource == resource &&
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
        ARRAY_PUSH(&copy.days, day_use_copy(entry));
    return copy;
}

void usage_free(struct usage *usage)
{
    ARRAY_EACH (entry, &usage->days)
        day_use_free(entry);
    ARRAY_FREE(&usage->days);
    ARRAY_FREE(&usage->recent);
    usage->as_of = 0;
}

static struct holding *find_holding(const struct holdings *holdings, const char *pool,
                                    const char *submitter)
{
    ARRAY_EACH (holding, holdings) {
        if (text_equal(holding->pool, pool) && text_equal(holding->submitter, submitter))
            return holding;
    }
    return NULL;
}

struct holding *holdings_obtain(struct holdings *holdings, const char *pool, const char *submitter)
{
    struct holding *holding = find_holding(holdings, pool, submitter);
    if (!holding) {
        holding = ARRAY_ADD(holdings);
        *holding = (struct holding){.pool = xstrdup(pool), .submitter = xstrdup(submitter)};
    }
    return holding;
}

bool holdings_equal(const struct holdings *a, const struct holdings *b)
{
    ARRAY_EACH (holding, a) {
        const struct holding *same = find_holding(b, holding->pool, holding->submitter);
        if (!same || !resources_equal(&holding->amounts, &same->amounts))
            return false;
    }
    return a->count == b->count;
}

void holdings_free(struct holdings *holdings)
{
    ARRAY_EACH (holding, holdings) {
        free(holding->pool);
        free(holding->submitter);
        resources_free(&holding->amounts);
    }
    ARRAY_FREE(holdings);
}
