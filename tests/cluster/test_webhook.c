/* The webhook and deploy/, as users meet them. There are no nodes, so queued Jobs only wait. */
#include "controller/webhook/names.h"
#include "controller/webhook/registration.h"
#include "kube/file.h"
#include "tests/cluster/cluster.h"
#include "tests/testbed/replicas.h"

#define QUEUED "muster.dev/queued: 'true'"
#define CONFIGURATION formatted("mutatingwebhookconfiguration/%s", WEBHOOK_CONFIGURATION)

static const char *job_yaml(const char *name, const char *annotations, const char *spec)
{
    return formatted("---\n" /* or kubectl 1.30 takes it for JSON */
                     "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {%s}}, "
                     "spec: {template: {spec: {restartPolicy: Never, "
                     "containers: [{name: main, image: example}]}}, %s}}",
                     name, annotations, spec);
}

static const char *annotation_of(const char *name, const char *key)
{
    return object_annotation(get_object("Job", name), key);
}

static void assert_waits_in_line(const char *name)
{
    assert_true(job_is_suspended(name));
    assert_non_null(annotation_of(name, STAMP_SUBMITTED));
    const json_t *gates = field(get_object("Job", name), "spec.template.spec.schedulingGates");
    assert_true(field_is(json_array_get(gates, 0), "name", MUSTER_GATE));
}

static void assert_refused(struct tool_run outcome, const char *reason)
{
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, reason);
}

TEST(a_marked_job_is_suspended_gated_and_stamped)
{
    output_of(try_apply(ALICE, job_yaml("train", QUEUED ", muster.dev/submitter: bob", "")));
    assert_waits_in_line("train");
    assert_string_equal(annotation_of("train", STAMP_SUBMITTER), testbed_user_name(ALICE));
}

TEST(a_misspelt_key_is_refused_at_apply)
{
    assert_refused(try_apply(ALICE, job_yaml("train", "muster.dev/queud: 'true'", "")),
                   "Did you mean muster.dev/queued?");
}

TEST(applying_or_editing_a_waiting_job_neither_starts_nor_moves_it)
{
    const char *manifest = job_yaml("train", QUEUED, "suspend: false");
    output_of(try_apply(ALICE, manifest));
    const char *submitted = annotation_of("train", STAMP_SUBMITTED);
    assert_contains(try_apply(ALICE, manifest).err, "at its turn");
    output_of(kubectl(ALICE, "annotate", "job", "train", "--overwrite",
                      "muster.dev/submitted=2000-01-01T00:00:00.000000Z"));
    patch_object("Job", "train", "{metadata: {annotations: null}}");
    patch_object("Job", "train", "{spec: {template: {spec: {schedulingGates: null}}}}");
    assert_waits_in_line("train");
    assert_string_equal(annotation_of("train", STAMP_SUBMITTED), submitted);
}

TEST(an_existing_job_can_neither_join_nor_leave)
{
    make_job("inside");
    make_job("outside", .unqueued = true);
    assert_refused(
        kubectl(ALICE, "annotate", "job", "inside", "--overwrite", "muster.dev/queued=false"),
        "cannot leave the queue");
    assert_refused(kubectl(ALICE, "annotate", "job", "outside", "muster.dev/queued=true"),
                   "cannot join");
}

TEST(while_muster_is_down_only_new_marked_jobs_are_refused)
{
    make_job("waiting");
    stop_muster();
    assert_refused(try_apply(ALICE, job_yaml("marked", QUEUED, "")), "create.muster.dev");
    output_of(try_apply(ALICE, job_yaml("plain", "", "")));
    output_of(try_apply(ALICE, job_yaml("opted-out", "muster.dev/queued: 'false'", "")));
    output_of(run_tool(KUBECTL, ADMIN, WORDS("create", "--dry-run=server", "-nkube-system", "-f-"),
                       job_yaml("system", QUEUED, "")));
    wait_for_pods("plain", PODS_LIVE, 1);
    patch_as_muster("Job", "waiting", "{spec: {suspend: false}}");
    wait_for_pods("waiting", PODS_GATED, 1);
    output_of(kubectl(ALICE, "delete", "job", "waiting", "--cascade=foreground"));
}

