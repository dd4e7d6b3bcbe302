/* An evhttp server on HOST:PORT, with the limits and socket options that libevent leaves out. */
#ifndef MUSTER_CONTROLLER_HTTP_LISTENER_H
#define MUSTER_CONTROLLER_HTTP_LISTENER_H

#include <event2/event.h>
#include <event2/http.h>
#include <netdb.h>

#include "controller/http_callers.h"

/* The 90 s for which the API server keeps an idle connection, and its longest time-out. */
#define HTTP_PATIENCE (120 * SECOND)

struct listen_address {
    char host[NI_MAXHOST]; /* "" for every interface */
    uint16_t port;         /* 0 lets the system choose */
};

/* HOST:PORT, [IPV6]:PORT or :PORT. */
bool listen_address_parse(const char *text, struct listen_address *address, struct error *error);

struct http_listener;

struct http_listener_options {
    const char *address;
    uint16_t methods; /* EVHTTP_REQ_ flags */
    ev_ssize_t max_body;
    struct http_limits limits;
    void (*handle)(struct evhttp_request *request, void *context);
    /* Makes each connection's bufferevent, and never returns NULL. Leave it out for plaintext. */
    struct bufferevent *(*connect)(struct event_base *loop, void *context);
    void *context;
};

struct http_listener *http_listener_open(struct event_base *loop,
                                         const struct http_listener_options *options,
                                         struct error *error);
void http_listener_close(struct http_listener *listener); /* accepts NULL */
uint16_t http_listener_port(const struct http_listener *listener);

/* Answers with one line of plain text. */
void http_reply_line(struct evhttp_request *request, int status, const char *line);
void http_reply(struct evhttp_request *request, int status, const char *content_type,
                const char *body);

#endif
