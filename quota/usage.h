/* What a namespace has used over time: a decaying mean for fair share, and days for budgets. */
#ifndef MUSTER_QUOTA_USAGE_H
#define MUSTER_QUOTA_USAGE_H

#include "base/instant.h"
#include "quota/resources.h"

/* Calendar periods in UTC. A week starts on Monday. */
enum period {
    PERIOD_DAY,
    PERIOD_WEEK,
    PERIOD_MONTH,
};

const char *period_name(enum period period); /* "day" */
instant_t period_start(enum period period, instant_t now);
instant_t period_end(enum period period, instant_t now);

struct recent_use {
    const struct resource *resource;
    double units; /* held on average, recent time weighing most */
};

struct day_use {
    int32_t day; /* since the Unix epoch */
    char *pool;  /* NULL for the whole namespace, which includes its pools */
    const struct resource *resource;
    double unit_hours;
    char *submitter; /* NULL for everyone, which includes each submitter and unqueued pods */
};

/* Zeroed is unused. */
struct usage {
    instant_t as_of;
    ARRAY(struct recent_use) recent;
    ARRAY(struct day_use) days; /* oldest first */
};

/* What is held in one pool, or with no pool in all; by one submitter, or with none by all. */
struct holding {
    char *pool;
    struct resources amounts;
    char *submitter;
};

struct holdings {
    ARRAY_FIELDS(struct holding);
};

/*
 * Brings it up to `now`, given that these were held since `as_of`. It drops the days that no budget
 * needs, and keeps those of single submitters only long enough for them to be published.
 */
void usage_accrue(struct usage *usage, const struct holdings *held, instant_t now,
                  duration_t half_life);

/* The same for a record that is only read: no day is dropped, and `recent` stays as it is. */
void usage_extend(struct usage *usage, const struct holdings *held, instant_t now);

/* Drops the days before `day`: of single submitters, or all. */
void usage_drop_before(struct usage *usage, int32_t day, bool only_of_submitters);

/*
 * Adds an earlier account of the same namespace. Use only grows, so where both have a number the
 * larger is kept, and one that has forgotten something takes nothing away.
 */
void usage_merge(struct usage *usage, const struct usage *earlier, duration_t half_life);

/* Merges in another account of the same namespace, of any age, but no day that it would drop. */
void usage_inherit(struct usage *usage, const struct usage *other, duration_t half_life);

/* Whether some day of it is noticeably larger than the other's. */
bool usage_exceeds(const struct usage *usage, const struct usage *other);

/*
 * Its dominant share of the cluster, as it will be a little after `as_of` if it keeps `held`. The
 * look ahead makes namespaces with the same past take turns within one pass.
 */
double usage_share(const struct usage *usage, const struct resources *held,
                   const struct resources *capacity);

/* Unit-hours in the period that `as_of` lies in. */
double usage_spent(const struct usage *usage, const char *pool, const struct resource *resource,
                   enum period period);

/* Nothing is left that could matter. */
bool usage_is_forgotten(const struct usage *usage);

struct usage usage_copy(const struct usage *usage);
void usage_free(struct usage *usage);

/* Finds it, or adds an empty one. */
struct holding *holdings_obtain(struct holdings *holdings, const char *pool, const char *submitter);

/* In any order. */
bool holdings_equal(const struct holdings *a, const struct holdings *b);
void holdings_free(struct holdings *holdings);

#endif
