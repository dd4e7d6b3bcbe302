#include "tests/bench/engine/traffic.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/unit/dice.h"

#define BEGINNING (20000 * DAY)
#define UID_FORMAT "%08x-0000-4000-8000-%012x"

enum {
    GANG_PODS_PER_NODE = 3,
    A_JOB = 0xffff
};

struct job {
    instant_t submitted;
    instant_t admitted;
    instant_t claimed;
    duration_t runtime; /* as declared */
    uint32_t *nodes;    /* by rank, once a pod has been nominated */
    uint32_t team;
    uint32_t version;
    uint32_t evictions;
    uint8_t kind;
    uint8_t urgency;
    uint8_t state;
    bool is_over;
};

struct ending {
    instant_t at;
    instant_t admitted; /* it does not count if the job has been taken back since */
    uint32_t job;
};

duration_t processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * SECOND + now.tv_nsec / 1000;
}

static void step(struct traffic *traffic)
{
    uint64_t passes = engine_counters(traffic->engine)->passes;
    duration_t began = processor_time();
    struct effects effects = engine_step(traffic->engine, traffic->now);
    duration_t took = processor_time() - began;
    struct durations *times = engine_counters(traffic->engine)->passes == passes
                                  ? &traffic->other_steps
                                  : &traffic->passes;
    ARRAY_PUSH(times, took);
    ARRAY_EACH (write, &effects.writes)
        ARRAY_PUSH(&traffic->writes, *write);
    effects.writes.count = 0;
    effects_free(&effects);
}

/* While the empty cluster fills, events come faster than steps. */
static void after_event(struct traffic *traffic)
{
    traffic->events++;
    if (traffic->now > BEGINNING)
        step(traffic);
}

static const struct gang_kind *kind_of(const struct traffic *traffic, uint32_t id)
{
    const struct job *job = &traffic->jobs.items[id];
    return &traffic->estate.teams.items[job->team].kinds[job->kind];
}

static uint32_t count_pods(const struct gang_kind *kind)
{
    return kind->members + (kind->launcher[0] != NULL);
}

static void add_role(struct workload *workload, const char *name, struct pod_spec *spec,
                     uint32_t width)
{
    struct role_info role = {.name = xstrdup(name),
                             .spec = pod_spec_retain(spec),
                             .width = width,
                             .completions = width,
                             .counts_down = true};
    labels_set(&role.labels, "app", name ? name : "train");
    labels_set(&role.labels, "batch.kubernetes.io/job-name", workload->name);
    labels_set(&role.labels, "batch.kubernetes.io/controller-uid", workload->uid);
    ARRAY_PUSH(&workload->roles, role);
}

static void put_job(struct traffic *traffic, uint32_t id)
{
    struct job *job = &traffic->jobs.items[id];
    const struct gang_kind *kind = kind_of(traffic, id);
    struct workload workload = {.uid = xasprintf(UID_FORMAT, id, A_JOB),
                                .ns = xstrdup(traffic->estate.teams.items[job->team].name),
                                .name = xasprintf("experiment-%u", id),
                                .kind = "Job",
                                .api_version = "batch/v1",
                                .version = xasprintf("%u", ++job->version),
                                .submitted = job->submitted,
                                .submitter = xasprintf("researcher-%u@example.com", id % 5),
                                .admitted = job->admitted,
                                .claimed = job->claimed,
                                .stamped_state = (enum gang_state)job->state,
                                .evictions = job->evictions,
                                .suspended = !job->admitted,
                                .outcome = job->is_over ? OUTCOME_SUCCEEDED : OUTCOME_NONE,
                                .options.runtime = job->runtime};
    if (kind->needs_one_rack)
        rare_options_edit(&workload.options)->topology.required = xstrdup("example.com/rack");
    for (size_t i = 0; kind->names_models && i < 2; i++)
        strings_add(&rare_options_edit(&workload.options)->gpus.models, i ? "A100" : "H100");
    add_role(&workload, NULL, kind->workers[job->urgency], kind->members);
    if (kind->launcher[0])
        add_role(&workload, "launcher", kind->launcher[job->urgency], 1);
    engine_put_workload(traffic->engine, &workload);
}

static struct pod_info describe_pod(const struct traffic *traffic, uint32_t id, uint32_t rank)
{
    const struct job *job = &traffic->jobs.items[id];
    const struct gang_kind *kind = kind_of(traffic, id);
    bool is_launcher = rank == kind->members;
    struct pod_info pod = {
        .uid = xasprintf(UID_FORMAT, id, rank),
        .ns = xstrdup(traffic->estate.teams.items[job->team].name),
        .name = xasprintf("experiment-%u-%u-abcde", id, rank),
        .owner = xasprintf(UID_FORMAT, id, A_JOB),
        .role = is_launcher ? xstrdup("launcher") : NULL,
        .rank = is_launcher ? 0 : (int32_t)rank,
        .spec = pod_spec_retain((is_launcher ? kind->launcher : kind->workers)[job->urgency]),
        .gated = true};
    labels_set(&pod.labels, "app", is_launcher ? "launcher" : "train");
    labels_set(&pod.labels, "batch.kubernetes.io/controller-uid", pod.owner);
    return pod;
}

