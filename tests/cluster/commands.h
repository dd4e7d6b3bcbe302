/* kubectl and muster, run as a person would, with the test's namespace as the context's. */
#ifndef MUSTER_TESTS_CLUSTER_COMMANDS_H
#define MUSTER_TESTS_CLUSTER_COMMANDS_H

#include "tests/testbed/testbed.h"

/* kubectl(ALICE, "get", "jobs").status. Only a crash or a sanitizer's report fails the test. */
#define kubectl(user, ...) run_tool(KUBECTL, user, WORDS(__VA_ARGS__), NULL)
#define muster(user, ...) run_tool(MUSTER, user, WORDS(__VA_ARGS__), NULL)
struct tool_run run_tool(enum tool tool, enum user user, const char *const *arguments,
                         const char *input);

/* Fails the test unless the status is 0, and yields the output: output_of(muster(...)). */
const char *output_of(struct tool_run outcome);

/* kubectl apply. The first is by the administrator, and must succeed. */
void apply_yaml(const char *yaml);
struct tool_run try_apply(enum user user, const char *yaml);

/* A merge patch, in YAML, under musterd's name: for a change that the guards refuse to others. */
void patch_as_muster(const char *kind, const char *name, const char *patch);

/* The Job's item in `muster status -o json`, or NULL. */
json_t *status_of(const char *name);

/* One text field of that item, such as "state" or "reason"; "" if there is none. */
const char *status_text(const char *name, const char *key);

#endif
