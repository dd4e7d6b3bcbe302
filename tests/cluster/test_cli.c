/* `muster` under a tenant's credentials, and the status that it reads. */
#include "tests/cluster/cluster.h"

static json_t *published_status(void)
{
    return field(get_object("JobQueue", JOBQUEUE_NAME), "status");
}

static int64_t published_total(const char *state)
{
    return field_integer(field(published_status(), "totals"), state, -1);
}

static json_t *items_of(struct tool_run outcome)
{
    return field(keep_json(json_loads(output_of(outcome), 0, NULL)), "items");
}

static void expect_one_line_failure(struct tool_run outcome, const char *cause)
{
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, cause);
    assert_string_equal(strchr(outcome.err, '\n'), "\n");
    assert_string_equal(outcome.out, "");
}

/* One node, which a queued Job fills. */
static void make_full_cluster(void)
{
    make_node("only", .gpus = 8);
    make_job_as(ALICE, "first", .gpus = 8);
    wait_for_state("first", "Running", NULL);
}

TEST(a_tenant_sees_what_runs_what_waits_and_why)
{
    apply_yaml(formatted("apiVersion: " JOBQUEUE_API_VERSION "\nkind: JobQueue\n"
                         "metadata: {name: default, namespace: %s}\nspec: {ordering: Strict}\n",
                         test_namespace()));
    make_nodes(2, "node", .gpus = 8);
    make_job("left", .gpus = 4, .pod_spec = "{nodeSelector: {kubernetes.io/hostname: node-0}}");
    make_job("right", .gpus = 4, .pod_spec = "{nodeSelector: {kubernetes.io/hostname: node-1}}");
    make_job_as(ALICE, "head", .gpus = 8);
    make_job_as(ALICE, "second", .gpus = 1);
    make_job_as(ALICE, "third", .gpus = 1);
    wait_for_state("left", "Running", NULL);
    const json_t *third = wait_for_state("third", "Waiting", "Behind");
    assert_int_equal(published_total("waiting"), 3);
    assert_int_equal(field_integer(third, "position", 0), 3);
    assert_contains(field_text(third, "message"), "head");
    assert_string_equal(field_text(third, "submitter"), testbed_user_name(ALICE));

    WAIT_UNTIL(strstr(output_of(muster(ALICE, "status")),
                      "16 GPUs: 8 in use, 4 free, 4 reserved, 0 down"));
    assert_contains(output_of(muster(ALICE, "-owide", "status", "left")), "node-0");
    assert_contains(output_of(muster(ALICE, "why", "job/head")), "8 GPUs on one node");
    assert_contains(output_of(muster(ALICE, "why", "third")), "head, second");
    assert_contains(output_of(kubectl(ALICE, "get", "jobqueues")), "WAITING");
    expect_one_line_failure(muster(ALICE, "why", "haed"), "did you mean head?");
}

TEST(the_status_is_written_on_change_and_only_then)
{
    make_full_cluster();
    make_job("next", .gpus = 8);
    wait_for_state("next", "Waiting", "Nodes");
    WAIT_UNTIL(strstr(output_of(muster(ALICE, "why", "next")), "first has not said how long"));
    size_t writes = muster_writes("jobqueues", JOBQUEUE_NAME);
    assert_true(writes > 0);
    make_pod("unrelated");
    make_job(in_namespace(make_namespace("other", ADMIN), "elsewhere"), .gpus = 0);
    restart_component(MUSTERD);
    STAYS_FOR(2 * A_MOMENT, muster_writes("jobqueues", JOBQUEUE_NAME) == writes);

    delete_object("JobQueue", JOBQUEUE_NAME);
    WAIT_UNTIL(published_total("waiting") == 1);
    finish_pods("first", 0);
    wait_for_state("next", "Running", NULL);
    assert_contains(output_of(muster(ALICE, "why", "first")), "it succeeded");
}

