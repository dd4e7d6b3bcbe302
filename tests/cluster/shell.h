/*
 * Real shells and terminals, with a user's kubeconfig for the test's namespace, and with muster,
 * kubectl and the links that `make install` makes on the PATH.
 */
#ifndef MUSTER_TESTS_CLUSTER_SHELL_H
#define MUSTER_TESTS_CLUSTER_SHELL_H

#include "tests/testbed/testbed.h"

struct shell {
    struct process process;
    const char *log;
    const char *socket; /* of its own tmux server, if it is interactive */
};

/* A bash script, in the background. Its output is that of both streams so far. */
struct shell shell_start(enum user user, const char *script);
const char *shell_output(const struct shell *shell);

/* These wait for the script, fail the test unless it succeeds, and yield its output. */
const char *shell_run(enum user user, const char *script);
const char *shell_on_terminal(enum user user, const char *script); /* it has no single quote */

/* A program such as "zsh -f" in a terminal of 80 by 24, where keys are typed as they are given. */
struct shell shell_start_interactive(enum user user, const char *program);
void shell_type(const struct shell *shell, const char *keys);
const char *shell_screen(const struct shell *shell);
void shell_end_interactive(struct shell *shell);

#endif
