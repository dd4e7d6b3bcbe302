/*
 * Muster's verdict on each node against the real kube-scheduler's, on seeded random clusters and
 * pods. The scheduler tries a pod's nominated node first, so a pod lands there exactly if it fits.
 *
 * CASES and SEED in the environment choose the run. SWITCH_OFF=NodePorts, or another rule in
 * differential/jury.c, blinds Muster to one rule, which must fail the test. Every run also
 * checks that it would, with a blinded engine for each rule.
 */
#include <inttypes.h>
#include <stdio.h>

#include "tests/cluster/cluster.h"
#include "tests/cluster/device_api.h"
#include "tests/cluster/differential/jury.h"
#include "tests/cluster/differential/stage.h"

enum {
    DEFAULT_CASES = 400,
    CASES_PER_CLUSTER = 50,
    MOST_DISAGREEMENTS = 10,
};

struct run {
    uint64_t seed;
    struct grammar grammar;
    struct stage stage;
    struct jury *jury;
    json_t *objects; /* all that the jury has been told of this cluster, in order */
    unsigned disagreements;
};

static uint64_t number_from_environment(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;
    char *end;
    uint64_t number = strtoull(text, &end, 10);
    if (*end)
        fail_now("%s must be a number", name);
    return number;
}

static void begin_cluster(struct run *run, unsigned number)
{
    run->grammar.dice = text_hash(TEXT_HASH_START, formatted("%" PRIu64 " %u", run->seed, number));
    stage_build(&run->stage, CASES_PER_CLUSTER);
    struct strings paths = jury_feed_paths();
    json_array_clear(run->objects);
    ARRAY_EACH (path, &paths)
        stage_list(*path, run->objects);
    strings_free(&paths);
    jury_forget_cluster(run->jury);
    jury_tell(run->jury, run->objects);
}

/* The scheduler breaks ties by chance, so a seed may not bring the same cluster back. Files do. */
static void report_disagreement(struct run *run, const json_t *job, const char *nominated)
{
    const char *name = field_text(job, "metadata.name");
    const char *stem = formatted("%s/differential-%" PRIu64 "-%s",
                                 testbed_tool_folder(test_bed(), MUSTER), run->seed, name);
    json_t *snapshot = json_pack("{ss sO}", "kind", "List", "items", run->objects);
    json_dump_file(snapshot, formatted("%s-cluster.json", stem), JSON_INDENT(1));
    json_dump_file(job, formatted("%s.json", stem), JSON_INDENT(1));
    json_decref(snapshot);
    printf("%s was nominated for %s and landed on %s. Muster said:\n", name,
           nominated ? nominated : "no node", run->stage.landed ? run->stage.landed : "none");
    jury_print_verdicts(run->jury);
    printf("  muster fit -f %s.json --snapshot %s-cluster.json --scheduler-config %s\n", stem, stem,
           SCHEDULER_CONFIG);
    fflush(stdout);
    run->disagreements++;
}

static void try_case(struct run *run, unsigned number)
{
    json_t *pod = stage_draw_probe(&run->stage, number);
    json_t *job = stage_as_job(pod);
    const char *nominated = jury_ask(run->jury, job);
    stage_schedule(&run->stage, pod, nominated);
    if (!jury_hear(run->jury, run->stage.landed))
        report_disagreement(run, job, nominated);
    json_array_extend(run->objects, run->stage.changed);
    jury_tell(run->jury, run->stage.changed);
    json_decref(job);
    json_decref(pod);
}

/* Chance may leave a rule untried, so a run that is in agreement goes on for up to as long again.
 */
static bool goes_on(const struct run *run, unsigned done, uint64_t cases)
{
    if (run->disagreements >= MOST_DISAGREEMENTS)
        return false;
    return done < cases ||
           (done < 2 * cases && !run->disagreements && !jury_has_seen_all(run->jury));
}

TEST(the_scheduler_agrees_with_every_verdict)
{
    /* Not on the stack: if the test fails, the stage's watches outlive it. */
    static struct run run;
    uint64_t cases = number_from_environment("CASES", DEFAULT_CASES);
    run.seed = number_from_environment("SEED", 1);
    run.jury = jury_create(run.seed, getenv("SWITCH_OFF"), serves_devices());
    run.grammar = grammar_read("tests/cluster/differential/grammar.yaml");
    run.objects = keep_json(json_array());
    stage_open(&run.stage, &run.grammar);

    for (unsigned number = 0; goes_on(&run, number, cases); number++) {
        if (number % CASES_PER_CLUSTER == 0)
            begin_cluster(&run, number / CASES_PER_CLUSTER);
        try_case(&run, number);
        if (number % 1000 == 999)
            print_message("%u cases, %u disagreements\n", number + 1, run.disagreements);
    }

    jury_print_counts(run.jury);
    bool has_seen_all = jury_has_seen_all(run.jury);
    stage_close(&run.stage);
    grammar_free(&run.grammar);
    jury_destroy(run.jury);
    assert_int_equal(run.disagreements, 0);
    if (!has_seen_all)
        fail_now("one of the counts above is zero: a rule was never put to the test");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_scheduler_agrees_with_every_verdict)};
    struct testbed_options options = {.without_muster = true, .scheduler_config = SCHEDULER_CONFIG};
    return RUN_CLUSTER_TESTS(tests, &options);
}
