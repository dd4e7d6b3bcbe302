#include "tests/unit/queued_job.h"

#include "kube/json.h"
#include "kube/names.h"

json_t *queued_job(const char *ns, const char *name, int members, instant_t submitted)
{
    json_t *metadata =
        json_pack("{ss ss so ss s{}}", "namespace", ns, "name", name, "uid",
                  json_sprintf("%s.%s", ns, name), "resourceVersion", "1", "annotations");
    json_t *pod_spec =
        json_pack("{s[{ss}] s[{ss s{s{ss}}}]}", "schedulingGates", "name", MUSTER_GATE,
                  "containers", "name", "main", "resources", "limits", "nvidia.com/gpu", "8");
    json_t *job =
        json_pack("{so s{sb si si s{so}}}", "metadata", metadata, "spec", "suspend", true,
                  "parallelism", members, "completions", members, "template", "spec", pod_spec);
    queued_job_annotate(job, MUSTER_PREFIX "queued", "true");
    queued_job_annotate(job, STAMP_SUBMITTED, instant_format(submitted).text);
    return job;
}

void queued_job_annotate(json_t *job, const char *key, const char *value)
{
    json_object_set_new(field(job, "metadata.annotations"), key, json_string(value));
}
