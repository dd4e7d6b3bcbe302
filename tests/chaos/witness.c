#include "tests/chaos/witness.h"

#include "base/clock.h"
#include "base/text.h"
#include "kube/json.h"

static int64_t number_in(const char *text)
{
    return text ? strtoll(text, NULL, 10) : 0;
}

static void read_job(const json_t *job, struct sighting *seen)
{
    const char *stamp = object_annotation(job, "muster.dev/admitted");
    if (stamp)
        instant_parse(stamp, &seen->admitted);
    seen->was_taken_back = object_annotation(job, "muster.dev/evictions") != NULL;
    seen->suspended = field_true(job, "spec.suspend");
    size_t index;
    json_t *condition;
    json_array_foreach (field(job, "status.conditions"), index, condition)
        seen->complete |=
            field_is(condition, "type", "Complete") && field_is(condition, "status", "True");
}

static void read_pod(const json_t *pod, struct sighting *seen)
{
    seen->index =
        (int)number_in(object_annotation(pod, "batch.kubernetes.io/job-completion-index"));
    seen->gated = json_array_size(field(pod, "spec.schedulingGates")) > 0;
    seen->nominated = field_text(pod, "status.nominatedNodeName") != NULL;
    seen->bound = field_text(pod, "spec.nodeName") != NULL;
    seen->deleting = field(pod, "metadata.deletionTimestamp") != NULL;
    seen->succeeded = field_is(pod, "status.phase", "Succeeded");
    seen->failed = field_is(pod, "status.phase", "Failed");
}

/* What has gone unseen is taken to have gone just after the latest that was seen. */
static struct sighting sighting_of(struct chaos_witness *witness, const char *uid,
                                   const json_t *object)
{
    const json_t *known = json_object_get(witness->known, uid);
    int64_t revision = number_in(field_text(object, "metadata.resourceVersion"));
    witness->latest_revision = MAX_OF(witness->latest_revision, revision);
    return (struct sighting){.revision = object ? revision : witness->latest_revision,
                             .at = clock_now(),
                             .job = (size_t)field_integer(known, "job", 0),
                             .pod = (int)field_integer(known, "pod", 0)};
}

static void on_put(const json_t *object, void *context)
{
    struct chaos_witness *witness = context;
    const char *name = field_text(object, "metadata.name");
    const char *uid = field_text(object, "metadata.uid");
    bool is_pod = field_is(object, "kind", "Pod");
    if (name[0] != 'j')
        return;
    if (!json_object_get(witness->known, uid))
        json_object_set_new(witness->known, uid,
                            json_pack("{sI si}", "job", (json_int_t)number_in(name + 1), "pod",
                                      is_pod ? ++witness->pods_seen : 0));
    struct sighting seen = sighting_of(witness, uid, object);
    (is_pod ? read_pod : read_job)(object, &seen);
    if (seen.complete)
        json_object_set_new(witness->complete, name, json_true());
    ARRAY_PUSH(&witness->chronicle->sightings, seen);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    struct chaos_witness *witness = context;
    if (!json_object_get(witness->known, identity->uid))
        return;
    struct sighting seen = sighting_of(witness, identity->uid, last);
    seen.is_gone = true;
    ARRAY_PUSH(&witness->chronicle->sightings, seen);
    json_object_del(witness->known, identity->uid);
}

void chaos_witness_start(struct chaos_witness *witness, struct kube_client *client,
                         struct chronicle *chronicle)
{
    struct kube_listener listener = {.put = on_put, .remove = on_remove, .context = witness};
    *witness = (struct chaos_witness){
        .chronicle = chronicle, .known = json_object(), .complete = json_object()};
    witness->jobs = kube_watch_start(client, "/apis/batch/v1/jobs", &listener);
    witness->pods = kube_watch_start(client, "/api/v1/pods", &listener);
}

bool chaos_witness_is_current(const struct chaos_witness *witness)
{
    return kube_watch_is_current(witness->jobs) && kube_watch_is_current(witness->pods);
}

void chaos_witness_stop(struct chaos_witness *witness)
{
    kube_watch_stop(witness->jobs);
    kube_watch_stop(witness->pods);
    json_decref(witness->known);
    json_decref(witness->complete);
}
