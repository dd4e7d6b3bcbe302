/* While the thread runs, it alone touches the loop. It shares `draining` and what `lock` guards. */
#include "controller/webhook/server.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "controller/http_listener.h"
#include "controller/webhook/names.h"
#include "kube/api/scan.h"
#include "kube/json.h"
#include "kube/kinds/companions.h"

struct review_server {
    struct event_base *loop;
    struct http_listener *listener;
    int stop_fd;
    struct event *stop_event;
    pthread_t thread;
    bool thread_started;
    instant_t last_arrival;
    struct peers peers;
    struct full_lines full;
    struct briefing *briefing; /* NULL until there has been one */

    atomic_bool draining;
    pthread_mutex_t lock;
    SSL_CTX *tls;
    struct full_lines next_full;
    bool has_next_full;
    struct briefing *next_briefing;
};

static SSL_CTX *new_tls_context(void)
{
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    if (!tls)
        abort(); /* out of memory */
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_options(tls, SSL_OP_IGNORE_UNEXPECTED_EOF | SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_mode(tls, SSL_MODE_RELEASE_BUFFERS);
    SSL_CTX_set_session_cache_mode(tls, SSL_SESS_CACHE_OFF);
    return tls;
}

static struct bufferevent *connect_tls(struct event_base *loop, void *context)
{
    struct review_server *server = context;
    pthread_mutex_lock(&server->lock);
    SSL *session = SSL_new(server->tls);
    pthread_mutex_unlock(&server->lock);
    struct bufferevent *connection =
        session ? bufferevent_openssl_socket_new(loop, -1, session, BUFFEREVENT_SSL_ACCEPTING,
                                                 BEV_OPT_CLOSE_ON_FREE)
                : NULL;
    if (!connection)
        abort(); /* out of memory; given NULL, evhttp would fall back to plaintext */
    return connection;
}

/* Strictly increasing, even if the clock steps back: it is the order of the queue. */
static instant_t next_arrival(struct review_server *server)
{
    instant_t now = clock_now();
    server->last_arrival = MAX_OF(now, server->last_arrival + 1);
    return server->last_arrival;
}

/* By the end of the path, since --webhook-url may have one of its own. */
static bool is_for_queue_all(struct evhttp_request *request)
{
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    return path && text_equal(strrchr(path, '/'), QUEUE_ALL_PATH);
}

static bool refuse_if_too_large(struct evhttp_request *request, struct span body)
{
    if (span_measure(body).values <= REVIEW_MAX_VALUES)
        return false;
    char *line = xasprintf("the review has more than %d values", REVIEW_MAX_VALUES);
    http_reply_line(request, HTTP_ENTITYTOOLARGE, line);
    free(line);
    return true;
}

/* The thread takes each snapshot for its own, so a review holds no lock. */
static void take_snapshots(struct review_server *server)
{
    pthread_mutex_lock(&server->lock);
    if (server->has_next_full) {
        strings_free(&server->full.namespaces);
        server->full = server->next_full;
        server->next_full = (struct full_lines){0};
        server->has_next_full = false;
    }
    struct briefing *briefing = server->next_briefing;
    server->next_briefing = NULL;
    pthread_mutex_unlock(&server->lock);
    if (!briefing)
        return;
    briefing_destroy(server->briefing);
    server->briefing = briefing;
    companions_adopt(briefing->companions);
    briefing->companions = NULL;
}

static void handle_review(struct evhttp_request *request, void *context)
{
    struct review_server *server = context;
    take_snapshots(server);
    const struct briefing *briefing = server->briefing;
    struct review_terms terms = {.now = next_arrival(server),
                                 .queues_all = is_for_queue_all(request),
                                 .peers = server->peers,
                                 .full = server->full,
                                 .rules = briefing ? briefing->rules : NULL,
                                 .may_lack_rules = briefing && !briefing->is_complete};
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    struct span body = {(const char *)evbuffer_pullup(input, -1), evbuffer_get_length(input)};
    if (refuse_if_too_large(request, body))
        return;
    json_t *review = json_read_served(body.start, body.length, NULL);
    json_t *answer = review_answer(review, &terms);
    char *text = answer ? json_dumps(answer, JSON_COMPACT) : NULL;
    if (server->draining)
        evhttp_add_header(evhttp_request_get_output_headers(request), "Connection", "close");
    if (text)
        http_reply(request, HTTP_OK, "application/json", text);
    else
        http_reply_line(request, HTTP_BADREQUEST, "the body is not a readable AdmissionReview");
    free(text);
    json_decref(answer);
    json_decref(review);
    resource_names_forget();
}

static void leave_loop(evutil_socket_t fd, short events, void *context)
{
    (void)fd;
    (void)events;
    event_base_loopbreak(context);
}

static void *serve(void *context)
{
    event_base_dispatch(context);
    companions_clear();
    return NULL;
}

static bool open_loop(struct review_server *server, const char *address, struct error *error)
{
    server->stop_fd = eventfd(0, EFD_CLOEXEC);
    server->loop = event_base_new();
    if (server->stop_fd < 0 || !server->loop)
        return FAIL(error, "cannot make an event loop: %s", strerror(errno));
    server->stop_event =
        event_new(server->loop, server->stop_fd, EV_READ, leave_loop, server->loop);
    event_add(server->stop_event, NULL);
    const struct http_listener_options options = {
        .address = address,
        .methods = EVHTTP_REQ_POST,
        .max_body = REVIEW_MAX_BYTES,
        .limits = {.connections = 1024, .unread_bytes = 32 << 20, .patience = HTTP_PATIENCE},
        .handle = handle_review,
        .connect = connect_tls,
        .context = server,
    };
    server->listener = http_listener_open(server->loop, &options, error);
    return server->listener;
}

/* With every signal blocked: they are the main thread's, and SIGPIPE is nobody's. */
static bool start_thread(struct review_server *server, struct error *error)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int status = pthread_create(&server->thread, NULL, serve, server->loop);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    server->thread_started = status == 0;
    return server->thread_started || FAIL(error, "cannot start a thread: %s", strerror(status));
}

