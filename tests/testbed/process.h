/* Child processes that cannot outlive us, however we end. Start them from the main thread. */
#ifndef MUSTER_TESTS_TESTBED_PROCESS_H
#define MUSTER_TESTS_TESTBED_PROCESS_H

#include <sys/types.h>

#include "base/error.h"
#include "base/instant.h"

/* A zeroed one is not running. */
struct process {
    pid_t pid;
    int status; /* once it has ended: the exit code, or 128 plus the signal, as in a shell */
};

/* The files behind a child's standard streams. Output is appended. */
struct streams {
    const char *in; /* NULL for none */
    const char *out;
    const char *err; /* NULL for the same as out */
};

/* Like fork: true in the child, whose streams and signal handlers are already its own. */
bool process_fork(struct process *process, const struct streams *streams);

/* `command` ends with NULL. A program that cannot be run ends with status 127. */
void process_start(struct process *process, const char *const *command,
                   const struct streams *streams);

/* Collects the status if it has just ended. */
bool process_is_running(struct process *process);

/* These two do nothing to a process that is not running. The second is kill -9, and waits. */
void process_signal(const struct process *process, int signal_number);
void process_kill(struct process *process);

struct process_usage {
    duration_t cpu; /* user plus system */
    double peak_mib;
};

struct process_usage process_usage(const struct process *process);

#endif
