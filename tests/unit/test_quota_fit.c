/* A namespace's ResourceQuotas against what a gang would create. */
#include "tests/unit/unit.h"

#include "queue/quota_fit.h"
#include "tests/unit/drawing_board.h"
#include "tests/unit/shorthand.h"

/* A gang that has run before is judged by its real pods. */
TEST(a_demanded_limit_is_missed_in_a_pod_as_in_a_template)
{
    struct drawing_board board = {0};
    struct resource_quota quota = {.ns = xstrdup("default"),
                                   .name = xstrdup("q"),
                                   .hard = shorthand_resources("limits.cpu=100")};
    cluster_put_quota(&board.cluster, &quota);
    struct need planned = board_need(&board, 1, "memory=1Gi", "", NULL);
    struct need needs[] = {planned, planned};
    needs[1].shape =
        shape_acquire(&board.cluster, "default", planned.shape->spec, SHAPE_OF_POD, NULL);
    ARRAY_PUSH(&board.shapes, needs[1].shape);

    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        struct check check =
            quota_fit(needs[i].shape->space, &(struct needs){&needs[i], 1, 1}, VIEW_NOW);
        assert_false(check.ok);
        assert_string_equal(check.detail,
                            "ResourceQuota q requires every container to set limits.cpu");
        free(check.detail);
    }
    board_free(&board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_demanded_limit_is_missed_in_a_pod_as_in_a_template),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
