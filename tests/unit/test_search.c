/* Where the search puts gangs, case by case. */
#include "queue/objects/workload.h"
#include "tests/unit/drawing_board.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

#define GPUS(count) "nvidia.com/gpu=" #count
#define GPU_NODE GPUS(8) " cpu=64 memory=512Gi"
#define PREFERS_BLUE                                                                               \
    AFFINITY("'nodeAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':[{'weight':1,"     \
             "'preference':{'matchExpressions':[{'key':'blue','operator':'Exists'}]}}]}")

/* Nodes are named a, b, c and so on. A label `soft` is also a taint; for `tier`, see below. */
struct node_row {
    const char *resources;
    const char *labels;
    const char *taken;
};

struct need_row {
    uint32_t count;
    const char *requests;
    const char *labels;
    const char *more;
};

struct row {
    const char *name;
    const char *expected;
    struct node_row nodes[8];
    struct need_row needs[3];
    char *required;
    const char *preferred[2];
    const char *anchor;
};

static const struct row mixed[] = {
    {"the leader takes the only gap that no worker needs", "c a b b c",
     .nodes = {{"cpu=2"}, {"cpu=4"}, {"cpu=3"}}, .needs = {{1, "cpu=1"}, {4, "cpu=2"}}},
    {"a leader with a selector of its own", "c a b b c",
     .nodes = {{"cpu=2", "head=y"}, {"cpu=4"}, {"cpu=3", "head=y"}},
     .needs = {{1, "cpu=1", NULL, "'nodeSelector':{'head':'y'}"}, {4, "cpu=2"}}},
    {"roles that fit only apart", "no fit", .nodes = {{"cpu=3"}, {"cpu=3"}},
     .needs = {{1, "cpu=2"}, {2, "cpu=2"}}},
    {"roles without members", "a", .nodes = {{"cpu=1"}}, .needs = {{0, "cpu=9"}, {1, "cpu=1"}}},
    {"a spread makes a node valid again", "a a b b",
     .nodes = {{"cpu=2", "zone=1"}, {"cpu=2", "zone=2"}},
     .needs = {{4, "cpu=1", "app=x", SPREAD(SKEW("zone", 1, "x"))}}},
    {"self-affinity starts in a domain that holds all", "b b c",
     .nodes = {{"cpu=2", "zone=1"}, {"cpu=2", "zone=2"}, {"cpu=2", "zone=2"}},
     .needs = {{3, "cpu=1", "app=x", AFFINITY(NEAR("zone", "x"))}}},
    {"workers that need their leader first", "b b b",
     .nodes = {{"cpu=2", "zone=1"}, {"cpu=5", "zone=2"}},
     .needs = {{2, "cpu=2", NULL, AFFINITY(NEAR("zone", "x"))}, {1, "cpu=1", "app=x"}}},
};

