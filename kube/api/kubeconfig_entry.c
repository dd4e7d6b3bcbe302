#include "kube/api/kubeconfig_entry.h"

#include "base/base64.h"
#include "kube/client.h"
#include "kube/file.h"
#include "kube/json.h"

#define EXEC_GROUP "client.authentication.k8s.io"

bool kubeconfig_check_types(const json_t *fields, json_type type, const char *const *keys,
                            struct error *error)
{
    static const char *const names[] = {[JSON_OBJECT] = "a map",
                                        [JSON_ARRAY] = "a list",
                                        [JSON_STRING] = "text; quote it",
                                        [JSON_TRUE] = "true or false"};
    for (; *keys; keys++) {
        const json_t *value = field(fields, *keys);
        if (value && (json_is_false(value) ? JSON_TRUE : json_typeof(value)) != type)
            return FAIL(error, "%s must be %s", *keys, names[type]);
    }
    return true;
}

static char *resolve_path(const struct kubeconfig_entry *entry, const char *path)
{
    const char *slash = strrchr(entry->file, '/');
    if (!path || *path == '/' || !slash)
        return xstrdup(path);
    return xasprintf("%.*s/%s", (int)(slash - entry->file), entry->file, path);
}

static char *path_field(const struct kubeconfig_entry *entry, const char *key)
{
    return resolve_path(entry, field_text(entry->fields, key));
}

static bool decode_field(const json_t *fields, const char *key, struct text *decoded,
                         struct error *error)
{
    const char *encoded = field_text(fields, key);
    if (!encoded)
        return true;
    size_t length = 0;
    char *bytes = base64_decode(encoded, &length);
    bool ok = bytes && length;
    if (ok)
        text_append(decoded, bytes, length);
    free(bytes);
    return ok || FAIL(error, "%s is not valid base64", key);
}

static bool read_authority(const struct kubeconfig_entry *cluster, struct text *authority,
                           struct error *error)
{
    if (field_text(cluster->fields, "certificate-authority-data"))
        return decode_field(cluster->fields, "certificate-authority-data", authority, error);
    char *path = path_field(cluster, "certificate-authority");
    bool ok = !path || (kube_read_file(path, authority, error) &&
                        (authority->length || FAIL(error, "%s is empty", path)));
    free(path);
    return ok || FAIL_IN(error, "certificate-authority");
}

bool kubeconfig_read_cluster(const struct kubeconfig_entry *cluster, struct server_settings *server,
                             struct error *error)
{
    const json_t *fields = cluster->fields;
    if (!KUBECONFIG_CHECK(fields, JSON_STRING, error, "server", "certificate-authority",
                          "certificate-authority-data", "tls-server-name", "proxy-url") ||
        !KUBECONFIG_CHECK(fields, JSON_TRUE, error, "insecure-skip-tls-verify") ||
        !read_authority(cluster, &server->authority, error))
        return false;
    const char *url = field_text(fields, "server");
    if (!url)
        return FAIL(error, "it has no server");
    server->url = xasprintf("%s%s", strstr(url, "://") ? "" : "https://", url);
    server->insecure = field_true(fields, "insecure-skip-tls-verify");
    server->tls_name = xstrdup(field_text(fields, "tls-server-name"));
    server->proxy_url = xstrdup(field_text(fields, "proxy-url"));
    if (server->insecure && server->authority.length)
        return FAIL(error, "it has both a certificate authority and insecure-skip-tls-verify");
    return true;
}

static bool read_certificate(const struct kubeconfig_entry *entry, struct user_settings *user,
                             struct error *error)
{
    if (!decode_field(entry->fields, "client-certificate-data", &user->certificate, error) ||
        !decode_field(entry->fields, "client-key-data", &user->key, error))
        return false;
    if (!user->certificate.length)
        user->certificate_file = path_field(entry, "client-certificate");
    if (!user->key.length)
        user->key_file = path_field(entry, "client-key");
    if ((user->certificate.length || user->certificate_file) && !user->key.length &&
        !user->key_file)
        return FAIL(error, "it has a client certificate but no client-key or client-key-data");
    return true;
}

static bool add_header(struct strings *headers, const char *name, const json_t *value,
                       struct error *error)
{
    const char *text = json_string_value(value);
    if (value && (!text || strpbrk(text, "\r\n")))
        return FAIL(error, "the value for Impersonate-%s must be one line of text", name);
    if (text && *text)
        ARRAY_PUSH(headers, xasprintf("Impersonate-%s: %s", name, text));
    return true;
}

static bool add_headers(struct strings *headers, const char *name, const json_t *values,
                        struct error *error)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        if (!add_header(headers, name, json_array_get(values, i), error))
            return false;
    }
    return true;
}

static bool read_impersonation(const json_t *fields, struct strings *headers, struct error *error)
{
    bool ok = add_header(headers, "User", field(fields, "as"), error) &&
              add_header(headers, "Uid", field(fields, "as-uid"), error) &&
              add_headers(headers, "Group", field(fields, "as-groups"), error);
    const char *key;
    json_t *values;
    json_object_foreach (field(fields, "as-user-extra"), key, values) {
        char *escaped = kube_escape(key);
        char *name = xasprintf("Extra-%s", escaped);
        ok = ok && add_headers(headers, name, values, error);
        free(name);
        free(escaped);
    }
    if (ok && headers->count && !field_text(fields, "as"))
        return FAIL(error, "as-groups, as-uid and as-user-extra need a user in \"as\"");
    return ok;
}

