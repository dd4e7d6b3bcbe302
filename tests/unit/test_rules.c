/* A namespace's rules and the presets: as they are read, and as the webhook applies them. */
#include "kube/annotations.h"
#include "kube/decode/queue_config.h"
#include "kube/feed.h"
#include "kube/kinds/companions.h"
#include "kube/rules/additions.h"
#include "tests/unit/admission.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/plain_example.h"
#include "tests/unit/yaml_literal.h"

#define GPU "nvidia.com/gpu"
#define WITH_GPU "containers: [{name: main, resources: {limits: {" GPU ": 1}}}]"
#define GPU_TOLERATION "{key: " GPU ", operator: Exists, effect: NoSchedule}"
#define SHM "volumes: [{name: shm, emptyDir: {}}], volumeMounts: [{name: shm, mountPath: /dev/shm}]"
#define PRESET                                                                                     \
    "presets: [{resource: " GPU ", runtimeClassName: nvidia, env: [{name: A, value: a}], " SHM "}" \
    "]"
#define APART(when, term)                                                                          \
    "affinity: {podAntiAffinity: {" when "DuringSchedulingIgnoredDuringExecution: [" term "]}}"

PRINTF_LIKE(1, 2) static json_t *yaml_of(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    json_t *value = yaml_literal(text_string(&text));
    text_free(&text);
    return value;
}

static void feed(struct engine *engine, const char *kind, json_t *object)
{
    struct error seen_in_the_book;
    feed_put(feed_for_kind(kind), engine, object, &seen_in_the_book);
    json_decref(object);
}

/* From the fields of the QueueConfig's spec, and of the policy of namespace default. */
static struct review_terms terms_of(const char *config, const char *policy)
{
    struct engine_config defaults = engine_default_config();
    struct engine *engine = engine_create(&defaults);
    feed(engine, "QueueConfig", yaml_of("{metadata: {name: default}, spec: {%s}}", config));
    feed(engine, "JobQueue", yaml_of("{metadata: {name: default}, spec: {policy: {%s}}}", policy));
    feed(engine, "PriorityClass", yaml_of("{metadata: {name: usual}, globalDefault: true}"));
    feed(engine, "RuntimeClass",
         yaml_of("{metadata: {name: kata}, scheduling: {tolerations: [{key: kata}]}}"));
    struct review_terms terms = {
        .now = DAY, .peers = peers_all(), .rules = engine_rulebook(engine)};
    engine_destroy(engine);
    return terms;
}

static void terms_free(struct review_terms *terms)
{
    rulebook_destroy((struct rulebook *)terms->rules);
}

/* The pod spec's fields come last, so they may replace its containers. */
static json_t *job_of(const char *annotations, int pods, const char *pod_spec)
{
    json_t *job = yaml_of("{apiVersion: batch/v1, kind: Job, metadata: {name: j, namespace: "
                          "default, annotations: {muster.dev/queued: 'true', %s}}, spec: "
                          "{parallelism: %d, template: {spec: {containers: [{name: main}]}}}}",
                          annotations ? annotations : "", pods ? pods : 1);
    json_object_update_new(field(job, "spec.template.spec"),
                           yaml_of("{%s}", pod_spec ? pod_spec : ""));
    return job;
}

/* NULL words mean that it is allowed. */
static void expect_verdict(const struct review_terms *terms, json_t *object, json_t *old,
                           const char *words)
{
    json_auto_t *answer = ask_webhook(terms, "ml", object, old);
    const char *refusal = field_text(answer, "response.status.message");
    if (words ? !refusal || !strstr(refusal, words) : refusal != NULL)
        fail_now("expected \"%s\" but got \"%s\" for %s", words ? words : "",
                 refusal ? refusal : "", json_dumps(object, 0));
}