static const struct row packing[] = {
    {"the fullest node", "b", .nodes = {{GPU_NODE}, {GPU_NODE, .taken = GPUS(5)}},
     .needs = {{1, GPUS(2)}}},
    {"a pod without GPUs keeps off GPU nodes", "b",
     .nodes = {{GPU_NODE, .taken = GPUS(7) " cpu=8"}, {"cpu=64"}}, .needs = {{1, "cpu=1"}}},
    {"unless nothing else will do", "a", .nodes = {{GPU_NODE}, {"cpu=1"}}, .needs = {{1, "cpu=2"}}},
    {"CPU is left for the other GPUs", "b",
     .nodes = {{GPU_NODE, .taken = GPUS(1) " cpu=40"}, {GPU_NODE}},
     .needs = {{1, GPUS(1) " cpu=20"}}},
    {"and so is memory, also between members", "a b", .nodes = {{GPU_NODE}, {GPU_NODE}},
     .needs = {{2, GPUS(1) " memory=250Gi"}}},
    {"a preference decides between equals", "b", .nodes = {{GPU_NODE}, {GPU_NODE, "blue=y"}},
     .needs = {{1, GPUS(1), NULL, PREFERS_BLUE}}},
    {"but breaks no whole node", "a", .nodes = {{GPU_NODE, NULL, GPUS(1)}, {GPU_NODE, "blue=y"}},
     .needs = {{1, GPUS(1), NULL, PREFERS_BLUE}}},
    {"a soft taint is avoided", "b", .nodes = {{GPU_NODE, "soft=y"}, {GPU_NODE}},
     .needs = {{1, GPUS(1)}}},
    {"unless it is tolerated", "a", .nodes = {{GPU_NODE, "soft=y"}, {GPU_NODE}},
     .needs = {{1, GPUS(1), NULL,
                "'tolerations':[{'key':'soft','operator':'Exists','effect':'PreferNoSchedule'}]"}}},
    {"a whole rack stays free", "c",
     .nodes = {{GPU_NODE, "x.io/rack=1"},
               {GPU_NODE, "x.io/rack=1"},
               {GPU_NODE, "x.io/rack=2"},
               {GPU_NODE, "x.io/rack=2", GPUS(8)}},
     .needs = {{1, GPUS(8)}}},
    {"a tier outranks packing", "b", .nodes = {{GPU_NODE, "tier=1", GPUS(7)}, {GPU_NODE}},
     .needs = {{1, GPUS(1)}}},
    {"a node that is not allowed is not room", "no fit", .nodes = {{GPU_NODE, "tier=never"}},
     .needs = {{1, GPUS(1)}}},
};

/* Racks of 3 (a, d, f), 2 (b, e) and 1 (c); the last two are in one zone. g is in neither. */
#define RACKS                                                                                      \
    .nodes = {{"cpu=1", "zone=1 rack=r1"},                                                         \
              {"cpu=1", "zone=2 rack=r2"},                                                         \
              {"cpu=1", "zone=2 rack=r10"},                                                        \
              {"cpu=1", "zone=1 rack=r1"},                                                         \
              {"cpu=1", "zone=2 rack=r2"},                                                         \
              {"cpu=1", "zone=1 rack=r1"},                                                         \
              {"cpu=1"}}

static const struct row topologies[] = {
    {"the tightest rack", "b e", RACKS, .needs = {{2, "cpu=1"}}, .required = "rack"},
    {"no rack is enough", "no fit: no rack has room for all 4 pods; the best holds 3", RACKS,
     .needs = {{4, "cpu=1"}}, .required = "rack"},
    {"a misspelt label", "no fit: no node has the label rakc; did you mean rack?", RACKS,
     .needs = {{1, "cpu=1"}}, .required = "rakc"},
    {"a label without its prefix",
     "no fit: no node has the label hostname; did you mean " HOSTNAME_LABEL "?", RACKS,
     .needs = {{1, "cpu=1"}}, .required = "hostname"},
    {"all roles share the rack", "f a d", RACKS, .needs = {{1, "cpu=1"}, {2, "cpu=1"}},
     .required = "rack"},
    {"the anchor's rack", "a d", RACKS, .needs = {{2, "cpu=1"}}, .required = "rack", .anchor = "f"},
    {"or none", "no fit: rack=r10, where its other pods are, has no room for 2 more; it holds 1",
     RACKS, .needs = {{2, "cpu=1"}}, .required = "rack", .anchor = "c"},
    {"one preferred rack", "a d f", RACKS, .needs = {{3, "cpu=1"}}, .preferred = {"rack", "zone"}},
    {"the largest rack, then the tightest", "a d f c", RACKS, .needs = {{4, "cpu=1"}},
     .preferred = {"rack"}},
    {"ranks follow racks, and unlabelled nodes still count", "a d f b e c g", RACKS,
     .needs = {{7, "cpu=1"}}, .preferred = {"rack"}},
    {"near the anchor", "b e", RACKS, .needs = {{2, "cpu=1"}}, .preferred = {"rack", "zone"},
     .anchor = "e"},
    {"of two zones, the one with fewer racks", "a d f", RACKS, .needs = {{3, "cpu=1"}},
     .required = "zone", .preferred = {"rack"}},
    {"a preferred label that no node has", "a b", RACKS, .needs = {{2, "cpu=1"}},
     .preferred = {"row"}},
    {"racks of one name in two zones are two", "c d",
     .nodes = {{"cpu=1", "zone=1 rack=1"},
               {"cpu=1", "zone=2 rack=1"},
               {"cpu=1", "zone=3 rack=2"},
               {"cpu=1", "zone=3 rack=2"}},
     .needs = {{2, "cpu=1"}}, .preferred = {"rack", "zone"}},
    {"a tier outranks tightness", "b", .nodes = {{"cpu=1", "rack=1 tier=1"}, {"cpu=2", "rack=2"}},
     .needs = {{1, "cpu=1"}}, .required = "rack"},
    {"and a preferred rack", "b c",
     .nodes = {{"cpu=2", "rack=1 tier=1"}, {"cpu=1", "rack=2"}, {"cpu=1", "rack=3"}},
     .needs = {{2, "cpu=1"}}, .preferred = {"rack"}},
    {"a rack's room is what the pod rules leave", "b c",
     .nodes = {{"cpu=2", "rack=1"}, {"cpu=2", "rack=2"}, {"cpu=2", "rack=2"}},
     .needs = {{2, "cpu=1", "app=x", AFFINITY(APART(HOSTNAME_LABEL, "x"))}}, .preferred = {"rack"}},
};

