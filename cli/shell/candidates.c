#include "cli/shell/candidates.h"

#include "cli/fetch.h"
#include "cli/target.h"
#include "kube/watch.h"

static void add_job(struct strings *words, const char *typed, const char *kind, const char *name)
{
    int prefix = (int)(target_name_in(typed) - typed);
    const struct workload_kind *wanted = prefix ? target_kind_in(typed) : NULL;
    if (name && (!prefix || (wanted && text_equal(wanted->name, kind))))
        ARRAY_PUSH(words, xasprintf("%.*s%s", prefix, typed, name));
}

void candidates_add_jobs(struct strings *words, const struct arguments *arguments,
                         const char *typed)
{
    struct cluster cluster;
    struct view view = {0};
    struct error ignored;
    if (cluster_open(&cluster, arguments, &ignored))
        fetch_view_from(&view, &cluster, &(struct fetch_plan){0}, &ignored);
    ARRAY_EACH (row, &view.rows) {
        add_job(words, typed, row->gang.kind, row->gang.name);
        add_job(words, typed, row->gang.kind, row->replica_of);
    }
    view_free(&view);
    cluster_close(&cluster);
}

static void on_name(const struct kube_identity *identity, void *context)
{
    strings_add(context, identity->name);
}

/* Tenants may not list namespaces, but the summary names those that use the queue. */
static void add_teams(struct strings *words, struct kube_client *client)
{
    char *path = summary_path(NULL);
    struct kube_response response = kube_call(client, &(struct kube_request){.path = path});
    struct summary summary = {0};
    summary_decode(&summary, kube_succeeded(&response) ? response.body : NULL);
    ARRAY_EACH (team, &summary.survey.teams)
        strings_add(words, team->ns);
    summary_free(&summary);
    json_decref(response.body);
    free(path);
}

void candidates_add_objects(struct strings *words, const struct arguments *arguments,
                            enum completion what)
{
    const char *path = what == COMPLETE_NAMESPACES ? "/api/v1/namespaces"
                                                   : "/apis/scheduling.k8s.io/v1/priorityclasses";
    struct kube_listener listener = {.touched = on_name, .context = words};
    struct cluster cluster;
    struct error ignored;
    if (cluster_open(&cluster, arguments, &ignored) &&
        kube_list(cluster.client, path, &listener).status == 403 && what == COMPLETE_NAMESPACES)
        add_teams(words, cluster.client);
    cluster_close(&cluster);
}