TEST(each_rule_refuses_what_it_should_and_nothing_else)
{
    static const struct {
        const char *policy;
        const char *pod_spec;
        const char *refusal;
        const char *annotations;
        const char *config;
        int pods;
    } rows[] = {
        {"allowedPriorityClasses: [a, b]", .pod_spec = "priorityClassName: c",
         "policy.allowedPriorityClasses of the namespace's JobQueue does not allow the priority "
         "class c. Name no class, or use one of: a, b"},
        {"allowedPriorityClasses: [a]", .annotations = "muster.dev/priority-class: c",
         .refusal = "priority class c"},
        {"allowedPriorityClasses: [a]", .pod_spec = "priorityClassName: c", "priority class c",
         "muster.dev/priority-class: a"},
        {"allowedPriorityClasses: [a]", .pod_spec = "priorityClassName: a"},
        {.policy = "allowedPriorityClasses: []"},
        {"allowedPriorityClasses: []", .pod_spec = "priorityClassName: usual"},
        {.policy = "allowedPriorityClasses: [], defaultPriorityClass: low"},
        {"allowedPriorityClasses: [], defaultPriorityClass: low",
         .pod_spec = "priorityClassName: usual", "priority class usual"},
        {"maxGangSize: 9", .pod_spec = "priorityClassName: c", "of the cluster's QueueConfig",
         .config = "policy: {allowedPriorityClasses: []}"},
        {"allowedPriorityClasses: ['*']", .pod_spec = "priorityClassName: c",
         .config = "policy: {allowedPriorityClasses: []}"},

        {"allowedTolerations: [{key: spot}]", .pod_spec = "tolerations: [{operator: Exists}]",
         "does not allow the toleration (any key). Remove it, or use one of: spot"},
        {"allowedTolerations: [{key: spot}]",
         .pod_spec = "tolerations: [{key: spot, operator: Exists}]"},
        {"allowedTolerations: [{key: '*'}]", .pod_spec = "tolerations: [{operator: Exists}]"},
        {"allowedTolerations: [{key: team, value: a}]",
         .pod_spec = "tolerations: [{key: team, value: a}]"},
        {"allowedTolerations: [{key: team, value: a}]",
         .pod_spec = "tolerations: [{key: team, value: b}]", "team=b"},
        {"allowedTolerations: [{key: team, value: a}]",
         .pod_spec = "tolerations: [{key: team, operator: Exists}]", "toleration team."},
        {"allowedTolerations: [{key: k, effect: NoSchedule}]",
         .pod_spec = "tolerations: [{key: k}]", "k="},
        {"allowedTolerations: []",
         .pod_spec = "tolerations: [{key: node.kubernetes.io/not-ready, operator: "
                     "Exists, effect: NoExecute}]"},
        {"allowedTolerations: []",
         .pod_spec = "tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists}]",
         "not-ready"},
        {"allowedTolerations: []", .pod_spec = "tolerations: [" GPU_TOLERATION "], " WITH_GPU},
        {"allowedTolerations: []", .pod_spec = "tolerations: [" GPU_TOLERATION "]",
         GPU ":NoSchedule"},
        {"allowedTolerations: []",
         .pod_spec = "tolerations: [{key: kata}], runtimeClassName: kata"},
        {"allowedTolerations: []", .pod_spec = "tolerations: [{key: kata}]", "kata"},
        {"allowedTolerations: []", .pod_spec = WITH_GPU,
         .config = "presets: [{resource: " GPU ", tolerations: [{key: sku, value: gpu}]}]"},
        {"allowedTolerations: []", .pod_spec = "tolerations: [{key: sku, value: gpu}]", "sku=gpu",
         .config = "presets: [{resource: " GPU ", tolerations: [{key: sku, value: gpu}]}]"},

        {"allowedAntiAffinityKeys: [host]", .pod_spec = APART("required", "{topologyKey: zone}"),
         "topologyKey zone. Make the term a preferred one, or use one of: host"},
        {"allowedAntiAffinityKeys: [host]", .pod_spec = APART("required", "{topologyKey: host}")},
        {"allowedAntiAffinityKeys: []",
         .pod_spec = APART("preferred", "{weight: 1, podAffinityTerm: {topologyKey: zone}}")},

        {"nodeSelector: {pool: a}", .pod_spec = "nodeSelector: {pool: b}",
         "keeps pods on nodes with pool=a, but they select pool=b"},
        {"nodeSelector: {pool: a}", .pod_spec = "nodeSelector: {disk: ssd}"},
        {"nodeSelector: {}", .pod_spec = "nodeSelector: {pool: b}",
         .config = "policy: {nodeSelector: {pool: a}}"},

        {"maxGangSize: 2", .pods = 2},
        {"maxGangSize: 2", .pods = 3, .refusal = "allows 2 pods at once, but this gang has 3"},
        {"maxGangSize: 2", .pods = 3, .annotations = "muster.dev/min-members: '1'",
         .refusal = "has 3"},
        {"maxGangSize: 2", .annotations = "muster.dev/gang: g, muster.dev/gang-size: '5'",
         .refusal = "has 5"},

        {"maxRuntime: 4h", .annotations = "muster.dev/runtime: 4h"},
        {"maxRuntime: 4h", .annotations = "muster.dev/runtime: 5h",
         .refusal = "allows a run of 4h, but this asks for 5h"},
        {"maxRuntime: ''", .annotations = "muster.dev/runtime: 5h",
         .config = "policy: {maxRuntime: 4h}"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct review_terms terms = terms_of(rows[i].config ? rows[i].config : "", rows[i].policy);
        json_auto_t *job = job_of(rows[i].annotations, rows[i].pods, rows[i].pod_spec);
        expect_verdict(&terms, job, NULL, rows[i].refusal);
        object_annotate(job, ANNOTATION_QUEUED, "false");
        expect_verdict(&terms, job, NULL, NULL);
        terms_free(&terms);
    }
}

TEST(an_edit_is_refused_only_for_what_it_makes_worse)
{
    static const struct {
        const char *annotations;
        int pods;
        const char *pod_spec;
        const char *refusal;
    } edits[] = {
        {"muster.dev/hold: 'true'", 8, "tolerations: [{key: old}]", NULL},
        {NULL, 5, NULL, NULL},
        {NULL, 9, NULL, "maxGangSize"},
        {NULL, 8, "tolerations: [{key: old}, {key: new}]", "toleration new"},
        {"muster.dev/priority-class: high", 8, NULL, "allowedPriorityClasses"},
        {NULL, 8, "nodeSelector: {pool: b}", "pool=b"},
    };
    json_auto_t *manifest = job_of(NULL, 8, "tolerations: [{key: old}]");
    json_auto_t *stored = once_stored(&(struct review_terms){.now = DAY}, manifest, NULL);
    struct review_terms terms = terms_of("", "maxGangSize: 2, allowedTolerations: [], "
                                             "allowedPriorityClasses: [], nodeSelector: {pool: a}");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        json_auto_t *edited = job_of(edits[i].annotations, edits[i].pods, edits[i].pod_spec);
        expect_verdict(&terms, edited, stored, edits[i].refusal);
    }
    terms_free(&terms);
}

