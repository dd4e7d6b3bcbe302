/* What the files of the test bed share. */
#ifndef MUSTER_TESTS_TESTBED_INTERNAL_H
#define MUSTER_TESTS_TESTBED_INTERNAL_H

#include "base/array.h"
#include "tests/testbed/testbed.h"

enum port {
    PORT_ETCD,
    PORT_ETCD_PEER,
    PORT_API,
    PORT_WEBHOOK,
    PORT_MUSTER_HTTP,
    PORT_OPERATORS,
    PORT_PROMETHEUS,
    PORT_COUNT,
};

struct testbed {
    struct testbed_options options;
    const char *kube_bin;
    char *build_dir;
    struct folder *folder;
    int ports[PORT_COUNT];
    ARRAY(int) port_holders;
    char tokens[USER_COUNT][33];
    struct event_base *loop;
    struct kube_client *clients[USER_COUNT];
    struct process processes[COMPONENT_COUNT];
    bool expected[COMPONENT_COUNT]; /* it should be running */
    const char *logs[COMPONENT_COUNT];
    const char *audit_log;
    const char *muster_data;
    size_t muster_log_checked; /* bytes already searched for a sanitizer's report */
    struct process prometheus;
    struct replicas *replicas; /* NULL unless a test has asked for them */
};

/* Finds a free loopback port, and keeps it for the life of the test bed. */
bool port_reserve(struct testbed *bed, int *port, struct error *error);

/* Formats one more word of a command line. */
void command_add(struct strings *command, const char *format, ...) PRINTF_LIKE(2, 3);
void command_add_all(struct strings *command, const char *const *words);

/* These two free the command. */
void command_start(struct strings *command, struct process *process, const struct streams *streams);
void component_start(struct testbed *bed, enum component component, struct strings *command);

/* The users' tokens, and the key that signs ServiceAccount tokens. */
bool credentials_create(struct testbed *bed, struct error *error);

/* Writes the file NAME.kubeconfig, and returns its path. */
const char *credentials_kubeconfig(struct testbed *bed, const char *name, const char *token,
                                   const char *ns);

void etcd_launch(struct testbed *bed);
void api_server_launch(struct testbed *bed);
void controller_manager_launch(struct testbed *bed);
bool scheduler_launch(struct testbed *bed, struct error *error);

/* The first call also opens the users' clients. */
bool api_server_await(struct testbed *bed, struct error *error);

/* Until the Job controller and the scheduler have both been seen to act. */
bool controllers_await(struct testbed *bed, struct error *error);

/* Before the controller manager starts: its garbage collector is slow to notice a new kind. */
bool operators_install(struct testbed *bed, struct error *error);
void operators_launch(struct testbed *bed);

/* Applies deploy/, and writes a kubeconfig for its ServiceAccount. */
bool muster_install(struct testbed *bed, struct error *error);

/* What tells one musterd from another. */
struct muster_site {
    const char *kubeconfig;
    const char *data_dir;
    int webhook_port;
    int http_port;
};

struct muster_sites {
    ARRAY_FIELDS(struct muster_site);
};

#define MUSTER_GET_PATIENCE (10 * SECOND)

struct strings muster_command(const struct testbed *bed, const struct muster_site *site,
                              const char *const *flags);
int muster_get(int http_port, const char *path, duration_t patience, char **body);
bool muster_await(struct testbed *bed, int http_port, struct error *error);
bool muster_terminate(struct testbed *bed, struct process *musterd, struct error *error);

/* Listens where the API server calls the webhook, and passes each connection to a healthy site. */
bool service_start(struct testbed *bed, const struct muster_sites *sites, struct process *process,
                   struct error *error);

bool replicas_check(struct testbed *bed, struct error *error);
void replicas_show_logs(const struct testbed *bed);

#endif
