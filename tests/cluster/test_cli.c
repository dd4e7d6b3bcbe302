/* `muster` under a tenant's credentials, and the status that it reads. */
#include "tests/cluster/cluster.h"

#include "tests/cluster/shell.h"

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
    /* Until a verdict is published, that state comes from the Job's stamp. */
    WAIT_UNTIL(published_total("running") == 1);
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
    assert_null(strstr(output_of(muster(ALICE, "why", "head")), "muster fit"));
    assert_contains(output_of(muster(ADMIN, "why", "head")), "muster fit");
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
    assert_contains(output_of(muster(ALICE, "why", "first")), "musterd is down since");
    assert_contains(output_of(muster(ALICE, "history")), "musterd is down since");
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

static const char *rows_of(const json_t *items)
{
    const char *rows = "";
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        rows = formatted("%s %s/%s:%s", rows, field_text(item, "kind"), field_text(item, "name"),
                         field_text(item, "state"));
    }
    return rows;
}

static bool status_shows(enum user user, const char *row)
{
    return strstr(rows_of(items_of(muster(user, "status", "-o", "json"))), row) != NULL;
}

static void submit_example(const char *name)
{
    output_of(kubectl(ALICE, "create", "-f", formatted("examples/kinds/%s.yaml", name)));
}

TEST(every_kind_shows_once_as_the_engine_names_it)
{
    make_node("only", .gpus = 16);
    submit_example("jobset");
    submit_example("leaderworkerset");
    submit_example("pod-group");
    submit_example("pod");
    const char *rows = " JobSet/staged:Running LeaderWorkerSet/serve-0:Running "
                       "LeaderWorkerSet/serve-1:Running Pod/ring:Running Pod/notebook:Running";
    WAIT_UNTIL(text_equal(rows_of(items_of(muster(ALICE, "status", "-o", "json"))), rows));
    assert_int_equal(json_array_size(items_of(muster(ALICE, "status", "serve", "-ojson"))), 2);
    assert_contains(output_of(muster(ALICE, "why", "pod/ring-1")), "ring-0, ring-1, ring-2\n");
    assert_contains(output_of(muster(ALICE, "why", "jobsets/staged")), "/staged is Running");
    assert_null(strstr(output_of(muster(ALICE, "status")), "lack the right"));
    assert_contains(muster(ALICE, "why", "vision/train").err, "a namespace goes after -n");

    output_of(kubectl(ADMIN, "create", "role", "few", "--verb=list",
                      "--resource=jobs,pods,jobqueues.muster.dev"));
    output_of(kubectl(ADMIN, "create", "rolebinding", "few", "--role=few", "--user",
                      testbed_user_name(BOB)));
    WAIT_UNTIL(muster(BOB, "status").status == 0);
    assert_true(status_shows(BOB, rows));
    assert_contains(strstr(output_of(muster(BOB, "status")), "you lack the right to list "),
                    "jobsets");
}

#define SIMULATIONS                                                                                \
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,"                        \
    " metadata: {name: simulations.example.com}, spec: {group: example.com, scope: Namespaced,"    \
    " names: {kind: Simulation, plural: simulations}, versions: [{name: v1, served: true,"         \
    " storage: true, schema: {openAPIV3Schema: {type: object,"                                     \
    " x-kubernetes-preserve-unknown-fields: true}}}]}}"

TEST(a_configured_kind_is_known_to_the_views)
{
    apply_yaml(SIMULATIONS);
    const char *description = "--from-literal=kinds.yaml=[{kind: Simulation, plural: simulations,"
                              " apiVersion: example.com/v1, suspend: spec.paused,"
                              " roles: [{name: solver, template: spec.solver}],"
                              " succeeded: {condition: Done}, failed: {condition: Failed}}]";
    output_of(
        kubectl(ADMIN, "create", "configmap", "muster-kinds", "-n", MUSTER_NAMESPACE, description));
    const char *simulation =
        "{apiVersion: example.com/v1, kind: Simulation, metadata: {name: flow}}";
    WAIT_UNTIL(try_apply(ADMIN, simulation).status == 0);
    WAIT_UNTIL(strstr(muster(ADMIN, "why", "simulation/flow").out, "/flow is not queued"));
    assert_contains(output_of(muster(ALICE, "status")), "right to list simulations in");
    expect_one_line_failure(muster(ALICE, "history", "simulation/flow"), "history has no job flow");
    output_of(kubectl(ADMIN, "delete", "configmap", "muster-kinds", "-n", MUSTER_NAMESPACE));
    output_of(kubectl(ADMIN, "delete", "crd", "simulations.example.com"));
}

