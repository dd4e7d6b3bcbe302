/* Single HTTP exchanges with one server: libcurl's multi interface, driven by libevent. */
#ifndef MUSTER_KUBE_API_TRANSPORT_H
#define MUSTER_KUBE_API_TRANSPORT_H

#include <event2/event.h>

#include "kube/api/credentials.h"

#define HTTP_NOT_SENT "not sent: the right to write has lapsed"

struct transport;
struct transfer;

struct http_request {
    const char *method;
    const char *path;
    const char *accept; /* NULL means plain JSON */
    const char *content_type;
    const char *body; /* may be NULL; borrowed until the transfer ends */
    duration_t timeout;
    const char *peer;     /* static, for messages; NULL means "the API server" */
    size_t largest_reply; /* of what is not handed on in pieces; 0 means 64 MiB */
};

struct http_result {
    int status;             /* 0 unless the whole answer came */
    struct error failure;   /* if it did not */
    duration_t retry_after; /* 0 without that header */
    const struct text *body;
    const struct strings *warnings; /* the texts of its Warning headers */
};

/* Called from the loop, never from inside libcurl, so they may start and cancel other transfers. */
struct http_handler {
    /*
     * If set, gets the body of a success piece by piece, starting as soon as the headers are in,
     * so perhaps with an empty piece. False ends the transfer with that error.
     */
    bool (*received)(const char *bytes, size_t length, void *context, struct error *error);
    /* Once, unless the transfer is cancelled. The transfer is gone afterwards. */
    void (*finished)(const struct http_result *result, void *context);
    void *context;
    /* If set, asked from inside libcurl just before the first byte goes out. False fails it. */
    bool (*may_send)(void *context);
};

/* The config must outlive it. */
struct transport *transport_create(struct event_base *loop, const struct kube_config *config,
                                   const char *user_agent, size_t connections, struct error *error);

/* Cancel its transfers first. */
void transport_destroy(struct transport *transport);

struct transfer *transfer_start(struct transport *transport, const struct http_request *request,
                                const struct credentials *credentials,
                                const struct http_handler *handler, struct error *error);

/* Not from the transfer's own handler. */
void transfer_cancel(struct transfer *transfer);

#endif
