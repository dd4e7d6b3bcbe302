#include "tests/cluster/differential/stage.h"

#include "kube/decode/parts.h"
#include "kube/path.h"
#include "tests/cluster/cluster.h"
#include "tests/cluster/device_api.h"
#include "tests/cluster/differential/claims.h"
#include "tests/testbed/internal.h"
#include "tests/unit/dice.h"

#define SELECTED_NODE "volume.kubernetes.io/selected-node"

enum {
    FEWEST_NODES = 8, /* those that the grammar names */
    SHARED_VOLUMES = 7,
    SOLO_VOLUMES = 3,
    NOMINEES = 4,
    CLAIM_TEMPLATES = 10,
    NAMED_CLAIMS = 2,
    ROAMING_SLICES = 2,
    PERCENT_DEVICE_PROBES = 20,
};

static struct kube_client *admin(void)
{
    return testbed_client(test_bed(), ADMIN);
}

/* The path of an object, or with no name of its collection. The caller frees it. */
static char *path_of(const char *kind, const char *ns, const char *name)
{
    if (text_equal(kind, "CSINode"))
        return kube_path("storage.k8s.io/v1", NULL, "csinodes", name);
    return target_path(TARGET(kind, ns, name));
}

static void on_answer(const struct kube_response *response, void *context)
{
    struct stage *stage = context;
    stage->unanswered--;
    if (!kube_succeeded(response))
        stage->failure = response->error;
}

/* Takes the body. `settle` waits for the answers. */
static void send_to(struct stage *stage, enum kube_verb verb, struct target target, json_t *body)
{
    char *object = path_of(target.kind, target.ns, target.name);
    char *path = xasprintf("%s%s", object, target.suffix ? target.suffix : "");
    struct kube_request request = {
        .verb = verb, .path = path, .body = body, .timeout = 2 * MINUTE, .ignore_reply = true};
    stage->unanswered++;
    kube_send(admin(), &request, on_answer, stage);
    json_decref(body);
    free(path);
    free(object);
}

static void settle(struct stage *stage)
{
    while (stage->unanswered)
        event_base_loop(testbed_loop(test_bed()), EVLOOP_ONCE);
    if (*stage->failure.text)
        fail_now("%s", stage->failure.text);
}

/* Takes an object, or an array of them. */
static void create(struct stage *stage, json_t *made)
{
    for (size_t i = 0; i < json_array_size(made); i++)
        create(stage, json_incref(json_array_get(made, i)));
    if (json_is_object(made))
        send_to(stage, KUBE_CREATE,
                TARGET(field_text(made, "kind"), field_text(made, "metadata.namespace")),
                json_incref(made));
    json_decref(made);
}

static void create_named(struct stage *stage, const char *rule, const char *prefix, unsigned index)
{
    grammar_set(stage->grammar, "name", "%s-%u", prefix, index);
    create(stage, grammar_generate(stage->grammar, rule));
}

static bool chance(struct stage *stage, unsigned percent)
{
    return dice_roll(&stage->grammar->dice, 100) < percent;
}

static bool probe_has_claim(const struct stage *stage, const char *claim)
{
    const json_t *volumes = field(stage->probe, "spec.volumes");
    for (size_t i = 0; claim && i < json_array_size(volumes); i++) {
        if (field_is(json_array_get(volumes, i), "persistentVolumeClaim.claimName", claim))
            return text_starts_with(claim, "waiting-");
    }
    return false;
}

static void note_landing(struct stage *stage, const json_t *object, const char *node)
{
    if (!node)
        return;
    json_array_append_new(stage->changed, json_deep_copy(object));
    stage->landed = xstrdup(node);
    stage->judged = true;
}

static void on_object(const json_t *object, void *context)
{
    struct stage *stage = context;
    const char *name = field_text(object, "metadata.name");
    if (!stage->probe || stage->judged)
        return;
    if (field_is(object, "kind", "PersistentVolume")) {
        if (probe_has_claim(stage, field_text(object, "spec.claimRef.name")))
            note_landing(stage, object, name);
    } else if (field_is(object, "kind", "PersistentVolumeClaim")) {
        if (probe_has_claim(stage, name))
            note_landing(stage, object, object_annotation(object, SELECTED_NODE));
    } else if (field_is(stage->probe, "metadata.name", name)) {
        note_landing(stage, object, field_text(object, "spec.nodeName"));
        const json_t *verdict = find_condition(object, "PodScheduled");
        const char *message = field_text(verdict, "message");
        stage->judged |= field_is(verdict, "reason", "Unschedulable") ||
                         (message && strstr(message, "CEL runtime error"));
    }
}

