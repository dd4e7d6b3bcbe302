/*
 * The API server and kube-scheduler, alone: no controller or kubelet changes anything by itself.
 *
 * The scheduler's cache cannot lag what Muster is told. It is started after each cluster is built,
 * and lists all of it before its first verdict. From then on the cluster changes only by pods that
 * the scheduler places, which it counts before it says so, and by unplaced pods, whose events reach
 * its queue in order.
 */
#ifndef MUSTER_TESTS_CLUSTER_DIFFERENTIAL_STAGE_H
#define MUSTER_TESTS_CLUSTER_DIFFERENTIAL_STAGE_H

#include "kube/watch.h"
#include "tests/cluster/differential/grammar.h"

struct stage {
    struct grammar *grammar;
    const char *spaces[3];
    struct kube_watch *watches[3];
    size_t unanswered;
    struct error failure; /* of a request that was not waited for */
    bool has_devices;     /* the API server serves resource.k8s.io/v1 */
    unsigned waiting_claims;
    unsigned waiting_claims_used;

    const json_t *probe; /* the pod whose verdict is awaited, or NULL */
    bool judged;
    char *landed;
    json_t *changed; /* the objects that its landing changed */
};

void stage_open(struct stage *stage, struct grammar *grammar);
void stage_close(struct stage *stage);

/* Replaces the cluster by a random one that has unbound claims for about so many probes. */
void stage_build(struct stage *stage, unsigned probes);

/* Appends a collection's objects to an array. A kind that is not installed has none. */
void stage_list(const char *path, json_t *objects);

/* A random pod, with no defaults in it. The caller owns it. */
json_t *stage_draw_probe(struct stage *stage, unsigned number);

/* A Job of that one pod, as the API server would store it. The caller owns it. */
json_t *stage_as_job(const json_t *pod);

/*
 * Gives the pod to the scheduler, nominated unless `node` is NULL, and sets `landed` and `changed`.
 * A pod that lands stays, and one that does not is deleted. A pod with an unbound claim has landed
 * once the scheduler has chosen its volume's node, since nothing here makes volumes.
 */
void stage_schedule(struct stage *stage, json_t *pod, const char *node);

#endif
