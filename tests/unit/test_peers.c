#include "kube/peers/peers.h"

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"
#include "tests/unit/yaml_literal.h"

#define K "kueue.x-k8s.io/"
#define M MUSTER_PREFIX
#define QUEUE K "queue-name: q"
#define POD_GROUP "scheduling.x-k8s.io/pod-group: ring"
#define LABELS(entries) "metadata: {labels: {" entries "}}"
#define NOTES(entries) "metadata: {annotations: {" entries "}}"
#define BOTH(labels, notes) "metadata: {labels: {" labels "}, annotations: {" notes "}}"
#define TEMPLATE(fields) "spec: {template: {" fields "}}"
#define ROLE(name, notes) name ": {template: {spec: {}, " NOTES(notes) "}}"
#define ROLES(master, worker)                                                                      \
    "spec: {pytorchReplicaSpecs: {" ROLE("Master", master) ", " ROLE("Worker", worker) "}}"
#define POLICY(fields) "spec: {runPolicy: {schedulingPolicy: {" fields "}}}"

static json_t *make_object(const char *kind, const char *fields)
{
    json_t *object = json_literal("{'kind': '%s', 'metadata': {'name': 'a'}, 'spec': {}}", kind);
    if (text_equal(kind, "Job"))
        field_set(object, "spec.template.spec", json_object());
    char *yaml = xasprintf("{%s}", fields);
    json_t *overlay = yaml_literal(yaml);
    json_object_update_recursive(object, overlay);
    json_decref(overlay);
    free(yaml);
    return object;
}

/* Our annotations but the stamp, as "queued=true runtime=5s". The caller frees it. */
static char *describe(const json_t *object)
{
    static const char *const names[] = {"queued",      "priority-class",    "gang",
                                        "gang-size",   "min-members",       "runtime",
                                        "preemptible", "topology-required", "topology-preferred"};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *key = xasprintf(M "%s", names[i]);
        if (object_annotation(object, key)) {
            text_separate(&text, " ");
            text_printf(&text, "%s=%s", names[i], object_annotation(object, key));
        }
        free(key);
    }
    return text_take(&text);
}

static bool translate(const char *enabled, json_t *object, const json_t *old,
                      struct strings *warnings, struct error *error)
{
    struct peers peers = {0};
    assert_true(peers_parse(enabled, &peers, error));
    const struct workload_kind *kind = workload_kind_find(field_text(object, "kind"), NULL);
    require(kind);
    return peers_translate(&peers, kind, object, old, warnings, error);
}

#define ALL "kueue,coscheduling,volcano"

/* Also checks that a second translation changes nothing. */
static void check(const char *name, json_t *object, const json_t *old, const char *expected,
                  const char *warning)
{
    struct strings warnings = {0};
    struct error error;
    if (!translate(ALL, object, old, &warnings, &error))
        fail_now("%s: %s", name, error.text);
    char *actual = describe(object);
    if (!text_equal(actual, expected))
        fail_now("%s: \"%s\", not \"%s\"", name, actual, expected);
    if (warnings.count != (warning != NULL) || (warning && !strstr(warnings.items[0], warning)))
        fail_now("%s: %zu warnings: %s", name, warnings.count,
                 warnings.count ? warnings.items[0] : "");
    json_t *again = json_deep_copy(object);
    assert_true(translate(ALL, again, old, &warnings, &error));
    assert_same_json(name, object, again);
    strings_free(&warnings);
    free(actual);
}

struct creation {
    const char *name;
    const char *kind;
    const char *fields;
    const char *expected;
    const char *warning;
};

static void check_creations(const struct creation *rows, size_t count)
{
    for (const struct creation *row = rows; row < rows + count; row++) {
        json_t *object = make_object(row->kind, row->fields);
        check(row->name, object, NULL, row->expected, row->warning);
        json_decref(object);
    }
}