/* Started for each cluster, so that no event of an earlier one can be taken for a verdict. */
static void start_watches(struct stage *stage)
{
    static const char *const kinds[] = {"Pod", "PersistentVolumeClaim", "PersistentVolume"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char *path = path_of(kinds[i], NULL, NULL);
        struct kube_listener listener = {.put = on_object, .context = stage};
        stage->watches[i] = kube_watch_start(admin(), path, &listener);
        free(path);
    }
}

static void stop_watches(struct stage *stage)
{
    for (size_t i = 0; i < COUNT_OF(stage->watches) && stage->watches[i]; i++)
        kube_watch_stop(stage->watches[i]);
    memset(stage->watches, 0, sizeof stage->watches);
}

static void collect(const json_t *object, void *context)
{
    json_array_append_new(context, json_deep_copy(object));
}

void stage_list(const char *path, json_t *objects)
{
    struct kube_response response =
        kube_list(admin(), path, &(struct kube_listener){.put = collect, .context = objects});
    if (!kube_succeeded(&response) && response.status != 404)
        fail_now("%s: %s", path, response.error.text);
}

static void remove_finalizers(struct stage *stage, const char *kind)
{
    json_t *objects = json_array();
    char *path = path_of(kind, NULL, NULL);
    stage_list(path, objects);
    free(path);
    for (size_t i = 0; i < json_array_size(objects); i++)
        send_to(stage, KUBE_MERGE_PATCH, target_of(kind, json_array_get(objects, i), NULL),
                json_pack("{s{sn}}", "metadata", "finalizers"));
    json_decref(objects);
}

static void clear_devices(struct stage *stage)
{
    static const char *const kinds[] = {"DeviceClass", "ResourceSlice", "ResourceClaim",
                                        "ResourceClaimTemplate"};
    remove_finalizers(stage, "ResourceClaim");
    settle(stage);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        send_to(stage, KUBE_DELETE, TARGET(kinds[i], stage->spaces[0]), delete_at_once());
}

static void clear(struct stage *stage)
{
    static const char *const kinds[] = {"Node", "CSINode", "StorageClass", "PersistentVolume",
                                        "PersistentVolumeClaim"};
    stop_watches(stage);
    kill_component(SCHEDULER);
    if (stage->has_devices)
        clear_devices(stage);
    remove_finalizers(stage, "PersistentVolume");
    remove_finalizers(stage, "PersistentVolumeClaim");
    settle(stage);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        send_to(stage, KUBE_DELETE, TARGET(kinds[i], stage->spaces[0]), delete_at_once());
    for (size_t i = 0; i < COUNT_OF(stage->spaces); i++)
        send_to(stage, KUBE_DELETE, TARGET("Pod", stage->spaces[i]), delete_at_once());
    settle(stage);
}

static void build_nodes(struct stage *stage)
{
    unsigned nodes = FEWEST_NODES + dice_roll(&stage->grammar->dice, 5);
    for (unsigned i = 0; i < nodes; i++) {
        create_named(stage, "node", "node", i);
        if (chance(stage, 90))
            create_named(stage, "csi_node", "node", i);
        if (stage->has_devices && chance(stage, 70))
            create_named(stage, "node_slices", "node", i);
        if (!chance(stage, 50))
            continue;
        create_named(stage, "local_volume", "node", i);
        settle(stage);
        char *name = xasprintf("node-%u", i);
        send_to(stage, KUBE_MERGE_PATCH, TARGET("PersistentVolume", NULL, name, "/status"),
                manifest_parse("{status: {phase: Available}}"));
        free(name);
    }
}

