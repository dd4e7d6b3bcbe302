/* A real Prometheus on loopback. It scrapes the test bed's musterd, and has Muster's alert rules.
 */
#ifndef MUSTER_TESTS_TESTBED_PROMETHEUS_H
#define MUSTER_TESTS_TESTBED_PROMETHEUS_H

#include "tests/testbed/testbed.h"

/* Does not wait for it to answer. It ends with the test bed. */
void prometheus_start(struct testbed *bed);

/* The answer to a GET such as "/api/v1/rules", or NULL if there is none. The caller owns it. */
json_t *prometheus_get(const struct testbed *bed, const char *path);

/* Fails with the output unless it succeeds. `input` may be NULL. */
bool promtool_run(struct testbed *bed, const char *const *arguments, const char *input,
                  struct error *error);

#endif
