#include "kube/kinds/jobset.h"

#include "kube/json.h"
#include "kube/kinds/described.h"
#include "kube/kinds/job.h"
#include "kube/kinds/role.h"

#define JOB_INDEX "jobset.sigs.k8s.io/job-index"
#define JOB_COUNT "jobset.sigs.k8s.io/replicatedjob-replicas"
#define EXCLUSIVE_TOPOLOGY "alpha.jobset.sigs.k8s.io/exclusive-topology"
#define NODE_SELECTOR_STRATEGY "alpha.jobset.sigs.k8s.io/node-selector"

/* JobSet's webhook then refuses a Job's other pods until its first is bound. */
static bool follows_leaders(const json_t *annotated)
{
    return object_annotation(annotated, EXCLUSIVE_TOPOLOGY) &&
           !object_annotation(annotated, NODE_SELECTOR_STRATEGY);
}

/* A Job that is complete is not run again on resume, whether or not its pods still exist. */
static void count_finished_jobs(const json_t *jobset, const json_t *jobs, struct role_info *role)
{
    const json_t *status =
        list_find(field(jobset, "status.replicatedJobsStatus"), "name", role->name);
    int64_t replicas = field_integer(jobs, "replicas", 1);
    int64_t finished = MIN_OF(field_integer(status, "succeeded", 0), replicas);
    if (finished > 0)
        role->succeeded =
            role->counts_down ? (uint32_t)(role->completions / replicas * finished) : 1;
}

static bool read_roles(const struct workload_kind *kind, const json_t *object,
                       struct workload *workload, struct error *error)
{
    if (!described_read_roles(kind, object, workload, error))
        return false;
    ARRAY_EACH (role, &workload->roles) {
        const json_t *jobs = list_find(field(object, "spec.replicatedJobs"), "name", role->name);
        if (follows_leaders(object) || follows_leaders(field(jobs, "template")))
            role->comes_later = true;
        count_finished_jobs(object, jobs, role);
        role->may_rerun = true;
    }
    return true;
}

static bool claim_pod(const struct workload_kind *kind, const json_t *pod, struct pod_info *info)
{
    (void)kind;
    int32_t job = rank_parse(object_label(pod, JOB_INDEX));
    int32_t jobs = rank_parse(object_label(pod, JOB_COUNT));
    if (job < 0 || job >= jobs || !job_kind.claim_pod(&job_kind, pod, info))
        return false;
    info->part = (uint32_t)job;
    info->parts = (uint32_t)jobs;
    return true;
}

void jobset_refine(struct workload_kind *kind)
{
    if (text_equal(kind->name, "JobSet") &&
        text_starts_with(kind->api_version, "jobset.x-k8s.io/")) {
        kind->read_roles = read_roles;
        kind->claim_pod = claim_pod;
    }
}
