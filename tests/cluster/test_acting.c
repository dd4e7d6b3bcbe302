/* The commands that write, and `muster wait`, under a tenant's own credentials. */
#include <sqlite3.h>

#include "kube/kinds/description.h"
#include "tests/cluster/gangs.h"

#define HOLD MUSTER_PREFIX "hold"
#define GANG_OF_TWO "{muster.dev/gang: pair, muster.dev/gang-size: '2'}"
#define A_POD_SPEC "{restartPolicy: Never, containers: [{name: main, image: none}]}"

static const char *annotation_of(const char *name, const char *key)
{
    return object_annotation(get_object("Job", name), key);
}

static const char *version_of(const char *name)
{
    return field_text(get_object("Job", name), "metadata.resourceVersion");
}

static void expect_failure(struct tool_run run, int status, const char *cause)
{
    assert_contains(run.err, cause);
    assert_int_equal(run.status, status);
}

static json_t *first_item(struct tool_run run)
{
    return json_array_get(field(keep_json(json_loads(run.out, 0, NULL)), "items"), 0);
}

/* With no nodes it stays in line, and nobody writes to it. */
static void make_idle_job(const char *name)
{
    make_job_as(ALICE, name, .gpus = 8);
    WAIT_UNTIL(job_has_condition(name, "Suspended"));
}

/* Alice's, with her token behind an exec plugin. */
static const char *single_sign_on_kubeconfig(void)
{
    const char *plain = testbed_kubeconfig(test_bed(), ALICE, test_namespace());
    json_t *config = json_load_file(plain, 0, NULL);
    json_t *user = json_array_get(field(config, "users"), 0);
    const char *script =
        formatted("echo '{\"apiVersion\": \"client.authentication.k8s.io/v1\", "
                  "\"kind\": \"ExecCredential\", \"status\": {\"token\": \"%s\"}}'",
                  field_text(user, "user.token"));
    json_object_set_new(user, "user",
                        json_pack("{s{ss ss ss s[ss]}}", "exec", "apiVersion",
                                  "client.authentication.k8s.io/v1", "interactiveMode", "Never",
                                  "command", "sh", "args", "-c", script));
    const char *path = folder_path(testbed_folder(test_bed()), "single-sign-on.kubeconfig");
    file_store_json(path, config);
    return path;
}

TEST(with_a_credential_plugin_a_dry_run_writes_nothing_and_a_cancelled_job_stays_gone)
{
    const char *login = formatted("--kubeconfig=%s", single_sign_on_kubeconfig());
    make_node("only", .gpus = 8);
    make_job_as(ALICE, "train", .gpus = 8);
    assert_contains(output_of(muster(ALICE, login, "wait", "train", "--for=running")), "running");
    WAIT_UNTIL(text_equal(annotation_of("train", STAMP_STATE), "Running") &&
               field_integer(get_object("Job", "train"), "status.ready", 0) == 1);
    const char *version = version_of("train");

    const char *const *commands[] = {WORDS("hold", "--dry-run"), WORDS("hold", "--dry-run=client"),
                                     WORDS("requeue", "--dry-run"), WORDS("cancel", "--dry-run"),
                                     WORDS("cancel", "--dry-run=client")};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_contains(output_of(muster(ALICE, login, commands[i][0], commands[i][1], "train")),
                        "nothing was written");
        assert_string_equal(version_of("train"), version);
    }

    assert_string_equal(output_of(muster(ALICE, login, "cancel", "train")),
                        "job/train cancelled\n");
    wait_for_pods("train", PODS_ALL, 0);
    STAYS(!get_object("Job", "train") && count_pods("train", PODS_ALL) == 0);
    assert_int_equal(muster(ALICE, "wait", "train").status, 4);
}

