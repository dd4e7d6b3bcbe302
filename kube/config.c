#include "kube/api/settings.h"
#include "kube/file.h"

struct kube_config *kube_config_from_account(const char *folder, struct error *error)
{
    const char *host = getenv("KUBERNETES_SERVICE_HOST");
    const char *port = getenv("KUBERNETES_SERVICE_PORT");
    if (!host || !*host || !port || !*port) {
        error_format(error, "not running in a pod (KUBERNETES_SERVICE_HOST and "
                            "KUBERNETES_SERVICE_PORT are not set); use --kubeconfig");
        return NULL;
    }
    struct kube_config *config = NEW(struct kube_config);
    config->server.url = strchr(host, ':') ? xasprintf("https://[%s]:%s", host, port)
                                           : xasprintf("https://%s:%s", host, port);
    config->user.token_file = xasprintf("%s/token", folder);
    char *ns_file = xasprintf("%s/namespace", folder);
    char *authority_file = xasprintf("%s/ca.crt", folder);
    struct error ignored;
    config->ns = kube_read_word(ns_file, &ignored);
    config->user.token = kube_read_word(config->user.token_file, error);
    if (!config->user.token || !kube_read_file(authority_file, &config->server.authority, error)) {
        error_prefix(error, "the pod's ServiceAccount");
        kube_config_destroy(config);
        config = NULL;
    }
    free(authority_file);
    free(ns_file);
    return config;
}

struct kube_config *kube_config_in_cluster(struct error *error)
{
    return kube_config_from_account("/var/run/secrets/kubernetes.io/serviceaccount", error);
}

const char *kube_config_namespace(const struct kube_config *config)
{
    return config->ns ? config->ns : "default";
}

static void free_user(struct user_settings *user)
{
    free(user->token);
    free(user->token_file);
    text_free(&user->certificate);
    free(user->certificate_file);
    text_free(&user->key);
    free(user->key_file);
    strings_free(&user->impersonation);
    strings_free(&user->exec.command);
    strings_free(&user->exec.environment);
    free(user->exec.api_version);
    free(user->exec.install_hint);
    json_decref(user->exec.cluster_info);
}

void kube_config_impersonate(struct kube_config *config, const char *user)
{
    strings_free(&config->user.impersonation);
    ARRAY_PUSH(&config->user.impersonation, xasprintf("Impersonate-User: %s", user));
}

void kube_config_destroy(struct kube_config *config)
{
    if (!config)
        return;
    free(config->server.url);
    text_free(&config->server.authority);
    free(config->server.tls_name);
    free(config->server.proxy_url);
    free_user(&config->user);
    free(config->ns);
    free(config);
}
