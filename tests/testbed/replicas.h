/*
 * Several musterd, numbered from 0, in place of the test bed's one. Each has its own data
 * directory, ports and log. The API server calls them through a stand-in for the Service, which
 * gives each new connection to the next replica whose /healthz answers.
 *
 * testbed_check fails if a replica ends unasked. The fixture ends them after each test.
 */
#ifndef MUSTER_TESTS_TESTBED_REPLICAS_H
#define MUSTER_TESTS_TESTBED_REPLICAS_H

#include "tests/testbed/testbed.h"

enum {
    NO_REPLICA = -1
};

struct replica_options {
    int count;
    const char *const *flags; /* may be NULL */
    /* A loopback port to call in place of the API server's, such as a proxy's; or 0. */
    int api_port;
    const char *api_authority; /* the certificate file to trust there; NULL for the API server's */
};

/* Stops the test bed's own musterd, and starts the Service but no replica. */
bool replicas_prepare(struct testbed *bed, const struct replica_options *options,
                      struct error *error);

/* The same, then starts them all and waits until each is ready. */
bool replicas_start(struct testbed *bed, const struct replica_options *options,
                    struct error *error);

/* Stops them as replica_stop does, removes their data, and fails on a sanitizer's report. */
bool replicas_end(struct testbed *bed, struct error *error);

/* For the replicas that are launched from now on. */
void replicas_set_flags(struct testbed *bed, const char *const *flags);

/* The running replica that the Lease names, or NO_REPLICA. It may be frozen. */
int replicas_leader(struct testbed *bed);

void replica_launch(struct testbed *bed, int index);                     /* does not wait */
bool replica_await(struct testbed *bed, int index, struct error *error); /* its /readyz */
bool replica_stop(struct testbed *bed, int index, struct error *error);  /* SIGTERM; must exit 0 */
void replica_kill(struct testbed *bed, int index);                       /* kill -9 */
void replica_freeze(struct testbed *bed, int index);                     /* SIGSTOP */
void replica_thaw(struct testbed *bed, int index);                       /* SIGCONT */
void replica_wipe(struct testbed *bed, int index); /* while it is not running */

const struct process *replica_process(const struct testbed *bed, int index);
const char *replica_data_dir(const struct testbed *bed, int index);
const char *replica_log_path(const struct testbed *bed, int index);

/* As testbed_muster_get. */
int replica_get(const struct testbed *bed, int index, const char *path, char **body);

/* For a proxy to put behind `api_port`. Its certificate is certificates/apiserver.crt, and .key. */
int testbed_api_port(const struct testbed *bed);

#endif
