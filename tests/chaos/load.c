/* The cluster and its tenants. */
#include "base/clock.h"
#include "base/text.h"
#include "kube/json.h"
#include "tests/chaos/chaos.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"
#include "tests/unit/dice.h"

#define BETWEEN_JOBS (500 * MILLISECOND)

enum {
    MOST_UNFINISHED = 120
};

static const char *const team_names[TEAM_COUNT] = {"strict", "capped", "open", "spot"};

bool load_add_node(struct chaos *chaos, int number, struct error *error)
{
    char *name = xasprintf("n%d", number);
    json_t *node = manifest_node(&(struct node_plan){.name = name, .gpus = CHAOS_GPUS_PER_NODE});
    free(name);
    return session_create(chaos->admin, node, error);
}

static void add_queue(struct chaos *chaos, enum team team, json_t *spec)
{
    json_t *queue =
        json_pack("{ss ss s{ss ss} so}", "apiVersion", "muster.dev/v1alpha1", "kind", "JobQueue",
                  "metadata", "name", "default", "namespace", team_names[team], "spec", spec);
    CHAOS_MUST(session_create(chaos->admin, queue, &error));
}

void load_prepare(struct chaos *chaos)
{
    for (int i = 0; i < CHAOS_NODES; i++)
        CHAOS_MUST(load_add_node(chaos, i, &error));
    for (enum team team = 0; team < TEAM_COUNT; team++)
        CHAOS_MUST(testbed_add_namespace(chaos->bed, team_names[team], ADMIN, &error));
    add_queue(chaos, TEAM_STRICT, json_pack("{ss}", "ordering", "Strict"));
    add_queue(chaos, TEAM_CAPPED, json_pack("{s{si}}", "limit", GPU, CHAOS_LIMIT));
    json_t *low = manifest_parse("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, "
                                 "metadata: {name: spot}, value: -10}");
    CHAOS_MUST(session_create(chaos->admin, low, &error));
}

size_t load_unfinished(const struct chaos *chaos)
{
    return chaos->chronicle.jobs.count - json_object_size(chaos->witness.complete);
}

/* A few run for longer than any deadline, so that a gang left partly bound stays so. */
static json_t *make_job(struct chaos *chaos)
{
    static const int gpus[] = {1, 2, 4, 4, 8};
    static const char *const run_times[] = {"1s", "2s", "3s",  "4s",  "5s",
                                            "6s", "8s", "10s", "12s", "50s"};
    uint64_t *dice = &chaos->load_dice;
    struct submission job = {.team = dice_roll(dice, TEAM_COUNT),
                             .members = 1 + (int)dice_roll(dice, 4)};
    job.gpus = gpus[dice_roll(dice, COUNT_OF(gpus))];
    const char *run_for = run_times[dice_roll(dice, COUNT_OF(run_times) - (job.gpus > 2))];
    char *name = xasprintf("j%zu", chaos->chronicle.jobs.count);
    ARRAY_PUSH(&chaos->chronicle.jobs, job);
    json_t *manifest = manifest_job(
        &(struct work_plan){.name = name,
                            .ns = team_names[job.team],
                            .members = job.members,
                            .gpus = job.gpus,
                            .priority_class = job.team == TEAM_SPOT ? "spot" : NULL,
                            .run_for = run_for,
                            .stop_after = "1s",
                            .overlay = "{spec: {backoffLimit: 100, ttlSecondsAfterFinished: 90}}"});
    free(name);
    return manifest;
}

/* One at a time, and again until it is there, so that the Jobs' numbers give their order. */
static void submit(struct chaos *chaos)
{
    if (!chaos->unsent && chaos->submits && load_unfinished(chaos) < MOST_UNFINISHED)
        chaos->unsent = make_job(chaos);
    if (!chaos->unsent)
        return;
    struct kube_response response = session_call(
        chaos->admin, KUBE_CREATE, TARGET("Job", field_text(chaos->unsent, "metadata.namespace")),
        json_incref(chaos->unsent));
    json_decref(response.body);
    if (kube_succeeded(&response) || response.status == 409)
        json_decrefp(&chaos->unsent);
}

void load_run(struct chaos *chaos, duration_t duration)
{
    instant_t end = clock_now() + duration;
    while (clock_now() < end) {
        if (clock_now() >= chaos->next_job) {
            submit(chaos);
            /* Those that an outage has kept back come in a burst. */
            chaos->next_job =
                chaos->unsent
                    ? clock_now() + BETWEEN_JOBS
                    : MAX_OF(chaos->next_job, clock_now() - 20 * BETWEEN_JOBS) + BETWEEN_JOBS;
        }
        vitals_take(chaos);
        testbed_pause(chaos->bed, 50 * MILLISECOND);
        CHAOS_MUST(testbed_check(chaos->bed, &error));
    }
}