struct review_server *review_server_start(const char *address, const struct peers *peers,
                                          struct error *error)
{
    json_object_seed(0); /* before a second thread can race to do it */
    struct review_server *server = NEW(struct review_server);
    server->peers = *peers;
    pthread_mutex_init(&server->lock, NULL);
    server->tls = new_tls_context();
    if (open_loop(server, address, error) && start_thread(server, error))
        return server;
    review_server_stop(server);
    return NULL;
}

void review_server_stop(struct review_server *server)
{
    if (!server)
        return;
    if (server->thread_started) {
        eventfd_write(server->stop_fd, 1);
        pthread_join(server->thread, NULL);
    }
    http_listener_close(server->listener);
    if (server->stop_event)
        event_free(server->stop_event);
    if (server->loop)
        event_base_free(server->loop);
    if (server->stop_fd >= 0)
        close(server->stop_fd);
    SSL_CTX_free(server->tls);
    strings_free(&server->full.namespaces);
    strings_free(&server->next_full.namespaces);
    briefing_destroy(server->briefing);
    briefing_destroy(server->next_briefing);
    pthread_mutex_destroy(&server->lock);
    free(server);
}

bool review_server_use(struct review_server *server, const struct certificate *certificate,
                       struct error *error)
{
    SSL_CTX *tls = new_tls_context();
    if (!certificate_install(certificate, tls, error)) {
        SSL_CTX_free(tls);
        return false;
    }
    pthread_mutex_lock(&server->lock);
    SSL_CTX_free(server->tls); /* each open connection holds a reference of its own */
    server->tls = tls;
    pthread_mutex_unlock(&server->lock);
    return true;
}

void review_server_drain(struct review_server *server)
{
    server->draining = true;
}

void review_server_set_full_lines(struct review_server *server, const struct full_lines *full)
{
    struct full_lines copy = {strings_copy(&full->namespaces), full->limit};
    pthread_mutex_lock(&server->lock);
    strings_free(&server->next_full.namespaces);
    server->next_full = copy;
    server->has_next_full = true;
    pthread_mutex_unlock(&server->lock);
}

void review_server_brief(struct review_server *server, struct briefing *briefing)
{
    pthread_mutex_lock(&server->lock);
    struct briefing *unread = server->next_briefing;
    server->next_briefing = briefing;
    pthread_mutex_unlock(&server->lock);
    briefing_destroy(unread);
}

uint16_t review_server_port(const struct review_server *server)
{
    return http_listener_port(server->listener);
}
