#include "cli/published.h"

#include "cli/fetch.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/watch.h"

bool published_open(struct published *published, const struct arguments *arguments,
                    struct error *error)
{
    *published = (struct published){0};
    struct arguments at_home = *arguments;
    at_home.all_namespaces = false;
    if (!cluster_open(&published->cluster, &at_home, error))
        return false;
    published->view.ns = arguments->all_namespaces ? NULL : xstrdup(published->cluster.ns);
    return fetch_lease(&published->view, &published->cluster, error);
}

void published_close(struct published *published)
{
    cluster_close(&published->cluster);
    view_free(&published->view);
    strings_free(&published->closed);
}

static bool explain(const struct published *published, const struct kube_response *failure,
                    const char *plural, const char *ns, struct error *error)
{
    char *resource = xasprintf("%s.muster.dev", plural);
    if (failure->status == 404 ||
        (failure->status == 403 && cluster_lacks_crd(&published->cluster, plural)))
        error_format(error, "Muster is not installed in this cluster: it has no CRD %s", resource);
    else
        cluster_explain(failure, &(struct right){"list", resource, ns}, error);
    free(resource);
    return false;
}

static bool read_summary(struct published *published, struct error *error)
{
    if (published->has_summary)
        return true;
    char *path = summary_path(NULL);
    struct kube_response response =
        kube_call(published->cluster.client, &(struct kube_request){.path = path});
    published->has_summary =
        kube_succeeded(&response) || explain(published, &response, SUMMARY_PLURAL, NULL, error);
    if (published->has_summary)
        summary_decode(&published->view.summary, response.body);
    json_decref(response.body);
    free(path);
    return published->has_summary;
}

bool published_require_summary(struct published *published, struct error *error)
{
    return read_summary(published, error) &&
           (published->view.summary.published ||
            FAIL(error,
                 "musterd has not published its summary of the cluster yet; is it running?"));
}

/* Asks every team at once, since only the answer tells which the user may read. */
struct canvass {
    struct published *published;
    published_object_fn *take;
    void *context;
    size_t unanswered;
    bool done;
    struct kube_response failure; /* the last, if `failed`; without its body */
    bool failed;
};

struct inquiry {
    struct canvass *canvass;
    const char *ns;
};

static void on_answer(const struct kube_response *response, void *context)
{
    struct inquiry *inquiry = context;
    struct canvass *canvass = inquiry->canvass;
    if (kube_succeeded(response)) {
        canvass->take(response->body, canvass->context);
    } else if (response->status == 403) {
        if (!strings_contain(&canvass->published->closed, inquiry->ns))
            strings_add(&canvass->published->closed, inquiry->ns);
    } else if (response->status != 404) {
        canvass->failure = (struct kube_response){response->status, .error = response->error};
        canvass->failed = true;
    }
    canvass->done = --canvass->unanswered == 0;
    free(inquiry);
}

static void inquire(struct canvass *canvass, const char *plural, const char *ns)
{
    struct inquiry *inquiry = NEW(struct inquiry);
    *inquiry = (struct inquiry){canvass, ns};
    char *path = kube_path(JOBQUEUE_API_VERSION, ns, plural, JOBQUEUE_NAME);
    canvass->unanswered++;
    kube_send(canvass->published->cluster.client, &(struct kube_request){.path = path}, on_answer,
              inquiry);
    free(path);
}

static bool canvass_teams(struct canvass *canvass, const char *plural, struct error *error)
{
    struct published *published = canvass->published;
    if (!read_summary(published, error))
        return false;
    const struct survey *survey = &published->view.summary.survey;
    ARRAY_EACH (team, &survey->teams) {
        if (!team->pool)
            inquire(canvass, plural, team->ns);
    }
    /* The summary leaves out a team that has been quiet for a week. */
    if (!survey_find_team(survey, published->cluster.ns, NULL))
        inquire(canvass, plural, published->cluster.ns);
    kube_client_run_until(published->cluster.client, &canvass->done);
    return !canvass->failed || explain(published, &canvass->failure, plural, NULL, error);
}

bool published_read(struct published *published, const char *plural, const char *ns,
                    published_object_fn *take, void *context, struct error *error)
{
    char *path = kube_path(JOBQUEUE_API_VERSION, ns, plural, NULL);
    struct kube_listener listener = {.put = take, .context = context};
    struct kube_response response = kube_list(published->cluster.client, path, &listener);
    free(path);
    if (response.status == 403 && !ns)
        return canvass_teams(&(struct canvass){published, take, .context = context}, plural, error);
    return kube_succeeded(&response) || explain(published, &response, plural, ns, error);
}