static const char *pod_yaml(const char *name, const char *metadata, const char *spec)
{
    return formatted("---\n{apiVersion: v1, kind: Pod, metadata: {name: %s, %s}, "
                     "spec: {containers: [{name: main, image: example}], %s}}",
                     name, metadata, spec);
}

static bool is_gated(const char *pod)
{
    return field(get_object("Pod", pod), "spec.schedulingGates") != NULL;
}

#define OWNED_BY_NODE                                                                              \
    "ownerReferences: [{apiVersion: v1, kind: Node, name: n1, uid: u, controller: true}]"
#define GATED "schedulingGates: [{name: muster.dev/gang}]"

static struct tool_run try_out(const char *yaml)
{
    return run_tool(KUBECTL, ADMIN, WORDS("create", "--dry-run=server", "-oyaml", "-f-"), yaml);
}

TEST(a_bare_pod_keeps_its_gate_and_may_not_name_a_node)
{
    output_of(try_apply(ALICE, pod_yaml("solo", "annotations: {" QUEUED "}", "")));
    wait_for_state("solo", "Blocked", NULL);
    struct tool_run ungated = kubectl(ALICE, "patch", "pod", "solo", "--type=merge", "-p",
                                      "{\"spec\": {\"schedulingGates\": null}}");
    assert_contains(ungated.err, "until its turn");
    assert_true(is_gated("solo"));
    assert_refused(
        try_apply(ALICE, pod_yaml("placed", "annotations: {" QUEUED "}", "nodeName: n1")),
        "may not set nodeName");
}

static void queue_all(void)
{
    output_of(kubectl(ADMIN, "label", "namespace", test_namespace(),
                      formatted("%s=true", NAMESPACE_QUEUE_ALL)));
    WAIT_UNTIL(strstr(try_out(job_yaml("trial", "", "")).out, STAMP_SUBMITTED));
}

TEST(a_queue_all_namespace_queues_jobs_and_ownerless_pods_whatever_they_say)
{
    queue_all();
    output_of(try_apply(ALICE, job_yaml("opted-out", "muster.dev/queued: 'false'", "")));
    output_of(try_apply(ALICE, pod_yaml("plain", "", "")));
    assert_waits_in_line("opted-out");
    assert_true(is_gated("plain"));
    wait_for_state("opted-out", "Blocked", NULL);
    assert_null(strstr(output_of(try_out(pod_yaml("owned", OWNED_BY_NODE, ""))), MUSTER_GATE));
}

static void assert_others_pods_pass(void)
{
    output_of(try_out(pod_yaml("owned", OWNED_BY_NODE, "")));
    output_of(try_out(pod_yaml("member", OWNED_BY_NODE ", annotations: {" QUEUED "}", GATED)));
    output_of(try_out(pod_yaml("driver", "annotations: {muster.dev/member-of: a}", GATED)));
}

TEST(the_pods_of_owners_do_not_need_the_webhook)
{
    stop_muster();
    assert_others_pods_pass();
    output_of(kubectl(ADMIN, "label", "namespace", test_namespace(),
                      formatted("%s=true", NAMESPACE_QUEUE_ALL)));
    WAIT_UNTIL(strstr(try_out(pod_yaml("plain", "", "")).err, ENTRY_QUEUE_ALL));
    assert_others_pods_pass();
}

static const char *cron_job_yaml(const char *annotations)
{
    return formatted(
        "---\n{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly, annotations: {%s}}, "
        "spec: {schedule: '0 0 29 2 *', jobTemplate: {spec: {template: {spec: "
        "{restartPolicy: Never, containers: [{name: main, image: example}]}}}}}}",
        annotations);
}

TEST(a_cron_jobs_annotations_are_checked_and_reach_its_jobs)
{
    assert_refused(try_apply(ALICE, cron_job_yaml("muster.dev/runtime: soon")),
                   "muster.dev/runtime");
    output_of(try_apply(ALICE, cron_job_yaml("muster.dev/runtime: 1h, muster.dev/hold: 'true'")));
    output_of(try_apply(ALICE, cron_job_yaml("muster.dev/runtime: 2h")));
    output_of(kubectl(ALICE, "create", "job", "run", "--from=cronjob/nightly"));
    assert_waits_in_line("run");
    assert_string_equal(annotation_of("run", "muster.dev/runtime"), "2h");
    assert_null(annotation_of("run", "muster.dev/hold"));
    output_of(kubectl(ALICE, "delete", "cronjob", "nightly"));
}

