#include "tests/cluster/fixture.h"

#include <stdio.h>

#include "base/text.h"
#include "tests/cluster/sweep.h"
#include "tests/testbed/replicas.h"

static struct {
    struct testbed_options options;
    struct testbed *bed;
    json_t *baseline;
    unsigned namespaces_made;
} program;

static struct {
    const struct CMUnitTest *definition;
    bool passed;
    bool changed_muster_flags;
    const char *ns;
    struct history *history;
    json_t *kept_json;
    ARRAY(void *) kept_memory;
} test;

struct testbed *test_bed(void)
{
    return program.bed;
}

const char *test_namespace(void)
{
    return test.ns;
}

json_t *keep_json(json_t *value)
{
    json_array_append_new(test.kept_json, value);
    return value;
}

char *keep_text(char *text)
{
    ARRAY_PUSH(&test.kept_memory, text);
    return text;
}

const char *formatted(const char *format, ...)
{
    struct text result = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&result, format, arguments);
    va_end(arguments);
    return keep_text(text_take(&result));
}

const char *in_namespace(const char *ns, const char *name)
{
    return formatted("%s/%s", ns, name);
}

const char *namespace_part(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? formatted("%.*s", (int)(slash - name), name) : test.ns;
}

const char *name_part(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : name;
}

/* Deleting a namespace takes many seconds, so the old ones stay, emptied, and names are unique. */
const char *make_namespace(const char *prefix, enum user tenant)
{
    const char *ns = formatted("%s-%u", prefix, ++program.namespaces_made);
    MUST(testbed_add_namespace(program.bed, ns, tenant, &error));
    return ns;
}

struct pod_stories pod_history(const char *name)
{
    struct pod_stories stories = history_find(test.history, namespace_part(name), name_part(name));
    ARRAY_PUSH(&test.kept_memory, stories.items);
    return stories;
}

void kill_component(enum component component)
{
    MUST(testbed_check(program.bed, &error));
    testbed_kill(program.bed, component);
}

void restart_component(enum component component)
{
    kill_component(component);
    MUST(testbed_revive(program.bed, component, &error));
}

void stop_muster(void)
{
    MUST(testbed_stop_muster(program.bed, &error));
}

void wipe_muster_data(void)
{
    require(!testbed_process(program.bed, MUSTERD)->pid);
    testbed_wipe_muster_data(program.bed);
}

void start_muster(const char *const *flags)
{
    stop_muster();
    test.changed_muster_flags = true;
    testbed_launch_muster(program.bed, flags);
    MUST(testbed_await_muster(program.bed, &error));
}

static bool revive_if_down(enum component component, struct error *error)
{
    return testbed_process(program.bed, component)->pid ||
           testbed_revive(program.bed, component, error);
}

static bool restore_cluster(struct error *error)
{
    /* A crash has been reported by the test that it happened in. */
    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        if (!testbed_process(program.bed, component)->pid)
            testbed_kill(program.bed, component);
    if (!replicas_end(program.bed, error))
        return false;
    for (enum component component = 0; component < MUSTERD; component++)
        if (!revive_if_down(component, error))
            return false;
    if (test.changed_muster_flags && !testbed_stop_muster(program.bed, error))
        return false;
    return sweep_cluster(program.bed, program.baseline, error) &&
           (program.options.without_muster || revive_if_down(MUSTERD, error));
}

static void begin_and_run_test(void **state)
{
    test.definition = *state;
    test.kept_json = json_array();
    test.ns = make_namespace("team", ALICE);
    MUST((test.history = history_start(program.bed, &error)));

    void *own_state = test.definition->initial_state;
    test.definition->test_func(&own_state);
    MUST(testbed_check(program.bed, &error));
    test.passed = true;
}

static int end_test(void **state __attribute__((unused)))
{
    if (!test.passed) {
        show_cluster(program.bed);
        testbed_show_logs(program.bed);
    }
    history_stop(test.history);
    json_decref(test.kept_json);
    ARRAY_EACH (memory, &test.kept_memory)
        free(*memory);
    ARRAY_FREE(&test.kept_memory);

    struct error error;
    bool restored = restore_cluster(&error);
    if (!restored) {
        testbed_show_logs(program.bed);
        fprintf(stderr, "After the test: %s\n", error.text);
    }
    memset(&test, 0, sizeof test);
    return restored ? 0 : -1;
}

static int run_all(const struct CMUnitTest *tests, size_t count)
{
    struct CMUnitTest *wrapped = xcalloc(count, sizeof *wrapped);
    for (size_t i = 0; i < count; i++)
        wrapped[i] = (struct CMUnitTest){.name = tests[i].name,
                                         .test_func = begin_and_run_test,
                                         .teardown_func = end_test,
                                         .initial_state = (void *)&tests[i]};
    const char *filter = getenv("TEST_FILTER");
    if (filter && *filter)
        cmocka_set_test_filter(filter);
    int failures = _cmocka_run_group_tests("cluster", wrapped, count, NULL, NULL);
    free(wrapped);
    return failures;
}

int run_cluster_tests(const struct CMUnitTest *tests, size_t count,
                      const struct testbed_options *options)
{
    if (options)
        program.options = *options;
    struct error error;
    program.bed = testbed_start(&program.options, &error);
    if (!program.bed) {
        fprintf(stderr, "The test bed did not start: %s\n", error.text);
        return EXIT_FAILURE;
    }
    program.baseline = sweep_baseline(program.bed, &error);
    if (!program.baseline)
        fprintf(stderr, "Before the tests: %s\n", error.text);
    bool passed = program.baseline && run_all(tests, count) == 0;
    json_decref(program.baseline);
    if (testbed_stop(program.bed, &error))
        return passed ? EXIT_SUCCESS : EXIT_FAILURE;
    fprintf(stderr, "After the tests: %s\n", error.text);
    return EXIT_FAILURE;
}
