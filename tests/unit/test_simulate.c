/* muster simulate, from its command line to its output, on traces small enough to work by hand. */
#include "tests/unit/unit.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/command.h"
#include "kube/file.h"
#include "kube/json.h"

#define HEADER "name,namespace,submit,duration,gpus,runtime,priority\n"
#define ONE_NODE "--nodes 1 --gpus-per-node 8 "
#define QUEUE(ns, spec)                                                                            \
    "---\n{kind: JobQueue, metadata: {name: default, namespace: " ns "}, spec: {" spec "}}\n"
#define NODE(name, gpus, spec)                                                                     \
    "---\n{kind: Node, metadata: {name: " name "}, spec: {" spec "},"                              \
    " status: {allocatable: {pods: 9, " gpus "}}}\n"

/* `big` must wait for `first`. `small` could pass it, but says that it runs too long. */
#define PASSING(ns) "first," ns ",0,100,4,100\nbig," ns ",10,50,8,50\nsmall," ns ",20,5,2,500\n"

static char folder[] = "/tmp/muster-simulate-XXXXXX";

static int enter_folder(void **state __attribute__((unused)))
{
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state __attribute__((unused)))
{
    unlink("jobs.csv");
    unlink("cluster.yaml");
    unlink("report.html");
    return rmdir(folder);
}

static void store(const char *path, const char *content)
{
    FILE *file = fopen(path, "we");
    require(file && fputs(content, file) != EOF && fclose(file) == 0);
}

struct answer {
    enum exit_code code;
    char *out;
    char *err;
};

/* `manifests` may be NULL. */
static struct answer simulate(const char *jobs, const char *manifests, const char *options)
{
    store("jobs.csv", jobs);
    if (manifests)
        store("cluster.yaml", manifests);
    char *line =
        xasprintf("simulate --trace jobs.csv %s %s", manifests ? "-f cluster.yaml" : "", options);
    const char *words[32] = {strtok(line, " ")};
    for (size_t i = 1; words[i - 1]; i++)
        words[i] = strtok(NULL, " ");
    struct console console = {.program = "muster"};
    enum exit_code code = command_line_run(words, &console);
    free(line);
    return (struct answer){code, text_take(&console.out), text_take(&console.err)};
}

static void answer_free(struct answer *answer)
{
    free(answer->out);
    free(answer->err);
}

static json_t *figures_of(const char *jobs, const char *manifests, const char *options)
{
    char *as_json = xasprintf("%s -o json", options);
    struct answer answer = simulate(jobs, manifests, as_json);
    json_t *figures = json_loads(answer.out, 0, NULL);
    if (answer.code != EXIT_OK || !figures)
        fail_now("%s", answer.err);
    answer_free(&answer);
    free(as_json);
    return figures;
}

static void expect(const json_t *figures, const char *path, double expected)
{
    const json_t *value = field(figures, path);
    if (!json_is_number(value) || fabs(json_number_value(value) - expected) > 1e-9)
        fail_now("%s is not %g in %s", path, expected, json_dumps(figures, 0));
}

static const json_t *item(const json_t *figures, const char *list, size_t index)
{
    return json_array_get(field(figures, list), index);
}

TEST(the_figures_follow_their_definitions)
{
    json_t *figures = figures_of(HEADER PASSING("x"), NULL, ONE_NODE "--ordering strict");
    expect(figures, "jobs", 3);
    expect(figures, "meanWaitSeconds", (0 + 90 + 130) / 3.0);
    expect(figures, "p95WaitSeconds", 130);
    expect(figures, "meanFlowSeconds", (100 + 140 + 135) / 3.0);
    expect(figures, "meanBoundedSlowdown", (1 + 140 / 50.0 + 135 / 10.0) / 3);
    expect(figures, "utilization", (400 + 400 + 10) / (8 * 155.0));
    expect(item(figures, "namespaces", 0), "meanFlowSeconds", 125);
    assert_int_equal(json_array_size(field(figures, "gangSizes")), 3);
    expect(item(figures, "gangSizes", 2), "minGpus", 5);
    expect(item(figures, "gangSizes", 2), "maxGpus", 8);
    expect(item(figures, "gangSizes", 2), "meanWaitSeconds", 90);
    json_decref(figures);
}