static void charge(struct traffic *traffic, uint32_t id, int sign)
{
    struct team *team = &traffic->estate.teams.items[traffic->jobs.items[id].team];
    const struct gang_kind *kind = kind_of(traffic, id);
    int64_t gpus = (int64_t)sign * kind->gpus * kind->members;
    traffic->gpus_in_use = (uint64_t)((int64_t)traffic->gpus_in_use + gpus);
    team->gpus_charged = (uint32_t)(team->gpus_charged + gpus);
    if (!team->has_quota)
        return;
    estate_put_quota(traffic->engine, team);
    after_event(traffic);
}

/* It takes from 30 to 100 % of what it said. */
static void schedule_end(struct traffic *traffic, uint32_t id)
{
    const struct job *job = &traffic->jobs.items[id];
    duration_t longest = job->runtime ? job->runtime : 4 * HOUR;
    struct ending ending = {traffic->now +
                                longest / 10000 * (3000 + dice_roll(&traffic->dice, 7000)),
                            job->admitted, id};
    size_t place = traffic->endings.count;
    while (place && traffic->endings.items[place - 1].at < ending.at)
        place--;
    ARRAY_INSERT(&traffic->endings, place, ending);
}

static void create_pods(struct traffic *traffic, uint32_t id)
{
    for (uint32_t rank = 0; rank < count_pods(kind_of(traffic, id)); rank++) {
        struct pod_info pod = describe_pod(traffic, id, rank);
        engine_put_pod(traffic->engine, &pod);
        after_event(traffic);
    }
    charge(traffic, id, +1);
    schedule_end(traffic, id);
}

static void remove_pods(struct traffic *traffic, uint32_t id)
{
    for (uint32_t rank = 0; rank < count_pods(kind_of(traffic, id)); rank++) {
        struct name uid;
        snprintf(uid.text, sizeof uid.text, UID_FORMAT, id, rank);
        engine_remove_pod(traffic->engine, uid.text);
        after_event(traffic);
    }
    charge(traffic, id, -1);
}

static void write_job(struct traffic *traffic, const struct write *write, uint32_t id)
{
    struct job *job = &traffic->jobs.items[id];
    bool was_running = job->admitted != 0;
    if (write->kind == WRITE_RESUME || write->kind == WRITE_SUSPEND)
        job->admitted = write->kind == WRITE_RESUME ? write->admitted : 0;
    if (write->kind != WRITE_MEMO)
        job->state = (uint8_t)write->state;
    job->evictions = write->memo.evictions;
    job->claimed = write->memo.claimed;
    put_job(traffic, id);
    after_event(traffic);
    if (!was_running && job->admitted)
        create_pods(traffic, id);
    else if (was_running && !job->admitted)
        remove_pods(traffic, id);
}

/* A pod binds and starts as its gate comes off. Its nomination is the last one that was asked for.
 */
static void write_pod(struct traffic *traffic, const struct write *write, uint32_t id,
                      uint32_t rank)
{
    struct pod_info pod = describe_pod(traffic, id, rank);
    struct job *job = &traffic->jobs.items[id];
    if (!job->nodes)
        job->nodes = xcalloc(count_pods(kind_of(traffic, id)), sizeof *job->nodes);
    if (write->kind == WRITE_NOMINATE && write->node)
        job->nodes[rank] = (uint32_t)strtoul(write->node + sizeof "gpu-node", NULL, 10);
    if (write->kind == WRITE_UNGATE || write->node)
        pod.nominated_node = xstrdup(estate_node_name(job->nodes[rank]).text);
    if (write->kind == WRITE_UNGATE) {
        pod.node = xstrdup(pod.nominated_node);
        pod.gated = false;
        pod.progress = POD_STARTED;
    }
    engine_put_pod(traffic->engine, &pod);
    after_event(traffic);
}

static void apply(struct traffic *traffic, const struct write *write)
{
    uint32_t id = (uint32_t)strtoul(write->uid, NULL, 16);
    uint32_t rank = (uint32_t)strtoul(write->uid + sizeof "00000000-0000-4000-8000", NULL, 16);
    const struct job *job = &traffic->jobs.items[id];
    bool applies =
        !job->is_over &&
        (rank == A_JOB ? strtoul(write->version, NULL, 10) == job->version : job->admitted != 0);
    engine_write_finished(traffic->engine, write, applies ? WRITE_DONE : WRITE_OUTDATED, NULL);
    if (applies && rank == A_JOB)
        write_job(traffic, write, id);
    else if (applies)
        write_pod(traffic, write, id, rank);
    else
        after_event(traffic);
}

