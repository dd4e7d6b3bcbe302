/* How kube-scheduler is set up, as far as that decides what fits. A zeroed one is the stock set-up.
 */
#ifndef MUSTER_QUEUE_OBJECTS_SCHEDULER_CONFIG_H
#define MUSTER_QUEUE_OBJECTS_SCHEDULER_CONFIG_H

#include "queue/objects/pod_spec.h"

#define DEFAULT_SCHEDULER "default-scheduler"

/* The scheduler's plugins that rule out nodes, as bits of a set. */
enum plugin {
    PLUGIN_NODE_UNSCHEDULABLE = 1 << 0,
    PLUGIN_TAINT_TOLERATION = 1 << 1,
    PLUGIN_NODE_AFFINITY = 1 << 2,
    PLUGIN_NODE_PORTS = 1 << 3,
    PLUGIN_NODE_RESOURCES_FIT = 1 << 4,
    PLUGIN_VOLUME_RESTRICTIONS = 1 << 5,
    PLUGIN_NODE_VOLUME_LIMITS = 1 << 6,
    PLUGIN_VOLUME_BINDING = 1 << 7,
    PLUGIN_VOLUME_ZONE = 1 << 8,
    PLUGIN_POD_TOPOLOGY_SPREAD = 1 << 9,
    PLUGIN_INTER_POD_AFFINITY = 1 << 10,
    PLUGIN_DYNAMIC_RESOURCES = 1 << 11,
};

struct scheduler_profile {
    char *name;
    unsigned disabled; /* a set of plugins */
    struct node_terms added_affinity;
    struct strings ignored_resources;
    struct strings ignored_groups;
    struct strings unknown_plugins; /* enabled where they can refuse a pod */
    bool has_default_spread;        /* hard constraints for pods that state none */
};

/* Each of the first three is PEM, and goes before the file of the same name. NULL if not set. */
struct extender_tls {
    char *authority;
    char *certificate;
    char *key;
    char *authority_file;
    char *certificate_file;
    char *key_file;
    char *server_name;
    bool is_insecure;
};

struct scheduler_extender {
    char *url;
    char *name;        /* the URL without scheme and password, for messages */
    char *filter_verb; /* may be NULL, as may the next */
    char *prioritize_verb;
    struct strings resources; /* it is asked only about pods with one of these; none means all */
    struct extender_tls tls;
    int64_t weight;
    duration_t timeout;
    bool knows_nodes; /* it is sent their names, not the whole objects */
    bool is_ignorable;
    bool binds;
    bool counts_resources; /* some of them in the scheduler's place */
};

struct scheduler_config {
    ARRAY(struct scheduler_profile) profiles;
    ARRAY(struct scheduler_extender) extenders;
    bool consults_extenders; /* whoever runs the engine has its questions answered */
};

bool extender_concerns(const struct scheduler_extender *extender, const struct resources *request);

/* Whether the scheduler goes on when it fails. */
bool extender_may_be_ignored(const struct scheduler_extender *extender);

/* Whether some extender may refuse such a pod for a reason that the engine does not learn. */
bool extenders_leave_doubt(const struct scheduler_config *config, const struct resources *request);

/* NULL if this scheduler does not answer to the name. A NULL name is the default one. */
const struct scheduler_profile *scheduler_profile_named(const struct scheduler_config *config,
                                                        const char *name);

/* Whether the scheduler leaves this resource out when it sees if a pod fits. */
bool scheduler_ignores(const struct scheduler_profile *profile, const struct resource *resource);

void scheduler_config_free(struct scheduler_config *config);

#endif
