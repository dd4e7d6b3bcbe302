/*
 * Callbacks only take notes, and the loop in lookout_keep acts on them. A deletion's event holds
 * the object's last state, so an ending is missed only across a new list; traces.h covers that.
 */
#include "cli/act/lookout.h"

#include "base/clock.h"
#include "cli/act/traces.h"
#include "kube/json.h"
#include "kube/kinds/marks.h"
#include "kube/path.h"
#include "kube/timer.h"
#include "kube/watch.h"

#define PROBE_PERIOD (10 * SECOND)
#define LONGEST_OUTAGE (5 * MINUTE)

struct followed {
    struct subject *subject;
    struct post *post;
    bool seen;     /* by its post's watch */
    bool vanished; /* in a state that was not seen */
    bool reported;
    struct sighting sighting;
};

/* One watch: of the subjects of one kind in one namespace, or of a namespace's running pods. */
struct post {
    struct lookout *lookout;
    const struct workload_kind *kind; /* NULL for the pods */
    char *ns;
    char *path;
    struct kube_listener listener;
    struct kube_watch *watch;
};

struct lookout {
    const struct cluster *cluster;
    const struct lookout_plan *plan;
    ARRAY(struct followed) followed;
    ARRAY(struct post *) posts;
    json_t *owners;  /* of the running pods, by their UID */
    json_t *running; /* how many pods, by owner */
    bool has_news;
};

static struct followed *find_followed(const struct post *post, const char *uid)
{
    ARRAY_EACH (followed, &post->lookout->followed) {
        if (followed->post == post && text_equal(followed->subject->workload.uid, uid))
            return followed;
    }
    return NULL;
}

static void note_state(struct followed *followed)
{
    const struct workload *workload = &followed->subject->workload;
    if (followed->sighting.outcome == OUTCOME_NONE)
        followed->sighting.outcome = workload->outcome;
    followed->sighting.has_run |= followed->post->lookout->plan->until_running &&
                                  workload->outcome == OUTCOME_NONE && !workload->suspended &&
                                  workload->stamped_state == GANG_RUNNING;
}

static void on_workload(const json_t *object, void *context)
{
    const struct post *post = context;
    struct followed *followed = find_followed(post, field_text(object, "metadata.uid"));
    if (!followed)
        return;
    workload_free(&followed->subject->workload);
    followed->subject->workload = workload_decode(post->kind, object);
    followed->seen = true;
    note_state(followed);
    post->lookout->has_news = true;
}

static void on_workload_gone(const struct kube_identity *identity, const json_t *last,
                             void *context)
{
    const struct post *post = context;
    struct followed *followed = find_followed(post, identity->uid);
    if (!followed)
        return;
    if (last)
        on_workload(last, context);
    if (last && followed->sighting.outcome == OUTCOME_NONE)
        followed->sighting.outcome = OUTCOME_DELETED;
    followed->vanished = post->lookout->has_news = true;
}

static void on_freshness(void *context)
{
    const struct post *post = context;
    ARRAY_EACH (followed, &post->lookout->followed)
        followed->vanished |=
            followed->post == post && !followed->seen && kube_watch_is_current(post->watch);
    post->lookout->has_news = true;
}

static void add_running(struct lookout *lookout, const char *owner, int change)
{
    json_int_t count = json_integer_value(json_object_get(lookout->running, owner));
    json_object_set_new(lookout->running, owner, json_integer(count + change));
    lookout->has_news = true;
}

static void on_pod_gone(const struct kube_identity *identity, const json_t *last, void *context)
{
    (void)last;
    struct lookout *lookout = ((const struct post *)context)->lookout;
    const char *owner = json_string_value(json_object_get(lookout->owners, identity->uid));
    if (owner)
        add_running(lookout, owner, -1);
    json_object_del(lookout->owners, identity->uid);
}