TEST(options_and_manifests_decide_who_waits)
{
    static const struct {
        const char *name;
        const char *jobs;
        const char *manifests;
        const char *options;
        double total_wait;
    } rows[] = {
        {"declared run times", PASSING("x"), NULL, ONE_NODE, 220},
        {"exact run times", PASSING("x"), NULL, ONE_NODE "--runtimes exact", 90},
        {"no run times", "a,x,0,100,4,100\nb,x,10,50,8,50\nc,x,20,5,2,5\n", NULL,
         ONE_NODE "--runtimes none", 220},
        {"the flag orders a JobQueue that names no ordering", PASSING("x"), QUEUE("x", "weight: 2"),
         ONE_NODE "--runtimes exact --ordering strict", 220},
        {"a JobQueue's own ordering wins", PASSING("x"), QUEUE("x", "ordering: Backfill"),
         ONE_NODE "--runtimes exact --ordering strict", 90},
        {"an ending makes room for an arrival of the same instant", "a,x,0,10,8\nb,x,10,10,8\n",
         NULL, ONE_NODE, 0},
        {"ties keep the file's order", "z,x,0,10,8\na,x,0,99,8\n", NULL, ONE_NODE, 10},
        {"the last pod takes the remainder", "a,x,0,10,11\nb,x,0,10,5\nc,x,0,10,1\n", NULL,
         "--nodes 2 --gpus-per-node 8", 10},
        {"no time and no GPUs", "a,x,0,0,8\nb,x,0,10,8\nc,x,0,10,0\n", NULL,
         ONE_NODE "--runtimes exact", 0},
        {"Nodes give the kind of GPU and the size of a pod", "a,x,0,10,8\nb,x,0,10,4\n",
         NODE("a", "amd.com/gpu: 4", "taints: [{key: amd.com/gpu, effect: NoSchedule}]")
             NODE("b", "amd.com/gpu: 4", "") NODE("c", "amd.com/gpu: 4", "unschedulable: true"),
         "", 10},
        {"made-up nodes join those of the manifests", "a,x,0,10,8\nb,x,0,10,4\n",
         NODE("a", "nvidia.com/gpu: 4", ""), "--nodes 2", 0},
        {"an idle cluster waits for the next day's budget", "a,x,0,7200,8\nb,x,7200,10,8\n",
         QUEUE("x", "budgets: [{period: day, hours: {nvidia.com/gpu: 8}}]"), ONE_NODE, 79200},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *jobs = xasprintf(HEADER "%s", rows[i].jobs);
        json_t *figures = figures_of(jobs, rows[i].manifests, rows[i].options);
        double wait = json_number_value(field(figures, "meanWaitSeconds")) *
                      json_number_value(field(figures, "jobs"));
        if (field_integer(figures, "neverRan", -1) != 0 || fabs(wait - rows[i].total_wait) > 1e-6)
            fail_now("%s: %s", rows[i].name, json_dumps(figures, 0));
        json_decref(figures);
        free(jobs);
    }
}

TEST(an_evicted_job_runs_again_and_its_loss_is_counted)
{
    static const char jobs[] = HEADER "low,x,0,3600,8,,0\nhigh,x,900,100,8,,10\n";
    json_t *figures = figures_of(jobs, NULL, ONE_NODE);
    expect(figures, "evictions", 1);
    expect(figures, "gpuHoursLost", 2);
    expect(figures, "maxWaitSeconds", 1000);
    expect(figures, "utilization", 3700 / 4600.0);
    json_decref(figures);

    figures = figures_of(jobs, NULL, ONE_NODE "--min-run-time 30m");
    expect(figures, "gpuHoursLost", 4);
    json_decref(figures);
}

TEST(limits_equal_to_guarantees_are_a_fixed_split)
{
#define LEFT "l1,left,0,100,8\nl2,left,5,70,16\nl3,left,6,30,8\nl4,left,300,40,16\n"
#define RIGHT "r1,right,1,20,8\nr2,right,2,200,8\nr3,right,3,20,8\n"
#define SPLIT(gpus) "guarantee: {nvidia.com/gpu: " gpus "}, limit: {nvidia.com/gpu: " gpus "}"
    json_t *split =
        figures_of(HEADER LEFT RIGHT, QUEUE("left", SPLIT("16")) QUEUE("right", SPLIT("8")),
                   "--nodes 3 --gpus-per-node 8 --runtimes exact");
    json_t *alone[] = {
        figures_of(HEADER LEFT, NULL, "--nodes 2 --gpus-per-node 8 --runtimes exact"),
        figures_of(HEADER RIGHT, NULL, ONE_NODE "--runtimes exact"),
    };
    for (size_t i = 0; i < COUNT_OF(alone); i++) {
        double wait = json_number_value(field(alone[i], "meanWaitSeconds"));
        assert_true(wait > 0);
        expect(item(split, "namespaces", i), "meanWaitSeconds", wait);
        json_decref(alone[i]);
    }
    json_decref(split);
}