static bool allows_unless_never(const struct node_bias *bias, size_t need, const struct node *node)
{
    (void)bias;
    (void)need;
    return !text_equal(labels_get(&node->info.labels, "tier"), "never");
}

static int64_t tier_by_label(const struct node_bias *bias, const struct node *node)
{
    (void)bias;
    return labels_get(&node->info.labels, "tier") != NULL;
}

static void add_node(struct drawing_board *board, const struct node_row *row)
{
    char name[] = {(char)('a' + board->cluster.nodes.sorted.count), '\0'};
    struct node_info info = board_node_info(name, row->resources, row->labels);
    if (labels_get(&info.labels, "soft"))
        ARRAY_PUSH(&info.taints, {xstrdup("soft"), xstrdup(""), TAINT_PREFER_NO_SCHEDULE});
    struct node *node = nodes_put(&board->cluster.nodes, &info);
    if (row->taken) {
        struct need resident = board_need(board, 1, row->taken, NULL, NULL);
        board_put(board, &resident, node);
    }
}

static void expect_placement(const char *name, struct drawing_board *board,
                             const struct search_request *request, const char *expected)
{
    struct placement placement = placement_search(&board->cluster, request);
    char *actual = board_describe(&placement);
    expect_text(name, actual, expected);
    free(actual);
    placement_free(&placement);
}

static void run_row(const struct row *row)
{
    struct drawing_board board = {0};
    struct needs needs = {0};
    struct topology topology = {.required = row->required};
    for (const struct node_row *node = row->nodes; node->resources; node++)
        add_node(&board, node);
    for (const struct need_row *need = row->needs; need->requests; need++)
        ARRAY_PUSH(&needs,
                   board_need(&board, need->count, need->requests, need->labels, need->more));
    for (size_t i = 0; i < COUNT_OF(row->preferred) && row->preferred[i]; i++)
        strings_add(&topology.preferred, row->preferred[i]);
    struct node *anchor = row->anchor ? nodes_find(&board.cluster.nodes, row->anchor) : NULL;
    struct search_request request = {
        .needs = &needs,
        .bias = &(struct node_bias){.allows = allows_unless_never, .tier = tier_by_label},
        .topology = &topology,
        .anchors = &(struct node_list){.items = &anchor, .count = anchor != NULL}};
    expect_placement(row->name, &board, &request, row->expected);
    strings_free(&topology.preferred);
    ARRAY_FREE(&needs);
    board_free(&board);
}

