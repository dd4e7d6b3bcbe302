#include "tests/cluster/gangs.h"

void expect_whole_start(const char *name, size_t members)
{
    wait_for_pods(name, PODS_RUNNING, members);
    struct pod_stories pods = pod_history(name);
    require(pods.count >= members);
    int64_t last_nomination = 0;
    int64_t first_release = INT64_MAX;
    for (size_t i = pods.count - members; i < pods.count; i++) {
        const struct pod_story *pod = pods.items[i];
        require(pod->node && pod->nominated_node);
        assert_string_equal(pod->node, pod->nominated_node);
        last_nomination = MAX_OF(last_nomination, pod->nominated.revision);
        first_release = MIN_OF(first_release, pod->ungated.revision);
    }
    require(last_nomination < first_release);
}

void expect_single_start(const char *name, size_t members)
{
    expect_whole_start(name, members);
    assert_int_equal(pod_history(name).count, members);
}

void expect_completion_in_order(const char *const *names)
{
    int64_t previous = 0;
    for (; *names; names++) {
        WAIT_UNTIL(job_has_condition(*names, "Complete") && pod_history(*names).count > 0);
        int64_t created = pod_history(*names).items[0]->created.revision;
        if (created < previous)
            fail_now("%s started before its turn", *names);
        previous = created;
    }
}

void expect_take_back(const char *name, const char *cause)
{
    WAIT_UNTIL(strstr(events_of(name, "TakenBack"), cause));
}

void assert_no_pod_failed(const char *name)
{
    const json_t *job = get_object("Job", name);
    require(job);
    assert_int_equal(field_integer(job, "status.failed", 0), 0);
    assert_null(field(job, "status.uncountedTerminatedPods.failed"));
    assert_false(job_has_condition(name, "Failed"));
}

long muster_metric(const char *name)
{
    char *page;
    int status = testbed_muster_get(test_bed(), "/metrics", &page);
    const char *start = formatted("\n%s ", name);
    const char *line = strstr(keep_text(page), start);
    if (status != 200 || !line)
        fail_now("/metrics answered %d, without %s", status, name);
    return strtol(line + strlen(start), NULL, 10);
}

/* An obstacle also stops ConfigMaps, which shows when the API server has taken it up. */
static bool probe_is_stopped(void)
{
    struct target dry_run = {"ConfigMap", test_namespace(), NULL, "?dryRun=All"};
    struct error refusal;
    return !session_write(testbed_client(test_bed(), ADMIN), KUBE_CREATE, dry_run,
                          manifest_parse("{metadata: {name: probe}}"), &refusal);
}

static void create_admission_object(const char *kind, const char *fields)
{
    json_t *object =
        manifest_parse(formatted("{kind: %s, metadata: {name: obstacle}, %s}", kind, fields));
    MUST(session_create(testbed_client(test_bed(), ADMIN), object, &error));
}

void obstruct_muster(enum obstacle obstacle, const char *resource, const char *prefix)
{
    const char *rules =
        formatted("[{apiGroups: ['', batch], apiVersions: [v1], operations: [CREATE, UPDATE],"
                  "  resources: [configmaps, %s]}]",
                  resource);
    const char *conditions =
        formatted("matchConditions: [{name: chosen, expression: \"request.namespace == '%s' && "
                  "(request.name == 'probe' || request.operation == 'UPDATE' && "
                  "request.name.startsWith('%s') && request.userInfo.username.endsWith(':%s'))\"}]",
                  test_namespace(), prefix, MUSTER_SERVICE_ACCOUNT);
    if (obstacle == OBSTACLE_OUTAGE) {
        create_admission_object(
            "ValidatingWebhookConfiguration",
            formatted("webhooks: [{name: down.example.com, admissionReviewVersions: [v1],"
                      "  clientConfig: {service: {namespace: default, name: missing}},"
                      "  sideEffects: None, rules: %s, %s}]",
                      rules, conditions));
    } else {
        create_admission_object(
            "ValidatingAdmissionPolicy",
            formatted("spec: {matchConstraints: {resourceRules: %s}, %s,"
                      "  validations: [{expression: 'false', message: " REFUSAL_MESSAGE "}]}",
                      rules, conditions));
        create_admission_object("ValidatingAdmissionPolicyBinding",
                                "spec: {policyName: obstacle, validationActions: [Deny]}");
    }
    WAIT_UNTIL(probe_is_stopped());
}

void remove_obstacle(enum obstacle obstacle)
{
    if (obstacle == OBSTACLE_OUTAGE) {
        delete_object("ValidatingWebhookConfiguration", "obstacle");
    } else {
        delete_object("ValidatingAdmissionPolicyBinding", "obstacle");
        delete_object("ValidatingAdmissionPolicy", "obstacle");
    }
    WAIT_UNTIL(!probe_is_stopped());
}
