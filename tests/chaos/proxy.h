/*
 * A faulty proxy in front of the API server, in a process of its own. It shows the API server's own
 * certificate, and speaks HTTP/1.1 without pipelining.
 */
#ifndef MUSTER_TESTS_CHAOS_PROXY_H
#define MUSTER_TESTS_CHAOS_PROXY_H

#include <stdatomic.h>

#include "tests/testbed/process.h"

enum proxy_fault {
    PROXY_TOO_MANY_REQUESTS,
    PROXY_SERVER_ERROR,
    PROXY_DELAY,
    PROXY_LOST_REPLY, /* the request is applied */
    PROXY_CUT_STREAM, /* in the middle of an event */
    PROXY_FAULT_COUNT,
};

/* Shared between the two processes. */
struct proxy_panel {
    atomic_uint percent; /* of requests that meet a fault */
    atomic_uint faults[PROXY_FAULT_COUNT];
};

struct proxy {
    struct process process;
    struct proxy_panel *panel;
    int port;
};

struct proxy_plan {
    int api_port;
    const char *certificate;
    const char *key;
    const char *log;
    uint64_t seed;
};

bool proxy_start(struct proxy *proxy, const struct proxy_plan *plan, struct error *error);
void proxy_stop(struct proxy *proxy);

#endif
