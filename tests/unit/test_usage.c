#include <math.h>

#include "queue/engine.h"
#include "queue/usage_report.h"
#include "quota/allotment.h"
#include "quota/usage.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define GPU "a.io/gpu"
#define HALF_LIFE DAY

static instant_t at(const char *text)
{
    instant_t instant;
    require(instant_parse(text, &instant));
    return instant;
}

static void expect_near(double actual, double expected)
{
    if (!(fabs(actual - expected) < 1e-6))
        fail_now("%.9f is not %.9f", actual, expected);
}

/* Holds the amounts, all in the pool if there is one, from `as_of` until `end`. */
static void hold(struct usage *usage, const char *amounts, const char *pool, instant_t end)
{
    struct holdings held = {0};
    ARRAY_PUSH(&held, {NULL, shorthand_resources(amounts), NULL});
    if (pool)
        ARRAY_PUSH(&held, {xstrdup(pool), shorthand_resources(amounts), NULL});
    usage_accrue(usage, &held, end, HALF_LIFE);
    holdings_free(&held);
}

static double recent_units(const struct usage *usage)
{
    require(usage->recent.count == 1);
    return usage->recent.items[0].units;
}

static double spent(const struct usage *usage, const char *pool, enum period period)
{
    return usage_spent(usage, pool, resource_named(GPU), period);
}

static double share(const struct usage *usage, const char *holding)
{
    struct resources held = shorthand_resources(holding);
    struct resources capacity = shorthand_resources(GPU "=10 cpu=100 b.io/fpga=0");
    double result = usage_share(usage, &held, &capacity);
    resources_free(&held);
    resources_free(&capacity);
    return result;
}

TEST(periods_follow_the_calendar_in_utc)
{
    static const struct {
        enum period period;
        const char *now, *start, *end;
    } rows[] = {
        {PERIOD_DAY, "2026-03-01T00:00:00Z", "2026-03-01", "2026-03-02"},
        {PERIOD_WEEK, "2026-03-01T23:59:59Z", "2026-02-23", "2026-03-02"},
        {PERIOD_WEEK, "2026-03-02T00:00:00Z", "2026-03-02", "2026-03-09"},
        {PERIOD_MONTH, "2028-02-29T12:00:00Z", "2028-02-01", "2028-03-01"},
        {PERIOD_MONTH, "2026-12-31T23:00:00Z", "2026-12-01", "2027-01-01"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        instant_t start = period_start(rows[i].period, at(rows[i].now));
        instant_t end = period_end(rows[i].period, at(rows[i].now));
        assert_contains(instant_format(start).text, rows[i].start);
        assert_contains(instant_format(end).text, rows[i].end);
        assert_true(start % DAY == 0 && end % DAY == 0);
    }
}

TEST(recent_use_halves_its_distance_to_what_is_held_each_half_life)
{
    struct usage usage = {0};
    hold(&usage, GPU "=8", "h100", DAY);
    assert_true(usage_is_forgotten(&usage));
    hold(&usage, GPU "=8", "h100", DAY + HALF_LIFE);
    expect_near(recent_units(&usage), 4);
    hold(&usage, NULL, NULL, DAY + 3 * HALF_LIFE);
    expect_near(recent_units(&usage), 1);
    hold(&usage, GPU "=8", NULL, DAY);
    expect_near(recent_units(&usage), 1);
    assert_int_equal(usage.as_of, DAY + 3 * HALF_LIFE);
    usage_free(&usage);
}

TEST(many_small_steps_add_up_to_one_large_one)
{
    struct usage stepped = {.as_of = DAY - SECOND};
    struct usage whole = stepped;
    for (instant_t now = DAY - SECOND; now <= DAY + SECOND; now += MILLISECOND)
        hold(&stepped, GPU "=1", NULL, now);
    hold(&whole, GPU "=1", NULL, DAY + SECOND);
    expect_near(recent_units(&stepped) / recent_units(&whole), 1);
    expect_near(spent(&stepped, NULL, PERIOD_DAY), 1.0 / 3600);
    assert_int_equal(stepped.days.count, 2);
    usage_free(&stepped);
    usage_free(&whole);
}

TEST(hours_count_toward_the_day_and_the_pool_in_which_they_fell)
{
    struct usage usage = {.as_of = at("2026-03-29T22:00:00Z")}; /* a Sunday */
    hold(&usage, GPU "=2", "h100", at("2026-03-31T03:00:00Z"));
    hold(&usage, GPU "=1", NULL, at("2026-03-31T04:00:00Z"));
    struct usage copy = usage_copy(&usage);
    usage_free(&usage);
    expect_near(spent(&copy, NULL, PERIOD_DAY), 7);
    expect_near(spent(&copy, NULL, PERIOD_WEEK), 55);
    expect_near(spent(&copy, NULL, PERIOD_MONTH), 59);
    expect_near(spent(&copy, "h100", PERIOD_DAY), 6);
    expect_near(spent(&copy, "a100", PERIOD_MONTH), 0);
    hold(&copy, NULL, NULL, at("2026-04-01T00:00:00Z"));
    expect_near(spent(&copy, NULL, PERIOD_WEEK), 55);
    expect_near(spent(&copy, NULL, PERIOD_MONTH), 0);
    usage_free(&copy);
}

TEST(a_long_month_is_kept_whole_and_then_forgotten)
{
    struct usage usage = {.as_of = at("2020-01-01T00:00:00Z")};
    hold(&usage, GPU "=1", NULL, at("2026-03-31T23:00:00Z"));
    expect_near(spent(&usage, NULL, PERIOD_MONTH), 31 * 24 - 1);
    assert_in_range(usage.days.count, 31, 33);
    for (int hours = 0; hours < 40 * 24; hours++)
        hold(&usage, NULL, NULL, usage.as_of + HOUR);
    assert_true(usage_is_forgotten(&usage));
    usage_free(&usage);
}

TEST(the_share_is_that_of_the_dominant_resource)
{
    struct usage usage = {.as_of = DAY};
    expect_near(share(&usage, NULL), 0);
    assert_true(share(&usage, GPU "=2") > share(&usage, GPU "=1"));
    hold(&usage, GPU "=2 cpu=50 b.io/fpga=1", NULL, 100 * DAY);
    expect_near(share(&usage, GPU "=2 cpu=50"), 0.5);
    usage_free(&usage);
}

TEST(allotments_resolve_to_amounts_that_can_be_handed_out)
{
    static const char *const rows[][3] = {
        {GPU, "64", GPU "=64"},
        {GPU, "25%", GPU "=2"},
        {GPU, "100%", GPU "=10"},
        {GPU, "0%", GPU "=0"},
        {"cpu", "12.5%", "cpu=375m"},
        {"memory", "50%", "memory=0"},
        {GPU, "100.1%", NULL},
        {GPU, "%", NULL},
        {GPU, "-5%", NULL},
        {GPU, "50m%", NULL},
        {GPU, "1.2.3%", NULL},
        {GPU, "", NULL},
        {GPU, "-1", NULL},
    };
    struct resources capacity = shorthand_resources(GPU "=10 cpu=3");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct allotment one;
        struct error error;
        expect_number(rows[i][1], allotment_parse(rows[i][0], rows[i][1], &one, &error),
                      rows[i][2] != NULL);
        if (rows[i][2])
            expect_total(rows[i][1],
                         allotments_resolve(&(struct allotments){&one, 1, 1}, &capacity),
                         rows[i][2]);
    }
    resources_free(&capacity);
}

