/* On small random inputs the search agrees with trying everything. MUSTER_RUNS sets how many. */
#include <inttypes.h>

#include "queue/objects/workload.h"
#include "tests/unit/dice.h"
#include "tests/unit/drawing_board.h"
#include "tests/unit/unit.h"

enum {
    MOST_NODES = 5,
    MOST_ROLES = 3,
    MOST_MEMBERS = 6,
    RUNS = 4000,
};

static const char *const rules[] = {
    NULL,
    "'nodeSelector':{'zone':'0'}",
    HOST_PORT,
    AFFINITY(APART(HOSTNAME_LABEL, "x")),
    AFFINITY(APART(HOSTNAME_LABEL, "y")),
    AFFINITY(APART("zone", "y")),
    AFFINITY(APART("rack", "x")),
    AFFINITY(NEAR("zone", "x")),
    AFFINITY(NEAR("rack", "y")),
    AFFINITY(NEAR(HOSTNAME_LABEL, "x")),
    AFFINITY(NEAR("zone", "x") "," APART(HOSTNAME_LABEL, "x")),
    AFFINITY(NEAR("zone", "x") "," APART("rack", "x")),
    SPREAD(SKEW("zone", 1, "x")),
    SPREAD(SKEW("rack", 1, "y")),
    SPREAD(SKEW(HOSTNAME_LABEL, 1, "x")),
    SPREAD(SKEW("zone", 1, "x") "," SKEW(HOSTNAME_LABEL, 2, "x")),
    SPREAD(SKEW("zone", 1, "x") "," SKEW("rack", 1, "x")),
    SPREAD(SKEW("zone", 1, "x")) "," AFFINITY(APART("rack", "x")),
    SPREAD(SKEW("rack", 1, "x")) "," AFFINITY(NEAR("zone", "x")),
    SPREAD(SKEW("zone", 1, "x")) ",'nodeSelector':{'rack':'0'}",
};

struct trial {
    struct drawing_board board;
    uint64_t dice;
    size_t rule_count; /* how many of the first `rules` are in play */
    struct needs needs;
    struct topology topology;
    struct text story;

    uint32_t placed[MOST_ROLES][MOST_NODES];
    uint32_t most[MOST_ROLES][MOST_NODES];
    ARRAY(uint64_t) seen;
};

static struct need random_need(struct trial *trial, uint32_t count, const char *rule)
{
    uint32_t cpu = 1 + dice_roll(&trial->dice, 3);
    char *requests = xasprintf("cpu=%u memory=%u", cpu, dice_roll(&trial->dice, 3));
    const char *labels = dice_roll(&trial->dice, 3) ? "app=x" : "app=y";
    text_printf(&trial->story, "%u of %s %s %s\n", count, requests, labels, rule ? rule : "");
    struct need need = board_need(&trial->board, count, requests, labels, rule);
    free(requests);
    return need;
}

static const char *random_rule(struct trial *trial)
{
    return dice_roll(&trial->dice, 4) ? rules[dice_roll(&trial->dice, trial->rule_count)] : NULL;
}

static void add_random_node(struct trial *trial, size_t index)
{
    char name[] = {(char)('a' + index), '\0'};
    uint32_t cpu = 3 + dice_roll(&trial->dice, 4);
    char *resources = xasprintf("cpu=%u memory=%u", cpu, 3 + 2 * dice_roll(&trial->dice, 2));
    struct text labels = {0};
    if (dice_roll(&trial->dice, 10))
        text_printf(&labels, "zone=%u ", dice_roll(&trial->dice, 2));
    if (dice_roll(&trial->dice, 10))
        text_printf(&labels, "rack=%u", dice_roll(&trial->dice, 3));
    text_printf(&trial->story, "node %s: %s %s\n", name, resources, text_string(&labels));
    struct node *node = board_add_node(&trial->board, name, resources, text_string(&labels));
    if (!dice_roll(&trial->dice, 5)) {
        text_add(&trial->story, "  with ");
        struct need resident = random_need(trial, 1, random_rule(trial));
        board_put(&trial->board, &resident, node);
    }
    free(resources);
    text_free(&labels);
}

