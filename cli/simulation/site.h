/* The cluster that a trace is replayed on: an engine that knows its nodes and policies. */
#ifndef MUSTER_CLI_SIMULATION_SITE_H
#define MUSTER_CLI_SIMULATION_SITE_H

#include "cli/simulation/trace.h"
#include "kube/manifests.h"
#include "queue/engine.h"

enum {
    MOST_GPUS_PER_NODE = 100000
};

struct site_plan {
    struct engine_config config; /* its hand-off is ignored */
    uint32_t nodes;              /* made up, besides those in the manifests */
    uint32_t gpus_per_node;      /* 0 means as many as the largest Node in the manifests has */
    enum ordering ordering;      /* for each namespace whose JobQueue names none */
    struct manifests manifests;  /* Nodes, JobQueues and ResourceQuotas */
};

struct site {
    struct engine *engine;
    const struct resource *gpu;
    uint32_t pod_gpus;              /* the most that one pod asks for */
    double gpus;                    /* on the nodes that can be used */
    ARRAY(struct pod_spec *) specs; /* by number of GPUs; NULL until one is needed */
    struct strings warnings;
};

/* Free the site either way. */
bool site_build(const struct site_plan *plan, const struct trace *trace, struct site *site,
                struct error *error);
void site_free(struct site *site);

/* Queues a job of the trace as a gang of whole-node pods, the last of which takes any remainder. */
void site_submit(struct site *site, const struct trace *trace, size_t job, instant_t stamp,
                 duration_t runtime);
void site_finish(struct site *site, size_t job);

/* Which job of the trace the engine means. */
size_t site_job_of(const char *uid);

#endif