static void apply_writes(struct traffic *traffic)
{
    for (size_t i = 0; i < traffic->writes.count; i++) {
        struct write write = traffic->writes.items[i];
        apply(traffic, &write);
        write_free(&write);
    }
    traffic->writes.count = 0;
}

/* One in ten has no run time. */
static void submit(struct traffic *traffic, uint32_t team, enum urgency urgency)
{
    static const duration_t runtimes[] = {0,    10 * MINUTE, 20 * MINUTE, 30 * MINUTE, HOUR,
                                          HOUR, 2 * HOUR,    4 * HOUR,    8 * HOUR,    DAY};
    struct job job = {.submitted = traffic->now - SECOND + (duration_t)traffic->jobs.count,
                      .runtime = runtimes[dice_roll(&traffic->dice, COUNT_OF(runtimes))],
                      .team = team,
                      .urgency = (uint8_t)urgency};
    job.kind = (uint8_t)dice_roll(&traffic->dice, KINDS_PER_TEAM);
    ARRAY_PUSH(&traffic->jobs, job);
    put_job(traffic, (uint32_t)traffic->jobs.count - 1);
}

/* Its team submits another, which one time in ten is urgent. */
static void end_job(struct traffic *traffic, struct ending ending)
{
    struct job *job = &traffic->jobs.items[ending.job];
    uint32_t team = job->team;
    if (job->admitted != ending.admitted)
        return;
    job->is_over = true;
    free(job->nodes);
    put_job(traffic, ending.job);
    after_event(traffic);
    remove_pods(traffic, ending.job);
    uint32_t roll = dice_roll(&traffic->dice, 10);
    submit(traffic, team, roll == 0 ? URGENCY_HIGH : roll < 3 ? URGENCY_LOW : URGENCY_USUAL);
    after_event(traffic);
}

static void add_service(struct traffic *traffic)
{
    uint32_t number = traffic->services++;
    struct pod_info pod = {.uid = xasprintf(UID_FORMAT, number, A_JOB + 1),
                           .ns = xasprintf("services-%u", number % SERVICE_NAMESPACES),
                           .name = xasprintf("service-5d8f7c9b6-%05x", number),
                           .rank = -1,
                           .spec = pod_spec_retain(traffic->estate.service),
                           .node = xstrdup(estate_node_name(number % traffic->estate.nodes).text),
                           .progress = POD_STARTED};
    labels_set(&pod.labels, "app.kubernetes.io/name", "service");
    labels_set(&pod.labels, "pod-template-hash", "5d8f7c9b6");
    engine_put_pod(traffic->engine, &pod);
}

/* An unqueued pod is replaced, and each hundredth time another node is cordoned. */
static void disturb(struct traffic *traffic)
{
    struct name uid;
    snprintf(uid.text, sizeof uid.text, UID_FORMAT, traffic->first_service++, A_JOB + 1);
    engine_remove_pod(traffic->engine, uid.text);
    after_event(traffic);
    add_service(traffic);
    after_event(traffic);
    traffic->next_disturbance += 5000 * SECOND / traffic->estate.nodes;
    if (traffic->first_service % 100)
        return;
    estate_put_node(traffic->engine, traffic->cordoned, false);
    after_event(traffic);
    traffic->cordoned = dice_roll(&traffic->dice, traffic->estate.nodes);
    estate_put_node(traffic->engine, traffic->cordoned, true);
    after_event(traffic);
}

void traffic_run(struct traffic *traffic, duration_t length)
{
    for (instant_t end = traffic->now + length; traffic->now < end;) {
        apply_writes(traffic);
        const struct ending *ending =
            traffic->endings.count ? &traffic->endings.items[traffic->endings.count - 1] : NULL;
        instant_t due = engine_next_step(traffic->engine);
        instant_t next = MIN_OF(MIN_OF(due, traffic->next_disturbance), ending ? ending->at : end);
        traffic->now = MAX_OF(traffic->now, next);
        if (next == due)
            step(traffic);
        else if (next == traffic->next_disturbance)
            disturb(traffic);
        else if (ending)
            end_job(traffic, traffic->endings.items[--traffic->endings.count]);
    }
}

void traffic_begin(struct traffic *traffic, uint32_t nodes)
{
    struct engine_config config = engine_default_config();
    *traffic = (struct traffic){.engine = engine_create(&config),
                                .dice = 1,
                                .now = BEGINNING,
                                .next_disturbance = BEGINNING + SECOND};
    traffic->estate = estate_create(traffic->engine, nodes, &traffic->dice);
    while (traffic->services < nodes * (PODS_PER_NODE - GANG_PODS_PER_NODE))
        add_service(traffic);
    size_t teams = traffic->estate.teams.count;
    while (traffic->jobs.count < teams * WAITING_PER_TEAM + nodes)
        submit(traffic, (uint32_t)(traffic->jobs.count % teams),
               dice_roll(&traffic->dice, 4) ? URGENCY_USUAL : URGENCY_LOW);
    engine_resume(traffic->engine, traffic->now);
    traffic_run(traffic, SECOND);
}
