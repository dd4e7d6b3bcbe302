#include "cli/cluster.h"

#include "kube/json.h"

bool cluster_open(struct cluster *cluster, const struct arguments *arguments, struct error *error)
{
    *cluster = (struct cluster){.loop = event_base_new()};
    if (!cluster->loop)
        return FAIL(error, "cannot start an event loop");
    struct kube_config *config = kube_config_load(arguments->kubeconfig, arguments->context, error);
    if (!config)
        return false;
    if (!arguments->all_namespaces)
        cluster->ns = xstrdup(arguments->ns ? arguments->ns : kube_config_namespace(config));
    struct kube_client_options options = {.user_agent = "muster/" MUSTER_VERSION};
    cluster->client = kube_client_create(cluster->loop, config, &options, error);
    return cluster->client != NULL;
}

void cluster_close(struct cluster *cluster)
{
    if (cluster->client)
        kube_client_destroy(cluster->client);
    if (cluster->loop)
        event_base_free(cluster->loop);
    free(cluster->ns);
}

char *cluster_user(const struct cluster *cluster, struct error *error)
{
    json_t *review =
        json_pack("{ss ss}", "apiVersion", "authentication.k8s.io/v1", "kind", "SelfSubjectReview");
    struct kube_request request = {.verb = KUBE_CREATE,
                                   .path = "/apis/authentication.k8s.io/v1/selfsubjectreviews",
                                   .body = review};
    struct kube_response response = kube_call(cluster->client, &request);
    char *user = xstrdup(field_text(response.body, "status.userInfo.username"));
    if (!kube_succeeded(&response))
        cluster_explain(&response, &(struct right){"create", "selfsubjectreviews", NULL}, error);
    else if (!user)
        error_format(error, "the cluster does not say who you are");
    json_decref(response.body);
    json_decref(review);
    return user;
}

/* Quotas and admission policies answer 403 too. RBAC says: User "a" cannot list resource "b". */
static bool is_about_rights(const char *message)
{
    return !*message || (strstr(message, "User \"") && strstr(message, "\" cannot "));
}

void cluster_explain(const struct kube_response *failure, const struct right *right,
                     struct error *error)
{
    if (failure->status == 0)
        error_format(error, "cannot talk to the cluster: %s", failure->error.text);
    else if (failure->status == 401)
        error_format(error, "the cluster refused your credentials; your login may have expired");
    else if (failure->status == 403 && is_about_rights(failure->error.text))
        error_format(error, "you lack the right to %s %s in %s%s", right->verb, right->resource,
                     right->ns ? "namespace " : "all namespaces", right->ns ? right->ns : "");
    else
        error_format(error, "cannot %s %s: %s", right->verb, right->resource, failure->error.text);
}