TEST(a_cron_job_is_refused_for_what_its_jobs_would_do)
{
    struct review_terms terms = terms_of("", "maxGangSize: 2, nodeSelector: {pool: a}");
    json_auto_t *small = yaml_of("{apiVersion: batch/v1, kind: CronJob, metadata: {namespace: "
                                 "default, annotations: {muster.dev/queued: 'true'}}, spec: "
                                 "{jobTemplate: {spec: {template: {spec: {" WITH_GPU "}}}}}}");
    json_auto_t *large = json_deep_copy(small);
    field_set(large, "spec.jobTemplate.spec.parallelism", json_integer(3));
    expect_verdict(&terms, small, NULL, NULL);
    expect_verdict(&terms, large, NULL, "maxGangSize");
    expect_verdict(&terms, large, small, "maxGangSize");
    expect_verdict(&terms, large, large, NULL);
    terms_free(&terms);
}

TEST(the_child_of_a_queued_workload_cannot_be_edited_past_a_rule)
{
    struct review_terms terms = terms_of("", "allowedTolerations: []");
    json_auto_t *child = job_of(NULL, 1, "schedulingGates: [{name: " MUSTER_GATE "}]");
    field_set(child, "metadata.ownerReferences",
              yaml_of("[{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, controller: true}]"));
    json_auto_t *edited = json_deep_copy(child);
    field_set(edited, "spec.template.spec.tolerations", yaml_of("[{key: k}]"));
    expect_verdict(&terms, edited, child, "allowedTolerations");
    expect_verdict(&terms, edited, NULL, NULL);
    terms_free(&terms);
}

