/* Two replicas: whatever becomes of the leader or its disk, the queue goes on as it would have. */
#include "tests/cluster/gangs.h"
#include "tests/testbed/replicas.h"

TEST(the_other_replica_admits_after_a_clean_stop)
{
    MUST(replicas_start(test_bed(), &(struct replica_options){.count = 2}, &error));
    WAIT_UNTIL(replicas_leader(test_bed()) != NO_REPLICA);
    int first = replicas_leader(test_bed());
    MUST(replica_stop(test_bed(), first, &error));
    make_node("node", .gpus = 8);
    make_job("train", .gpus = 8);
    expect_single_start("train", 1);
    assert_int_equal(replicas_leader(test_bed()), 1 - first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_other_replica_admits_after_a_clean_stop),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
