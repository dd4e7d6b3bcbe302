/*
 * An exchange is one request with its retries. It waits for a turn, unless it is urgent, and keeps
 * the turn while it sits out a Retry-After, so that a busy server slows the whole client down.
 */
#include "kube/client.h"

#include <assert.h>
#include <ctype.h>
#include <utlist.h>

#include "kube/api/stream.h"
#include "kube/api/transport.h"
#include "kube/json.h"
#include "kube/timer.h"

#define DEFAULT_TIMEOUT (30 * SECOND)
#define DEFAULT_WATCH_PERIOD (20 * SECOND)

enum {
    DEFAULT_IN_FLIGHT = 16,
    CONNECTIONS_WITHOUT_A_TURN = 32, /* for watches and urgent requests */
};

static const struct {
    const char *method;
    const char *content_type;
} verbs[] = {
    [KUBE_GET] = {"GET", "application/json"},
    [KUBE_CREATE] = {"POST", "application/json"},
    [KUBE_REPLACE] = {"PUT", "application/json"},
    [KUBE_DELETE] = {"DELETE", "application/json"},
    [KUBE_MERGE_PATCH] = {"PATCH", "application/merge-patch+json"},
    [KUBE_STRATEGIC_PATCH] = {"PATCH", "application/strategic-merge-patch+json"},
    [KUBE_JSON_PATCH] = {"PATCH", "application/json-patch+json"},
};

struct kube_client {
    struct event_base *loop;
    struct kube_config *config;
    struct credentials credentials;
    struct transport *transport;
    struct kube_answers answers;
    duration_t watch_period;
    size_t free_turns;
    bool closing;
    bool (*may_write)(void *context);
    void *fence_context;
    struct kube_exchange *waiting;
    struct kube_exchange *started;
};

struct kube_exchange {
    struct kube_client *client;
    enum kube_verb verb;
    char *path;
    const char *accept;
    char *body;
    duration_t timeout;
    bool ignore_reply;
    struct strings *warnings;
    bool is_fenced;
    kube_piece_fn *piece;
    kube_reply_fn *reply;
    void *context;

    bool started;
    bool holds_turn;
    bool is_dropped;
    struct event *timer;       /* until the next attempt */
    struct transfer *transfer; /* during one */
    unsigned credentials_generation;
    bool retried_unauthorized;
    duration_t throttled_for;
    struct kube_exchange *prev, *next;
};

static void on_attempt_due(evutil_socket_t socket, short what, void *context);

/* The attempt is made from the loop, so that even an early failure is not replied to from here. */
static void start(struct kube_client *client, struct kube_exchange *exchange)
{
    DL_APPEND(client->started, exchange);
    exchange->started = true;
    exchange->timer = evtimer_new(client->loop, on_attempt_due, exchange);
    event_active(exchange->timer, EV_TIMEOUT, 0);
}

static void hand_out_turns(struct kube_client *client)
{
    while (client->waiting && client->free_turns && !client->closing) {
        struct kube_exchange *exchange = client->waiting;
        DL_DELETE(client->waiting, exchange);
        client->free_turns--;
        exchange->holds_turn = true;
        start(client, exchange);
    }
}

static void discard(struct kube_client *client, struct kube_exchange *exchange)
{
    struct kube_exchange **list = exchange->started ? &client->started : &client->waiting;
    DL_DELETE(*list, exchange);
    assert(client->started != exchange && client->waiting != exchange);
    if (exchange->transfer)
        transfer_cancel(exchange->transfer);
    if (exchange->timer)
        event_free(exchange->timer);
    client->free_turns += exchange->holds_turn;
    free(exchange->path);
    free(exchange->body);
    free(exchange);
    hand_out_turns(client);
}

void kube_stream_cancel(struct kube_exchange *exchange)
{
    discard(exchange->client, exchange);
}

static void finish(struct kube_client *client, struct kube_exchange *exchange,
                   const struct kube_response *response)
{
    kube_reply_fn *reply = exchange->reply;
    void *context = exchange->context;
    discard(client, exchange);
    if (reply)
        reply(response, context);
}