TEST(kueue_keys_become_annotations)
{
    static const struct creation rows[] = {
        {"no keys", "Job", LABELS("app: a"), "", NULL},
        {"queue", "Job", LABELS(QUEUE), "queued=true", NULL},
        {"empty queue name", "Job", LABELS(K "queue-name: ''"), "", NULL},
        {"queue on the template only", "Job", TEMPLATE(LABELS(QUEUE)), "", NULL},
        {"priority", "Job", LABELS(K "priority-class: high"), "queued=true priority-class=high",
         NULL},
        {"partial admission", "Job", BOTH(QUEUE, K "job-min-parallelism: '3'"),
         "queued=true min-members=3", NULL},
        {"time limit", "Job", LABELS(K "max-exec-time-seconds: '90'"), "queued=true runtime=90s",
         "not enforced"},
        {"endless time limit", "Job", LABELS(K "max-exec-time-seconds: '2147483647'"),
         "queued=true", NULL},
        {"group by label", "Pod", BOTH(K "pod-group-name: g", K "pod-group-total-count: '2'"),
         "queued=true gang=g gang-size=2", NULL},
        {"group by annotation", "Pod",
         BOTH(K "pod-group-name: l, " K "pod-group-total-count: '2'", K "pod-group-name: own"),
         "queued=true gang=own gang-size=2", NULL},
        {"group on a Job", "Job", LABELS(K "pod-group-name: g"), "queued=true", "bare pods"},
        {"unsupported key", "Job", BOTH(QUEUE, K "elastic-job: 'true'"), "queued=true",
         K "elastic-job is ignored"},
        {"Kubeflow's priority", "PyTorchJob",
         LABELS(QUEUE) ", " POLICY("priorityClass: high, minAvailable: 1"),
         "queued=true priority-class=high min-members=1", NULL},
    };
    check_creations(rows, COUNT_OF(rows));
}

TEST(a_templates_topology_holds_for_the_gang)
{
#define REQUIRE K "podset-required-topology: "
#define PREFER K "podset-preferred-topology: "
    static const struct creation rows[] = {
        {"required", "Job", LABELS(QUEUE) ", " TEMPLATE(NOTES(REQUIRE "rack")),
         "queued=true topology-required=rack", NULL},
        {"on a pod", "Pod", BOTH(QUEUE, PREFER "rack"), "queued=true topology-preferred=rack",
         NULL},
        {"on one role", "PyTorchJob", LABELS(QUEUE) ", " ROLES("", REQUIRE "rack"),
         "queued=true topology-required=rack", "all templates together"},
        {"two preferences", "PyTorchJob", LABELS(QUEUE) ", " ROLES(PREFER "rack", PREFER "zone"),
         "queued=true topology-preferred=rack,zone", NULL},
        {"two demands, and the user's choice", "PyTorchJob",
         NOTES(M "topology-required: rack") ", " ROLES(REQUIRE "zone", REQUIRE "rack"),
         "topology-required=rack", NULL},
    };
    check_creations(rows, COUNT_OF(rows));
}

TEST(only_bare_pods_wait_for_a_pod_group)
{
    static const struct creation rows[] = {
        {"coscheduled pod", "Pod", LABELS(POD_GROUP), "queued=true gang=ring", NULL},
        {"coscheduled Job", "Job", TEMPLATE(LABELS(POD_GROUP)), "queued=true", M "gang: ring"},
        {"Job that joins a gang", "Job", NOTES(M "gang: ring") ", " TEMPLATE(LABELS(POD_GROUP)),
         "queued=true gang=ring", NULL},
        {"size in a label", "Pod",
         LABELS("pod-group.scheduling.sigs.k8s.io/name: g, "
                "pod-group.scheduling.sigs.k8s.io/min-available: '3'"),
         "queued=true gang=g gang-size=3", NULL},
        {"Volcano's pod", "Pod", NOTES("scheduling.k8s.io/group-name: g"), "queued=true gang=g",
         NULL},
        {"Volcano's role", "PyTorchJob", ROLES("", "scheduling.volcano.sh/group-name: g"),
         "queued=true", "starts whole"},
    };
    check_creations(rows, COUNT_OF(rows));
}