static void on_pod(const json_t *object, void *context)
{
    const struct post *post = context;
    struct pod_info pod = {.uid = xstrdup(field_text(object, "metadata.uid")),
                           .ns = xstrdup(post->ns)};
    marks_claim_pod(object, &pod);
    on_pod_gone(&(struct kube_identity){.uid = pod.uid}, NULL, context);
    const char *owner = pod.owner ? pod.owner : pod.uid;
    if (!field(object, "metadata.deletionTimestamp")) {
        json_object_set_new(post->lookout->owners, pod.uid, json_string(owner));
        add_running(post->lookout, owner, 1);
    }
    pod_info_free(&pod);
}

static json_int_t running_pods(const struct lookout *lookout, const struct workload *workload)
{
    const char *family = workload->family ? workload->family : workload->uid;
    return json_integer_value(json_object_get(lookout->running, family));
}

/* For kinds that get no state stamp, and for a start that musterd did not live to stamp. */
static bool has_its_pods(const struct lookout *lookout, const struct workload *workload)
{
    uint64_t needed = 0;
    ARRAY_EACH (role, &workload->roles) {
        uint32_t members = role_members(role, role->succeeded);
        needed += members - MIN_OF(members, role->spare);
    }
    if (workload->options.min_members)
        needed = MIN_OF(needed, workload->options.min_members);
    if (workload->suspended || !needed)
        return false;
    bool whole = running_pods(lookout, workload) >= (json_int_t)needed;
    for (uint32_t i = 0; workload->is_replicated && i < workload->replicas && !whole; i++) {
        struct workload replica = workload_replica(workload, i);
        whole = running_pods(lookout, &replica) >= (json_int_t)needed;
        workload_free(&replica);
    }
    return whole;
}

static char *path_of(const struct subjects *subjects, const struct workload_kind *kind,
                     const char *ns)
{
    const char *only = NULL;
    size_t count = 0;
    ARRAY_EACH (subject, subjects) {
        if (subject->kind == kind && text_equal(subject->workload.ns, ns) && !count++)
            only = subject->workload.name;
    }
    char *collection =
        kind ? workload_kind_path(kind, ns, NULL) : kube_path("v1", ns, "pods", NULL);
    if (count > 1)
        return collection;
    char *value = kube_escape(only ? only : "Running");
    char *path = xasprintf("%s?fieldSelector=%s%%3D%s", collection,
                           only ? "metadata.name" : "status.phase", value);
    free(value);
    free(collection);
    return path;
}

static struct post *obtain_post(struct lookout *lookout, const struct subjects *subjects,
                                const struct workload_kind *kind, const char *ns)
{
    ARRAY_EACH (known, &lookout->posts) {
        if ((*known)->kind == kind && text_equal((*known)->ns, ns))
            return *known;
    }
    struct post *post = NEW(struct post);
    *post = (struct post){lookout, kind, xstrdup(ns), .path = path_of(subjects, kind, ns)};
    post->listener = kind ? (struct kube_listener){on_workload, on_workload_gone,
                                                   .freshness_changed = on_freshness}
                          : (struct kube_listener){on_pod, .remove = on_pod_gone};
    post->listener.context = post;
    ARRAY_PUSH(&lookout->posts, post);
    return post;
}

static struct kube_response list_once(const struct post *post)
{
    struct kube_listener listener = {.put = post->listener.put, .context = post->listener.context};
    return kube_list(post->lookout->cluster->client, post->path, &listener);
}

static void set_up(struct lookout *lookout, struct subjects *subjects)
{
    ARRAY_EACH (subject, subjects) {
        const char *ns = subject->workload.ns;
        struct followed *followed = ARRAY_ADD(&lookout->followed);
        *followed =
            (struct followed){subject, .post = obtain_post(lookout, subjects, subject->kind, ns)};
        note_state(followed);
        if (lookout->plan->until_running)
            obtain_post(lookout, subjects, NULL, ns);
    }
    /* A user who may not list pods makes do with the stamps. */
    ARRAY_EACH (each, &lookout->posts) {
        struct post *post = *each;
        if (post->kind || list_once(post).status != 403)
            post->watch = kube_watch_start(lookout->cluster->client, post->path, &post->listener);
    }
}