TEST(hold_leaves_a_job_running_and_requeue_returns_it_to_its_place)
{
    make_node("only", .gpus = 8);
    make_job_as(ALICE, "first", .gpus = 8);
    make_job_as(ALICE, "second", .gpus = 8);
    wait_for_pods("first", PODS_RUNNING, 1);
    assert_contains(output_of(muster(ALICE, "requeue", "first")), "returns to its place");
    WAIT_UNTIL(pod_history("first").count == 2);
    wait_for_pods("first", PODS_RUNNING, 1);
    assert_int_equal(pod_history("second").count, 0);
    assert_no_pod_failed("first");

    assert_contains(output_of(muster(ALICE, "hold", "first")), "it keeps running");
    expect_failure(muster(ALICE, "set", "first", "--runtime=1h"), 1, "cannot change while");
    assert_int_equal(count_pods("first", PODS_RUNNING), 1);
    assert_contains(output_of(muster(ALICE, "requeue", "first")), "it is held until");
    wait_for_pods("second", PODS_RUNNING, 1);
    assert_string_equal(output_of(muster(ALICE, "set", "first", "--runtime=1h")),
                        "job/first changed\n");
    assert_string_equal(annotation_of("first", MUSTER_PREFIX "runtime"), "1h");

    /* Both kinds of hold at once. */
    output_of(muster(ALICE, "hold", "second"));
    output_of(kubectl(ALICE, "patch", "job", "second", "-p", "{\"spec\": {\"suspend\": true}}"));
    wait_for_state("second", "Held", "Suspended");
    assert_string_equal(output_of(muster(ALICE, "release", "first", "job/second")),
                        "job/first released\njob/second released\n");
    wait_for_pods("first", PODS_RUNNING, 1);
    wait_for_state("second", "Waiting", NULL);
}

TEST(a_job_that_is_requeued_while_musterd_is_down_is_not_left_held)
{
    make_node("only", .gpus = 8);
    make_job_as(ALICE, "train", .gpus = 8);
    wait_for_pods("train", PODS_RUNNING, 1);
    stop_muster();
    output_of(muster(ALICE, "requeue", "train"));
    wait_for_pods("train", PODS_ALL, 0);
    restart_component(MUSTERD);
    wait_for_pods("train", PODS_RUNNING, 1);
}

