/*
 * Nodes, Jobs and pods from a few fields. Whatever is left zero takes the default beside it. Text
 * fields hold YAML or JSON; since they come from our own source, a mistake ends the program.
 */
#ifndef MUSTER_TESTS_TESTBED_MANIFEST_H
#define MUSTER_TESTS_TESTBED_MANIFEST_H

#include <jansson.h>
#include <stdbool.h>

#define GPU "nvidia.com/gpu"

struct node_plan {
    const char *name;
    int gpus;
    const char *cpu;     /* 64 */
    const char *memory;  /* 512Gi */
    const char *labels;  /* "{rack: a}"; it always has the hostname, os and arch labels */
    const char *taints;  /* "[{key: spot, effect: NoSchedule}]" */
    const char *overlay; /* merged over the Node */
};

/* An Indexed Job with backoffLimit 0, or one plain pod. */
struct work_plan {
    const char *name;
    const char *ns;
    int members;                /* 1; parallelism and completions */
    int gpus;                   /* for each pod, as a limit */
    const char *cpu;            /* none; for each pod, as a request */
    const char *priority_class; /* of the pods */
    bool unqueued;              /* leaves muster.dev/queued off a Job; a pod never has it */
    const char *annotations;    /* of the Job or the plain pod: "{muster.dev/hold: 'true'}" */

    /* What the stand-in kubelet does with the pods; see kubelet.h. */
    const char *start_after;
    const char *run_for;
    const char *exit_code;
    const char *stop_after;

    const char *pod_spec; /* merged over the pods' spec: "{nodeSelector: {rack: a}}" */
    const char *overlay;  /* merged over the whole object: "{spec: {completions: 8}}" */
};

/* The caller owns what these return. */
json_t *manifest_node(const struct node_plan *plan);
json_t *manifest_job(const struct work_plan *plan);
json_t *manifest_pod(const struct work_plan *plan);
json_t *manifest_parse(const char *yaml);

/* As a JSON merge patch does: maps merge, null removes, all else replaces. NULL does nothing. */
void manifest_merge(json_t *object, const char *yaml);

#endif