TEST(filters_use_the_users_own_name_and_the_labels)
{
    make_full_cluster();
    make_job("other", .gpus = 8, .overlay = "{metadata: {labels: {sweep: lr}}}");
    wait_for_state("other", "Waiting", "Nodes");
    assert_string_equal(rows_of(items_of(muster(ALICE, "status", "--mine", "-ojson"))),
                        " Job/first:Running");
    assert_string_equal(rows_of(items_of(muster(ALICE, "-l", "sweep=lr", "status", "-ojson"))),
                        " Job/other:Waiting");
}

TEST(a_watch_shows_changes_and_ends_quietly_with_its_reader)
{
    make_full_cluster();
    struct shell watch =
        shell_start(ALICE, "set -o pipefail; muster status --watch | sed -u /^next/q");
    WAIT_UNTIL(strstr(shell_output(&watch), "first  Running"));
    make_job("next", .gpus = 8);
    WAIT_UNTIL(!process_is_running(&watch.process));
    assert_int_equal(watch.process.status, 0);
    assert_contains(shell_output(&watch), "\nnext   Waiting    1");
    assert_null(strstr(shell_output(&watch), "muster: "));
}

TEST(on_a_terminal_only_our_own_colours_appear)
{
    make_full_cluster();
    stop_muster();
    patch_status("JobQueue", JOBQUEUE_NAME,
                 "{\"status\": {\"warnings\": [\"\\u001b]0;title\\u0007 \\u009b2J caf\\u00e9\"]}}");
    const char *coloured = shell_on_terminal(ALICE, "TERM=xterm LC_ALL=C.UTF-8 muster status");
    assert_contains(coloured, "\033[32mRunning\033[0m");
    assert_contains(coloured, "?]0;title? ?2J caf\u00e9");
    static const char *const plain[] = {"TERM=xterm NO_COLOR=1", "TERM=dumb"};
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        const char *shown =
            shell_on_terminal(ALICE, formatted("%s LC_ALL=C muster why first", plain[i]));
        assert_contains(shown, "?2J caf?");
        assert_null(strpbrk(shown, "\033\007"));
    }
}

TEST(real_shells_complete_commands_flags_and_jobs)
{
    static const struct {
        const char *start, *set_up;
    } shells[] = {
        {"bash --norc", "source <(muster completion bash)"},
        {"zsh -f", "autoload compinit; compinit -uD; source <(muster completion zsh)"},
        {"fish --no-config", "set fish_autosuggestion_enabled 0; muster completion fish | source"},
    };
    static const struct {
        const char *typed, *completed;
    } rows[] = {
        {"muster statu", "muster status"},
        {"muster status --unf", "muster status --unfold"},
        {"muster status --state=bl", "muster status --state=blocked"},
        {"muster -o json why fi", "muster -o json why first"},
        {"muster why job/fi", "muster why job/first"},
        {"muster fit -f Makef", "muster fit -f Makefile"},
    };
    make_full_cluster();
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        struct shell shell = shell_start_interactive(ALICE, shells[i].start);
        shell_type(&shell, formatted("%s; echo re''ady\n", shells[i].set_up));
        WAIT_UNTIL(strstr(shell_screen(&shell), "ready"));
        for (size_t row = 0; row < COUNT_OF(rows); row++) {
            shell_type(&shell, formatted("\025%s\t", rows[row].typed));
            WAIT_UNTIL(strstr(shell_screen(&shell), rows[row].completed));
        }
        shell_end_interactive(&shell);
    }
}

TEST(kubectl_runs_and_completes_it_as_a_plugin)
{
    make_full_cluster();
    assert_contains(shell_run(ALICE, "kubectl muster status"), "kubectl muster why first");
    assert_contains(shell_run(ALICE, "kubectl __complete muster why fi"), "first\n:4\n");
    assert_contains(shell_run(ALICE, "kubectl __complete muster status --mi"), "--mine\t");
    assert_contains(shell_run(ALICE, "muster __complete -- --context ''"),
                    shell_run(ALICE, "kubectl config current-context"));
    WAIT_UNTIL(strstr(shell_run(ALICE, "kubectl __complete muster why -n ''"), test_namespace()));
}

