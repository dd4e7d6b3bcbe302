/*
 * A real Kubernetes control plane on loopback, with a stand-in kubelet and Muster.
 *
 * Run from the top of the source tree, with KUBE_BIN naming the folder that holds etcd, kubectl and
 * the three kube- servers. musterd and muster are those of the build that the program belongs to.
 * Everything runs on one thread and one event loop, which every function that waits keeps turning.
 */
#ifndef MUSTER_TESTS_TESTBED_TESTBED_H
#define MUSTER_TESTS_TESTBED_TESTBED_H

#include "kube/client.h"
#include "tests/testbed/folder.h"
#include "tests/testbed/process.h"

/* A NULL-terminated list of words, in place. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum user {
    ADMIN,
    ALICE, /* a tenant: she may use only the namespaces that she is given */
    BOB,
    USER_COUNT,
};

enum component {
    ETCD,
    API_SERVER,
    CONTROLLER_MANAGER,
    SCHEDULER,
    KUBELET,
    OPERATORS, /* only if the options ask for them */
    MUSTERD,
    COMPONENT_COUNT,
};

struct testbed_options {
    bool without_muster;          /* neither installed nor run */
    bool with_operators;          /* the CRDs and stand-ins of tests/cluster/operators/ */
    bool stock_rate_limits;       /* of the controllers and the scheduler; else they are lifted */
    const char *scheduler_config; /* a KubeSchedulerConfiguration file, or NULL */
    const char *const *muster_flags; /* borrowed; may be NULL */
};

struct testbed;

/* Returns when a Job can be submitted. On failure it shows the logs and cleans up. */
struct testbed *testbed_start(const struct testbed_options *options, struct error *error);

/* Stops everything and removes the files. Fails as testbed_stop_muster does. */
bool testbed_stop(struct testbed *bed, struct error *error);

struct event_base *testbed_loop(const struct testbed *bed);
struct kube_client *testbed_client(const struct testbed *bed, enum user user);
struct folder *testbed_folder(const struct testbed *bed);
const struct process *testbed_process(const struct testbed *bed, enum component component);
const char *testbed_log_path(const struct testbed *bed, enum component component);
const char *testbed_user_name(enum user user);

/* The path of a kubeconfig whose context has this namespace. */
const char *testbed_kubeconfig(struct testbed *bed, enum user user, const char *ns);

/* A namespace in which the tenant has the `edit` role. ADMIN means no tenant. */
bool testbed_add_namespace(struct testbed *bed, const char *ns, enum user tenant,
                           struct error *error);

/* Fails if a component has ended without being told to. */
bool testbed_check(struct testbed *bed, struct error *error);

/* The last lines of each log, on standard error. */
void testbed_show_logs(const struct testbed *bed);

/* ---- Waiting ---- */

void testbed_pause(struct testbed *bed, duration_t duration);

struct patience {
    const char *what; /* for "timed out waiting for ..." */
    duration_t limit; /* 0 means 90 s, or TESTBED_PATIENCE in the environment */
    duration_t began; /* leave it 0 */
};

/* For polling: pauses briefly, then fails if time is up or testbed_check does. */
bool testbed_keep_waiting(struct testbed *bed, struct patience *patience, struct error *error);

/* ---- Stopping and starting ---- */

/* kill -9. Its data stays. */
void testbed_kill(struct testbed *bed, enum component component);

/* Starts one that is not running, as it first was, and waits until it works. */
bool testbed_revive(struct testbed *bed, enum component component, struct error *error);

/* Starts musterd with these flags in place of the options', and does not wait. */
void testbed_launch_muster(struct testbed *bed, const char *const *flags);
bool testbed_await_muster(struct testbed *bed, struct error *error);

/* SIGTERM. Fails unless it exits with 0, and if any run since the last call left a report. */
bool testbed_stop_muster(struct testbed *bed, struct error *error);

/* While it is not running. */
void testbed_wipe_muster_data(struct testbed *bed);
const char *testbed_muster_data_dir(const struct testbed *bed);

/* GET from musterd's plain HTTP port: the status, or 0. The caller frees *body, if it asks. */
int testbed_muster_get(const struct testbed *bed, const char *path, char **body);

/*
 * Every write that musterd has sent, dry runs aside, as an array of the API server's audit events
 * (verb, objectRef, responseStatus). The caller owns it.
 */
json_t *testbed_muster_writes(const struct testbed *bed);

/* ---- Commands ---- */

enum tool {
    KUBECTL,
    MUSTER,
};

const char *testbed_tool_folder(const struct testbed *bed, enum tool tool);

struct invocation {
    enum tool tool;
    const char *const *arguments;
    enum user user;
    const char *ns;    /* of the kubeconfig's context; NULL means "default" */
    const char *input; /* may be NULL */
};

struct tool_run {
    int status; /* as in struct process */
    char *out;
    char *err;
};

struct tool_run testbed_run(struct testbed *bed, const struct invocation *invocation);
void tool_run_free(struct tool_run *outcome);

/* Runs kubectl as the administrator, when only success matters. */
bool testbed_kubectl(struct testbed *bed, const char *const *arguments, struct error *error);

bool holds_sanitizer_report(const char *output);

#endif
