#include "tests/unit/mock_api.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/keyvalq_struct.h>
#include <ftw.h>
#include <netinet/in.h>
#include <openssl/x509v3.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"

static void note_peer(struct mock_request *request)
{
    struct evhttp_connection *connection = evhttp_request_get_connection(request->http);
    const struct sockaddr_in *address = (const void *)evhttp_connection_get_addr(connection);
    request->peer_port = address->sin_port;
    SSL *tls = bufferevent_openssl_get_ssl(evhttp_connection_get_bufferevent(connection));
    X509 *certificate = tls ? SSL_get0_peer_certificate(tls) : NULL;
    if (certificate)
        X509_NAME_get_text_by_NID(X509_get_subject_name(certificate), NID_commonName,
                                  request->peer_name, sizeof request->peer_name);
}

static void on_request(struct evhttp_request *http, void *context)
{
    static const char *const methods[] = {[EVHTTP_REQ_GET] = "GET",
                                          [EVHTTP_REQ_POST] = "POST",
                                          [EVHTTP_REQ_PUT] = "PUT",
                                          [EVHTTP_REQ_DELETE] = "DELETE",
                                          [EVHTTP_REQ_PATCH] = "PATCH"};
    struct mock_api *mock = context;
    struct mock_request *request = NEW(struct mock_request);
    request->http = http;
    request->arrived_at = clock_monotonic();
    request->line =
        xasprintf("%s %s", methods[evhttp_request_get_command(http)], evhttp_request_get_uri(http));
    struct text headers = {0};
    for (const struct evkeyval *header = evhttp_request_get_input_headers(http)->tqh_first; header;
         header = header->next.tqe_next)
        text_printf(&headers, "%s: %s\n", header->key, header->value);
    request->headers = text_take(&headers);
    struct evbuffer *body = evhttp_request_get_input_buffer(http);
    request->body =
        json_loadb((char *)evbuffer_pullup(body, -1), evbuffer_get_length(body), 0, NULL);
    note_peer(request);
    ARRAY_PUSH(&mock->requests, request);
}

void mock_listen(struct mock_api *mock)
{
    mock->server = evhttp_new(mock->loop);
    evhttp_set_allowed_methods(mock->server, EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PUT |
                                                 EVHTTP_REQ_DELETE | EVHTTP_REQ_PATCH);
    evhttp_set_gencb(mock->server, on_request, mock);
    struct evhttp_bound_socket *bound =
        evhttp_bind_socket_with_handle(mock->server, "127.0.0.1", mock->port);
    require(bound);
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    require(getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address, &size) ==
            0);
    mock->port = ntohs(address.sin_port);
}

void mock_crash(struct mock_api *mock)
{
    ARRAY_EACH (each, &mock->requests) {
        struct mock_request *request = *each;
        /* evhttp frees the others with their connections. */
        if (request->http && !evhttp_request_get_connection(request->http))
            evhttp_request_free(request->http);
        request->http = NULL;
    }
    evhttp_free(mock->server);
    mock->server = NULL;
}

int mock_set_up(void **state)
{
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    struct mock_api *mock = NEW(struct mock_api);
    *state = mock;
    const char *temporary = getenv("TMPDIR");
    mock->folder = xasprintf("%s/muster-mock-XXXXXX", temporary ? temporary : "/tmp");
    require(mkdtemp(mock->folder) && chdir(mock->folder) == 0);
    mock->loop = event_base_new();
    mock->options.user_agent = "tester/1";
    mock_listen(mock);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int mock_tear_down(void **state)
{
    struct mock_api *mock = *state;
    kube_client_destroy(mock->client);
    if (mock->server)
        mock_crash(mock);
    ARRAY_EACH (request, &mock->requests) {
        free((*request)->line);
        free((*request)->headers);
        json_decref((*request)->body);
        free(*request);
    }
    ARRAY_FREE(&mock->requests);
    event_base_free(mock->loop);
    SSL_CTX_free(mock->tls);
    int failed = chdir("/") || nftw(mock->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(mock->folder);
    free(mock);
    return failed;
}

void mock_write(const char *path, const char *format, ...)
{
    char *folder = xstrndup(path, strcspn(path, "/"));
    if (!text_equal(folder, path))
        mkdir(folder, 0700);
    free(folder);
    FILE *file = fopen(path, "w");
    require(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    require(fclose(file) == 0 && chmod(path, 0700) == 0);
}

static FILE *create_file(const char *name, const char *extension)
{
    char *path = xasprintf("%s.%s", name, extension);
    FILE *file = fopen(path, "w");
    free(path);
    require(file);
    return file;
}

void mock_certify(const char *name, const char *alternative_names)
{
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_set_version(certificate, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -60);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_NAME *subject = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_ASC, (const unsigned char *)name, -1, -1, 0);
    X509_set_issuer_name(certificate, subject);
    X509_set_pubkey(certificate, key);
    X509_EXTENSION *names =
        X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, alternative_names);
    X509_add_ext(certificate, names, -1);
    require(X509_sign(certificate, key, EVP_sha256()) > 0);
    FILE *file = create_file(name, "crt");
    require(PEM_write_X509(file, certificate) && fclose(file) == 0);
    file = create_file(name, "key");
    require(PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL) && fclose(file) == 0);
    X509_EXTENSION_free(names);
    X509_free(certificate);
    EVP_PKEY_free(key);
}