static void build_storage(struct stage *stage)
{
    create(stage, grammar_generate(stage->grammar, "storage_classes"));
    for (unsigned i = 0; i < SHARED_VOLUMES; i++)
        create_named(stage, "shared_volume", "shared", i);
    for (unsigned i = 0; i < SOLO_VOLUMES; i++)
        create_named(stage, "solo_volume", "solo", i);
    for (unsigned i = 0; i < stage->waiting_claims; i++)
        create_named(stage, "waiting_claim", "waiting", i);
}

static void build_devices(struct stage *stage)
{
    create(stage, grammar_generate(stage->grammar, "device_classes"));
    for (unsigned i = 0; i < ROAMING_SLICES; i++)
        create_named(stage, "roaming_slice", "roaming", i);
    for (unsigned i = 0; i < CLAIM_TEMPLATES; i++)
        create_named(stage, "claim_template", "template", i);
    for (unsigned i = 0; i < NAMED_CLAIMS; i++)
        create_named(stage, "named_claim", "named", i);
}

/* Some have ended, and some are being deleted, which without a kubelet lasts for good. */
static void build_residents(struct stage *stage)
{
    unsigned residents = dice_roll(&stage->grammar->dice, 16);
    grammar_set(stage->grammar, "label_demanded", "%s", "");
    for (unsigned i = 0; i < residents; i++) {
        grammar_set(stage->grammar, "name", "resident-%u", i);
        json_t *pod = grammar_generate(stage->grammar, "resident");
        create(stage, json_incref(pod));
        if (chance(stage, 30)) {
            settle(stage);
            if (chance(stage, 60))
                send_to(stage, KUBE_DELETE, target_of("Pod", pod, NULL), NULL);
            else
                send_to(stage, KUBE_MERGE_PATCH, target_of("Pod", pod, "/status"),
                        grammar_generate(stage->grammar, "ending"));
        }
        json_decref(pod);
    }
}

/* A scheduler that starts ignores the nominations of gated pods, so it must be seen to run first.
 */
static void start_scheduler(struct stage *stage)
{
    MUST(scheduler_launch(test_bed(), &error));
    start_watches(stage);
    json_t *pod = manifest_pod(&(struct work_plan){
        .name = "barrier", .ns = stage->spaces[0], .pod_spec = "{nodeSelector: {disk: none}}"});
    stage_schedule(stage, pod, NULL);
    require(!stage->landed);
    json_decref(pod);
}

static void nominate_bystanders(struct stage *stage)
{
    for (unsigned i = 0; i < NOMINEES; i++) {
        grammar_set(stage->grammar, "name", "nominee-%u", i);
        json_t *pod = grammar_generate(stage->grammar, "nominee");
        create(stage, json_incref(pod));
        settle(stage);
        send_to(stage, KUBE_MERGE_PATCH, target_of("Pod", pod, "/status"),
                grammar_generate(stage->grammar, "nomination"));
        json_decref(pod);
    }
    settle(stage);
}

void stage_build(struct stage *stage, unsigned probes)
{
    clear(stage);
    bool has_nominees = chance(stage, 70);
    grammar_set(stage->grammar, "wide_selector", has_nominees ? "$app_selector" : "$any_selector");
    stage->waiting_claims = probes / 7 + 1;
    stage->waiting_claims_used = 0;
    for (size_t i = 0; i < COUNT_OF(stage->spaces); i++)
        send_to(stage, KUBE_MERGE_PATCH, TARGET("Namespace", NULL, stage->spaces[i]),
                grammar_generate(stage->grammar, "namespace_labels"));
    build_storage(stage);
    build_nodes(stage);
    build_residents(stage);
    settle(stage);
    if (stage->has_devices)
        build_devices(stage);
    settle(stage);
    start_scheduler(stage);
    if (has_nominees)
        nominate_bystanders(stage);
}

