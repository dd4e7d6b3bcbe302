/*
 * Everything is HTTP/1.1 over a pool of kept-alive connections. A time-out then closes the
 * connection that caused it, whereas libcurl keeps a dead HTTP/2 connection and puts every watch,
 * retry and Lease renewal on it. libcurl's callbacks only take notes; deliver() acts on them.
 */
#include "kube/api/transport.h"

#include <assert.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <strings.h>
#include <utlist.h>

#include "base/clock.h"
#include "kube/api/endpoint.h"
#include "kube/timer.h"

enum {
    LARGEST_BODY = 64 << 20,
    MOST_WARNINGS = 32,
    CONNECT_TIMEOUT_MS = 10000,
    KEEPALIVE_SECONDS = 5,
    UNACKNOWLEDGED_LIMIT_MS = 15000,
};

struct transport {
    struct event_base *loop;
    struct endpoint endpoint;
    char *user_agent;
    CURLM *multi;
    struct event *timer;
    struct transfer *with_news;
    duration_t stalled_at; /* monotonic; see note_time_out */
};

struct transfer {
    struct transport *transport;
    struct http_handler handler;
    const char *peer;
    size_t largest_reply;
    duration_t started_at; /* monotonic */
    CURL *handle;
    struct curl_slist *headers;
    struct text body; /* what has not been handed on */
    struct strings warnings;
    bool done;
    CURLcode outcome;
    char detail[CURL_ERROR_SIZE];
    struct transfer *prev, *next; /* prev is set while it is in with_news */
};

static void note_news(struct transfer *transfer)
{
    if (!transfer->prev)
        DL_APPEND(transfer->transport->with_news, transfer);
}

static void clear_news(struct transport *transport, struct transfer *transfer)
{
    if (transfer->prev)
        DL_DELETE(transport->with_news, transfer);
    assert(transport->with_news != transfer);
    transfer->prev = NULL;
}

static size_t on_body(const char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    if (transfer->body.length + size * count > transfer->largest_reply)
        return 0;
    text_append(&transfer->body, bytes, size * count);
    note_news(transfer);
    return size * count;
}

/* Warning: 299 - "the text, where \" and \\ are escaped" */
static void read_warning(struct strings *warnings, const char *line, size_t length)
{
    static const char start[] = "warning: 299 ";
    const char *at = memchr(line, '"', length);
    if (!at || length < sizeof start || strncasecmp(line, start, strlen(start)) != 0 ||
        warnings->count == MOST_WARNINGS)
        return;
    struct text text = {0};
    for (const char *end = line + length; ++at < end && *at != '"';) {
        at += *at == '\\' && at + 1 < end;
        text_append(&text, at, 1);
    }
    ARRAY_PUSH(warnings, text_take(&text));
}

static size_t on_header(const char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    read_warning(&transfer->warnings, bytes, size * count);
    if (count && (*bytes == '\r' || *bytes == '\n'))
        note_news(transfer);
    return size * count;
}

static int on_about_to_send(void *context, const char *remote_address, const char *local_address,
                            int remote_port, int local_port)
{
    (void)remote_address, (void)local_address, (void)remote_port, (void)local_port;
    const struct http_handler *handler = context;
    return !handler->may_send || handler->may_send(handler->context) ? CURL_PREREQFUNC_OK
                                                                     : CURL_PREREQFUNC_ABORT;
}

void transfer_cancel(struct transfer *transfer)
{
    curl_multi_remove_handle(transfer->transport->multi, transfer->handle);
    curl_easy_cleanup(transfer->handle);
    clear_news(transfer->transport, transfer);
    curl_slist_free_all(transfer->headers);
    text_free(&transfer->body);
    strings_free(&transfer->warnings);
    free(transfer);
}

static int status_of(const struct transfer *transfer)
{
    long status = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

/*
 * Only a connection that worked and fell silent says anything of the others, and those of one time
 * say it once. Otherwise a server that is merely slow would get nothing but handshakes.
 */
static void note_time_out(const struct transfer *transfer)
{
    struct transport *transport = transfer->transport;
    long connects = 0;
    curl_off_t sent_after = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_NUM_CONNECTS, &connects);
    curl_easy_getinfo(transfer->handle, CURLINFO_PRETRANSFER_TIME_T, &sent_after);
    bool had_worked = status_of(transfer) || (!connects && sent_after);
    if (had_worked && transfer->started_at > transport->stalled_at)
        transport->stalled_at = clock_monotonic();
}

