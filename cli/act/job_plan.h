/* The Job that `muster submit` builds from flags, and the tasks of a sweep. */
#ifndef MUSTER_CLI_ACT_JOB_PLAN_H
#define MUSTER_CLI_ACT_JOB_PLAN_H

#include <jansson.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "kube/names.h"

#define LABEL_SWEEP MUSTER_PREFIX "sweep"

/* The strings are borrowed, and valid UTF-8. Amounts are for each pod, and NULL if not given. */
struct job_plan {
    const char *image;
    uint32_t nodes;
    const char *gpus;
    const char *cpu;
    const char *memory;
    ARRAY(const char *) environment; /* NAME=VALUE */
    ARRAY(const char *) command;     /* none leaves it to the image */
};

struct sweep {
    ARRAY(uint32_t) tasks; /* in the order given */
    uint32_t limit;        /* 0 means none */
};

/* As Slurm's --array: 0-99, 1,3,5, 0-20:5, each with an optional %LIMIT. Free `tasks` either way.
 */
bool sweep_parse(const char *text, struct sweep *sweep, struct error *error);

/* The error names the flag. */
bool job_plan_check(const struct job_plan *plan, struct error *error);

/* The caller owns what these return. None has a namespace or an annotation. */
json_t *job_plan_job(const struct job_plan *plan, const char *name);
json_t *job_plan_task(const struct job_plan *plan, const char *sweep, uint32_t task);

/* The Service through which a Job's pods find each other; NULL if it needs none. */
json_t *job_plan_service(const json_t *job);

#endif