static json_t *describe_cluster(const json_t *cluster, const struct text *authority)
{
    static const char *const passed_on[] = {"server", "tls-server-name", "proxy-url",
                                            "insecure-skip-tls-verify"};
    json_t *info = json_object();
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        if (field(cluster, passed_on[i]))
            json_object_set(info, passed_on[i], field(cluster, passed_on[i]));
    }
    if (authority->length) {
        char *encoded = base64_encode(authority->bytes, authority->length);
        json_object_set_new(info, "certificate-authority-data", json_string(encoded));
        free(encoded);
    }
    size_t index;
    json_t *extension;
    json_array_foreach (field(cluster, "extensions"), index, extension) {
        if (field_is(extension, "name", EXEC_GROUP "/exec"))
            json_object_set(info, "config", field(extension, "extension"));
    }
    return info;
}

static bool read_exec_command(const struct kubeconfig_entry *user, struct exec_settings *exec,
                              struct error *error)
{
    const char *command = field_text(user->fields, "exec.command");
    if (!command)
        return FAIL(error, "exec has no command");
    /* A bare name is looked up in PATH. */
    ARRAY_PUSH(&exec->command,
               strchr(command, '/') ? resolve_path(user, command) : xstrdup(command));
    size_t index;
    json_t *item;
    json_array_foreach (field(user->fields, "exec.args"), index, item) {
        if (!json_is_string(item))
            return FAIL(error, "exec.args[%zu] must be text; quote it", index);
        strings_add(&exec->command, json_string_value(item));
    }
    json_array_foreach (field(user->fields, "exec.env"), index, item) {
        const char *name = field_text(item, "name");
        const char *value = field_text(item, "value");
        if (!name)
            return FAIL(error, "exec.env[%zu] has no name", index);
        if (!KUBECONFIG_CHECK(item, JSON_STRING, error, "value"))
            return FAIL_IN(error, "exec.env[%zu]", index);
        ARRAY_PUSH(&exec->environment, xasprintf("%s=%s", name, value ? value : ""));
    }
    return true;
}

static bool read_exec(const struct kubeconfig_entry *user, struct exec_settings *exec,
                      struct error *error)
{
    const char *version = field_text(user->fields, "exec.apiVersion");
    if (!text_equal(version, EXEC_GROUP "/v1") && !text_equal(version, EXEC_GROUP "/v1beta1"))
        return FAIL(error, "exec.apiVersion must be " EXEC_GROUP "/v1 or " EXEC_GROUP "/v1beta1");
    exec->api_version = xstrdup(version);
    exec->install_hint = xstrdup(field_text(user->fields, "exec.installHint"));
    const char *mode = field_text(user->fields, "exec.interactiveMode");
    if (text_equal(mode, "Never"))
        exec->interaction = EXEC_NEVER;
    else if (text_equal(mode, "Always"))
        exec->interaction = EXEC_ALWAYS;
    else if (mode && !text_equal(mode, "IfAvailable"))
        return FAIL(error, "exec.interactiveMode must be Never, IfAvailable or Always");
    return read_exec_command(user, exec, error);
}

static bool check_user(const json_t *fields, struct error *error)
{
    if (field(fields, "auth-provider"))
        return FAIL(error, "auth-provider is not supported; use an exec credential plugin, such as "
                           "kubelogin or gke-gcloud-auth-plugin");
    if (field_text(fields, "username") || field_text(fields, "password"))
        return FAIL(error, "username and password are not supported; use a token, a client "
                           "certificate or an exec credential plugin");
    return KUBECONFIG_CHECK(fields, JSON_STRING, error, "token", "tokenFile", "client-certificate",
                            "client-certificate-data", "client-key", "client-key-data") &&
           KUBECONFIG_CHECK(fields, JSON_ARRAY, error, "as-groups", "exec.args", "exec.env") &&
           KUBECONFIG_CHECK(fields, JSON_OBJECT, error, "as-user-extra", "exec") &&
           KUBECONFIG_CHECK(fields, JSON_TRUE, error, "exec.provideClusterInfo");
}

bool kubeconfig_read_user(const struct kubeconfig_entry *user,
                          const struct kubeconfig_entry *cluster, struct kube_config *config,
                          struct error *error)
{
    struct user_settings *settings = &config->user;
    if (!check_user(user->fields, error) || !read_certificate(user, settings, error) ||
        !read_impersonation(user->fields, &settings->impersonation, error))
        return false;
    settings->token = xstrdup(field_text(user->fields, "token"));
    settings->token_file = path_field(user, "tokenFile");
    if (field_true(user->fields, "exec.provideClusterInfo"))
        settings->exec.cluster_info = describe_cluster(cluster->fields, &config->server.authority);
    return !field(user->fields, "exec") || read_exec(user, &settings->exec, error);
}