static struct bufferevent *accept_tls(struct event_base *loop, void *context)
{
    return bufferevent_openssl_socket_new(loop, -1, SSL_new(context), BUFFEREVENT_SSL_ACCEPTING,
                                          BEV_OPT_CLOSE_ON_FREE);
}

static int trust_anyone(int verified, X509_STORE_CTX *store)
{
    (void)verified;
    (void)store;
    return 1;
}

void mock_use_tls(struct mock_api *mock)
{
    mock->tls = SSL_CTX_new(TLS_server_method());
    require(SSL_CTX_use_certificate_chain_file(mock->tls, "server.crt") == 1);
    require(SSL_CTX_use_PrivateKey_file(mock->tls, "server.key", SSL_FILETYPE_PEM) == 1);
    SSL_CTX_set_verify(mock->tls, SSL_VERIFY_PEER, trust_anyone);
    SSL_CTX_set_num_tickets(mock->tls, 0);
    evhttp_set_bevcb(mock->server, accept_tls, mock->tls);
}

void mock_connect(struct mock_api *mock, const char *cluster, const char *user)
{
    mock_write("kubeconfig",
               "current-context: c\ncontexts: [{name: c, context: {cluster: k, user: u}}]\n"
               "clusters: [{name: k, cluster: {server: '%s://127.0.0.1:%d', %s}}]\n"
               "users: [{name: u, user: {%s}}]\n",
               mock->tls ? "https" : "http", mock->port, cluster, user);
    struct error error;
    struct kube_config *config = kube_config_load("./kubeconfig", NULL, &error);
    kube_client_destroy(mock->client);
    mock->client = config ? kube_client_create(mock->loop, config, &mock->options, &error) : NULL;
    if (!mock->client)
        fail_now("%s", error.text);
}

static void run_for(struct mock_api *mock, duration_t span)
{
    struct timeval time = clock_timeval(span);
    event_base_loopexit(mock->loop, &time);
    event_base_dispatch(mock->loop);
}

void mock_turn(struct mock_api *mock, duration_t deadline, const char *awaited)
{
    if (clock_monotonic() > deadline)
        fail_now("waited in vain for %s", awaited);
    run_for(mock, MILLISECOND);
}

struct mock_request *mock_expect(struct mock_api *mock, const char *part)
{
    MOCK_AWAIT(mock, mock->taken < mock->requests.count);
    struct mock_request *request = mock->requests.items[mock->taken++];
    assert_contains(request->line, part);
    return request;
}

void mock_expect_nothing(struct mock_api *mock, duration_t span)
{
    run_for(mock, span);
    if (mock->taken < mock->requests.count)
        fail_now("did not expect %s", mock->requests.items[mock->taken]->line);
}

static struct evbuffer *requote(const char *text)
{
    struct evbuffer *buffer = evbuffer_new();
    for (; *text; text++)
        evbuffer_add(buffer, *text == '\'' ? "\"" : text, 1);
    return buffer;
}

void mock_reply(struct mock_request *request, int status, const char *body)
{
    struct evbuffer *buffer = requote(body);
    evhttp_send_reply(request->http, status, NULL, buffer);
    evbuffer_free(buffer);
    request->http = NULL;
}

void mock_throttle(struct mock_request *request, const char *retry_after)
{
    evhttp_add_header(evhttp_request_get_output_headers(request->http), "Retry-After", retry_after);
    mock_reply(request, 429, "{'message': 'too many requests'}");
}

void mock_stream(struct mock_request *request, const char *piece)
{
    if (!request->streaming)
        evhttp_send_reply_start(request->http, 200, NULL);
    request->streaming = true;
    struct evbuffer *buffer = requote(piece);
    evhttp_send_reply_chunk(request->http, buffer);
    evbuffer_free(buffer);
}

void mock_end_stream(struct mock_request *request)
{
    evhttp_send_reply_end(request->http);
    request->http = NULL;
}
