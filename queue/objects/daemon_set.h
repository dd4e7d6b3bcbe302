/* What placement needs to know of a DaemonSet. */
#ifndef MUSTER_QUEUE_OBJECTS_DAEMON_SET_H
#define MUSTER_QUEUE_OBJECTS_DAEMON_SET_H

#include "queue/objects/pod_spec.h"

struct daemon_set {
    char *ns;
    char *name;
    struct pod_spec
        *spec; /* with the tolerations that its controller adds; NULL if it makes none */
    struct labels labels;
    char *only_node; /* the template's nodeName, or NULL */
};

void daemon_set_free(struct daemon_set *set);

#endif
