/* What the ledger does for the rules that look at other pods. */
#include "queue/cluster/census.h"
#include "tests/unit/dice.h"
#include "tests/unit/drawing_board.h"
#include "tests/unit/unit.h"

enum {
    NODES = 5
};

static void add_nodes(struct drawing_board *board)
{
    board_add_node(board, "a1", "cpu=1", "zone=a host=a1");
    board_add_node(board, "a2", "cpu=1", "zone=a host=a2");
    board_add_node(board, "b1", "cpu=1", "zone=b host=b1");
    board_add_node(board, "c1", "cpu=1", "zone=c host=c1");
    board_add_node(board, "bare", "cpu=1", "host=bare");
}

/* One bit for each need, node and view. */
static uint64_t answers(struct cluster *cluster, const struct need *needs, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count * VIEW_COUNT; i++) {
        const struct need *need = &needs[i / VIEW_COUNT];
        struct fit_query query = {cluster, need->shape, need->labels, i % VIEW_COUNT};
        ARRAY_EACH (node, &cluster->nodes.sorted)
            bits = bits << 1 | node_fits(&query, *node);
    }
    return bits;
}

static void move_some(struct cluster *cluster, uint64_t *dice, struct charge *charges, size_t count,
                      const struct need *needs, size_t need_count)
{
    for (int move = 0; move < 4; move++) {
        const struct need *need = &needs[dice_roll(dice, need_count)];
        struct charge_terms terms = {.shape = need->shape, .labels = need->labels};
        terms.node =
            dice_roll(dice, 5) ? cluster->nodes.sorted.items[dice_roll(dice, NODES)] : NULL;
        terms.tentative = !dice_roll(dice, 4);
        terms.leaving = !dice_roll(dice, 6);
        terms.standing = dice_roll(dice, 2);
        ledger_set(&cluster->ledger, &charges[dice_roll(dice, count)], &terms);
    }
}

TEST(a_census_that_is_kept_up_agrees_with_a_new_one)
{
    struct drawing_board board = {0};
    struct cluster *cluster = &board.cluster;
    add_nodes(&board);
    const struct need needs[] = {
        board_need(&board, 1, "", "app=x", SPREAD(SKEW("zone", 1, "x"))),
        board_need(&board, 1, "", "app=x", NULL),
        board_need(&board, 1, "", "app=y", NULL),
        board_need(&board, 1, "", "app=y", AFFINITY(NEAR("zone", "y"))),
        board_need(&board, 1, "", "app=x", AFFINITY(APART("host", "y"))),
        board_need(&board, 1, "", "app=z", AFFINITY(APART("zone", "z"))),
    };
    struct charge charges[12] = {0};
    uint64_t dice = 1;
    for (int round = 0; round < 2000; round++) {
        move_some(cluster, &dice, charges, COUNT_OF(charges), needs, COUNT_OF(needs));
        uint64_t before = answers(cluster, needs, COUNT_OF(needs));
        size_t mark = ledger_mark(&cluster->ledger);
        move_some(cluster, &dice, charges, COUNT_OF(charges), needs, COUNT_OF(needs));
        uint64_t kept = answers(cluster, needs, COUNT_OF(needs));
        censuses_forget(&cluster->ledger, NULL);
        assert_int_equal(answers(cluster, needs, COUNT_OF(needs)), kept);
        ledger_rollback(&cluster->ledger, mark);
        assert_int_equal(answers(cluster, needs, COUNT_OF(needs)), before);
    }
    for (size_t i = 0; i < COUNT_OF(charges); i++)
        ledger_clear(&cluster->ledger, &charges[i]);
    board_free(&board);
}

TEST(a_pod_that_is_being_deleted_is_not_counted_for_spreading)
{
    struct drawing_board board = {0};
    add_nodes(&board);
    struct node *node = board.cluster.nodes.sorted.items[0];
    struct need need = board_need(&board, 1, "", "app=x", SPREAD(SKEW("zone", 1, "x")));
    board_put(&board, &need, node);
    assert_false(board_fits(&board, &need, node));
    struct charge_terms terms = node->charges->terms;
    terms.leaving = true;
    ledger_set(&board.cluster.ledger, node->charges, &terms);
    assert_true(board_fits(&board, &need, node));
    board_free(&board);
}

TEST(a_new_pod_reopens_verdicts_only_while_a_shape_awaits_company)
{
    struct drawing_board board = {0};
    const struct ledger *ledger = &board.cluster.ledger;
    add_nodes(&board);
    struct node *node = board.cluster.nodes.sorted.items[0];
    struct need plain = board_need(&board, 1, "", "app=x", NULL);
    struct need follower = board_need(&board, 1, "", "", AFFINITY(NEAR("zone", "x")));
    uint64_t epoch = ledger->room_epoch;
    assert_true(board_fits(&board, &plain, node));
    board_put(&board, &plain, node);
    assert_int_equal(ledger->room_epoch, epoch);
    assert_null(ledger->censuses);

    assert_true(board_fits(&board, &follower, node));
    board_put(&board, &plain, node);
    assert_int_not_equal(ledger->room_epoch, epoch);
    board_free(&board);
}

static bool have_one_key(const struct cluster *cluster, const struct need *a, const struct need *b)
{
    struct text keys[2] = {0};
    labels_that_matter(&keys[0], cluster, a->labels);
    labels_that_matter(&keys[1], cluster, b->labels);
    bool equal = text_equal(text_string(&keys[0]), text_string(&keys[1]));
    text_free(&keys[0]);
    text_free(&keys[1]);
    return equal;
}

TEST(a_label_matters_once_a_rule_looks_at_it)
{
    struct drawing_board board = {0};
    struct need first = board_need(&board, 1, "", "app=x job=1", NULL);
    struct need like = board_need(&board, 1, "", "app=x job=2", NULL);
    struct need other = board_need(&board, 1, "", "app=y job=1", NULL);
    assert_true(have_one_key(&board.cluster, &first, &other));

    uint64_t epoch = board.cluster.label_epoch;
    board_need(&board, 1, "", "", AFFINITY(APART("zone", "x")));
    assert_int_not_equal(board.cluster.label_epoch, epoch);
    assert_true(have_one_key(&board.cluster, &first, &like));
    assert_false(have_one_key(&board.cluster, &first, &other));

    epoch = board.cluster.label_epoch;
    board_need(&board, 1, "", "", SPREAD(SKEW("zone", 1, "y")));
    assert_int_equal(board.cluster.label_epoch, epoch);
    board_free(&board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_census_that_is_kept_up_agrees_with_a_new_one),
        cmocka_unit_test(a_pod_that_is_being_deleted_is_not_counted_for_spreading),
        cmocka_unit_test(a_new_pod_reopens_verdicts_only_while_a_shape_awaits_company),
        cmocka_unit_test(a_label_matters_once_a_rule_looks_at_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
