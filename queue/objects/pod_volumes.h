/* The volumes of a pod that bear on where it can run. */
#ifndef MUSTER_QUEUE_OBJECTS_POD_VOLUMES_H
#define MUSTER_QUEUE_OBJECTS_POD_VOLUMES_H

#include "queue/objects/labels.h"
#include "quota/quantity.h"

enum access_mode {
    ACCESS_ONE_NODE = 1 << 0,
    ACCESS_MANY_READERS = 1 << 1,
    ACCESS_MANY_WRITERS = 1 << 2,
    ACCESS_ONE_POD = 1 << 3,
};

/* The spec of a claim. */
struct volume_request {
    amount_t size;
    char *name;          /* the claim's, or for an ephemeral volume its name in the pod */
    char *storage_class; /* "" for none; NULL if it is not stated */
    struct selector selector;
    unsigned access_modes;
    bool is_block;
};

struct pod_volumes {
    struct strings claims;                  /* each once */
    ARRAY(struct volume_request) ephemeral; /* each pod gets a claim of its own */
    bool has_inline_disk;                   /* such as iscsi or awsElasticBlockStore */
};

bool pod_has_claims(const struct pod_volumes *volumes);

void volume_request_free(struct volume_request *request);
void pod_volumes_free(struct pod_volumes *volumes);

#endif
