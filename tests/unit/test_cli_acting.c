/* What the commands that write can say without a cluster. */
#include "tests/unit/unit.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/act/delivery.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"

#define OFFLINE "submit", "--dry-run=client"
#define A_JOB "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: train\n"

struct said {
    enum exit_code code;
    char out[8192];
    char err[1024];
};

#define RUN(...) run((const char *const[]){__VA_ARGS__, NULL})

static struct said run(const char *const *words)
{
    struct console console = {.program = "muster"};
    struct said said = {.code = command_line_run(words, &console)};
    snprintf(said.out, sizeof said.out, "%s", text_string(&console.out));
    snprintf(said.err, sizeof said.err, "%s", text_string(&console.err));
    text_free(&console.out);
    text_free(&console.err);
    return said;
}

static struct said submit_file(const char *content, const char *flag)
{
    char path[] = "/tmp/muster-submit-XXXXXX";
    int file = mkstemp(path);
    require(file >= 0 && write(file, content, strlen(content)) == (ssize_t)strlen(content));
    close(file);
    struct said said = RUN(OFFLINE, flag, "-f", path);
    unlink(path);
    return said;
}

TEST(flags_build_a_job_whose_pods_find_each_other)
{
    struct said said = RUN(OFFLINE, "-ojson", "big", "--image=img", "--nodes=2", "--gpus=8",
                           "--cpu=4", "--memory=1Gi", "--env=A=b=c", "--runtime=2h", "--after=x",
                           "--after=job/y", "--", "sh", "-c", "echo $$ $(RANK)\nexit");
    json_t *list = json_loads(said.out, 0, NULL);
    assert_same_json(
        "the Job", json_array_get(field(list, "items"), 0),
        json_literal(
            "{'apiVersion': 'batch/v1', 'kind': 'Job', 'metadata': {'name': 'big', 'annotations': "
            "{'muster.dev/queued': 'true', 'muster.dev/runtime': '2h', 'muster.dev/after': "
            "'x,job/y'}}, 'spec': {'backoffLimit': 0, 'completionMode': 'Indexed', 'completions': "
            "2, 'parallelism': 2, 'template': {'spec': {'restartPolicy': 'Never', 'subdomain': "
            "'big', 'tolerations': [{'key': 'nvidia.com/gpu', 'operator': 'Exists', 'effect': "
            "'NoSchedule'}], 'affinity': {'podAntiAffinity': "
            "{'requiredDuringSchedulingIgnoredDuringExecution': [{'topologyKey': "
            "'kubernetes.io/hostname', 'labelSelector': {'matchLabels': "
            "{'batch.kubernetes.io/job-name': 'big'}}}]}}, 'containers': [{'name': 'main', "
            "'image': 'img', 'command': ['sh', '-c', 'echo $$$$ $(RANK)\\nexit'], 'resources': "
            "{'requests': {'cpu': '4', 'memory': '1Gi'}, 'limits': {'memory': '1Gi', "
            "'nvidia.com/gpu': '8'}}, 'env': [{'name': 'RANK', 'valueFrom': {'fieldRef': "
            "{'fieldPath': "
            "'metadata.annotations[\\u0027batch.kubernetes.io/job-completion-index\\u0027]'}}}, "
            "{'name': 'WORLD_SIZE', 'value': '2'}, {'name': 'MASTER_ADDR', 'value': 'big-0.big'}, "
            "{'name': 'MASTER_PORT', 'value': '29500'}, {'name': 'A', 'value': 'b=c'}]}]}}}}"));
    assert_same_json("the Service", field(json_array_get(field(list, "items"), 1), "spec"),
                     json_literal("{'clusterIP': 'None', 'publishNotReadyAddresses': true, "
                                  "'selector': {'batch.kubernetes.io/job-name': 'big'}}"));
    json_decref(list);
}

TEST(a_task_of_a_sweep_is_a_job_of_its_own)
{
    assert_string_equal(RUN(OFFLINE, "-oyaml", "lr", "--image=img", "--array=7%2").out,
                        "apiVersion: batch/v1\n"
                        "kind: Job\n"
                        "metadata:\n"
                        "  name: lr-7\n"
                        "  labels:\n"
                        "    muster.dev/sweep: lr\n"
                        "  annotations:\n"
                        "    muster.dev/group: lr\n"
                        "    muster.dev/group-limit: \"2\"\n"
                        "    muster.dev/queued: \"true\"\n"
                        "spec:\n"
                        "  backoffLimit: 0\n"
                        "  template:\n"
                        "    spec:\n"
                        "      restartPolicy: Never\n"
                        "      containers:\n"
                        "      - name: main\n"
                        "        image: img\n"
                        "        env:\n"
                        "        - name: TASK_ID\n"
                        "          value: \"7\"\n");
}

