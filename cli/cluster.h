/* The CLI's connection to the API server, and its failures in words that a user can act on. */
#ifndef MUSTER_CLI_CLUSTER_H
#define MUSTER_CLI_CLUSTER_H

#include "cli/arguments.h"
#include "kube/client.h"

struct cluster {
    struct event_base *loop;
    struct kube_client *client;
    char *ns; /* the one to work in; NULL for all */
};

/* Sends nothing yet. Close it either way. */
bool cluster_open(struct cluster *cluster, const struct arguments *arguments, struct error *error);
void cluster_close(struct cluster *cluster);

/* Who the API server takes the user for, as in the submitter stamp. NULL on failure; free it. */
char *cluster_user(const struct cluster *cluster, struct error *error);

/* To ask when an answer is empty. False only if the user can see that there is no such namespace.
 */
bool cluster_check_namespace(const struct cluster *cluster, const char *ns, struct error *error);

/* One of Muster's. RBAC refuses even what does not exist, but any user may ask what is served. */
bool cluster_lacks_crd(const struct cluster *cluster, const char *plural);

/* What a request needs, as RBAC names it. */
struct right {
    const char *verb;
    const char *resource;
    const char *ns; /* NULL for all */
};

void cluster_explain(const struct kube_response *failure, const struct right *right,
                     struct error *error);

#endif