TEST(scaling_neither_overflows_nor_divides_by_zero)
{
    const struct resource *cpu = resource_named("cpu");
    amount_t half = amount_scale(cpu, AMOUNT_LARGEST, AMOUNT_LARGEST, 2 * AMOUNT_LARGEST);
    expect_near((double)half / (double)AMOUNT_LARGEST, 0.5);
    assert_true(amount_scale(cpu, AMOUNT_UNIT, 1, 0) == 0);
}

TEST(a_percentage_does_not_equal_the_same_number)
{
    struct allotment amount = {.amount = AMOUNT_UNIT, .resource = resource_named(GPU)};
    struct allotment percentage = amount;
    percentage.is_percentage = true;
    const struct allotments one = {&amount, 1, 1};
    assert_true(allotments_equal(&one, &one));
    assert_false(allotments_equal(&one, &(struct allotments){&percentage, 1, 1}));
    assert_false(allotments_equal(&one, &(struct allotments){0}));
}

TEST(whichever_account_is_older_inheriting_gives_the_newer_ones_count)
{
    instant_t start = at("2026-03-10T00:00:00Z");
    struct usage older = {.as_of = start};
    hold(&older, GPU "=8", NULL, start + 10 * HOUR);
    struct usage newer = usage_copy(&older);
    hold(&newer, GPU "=1", NULL, start + 10 * DAY);
    const struct usage *const pairs[][2] = {{&older, &newer}, {&newer, &older}, {&newer, &newer}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct usage own = usage_copy(pairs[i][0]);
        usage_inherit(&own, pairs[i][1], HALF_LIFE);
        assert_int_equal(own.as_of, newer.as_of);
        expect_near(recent_units(&own), recent_units(&newer));
        expect_near(spent(&own, NULL, PERIOD_MONTH), 80 + 230);
        usage_free(&own);
    }
    usage_free(&older);
    usage_free(&newer);
}

TEST(a_successor_charges_what_was_held_once_and_only_while_its_predecessor_lived)
{
    instant_t start = at("2026-03-10T00:00:00Z");
    struct usage_report published = {.usage.as_of = start};
    hold(&published.usage, GPU "=8", NULL, start + HOUR);
    ARRAY_PUSH(&published.held, {NULL, shorthand_resources(GPU "=2"), NULL});
    struct engine_config config = engine_default_config();
    struct engine *engine = engine_create(&config);
    for (int takeovers = 0; takeovers < 2; takeovers++) {
        engine_stop_meters(engine, 0);
        engine_inherit_usage(engine, "team", &published, start + 90 * MINUTE);
        engine_stop_meters(engine, start + 90 * MINUTE);
    }
    engine_resume(engine, start + 5 * HOUR);
    struct effects effects = engine_step(engine, start + 5 * HOUR);
    require(effects.usages.count == 1);
    expect_near(spent(&effects.usages.items[0].usage, NULL, PERIOD_DAY), 8 + 1);
    effects_free(&effects);
    usage_report_free(&published);
    engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whichever_account_is_older_inheriting_gives_the_newer_ones_count),
        cmocka_unit_test(
            a_successor_charges_what_was_held_once_and_only_while_its_predecessor_lived),
        cmocka_unit_test(periods_follow_the_calendar_in_utc),
        cmocka_unit_test(recent_use_halves_its_distance_to_what_is_held_each_half_life),
        cmocka_unit_test(many_small_steps_add_up_to_one_large_one),
        cmocka_unit_test(hours_count_toward_the_day_and_the_pool_in_which_they_fell),
        cmocka_unit_test(a_long_month_is_kept_whole_and_then_forgotten),
        cmocka_unit_test(the_share_is_that_of_the_dominant_resource),
        cmocka_unit_test(allotments_resolve_to_amounts_that_can_be_handed_out),
        cmocka_unit_test(scaling_neither_overflows_nor_divides_by_zero),
        cmocka_unit_test(a_percentage_does_not_equal_the_same_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