/* Empty while there is no Secret. */
static const char *stored_certificate(void)
{
    return kubectl(ADMIN, "get", "secret", WEBHOOK_SECRET, "-n", MUSTER_NAMESPACE, "-o",
                   "jsonpath={.data.tls\\.crt}")
        .out;
}

static void wait_until_queueing_works(const char *name)
{
    WAIT_UNTIL(testbed_muster_get(test_bed(), "/readyz", NULL) == 200);
    make_job(name);
    assert_waits_in_line(name);
}

TEST(the_certificate_outlives_a_restart_and_the_loss_of_its_secret)
{
    const char *certificate = stored_certificate();
    restart_component(MUSTERD);
    assert_string_equal(stored_certificate(), certificate);
    output_of(
        kubectl(ADMIN, "delete", "secret", WEBHOOK_SECRET, "-n", MUSTER_NAMESPACE, "--wait=false"));
    WAIT_UNTIL(text_equal(stored_certificate(), certificate));
    wait_until_queueing_works("train");
}

/* One whose CA nothing trusts yet. Yields it as stored_certificate does. */
static const char *replace_certificate(duration_t age)
{
    struct strings hosts = {0};
    struct certificate aged;
    MUST(registration_hosts("https://127.0.0.1", &hosts, &error));
    MUST(certificate_issue(&hosts, &(struct certificate){0}, clock_now() - age, &aged, &error));
    const json_t *secret = keep_json(registration_secret(&aged, NULL));
    const char *patch = keep_text(json_dumps(secret, 0));
    certificate_free(&aged);
    strings_free(&hosts);
    output_of(
        kubectl(ADMIN, "patch", "secret", WEBHOOK_SECRET, "-n", MUSTER_NAMESPACE, "-p", patch));
    return json_string_value(json_object_get(field(secret, "data"), "tls.crt"));
}

TEST(a_certificate_near_its_end_is_renewed)
{
    stop_muster();
    const char *before = replace_certificate(CERTIFICATE_LIFETIME - DAY);
    start_muster(NULL);
    assert_string_not_equal(stored_certificate(), before);
    wait_until_queueing_works("train");
}

static bool submission_works(void)
{
    struct kube_response response =
        session_call(testbed_client(test_bed(), ALICE), KUBE_CREATE,
                     TARGET("Job", test_namespace(), .suffix = "?dryRun=All"),
                     manifest_job(&(struct work_plan){.name = "trial", .ns = test_namespace()}));
    return object_annotation(keep_json(response.body), STAMP_SUBMITTED) != NULL;
}

/* Submits again and again until the condition holds. None may fail. */
#define SUBMIT_UNTIL(condition) WAIT_UNTIL((submit_a_few(), (condition)))

static void submit_a_few(void)
{
    for (int i = 0; i < 3; i++)
        assert_true(submission_works());
}

static bool is_ready(int replica)
{
    return replica_get(test_bed(), replica, "/readyz", NULL) == 200;
}

static size_t changes_of_certificate(int replica)
{
    struct text log = {0};
    MUST(kube_read_file(replica_log_path(test_bed(), replica), &log, &error));
    size_t count = 0;
    for (const char *at = text_string(&log); (at = strstr(at, "changing to a new certificate"));
         at++)
        count++;
    text_free(&log);
    return count;
}

static const char *read_configuration(const char *path)
{
    return output_of(kubectl(ADMIN, "get", CONFIGURATION, formatted("-ojsonpath={%s}", path)));
}

static json_t *read_json(const char *what)
{
    return keep_json(json_loads(
        output_of(kubectl(ADMIN, "get", what, "-n", MUSTER_NAMESPACE, "-ojson")), 0, NULL));
}

static bool stored_certificate_is_trusted(void)
{
    struct certificate stored = registration_read_secret(read_json("secret/" WEBHOOK_SECRET));
    bool trusted = registration_trusts(read_json(CONFIGURATION), &stored);
    certificate_free(&stored);
    return trusted;
}