static void describe_outcome(struct transfer *transfer, struct http_result *result)
{
    if (transfer->outcome == CURLE_OK) {
        curl_off_t seconds = 0;
        curl_easy_getinfo(transfer->handle, CURLINFO_RETRY_AFTER, &seconds);
        result->status = status_of(transfer);
        result->retry_after = seconds > 0 ? MIN_OF(seconds, MINUTE / SECOND) * SECOND : 0;
        return;
    }
    if (transfer->outcome == CURLE_ABORTED_BY_CALLBACK) {
        error_format(&result->failure, HTTP_NOT_SENT);
        return;
    }
    if (transfer->outcome == CURLE_OPERATION_TIMEDOUT)
        note_time_out(transfer);
    const char *why = *transfer->detail ? transfer->detail : curl_easy_strerror(transfer->outcome);
    error_format(&result->failure, "no answer from %s at %s: %s", transfer->peer,
                 transfer->transport->endpoint.address,
                 transfer->outcome == CURLE_WRITE_ERROR ? "the reply is too large" : why);
}

static void deliver(struct transfer *transfer)
{
    struct http_handler handler = transfer->handler;
    struct text body = {0};
    struct strings warnings = {0};
    struct http_result result = {.body = &body, .warnings = &warnings};
    bool wanted = true;
    if (handler.received && status_of(transfer) / 100 == 2) {
        wanted = handler.received(text_string(&transfer->body), transfer->body.length,
                                  handler.context, &result.failure);
        text_free(&transfer->body);
    }
    if (wanted && !transfer->done)
        return;
    if (wanted)
        describe_outcome(transfer, &result);
    body = transfer->body;
    transfer->body = (struct text){0};
    warnings = strings_copy(&transfer->warnings);
    transfer_cancel(transfer);
    handler.finished(&result, handler.context);
    strings_free(&warnings);
    text_free(&body);
}

static void act(struct transport *transport, curl_socket_t socket, int events)
{
    int count;
    curl_multi_socket_action(transport->multi, socket, events, &count);
    const CURLMsg *message;
    while ((message = curl_multi_info_read(transport->multi, &count))) {
        char *owner = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        struct transfer *transfer = (struct transfer *)owner;
        transfer->done = true;
        transfer->outcome = message->data.result;
        note_news(transfer);
    }
    while (transport->with_news) {
        struct transfer *transfer = transport->with_news;
        clear_news(transport, transfer);
        deliver(transfer);
    }
}

static void on_ready(evutil_socket_t socket, short what, void *context)
{
    act(context, socket,
        (what & EV_READ ? CURL_CSELECT_IN : 0) | (what & EV_WRITE ? CURL_CSELECT_OUT : 0));
}

static int on_socket_change(CURL *handle, curl_socket_t socket, int wanted, void *context,
                            void *old_event)
{
    (void)handle;
    struct transport *transport = context;
    if (old_event)
        event_free(old_event);
    if (wanted == CURL_POLL_REMOVE)
        return 0;
    int what = (wanted & CURL_POLL_IN ? EV_READ : 0) | (wanted & CURL_POLL_OUT ? EV_WRITE : 0);
    struct event *event =
        event_new(transport->loop, socket, (short)(what | EV_PERSIST), on_ready, transport);
    event_add(event, NULL);
    curl_multi_assign(transport->multi, socket, event);
    return 0;
}

static int on_timer_change(CURLM *multi, long milliseconds, void *context)
{
    (void)multi;
    struct transport *transport = context;
    if (milliseconds < 0)
        evtimer_del(transport->timer);
    else
        timer_arm(transport->timer, milliseconds * MILLISECOND);
    return 0;
}

static void on_timer(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct transport *transport = context;
    act(transport, CURL_SOCKET_TIMEOUT, 0);
    /* libevent's clock is coarse and may wake us early, and libcurl would not ask again. */
    long milliseconds = -1;
    curl_multi_timeout(transport->multi, &milliseconds);
    on_timer_change(transport->multi, milliseconds, transport);
}

/* Lets the kernel end a connection whose peer has vanished, whether it is idle or not. */
static int on_new_socket(void *context, curl_socket_t socket, curlsocktype purpose)
{
    (void)context;
    (void)purpose;
    unsigned limit = UNACKNOWLEDGED_LIMIT_MS;
    setsockopt(socket, IPPROTO_TCP, TCP_USER_TIMEOUT, &limit, sizeof limit);
    evutil_make_socket_closeonexec(socket);
    return CURL_SOCKOPT_OK;
}

