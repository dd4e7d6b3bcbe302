/* What placement needs to know of a node. Nothing in it changes with a heartbeat. */
#ifndef MUSTER_QUEUE_OBJECTS_NODE_INFO_H
#define MUSTER_QUEUE_OBJECTS_NODE_INFO_H

#include "base/instant.h"
#include "queue/objects/labels.h"
#include "quota/resources.h"

#define HOSTNAME_LABEL "kubernetes.io/hostname"

enum taint_effect {
    TAINT_ANY_EFFECT, /* only in a toleration */
    TAINT_NO_SCHEDULE,
    TAINT_PREFER_NO_SCHEDULE,
    TAINT_NO_EXECUTE,
};

struct taint {
    char *key;
    char *value; /* never NULL */
    enum taint_effect effect;
};

struct node_info {
    char *name;
    struct labels labels;
    ARRAY(struct taint) taints;
    struct resources allocatable;
    instant_t maintenance_start; /* 0 if no window is announced */
    instant_t maintenance_end;
    bool cordoned;
    bool ready; /* false only if the node reports a Ready condition that is not True */
};

bool node_info_equal(const struct node_info *a, const struct node_info *b);
void node_info_free(struct node_info *node);

#endif