TEST(two_replicas_change_certificates_with_no_failed_request)
{
    MUST(replicas_start(test_bed(), &(struct replica_options){.count = 2}, &error));
    replace_certificate(0);
    SUBMIT_UNTIL(changes_of_certificate(0) == 1 && changes_of_certificate(1) == 1);

    /* A rolling update brings new flags, just as a certificate comes that is soon due. */
    int follower = 1 - replicas_leader(test_bed());
    MUST(replica_stop(test_bed(), follower, &error));
    replicas_set_flags(test_bed(), WORDS("--peers=volcano"));
    const char *due =
        replace_certificate(CERTIFICATE_LIFETIME - CERTIFICATE_RENEWAL_MARGIN - 4 * SECOND);
    replica_launch(test_bed(), follower);
    SUBMIT_UNTIL(!text_equal(stored_certificate(), due) &&
                 changes_of_certificate(1 - follower) > 1 &&
                 replica_get(test_bed(), follower, "/healthz", NULL) == 200);
    const char *renewed = stored_certificate();
    SUBMIT_UNTIL(stored_certificate_is_trusted());
    const char *version = read_configuration(".metadata.resourceVersion");
    STAYS(submission_works());
    assert_string_equal(read_configuration(".metadata.resourceVersion"), version);
    assert_null(strstr(read_configuration(".webhooks[*].name"), "peers."));

    MUST(replica_stop(test_bed(), 1 - follower, &error));
    SUBMIT_UNTIL(is_ready(follower) && strstr(read_configuration(".webhooks[*].name"), "peers."));
    assert_string_equal(stored_certificate(), renewed);
}

TEST(installing_again_is_repaired)
{
    output_of(kubectl(ADMIN, "apply", "-k", "deploy"));
    wait_until_queueing_works("first");
    output_of(kubectl(ADMIN, "patch", CONFIGURATION, "--type=json", "-p",
                      "[{\"op\": \"remove\", \"path\": \"/webhooks/0/clientConfig/caBundle\"}]"));
    WAIT_UNTIL(*read_configuration(".webhooks[0].clientConfig.caBundle") && submission_works());
    output_of(kubectl(ADMIN, "delete", CONFIGURATION));
    WAIT_UNTIL(testbed_muster_get(test_bed(), "/readyz", NULL) == 503);
    output_of(kubectl(ADMIN, "apply", "-k", "deploy"));
    wait_until_queueing_works("second");
}

static bool may(const char *user, const char *verb, const char *resource, const char *ns)
{
    return kubectl(ADMIN, "auth", "can-i", verb, resource, "-n", ns, "--as", user).status == 0;
}

TEST(tenants_only_read_and_the_daemon_has_no_rights_to_spare)
{
    const char *alice = testbed_user_name(ALICE);
    assert_true(may(alice, "list", "jobqueues.muster.dev", test_namespace()));
    assert_false(may(alice, "patch", "jobqueues.muster.dev", test_namespace()));
    assert_true(may(alice, "get", "leases/" MUSTER_LEASE, MUSTER_NAMESPACE));
    assert_false(may(alice, "update", "leases/" MUSTER_LEASE, MUSTER_NAMESPACE));
    assert_false(may(MUSTER_USER, "list", "secrets", MUSTER_NAMESPACE));
    assert_false(may(MUSTER_USER, "create", "pods", test_namespace()));
    assert_false(may(MUSTER_USER, "delete", "jobs", test_namespace()));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_marked_job_is_suspended_gated_and_stamped),
        cmocka_unit_test(a_misspelt_key_is_refused_at_apply),
        cmocka_unit_test(applying_or_editing_a_waiting_job_neither_starts_nor_moves_it),
        cmocka_unit_test(an_existing_job_can_neither_join_nor_leave),
        cmocka_unit_test(while_muster_is_down_only_new_marked_jobs_are_refused),
        cmocka_unit_test(a_bare_pod_keeps_its_gate_and_may_not_name_a_node),
        cmocka_unit_test(a_queue_all_namespace_queues_jobs_and_ownerless_pods_whatever_they_say),
        cmocka_unit_test(the_pods_of_owners_do_not_need_the_webhook),
        cmocka_unit_test(a_cron_jobs_annotations_are_checked_and_reach_its_jobs),
        cmocka_unit_test(the_certificate_outlives_a_restart_and_the_loss_of_its_secret),
        cmocka_unit_test(a_certificate_near_its_end_is_renewed),
        cmocka_unit_test(two_replicas_change_certificates_with_no_failed_request),
        cmocka_unit_test(installing_again_is_repaired),
        cmocka_unit_test(tenants_only_read_and_the_daemon_has_no_rights_to_spare),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
