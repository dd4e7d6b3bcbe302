#include "tests/scenarios/disturbances.h"

#include "kube/names.h"
#include "kube/yaml.h"

#define NODES 4
#define MAX_JOBS 10
#define NAMESPACES "default", "other", "third"
#define PICK(run, ...)                                                                             \
    ((const char *const[]){__VA_ARGS__})[below(run, (int)COUNT_OF(((const char *[]){__VA_ARGS__})))]

static const char *const pausable[] = {"jobs", "job-status", "quotas", "scheduler",    "kubelet",
                                       "Node", "Job",        "Pod",    "ResourceQuota"};
static const char *const laggards[] = {"Node",   "Job",     "Pod",     "ResourceQuota",
                                       "writes", "replies", "creation"};

/* A linear congruential generator, so that a seed means the same with every C library. */
static int below(struct random_run *run, int limit)
{
    run->random = run->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((run->random >> 33) % (uint64_t)limit);
}

static void step(struct random_run *run, const char *format, ...) PRINTF_LIKE(2, 3);

static void step(struct random_run *run, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    struct error error;
    json_auto_t *documents = yaml_read_text(text_string(&text), text.length, &error);
    if (!documents)
        world_fail(run->play.world, "%s: %s", text_string(&text), error.text);
    text_free(&text);
    play_step(&run->play, json_array_get(documents, 0));
}

/* NULL if there is none. */
static const json_t *any(struct random_run *run, enum object_kind kind,
                         bool (*suits)(const json_t *))
{
    const json_t *chosen = NULL;
    int count = 0;
    EACH_OBJECT (object, &run->play.world->objects, kind) {
        if ((!suits || suits(object)) && below(run, ++count) == 0)
            chosen = object;
    }
    return chosen;
}

static bool is_unfinished(const json_t *job)
{
    return !job_json_outcome(job);
}

static bool is_running(const json_t *pod)
{
    return field_is(pod, "status.phase", "Running");
}

static void add_sharing_words(struct random_run *run, struct text *words)
{
    const char *ns = PICK(run, NAMESPACES);
    text_printf(words, ", ns: %s", ns);
    text_add(words, PICK(run, "", ", runtime: 10s", ", runtime: 40s", ", runtime: 3m"));
    text_add(words, PICK(run, "", "", ", preemptible: true", ", preemptible: false"));
    text_add(words, PICK(run, "", "", ", min-members: 1", ", min-members: 2"));
}

static bool has_room_for_a_job(struct random_run *run)
{
    EACH_OBJECT (job, &run->play.world->objects, KIND_JOB) {
        if (job_json_outcome(job) && below(run, 2))
            step(run, "delete: {job: %s}", name_of(job));
    }
    return json_object_size(run->play.world->objects.by_name[KIND_JOB]) < MAX_JOBS;
}

static void submit(struct random_run *run)
{
    if (!has_room_for_a_job(run))
        return;
    struct text words = {0};
    int width = 1 + below(run, 4);
    text_printf(&words, "parallelism: %d, completions: %d", width, 1 + below(run, 2 * width));
    if (run->shares)
        add_sharing_words(run, &words);
    else
        text_printf(&words, ", ns: %s", PICK(run, "default", "other"));
    text_printf(&words, ", gpu: %s", PICK(run, "0", "1", "1", "2", "2", "4"));
    text_printf(&words, ", cpu: %s", PICK(run, "500m", "1", "3"));
    text_printf(&words, ", run: %s", PICK(run, "1s", "10s", "40s", "3m"));
    text_printf(&words, ", retries: %s", PICK(run, "0", "6", "6"));
    text_printf(&words, ", grace: %s", PICK(run, "0", "2", "30"));
    text_add(&words, PICK(run, "", "", ", mode: Indexed", ", exits-well: true", ", pull: 5s"));
    text_add(&words, PICK(run, "", "", "", ", priority: high", ", selector: {pool: x}"));
    step(run, "job: {name: j%d, %s}", ++run->names, text_string(&words));
    text_free(&words);
}

static void edit_job(struct random_run *run)
{
    const json_t *job = any(run, KIND_JOB, is_unfinished);
    if (job)
        step(run, "job: {name: %s, %s}", name_of(job),
             PICK(run, "hold: true", "hold: false", "suspend: true", "suspend: false",
                  "suspend: false", "parallelism: 0", "parallelism: 1", "parallelism: 3",
                  "parallelism: 5", "priority-class: high", "priority-class: null",
                  "labels: {edited: true}", "suspend: false, bypass-webhook: true"));
}

static void delete_job(struct random_run *run)
{
    const json_t *job = any(run, KIND_JOB, NULL);
    if (job)
        step(run, "delete: {job: %s}", name_of(job));
}