json_t *stage_draw_probe(struct stage *stage, unsigned number)
{
    struct grammar *grammar = stage->grammar;
    bool has_spare = stage->waiting_claims_used < stage->waiting_claims;
    grammar_set(grammar, "name", "probe-%u", number);
    grammar_set(grammar, "label_demanded", "$some_label");
    grammar_set(grammar, "index", "%u", stage->waiting_claims_used);
    grammar_set(grammar, "waiting_volume", "%s", has_spare ? "$a_waiting_volume" : "");
    bool asks_for_devices = stage->has_devices && chance(stage, PERCENT_DEVICE_PROBES);
    json_t *pod = grammar_generate(grammar, asks_for_devices ? "device_probe" : "probe");
    const json_t *volumes = field(pod, "spec.volumes");
    for (size_t i = 0; i < json_array_size(volumes); i++)
        stage->waiting_claims_used += field_is(json_array_get(volumes, i), "name", "waiting");
    return pod;
}

static json_t *answer_to(enum kube_verb verb, struct target target, json_t *body)
{
    struct kube_response response = session_call(admin(), verb, target, body);
    if (!kube_succeeded(&response))
        fail_now("%s", response.error.text);
    return response.body;
}

json_t *stage_as_job(const json_t *pod)
{
    json_t *job = json_pack("{s{ss} s{s{s{sO} sO}}}", "metadata", "name",
                            field_text(pod, "metadata.name"), "spec", "template", "metadata",
                            "labels", field(pod, "metadata.labels"), "spec", field(pod, "spec"));
    const char *ns = field_text(pod, "metadata.namespace");
    return answer_to(KUBE_CREATE, TARGET("Job", ns, NULL, "?dryRun=All"), job);
}

static void await_verdict(struct stage *stage)
{
    duration_t deadline = clock_monotonic() + 2 * MINUTE;
    while (!stage->judged) {
        if (clock_monotonic() > deadline)
            fail_now("the scheduler gave no verdict on %s", pod_name(stage->probe));
        event_base_loop(testbed_loop(test_bed()), EVLOOP_ONCE);
    }
    stage->probe = NULL;
}

void stage_schedule(struct stage *stage, json_t *pod, const char *node)
{
    stage->probe = pod;
    stage->judged = false;
    replace_string(&stage->landed, NULL);
    json_array_clear(stage->changed);
    if (node)
        manifest_merge(pod, "{spec: {schedulingGates: [{name: " MUSTER_GATE "}]}}");
    const char *ns = field_text(pod, "metadata.namespace");
    json_t *stored = answer_to(KUBE_CREATE, TARGET("Pod", ns), json_incref(pod));
    claims_make_for(stored);
    if (node) {
        send_to(stage, KUBE_MERGE_PATCH, target_of("Pod", pod, "/status"),
                json_pack("{s{ss}}", "status", "nominatedNodeName", node));
        settle(stage);
        send_to(stage, KUBE_MERGE_PATCH, target_of("Pod", pod, NULL),
                json_pack("{s{sn}}", "spec", "schedulingGates"));
        settle(stage);
    }
    await_verdict(stage);
    if (!stage->landed) {
        send_to(stage, KUBE_DELETE, target_of("Pod", pod, NULL), delete_at_once());
        settle(stage);
    } else if (!field_is(json_array_get(stage->changed, 0), "kind", "Pod")) {
        /* The scheduler counts it on that node for as long as it waits for the volume. */
        json_object_del(field(stored, "spec"), "schedulingGates");
        json_object_set_new(field(stored, "spec"), "nodeName", json_string(stage->landed));
        json_array_append(stage->changed, stored);
    }
    if (stage->landed)
        claims_list_of(stored, stage->changed);
    json_decref(stored);
}

void stage_open(struct stage *stage, struct grammar *grammar)
{
    static const char *const rules[] = {"ns0", "ns1", "ns2"};
    *stage = (struct stage){.grammar = grammar, .changed = json_array()};
    for (size_t i = 0; i < COUNT_OF(stage->spaces); i++) {
        stage->spaces[i] = make_namespace("stage", ADMIN);
        grammar_set(grammar, rules[i], "%s", stage->spaces[i]);
    }
    stage->has_devices = serves_devices();
    kill_component(CONTROLLER_MANAGER);
    kill_component(KUBELET);
    create(stage, grammar_generate(grammar, "runtime_class"));
}

void stage_close(struct stage *stage)
{
    clear(stage);
    MUST(scheduler_launch(test_bed(), &error));
    free(stage->landed);
    json_decref(stage->changed);
}
