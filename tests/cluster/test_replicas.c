/* Two replicas: whatever becomes of the leader or its disk, the queue goes on as it would have. */
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>

#include "storage/history.h"
#include "tests/cluster/gangs.h"
#include "tests/testbed/replicas.h"

#define SHORT_LEASE "--lease-duration=5s"
/* Longer than any test waits, so only a Lease that is handed over or resumed lets it pass. */
#define ENDLESS_LEASE "--lease-duration=1h"
#define REBUILT "the queue is rebuilt from the cluster"

static void prepare(const char *const *flags)
{
    MUST(replicas_prepare(test_bed(), &(struct replica_options){.count = 2, .flags = flags},
                          &error));
}

static void start(int replica)
{
    replica_launch(test_bed(), replica);
    MUST(replica_await(test_bed(), replica, &error));
}

static void stop(int replica)
{
    MUST(replica_stop(test_bed(), replica, &error));
}

static size_t times_logged(int replica, const char *text)
{
    size_t count = 0;
    char *log = file_contents(replica_log_path(test_bed(), replica));
    for (const char *at = log; (at = strstr(at, text)); at++)
        count++;
    free(log);
    return count;
}

static void await_leader(int replica)
{
    WAIT_UNTIL(replicas_leader(test_bed()) == replica);
}

static void start_as_leader(int replica)
{
    size_t before = times_logged(replica, "admitting: ");
    start(replica);
    WAIT_UNTIL(times_logged(replica, "admitting: ") > before);
}

static const char *file_of(int replica, const char *name)
{
    return formatted("%s/%s", replica_data_dir(test_bed(), replica), name);
}

static void run_program(const char *const *command)
{
    const char *log = folder_path(testbed_folder(test_bed()), "program.log");
    struct process process;
    process_start(&process, command, &(struct streams){.out = log});
    WAIT_UNTIL(!process_is_running(&process));
    if (process.status)
        fail_now("%s failed: %s", command[0], keep_text(file_contents(log)));
}

static bool has_in_history(int replica, const char *name)
{
    struct gang_endings endings;
    MUST(history_read_file(replica_data_dir(test_bed(), replica), test_namespace(), &endings,
                           &error));
    bool found = false;
    ARRAY_EACH (ending, &endings)
        found |= text_equal(ending->record.name, name);
    gang_endings_free(&endings);
    return found;
}

static const char *stamp_of(const char *name, const char *key)
{
    return object_annotation(get_object("Job", name), key);
}

/* The Jobs are held, so they take no room. */
static void keep_applying_until_leader_is(int replica)
{
    unsigned count = 0;
    struct patience patience = {.what = "the other replica to lead"};
    do {
        struct work_plan plan = {.name = formatted("meanwhile-%u", count++),
                                 .ns = test_namespace(),
                                 .annotations = "{muster.dev/hold: 'true'}"};
        output_of(try_apply(ALICE, keep_text(json_dumps(keep_json(manifest_job(&plan)), 0))));
        assert_non_null(stamp_of(plan.name, STAMP_SUBMITTED));
        keep_waiting(&patience);
    } while (replicas_leader(test_bed()) != replica);
}

TEST(order_a_claim_and_a_met_dependency_outlive_a_killed_leader)
{
    prepare(WORDS(SHORT_LEASE));
    start_as_leader(0);
    make_priority_class("urgent", 100);
    make_nodes(2, "node", .gpus = 8);
    make_job("prepare", .gpus = 8);
    make_job("spared", .gpus = 8);
    wait_for_state("spared", "Running", NULL);
    make_job("victim", .gpus = 8, .stop_after = "1h");
    make_job("second", .members = 2, .gpus = 8, .run_for = "0s",
             .annotations = "{muster.dev/after: prepare}");
    make_job("last", .members = 2, .gpus = 8, .run_for = "0s");
    finish_pods("prepare", 0);
    wait_for_state("victim", "Running", NULL);
    WAIT_UNTIL(stamp_of("second", STAMP_MET));
    delete_object("Job", "prepare");
    make_job("claimant", .gpus = 8, .priority_class = "urgent");
    WAIT_UNTIL(job_is_suspended("victim") && stamp_of("claimant", STAMP_CLAIMED));
    const char *claimed = stamp_of("claimant", STAMP_CLAIMED);
    WAIT_UNTIL(!get_object("Job", "prepare"));
    start(1); /* too late to have seen any of that */

    replica_kill(test_bed(), 0);
    keep_applying_until_leader_is(1);
    wait_for_state("meanwhile-0", "Held", NULL);
    STAYS(!job_is_suspended("spared") && job_is_suspended("claimant"));
    assert_string_equal(stamp_of("claimant", STAMP_CLAIMED), claimed);
    patch_object("Pod", pod_name(json_array_get(pods_of("victim"), 0)),
                 "{metadata: {annotations: {" KUBELET_STOP_AFTER ": 0s}}}");
    expect_single_start("claimant", 1);
    expect_single_start("spared", 1);
    assert_int_equal(field_integer(status_of("victim"), "evictions", 0), 1);
    delete_object("Job", "victim");
    finish_pods("claimant", 0);
    finish_pods("spared", 0);
    expect_completion_in_order(WORDS("second", "last"));
}