static void set_up(struct trial *trial)
{
    for (size_t i = 0, nodes = 2 + dice_roll(&trial->dice, MOST_NODES - 1); i < nodes; i++)
        add_random_node(trial, i);
    uint32_t roles = 1 + dice_roll(&trial->dice, MOST_ROLES);
    const char *rule = random_rule(trial);
    for (uint32_t i = 0; i < roles; i++) {
        uint32_t count = 1 + dice_roll(&trial->dice, MOST_MEMBERS / roles);
        ARRAY_PUSH(&trial->needs, random_need(trial, count, rule));
        rule = dice_roll(&trial->dice, 3) ? random_rule(trial) : rule;
    }
    if (!dice_roll(&trial->dice, 5))
        trial->topology.required = "zone";
    if (!dice_roll(&trial->dice, 5))
        strings_add(&trial->topology.preferred, "rack");
    text_printf(&trial->story, "required: %d, preferred: %zu\n", trial->topology.required != NULL,
                trial->topology.preferred.count);
}

/* What has been placed, as a number. False if that has been seen before. */
static bool is_new_state(struct trial *trial)
{
    uint64_t state = 0;
    for (size_t role = 0; role < MOST_ROLES; role++) {
        for (size_t node = 0; node < MOST_NODES; node++)
            state = state * (MOST_MEMBERS + 1) + trial->placed[role][node];
    }
    ARRAY_EACH (seen, &trial->seen) {
        if (*seen == state)
            return false;
    }
    ARRAY_PUSH(&trial->seen, state);
    return true;
}

/* Tries every member next, on every node. `zone` is that of the members so far, or NULL. */
static bool can_finish(struct trial *trial, const char *zone)
{
    if (!is_new_state(trial))
        return false;
    bool is_whole = true;
    bool found = false;
    for (size_t role = 0; role < trial->needs.count; role++) {
        struct need *need = &trial->needs.items[role];
        is_whole &= !need->count;
        for (size_t i = 0; !found && need->count && i < trial->board.cluster.nodes.sorted.count;
             i++) {
            struct node *node = trial->board.cluster.nodes.sorted.items[i];
            const char *its_zone = labels_get(&node->info.labels, "zone");
            if ((trial->topology.required &&
                 (!its_zone || (zone && !text_equal(zone, its_zone)))) ||
                trial->placed[role][i] == trial->most[role][i] ||
                !board_fits(&trial->board, need, node))
                continue;
            board_put(&trial->board, need, node);
            trial->placed[role][i]++;
            need->count--;
            found = can_finish(trial, its_zone);
            need->count++;
            trial->placed[role][i]--;
            board_take_back_last(&trial->board);
        }
    }
    return is_whole || found;
}

/* If the search found a placement, brute force may use only that one. */
static void limit_to(struct trial *trial, const struct placement *placement)
{
    memset(trial->most, placement->result == SEARCH_FOUND ? 0 : 0xff, sizeof trial->most);
    size_t member = 0;
    for (size_t role = 0; placement->result == SEARCH_FOUND && role < trial->needs.count; role++) {
        for (uint32_t i = 0; i < trial->needs.items[role].count; i++)
            trial->most[role][placement->nodes.items[member++]->id]++;
    }
}

static bool run_trial(uint64_t seed, size_t rule_count)
{
    struct trial trial = {.dice = seed, .rule_count = rule_count};
    set_up(&trial);
    struct placement placement = placement_search(
        &trial.board.cluster,
        &(struct search_request){.needs = &trial.needs, .topology = &trial.topology});
    limit_to(&trial, &placement);
    bool fits = can_finish(&trial, NULL);
    if (placement.result != (fits ? SEARCH_FOUND : SEARCH_NO_FIT))
        fail_now("seed %" PRIu64 ": brute force disagrees with \"%s\"\n%s", seed,
                 board_describe(&placement), text_string(&trial.story));
    placement_free(&placement);
    strings_free(&trial.topology.preferred);
    text_free(&trial.story);
    ARRAY_FREE(&trial.seen);
    ARRAY_FREE(&trial.needs);
    board_free(&trial.board);
    return fits;
}

static void run_trials(size_t rule_count)
{
    const char *asked = getenv("MUSTER_RUNS");
    uint64_t runs = asked ? MAX_OF(strtoull(asked, NULL, 10), RUNS) : RUNS;
    uint64_t fitted = 0;
    for (uint64_t seed = 1; seed <= runs; seed++)
        fitted += run_trial(seed, rule_count);
    assert_in_range(fitted, runs / 5, runs * 4 / 5);
}

TEST(mixed_shapes_agree_with_brute_force)
{
    run_trials(2);
}

TEST(rules_about_other_pods_agree_with_brute_force)
{
    run_trials(COUNT_OF(rules));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_shapes_agree_with_brute_force),
        cmocka_unit_test(rules_about_other_pods_agree_with_brute_force),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