TEST(man_shows_a_page_for_each_command_without_a_warning)
{
    const char *pages = folder_path(testbed_folder(test_bed()), "man");
    shell_run(ALICE, formatted("mkdir -p %s/man1 && muster __manual %s/man1", pages, pages));
    assert_string_equal(shell_run(ALICE, formatted("groff -man -ww -z -Tutf8 %s/man1/*", pages)),
                        "");
    const char *man = formatted("LC_ALL=C.UTF-8 MANWIDTH=80 man -M %s", pages);
    assert_contains(shell_run(ALICE, formatted("%s muster", man)), "muster-status(1)");
    const char *page = shell_run(ALICE, formatted("%s muster-status", man));
    assert_contains(page, "-w, --watch");
    assert_contains(page, "~ marks an estimate");
    assert_contains(page, "muster status --mine --state waiting,held");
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

#define EXAMPLE_JOB "examples/kinds/pod.yaml"

/* Each command that needs a cluster, and what it tells Bob, who has no role in the namespace. */
static const struct {
    const char *const *words;
    const char *refusal; /* NULL if it answers anyone, or has tests of its own for that */
} askers[] = {
    {WORDS("status"), "right to list jobqueues.muster.dev"},
    {WORDS("why", "train"), "right to list jobqueues.muster.dev"},
    {WORDS("queues"), NULL},
    {WORDS("nodes"), NULL},
    {WORDS("history"), "right to list queuehistories.muster.dev"},
    {WORDS("usage"), "right to list queueusages.muster.dev"},
    {WORDS("submit", "train", "--image=none"), "right to create jobs.batch"},
    {WORDS("wait", "train"), NULL},
    {WORDS("hold", "train"), "right to list jobs"},
    {WORDS("release", "train"), "right to list jobs"},
    {WORDS("requeue", "train"), "right to list jobs"},
    {WORDS("cancel", "train"), "right to list jobs"},
    {WORDS("set", "train", "--runtime=1h"), "right to list jobs"},
    {WORDS("fit", "-f", EXAMPLE_JOB), "right to list nodes"},
    {WORDS("capacity", "--gpus=1"), "right to list nodes"},
    {WORDS("pause"), "jobqueues.muster.dev"},
    {WORDS("resume"), "jobqueues.muster.dev"},
    {WORDS("doctor"), NULL},
};

/* The flag may be NULL. */
static void expect_to_fail(enum user user, const char *const *words, const char *flag,
                           const char *cause)
{
    const char *line[8] = {flag};
    for (size_t i = 0; words[i]; i++)
        line[i + (flag != NULL)] = words[i];
    struct tool_run outcome = run_tool(MUSTER, user, line, NULL);
    if (!outcome.status || *outcome.out || !strstr(outcome.err, cause) ||
        strchr(outcome.err, '\n')[1])
        fail_now("%s gave %d, and not one line with \"%s\":\n%s%s", words[0], outcome.status, cause,
                 outcome.out, outcome.err);
}

static void expect_all_to_fail(const char *flag, const char *cause)
{
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        expect_to_fail(ALICE, askers[i].words, flag, cause);
}

TEST(one_line_says_why_there_is_no_answer)
{
    expect_all_to_fail("--context=nowhere", "no context \"nowhere\"");
    expect_all_to_fail(formatted("--kubeconfig=%s", kubeconfig_with_bad_token()),
                       "login may have expired");
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        if (askers[i].refusal)
            expect_to_fail(BOB, askers[i].words, NULL, askers[i].refusal);
    }
    for (const char *const *view = WORDS("status", "queues", "history", "usage"); *view; view++)
        expect_to_fail(ADMIN, WORDS(*view), "-ndefualt",
                       "no namespace defualt; did you mean default?");

    output_of(kubectl(ADMIN, "delete", "-f", "deploy/jobqueue-crd.yaml"));
    WAIT_UNTIL(strstr(muster(BOB, "status").err, "no JobQueue CRD"));
    expect_one_line_failure(muster(ALICE, "status"), "no JobQueue CRD");
    output_of(kubectl(ADMIN, "apply", "-f", "deploy/jobqueue-crd.yaml"));
    WAIT_UNTIL(muster(ALICE, "status").status == 0);

    kill_component(API_SERVER);
    expect_all_to_fail(NULL, "cannot talk to the cluster");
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
        cmocka_unit_test(every_kind_shows_once_as_the_engine_names_it),
        cmocka_unit_test(a_configured_kind_is_known_to_the_views),
        cmocka_unit_test(filters_use_the_users_own_name_and_the_labels),
        cmocka_unit_test(a_watch_shows_changes_and_ends_quietly_with_its_reader),
        cmocka_unit_test(on_a_terminal_only_our_own_colours_appear),
        cmocka_unit_test(real_shells_complete_commands_flags_and_jobs),
        cmocka_unit_test(kubectl_runs_and_completes_it_as_a_plugin),
        cmocka_unit_test(man_shows_a_page_for_each_command_without_a_warning),
        cmocka_unit_test(a_jobqueue_of_another_name_is_refused),
        cmocka_unit_test(one_line_says_why_there_is_no_answer),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.with_operators = true});
}
