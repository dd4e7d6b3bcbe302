#include "tests/unit/unit.h"

#include <signal.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/log.h"
#include "controller/publish/statuses.h"
#include "kube/json.h"
#include "kube/kinds/kind.h"
#include "kube/names.h"
#include "tests/unit/jobqueue_server.h"
#include "tests/unit/queued_job.h"

/* Longer than the pause between two writes to one namespace. */
#define QUIET_SPELL (1200 * MILLISECOND)

static struct event_base *loop;
static struct jobqueue_server *server;
static struct kube_client *client;
static struct engine *engine;
static struct write_budget budget;
static struct status_publisher *publisher;

static int start(void **state __attribute__((unused)))
{
    loop = event_base_new();
    server = jobqueue_server_start(loop);
    client = jobqueue_server_client(server, loop);
    struct engine_config config = engine_default_config();
    engine = engine_create(&config);
    budget = write_budget_whole();
    engine_resume(engine, clock_now());
    publisher = status_publisher_create(client, engine, &budget);
    status_publisher_set_enabled(publisher, true);
    return 0;
}

static int stop(void **state __attribute__((unused)))
{
    status_publisher_destroy(publisher);
    kube_client_destroy(client);
    engine_destroy(engine);
    jobqueue_server_stop(server);
    event_base_free(loop);
    return 0;
}

static void turn_loop(void)
{
    struct effects effects = engine_step(engine, clock_now());
    effects_free(&effects);
    status_publisher_poke(publisher);
    struct timeval slice = clock_timeval(10 * MILLISECOND);
    event_base_loopexit(loop, &slice);
    event_base_dispatch(loop);
}

static void run_for(duration_t duration)
{
    for (duration_t end = clock_monotonic() + duration; clock_monotonic() < end;)
        turn_loop();
}

/* The engine has no nodes, so every gang is Blocked. */
static void submit(const char *ns, int number, bool wordy)
{
    char name[16];
    snprintf(name, sizeof name, "job-%d", number);
    json_t *job = queued_job(ns, name, 1, clock_now());
    if (wordy) {
        char words[251];
        snprintf(words, sizeof words, "%0250d", number);
        queued_job_annotate(job, MUSTER_PREFIX "priority-class", words);
        queued_job_annotate(job, STAMP_SUBMITTER, words);
    }
    struct workload workload = workload_decode(workload_kind_find("Job", NULL), job);
    engine_put_workload(engine, &workload);
    json_decref(job);
}

static void await_blocked(const char *ns, int64_t count)
{
    duration_t deadline = clock_monotonic() + 30 * SECOND;
    while (field_integer(json_object_get(server->queues, ns), "status.totals.blocked", -1) !=
           count) {
        if (clock_monotonic() > deadline)
            fail_now("%s never showed %d blocked gangs", ns, (int)count);
        turn_loop();
    }
}

TEST(a_burst_is_one_write_and_a_change_elsewhere_is_none)
{
    for (int i = 0; i < 20; i++)
        submit("vision", i, false);
    await_blocked("vision", 20);
    submit("speech", 0, false);
    await_blocked("speech", 1);
    run_for(QUIET_SPELL);
    assert_int_equal(server->creates, 2);
    assert_int_equal(server->patches.count, 2);
}

TEST(a_successor_empties_what_ended_meanwhile_and_leaves_the_rest)
{
    submit("vision", 0, false);
    submit("speech", 0, false);
    await_blocked("vision", 1);
    await_blocked("speech", 1);
    status_publisher_destroy(publisher);
    engine_remove_workload(engine, "speech.job-0");
    publisher = status_publisher_create(client, engine, &budget);
    run_for(QUIET_SPELL / 2);
    assert_int_equal(server->patches.count, 2);

    status_publisher_set_enabled(publisher, true);
    await_blocked("speech", 0);
    run_for(QUIET_SPELL / 4);
    assert_int_equal(server->patches.count, 3);
}

TEST(a_failed_write_is_retried_and_a_deleted_queue_is_made_again)
{
    server->failures_left = 1;
    server->terminating = "ending";
    submit("ending", 0, false);
    submit("vision", 0, false);
    await_blocked("vision", 1);
    jobqueue_server_delete(server, "vision");
    await_blocked("vision", 1);
    assert_int_equal(server->patches.count, 3);
    assert_int_equal(server->creates, 1 + 2);
}

TEST(busy_namespaces_share_the_budget_in_turn)
{
    static const char *const spaces[] = {"a", "b", "c", "d", "e", "f",
                                         "g", "h", "i", "j", "k", "l"};
    duration_t started = clock_monotonic();
    for (int round = 0; server->patches.count < COUNT_OF(spaces); round++) {
        require(clock_monotonic() - started < 30 * SECOND);
        for (size_t i = 0; i < COUNT_OF(spaces); i++)
            submit(spaces[i], round, false);
        run_for(100 * MILLISECOND);
    }
    size_t allowed = 5 + (size_t)((clock_monotonic() - started) / (100 * MILLISECOND));
    assert_in_range(server->creates + server->patches.count, 1, allowed);
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        assert_true(strings_contain(&server->patches, spaces[i]));
}

TEST(a_large_status_that_keeps_changing_is_written_less_often)
{
    int number = 0;
    while (number < 100)
        submit("vision", number++, true);
    duration_t started = clock_monotonic();
    while (server->patches.count < 6) {
        require(clock_monotonic() - started < MINUTE);
        submit("vision", number++, true);
        run_for(100 * MILLISECOND);
    }
    /* Five at once, and then one in five seconds. At one a second, two more would follow. */
    for (int i = 0; i < 25; i++) {
        submit("vision", number++, true);
        run_for(100 * MILLISECOND);
    }
    size_t allowed = 5 + (size_t)((clock_monotonic() - started) / (5 * SECOND));
    assert_in_range(server->patches.count, 6, allowed);
    await_blocked("vision", number);
}

TEST(rows_are_given_up_to_keep_the_object_small)
{
    /* A gang whose stamp has changed is listed by itself, however deep in the line it is. */
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 1200; i++)
            submit("vision", i, true);
        /* A gang's place is fixed by its first step. */
        struct effects effects = engine_step(engine, clock_now());
        effects_free(&effects);
    }
    await_blocked("vision", 1200);
    assert_in_range(server->largest_patch, 300 * 1024, 601 * 1024);
    const json_t *gangs = field(json_object_get(server->queues, "vision"), "status.gangs");
    assert_in_range(json_array_size(gangs), 100, 999);
}

#define WITH_PUBLISHER(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    const struct CMUnitTest tests[] = {
        WITH_PUBLISHER(a_burst_is_one_write_and_a_change_elsewhere_is_none),
        WITH_PUBLISHER(a_successor_empties_what_ended_meanwhile_and_leaves_the_rest),
        WITH_PUBLISHER(a_failed_write_is_retried_and_a_deleted_queue_is_made_again),
        WITH_PUBLISHER(busy_namespaces_share_the_budget_in_turn),
        WITH_PUBLISHER(a_large_status_that_keeps_changing_is_written_less_often),
        WITH_PUBLISHER(rows_are_given_up_to_keep_the_object_small),
    };
    return cmocka_run_group_tests_name("publisher", tests, NULL, NULL);
}
