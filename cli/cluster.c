#include "cli/cluster.h"

#include "base/spelling.h"
#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"

/* Each costs a TLS handshake, which takes longer than most of a command's requests. */
enum {
    MOST_CONNECTIONS = 4
};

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
    struct kube_client_options options = {.user_agent = "muster/" MUSTER_VERSION,
                                          .max_in_flight = MOST_CONNECTIONS};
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

bool cluster_check_namespace(const struct cluster *cluster, const char *ns, struct error *error)
{
    struct kube_response response =
        kube_call(cluster->client, &(struct kube_request){.path = "/api/v1/namespaces"});
    const json_t *items = field(response.body, "items");
    struct spelling spelling = {.typed = ns};
    bool may_exist = !items;
    for (size_t i = 0; i < json_array_size(items) && !may_exist; i++) {
        const char *name = field_text(json_array_get(items, i), "metadata.name");
        may_exist = !name || text_equal(name, ns);
        if (!may_exist)
            spelling_offer(&spelling, name);
    }
    if (!may_exist && spelling.nearest)
        error_format(error, "there is no namespace %s; did you mean %s?", ns, spelling.nearest);
    else if (!may_exist)
        error_format(error, "there is no namespace %s", ns);
    json_decref(response.body);
    return may_exist;
}

bool cluster_lacks_crd(const struct cluster *cluster, const char *plural)
{
    struct kube_request request = {.path = "/apis/" JOBQUEUE_API_VERSION};
    struct kube_response response = kube_call(cluster->client, &request);
    const json_t *resources = field(response.body, "resources");
    bool missing = response.status == 404 || kube_succeeded(&response);
    for (size_t i = 0; i < json_array_size(resources); i++)
        missing = missing && !field_is(json_array_get(resources, i), "name", plural);
    json_decref(response.body);
    return missing;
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