static void end_pod(struct random_run *run)
{
    const json_t *pod = any(run, KIND_POD, is_running);
    if (pod)
        step(run, "%s: %s", PICK(run, "succeed", "succeed", "fail"), name_of(pod));
}

static void delete_pod(struct random_run *run)
{
    const json_t *pod = any(run, KIND_POD, NULL);
    if (pod)
        step(run, "delete: {pod: %s}", name_of(pod));
}

static void add_ordinary_pod(struct random_run *run)
{
    const char *size = PICK(run, "gpu: 1", "gpu: 2", "gpu: 4", "cpu: 4");
    const char *length = PICK(run, "2s", "15s", "1m");
    step(run, "pod: {name: p%d, ns: services, %s, run: %s%s}", ++run->names, size, length,
         PICK(run, "", ", priority: high"));
}

static void change_node(struct random_run *run)
{
    const json_t *node = any(run, KIND_NODE, NULL);
    int choice = below(run, 6);
    if (!node || choice < 3)
        step(run, "node: {name: n%d, gpu: 4, cpu: 8, cordoned: false, taints: [], ready: 'True'}",
             1 + below(run, NODES));
    else if (choice == 3)
        step(run, "delete: {node: %s}", name_of(node));
    else
        step(run, "node: {name: %s, %s}", name_of(node),
             PICK(run, "cordoned: true", "ready: 'False'", "gpu: 2", "gpu: 8", "labels: {pool: x}",
                  "taints: [{key: repair, effect: NoSchedule}]"));
}

static void change_quota(struct random_run *run)
{
    step(run, "quota: {name: team, gpu: %d}", 2 + below(run, 12));
}

#define POOL(terms) ("pools: [{name: x, nodeSelector: {pool: x}, " terms "}]")
#define BUDGET(action)                                                                             \
    ("budgets: [{period: day, hours: {nvidia.com/gpu: 100m}, whenSpent: " action "}]")

static void change_queue(struct random_run *run)
{
    const char *ns = PICK(run, NAMESPACES);
    step(run, "queue: {name: %s, %s}", ns,
         PICK(run, "guarantee: 4", "guarantee: 8", "guarantee: 50%", "guarantee: null", "limit: 6",
              "limit: 75%", "limit: null", "weight: 3", "ordering: Strict",
              "ordering: ShortestFirst", "ordering: null", "maxRunning: 2", "maxRunning: null",
              "paused: true", "paused: null", "paused: null", POOL("limit: {nvidia.com/gpu: 2}"),
              POOL("guarantee: {nvidia.com/gpu: 4}"), "pools: null", BUDGET("Wait"),
              BUDGET("Borrow"), "budgets: null"));
}

static void announce_maintenance(struct random_run *run)
{
    const json_t *node = any(run, KIND_NODE, NULL);
    instant_t start = run->play.world->now + below(run, 90) * SECOND;
    if (node)
        step(run, "node: {name: %s, maintenance: '%s/1m'}", name_of(node),
             instant_format(start).text);
}

static void protect_job(struct random_run *run)
{
    const json_t *job = any(run, KIND_JOB, is_unfinished);
    if (job)
        step(run, "pdb: {name: %s, ns: %s, job: %s, allows: %d}", namespace_of(job),
             namespace_of(job), name_of(job), below(run, 2));
}

static void change_sharing(struct random_run *run)
{
    int choice = run->shares ? below(run, 10) : -1;
    if (choice == 0)
        announce_maintenance(run);
    else if (choice == 1)
        protect_job(run);
    else if (choice > 1)
        change_queue(run);
}

static void change_gates(struct random_run *run)
{
    const json_t *pod = any(run, KIND_POD, pod_json_is_active);
    if (pod && pod_json_owner(pod))
        step(run, "lift-gates: %s", field_text(pod_json_owner(pod), "name"));
    step(run, "inject: {%s%s}", run->sidecar, PICK(run, "", "", "", "gate: example.com/data"));
}

static void add_fault(struct random_run *run)
{
    const char *write = write_kind_names[below(run, WRITE_INQUIRE + 1)];
    const char *mishap = mishap_names[1 + below(run, MISHAP_COUNT - 1)];
    step(run, "fault: {write: %s, does: %s, times: %d}", write, mishap, 1 + below(run, 2));
}

static void add_lag(struct random_run *run)
{
    const char *part = laggards[below(run, (int)COUNT_OF(laggards))];
    step(run, "lag: {%s: %s}", part, PICK(run, "none", "10ms", "300ms", "3s"));
}

static void pause_part(struct random_run *run)
{
    step(run, "pause: %s", pausable[below(run, (int)COUNT_OF(pausable))]);
}

static void upset_muster(struct random_run *run)
{
    step(run, "muster: %s",
         PICK(run, "[stop, start]", "stand-by", "[stop, start]", "[stop, lose-database, start]",
              "stop", "disconnect"));
}