TEST(the_whole_gang_is_solved_at_once)
{
    for (size_t i = 0; i < COUNT_OF(mixed); i++)
        run_row(&mixed[i]);
}

TEST(the_best_node_is_taken)
{
    for (size_t i = 0; i < COUNT_OF(packing); i++)
        run_row(&packing[i]);
}

TEST(members_stay_together)
{
    for (size_t i = 0; i < COUNT_OF(topologies); i++)
        run_row(&topologies[i]);
}

/* 600 nodes in zones of 100, 200 and 300, and racks of 10. No two have the same memory. */
static void build_large_cluster(struct drawing_board *board)
{
    for (int i = 0; i < 600; i++) {
        char *name = xasprintf("n%03d", i);
        char *resources = xasprintf(GPUS(8) " memory=%dGi", 1000 + i);
        char *labels = xasprintf("zone=%d rack=%d", (i >= 100) + (i >= 300), i / 10);
        board_add_node(board, name, resources, labels);
        free(name);
        free(resources);
        free(labels);
    }
}

#define WHOLE GPUS(8) " memory=900Gi"
#define IN_ONE_ZONE AFFINITY(NEAR("zone", "x"))

TEST(common_gangs_are_settled_on_a_large_cluster)
{
    static const struct {
        const char *name;
        enum search_result expected;
        struct need_row needs[2];
    } rows[] = {
        {"one too many, in two roles",
         SEARCH_NO_FIT,
         {{300, WHOLE, "app=y", NULL}, {301, WHOLE, NULL, NULL}}},
        {"one per node",
         SEARCH_NO_FIT,
         {{601, GPUS(1), "app=x", AFFINITY(APART(HOSTNAME_LABEL, "x"))}}},
        {"one per rack", SEARCH_NO_FIT, {{61, GPUS(1), "app=x", AFFINITY(APART("rack", "x"))}}},
        {"a host port in two roles",
         SEARCH_NO_FIT,
         {{300, GPUS(1), NULL, HOST_PORT}, {301, GPUS(2), NULL, HOST_PORT}}},
        {"the most that a spread allows",
         SEARCH_FOUND,
         {{302, WHOLE, "app=x", SPREAD(SKEW("zone", 1, "x"))}}},
        {"one more", SEARCH_NO_FIT, {{303, WHOLE, "app=x", SPREAD(SKEW("zone", 1, "x"))}}},
        {"and with a second spread",
         SEARCH_NO_FIT,
         {{303, WHOLE, "app=x", SPREAD(SKEW("zone", 1, "x") "," SKEW(HOSTNAME_LABEL, 1, "x"))}}},
        {"only the last zone holds both roles",
         SEARCH_FOUND,
         {{1, WHOLE, "app=x", IN_ONE_ZONE}, {299, WHOLE, "app=x", IN_ONE_ZONE}}},
        {"no zone does",
         SEARCH_NO_FIT,
         {{1, WHOLE, "app=x", IN_ONE_ZONE}, {300, WHOLE, "app=x", IN_ONE_ZONE}}},
        {"workers follow a leader",
         SEARCH_FOUND,
         {{1, WHOLE, "app=x", NULL}, {299, WHOLE, NULL, IN_ONE_ZONE}}},
    };
    struct drawing_board board = {0};
    build_large_cluster(&board);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct needs needs = {0};
        for (const struct need_row *need = rows[i].needs; need < rows[i].needs + 2; need++)
            ARRAY_PUSH(&needs,
                       board_need(&board, need->count, need->requests, need->labels, need->more));
        struct placement placement =
            placement_search(&board.cluster, &(struct search_request){.needs = &needs});
        expect_number(rows[i].name, placement.result, rows[i].expected);
        placement_free(&placement);
        ARRAY_FREE(&needs);
    }
    board_free(&board);
}