/* True once all are reported. */
static bool report_news(struct lookout *lookout)
{
    bool all = true;
    ARRAY_EACH (followed, &lookout->followed) {
        struct sighting *sighting = &followed->sighting;
        const struct subject *subject = followed->subject;
        if (followed->reported)
            continue;
        if (followed->vanished && sighting->outcome == OUTCOME_NONE) {
            enum outcome traced = traces_outcome(
                lookout->cluster, followed->post->ns,
                &(struct target){subject->kind, subject->workload.name}, subject->workload.uid);
            sighting->outcome = traced == OUTCOME_NONE ? OUTCOME_DELETED : traced;
        }
        sighting->has_run |=
            sighting->outcome == OUTCOME_NONE && has_its_pods(lookout, &subject->workload);
        followed->reported = sighting->has_run || sighting->outcome != OUTCOME_NONE;
        if (followed->reported)
            lookout->plan->sighted(subject, *sighting, lookout->plan->context);
        all &= followed->reported;
    }
    return all;
}

enum contact {
    CONTACT_GOOD,
    CONTACT_LOST,
    CONTACT_REFUSED,
};

/* A watch tries again for ever and in silence, so a list has to tell why it is behind. */
static enum contact probe(const struct lookout *lookout, struct error *error)
{
    ARRAY_EACH (each, &lookout->posts) {
        const struct post *post = *each;
        if (!post->kind || kube_watch_is_current(post->watch))
            continue;
        struct kube_response response =
            kube_list(lookout->cluster->client, post->path, &(struct kube_listener){0});
        if (kube_succeeded(&response))
            continue;
        cluster_explain(&response, &(struct right){"list", post->kind->plural, post->ns}, error);
        return response.status == 401 || response.status == 403 ? CONTACT_REFUSED : CONTACT_LOST;
    }
    return CONTACT_GOOD;
}

static void on_alarm(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct lookout *lookout = context;
    lookout->has_news = true;
}

static bool follow(struct lookout *lookout, struct event *alarm, struct error *error)
{
    duration_t began = clock_monotonic();
    duration_t probed = 0; /* like the next two, since `began` */
    duration_t in_contact = 0;
    for (;;) {
        lookout->has_news = false;
        if (report_news(lookout))
            return true;
        duration_t waited = clock_monotonic() - began;
        bool is_time_up = waited >= lookout->plan->timeout;
        if (is_time_up || waited >= probed + PROBE_PERIOD) {
            enum contact contact = probe(lookout, error);
            probed = waited;
            in_contact = contact == CONTACT_GOOD ? waited : in_contact;
            if (is_time_up || contact == CONTACT_REFUSED || waited - in_contact > LONGEST_OUTAGE)
                return report_news(lookout) || contact == CONTACT_GOOD;
        }
        timer_arm(alarm, MIN_OF(lookout->plan->timeout, probed + PROBE_PERIOD) - waited);
        kube_client_run_until(lookout->cluster->client, &lookout->has_news);
    }
}

bool lookout_keep(const struct cluster *cluster, struct subjects *subjects,
                  const struct lookout_plan *plan, struct error *error)
{
    struct lookout lookout = {cluster, plan, .owners = json_object(), .running = json_object()};
    set_up(&lookout, subjects);
    struct event *alarm = evtimer_new(cluster->loop, on_alarm, &lookout);
    bool ok = follow(&lookout, alarm, error);
    event_free(alarm);
    ARRAY_EACH (post, &lookout.posts) {
        kube_watch_stop((*post)->watch);
        free((*post)->ns);
        free((*post)->path);
        free(*post);
    }
    ARRAY_FREE(&lookout.posts);
    ARRAY_FREE(&lookout.followed);
    json_decref(lookout.owners);
    json_decref(lookout.running);
    return ok;
}
