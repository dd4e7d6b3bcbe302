/*
 * Bounds what the callers of one evhttp server can hold, which libevent 2.1 does not. Room is made
 * by closing a connection, never by turning a new one away: slow callers could otherwise lock out
 * the API server or the kubelet's probes.
 */
#ifndef MUSTER_CONTROLLER_HTTP_CALLERS_H
#define MUSTER_CONTROLLER_HTTP_CALLERS_H

#include <event2/http.h>

#include "base/instant.h"

struct http_limits {
    size_t connections;  /* beyond which the one that has gone longest without a request closes */
    size_t unread_bytes; /* of all requests that are not yet whole; beyond it the largest closes */
    duration_t patience; /* for a whole request, from the connection or the request before */
};

struct http_callers;

/* `name` is for the log. */
struct http_callers *http_callers_create(const char *name, const struct http_limits *limits);

/* After evhttp_free. */
void http_callers_destroy(struct http_callers *callers);

/* For the bufferevent of a new connection, as it is handed to evhttp. */
void http_callers_add(struct http_callers *callers, struct bufferevent *stream);

void http_callers_note_request(struct http_callers *callers, struct evhttp_request *request);

#endif