TEST(a_job_that_can_never_fit_is_named_and_blocks_nobody)
{
    static const char jobs[] = HEADER "huge,x,0,10,16\nfine,y,1,10,8\n";
    json_t *figures = figures_of(jobs, NULL, ONE_NODE);
    expect(figures, "jobs", 2);
    expect(figures, "neverRan", 1);
    expect(figures, "meanFlowSeconds", 10);
    assert_true(json_is_null(json_object_get(item(figures, "namespaces", 0), "meanWaitSeconds")));
    const json_t *huge = item(figures, "neverRanJobs", 0);
    assert_true(field_is(huge, "name", "huge") && field_text(huge, "reason"));
    expect(huge, "line", 2);

    struct answer answer = simulate(jobs, NULL, ONE_NODE);
    assert_contains(answer.out, "1 of 2 jobs finished in 11s on 8 GPUs, which were 90.9% used.");
    assert_contains(answer.out, "1 job could never run:");
    require(field_text(huge, "message"));
    assert_contains(answer.out, field_text(huge, "message"));
    answer_free(&answer);
    json_decref(figures);
}

TEST(estimates_are_held_against_the_real_starts)
{
    json_t *figures = figures_of(HEADER "a,x,0,60,8,100\nb,x,10,80,8,10\nc,x,10,5,8,5\n", NULL,
                                 ONE_NODE "--estimates 1");
    expect(figures, "estimates.heads.early", 1);
    expect(figures, "estimates.heads.meanErrorSeconds", 40);
    expect(figures, "estimates.others.late", 1);
    expect(figures, "estimates.others.maxLatenessSeconds", 30);
    json_decref(figures);
}

TEST(mistakes_are_explained)
{
    static const struct {
        const char *manifests;
        const char *options;
        enum exit_code code;
        const char *message;
    } rows[] = {
        {NULL, "--nodes 2", EXIT_USAGE, "needs --nodes and --gpus-per-node"},
        {NULL, "--nodes 0", EXIT_USAGE, "--nodes: \"0\" is not a whole number from 1 to"},
        {NULL, ONE_NODE "--ordering fifo", EXIT_USAGE, "is not backfill, strict or shortest"},
        {NULL, ONE_NODE "--half-life soon", EXIT_USAGE, "--half-life: \"soon\" is not a duration"},
        {NULL, ONE_NODE "--trace absent.csv", EXIT_FAILED, "cannot read absent.csv"},
        {NULL, ONE_NODE "--report absent/r.html", EXIT_FAILED, "cannot write absent/r.html"},
        {QUEUE("x", ""), "--nodes 2", EXIT_FAILED, "the cluster has no GPU"},
        {QUEUE("x", "limit: {nvidia.com/gpu: lots}"), ONE_NODE, EXIT_FAILED, "cluster.yaml"},
        {QUEUE("z", ""), ONE_NODE, EXIT_OK, "no job in namespace z"},
        {QUEUE("x", "guarantee: {nvidia.com/gpu: 99}"), ONE_NODE, EXIT_OK, "muster: x: "},
        {"{kind: Pod, metadata: {name: p}}", ONE_NODE, EXIT_OK, "left out Pod p"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct answer answer = simulate(HEADER PASSING("x"), rows[i].manifests, rows[i].options);
        assert_contains(answer.err, rows[i].message);
        assert_int_equal(answer.code, rows[i].code);
        answer_free(&answer);
    }
}

static char *report_of(const char *jobs)
{
    struct answer answer = simulate(jobs, NULL, ONE_NODE "--report report.html");
    struct text page = {0};
    struct error error;
    require(answer.code == EXIT_OK && kube_read_file("report.html", &page, &error));
    answer_free(&answer);
    return text_take(&page);
}

TEST(the_report_shows_names_as_text_and_loads_nothing)
{
    char *page = report_of(HEADER "<b>,<script>&,0,10,16\na,<script>&,0,10,8\n");
    assert_contains(page, "</i>&#60;script&#62;&#38;</span>");
    assert_contains(page, "<td>&#60;b&#62;</td>");
    static const char *const absent[] = {"<script", "<b>", "src=", "href=", "url(", "nan"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        assert_null(strstr(page, absent[i]));
    free(page);
}

TEST(the_report_of_a_long_trace_with_many_teams_is_small)
{
    struct text jobs = {0};
    text_add(&jobs, HEADER);
    for (int i = 0; i < 3000; i++)
        text_printf(&jobs, "j%d,team-%d,%d,%d,1\n", i, i % 30, 10 * i, 10 + i % 30);
    char *page = report_of(text_string(&jobs));
    assert_contains(page, "</i>team-29</span>");
    assert_contains(page, "</i>23 others</span>");
    assert_in_range(strlen(page), 1, 128 * 1024);
    free(page);
    text_free(&jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_follow_their_definitions),
        cmocka_unit_test(options_and_manifests_decide_who_waits),
        cmocka_unit_test(an_evicted_job_runs_again_and_its_loss_is_counted),
        cmocka_unit_test(limits_equal_to_guarantees_are_a_fixed_split),
        cmocka_unit_test(a_job_that_can_never_fit_is_named_and_blocks_nobody),
        cmocka_unit_test(estimates_are_held_against_the_real_starts),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(the_report_shows_names_as_text_and_loads_nothing),
        cmocka_unit_test(the_report_of_a_long_trace_with_many_teams_is_small),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
