#include "kube/kinds/cronjob.h"

#include "kube/annotations.h"
#include "kube/json.h"
#include "kube/kinds/job.h"

bool object_is_cronjob(const json_t *object)
{
    return field_is(object, "kind", "CronJob") &&
           (!field(object, "apiVersion") || field_is(object, "apiVersion", "batch/v1"));
}

json_t *cronjob_next_job(const json_t *cronjob)
{
    const json_t *template = field(cronjob, "spec.jobTemplate");
    json_t *job = json_is_object(template) ? json_deep_copy(template) : json_object();
    field_set(job, "apiVersion", json_string(job_kind.api_version));
    field_set(job, "kind", json_string(job_kind.name));
    static const char *const kept[] = {"metadata.name", "metadata.generateName",
                                       "metadata.namespace"};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        if (field(cronjob, kept[i]))
            field_set(job, kept[i], json_deep_copy(field(cronjob, kept[i])));
    }
    json_t *annotations = field(cronjob, "metadata.annotations");
    const char *key;
    json_t *value;
    json_object_foreach (annotations, key, value) {
        if (annotation_is_users(key) && !object_annotation(job, key))
            json_object_set(pointer_make(job, "/metadata/annotations"), key, value);
    }
    return job;
}