TEST(a_preset_adds_only_where_the_user_has_nothing)
{
    static const char *const rows[][2] = {
        {"containers: [{name: main}]", "containers: [{name: main}]"},
        {"containers: [{name: main, resources: {limits: {" GPU ": 0}}}]",
         "containers: [{name: main, resources: {limits: {" GPU ": 0}}}]"},
        {"containers: [{name: log}, {name: main, resources: &r {limits: {" GPU ": 1}}}]",
         "runtimeClassName: nvidia, tolerations: [" GPU_TOLERATION "], "
         "volumes: [{name: shm, emptyDir: {}}], containers: [{name: log}, {name: main, resources: "
         "{limits: {" GPU ": 1}}, env: [{name: A, value: a}], "
         "volumeMounts: [{name: shm, mountPath: /dev/shm}]}]"},
        {"runtimeClassName: own, tolerations: [{operator: Exists}], containers: [{name: main, "
         "resources: {limits: {" GPU ": 1}}, env: [{name: A, value: own}], "
         "volumeMounts: [{name: own, mountPath: /dev/shm}]}]"},
        {"runtimeClassName: own, tolerations: [" GPU_TOLERATION "], volumes: [{name: shm, secret: "
         "{}}], containers: [{name: main, resources: {limits: {" GPU ": 1}}, env: [{name: A}]}]"},
    };
    struct review_terms terms = terms_of(PRESET, "");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_auto_t *job = job_of(NULL, 1, rows[i][0]);
        json_auto_t *stored = once_stored(&terms, job, NULL);
        json_t *spec = field(stored, "spec.template.spec");
        json_object_del(spec, "schedulingGates");
        assert_same_json(rows[i][0], spec, yaml_of("{%s}", rows[i][rows[i][1] != NULL]));
    }
    terms_free(&terms);
}

TEST(a_role_that_comes_to_ask_for_a_resource_or_stops_is_filled_anew)
{
    struct review_terms terms = terms_of(PRESET, "allowedTolerations: []");
    json_auto_t *without = job_of(NULL, 1, NULL);
    json_auto_t *with = job_of(NULL, 1, WITH_GPU);
    json_auto_t *first = once_stored(&terms, without, NULL);
    json_auto_t *second = once_stored(&terms, with, first);
    assert_true(field_is(second, "spec.template.spec.runtimeClassName", "nvidia"));
    assert_same_json("heard again", second, once_stored(&terms, second, first));
    assert_same_json("without again", first, once_stored(&terms, without, second));
    terms_free(&terms);
}

static json_t *example_of(const struct workload_kind *kind)
{
    json_t *object = plain_example_of(kind);
    field_set(object, "metadata.namespace", json_string("default"));
    object_annotate(object, ANNOTATION_QUEUED, "true");
    return object;
}

static void know_the_example_runtime(void)
{
    const struct workload_kind kind = {.name = "TrainingRuntime",
                                       .api_version = "trainer.kubeflow.org/v1alpha1"};
    json_auto_t *runtime = example_of(&kind);
    companions_put(kind.name, runtime);
}

/* As admission will see it. */
static void assert_completed(const struct workload_kind *kind, const json_t *stored)
{
    struct workload workload = workload_decode(kind, stored);
    size_t with_gpus = 0;
    assert_null(workload.problem);
    ARRAY_EACH (role, &workload.roles) {
        bool asks = spec_asks_for(role->spec, GPU);
        with_gpus += asks;
        if (!text_equal(role->spec->priority_class, "low") ||
            !text_equal(role->spec->scheduler, "packer") ||
            !text_equal(labels_get(&role->spec->node_selector, "pool"), "a") ||
            asks != text_equal(role->spec->runtime_class, "nvidia") ||
            asks != tolerations_allow(&role->spec->tolerations,
                                      &(struct taint){GPU, "present", TAINT_NO_SCHEDULE}))
            fail_now("%s", json_dumps(stored, 0));
    }
    require(with_gpus > 0);
    assert_contains(object_annotation(stored, MARK_ADDED), "\"env\"");
    workload_free(&workload);
}