TEST(volcano_settings_become_annotations)
{
#define VOLCANO_QUEUE "scheduling.volcano.sh/queue-name: q"
    static const struct creation rows[] = {
        {"minimum", "Job", NOTES("scheduling.volcano.sh/group-min-member: '2'"),
         "queued=true min-members=2", NULL},
        {"minimum of none", "Job", NOTES("scheduling.volcano.sh/group-min-member: '0'"),
         "queued=true", NULL},
        {"not preemptable", "Job",
         NOTES(VOLCANO_QUEUE) ", " TEMPLATE(LABELS("volcano.sh/preemptable: 'False'")),
         "queued=true preemptible=false", NULL},
        {"preemptable", "Job", NOTES(VOLCANO_QUEUE ", volcano.sh/preemptable: 'true'"),
         "queued=true", NULL},
        {"preemptable is no marker", "Job", NOTES("volcano.sh/preemptable: 'false'"), "", NULL},
        {"a policy is no marker", "PyTorchJob", POLICY("priorityClass: high"), "", NULL},
        {"Kubeflow's policy", "PyTorchJob",
         NOTES(VOLCANO_QUEUE) ", " POLICY("minAvailable: 2, scheduleTimeoutSeconds: 9"),
         "queued=true min-members=2", "scheduleTimeoutSeconds is ignored"},
    };
    check_creations(rows, COUNT_OF(rows));
}

TEST(the_users_own_annotations_win)
{
    static const struct creation rows[] = {
        {"priority", "Job", BOTH(K "priority-class: high", M "priority-class: low"),
         "queued=true priority-class=low", K "priority-class is ignored"},
        {"opting out", "Job", BOTH(K "priority-class: high", M "queued: 'false'"), "queued=false",
         NULL},
        {"size", "Pod", BOTH(K "pod-group-name: g", M "gang-size: '4'"),
         "queued=true gang=g gang-size=4", NULL},
    };
    check_creations(rows, COUNT_OF(rows));
}

