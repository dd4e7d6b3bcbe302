/* Order, quota and node fit, on a real control plane. */
#include "tests/cluster/cluster.h"

TEST(a_job_waits_in_line_and_starts_whole)
{
    make_nodes(2, "node", .gpus = 8);
    make_job("first", .members = 2, .gpus = 8);
    wait_for_pods("first", PODS_RUNNING, 2);
    make_job("second", .members = 4, .gpus = 4);
    wait_for_state("second", "Waiting", "Nodes");
    assert_int_equal(count_pods("second", PODS_ALL), 0);
    assert_int_equal(muster_writes("jobs", "second"), 0);

    finish_pods("first", 0);
    wait_for_state("second", "Running", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_waits_in_line_and_starts_whole),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