#define MOUNTS_DATA "'volumes':[{'name':'v','persistentVolumeClaim':{'claimName':'data'}}]"

/* The claim `data`, bound to a volume of the driver `disk` that only one node can mount. */
static void add_claim(struct drawing_board *board)
{
    storage_put_volume(&board->cluster, &(struct volume){.name = xstrdup("volume"),
                                                         .storage_class = xstrdup(""),
                                                         .driver = xstrdup("disk"),
                                                         .handle = xstrdup("1"),
                                                         .access_modes = ACCESS_ONE_NODE});
    storage_put_claim(&board->cluster,
                      &(struct volume_claim){.request.access_modes = ACCESS_ONE_NODE,
                                             .ns = xstrdup("default"),
                                             .name = xstrdup("data"),
                                             .volume = xstrdup("volume"),
                                             .is_bound = true});
}

TEST(pods_that_share_a_volume_find_the_one_node_that_holds_them)
{
    struct drawing_board board = {0};
    build_large_cluster(&board);
    add_claim(&board);
    struct need need = board_need(&board, 3, "memory=533Gi", NULL, MOUNTS_DATA);
    struct search_request request = {.needs = &(struct needs){.items = &need, .count = 1}};
    expect_placement("three", &board, &request, "n599 n599 n599");
    need.count = 4;
    expect_placement("four", &board, &request, "no fit");
    board_free(&board);
}

TEST(the_last_volume_slot_is_left_for_the_other_gpus)
{
    struct drawing_board board = {0};
    add_node(&board, &(struct node_row){.resources = GPU_NODE});
    add_node(&board, &(struct node_row){.resources = GPU_NODE});
    add_claim(&board);
    struct csi_node csi = {.name = xstrdup("a")};
    ARRAY_PUSH(&csi.limits, {xstrdup("disk"), 1});
    storage_put_csi_node(&board.cluster, &csi);
    struct need need = board_need(&board, 1, GPUS(1), NULL, MOUNTS_DATA);
    expect_placement("one slot", &board,
                     &(struct search_request){.needs = &(struct needs){.items = &need, .count = 1}},
                     "b");
    board_free(&board);
}

/* Even requests would have to fill odd nodes exactly, which no count of pieces reveals. */
TEST(a_search_that_is_too_long_gives_up_and_leaves_no_trace)
{
    struct drawing_board board = {0};
    struct needs needs = {0};
    for (int i = 0; i < 20; i++) {
        char *name = xasprintf("n%d", i);
        char *resources = xasprintf("cpu=%d", 101 + 2 * i);
        board_add_node(&board, name, resources, NULL);
        free(name);
        free(resources);
    }
    ARRAY_PUSH(&needs, board_need(&board, 80, "cpu=10", NULL, NULL));
    ARRAY_PUSH(&needs, board_need(&board, 65, "cpu=14", NULL, NULL));
    ARRAY_PUSH(&needs, board_need(&board, 112, "cpu=6", NULL, NULL));
    expect_placement("parity", &board, &(struct search_request){.needs = &needs}, "gave up");
    ARRAY_EACH (node, &board.cluster.nodes.sorted)
        assert_null((*node)->charges);
    ARRAY_FREE(&needs);
    board_free(&board);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_whole_gang_is_solved_at_once),
        cmocka_unit_test(the_best_node_is_taken),
        cmocka_unit_test(members_stay_together),
        cmocka_unit_test(common_gangs_are_settled_on_a_large_cluster),
        cmocka_unit_test(pods_that_share_a_volume_find_the_one_node_that_holds_them),
        cmocka_unit_test(the_last_volume_slot_is_left_for_the_other_gpus),
        cmocka_unit_test(a_search_that_is_too_long_gives_up_and_leaves_no_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