static void set_connection_options(const struct transport *transport, CURL *handle)
{
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_TIMEOUT_MS);
    curl_easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, (long)CURL_MAX_WRITE_SIZE);
    curl_easy_setopt(handle, CURLOPT_TCP_NODELAY, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPIDLE, (long)KEEPALIVE_SECONDS);
    curl_easy_setopt(handle, CURLOPT_TCP_KEEPINTVL, (long)KEEPALIVE_SECONDS);
    curl_easy_setopt(handle, CURLOPT_SOCKOPTFUNCTION, on_new_socket);
    if (!transport->stalled_at)
        return;
    /* What silenced one connection has probably silenced the idle ones of its time. */
    long seconds_since = (long)((clock_monotonic() - transport->stalled_at) / SECOND);
    if (seconds_since)
        curl_easy_setopt(handle, CURLOPT_MAXLIFETIME_CONN, seconds_since);
    else
        curl_easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
}

static void set_request_options(struct transfer *transfer, const struct http_request *request)
{
    CURL *handle = transfer->handle;
    header_add(&transfer->headers, "Accept",
               request->accept ? request->accept : "application/json");
    if (request->body) {
        header_add(&transfer->headers, "Content-Type", request->content_type);
        header_add(&transfer->headers, "Expect", ""); /* saves a round trip */
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request->body);
    }
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(handle, CURLOPT_USERAGENT, transfer->transport->user_agent);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)MAX_OF(request->timeout / MILLISECOND, 1));
    curl_easy_setopt(handle, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->detail);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(handle, CURLOPT_PREREQFUNCTION, on_about_to_send);
    curl_easy_setopt(handle, CURLOPT_PREREQDATA, &transfer->handler);
}

struct transfer *transfer_start(struct transport *transport, const struct http_request *request,
                                const struct credentials *credentials,
                                const struct http_handler *handler, struct error *error)
{
    struct transfer *transfer = NEW(struct transfer);
    transfer->transport = transport;
    transfer->handler = *handler;
    transfer->peer = request->peer ? request->peer : "the API server";
    transfer->largest_reply = request->largest_reply ? request->largest_reply : LARGEST_BODY;
    transfer->started_at = clock_monotonic();
    transfer->handle = curl_easy_init();
    if (endpoint_aim(&transport->endpoint, credentials, request->path, transfer->handle,
                     &transfer->headers, error)) {
        set_connection_options(transport, transfer->handle);
        set_request_options(transfer, request);
        CURLMcode code = curl_multi_add_handle(transport->multi, transfer->handle);
        if (code == CURLM_OK)
            return transfer;
        error_format(error, "cannot start a request: %s", curl_multi_strerror(code));
    }
    transfer_cancel(transfer);
    return NULL;
}

struct transport *transport_create(struct event_base *loop, const struct kube_config *config,
                                   const char *user_agent, size_t connections, struct error *error)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        error_format(error, "cannot start libcurl");
        return NULL;
    }
    struct transport *transport = NEW(struct transport);
    transport->loop = loop;
    transport->user_agent = xstrdup(user_agent);
    transport->timer = evtimer_new(loop, on_timer, transport);
    transport->multi = curl_multi_init();
    curl_multi_setopt(transport->multi, CURLMOPT_SOCKETFUNCTION, on_socket_change);
    curl_multi_setopt(transport->multi, CURLMOPT_SOCKETDATA, transport);
    curl_multi_setopt(transport->multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
    curl_multi_setopt(transport->multi, CURLMOPT_TIMERDATA, transport);
    /* By default the pool shrinks with the number of transfers, so each burst would reconnect. */
    curl_multi_setopt(transport->multi, CURLMOPT_MAXCONNECTS, (long)connections);
    if (endpoint_init(&transport->endpoint, config, error))
        return transport;
    transport_destroy(transport);
    return NULL;
}

void transport_destroy(struct transport *transport)
{
    if (!transport)
        return;
    curl_multi_cleanup(transport->multi);
    event_free(transport->timer);
    endpoint_free(&transport->endpoint);
    free(transport->user_agent);
    free(transport);
    curl_global_cleanup();
}