static void recover(struct random_run *run)
{
    const struct muster_daemon *daemon = &run->play.world->daemon;
    struct text parts = {0};
    for (size_t i = 0; i < COUNT_OF(pausable); i++)
        text_printf(&parts, "%s%s", i ? ", " : "", pausable[i]);
    step(run, "{unpause: [%s], fault: none}", text_string(&parts));
    text_free(&parts);
    if (!daemon->engine || daemon->disconnected)
        step(run, "muster: %s", daemon->engine ? "reconnect" : "start");
}

void disturbances_set_up(struct random_run *run)
{
    step(run,
         "{node: [{name: 'n', count: %d, gpu: 4, cpu: 8}, {name: n1, labels: {pool: x}}],"
         " priority-class: {name: high, value: 100}, quota: {name: team, gpu: 8}}",
         NODES);
    run->sidecar = PICK(run, "", "", "", "sidecar: {cpu: 1500m}, ");
    step(run, "{inject: {%s}, wait: none}", run->sidecar);
    if (run->is_contest && below(run, 2))
        step(run, "queue: [{name: other, guarantee: 6}, {name: third, guarantee: 6}]");
}

static void forecast(struct random_run *run)
{
    if (run->play.world->daemon.deciding)
        muster_forecast(run->play.world);
}

void disturbances_next(struct random_run *run)
{
    static const struct {
        int weights[2]; /* as a rule, and in a contest */
        void (*happen)(struct random_run *run);
    } events[] = {
        {{22, 60}, submit},     {{12, 3}, edit_job},    {{3, 3}, delete_job},
        {{8, 0}, end_pod},      {{4, 0}, delete_pod},   {{10, 2}, add_ordinary_pod},
        {{7, 1}, change_node},  {{3, 0}, change_quota}, {{3, 0}, change_gates},
        {{6, 0}, add_fault},    {{4, 0}, add_lag},      {{4, 0}, pause_part},
        {{5, 1}, upset_muster}, {{12, 8}, recover},     {{10, 10}, change_sharing},
        {{2, 4}, forecast},
    };
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        total += events[i].weights[run->is_contest];
    size_t chosen = 0;
    for (int left = below(run, total); left >= events[chosen].weights[run->is_contest]; chosen++)
        left -= events[chosen].weights[run->is_contest];
    events[chosen].happen(run);
    if (below(run, 2))
        step(run, "rounds: %d", below(run, 4));
    else
        step(run, "wait: %s", PICK(run, "none", "100ms", "1s", "1s", "5s", "25s"));
}

void arrivals_set_up(struct random_run *run)
{
    step(run, "node: {name: 'n', count: %d, gpu: 4}", NODES);
    step(run, "queue: {name: default, ordering: %s}", PICK(run, "Backfill", "ShortestFirst"));
    run->shares = below(run, 2);
}

void arrivals_next(struct random_run *run)
{
    if (has_room_for_a_job(run)) {
        const char *ns = run->shares ? PICK(run, NAMESPACES) : "default";
        int pods = 1 + below(run, NODES), gpus = 1 + below(run, 4), minutes = 1 + below(run, 30);
        step(run, "job: {name: j%d, ns: %s, pods: %d, gpu: %d, takes: %dm}", ++run->names, ns, pods,
             gpus, minutes);
    }
    step(run, "wait: %s", PICK(run, "none", "1m", "3m", "10m"));
}

void disturbances_end(struct random_run *run)
{
    const struct object_store *objects = &run->play.world->objects;
    recover(run);
    for (size_t i = 0; i < COUNT_OF(laggards); i++)
        step(run, "lag: {%s: none}", laggards[i]);
    step(run, "{inject: {%s}, wait: none}", run->sidecar);
    EACH_OBJECT (queue, objects, KIND_JOB_QUEUE)
        step(run, "queue: {name: %s, paused: null, budgets: null}", name_of(queue));
    EACH_OBJECT (pod, objects, KIND_POD) {
        if (!pod_json_owner(pod))
            step(run, "delete: {pod: %s}", name_of(pod));
        else if (json_array_size(field(pod, "spec.schedulingGates")) > 0)
            step(run, "lift-gates: %s", name_of(pod));
    }
    EACH_OBJECT (job, objects, KIND_JOB) {
        if (job_json_outcome(job))
            continue;
        step(run, "{job: {name: %s, hold: true}, wait: none}", name_of(job));
        step(run, "job: {name: %s, hold: false%s%s}", name_of(job),
             text_equal(object_annotation(job, STAMP_STATE), "Held") ? ", suspend: false" : "",
             field_integer(job, "spec.parallelism", 1) == 0 ? ", parallelism: 1" : "");
    }
}