TEST(every_kind_is_completed_once_and_keeps_that_whatever_the_presets_become)
{
    struct review_terms first = terms_of(
        PRESET, "defaultPriorityClass: low, defaultSchedulerName: packer, nodeSelector: {pool: a}");
    struct review_terms changed =
        terms_of("presets: [{resource: " GPU ", env: [{name: B}]}]", "nodeSelector: {pool: b}");
    struct review_terms none = {.now = DAY};
    know_the_example_runtime();
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        json_auto_t *manifest = example_of(kind);
        json_auto_t *stored = once_stored(&first, manifest, NULL);
        assert_completed(kind, stored);
        assert_same_json(kind->name, stored, once_stored(&first, stored, NULL));
        assert_same_json(kind->name, stored, once_stored(&first, manifest, stored));
        assert_same_json(kind->name, stored, once_stored(&changed, manifest, stored));
        assert_same_json(kind->name, stored, once_stored(&none, manifest, stored));
    }
    companions_clear();
    terms_free(&changed);
    terms_free(&first);
}

TEST(every_kind_is_checked_by_the_pods_that_it_would_have)
{
    struct review_terms terms = terms_of("", "maxGangSize: 1");
    know_the_example_runtime();
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        json_auto_t *manifest = example_of(kind);
        bool is_one_pod = !kind->is_custom; /* as the examples of a Job and a Pod are */
        expect_verdict(&terms, manifest, NULL, is_one_pod ? NULL : "maxGangSize");
    }
    companions_clear();
    terms_free(&terms);
}

TEST(a_preset_gives_way_to_what_the_spark_operator_mounts)
{
    static const struct {
        const char *volume;
        const char *mount;
        bool keeps_preset;
    } rows[] = {
        {"own", "{name: own, mountPath: /dev/shm}", false},
        {"shm", "{name: shm, mountPath: /data}", false},
        {"own", "{name: own, mountPath: /data}", true},
        {"shm", "", true},
    };
    struct review_terms terms = terms_of(PRESET, "");
    json_auto_t *plain = example_of(workload_kind_find("SparkApplication", NULL));
    json_auto_t *before = once_stored(&terms, plain, NULL);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_auto_t *manifest = json_deep_copy(plain);
        json_auto_t *patched = json_deep_copy(before);
        json_auto_t *own = yaml_of("{spec: {volumes: [{name: %s, emptyDir: {}}], "
                                   "executor: {volumeMounts: [%s]}}}",
                                   rows[i].volume, rows[i].mount);
        json_object_update_recursive(manifest, own);
        json_object_update_recursive(patched, own);
        json_auto_t *stored = once_stored(&terms, manifest, NULL);
        const json_t *spec = field(stored, "spec.executor.template.spec");
        assert_int_equal(field(spec, "volumes") != NULL, rows[i].keeps_preset);
        assert_int_equal(pointer_find(spec, "/containers/0/volumeMounts") != NULL,
                         rows[i].keeps_preset);
        assert_non_null(pointer_find(spec, "/containers/0/env"));
        assert_same_json("heard again", stored, once_stored(&terms, stored, NULL));
        assert_same_json("replaced", stored, once_stored(&terms, manifest, before));
        assert_same_json("patched", stored, once_stored(&terms, patched, before));
    }
    terms_free(&terms);
}