/* It books the only node for a Job that it cannot resume, and sleeps while another gets it. */
TEST(a_frozen_leader_wakes_and_does_no_harm)
{
    prepare(WORDS(SHORT_LEASE));
    start_as_leader(0);
    make_node("node", .gpus = 8);
    obstruct_muster(OBSTACLE_OUTAGE, "jobs", "booked");
    make_job("booked", .gpus = 8);
    make_job("other", .gpus = 8);
    WAIT_UNTIL(muster_writes("jobs", "booked") > 0);
    start(1);
    replica_freeze(test_bed(), 0);
    await_leader(1);
    delete_object("Job", "booked");
    expect_single_start("other", 1);
    remove_obstacle(OBSTACLE_OUTAGE);
    WAIT_UNTIL(text_equal(stamp_of("other", STAMP_STATE), "Running"));

    size_t writes = muster_writes("jobs", "booked") + muster_writes("jobs", "other");
    replica_thaw(test_bed(), 0);
    WAIT_UNTIL(times_logged(0, "standing by") && times_logged(0, "stood still"));
    STAYS(muster_writes("jobs", "booked") + muster_writes("jobs", "other") == writes);

    make_job("last", .gpus = 8);
    stop(1);
    await_leader(0);
    wait_for_state("last", "Waiting", "Nodes");
    expect_single_start("other", 1);
    finish_pods("other", 0);
    expect_single_start("last", 1);
}

TEST(frozen_time_counts_toward_no_deadline)
{
    prepare(WORDS("--start-timeout=6s"));
    start_as_leader(0);
    make_node("node", .gpus = 8);
    make_job("slow", .gpus = 8, .start_after = "1h");
    wait_for_state("slow", "Running", NULL);
    replica_freeze(test_bed(), 0);
    patch_object("Pod", pod_name(json_array_get(pods_of("slow"), 0)),
                 "{metadata: {annotations: {" KUBELET_START_AFTER ": 0s}}}");
    testbed_pause(test_bed(), 6 * SECOND);
    size_t resumptions = times_logged(0, "admitting: ");
    replica_thaw(test_bed(), 0);
    WAIT_UNTIL(times_logged(0, "admitting: ") > resumptions);
    expect_single_start("slow", 1);
    assert_int_equal(times_logged(0, "Taken back"), 0);
}

TEST(a_clean_stop_hands_over_between_resuming_and_releasing)
{
    prepare(WORDS(ENDLESS_LEASE, "--shutdown-delay=1h"));
    start_as_leader(0);
    start(1);
    make_nodes(2, "node", .gpus = 8);
    obstruct_muster(OBSTACLE_OUTAGE, "pods/status", "train-2-");
    make_job("train", .members = 4, .gpus = 4);
    wait_for_pods("train", PODS_NOMINATED, 3);
    wait_for_pods("train", PODS_GATED, 4);

    process_signal(replica_process(test_bed(), 0), SIGTERM);
    await_leader(1);
    assert_int_equal(replica_get(test_bed(), 0, "/healthz", NULL), 503);
    remove_obstacle(OBSTACLE_OUTAGE);
    expect_single_start("train", 4);
    stop(0); /* a second signal ends the delay */
    process_signal(replica_process(test_bed(), 1), SIGTERM);
    await_leader(NO_REPLICA);
}

