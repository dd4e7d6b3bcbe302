/* JobQueue.status, both ways: musterd writes it and the CLI reads it. */
#ifndef MUSTER_KUBE_JOBQUEUE_H
#define MUSTER_KUBE_JOBQUEUE_H

#include <jansson.h>

#include "queue/report.h"

struct jobqueue_status {
    struct queue_report report;
    size_t node_limit;       /* lists of nodes are cut to this length; 0 means never */
    instant_t published;     /* 0 if it never was */
    struct gpu_summary gpus; /* as of then */
};

/* Texts are bounded in length. `node_limit` is written only if it cuts a list. */
json_t *jobqueue_status_encode(const struct jobqueue_status *status);

/* Never fails: NULL is an empty status, and what is unreadable is left out. Texts are safe. */
struct jobqueue_status jobqueue_status_decode(const json_t *json);

struct jobqueue_digest {
    uint64_t hash;
    size_t bytes; /* as JSON */
};

/* Of what it says about the namespace: the time and the cluster's GPUs do not count. */
struct jobqueue_digest jobqueue_status_digest(const struct jobqueue_status *status);

/* A JobQueue with no settings. */
json_t *jobqueue_new(const char *ns);

/* The API path of a namespace's JobQueues, or of all for NULL. The caller frees it. */
char *jobqueue_collection_path(const char *ns);

#endif
