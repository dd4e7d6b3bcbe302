#include "controller/forecaster.h"

#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define NOW (1000 * DAY)
#define SOON (NOW + 10 * SECOND)
#define LATER (NOW + DAY)

TEST(an_estimate_changes_only_when_it_has_really_moved)
{
    static const struct {
        const char *name;
        struct estimate shown, fresh;
        bool moved;
    } rows[] = {
        {"jitter",
         {"a", SOON, LATER, NULL},
         {"a", SOON + SECOND, LATER - 50 * SECOND, NULL},
         false},
        {"a near start", {"a", SOON, 0, NULL}, {"a", SOON + 5 * SECOND, 0, NULL}, true},
        {"a far end", {"a", SOON, LATER, NULL}, {"a", SOON, LATER + 2 * MINUTE, NULL}, true},
        {"now unknown", {"a", SOON, 0, NULL}, {"a", 0, 0, NULL}, true},
        {"the same note", {"a", 0, 0, "b"}, {"a", 0, 0, "b"}, false},
        {"another note", {"a", 0, 0, "b"}, {"a", 0, 0, "c"}, true},
        {"another gang", {"a", SOON, 0, NULL}, {"b", SOON + SECOND, 0, NULL}, true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct estimate shown = rows[i].shown, fresh = rows[i].fresh;
        bool moved = estimates_steady(&(struct estimates){&fresh, 1, 1},
                                      &(struct estimates){&shown, 1, 1}, NOW);
        const struct estimate *expected = rows[i].moved ? &rows[i].fresh : &shown;
        expect_number(rows[i].name, moved, rows[i].moved);
        expect_number(rows[i].name, fresh.start, expected->start);
        expect_number(rows[i].name, fresh.end, expected->end);
    }
}

TEST(order_is_no_change_but_a_gang_more_or_less_is)
{
    struct estimate shown[] = {{"a", SOON, 0, NULL}, {"b", LATER, 0, NULL}};
    struct estimate fresh[] = {shown[1], shown[0]};
    const struct estimates both = {shown, 2, 2};
    assert_false(estimates_steady(&(struct estimates){fresh, 2, 2}, &both, NOW));
    assert_true(estimates_steady(&(struct estimates){fresh, 1, 1}, &both, NOW));
    assert_true(estimates_steady(&(struct estimates){fresh, 1, 1}, &(struct estimates){0}, NOW));
    assert_false(estimates_steady(&(struct estimates){0}, &(struct estimates){0}, NOW));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_estimate_changes_only_when_it_has_really_moved),
        cmocka_unit_test(order_is_no_change_but_a_gang_more_or_less_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