static void read_body(const struct text *body, struct kube_response *response)
{
    json_error_t problem;
    response->body = json_loadb(text_string(body), body->length, JSON_ALLOW_NUL, &problem);
    const char *message = field_text(response->body, "message");
    if (kube_succeeded(response)) {
        if (!response->body)
            error_format(&response->error, "the reply is not JSON that can be read");
    } else if (response->status == 401) {
        error_format(&response->error, "Unauthorized: the API server refused our credentials");
    } else if (message) {
        error_format(&response->error, "%s", message);
    } else {
        error_format(&response->error, "HTTP %d%s%.200s", response->status,
                     body->length ? ": " : "", text_string(body));
    }
}

static bool retry(struct kube_exchange *exchange, const struct http_result *result)
{
    if (result->status == 401 && !exchange->retried_unauthorized) {
        exchange->retried_unauthorized = true;
        credentials_reject(&exchange->client->credentials, exchange->credentials_generation);
        timer_arm(exchange->timer, 0);
        return true;
    }
    exchange->throttled_for += result->retry_after;
    if (result->status != 429 || !result->retry_after ||
        exchange->throttled_for > exchange->timeout)
        return false;
    timer_arm(exchange->timer, result->retry_after);
    return true;
}

static void on_finished(const struct http_result *result, void *context)
{
    struct kube_exchange *exchange = context;
    exchange->transfer = NULL;
    kube_answers_count(&exchange->client->answers, result->status);
    if (retry(exchange, result))
        return;
    ARRAY_EACH (warning, result->warnings) {
        if (exchange->warnings && !strings_contain(exchange->warnings, *warning))
            strings_add(exchange->warnings, *warning);
    }
    struct kube_response response = {.status = result->status, .retry_after = result->retry_after};
    if (!result->status)
        response.error = result->failure;
    else if (!kube_succeeded(&response) || !exchange->ignore_reply)
        read_body(result->body, &response);
    finish(exchange->client, exchange, &response);
    json_decref(response.body);
}

static bool on_received(const char *bytes, size_t length, void *context, struct error *error)
{
    struct kube_exchange *exchange = context;
    return exchange->piece(bytes, length, exchange->context, error);
}

static bool passes_fence(void *context)
{
    const struct kube_exchange *exchange = context;
    const struct kube_client *client = exchange->client;
    return !exchange->is_fenced || !client->may_write || client->may_write(client->fence_context);
}

static void on_attempt_due(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct kube_exchange *exchange = context;
    struct kube_client *client = exchange->client;
    struct http_request request = {.method = verbs[exchange->verb].method,
                                   .path = exchange->path,
                                   .accept = exchange->accept,
                                   .content_type = verbs[exchange->verb].content_type,
                                   .body = exchange->body,
                                   .timeout = exchange->timeout};
    struct http_handler handler = {exchange->piece ? on_received : NULL, on_finished, exchange,
                                   passes_fence};
    struct kube_response failure = {0};
    /* The transport asks the fence again, but at the cost of a connection. */
    if (exchange->is_dropped)
        error_format(&failure.error, "given up: the right to write has lapsed");
    else if (!passes_fence(exchange))
        error_format(&failure.error, HTTP_NOT_SENT);
    else if (credentials_refresh(&client->credentials, &client->config->user, &failure.error))
        exchange->transfer = transfer_start(client->transport, &request, &client->credentials,
                                            &handler, &failure.error);
    exchange->credentials_generation = client->credentials.generation;
    if (exchange->transfer)
        return;
    kube_answers_count(&client->answers, failure.status);
    finish(client, exchange, &failure);
}

static struct kube_exchange *exchange_create(struct kube_client *client,
                                             const struct kube_request *request,
                                             kube_reply_fn *reply, void *context)
{
    struct kube_exchange *exchange = NEW(struct kube_exchange);
    exchange->client = client;
    exchange->verb = request->verb;
    exchange->path = xstrdup(request->path);
    exchange->body = request->body ? json_dumps(request->body, JSON_COMPACT) : NULL;
    exchange->timeout = request->timeout ? request->timeout : DEFAULT_TIMEOUT;
    exchange->ignore_reply = request->ignore_reply || !reply;
    exchange->warnings = request->warnings;
    exchange->is_fenced = request->verb != KUBE_GET && !request->urgent;
    exchange->reply = reply;
    exchange->context = context;
    return exchange;
}

