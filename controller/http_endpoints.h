/* /healthz, /readyz and /metrics, in plain HTTP on the caller's loop. */
#ifndef MUSTER_CONTROLLER_HTTP_ENDPOINTS_H
#define MUSTER_CONTROLLER_HTTP_ENDPOINTS_H

#include <event2/event.h>

#include "base/error.h"
#include "base/text.h"

struct http_endpoints;

/* Each is asked once per request. None may be NULL. */
struct http_answers {
    bool (*healthy)(void *context); /* the webhook is serving TLS */
    bool (*ready)(struct error *why_not, void *context);
    void (*add_metrics)(struct text *page, void *context); /* Prometheus's text format */
    void *context;
};

/* `address` is HOST:PORT, [IPV6]:PORT, or :PORT for every interface. */
struct http_endpoints *http_endpoints_start(struct event_base *loop, const char *address,
                                            const struct http_answers *answers,
                                            struct error *error);

/* The one it listens on, which the system chose if the address said 0. */
uint16_t http_endpoints_port(const struct http_endpoints *endpoints);

/* Accepts NULL. */
void http_endpoints_stop(struct http_endpoints *endpoints);

#endif
