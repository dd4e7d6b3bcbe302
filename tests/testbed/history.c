#include "tests/testbed/history.h"

#include <uthash.h>

#include "base/clock.h"
#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/watch.h"

struct entry {
    struct pod_story story;
    UT_hash_handle hh;
};

struct history {
    struct kube_watch *watch;
    struct entry *entries; /* by UID, in the order of arrival */
};

static const char *const owner_labels[] = {
    "batch.kubernetes.io/job-name",     "jobset.sigs.k8s.io/jobset-name",
    "leaderworkerset.sigs.k8s.io/name", "ray.io/cluster",
    "sparkoperator.k8s.io/app-name",    "training.kubeflow.org/job-name",
};

/* A RayJob names its cluster after itself, with a dash and five characters more. */
static bool is_of_ray_job(const json_t *pod, const char *name)
{
    const char *cluster = object_label(pod, "ray.io/cluster");
    return cluster && text_starts_with(cluster, name) && cluster[strlen(name)] == '-' &&
           strlen(cluster) == strlen(name) + strlen("-12345");
}

static bool is_in_gang(const json_t *pod, const char *name)
{
    const char *mark = object_annotation(pod, MARK_MEMBER_OF);
    return text_equal(object_annotation(pod, MUSTER_PREFIX "gang"), name) ||
           (mark && text_starts_with(mark, "gang:") && text_equal(mark + strlen("gang:"), name));
}

bool pod_belongs_to(const json_t *pod, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(owner_labels); i++)
        if (text_equal(object_label(pod, owner_labels[i]), name))
            return true;
    return field_is(pod, "metadata.name", name) || is_of_ray_job(pod, name) ||
           is_in_gang(pod, name);
}

/* A pod that a fresh list no longer has went at some unknown time, which sorts last. */
static int64_t revision_of(const json_t *pod)
{
    const char *version = field_text(pod, "metadata.resourceVersion");
    return version ? strtoll(version, NULL, 10) : INT64_MAX;
}

static void note(struct moment *moment, bool happened, const json_t *pod)
{
    if (happened && !moment->at)
        *moment = (struct moment){clock_monotonic(), revision_of(pod)};
}

static struct pod_story *find_story(const struct history *history, const char *uid)
{
    struct entry *entry;
    HASH_FIND_STR(history->entries, uid, entry);
    return entry ? &entry->story : NULL;
}

static struct pod_story *begin_story(struct history *history, const json_t *pod)
{
    struct entry *entry = NEW(struct entry);
    entry->story.uid = xstrdup(field_text(pod, "metadata.uid"));
    entry->story.ns = xstrdup(field_text(pod, "metadata.namespace"));
    entry->story.name = xstrdup(field_text(pod, "metadata.name"));
    entry->story.job = xstrdup(object_label(pod, "batch.kubernetes.io/job-name"));
    entry->story.at_birth = json_pack("{so}", "metadata", json_deep_copy(field(pod, "metadata")));
    HASH_ADD_STR(history->entries, story.uid, entry);
    return &entry->story;
}

static void on_put(const json_t *pod, void *context)
{
    struct pod_story *story = find_story(context, field_text(pod, "metadata.uid"));
    if (!story)
        story = begin_story(context, pod);
    const char *nominated_node = field_text(pod, "status.nominatedNodeName");
    if (nominated_node)
        replace_string(&story->nominated_node, nominated_node);
    replace_string(&story->node, field_text(pod, "spec.nodeName"));
    const char *phase = field_text(pod, "status.phase");

    story->revision = revision_of(pod);
    note(&story->created, true, pod);
    note(&story->nominated, nominated_node, pod);
    note(&story->ungated, json_array_size(field(pod, "spec.schedulingGates")) == 0, pod);
    note(&story->bound, story->node, pod);
    note(&story->ended, text_equal(phase, "Succeeded") || text_equal(phase, "Failed"), pod);
    note(&story->deleting, field(pod, "metadata.deletionTimestamp"), pod);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    struct pod_story *story = find_story(context, identity->uid);
    if (!story)
        return;
    story->revision = revision_of(last);
    note(&story->deleting, true, last);
    note(&story->removed, true, last);
}

struct history *history_start(struct testbed *bed, struct error *error)
{
    struct history *history = NEW(struct history);
    struct kube_listener listener = {.put = on_put, .remove = on_remove, .context = history};
    history->watch = kube_watch_start(testbed_client(bed, ADMIN), "/api/v1/pods", &listener);
    struct patience patience = {.what = "the list of pods"};
    while (!kube_watch_is_current(history->watch)) {
        if (!testbed_keep_waiting(bed, &patience, error)) {
            history_stop(history);
            return NULL;
        }
    }
    return history;
}

void history_stop(struct history *history)
{
    if (!history)
        return;
    kube_watch_stop(history->watch);
    struct entry *entry = history->entries;
    HASH_CLEAR(hh, history->entries);
    while (entry) {
        struct entry *next = entry->hh.next;
        free(entry->story.uid);
        free(entry->story.ns);
        free(entry->story.name);
        free(entry->story.job);
        json_decref(entry->story.at_birth);
        free(entry->story.nominated_node);
        free(entry->story.node);
        free(entry);
        entry = next;
    }
    free(history);
}

struct pod_stories history_find(const struct history *history, const char *ns, const char *name)
{
    struct pod_stories found = {0};
    for (const struct entry *entry = history->entries; entry; entry = entry->hh.next) {
        const struct pod_story *story = &entry->story;
        if ((!ns || text_equal(story->ns, ns)) && (!name || pod_belongs_to(story->at_birth, name)))
            ARRAY_PUSH(&found, story);
    }
    return found;
}
