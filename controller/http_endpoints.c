#include "controller/http_endpoints.h"

#include "controller/http_listener.h"

struct http_endpoints {
    struct http_listener *listener;
    struct http_answers answers;
};

static void answer_health(struct evhttp_request *request, const struct http_answers *answers)
{
    if (answers->healthy(answers->context))
        http_reply_line(request, HTTP_OK, "ok");
    else
        http_reply_line(request, HTTP_SERVUNAVAIL,
                        "the webhook has no certificate yet, or is stopping");
}

static void answer_readiness(struct evhttp_request *request, const struct http_answers *answers)
{
    struct error why_not = {"not ready"};
    if (answers->ready(&why_not, answers->context))
        http_reply_line(request, HTTP_OK, "ok");
    else
        http_reply_line(request, HTTP_SERVUNAVAIL, why_not.text);
}

static void answer_metrics(struct evhttp_request *request, const struct http_answers *answers)
{
    struct text page = {0};
    answers->add_metrics(&page, answers->context);
    http_reply(request, HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", text_string(&page));
    text_free(&page);
}

static void route(struct evhttp_request *request, void *context)
{
    const struct http_endpoints *endpoints = context;
    const char *path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (text_equal(path, "/healthz"))
        answer_health(request, &endpoints->answers);
    else if (text_equal(path, "/readyz"))
        answer_readiness(request, &endpoints->answers);
    else if (text_equal(path, "/metrics"))
        answer_metrics(request, &endpoints->answers);
    else
        http_reply_line(request, HTTP_NOTFOUND, "try /healthz, /readyz or /metrics");
}

struct http_endpoints *http_endpoints_start(struct event_base *loop, const char *address,
                                            const struct http_answers *answers, struct error *error)
{
    struct http_endpoints *endpoints = NEW(struct http_endpoints);
    endpoints->answers = *answers;
    const struct http_listener_options options = {
        .address = address,
        .methods = EVHTTP_REQ_GET | EVHTTP_REQ_HEAD,
        .max_body = 0,
        .limits = {.connections = 128, .unread_bytes = 1 << 20, .patience = HTTP_PATIENCE},
        .handle = route,
        .context = endpoints,
    };
    endpoints->listener = http_listener_open(loop, &options, error);
    if (!endpoints->listener) {
        free(endpoints);
        return NULL;
    }
    return endpoints;
}

void http_endpoints_stop(struct http_endpoints *endpoints)
{
    if (!endpoints)
        return;
    http_listener_close(endpoints->listener);
    free(endpoints);
}

uint16_t http_endpoints_port(const struct http_endpoints *endpoints)
{
    return http_listener_port(endpoints->listener);
}