TEST(a_dry_run_prints_the_names_that_it_would_create)
{
    assert_string_equal(RUN(OFFLINE, "-oname", "lr", "--image=img", "--array=1-2").out,
                        "job/lr-1\njob/lr-2\n");
}

TEST(tasks_are_written_as_in_slurm)
{
    static const struct {
        const char *text;
        const char *meaning; /* NULL if it is refused */
    } rows[] = {
        {"0-2", "0 1 2 %0"},
        {"5,1,8-9%3", "5 1 8 9 %3"},
        {"0-11:5", "0 5 10 %0"},
        {"", NULL},
        {"3-1", NULL},
        {"1-5:0", NULL},
        {"1,", NULL},
        {"1%0", NULL},
        {"1%", NULL},
        {"-1", NULL},
        {"1-3,2", NULL},
        {"0-10000", NULL},
        {"1 2", NULL},
        {"4294967297", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct sweep sweep;
        struct error error;
        struct text meaning = {0};
        bool valid = sweep_parse(rows[i].text, &sweep, &error);
        ARRAY_EACH (task, &sweep.tasks)
            text_printf(&meaning, "%u ", *task);
        text_printf(&meaning, "%%%u", sweep.limit);
        if (!text_equal(valid ? text_string(&meaning) : NULL, rows[i].meaning))
            fail_now("\"%s\" gave %s", rows[i].text, valid ? text_string(&meaning) : error.text);
        text_free(&meaning);
        ARRAY_FREE(&sweep.tasks);
    }
}

TEST(a_wrong_command_line_gets_one_line_that_names_the_cause)
{
    static const struct {
        const char *words[6];
        const char *cause;
    } rows[] = {
        {{OFFLINE}, "needs -f FILE, or --image"},
        {{OFFLINE, "--image=i", "a", "python"}, "its command goes after --"},
        {{OFFLINE, "--image=i", "--nodes=0"}, "--nodes takes a number"},
        {{OFFLINE, "--image=i", "--gpus=0.5"}, "--gpus takes a whole number"},
        {{OFFLINE, "--image=i", "--memory=64"}, "write it as in 512Mi"},
        {{OFFLINE, "--image=i", "--cpu=lots"}, "--cpu"},
        {{OFFLINE, "--image=i", "--env=HOME"}, "--env takes NAME=VALUE"},
        {{OFFLINE, "--image=i", "--", "\xff"}, "not valid UTF-8"},
        {{OFFLINE, "--gpus=1", "-f", "a.yaml"}, "does not go with -f"},
        {{"set", "train"}, "needs --priority-class or --runtime"},
        {{"set", "train", "--runtime=soon"}, "annotation muster.dev/runtime cannot be \"soon\""},
        {{"set", "train", "--priority-class=A B"}, "use the name of a PriorityClass"},
        {{"cancel", "train", "--dry-run=maybe"}, "--dry-run takes server, client or none"},
        {{"wait", "train", "--for=lunch"}, "--for takes running or finished"},
        {{"wait", "train", "--timeout=soon"}, "--timeout"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct said said = run(rows[i].words);
        assert_contains(said.err, rows[i].cause);
        assert_string_equal(strchr(said.err, '\n'), "\n");
        assert_int_equal(said.code, EXIT_USAGE);
    }
}

TEST(only_the_work_in_a_file_is_queued_and_it_goes_last)
{
    static const char file[] =
        A_JOB "  resourceVersion: '7'\n"
              "---\n{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly},\n"
              "      spec: {jobTemplate: {spec: {}}}}\n"
              "---\n{apiVersion: v1, kind: Pod, metadata: {name: helper, annotations:\n"
              "      {muster.dev/queued: 'false'}}}\n"
              "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: data}}\n";
    assert_string_equal(submit_file(file, "--hold").out,
                        "pod/helper would be created (client dry run, nothing was written)\n"
                        "configmap/data would be created (client dry run, nothing was written)\n"
                        "job/train would be submitted (client dry run, nothing was written)\n"
                        "cronjob/nightly would be created (client dry run, nothing was written): "
                        "each of its Jobs is queued in turn\n");
    json_t *list = json_loads(submit_file(file, "-ojson").out, 0, NULL);
    const json_t *items = field(list, "items");
    assert_same_json("ConfigMap", field(json_array_get(items, 1), "metadata"),
                     json_literal("{'name': 'data'}"));
    assert_same_json(
        "Job", field(json_array_get(items, 2), "metadata"),
        json_literal("{'name': 'train', 'annotations': {'muster.dev/queued': 'true'}}"));
    assert_same_json("CronJob", field(json_array_get(items, 3), "spec.jobTemplate.metadata"),
                     json_literal("{'annotations': {'muster.dev/queued': 'true'}}"));
    json_decref(list);
}

TEST(a_bad_file_is_refused_with_its_line)
{
    static const struct {
        const char *content;
        const char *cause;
    } rows[] = {
        {A_JOB "  namespace: other\n", "line 5: Job train: metadata.namespace: is other, but -n"},
        {A_JOB "  namespace: 7\n", "put it in quotes"},
        {A_JOB "  annotations: {muster.dev/runtim: 1h}\n", "Did you mean muster.dev/runtime?"},
        {A_JOB "  annotations: [a]\n", "must be a map"},
        {"{apiVersion: ../../v1, kind: Job, metadata: {name: a}}", "must be a version such as"},
        {"{apiVersion: batch/v1, kind: Job}", "metadata.name"},
        {"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "nothing that Muster can queue"},
        {"{apiVersion: a.b/v1, kind: Job, metadata: {name: a, annotations: {muster.dev/hold: "
         "'true'}}}",
         "Muster queues a Job of batch/v1"},
        {"{apiVersion: batch/v1, kind: Jobs, metadata: {name: a, annotations: {muster.dev/hold: "
         "'true'}}}",
         "did you mean Job?"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct said said = submit_file(rows[i].content, "-nmine");
        assert_contains(said.err, rows[i].cause);
        assert_string_equal(said.out, "");
    }
}

TEST(escape_codes_in_a_manifest_are_never_printed_raw)
{
    const char *const formats[] = {"-owide", "-ojson", "-oyaml"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct said said = submit_file(
            "{apiVersion: batch/v1, kind: Job, metadata: {name: \"a\\e[2J\\x9b1mz\"}}", formats[i]);
        assert_contains(said.out, "1mz");
        assert_null(strpbrk(said.out, "\033\233"));
    }
}

TEST(a_new_job_is_told_where_it_stands)
{
    static char name[] = "train";
    static char note[] = "big has not said how long it runs";
    static char message[] = "no node has 9 GPUs";
    const instant_t now = 10 * HOUR;
    const struct {
        struct gang_report gang;
        const char *line;
    } rows[] = {
        {{.position = 3, .estimated_start = now + 90 * MINUTE},
         "train is Waiting at position 3, and should start at about 11:30.\n"},
        {{.position = 1, .estimate_note = note},
         "train is Waiting at position 1; its start is unknown: big has not said how long it "
         "runs.\n"},
        {{.standing = {GANG_BLOCKED, .message = message}},
         "train is Blocked: no node has 9 GPUs.\n"},
        {{.standing = {.state = GANG_RUNNING}}, "train is Running.\n"},
    };
    setenv("TZ", "UTC", 1);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct console console = {.program = "muster"};
        struct row row = {.gang = rows[i].gang, .has_priority = true};
        row.gang.name = name;
        announce_row(&row, now, &console);
        assert_string_equal(text_string(&console.out), rows[i].line);
        text_free(&console.out);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_build_a_job_whose_pods_find_each_other),
        cmocka_unit_test(a_task_of_a_sweep_is_a_job_of_its_own),
        cmocka_unit_test(a_dry_run_prints_the_names_that_it_would_create),
        cmocka_unit_test(tasks_are_written_as_in_slurm),
        cmocka_unit_test(a_wrong_command_line_gets_one_line_that_names_the_cause),
        cmocka_unit_test(only_the_work_in_a_file_is_queued_and_it_goes_last),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line),
        cmocka_unit_test(escape_codes_in_a_manifest_are_never_printed_raw),
        cmocka_unit_test(a_new_job_is_told_where_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
