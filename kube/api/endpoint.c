#include "kube/api/endpoint.h"

#include <arpa/inet.h>

static void append(struct curl_slist **list, const char *line)
{
    *list = curl_slist_append(*list, line);
    if (!*list)
        abort();
}

void header_add(struct curl_slist **headers, const char *name, const char *value)
{
    char *line = xasprintf("%s: %s", name, value);
    append(headers, line);
    free(line);
}

static char *url_part(CURLU *url, CURLUPart which)
{
    char *part = NULL;
    curl_url_get(url, which, &part, CURLU_DEFAULT_PORT);
    char *copy = xstrdup(part ? part : "");
    curl_free(part);
    return copy;
}

static bool is_loopback(const char *host)
{
    struct in_addr address;
    return text_equal(host, "localhost") || text_equal(host, "[::1]") ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

static void locate(struct endpoint *endpoint, CURLU *url)
{
    char *host = url_part(url, CURLUPART_HOST);
    char *port = url_part(url, CURLUPART_PORT);
    char *prefix = url_part(url, CURLUPART_PATH);
    for (size_t length = strlen(prefix); length && prefix[length - 1] == '/';)
        prefix[--length] = '\0';
    endpoint->address = xasprintf("%s:%s", host, port);
    endpoint->loopback = is_loopback(host);
    /* libcurl checks the certificate against the URL's host, but can connect elsewhere. */
    const char *tls_name = endpoint->tls ? endpoint->config->server.tls_name : NULL;
    if (tls_name) {
        char *route = xasprintf("::%s", endpoint->address);
        append(&endpoint->connect_to, route);
        free(route);
        free(host);
        host = strchr(tls_name, ':') ? xasprintf("[%s]", tls_name) : xstrdup(tls_name);
    }
    endpoint->base_url =
        xasprintf("%s://%s:%s%s", endpoint->tls ? "https" : "http", host, port, prefix);
    free(prefix);
    free(port);
    free(host);
}

bool endpoint_init(struct endpoint *endpoint, const struct kube_config *config, struct error *error)
{
    *endpoint = (struct endpoint){.config = config};
    CURLU *url = curl_url();
    bool ok = curl_url_set(url, CURLUPART_URL, config->server.url, 0) == CURLUE_OK;
    char *scheme = url_part(url, CURLUPART_SCHEME);
    endpoint->tls = text_equal(scheme, "https");
    ok = ok && (endpoint->tls || text_equal(scheme, "http"));
    if (ok)
        locate(endpoint, url);
    free(scheme);
    curl_url_cleanup(url);
    return ok || FAIL(error, "the cluster's server is not a valid https:// or http:// address");
}

void endpoint_free(struct endpoint *endpoint)
{
    free(endpoint->address);
    free(endpoint->base_url);
    curl_slist_free_all(endpoint->connect_to);
}

/* Unlike a file name, a changed blob makes libcurl open a new connection. */
static bool set_pem(CURL *handle, CURLoption option, const struct text *pem)
{
    struct curl_blob blob = {.data = pem->bytes, .len = pem->length, .flags = CURL_BLOB_COPY};
    return !pem->length || curl_easy_setopt(handle, option, &blob) == CURLE_OK;
}

static bool set_tls(const struct server_settings *server, const struct credentials *credentials,
                    CURL *handle, struct error *error)
{
    curl_easy_setopt(handle, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    if (server->insecure) {
        curl_easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (server->insecure || server->authority.length) {
        /* Or the public authorities would stay trusted beside the cluster's own. */
        curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
        curl_easy_setopt(handle, CURLOPT_CAINFO, NULL);
    }
    return (set_pem(handle, CURLOPT_CAINFO_BLOB, &server->authority) &&
            set_pem(handle, CURLOPT_SSLCERT_BLOB, &credentials->certificate) &&
            set_pem(handle, CURLOPT_SSLKEY_BLOB, &credentials->key)) ||
           FAIL(error, "this libcurl cannot take certificates from memory; use its OpenSSL build");
}

static void set_route(const struct endpoint *endpoint, CURL *handle)
{
    const char *proxy = endpoint->config->server.proxy_url;
    if (proxy) {
        curl_easy_setopt(handle, CURLOPT_PROXY, proxy);
        curl_easy_setopt(handle, CURLOPT_NOPROXY, "");
    } else if (endpoint->loopback) {
        /* kubectl obeys the proxy variables too, but never for this machine. */
        curl_easy_setopt(handle, CURLOPT_PROXY, "");
    }
    curl_easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(handle, CURLOPT_CONNECT_TO, endpoint->connect_to);
}

bool endpoint_aim(const struct endpoint *endpoint, const struct credentials *credentials,
                  const char *path, CURL *handle, struct curl_slist **headers, struct error *error)
{
    char *url = xasprintf("%s%s", endpoint->base_url, path);
    curl_easy_setopt(handle, CURLOPT_URL, url);
    curl_easy_setopt(handle, CURLOPT_PATH_AS_IS, 1L);
    free(url);
    set_route(endpoint, handle);
    if (endpoint->connect_to)
        header_add(headers, "Host", endpoint->address);
    /* A token never crosses a network in the clear. */
    if (credentials->token && (endpoint->tls || endpoint->loopback)) {
        char *bearer = xasprintf("Bearer %s", credentials->token);
        header_add(headers, "Authorization", bearer);
        free(bearer);
    }
    ARRAY_EACH (line, &endpoint->config->user.impersonation)
        append(headers, *line);
    return !endpoint->tls || set_tls(&endpoint->config->server, credentials, handle, error);
}