TEST(a_bad_value_is_refused_under_the_peers_key)
{
    static const struct {
        const char *kind;
        const char *fields;
        const char *key;
    } rows[] = {
        {"Job", LABELS(K "priority-class: High_1"), K "priority-class"},
        {"Job", NOTES(K "job-min-parallelism: few"), K "job-min-parallelism"},
        {"Job", LABELS(K "max-exec-time-seconds: 1h"), K "max-exec-time-seconds"},
        {"Job", LABELS(K "max-exec-time-seconds: '0'"), K "max-exec-time-seconds"},
        {"Job", TEMPLATE(NOTES(REQUIRE "a b")), K "podset-required-topology"},
        {"PyTorchJob", ROLES(REQUIRE "zone", REQUIRE "rack"), K "podset-required-topology"},
        {"Pod", LABELS(K "pod-group-name: g"), K "pod-group-total-count"},
        {"Pod", BOTH(K "pod-group-name: g", K "pod-group-total-count: '0'"),
         K "pod-group-total-count"},
        {"Pod", NOTES(VOLCANO_QUEUE ", volcano.sh/preemptable: maybe"), "volcano.sh/preemptable"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = make_object(rows[i].kind, rows[i].fields);
        struct strings warnings = {0};
        struct error error;
        if (translate(ALL, object, NULL, &warnings, &error))
            fail_now("accepted: %s", rows[i].fields);
        assert_contains(error.text, rows[i].key);
        strings_free(&warnings);
        json_decref(object);
    }
}

TEST(an_update_keeps_or_follows_the_peers_keys)
{
#define STAMPED STAMP_SUBMITTED ": now"
#define OURS STAMPED ", " M "queued: 'true', " M "priority-class: "
#define HIGH K "priority-class: high"
#define LOW K "priority-class: low"
    static const struct {
        const char *name;
        const char *old;
        const char *edited;
        const char *expected;
        const char *warning;
    } rows[] = {
        {"replaced from its manifest", BOTH(HIGH, OURS "high"), LABELS(HIGH),
         "queued=true priority-class=high", NULL},
        {"label edited", BOTH(HIGH, OURS "high"), BOTH(LOW, OURS "high"),
         "queued=true priority-class=low", NULL},
        {"label removed", BOTH(HIGH, OURS "high"), NOTES(OURS "high"), "queued=true", NULL},
        {"label added", NOTES(STAMPED), BOTH(LOW, STAMPED), "queued=true priority-class=low", NULL},
        {"annotation edited", BOTH(HIGH, OURS "high"), BOTH(HIGH, OURS "own"),
         "queued=true priority-class=own", NULL},
        {"label edited under the user's annotation", BOTH(HIGH, OURS "own"), BOTH(LOW, OURS "own"),
         "queued=true priority-class=own", "is ignored"},
        {"created outside the queue", LABELS(HIGH), LABELS(LOW), "", NULL},
        {"queued before the peer was enabled", BOTH(HIGH, STAMPED), BOTH(HIGH ", a: b", STAMPED),
         "", NULL},
        {"warned of before", BOTH(K "elastic-job: 'true'", STAMPED),
         BOTH(K "elastic-job: 'true'", STAMPED), "", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *old = make_object("Job", rows[i].old);
        json_t *edited = make_object("Job", rows[i].edited);
        check(rows[i].name, edited, old, rows[i].expected, rows[i].warning);
        json_decref(edited);
        json_decref(old);
    }
}

TEST(pods_go_to_the_default_scheduler_if_they_name_an_enabled_peers)
{
#define SCHEDULER(name) TEMPLATE("spec: {schedulerName: " name "}")
    static const struct {
        const char *enabled;
        const char *old;
        const char *fields;
        const char *expected;
    } rows[] = {
        {"volcano", NULL, SCHEDULER("volcano"), "default-scheduler"},
        {"coscheduling", NULL, SCHEDULER("scheduler-plugins-scheduler"), "default-scheduler"},
        {"kueue,coscheduling", NULL, LABELS(QUEUE) ", " SCHEDULER("volcano"), "volcano"},
        {ALL, NULL, LABELS(QUEUE) ", " SCHEDULER("mine"), "mine"},
        {ALL, NOTES(STAMPED), SCHEDULER("volcano"), "default-scheduler"},
        {ALL, NOTES(STAMPED) ", " SCHEDULER("volcano"), SCHEDULER("volcano"), "volcano"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *old = rows[i].old ? make_object("Job", rows[i].old) : NULL;
        json_t *object = make_object("Job", rows[i].fields);
        struct strings warnings = {0};
        struct error error;
        assert_true(translate(rows[i].enabled, object, old, &warnings, &error));
        assert_string_equal(field_text(object, "spec.template.spec.schedulerName"),
                            rows[i].expected);
        assert_true(old || text_equal(object_annotation(object, M "queued"), "true"));
        strings_free(&warnings);
        json_decref(object);
        json_decref(old);
    }
}

TEST(a_peer_that_is_not_enabled_is_not_read_or_matched)
{
    json_t *object = make_object("Job", LABELS(QUEUE));
    struct strings warnings = {0};
    struct error error;
    assert_true(translate("volcano", object, NULL, &warnings, &error));
    assert_same_json("untouched", object, make_object("Job", LABELS(QUEUE)));
    json_decref(object);

    struct peers peers = {0};
    assert_null(peers_match(&peers, PEER_MATCH_NEW_WORKLOAD));
    assert_true(peers_parse(" volcano, ", &peers, &error));
    char *match = peers_match(&peers, PEER_MATCH_NEW_WORKLOAD);
    assert_contains(match, "'volcano'");
    assert_null(strstr(match, "kueue"));
    free(match);
}

TEST(an_unknown_peer_is_refused)
{
    struct peers peers = {0};
    struct error error;
    assert_false(peers_parse("volcano,kueu", &peers, &error));
    assert_contains(error.text, "Did you mean kueue?");
    assert_false(peers_parse("slurm", &peers, &error));
    assert_contains(error.text, "use kueue, coscheduling or volcano");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kueue_keys_become_annotations),
        cmocka_unit_test(a_templates_topology_holds_for_the_gang),
        cmocka_unit_test(only_bare_pods_wait_for_a_pod_group),
        cmocka_unit_test(volcano_settings_become_annotations),
        cmocka_unit_test(the_users_own_annotations_win),
        cmocka_unit_test(a_bad_value_is_refused_under_the_peers_key),
        cmocka_unit_test(an_update_keeps_or_follows_the_peers_keys),
        cmocka_unit_test(pods_go_to_the_default_scheduler_if_they_name_an_enabled_peers),
        cmocka_unit_test(a_peer_that_is_not_enabled_is_not_read_or_matched),
        cmocka_unit_test(an_unknown_peer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