TEST(a_train_job_says_when_it_misses_presets_and_notices_a_changed_record)
{
    const struct workload_kind *kind = workload_kind_find("TrainJob", NULL);
    struct review_terms terms = terms_of(PRESET, "");
    json_auto_t *manifest = example_of(kind);
    json_auto_t *answer = ask_webhook(&terms, "ml", manifest, NULL);
    assert_contains(json_string_value(json_array_get(field(answer, "response.warnings"), 0)),
                    "gets no defaults");

    know_the_example_runtime();
    json_auto_t *stored = once_stored(&terms, manifest, NULL);
    json_object_set_new(field(stored, "spec.annotations"), MARK_ADDED, json_string("{}"));
    struct workload workload = workload_decode(kind, stored);
    assert_contains(workload.problem, MARK_ADDED);
    workload_free(&workload);
    companions_clear();
    terms_free(&terms);
}

TEST(a_bad_section_is_named_and_spoils_no_other)
{
    static const struct {
        const char *policy;
        const char *preset;
        const char *problem;
    } rows[] = {
        {"maxRuntime: soon", "", "spec.policy.maxRuntime: \"soon\" is not a duration"},
        {"maxRunTime: 1h", "", "Did you mean maxRuntime?"},
        {"allowedPriorityClasses: low", "", "must be a list"},
        {"allowedTolerations: [{value: a}]", "", "allowedTolerations[0]: has no key"},
        {"", "{env: []}", "spec.presets[1]: has no resource"},
        {"", "{resource: r, env: [{value: a}]}", "spec.presets[1].env[0]: has no name"},
        {"", "{resource: r, volumeMounts: [{name: v, mountPath: /v}]}", "one of the preset's"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_auto_t *object = yaml_of("{metadata: {name: default}, spec: {policy: {maxGangSize: 3, "
                                      "%s}, presets: [{resource: good}, %s]}}",
                                      rows[i].policy, rows[i].preset);
        struct queue_config config;
        struct error error;
        assert_false(decode_queue_config(object, &config, &error));
        bool is_policy = *rows[i].policy;
        assert_contains(config.problems[is_policy ? CONFIG_POLICY : CONFIG_PRESETS],
                        rows[i].problem);
        assert_null(config.problems[is_policy ? CONFIG_PRESETS : CONFIG_POLICY]);
        assert_int_equal(config.policy.max_gang_size, 3);
        assert_int_equal(config.presets.count, 1);
        queue_config_free(&config);
    }
}

static json_t *policy_schema(const char *path)
{
    struct error error;
    json_auto_t *documents = yaml_read_file(path, &error);
    const json_t *version = json_array_get(field(json_array_get(documents, 0), "spec.versions"), 0);
    return json_incref(
        field(version, "schema.openAPIV3Schema.properties.spec.properties.policy.properties"));
}

TEST(both_definitions_have_every_rule_alike)
{
    json_auto_t *schema = policy_schema("deploy/jobqueue-crd.yaml");
    assert_same_json("policy", schema, policy_schema("deploy/queueconfig-crd.yaml"));
    assert_int_equal(json_object_size(schema), RULE_COUNT);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        assert_non_null(field(schema, rule_name(rule)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_refuses_what_it_should_and_nothing_else),
        cmocka_unit_test(an_edit_is_refused_only_for_what_it_makes_worse),
        cmocka_unit_test(a_cron_job_is_refused_for_what_its_jobs_would_do),
        cmocka_unit_test(the_child_of_a_queued_workload_cannot_be_edited_past_a_rule),
        cmocka_unit_test(a_preset_adds_only_where_the_user_has_nothing),
        cmocka_unit_test(a_role_that_comes_to_ask_for_a_resource_or_stops_is_filled_anew),
        cmocka_unit_test(every_kind_is_completed_once_and_keeps_that_whatever_the_presets_become),
        cmocka_unit_test(every_kind_is_checked_by_the_pods_that_it_would_have),
        cmocka_unit_test(a_preset_gives_way_to_what_the_spark_operator_mounts),
        cmocka_unit_test(a_train_job_says_when_it_misses_presets_and_notices_a_changed_record),
        cmocka_unit_test(a_bad_section_is_named_and_spoils_no_other),
        cmocka_unit_test(both_definitions_have_every_rule_alike),
    };
    return cmocka_run_group_tests_name("rules", tests, NULL, NULL);
}
