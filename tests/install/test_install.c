/* Muster as it is handed to others: the chart with the image, and the Debian package. */
#include <signal.h>

#include "tests/cluster/gangs.h"
#include "tests/install/container.h"

#define FIRST_POD MUSTER_NAMESPACE "/muster-0"
#define SECOND_POD MUSTER_NAMESPACE "/muster-1"
#define HELM "\"$HELM_BIN_DIR/helm\" --namespace " MUSTER_NAMESPACE " "

static const char *built(const char *name)
{
    return formatted("%s/%s", testbed_tool_folder(test_bed(), MUSTER), name);
}

static void require_running(struct shell *musterd)
{
    if (!process_is_running(&musterd->process))
        fail_now("musterd ended with %d:\n%s", musterd->process.status, shell_output(musterd));
}

static bool answers(struct shell *musterd, const char *request)
{
    require_running(musterd);
    return strstr(shell_run(ADMIN, formatted("%s && echo answered || :", request)), "answered");
}

static void expect_a_gang_to_wait_and_start(void)
{
    make_nodes(2, "gpu", .gpus = 8);
    make_job_as(ALICE, "first", .gpus = 8);
    expect_single_start("first", 1);
    make_job_as(ALICE, "second", .members = 2, .gpus = 8);
    wait_for_state("second", "Waiting", NULL);
    assert_true(job_is_suspended("second"));
    finish_pods("first", 0);
    expect_single_start("second", 2);
}

/* The signal is for musterd, which may be the shell's child. */
static void expect_a_clean_stop(struct shell *shell)
{
    pid_t pid = shell->process.pid;
    const char *children =
        keep_text(file_contents(formatted("/proc/%d/task/%d/children", pid, pid)));
    kill(*children ? (pid_t)strtol(children, NULL, 10) : pid, SIGTERM);
    WAIT_UNTIL(!process_is_running(&shell->process));
    if (shell->process.status != 0 || holds_sanitizer_report(shell_output(shell)))
        fail_now("musterd ended with %d:\n%s", shell->process.status, shell_output(shell));
}

/* Only the first replica gets a volume, since the two would listen on the same ports. */
static const json_t *schedule_first_replica(void)
{
    WAIT_UNTIL(get_object("Pod", FIRST_POD) && get_object("Pod", SECOND_POD));
    make_node("system");
    apply_yaml(
        "{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {\n"
        "  capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /disk},\n"
        "  claimRef: {namespace: " MUSTER_NAMESPACE ", name: data-muster-0}}}");
    WAIT_UNTIL(field_is(get_object("Pod", FIRST_POD), "status.phase", "Running"));
    return get_object("Pod", FIRST_POD);
}

static const char *run_in(const struct container *container, const char *const *command)
{
    struct shell shell = container_start(container, command);
    WAIT_UNTIL(!process_is_running(&shell.process));
    return shell_output(&shell);
}

