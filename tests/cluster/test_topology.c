/* Gangs that ask for a topology, with the real Job controller and scheduler. */
#include "tests/cluster/cluster.h"

#define ONE_RACK "{muster.dev/topology-required: example.com/rack}"
#define TERMS                                                                                      \
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

/* Rack a has the nodes a-0 to a-2, and rack b has b-0 and b-1. */
static void make_racks(void)
{
    make_nodes(3, "a", .gpus = 8, .labels = "{example.com/rack: a}");
    make_nodes(2, "b", .gpus = 8, .labels = "{example.com/rack: b}");
}

/* The nodes of a Job's pods, by rank. */
static const char *nodes_by_rank(const char *name, size_t members)
{
    wait_for_pods(name, PODS_BOUND, members);
    const json_t *pods = pods_of(name);
    struct text text = {0};
    for (size_t rank = 0; rank < members; rank++) {
        for (size_t i = 0; i < json_array_size(pods); i++) {
            const json_t *pod = json_array_get(pods, i);
            if (!text_starts_with(field_text(pod, "metadata.name"),
                                  formatted("%s-%zu-", name, rank)))
                continue;
            text_separate(&text, " ");
            text_add(&text, field_text(pod, "spec.nodeName"));
        }
    }
    return keep_text(text_take(&text));
}

TEST(a_gang_is_confined_to_the_tightest_rack)
{
    make_racks();
    make_job("train", .members = 2, .gpus = 8, .annotations = ONE_RACK);
    assert_string_equal(nodes_by_rank("train", 2), "b-0 b-1");
    const json_t *term = json_array_get(field(json_array_get(pods_of("train"), 0), TERMS), 0);
    assert_true(json_equal(
        field(term, "matchExpressions"),
        keep_json(manifest_parse("[{key: example.com/rack, operator: In, values: [b]}]"))));
}

TEST(a_gang_that_no_rack_holds_is_told_so)
{
    make_racks();
    make_job("train", .members = 4, .gpus = 8, .annotations = ONE_RACK);
    assert_contains(field_text(wait_for_state("train", "Blocked", "Nodes"), "message"),
                    "no example.com/rack has room for all 4 pods; the best holds 3");
    make_node("a-3", .gpus = 8, .labels = "{example.com/rack: a}");
    assert_string_equal(nodes_by_rank("train", 4), "a-0 a-1 a-2 a-3");
}

TEST(a_gang_that_prefers_one_rack_spills_over_in_rank_order)
{
    make_racks();
    make_job("train", .members = 8, .gpus = 4,
             .annotations = "{muster.dev/topology-preferred: example.com/rack}");
    assert_string_equal(nodes_by_rank("train", 8), "a-0 a-0 a-1 a-1 a-2 a-2 b-0 b-0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gang_is_confined_to_the_tightest_rack),
        cmocka_unit_test(a_gang_that_no_rack_holds_is_told_so),
        cmocka_unit_test(a_gang_that_prefers_one_rack_spills_over_in_rank_order),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
