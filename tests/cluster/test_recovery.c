/* Whatever crashes, no Job is lost, reordered or started twice. */
#include "storage/sql.h"
#include "tests/cluster/gangs.h"

enum {
    MEMBERS = 4
};

enum database {
    DATABASE_KEPT,
    DATABASE_LOST,
};

/* Each needs all of the room. A list would give them in the opposite order. */
static void submit_line(void)
{
    make_nodes(2, "node", .gpus = 8);
    make_job("train", .members = MEMBERS, .gpus = 4);
    make_job("second", .members = 2, .gpus = 8, .run_for = "0s");
    make_job("last", .members = 2, .gpus = 8, .run_for = "0s");
}

static void expect_line_to_run_once_in_order(void)
{
    expect_single_start("train", MEMBERS);
    assert_true(job_is_suspended("second"));
    finish_pods("train", 0);
    expect_completion_in_order(WORDS("train", "second", "last"));
    assert_int_equal(pod_history("train").count, MEMBERS);
    assert_int_equal(pod_history("second").count, 2);
    assert_int_equal(pod_history("last").count, 2);
}

/* A new database is a new replica, which would have to wait for the old one's Lease to lapse. */
static void crash_muster(enum database database)
{
    kill_component(MUSTERD);
    if (database == DATABASE_LOST) {
        wipe_muster_data();
        delete_object("Lease", MUSTER_NAMESPACE "/" MUSTER_LEASE);
    }
}

static void crash_and_recover(enum database database)
{
    crash_muster(database);
    remove_obstacle(OBSTACLE_OUTAGE);
    restart_component(MUSTERD);
    expect_line_to_run_once_in_order();
}

static void crash_between_booking_and_resuming(enum database database)
{
    obstruct_muster(OBSTACLE_OUTAGE, "jobs", "train");
    submit_line();
    WAIT_UNTIL(muster_writes("jobs", "train") > 0);
    assert_true(job_is_suspended("train"));
    crash_and_recover(database);
}

static void crash_while_nominating(enum database database)
{
    obstruct_muster(OBSTACLE_OUTAGE, "pods/status", "train-2-");
    submit_line();
    wait_for_pods("train", PODS_NOMINATED, MEMBERS - 1);
    wait_for_pods("train", PODS_GATED, MEMBERS);
    crash_and_recover(database);
}

static void crash_while_releasing(enum database database)
{
    obstruct_muster(OBSTACLE_OUTAGE, "pods", "train-2-");
    submit_line();
    wait_for_pods("train", PODS_RUNNING, MEMBERS - 1);
    crash_and_recover(database);
}

TEST(a_crash_between_booking_and_resuming)
{
    crash_between_booking_and_resuming(DATABASE_KEPT);
}

TEST(a_crash_while_nominating)
{
    crash_while_nominating(DATABASE_KEPT);
}

TEST(a_crash_while_releasing)
{
    crash_while_releasing(DATABASE_KEPT);
}

TEST(the_database_is_lost_while_nominating)
{
    crash_while_nominating(DATABASE_LOST);
}

TEST(the_database_is_lost_while_releasing)
{
    crash_while_releasing(DATABASE_LOST);
}

TEST(a_running_job_and_a_users_hold_outlive_the_database)
{
    make_node("first", .gpus = 8);
    make_job("paused", .gpus = 8);
    expect_single_start("paused", 1);
    patch_object("Job", "paused", "{spec: {suspend: true}}");
    wait_for_state("paused", "Held", "Suspended");
    delete_object("Node", "first");
    submit_line();
    wait_for_state("train", "Running", NULL);

    crash_muster(DATABASE_LOST);
    restart_component(MUSTERD);
    expect_line_to_run_once_in_order();
    assert_true(job_is_suspended("paused"));
    assert_int_equal(pod_history("paused").count, 1);
}

static void assert_once_in_history(const char *name)
{
    sqlite3 *database;
    const char *path = formatted("%s/muster.db", testbed_muster_data_dir(test_bed()));
    const char *query =
        formatted("SELECT count(*) FROM history WHERE namespace = '%s' AND name = '%s'",
                  test_namespace(), name);
    require(sqlite3_open_v2(path, &database, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK);
    char *count;
    MUST((count = sql_ask(database, query, &error)));
    sqlite3_close(database);
    assert_string_equal(keep_text(count), "1");
}

TEST(a_job_that_ends_and_vanishes_while_musterd_is_down_frees_its_room)
{
    make_node("node", .gpus = 8);
    make_job("brief", .gpus = 8, .overlay = "{spec: {ttlSecondsAfterFinished: 0}}");
    make_job("next", .gpus = 8);
    wait_for_state("brief", "Running", NULL);

    crash_muster(DATABASE_KEPT);
    finish_pods("brief", 0);
    WAIT_UNTIL(!get_object("Job", "brief"));
    restart_component(MUSTERD);
    expect_single_start("next", 1);
    stop_muster();
    assert_once_in_history("brief");
}

TEST(the_scheduler_restarts_during_a_hand_off)
{
    obstruct_muster(OBSTACLE_OUTAGE, "pods/status", "train-2-");
    submit_line();
    wait_for_pods("train", PODS_NOMINATED, MEMBERS - 1);
    restart_component(SCHEDULER);
    remove_obstacle(OBSTACLE_OUTAGE);
    expect_line_to_run_once_in_order();
}

TEST(the_api_server_restarts_under_a_full_queue)
{
    submit_line();
    wait_for_state("train", "Running", NULL);
    expect_single_start("train", MEMBERS);
    restart_component(API_SERVER);
    expect_line_to_run_once_in_order();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crash_between_booking_and_resuming),
        cmocka_unit_test(a_crash_while_nominating),
        cmocka_unit_test(a_crash_while_releasing),
        cmocka_unit_test(the_database_is_lost_while_nominating),
        cmocka_unit_test(the_database_is_lost_while_releasing),
        cmocka_unit_test(a_running_job_and_a_users_hold_outlive_the_database),
        cmocka_unit_test(a_job_that_ends_and_vanishes_while_musterd_is_down_frees_its_room),
        cmocka_unit_test(the_scheduler_restarts_during_a_hand_off),
        cmocka_unit_test(the_api_server_restarts_under_a_full_queue),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
