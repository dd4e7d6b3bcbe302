/* The life of a cluster test: the test bed, the reset between tests, and memory. */
#ifndef MUSTER_TESTS_CLUSTER_FIXTURE_H
#define MUSTER_TESTS_CLUSTER_FIXTURE_H

#include "tests/testbed/history.h"
#include "tests/testbed/testbed.h"
#include "tests/unit/unit.h"

/*
 * The body of main, for an array of cmocka_unit_test. Options may be NULL. TEST_FILTER in the
 * environment picks tests by name, with * as a wildcard.
 */
#define RUN_CLUSTER_TESTS(tests, options) run_cluster_tests(tests, COUNT_OF(tests), options)
int run_cluster_tests(const struct CMUnitTest *tests, size_t count,
                      const struct testbed_options *options);

struct testbed *test_bed(void);
const char *test_namespace(void);

/* Another namespace, whose name starts with the prefix. ADMIN means no tenant. */
const char *make_namespace(const char *prefix, enum user tenant);

/* For a call that reports into `error`: MUST(testbed_revive(test_bed(), SCHEDULER, &error)). */
#define MUST(call)                                                                                 \
    do {                                                                                           \
        struct error error;                                                                        \
        if (!(call))                                                                               \
            fail_now("%s", error.text);                                                            \
    } while (0)

/* Whatever a test stops or starts with other flags is put right before the next test. */
void kill_component(enum component component);
void restart_component(enum component component); /* kill -9 if it runs, start, and wait */
void stop_muster(void);                           /* SIGTERM */
void wipe_muster_data(void);
void start_muster(const char *const *flags); /* stops it if it runs; WORDS("--handoff=pin") */

/* Every pod that this workload, `gang` or plain pod has had, oldest first, as seen so far. */
struct pod_stories pod_history(const char *name);

/* These last until the test ends. The first two take what they are given. */
json_t *keep_json(json_t *value);
char *keep_text(char *text);
const char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);

/* "NAMESPACE/NAME", and its two halves. */
const char *in_namespace(const char *ns, const char *name);
const char *namespace_part(const char *name);
const char *name_part(const char *name);

#endif
