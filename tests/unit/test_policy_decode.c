#include "kube/decode/policy.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

static struct queue_policy policy_from(const char *spec)
{
    json_t *json =
        json_literal("{'metadata': {'name': 'default', 'namespace': 'team'}, 'spec': {%s}}", spec);
    struct queue_policy policy;
    struct error error;
    bool whole = decode_queue_policy(json, &policy, &error);
    expect_text(spec, policy.problem, whole ? NULL : error.text);
    json_decref(json);
    return policy;
}

static void expect_allotments(const struct allotments *allotments, const char *expected)
{
    struct resources capacity = shorthand_resources("a.io/gpu=200");
    expect_total(expected, allotments_resolve(allotments, &capacity), expected);
    resources_free(&capacity);
}

TEST(an_empty_spec_has_the_defaults)
{
    struct queue_policy empty = policy_from("");
    struct queue_policy spelled =
        policy_from("'weight': 1, 'ordering': 'Backfill', 'paused': false");
    assert_null(empty.problem);
    assert_string_equal(empty.ns, "team");
    assert_false(empty.has_max_running);
    assert_true(queue_policy_equal(&empty, &spelled));
    queue_policy_free(&empty);
    queue_policy_free(&spelled);
}

TEST(every_field_of_a_spec_is_read)
{
    struct queue_policy policy = policy_from(
        "'guarantee': {'a.io/gpu': '25%', 'cpu': 0.5}, 'limit': {'a.io/gpu': 64, 'memory': '1Gi'},"
        "'budgets': [{'period': 'week', 'hours': {'a.io/gpu': 1000}}],"
        "'pools': [{'name': 'h100', 'nodeSelector': {'model': 'H100'}, 'limit': {'a.io/gpu': '8'},"
        "  'budgets': [{'period': 'month', 'hours': {'cpu': '2k'}, 'whenSpent': 'Borrow'}]}],"
        "'weight': 2.5, 'ordering': 'ShortestFirst', 'maxRunning': 0, 'paused': true");
    expect_text("problem", policy.problem, NULL);
    expect_allotments(&policy.whole.guarantee, "a.io/gpu=50 cpu=500m");
    expect_allotments(&policy.whole.limit, "a.io/gpu=64 memory=1Gi");
    require(policy.whole.budgets.count == 1 && policy.pools.count == 1);
    const struct budget *budget = policy.whole.budgets.items;
    assert_true(budget->period == PERIOD_WEEK && budget->when_spent == BUDGET_WAIT);
    expect_resources("hours", &budget->hours, "a.io/gpu=1000");

    const struct pool *pool = policy.pools.items;
    assert_string_equal(pool->name, "h100");
    assert_string_equal(labels_get(&pool->node_selector, "model"), "H100");
    expect_allotments(&pool->limit, "a.io/gpu=8");
    require(pool->budgets.count == 1);
    budget = pool->budgets.items;
    assert_true(budget->period == PERIOD_MONTH && budget->when_spent == BUDGET_BORROW);

    assert_true(policy.weight == 2.5 && policy.ordering == ORDERING_SHORTEST_FIRST);
    assert_true(policy.has_max_running && policy.max_running == 0 && policy.paused);
    queue_policy_free(&policy);
}

TEST(what_cannot_be_read_becomes_the_policys_problem)
{
    static const char *const rows[][2] = {
        {"'guarantee': {'cpu': '101%'}", "spec.guarantee.cpu: \"101%\" is not a percentage"},
        {"'limit': {'cpu': -1}", "spec.limit.cpu: "},
        {"'limit': {'cpu': true}", "spec.limit.cpu: must be a string"},
        {"'weight': 0", "spec.weight: must be a number above 0"},
        {"'weight': '2'", "spec.weight: must be a number above 0"},
        {"'ordering': 'fifo'", "\"fifo\" is not one of Backfill, Strict, ShortestFirst"},
        {"'maxRunning': -1", "spec.maxRunning: must be from 0"},
        {"'pools': [{}]", "spec.pools[0]: has no name"},
        {"'pools': [{'name': 'a'}, {'name': 'a'}]", "spec.pools[1]: repeats the name \"a\""},
        {"'budgets': [{'hours': {'cpu': 1}}]", "spec.budgets[0].period: \"\" is not one of day"},
        {"'budgets': [{'period': 'day'}]", "spec.budgets[0]: has no hours"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct queue_policy policy = policy_from(rows[i][0]);
        assert_contains(policy.problem, rows[i][1]);
        queue_policy_free(&policy);
    }
}

TEST(a_disruption_budget_selects_as_kubernetes_does)
{
    static const struct {
        const char *spec;
        bool selects, readable;
    } rows[] = {
        {"", false, true},
        {"'selector': {}", true, true},
        {"'selector': {'matchLabels': {'app': 'train'}}", true, true},
        {"'selector': {'matchLabels': {'app': 'eval'}}", false, true},
        {"'selector': {'matchExpressions': [{'key': 'app', 'operator': 'DoesNotExist'}]}", false,
         true},
        {"'selector': {'matchLabels': []}", false, false},
    };
    struct labels labels = {0};
    labels_set(&labels, "app", "train");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *json = json_literal("{'metadata': {'name': 'b'}, 'spec': {%s},"
                                    " 'status': {'disruptionsAllowed': 3}}",
                                    rows[i].spec);
        struct disruption_budget budget;
        struct error error;
        expect_number(rows[i].spec, decode_disruption_budget(json, &budget, &error),
                      rows[i].readable);
        expect_number(rows[i].spec,
                      !budget.selects_nothing && selector_matches(&budget.selector, &labels),
                      rows[i].selects);
        assert_int_equal(budget.disruptions_allowed, 3);
        disruption_budget_free(&budget);
        json_decref(json);
    }
    labels_free(&labels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_spec_has_the_defaults),
        cmocka_unit_test(every_field_of_a_spec_is_read),
        cmocka_unit_test(what_cannot_be_read_becomes_the_policys_problem),
        cmocka_unit_test(a_disruption_budget_selects_as_kubernetes_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