/* Five failed starts would take half a minute. */
static void park_in_database(const char *name)
{
    sqlite3 *database;
    const char *path = formatted("%s/muster.db", testbed_muster_data_dir(test_bed()));
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    const char *update = formatted("UPDATE queue SET retry_at = 9223372036854775807, failures = 5, "
                                   "generation = 1 WHERE name = '%s'",
                                   name);
    assert_int_equal(sqlite3_exec(database, update, NULL, NULL, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_changes(database), 1);
    sqlite3_close(database);
}

TEST(release_gives_a_parked_job_new_tries)
{
    make_idle_job("flaky");
    wait_for_state("flaky", "Blocked", NULL);
    stop_muster();
    park_in_database("flaky");
    make_node("only", .gpus = 8);
    restart_component(MUSTERD);
    wait_for_state("flaky", "Held", "Parked");
    assert_contains(output_of(muster(ALICE, "release", "flaky")), "gets new tries");
    wait_for_pods("flaky", PODS_RUNNING, 1);
    assert_null(annotation_of("flaky", HOLD));
}

TEST(a_parked_replica_is_released_through_its_set_and_a_refusal_holds_nothing)
{
    output_of(muster(ALICE, "submit", "-oname", "-f", "examples/kinds/leaderworkerset.yaml"));
    wait_for_state("serve-0", "Blocked", NULL);
    wait_for_state("serve-1", "Blocked", NULL);
    stop_muster();
    park_in_database("serve-1");
    make_node("only", .gpus = 8);
    restart_component(MUSTERD);
    wait_for_state("serve-1", "Held", "Parked");

    expect_failure(muster(ALICE, "release", "serve-1"), 1, "only one of its replicas");
    assert_null(object_annotation(get_object("LeaderWorkerSet", "serve"), HOLD));
    assert_contains(output_of(muster(ALICE, "release", "serve")), "gets new tries");
    wait_for_pods("serve", PODS_RUNNING, 4);
    assert_null(object_annotation(get_object("LeaderWorkerSet", "serve"), HOLD));
}

TEST(a_joined_gang_is_acted_on_whole_and_a_bare_pod_is_not_requeued)
{
    make_nodes(3, "node", .gpus = 8);
    make_job_as(ALICE, "left", .gpus = 8, .annotations = GANG_OF_TWO);
    make_job_as(ALICE, "right", .gpus = 8, .annotations = GANG_OF_TWO);
    make_pod("bare", .gpus = 8, .annotations = "{muster.dev/queued: 'true'}");
    output_of(muster(ALICE, "wait", "pair", "bare", "--for=running"));

    output_of(muster(ALICE, "hold", "left"));
    assert_non_null(annotation_of("right", HOLD));
    struct tool_run run = muster(ALICE, "requeue", "bare", "pair");
    expect_failure(run, 1, "pod/bare: a bare pod cannot be requeued");
    wait_for_pods("left", PODS_ALL, 0);
    wait_for_pods("right", PODS_ALL, 0);
    assert_int_equal(count_pods("bare", PODS_RUNNING), 1);

    output_of(muster(ALICE, "release", "pair"));
    wait_for_pods("left", PODS_RUNNING, 1);
    wait_for_pods("right", PODS_RUNNING, 1);
    output_of(muster(ALICE, "cancel", "pair", "bare"));
    WAIT_UNTIL(json_array_size(list_objects("Pod")) == 0);
}

TEST(the_kinds_of_operators_are_acted_on_as_far_as_they_allow)
{
    make_node("only", .gpus = 16);
    assert_contains(
        output_of(muster(ALICE, "submit", "-oname", "-f", "examples/kinds/trainjob.yaml",
                         "examples/kinds/leaderworkerset.yaml")),
        "trainjob/finetune\nleaderworkerset/serve\n");
    output_of(muster(ALICE, "wait", "trainjob/finetune", "serve", "--for=running"));
    wait_for_pods("serve", PODS_RUNNING, 4);
    assert_contains(output_of(muster(ALICE, "hold", "finetune", "serve")), "keep running");
    expect_failure(muster(ALICE, "requeue", "finetune", "serve"), 1, "it cannot be suspended");
    expect_failure(muster(ALICE, "cancel", "serve-1"), 1, "only one of its replicas");
    wait_for_pods("finetune", PODS_ALL, 0);
    assert_int_equal(count_pods("serve", PODS_RUNNING), 4);

    output_of(muster(ALICE, "release", "finetune"));
    wait_for_pods("finetune", PODS_RUNNING, 2);
    output_of(muster(ALICE, "cancel", "finetune", "serve"));
    WAIT_UNTIL(json_array_size(list_objects("Pod")) == 0);
}

TEST(cancel_says_that_a_cron_job_will_make_more)
{
    output_of(muster(ALICE, "submit", "-f", "examples/kinds/cronjob.yaml"));
    const char *cron_job =
        output_of(kubectl(ALICE, "get", "cronjobs", "-ojsonpath={..metadata.name}"));
    output_of(kubectl(ALICE, "create", "job", "tonight", formatted("--from=cronjob/%s", cron_job)));
    assert_contains(output_of(muster(ALICE, "cancel", "tonight")),
                    formatted("CronJob %s will make more", cron_job));
}

TEST(a_refusal_names_the_right_and_stops_no_other_job)
{
    make_idle_job("one");
    make_idle_job("two");
    expect_failure(muster(ALICE, "hold", "onw", "two"), 1, "did you mean one?");
    assert_non_null(annotation_of("two", HOLD));

    output_of(kubectl(ADMIN, "create", "rolebinding", "look", "--clusterrole=view", "--user",
                      testbed_user_name(BOB)));
    WAIT_UNTIL(muster(BOB, "hold", "two").status == 0);
    const char *lack =
        formatted("you lack the right to delete jobs.batch in namespace %s", test_namespace());
    struct tool_run run = muster(BOB, "cancel", "one", "--dry-run", "-ojson");
    expect_failure(run, 1, lack);
    assert_string_equal(field_text(first_item(run), "result"), "Failed");
    assert_string_equal(field_text(first_item(run), "message"), lack);
    expect_failure(muster(ALICE, "pause"), 1, "jobqueues.muster.dev");
}

TEST(a_mistyped_namespace_gets_the_nearest)
{
    const char *cause = "no namespace defualt; did you mean default?\n";
    expect_failure(muster(ADMIN, "hold", "train", "-ndefualt"), 1, cause);
    expect_failure(muster(ADMIN, "cancel", "-la=b", "-ndefualt"), 1, cause);
    expect_failure(muster(ADMIN, "wait", "train", "-ndefualt"), 4, cause);
    expect_failure(muster(ADMIN, "submit", "--image=none", "-ndefualt"), 1, cause);
    expect_failure(muster(ADMIN, "pause", "defualt"), 1, cause);
    expect_failure(muster(ADMIN, "resume", "defualt"), 1, cause);
    assert_contains(output_of(muster(ADMIN, "resume")), "unchanged: it does not exist");
}

TEST(a_pattern_comes_with_a_warning_if_kinds_are_left_out)
{
    make_idle_job("lr-1");
    apply_yaml("{apiVersion: v1, kind: ConfigMap, data: {" KINDS_CONFIG_KEY ": '['},\n"
               " metadata: {name: " KINDS_CONFIG_MAP ", namespace: " MUSTER_NAMESPACE "}}");
    struct tool_run held = muster(ALICE, "hold", "lr-*");
    struct tool_run awaited = muster(ALICE, "wait", "lr-*", "--timeout=0");
    output_of(kubectl(ADMIN, "delete", "configmap", KINDS_CONFIG_MAP, "-n", MUSTER_NAMESPACE));
    expect_failure(held, 0, KINDS_CONFIG_MAP);
    expect_failure(awaited, 5, KINDS_CONFIG_MAP);
}

TEST(hostile_text_from_the_server_never_reaches_the_terminal)
{
    make_idle_job("train");
    apply_yaml(
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy,\n"
        " metadata: {name: hostile}, spec: {matchConstraints: {resourceRules: [\n"
        "  {apiGroups: [batch], apiVersions: [v1], operations: [UPDATE], resources: [jobs]}]},\n"
        "  validations: [{expression: 'false', reason: Forbidden,\n"
        "                 message: \"\\e[2J\\x9b31m no \\a\"}]}}\n"
        "---\n"
        "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding,\n"
        " metadata: {name: hostile}, spec: {policyName: hostile, validationActions: [Deny]}}\n");
    WAIT_UNTIL(muster(ALICE, "hold", "train", "--dry-run").status == 1);
    struct tool_run run = muster(ALICE, "hold", "train", "-ojson");
    output_of(kubectl(ADMIN, "delete", "validatingadmissionpolicybinding", "hostile"));
    expect_failure(run, 1, "31m no");
    assert_null(strpbrk(run.err, "\033\233\a"));
    assert_null(strpbrk(field_text(first_item(run), "message"), "\033\233\a"));
    WAIT_UNTIL(muster(ALICE, "hold", "train", "--dry-run").status == 0);
}

TEST(a_queue_can_be_paused_before_its_first_job)
{
    make_node("only", .gpus = 8);
    assert_contains(output_of(muster(ADMIN, "pause", "--dry-run")), "would be paused");
    assert_null(get_object("JobQueue", JOBQUEUE_NAME));
    output_of(muster(ADMIN, "pause", "-l",
                     formatted("kubernetes.io/metadata.name=%s", test_namespace())));
    assert_contains(output_of(muster(ADMIN, "pause")), "paused already");
    make_job_as(ALICE, "train", .gpus = 8);
    wait_for_state("train", "Waiting", "Paused");
    assert_int_equal(muster(ALICE, "wait", "train", "--for=running", "--timeout=0").status, 5);
    assert_string_equal(output_of(muster(ADMIN, "resume", test_namespace())),
                        formatted("jobqueue/default in %s resumed\n", test_namespace()));
    wait_for_pods("train", PODS_RUNNING, 1);
}

TEST(submit_builds_a_job_on_several_nodes_and_a_sweep_that_waits_for_it)
{
    make_nodes(2, "node", .gpus = 8, .taints = "[{key: nvidia.com/gpu, effect: NoSchedule}]");
    assert_string_equal(output_of(muster(ALICE, "submit", "big", "--image=none", "--nodes=2",
                                         "--gpus=4", "--runtime=1h", "-oname", "--", "train")),
                        "job/big\n");
    expect_whole_start("big", 2);
    assert_string_not_equal(field_text(json_array_get(pods_of("big"), 0), "spec.nodeName"),
                            field_text(json_array_get(pods_of("big"), 1), "spec.nodeName"));
    output_of(kubectl(ALICE, "get", "service", "big"));
    expect_failure(muster(ALICE, "submit", "big", "--image=none"), 1, "Job big exists already");

    output_of(kubectl(ADMIN, "label", "namespace", test_namespace(),
                      "pod-security.kubernetes.io/warn=restricted"));
    WAIT_UNTIL(*muster(ALICE, "submit", "--image=none", "--dry-run").err);
    struct tool_run sweep =
        muster(ALICE, "submit", "lr", "--image=none", "--gpus=8", "--array=1-3%1", "--runtime=10m");
    assert_contains(sweep.err,
                    "muster: warning: would violate PodSecurity \"restricted:latest\": ");
    assert_string_equal(strchr(sweep.err, '\n'), "\n");
    assert_contains(output_of(sweep),
                    "job/lr-3 submitted\nlr-1 is Waiting at position 1, and should start at");
    output_of(muster(ALICE, "cancel", "big"));
    wait_for_pods("lr-1", PODS_RUNNING, 1);
    wait_for_state("lr-2", "Waiting", "GroupLimit");
    WAIT_UNTIL(kubectl(ALICE, "get", "service", "big").status != 0);

    finish_pods("lr-1", 1);
    assert_int_equal(muster(ALICE, "wait", "lr-1").status, 3);
    assert_string_equal(output_of(muster(ALICE, "cancel", "lr-[13]", "--dry-run")),
                        "job/lr-1 unchanged: it has failed\njob/lr-3 would be cancelled (server "
                        "dry run, nothing was written)\n");
    expect_failure(muster(ALICE, "wait", "seed-*"), 1, "no workload named \"seed-*\"");
    assert_string_equal(
        output_of(muster(ALICE, "cancel", "-l", "muster.dev/sweep=lr")),
        "job/lr-1 unchanged: it has failed\njob/lr-2 cancelled\njob/lr-3 cancelled\n");
}

static struct tool_run submit_file(enum user user, const char *flag, const char *manifest)
{
    return run_tool(MUSTER, user, WORDS("submit", flag, "-f", "-"), manifest);
}

TEST(submit_creates_what_a_file_holds_and_nothing_that_would_skip_the_queue)
{
    const char *job = "{apiVersion: batch/v1, kind: Job, metadata: {name: train},\n"
                      " spec: {template: {spec: " A_POD_SPEC "}}}\n";
    const char *file =
        formatted("%s---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: data}}\n", job);
    assert_contains(output_of(submit_file(ALICE, "--dry-run", file)), "job/train would be");
    assert_null(get_object("Job", "train"));
    assert_contains(output_of(submit_file(ALICE, "--hold", file)),
                    "configmap/data created\njob/train submitted\ntrain is Held");

    struct tool_run again = submit_file(ALICE, "--hold", file);
    expect_failure(again, 1, "Job train exists already");
    assert_contains(again.out, "configmap/data unchanged");
    expect_failure(submit_file(ALICE, "--hold",
                               formatted("%s---\n{apiVersion: a.b/v1, kind: Gadget, metadata: "
                                         "{name: g}}",
                                         job)),
                   1, "no kind Gadget in a.b/v1");
    expect_failure(submit_file(ADMIN, "-nkube-system", job), 1, "it would skip the queue");
    assert_null(get_object("Job", "kube-system/train"));
}

TEST(wait_sees_the_end_of_a_job_that_is_deleted_at_once_while_musterd_is_down)
{
    make_node("only", .gpus = 8);
    const char *const names[] = {"done", "good", "bad"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        make_job_as(ALICE, names[i], .overlay = i ? "{spec: {ttlSecondsAfterFinished: 0}}" : NULL);
    output_of(muster(ALICE, "wait", "done", "good", "bad", "--for=running"));
    stop_muster();
    finish_pods("done", 0);

    struct process waiter;
    const char *log = folder_path(testbed_folder(test_bed()), "wait.log");
    process_start(&waiter,
                  WORDS(formatted("%s/muster", testbed_tool_folder(test_bed(), MUSTER)), "wait",
                        "--kubeconfig", testbed_kubeconfig(test_bed(), ALICE, test_namespace()),
                        "done", "good"),
                  &(struct streams){.out = log});
    WAIT_UNTIL(strstr(keep_text(file_contents(log)), "job/done has succeeded"));
    finish_pods("good", 0);
    finish_pods("bad", 1);
    WAIT_UNTIL(!process_is_running(&waiter));
    assert_string_equal(keep_text(file_contents(log)),
                        "job/done has succeeded\njob/good has succeeded\n");
    assert_int_equal(waiter.status, 0);

    WAIT_UNTIL(!get_object("Job", "good") && !get_object("Job", "bad"));
    WAIT_UNTIL(*events_of("good", "Completed") && *events_of("bad", "BackoffLimitExceeded"));
    assert_string_equal(output_of(muster(ALICE, "wait", "good")), "good has succeeded\n");
    assert_string_equal(output_of(muster(ALICE, "wait", "d*", "good")),
                        "good has succeeded\njob/done has succeeded\n");
    output_of(muster(ALICE, "wait", "done", "job/done", "good"));
    assert_int_equal(muster(ALICE, "wait", "seed-*", "good").status, 1);
    struct tool_run both = muster(ALICE, "wait", "good", "bad");
    assert_int_equal(both.status, 3);
    assert_string_equal(both.err, "");
    expect_failure(muster(ALICE, "wait", "dome"), 4, "did you mean done?");
    expect_failure(muster(BOB, "wait", "done"), 1, "you lack the right");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            with_a_credential_plugin_a_dry_run_writes_nothing_and_a_cancelled_job_stays_gone),
        cmocka_unit_test(hold_leaves_a_job_running_and_requeue_returns_it_to_its_place),
        cmocka_unit_test(a_job_that_is_requeued_while_musterd_is_down_is_not_left_held),
        cmocka_unit_test(release_gives_a_parked_job_new_tries),
        cmocka_unit_test(a_parked_replica_is_released_through_its_set_and_a_refusal_holds_nothing),
        cmocka_unit_test(a_joined_gang_is_acted_on_whole_and_a_bare_pod_is_not_requeued),
        cmocka_unit_test(the_kinds_of_operators_are_acted_on_as_far_as_they_allow),
        cmocka_unit_test(cancel_says_that_a_cron_job_will_make_more),
        cmocka_unit_test(a_refusal_names_the_right_and_stops_no_other_job),
        cmocka_unit_test(a_mistyped_namespace_gets_the_nearest),
        cmocka_unit_test(a_pattern_comes_with_a_warning_if_kinds_are_left_out),
        cmocka_unit_test(hostile_text_from_the_server_never_reaches_the_terminal),
        cmocka_unit_test(a_queue_can_be_paused_before_its_first_job),
        cmocka_unit_test(submit_builds_a_job_on_several_nodes_and_a_sweep_that_waits_for_it),
        cmocka_unit_test(submit_creates_what_a_file_holds_and_nothing_that_would_skip_the_queue),
        cmocka_unit_test(wait_sees_the_end_of_a_job_that_is_deleted_at_once_while_musterd_is_down),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