TEST(the_charts_pod_runs_from_the_image_and_is_reached_through_its_service)
{
    /* They turn the Service's selector and named ports into what the API server dials. */
    struct shell endpoints = shell_start(
        ADMIN, "exec kube-controller-manager --kubeconfig=$KUBECONFIG --secure-port=0 "
               "--leader-elect=false --controllers=endpoints-controller,endpointslice-controller");
    shell_run(ADMIN,
              "kubectl apply -f deploy/namespace.yaml && " HELM "install queues deploy/helm");
    struct container container =
        container_create(schedule_first_replica(), built("muster-" MUSTER_VERSION ".oci.tar"));
    assert_true(field_is(container.settings, "User", "65532:65532"));
    assert_contains(run_in(&container, WORDS("muster", "__manual", "/etc")), "Read-only");

    struct shell musterd = container_start(&container, NULL);
    WAIT_UNTIL((require_running(&musterd), container_passes(&container, "readinessProbe")));
    assert_true(container_passes(&container, "livenessProbe"));
    patch_status("Pod", FIRST_POD, "{status: {podIP: " POD_IP ", podIPs: [{ip: " POD_IP "}]}}");
    WAIT_UNTIL(answers(&musterd, "kubectl get --raw /api/v1/namespaces/" MUSTER_NAMESPACE
                                 "/services/muster:http/proxy/readyz"));

    /* An upgrade must leave what musterd has put in the webhook's configuration. */
    const json_t *hooks = field(get_object("MutatingWebhookConfiguration", "muster"), "webhooks");
    assert_non_null(pointer_find(hooks, "/0/clientConfig/service"));
    shell_run(ADMIN, HELM "upgrade queues deploy/helm");
    assert_true(
        json_equal(hooks, field(get_object("MutatingWebhookConfiguration", "muster"), "webhooks")));

    expect_a_gang_to_wait_and_start();
    WAIT_UNTIL(get_object("JobQueue", "default"));
    expect_a_clean_stop(&musterd);
    process_kill(&endpoints.process);
    shell_run(ADMIN, HELM "uninstall queues");
    assert_null(get_object("MutatingWebhookConfiguration", "muster"));
    assert_non_null(get_object("JobQueue", "default"));
}

TEST(the_debian_package_is_all_that_a_cluster_needs)
{
    const char *root = folder_path(testbed_folder(test_bed()), "package");
    const char *package = built("muster_" MUSTER_VERSION "_*.deb");
    assert_contains(shell_run(ADMIN, formatted("dpkg-deb --field %s Depends", package)), "libcurl");
    shell_run(ADMIN, formatted("dpkg-deb --extract %s %s", package, root));
    const char *use_package = formatted("set -e; cd %s; PATH=$PWD/usr/bin:$PATH\n", root);

    struct shell musterd = shell_start(
        ADMIN, formatted("%s"
                         "kubectl apply -k usr/share/muster/deploy\n"
                         "token=$(kubectl -n " MUSTER_NAMESPACE " create token muster)\n"
                         "cp $KUBECONFIG own; export KUBECONFIG=own\n"
                         "kubectl config set-credentials muster --token=$token\n"
                         "kubectl config set-context --current --user=muster\n"
                         "exec musterd --kubeconfig own --data-dir data "
                         "--webhook-url https://127.0.0.1:9443",
                         use_package));
    WAIT_UNTIL(answers(&musterd, "curl -fs http://127.0.0.1:8080/readyz"));
    expect_a_gang_to_wait_and_start();

    const char *seen = shell_run(
        ALICE, formatted("%skubectl muster status\n"
                         "man -M usr/share/man musterd muster-why\n"
                         "ls usr/share/*/*completions*\n"
                         "$HELM_BIN_DIR/helm template usr/share/muster/deploy/helm | grep ^kind:",
                         use_package));
    for (const char *const *part =
             WORDS("second", "--webhook-url", "MUSTER-WHY", "_muster", "StatefulSet");
         *part; part++)
        assert_contains(seen, *part);
    expect_a_clean_stop(&musterd);
}

TEST(user_namespaces_are_allowed)
{
    if (getenv("CI"))
        fail_now("`unshare --map-root-user --net true` fails, so the image cannot be tested");
    skip();
}

int main(int argc __attribute__((unused)), char **argv)
{
    if (!enter_private_network(argv[0])) {
        const struct CMUnitTest instead[] = {cmocka_unit_test(user_namespaces_are_allowed)};
        return cmocka_run_group_tests(instead, NULL, NULL);
    }
    /* Helm does not take over what kustomize has installed, so it goes first. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_charts_pod_runs_from_the_image_and_is_reached_through_its_service),
        cmocka_unit_test(the_debian_package_is_all_that_a_cluster_needs),
    };
    return RUN_CLUSTER_TESTS(tests, &(struct testbed_options){.without_muster = true});
}