TEST(positions_are_right_beyond_what_is_published_and_after_a_restart)
{
    enum {
        JOBS = 130
    };
    make_full_cluster();
    for (int i = JOBS; i > 0; i--)
        make_job(formatted("job-%03d", i), .gpus = 1 + i % 3);
    WAIT_UNTIL(published_total("waiting") == JOBS);
    assert_true(json_array_size(field(published_status(), "gangs")) < JOBS);

    for (int round = 0; round < 2; round++) {
        const json_t *items = items_of(muster(ALICE, "status", "-o", "json"));
        assert_int_equal(json_array_size(items), 1 + JOBS);
        for (int position = 1; position <= JOBS; position++) {
            const json_t *item = json_array_get(items, (size_t)position);
            assert_string_equal(field_text(item, "name"),
                                formatted("job-%03d", JOBS + 1 - position));
            assert_int_equal(field_integer(item, "position", 0), position);
            assert_string_equal(field_text(item, "reason"), position == 1 ? "Nodes" : "Behind");
        }
        restart_component(MUSTERD);
    }
}

TEST(with_musterd_down_it_answers_and_says_so)
{
    make_full_cluster();
    assert_string_equal(muster(ALICE, "status", "-o", "json").err, "");
    stop_muster();
    assert_contains(output_of(muster(ALICE, "status")), "musterd is down since");
    struct tool_run outcome = muster(ALICE, "status", "-o", "json");
    assert_contains(outcome.err, "musterd is down since");
    assert_true(field_is(json_array_get(items_of(outcome), 0), "state", "Running"));

    delete_object("Job", "first");
    WAIT_UNTIL(!status_of("first"));
    assert_int_equal(published_total("running"), 1);
    start_muster(NULL);
    WAIT_UNTIL(published_total("running") == 0);
}

TEST(a_missing_right_is_named)
{
    make_full_cluster();
    expect_one_line_failure(muster(ALICE, "status", "-A"),
                            "right to list jobqueues.muster.dev in all namespaces");
    expect_one_line_failure(muster(BOB, "status"),
                            "right to list jobqueues.muster.dev in namespace");

    output_of(kubectl(ADMIN, "create", "rolebinding", "bob", "--clusterrole=muster-queue-reader",
                      "--user", testbed_user_name(BOB)));
    WAIT_UNTIL(muster(BOB, "status").status == 0);
    const char *table = output_of(muster(BOB, "status"));
    assert_contains(table, "first  Running");
    assert_contains(table, "right to list jobs");
}

TEST(a_jobqueue_of_another_name_is_refused)
{
    struct tool_run outcome = try_apply(ADMIN, "{apiVersion: " JOBQUEUE_API_VERSION
                                               ", kind: JobQueue, metadata: {name: other}}");
    assert_contains(outcome.err, "must be \"default\"");
}

static const char *kubeconfig_with_bad_token(void)
{
    const char *text = output_of(kubectl(ALICE, "config", "view", "--raw", "--flatten", "-ojson"));
    json_t *config = keep_json(json_loads(text, 0, NULL));
    json_object_set_new(json_array_get(field(config, "users"), 0), "user",
                        json_pack("{ss}", "token", "expired"));
    const char *path = formatted("%s.expired", testbed_kubeconfig(test_bed(), ALICE, "default"));
    assert_int_equal(json_dump_file(config, path, 0), 0);
    return path;
}

TEST(one_line_says_why_there_is_no_answer)
{
    expect_one_line_failure(muster(ALICE, "status", "--context", "nowhere"), "nowhere");
    expect_one_line_failure(muster(ALICE, "status", "--kubeconfig", kubeconfig_with_bad_token()),
                            "login may have expired");

    output_of(kubectl(ADMIN, "delete", "-f", "deploy/jobqueue-crd.yaml"));
    WAIT_UNTIL(strstr(muster(BOB, "status").err, "no JobQueue CRD"));
    expect_one_line_failure(muster(ALICE, "status"), "no JobQueue CRD");
    output_of(kubectl(ADMIN, "apply", "-f", "deploy/jobqueue-crd.yaml"));
    WAIT_UNTIL(muster(ALICE, "status").status == 0);

    kill_component(API_SERVER);
    expect_one_line_failure(muster(ALICE, "status"), "cannot talk to the cluster");
    restart_component(API_SERVER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tenant_sees_what_runs_what_waits_and_why),
        cmocka_unit_test(the_status_is_written_on_change_and_only_then),
        cmocka_unit_test(positions_are_right_beyond_what_is_published_and_after_a_restart),
        cmocka_unit_test(with_musterd_down_it_answers_and_says_so),
        cmocka_unit_test(a_missing_right_is_named),
        cmocka_unit_test(a_jobqueue_of_another_name_is_refused),
        cmocka_unit_test(one_line_says_why_there_is_no_answer),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
