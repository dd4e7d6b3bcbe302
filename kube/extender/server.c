#include "kube/extender/server.h"

#include "kube/api/settings.h"
#include "kube/file.h"

static void set_pem(struct text *pem, char **file, const char *given_pem, const char *given_file)
{
    if (given_pem)
        text_add(pem, given_pem);
    else
        *file = xstrdup(given_file);
}

struct kube_config *extender_server_config(const struct scheduler_extender *extender,
                                           struct error *error)
{
    const struct extender_tls *tls = &extender->tls;
    struct kube_config *config = NEW(struct kube_config);
    struct user_settings *user = &config->user;
    config->server.url = xstrdup(extender->url);
    config->server.insecure = tls->is_insecure;
    config->server.tls_name = xstrdup(tls->server_name);
    set_pem(&user->certificate, &user->certificate_file, tls->certificate, tls->certificate_file);
    set_pem(&user->key, &user->key_file, tls->key, tls->key_file);
    if (tls->authority)
        text_add(&config->server.authority, tls->authority);
    if (tls->authority || !tls->authority_file ||
        kube_read_file(tls->authority_file, &config->server.authority, error))
        return config;
    error_prefix(error, "tlsConfig.caFile");
    kube_config_destroy(config);
    return NULL;
}