void kube_send(struct kube_client *client, const struct kube_request *request, kube_reply_fn *reply,
               void *context)
{
    struct kube_exchange *exchange = exchange_create(client, request, reply, context);
    if (request->urgent) {
        start(client, exchange);
        return;
    }
    DL_APPEND(client->waiting, exchange);
    hand_out_turns(client);
}

struct kube_exchange *kube_stream_open(struct kube_client *client, const char *path,
                                       const char *accept, duration_t timeout, kube_piece_fn *piece,
                                       kube_reply_fn *reply, void *context)
{
    struct kube_request request = {.path = path, .timeout = timeout, .ignore_reply = true};
    struct kube_exchange *exchange = exchange_create(client, &request, reply, context);
    exchange->accept = accept;
    exchange->piece = piece;
    start(client, exchange);
    return exchange;
}

void kube_client_set_fence(struct kube_client *client, bool (*may_write)(void *context),
                           void *context)
{
    client->may_write = may_write;
    client->fence_context = context;
}

void kube_client_drop_writes(struct kube_client *client)
{
    struct kube_exchange *exchange;
    DL_FOREACH (client->waiting, exchange)
        exchange->is_dropped = exchange->is_fenced;
    DL_FOREACH (client->started, exchange) {
        if (!exchange->is_fenced)
            continue;
        exchange->is_dropped = true;
        if (exchange->transfer)
            transfer_cancel(exchange->transfer);
        exchange->transfer = NULL;
        event_active(exchange->timer, EV_TIMEOUT, 0);
    }
}

bool kube_client_is_writing(const struct kube_client *client)
{
    const struct kube_exchange *const lists[] = {client->started, client->waiting};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (const struct kube_exchange *each = lists[i]; each; each = each->next)
            if (each->is_fenced)
                return true;
    return false;
}

struct awaited {
    bool answered;
    struct kube_response response;
};

static void on_awaited(const struct kube_response *response, void *context)
{
    struct awaited *awaited = context;
    *awaited = (struct awaited){true, *response};
    json_incref(response->body);
}

struct kube_response kube_call(struct kube_client *client, const struct kube_request *request)
{
    struct awaited awaited = {0};
    kube_send(client, request, on_awaited, &awaited);
    kube_client_run_until(client, &awaited.answered);
    return awaited.response;
}

void kube_client_run_until(struct kube_client *client, const bool *done)
{
    while (!*done) {
        if (event_base_loop(client->loop, EVLOOP_ONCE) < 0)
            abort(); /* called from a callback, which is our own bug */
    }
}

bool kube_succeeded(const struct kube_response *response)
{
    return response->status / 100 == 2;
}

char *kube_escape(const char *text)
{
    struct text escaped = {0};
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte < 0x80 && (isalnum(byte) || strchr("-._~", byte)))
            text_append(&escaped, text, 1);
        else
            text_printf(&escaped, "%%%02X", byte);
    }
    return text_take(&escaped);
}

struct event_base *kube_client_loop(const struct kube_client *client)
{
    return client->loop;
}

const struct kube_answers *kube_client_answers(const struct kube_client *client)
{
    return &client->answers;
}

duration_t kube_client_watch_period(const struct kube_client *client)
{
    return client->watch_period;
}

struct kube_client *kube_client_create(struct event_base *loop, struct kube_config *config,
                                       const struct kube_client_options *options,
                                       struct error *error)
{
    struct kube_client *client = NEW(struct kube_client);
    client->loop = loop;
    client->config = config;
    client->free_turns = options->max_in_flight ? options->max_in_flight : DEFAULT_IN_FLIGHT;
    client->watch_period = options->watch_period ? options->watch_period : DEFAULT_WATCH_PERIOD;
    client->transport = transport_create(loop, config, options->user_agent,
                                         client->free_turns + CONNECTIONS_WITHOUT_A_TURN, error);
    if (client->transport && credentials_refresh(&client->credentials, &config->user, error))
        return client;
    kube_client_destroy(client);
    return NULL;
}

void kube_client_destroy(struct kube_client *client)
{
    if (!client)
        return;
    client->closing = true;
    struct kube_response response = {0};
    error_format(&response.error, "stopped before the API server answered");
    while (client->started || client->waiting)
        finish(client, client->started ? client->started : client->waiting, &response);
    transport_destroy(client->transport);
    credentials_free(&client->credentials);
    kube_config_destroy(client->config);
    free(client);
}