TEST(a_database_is_replayed_only_if_nobody_has_led_since)
{
    prepare(WORDS(ENDLESS_LEASE));
    start_as_leader(0);
    make_node("node", .gpus = 8);
    make_job("first", .gpus = 8);
    make_job("second", .gpus = 8);
    make_job("third", .gpus = 8);
    wait_for_state("first", "Running", NULL);
    stop(0);
    start_as_leader(0);
    MUST(replica_await(test_bed(), 0, &error)); /* so that turn is over */
    replica_kill(test_bed(), 0);
    run_program(
        WORDS("/bin/cp", "-a", replica_data_dir(test_bed(), 0), replica_data_dir(test_bed(), 1)));
    start_as_leader(0);
    assert_int_equal(times_logged(0, REBUILT), 1); /* when it was new */

    start(1);
    WAIT_UNTIL(times_logged(1, "standing by"));
    finish_pods("first", 0);
    expect_single_start("second", 1);
    WAIT_UNTIL(has_in_history(1, "first"));
    assert_int_equal(times_logged(1, "admitting: "), 0);

    stop(0);
    finish_pods("second", 0);
    expect_single_start("third", 1);
    stop(1);
    start_as_leader(0);
    assert_int_equal(times_logged(0, REBUILT), 2);
    assert_true(has_in_history(0, "first"));

    stop(0);
    delete_object("Lease", MUSTER_NAMESPACE "/" MUSTER_LEASE);
    start_as_leader(0);
    assert_int_equal(times_logged(0, REBUILT), 3);
    wait_for_state("third", "Running", NULL);
    expect_single_start("third", 1);
}

static double published_gpu_hours(void)
{
    const json_t *usage = keep_json(json_loads(
        output_of(kubectl(ADMIN, "get", "queueusage", JOBQUEUE_NAME, "-o", "json")), 0, NULL));
    double hours = 0;
    for (size_t i = 0; i < json_array_size(field(usage, "days")); i++) {
        const json_t *day = json_array_get(field(usage, "days"), i);
        if (!field(day, "submitter"))
            hours += json_number_value(json_object_get(field(day, "hours"), GPU));
    }
    return hours;
}

TEST(fair_share_and_a_spent_budget_outlive_the_leader_and_every_database)
{
    const char *heavy = make_namespace("heavy", BOB);
    const char *light = in_namespace(make_namespace("light", BOB), "later");
    prepare(WORDS(ENDLESS_LEASE));
    start_as_leader(0);
    make_node("node", .gpus = 3600);
    apply_yaml("{apiVersion: " JOBQUEUE_API_VERSION ", kind: JobQueue, metadata: {name: default}, "
               "spec: {budgets: [{period: month, hours: {" GPU ": 1}}]}}");
    make_job("spender", .gpus = 3600, .run_for = "1s");
    WAIT_UNTIL(job_has_condition("spender", "Complete"));
    make_job(in_namespace(heavy, "past"), .gpus = 3600, .run_for = "1s");
    WAIT_UNTIL(job_has_condition(in_namespace(heavy, "past"), "Complete"));
    delete_object("Node", "node");
    make_job("again", .gpus = 3600);
    make_job(in_namespace(heavy, "earlier"), .gpus = 3600, .run_for = "0s");
    make_job(light, .gpus = 3600, .run_for = "0s");
    wait_for_state(light, "Blocked", NULL);
    stop(0);
    double spent = published_gpu_hours();
    assert_true(spent >= 1);

    start_as_leader(1);
    replica_kill(test_bed(), 1);
    replica_wipe(test_bed(), 1);
    delete_object("Lease", MUSTER_NAMESPACE "/" MUSTER_LEASE);
    start_as_leader(1);
    make_node("node", .gpus = 3600);
    expect_completion_in_order(WORDS(light, in_namespace(heavy, "earlier")));
    wait_for_state("again", "Waiting", "Budget");
    stop(1);
    assert_true(published_gpu_hours() == spent);
    delete_object("JobQueue", JOBQUEUE_NAME);
}

