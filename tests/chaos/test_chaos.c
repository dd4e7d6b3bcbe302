/*
 * Disturbs two replicas under load, and has the checker judge what a watch saw. By default each
 * disturbance comes once. With CHAOS_MINUTES it goes on for that long, with the real Lease time,
 * and in the second half no replica is killed, so that their memory can be judged. CHAOS_SEED picks
 * the Jobs and the disturbances, though not how they interleave.
 */
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "tests/chaos/chaos.h"
#include "tests/unit/setting.h"

#define BIND_TIMEOUT "10s"
#define LONGEST_CALM (8 * MINUTE)

static void start_replicas(struct chaos *chaos, uint64_t seed)
{
    struct folder *folder = testbed_folder(chaos->bed);
    struct proxy_plan plan = {
        testbed_api_port(chaos->bed), folder_path(folder, "certificates/apiserver.crt"),
        folder_path(folder, "certificates/apiserver.key"), folder_path(folder, "proxy.log"), seed};
    CHAOS_MUST(proxy_start(&chaos->proxy, &plan, &error));
    static const char *const long_run[] = {"--bind-timeout=" BIND_TIMEOUT,
                                           "--repair-timeout=" BIND_TIMEOUT, NULL};
    static const char *const short_run[] = {"--bind-timeout=" BIND_TIMEOUT,
                                            "--repair-timeout=" BIND_TIMEOUT, "--lease-duration=5s",
                                            NULL};
    bool is_long = setting("CHAOS_MINUTES", 0) > 0;
    chaos->lease = (is_long ? 15 : 5) * SECOND;
    struct replica_options options = {.count = CHAOS_REPLICAS,
                                      .flags = is_long ? long_run : short_run,
                                      .api_port = chaos->proxy.port};
    CHAOS_MUST(replicas_start(chaos->bed, &options, &error));
}

static int set_up(void **state)
{
    struct chaos *chaos = NEW(struct chaos);
    struct error error;
    *state = chaos;
    chaos->bed = testbed_start(&(struct testbed_options){0}, &error);
    if (!chaos->bed)
        fail_now("%s", error.text);
    chaos->admin = testbed_client(chaos->bed, ADMIN);
    /* The deadline to bind grows by 0.1 s for each pod in flight, and a repair may follow it. */
    chaos->chronicle =
        (struct chronicle){.limit = CHAOS_LIMIT, .deadline = 10 * SECOND, .slack = 25 * SECOND};
    chaos_witness_start(&chaos->witness, chaos->admin, &chaos->chronicle);
    return 0;
}

static int tear_down(void **state)
{
    struct chaos *chaos = *state;
    struct error error;
    chaos_witness_stop(&chaos->witness);
    bool ended_well = replicas_end(chaos->bed, &error);
    if (chaos->proxy.panel)
        proxy_stop(&chaos->proxy);
    if (!testbed_stop(chaos->bed, &error) || !ended_well)
        fail_now("%s", error.text);
    chronicle_free(&chaos->chronicle);
    for (int i = 0; i < CHAOS_REPLICAS; i++)
        ARRAY_FREE(&chaos->vitals[i]);
    json_decref(chaos->unsent);
    free(chaos);
    return 0;
}

static void calm_down(struct chaos *chaos)
{
    chaos->submits = false;
    chaos->proxy.panel->percent = 0;
    for (instant_t end = clock_now() + LONGEST_CALM; load_unfinished(chaos) && clock_now() < end;)
        load_run(chaos, SECOND / 2);
}

static void print_sighting(const struct sighting *seen)
{
    const struct {
        bool holds;
        const char *word;
    } facts[] = {
        {seen->admitted != 0, "admitted"}, {seen->suspended, "suspended"},
        {seen->complete, "complete"},      {seen->gated, "gated"},
        {seen->nominated, "nominated"},    {seen->bound, "bound"},
        {seen->deleting, "deleting"},      {seen->succeeded, "succeeded"},
        {seen->failed, "failed"},          {seen->is_gone, "gone"},
    };
    printf("  %s, revision %lld, ", instant_format(seen->at).text, (long long)seen->revision);
    if (seen->pod)
        printf("pod %d of index %d:", seen->pod, seen->index);
    else
        printf("j%zu:", seen->job);
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (facts[i].holds)
            printf(" %s", facts[i].word);
    }
    printf("\n");
}

static void report(const struct chaos *chaos, const struct findings *findings)
{
    const atomic_uint *faults = chaos->proxy.panel->faults;
    printf("%zu gangs, %zu disturbances, %zu events seen\n", chaos->chronicle.jobs.count,
           chaos->disturbances, chaos->chronicle.sightings.count);
    printf("proxy: %u times 429, %u times 500, %u delays, %u lost replies, %u cut streams\n",
           faults[PROXY_TOO_MANY_REQUESTS], faults[PROXY_SERVER_ERROR], faults[PROXY_DELAY],
           faults[PROXY_LOST_REPLY], faults[PROXY_CUT_STREAM]);
    printf("%zu admissions, %zu preemptions of whole gangs, %zu other take-backs\n",
           findings->admissions, findings->preemptions, findings->take_backs);
    printf("longest partly bound %.1f s; at most %d GPUs under a limit of %d; %zu passes excused\n",
           (double)findings->longest_partial / SECOND, findings->most_held, CHAOS_LIMIT,
           findings->excused_passes);
    ARRAY_EACH (seen, &chaos->chronicle.sightings) {
        if (findings->faults.count && seen->job == findings->first_at_fault)
            print_sighting(seen);
    }
    /* Last, for a log of which only the end is kept. */
    ARRAY_EACH (fault, &findings->faults)
        printf("FAULT: %s\n", *fault);
}

static void no_promise_is_broken_under_faults(void **state)
{
    struct chaos *chaos = *state;
    uint64_t seed = setting("CHAOS_SEED", 1);
    duration_t length = (duration_t)setting("CHAOS_MINUTES", 0) * MINUTE;
    chaos->load_dice = chaos->mayhem_dice = seed;
    start_replicas(chaos, seed);
    load_prepare(chaos);
    chaos->submits = true;
    instant_t half_time = clock_now() + length / 2;
    do
        mayhem_round(chaos, true, length ? half_time : INSTANT_NEVER);
    while (clock_now() < half_time);
    instant_t last_kill = clock_now();
    while (clock_now() < half_time + length / 2 && length)
        mayhem_round(chaos, false, half_time + length / 2);
    chaos->next_vitals = INSTANT_NEVER;
    calm_down(chaos);

    struct findings findings = chronicle_check(&chaos->chronicle);
    report(chaos, &findings);
    size_t faults = findings.faults.count;
    strings_free(&findings.faults);
    if (length)
        vitals_check(chaos, last_kill);
    assert_int_equal(faults, 0);
    assert_true(chaos->chronicle.jobs.count > 0 &&
                findings.admissions >= chaos->chronicle.jobs.count);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(no_promise_is_broken_under_faults, set_up, tear_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
