/* Usage and history as they are published: their bounds, and how two accounts of them merge. */
#include "tests/unit/unit.h"

#include <math.h>

#include "kube/json.h"
#include "kube/records.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"

#define GPU "nvidia.com/gpu"
#define NOW (INT64_C(1772359200) * SECOND) /* 2026-03-01T10:00:00Z */
#define TODAY ((int32_t)(NOW / DAY))

static struct usage_report decode(const char *literal)
{
    json_t *json = json_literal("%s", literal);
    struct usage_report report = queue_usage_decode(json);
    json_decref(json);
    return report;
}

static void hold(struct holdings *held, const char *submitter)
{
    holdings_obtain(held, NULL, submitter)->amounts = shorthand_resources(GPU "=8");
}

TEST(what_a_new_database_has_forgotten_stays_published)
{
    struct usage_report published =
        decode("{'asOf': '2026-02-28T10:00:00Z', 'recent': {'cpu': 64}, 'days': ["
               " {'day': '2025-10-01', 'hours': {'cpu': 1}},"
               " {'day': '2026-01-05', 'submitter': 'ana', 'hours': {'cpu': 7}},"
               " {'day': '2026-03-01', 'hours': {'cpu': 30, '" GPU "': 2}},"
               " {'day': 'never', 'hours': {'cpu': 1}}]}");
    struct usage_report own = {.usage.as_of = NOW - HOUR};
    hold(&own.held, NULL);
    usage_extend(&own.usage, &own.held, NOW);
    assert_true(usage_exceeds(&own.usage, &published.usage));
    usage_merge(&own.usage, &published.usage, DAY);
    assert_false(usage_exceeds(&published.usage, &own.usage));

    json_t *json = queue_usage_encode("vision", &own);
    assert_same_json(
        "usage", json,
        json_literal("{'apiVersion': 'muster.dev/v1alpha1', 'kind': 'QueueUsage',"
                     " 'metadata': {'name': 'default', 'namespace': 'vision'},"
                     " 'asOf': '2026-03-01T10:00:00.000000Z', 'recent': {'cpu': 32.0},"
                     " 'held': [{'resources': {'" GPU "': '8'}}], 'days': ["
                     "  {'day': '2026-01-05', 'submitter': 'ana', 'hours': {'cpu': 7.0}},"
                     "  {'day': '2026-03-01', 'hours': {'cpu': 30.0, '" GPU "': 8.0}}]}"));
    json_decref(json);
    usage_report_free(&own);
    usage_report_free(&published);
}

TEST(a_submitter_counts_once_toward_budgets_and_fair_share)
{
    struct usage_report report = {.usage.as_of = NOW};
    hold(&report.held, NULL);
    hold(&report.held, "ana");
    for (int day = 1; day <= 10; day++)
        usage_accrue(&report.usage, &report.held, NOW + day * DAY, MINUTE);
    double spent = usage_spent(&report.usage, NULL, resource_named(GPU), PERIOD_MONTH);
    assert_true(fabs(spent - 8 * 240) < 1e-6);
    assert_true(fabs(report.usage.recent.items[0].units - 8) < 1e-6);
    size_t of_ana = 0;
    ARRAY_EACH (use, &report.usage.days)
        of_ana += use->submitter != NULL;
    assert_int_equal(of_ana, 3);
    usage_report_free(&report);
}

TEST(a_crowded_record_gives_up_old_submitters_before_any_total)
{
    struct usage_report report = {.usage.as_of = NOW};
    for (int32_t day = TODAY - PUBLISHED_DAYS + 1; day <= TODAY; day++) {
        for (int user = 0; user < 100; user++)
            *ARRAY_ADD(&report.usage.days) = (struct day_use){
                day, NULL, resource_named(GPU), 1, user ? xasprintf("%060d", user) : NULL};
    }
    json_t *json = queue_usage_encode("vision", &report);
    assert_in_range(json_dumpb(json, NULL, 0, JSON_COMPACT), 250 * 1024, 600 * 1024);
    size_t totals = 0;
    size_t of_today = 0;
    ARRAY_EACH (use, &report.usage.days) {
        totals += !use->submitter;
        of_today += use->day == TODAY;
    }
    assert_int_equal(totals, PUBLISHED_DAYS);
    assert_int_equal(of_today, 100);
    json_decref(json);
    usage_report_free(&report);
}

static void add_ending(struct gang_endings *endings, int number, instant_t ended)
{
    *ARRAY_ADD(endings) = (struct gang_ending){
        .record = {xstrdup("reused"), xstrdup("vision"), xasprintf("job-%d", number),
                   xstrdup("Job"), .progress.submitted = NOW + number},
        .outcome = OUTCOME_SUCCEEDED,
        .ended = ended};
}

TEST(histories_merge_into_the_latest_with_each_gang_once)
{
    struct gang_endings endings = {0};
    for (int i = 0; i < PUBLISHED_ENDINGS; i++)
        add_ending(&endings, i, NOW + i * SECOND);
    gang_endings_sort(&endings);
    json_t *published = queue_history_encode("vision", &endings, false);
    gang_endings_free(&endings);

    add_ending(&endings, 7, NOW + 2 * DAY);
    add_ending(&endings, PUBLISHED_ENDINGS, NOW + DAY);
    assert_false(queue_history_decode(published, &endings));
    gang_endings_sort(&endings);
    json_t *merged = queue_history_encode("vision", &endings, false);
    require(endings.count == PUBLISHED_ENDINGS);
    assert_string_equal(endings.items[0].record.name, "job-500");
    assert_string_equal(endings.items[PUBLISHED_ENDINGS - 1].record.name, "job-1");
    assert_true(field_true(merged, "truncated"));
    json_decref(merged);
    json_decref(published);
    gang_endings_free(&endings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_new_database_has_forgotten_stays_published),
        cmocka_unit_test(a_submitter_counts_once_toward_budgets_and_fair_share),
        cmocka_unit_test(a_crowded_record_gives_up_old_submitters_before_any_total),
        cmocka_unit_test(histories_merge_into_the_latest_with_each_gang_once),
    };
    return cmocka_run_group_tests_name("records", tests, NULL, NULL);
}