/* To the process it is much like a full disk, and it holds for root too. */
static void limit_files(int replica, rlim_t bytes)
{
    pid_t pid = replica_process(test_bed(), replica)->pid;
    struct rlimit limit;
    require(prlimit(pid, RLIMIT_FSIZE, NULL, &limit) == 0);
    limit.rlim_cur = MIN_OF(bytes, limit.rlim_max);
    require(prlimit(pid, RLIMIT_FSIZE, &limit, NULL) == 0);
}

static bool is_unready_for(int replica, const char *reason)
{
    char *body;
    int status = replica_get(test_bed(), replica, "/readyz", &body);
    return strstr(keep_text(body), reason) && status == 503;
}

TEST(a_full_disk_stops_admissions_until_it_has_room_or_another_replica_leads)
{
    prepare(WORDS(ENDLESS_LEASE));
    start_as_leader(0);
    make_nodes(2, "node", .gpus = 8);
    limit_files(0, 32768);
    make_job("first", .gpus = 8);
    WAIT_UNTIL(is_unready_for(0, "File too large"));
    assert_true(times_logged(0, "admitting nothing until the database works again: cannot write"));
    WAIT_UNTIL(strstr(output_of(muster(ALICE, "status")), "trouble with its disk"));
    assert_contains(muster(ADMIN, "doctor").out, "trouble with its disk");
    make_job("second", .gpus = 8);
    assert_true(job_is_suspended("first") && job_is_suspended("second"));

    limit_files(0, RLIM_INFINITY);
    expect_single_start("first", 1);
    expect_single_start("second", 1);
    MUST(replica_await(test_bed(), 0, &error));
    assert_null(strstr(output_of(muster(ALICE, "status")), "trouble"));

    start(1);
    make_job("third", .gpus = 8);
    limit_files(0, 32768);
    finish_pods("first", 0);
    await_leader(1);
    expect_single_start("third", 1);
    expect_single_start("second", 1);
}

TEST(a_damaged_database_is_set_aside_and_a_backup_brings_its_history_back)
{
    const char *backup = folder_path(testbed_folder(test_bed()), "backup.db");
    prepare(WORDS(ENDLESS_LEASE));
    start_as_leader(0);
    make_node("node", .gpus = 8);
    make_job("past", .gpus = 8, .run_for = "0s");
    make_job("running", .gpus = 8);
    make_job("waiting", .gpus = 8);
    wait_for_state("running", "Running", NULL);
    WAIT_UNTIL(has_in_history(0, "past"));
    delete_object("Job", "past");
    run_program(WORDS(formatted("%s/musterd", testbed_tool_folder(test_bed(), MUSTER)),
                      "--data-dir", replica_data_dir(test_bed(), 0), "--backup", backup));
    stop(0);

    file_store(file_of(0, STORE_FILE), "what was left of it after the fire");
    start_as_leader(0);
    glob_t kept;
    require(glob(file_of(0, "damaged-*/" STORE_FILE), 0, NULL, &kept) == 0);
    assert_contains(keep_text(file_contents(kept.gl_pathv[0])), "after the fire");
    globfree(&kept);
    expect_single_start("running", 1);
    finish_pods("running", 0);
    expect_single_start("waiting", 1);
    stop(0);

    run_program(WORDS("/bin/cp", backup, file_of(0, STORE_FILE)));
    start_as_leader(0);
    assert_true(has_in_history(0, "past"));
    wait_for_state("waiting", "Running", NULL);
    expect_single_start("waiting", 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(order_a_claim_and_a_met_dependency_outlive_a_killed_leader),
        cmocka_unit_test(a_frozen_leader_wakes_and_does_no_harm),
        cmocka_unit_test(frozen_time_counts_toward_no_deadline),
        cmocka_unit_test(a_clean_stop_hands_over_between_resuming_and_releasing),
        cmocka_unit_test(a_database_is_replayed_only_if_nobody_has_led_since),
        cmocka_unit_test(fair_share_and_a_spent_budget_outlive_the_leader_and_every_database),
        cmocka_unit_test(a_full_disk_stops_admissions_until_it_has_room_or_another_replica_leads),
        cmocka_unit_test(a_damaged_database_is_set_aside_and_a_backup_brings_its_history_back),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
