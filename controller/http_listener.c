#include "controller/http_listener.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"

enum {
    MAX_HEADER_BYTES = 64 * 1024
};

struct http_listener {
    struct evhttp *http;
    struct evconnlistener *acceptor; /* owned by http */
    struct event *resume_timer;
    struct http_callers *callers;
    struct http_listener_options options; /* without the address */
};

static bool parse_port(const char *text, uint16_t *port)
{
    if (!*text || text[strspn(text, "0123456789")])
        return false;
    unsigned long number = strtoul(text, NULL, 10);
    *port = (uint16_t)number;
    return number <= UINT16_MAX;
}

bool listen_address_parse(const char *text, struct listen_address *address, struct error *error)
{
    const char *colon = strrchr(text, ':');
    if (!colon || !parse_port(colon + 1, &address->port))
        return FAIL(error, "expected HOST:PORT or :PORT, with a port up to 65535");
    size_t length = (size_t)(colon - text);
    if (length > 2 && text[0] == '[' && colon[-1] == ']') {
        text++;
        length -= 2;
    } else if (strcspn(text, ":[]") < length) {
        return FAIL(error, "an IPv6 address goes in brackets, as in [::1]:8080");
    }
    if (length >= sizeof address->host)
        return FAIL(error, "the host name is too long");
    snprintf(address->host, sizeof address->host, "%.*s", (int)length, text);
    return true;
}

/* -1 with errno on failure. */
static int listen_at(const struct addrinfo *place)
{
    int fd = socket(place->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return -1;
    const int on = 1;
    const int off = 0;
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    /* Accepted sockets inherit this. Without it a reply's body waits 40 ms behind its headers. */
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (place->ai_family == AF_INET6)
        setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off);
    if (bind(fd, place->ai_addr, place->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0)
        return fd;
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

static int listen_on_host(const char *host, uint16_t port, struct error *error)
{
    char service[8];
    snprintf(service, sizeof service, "%u", port);
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *places;
    int status = getaddrinfo(host, service, &hints, &places);
    if (status != 0) {
        error_format(error, "%s", gai_strerror(status));
        return -1;
    }
    int fd = -1;
    for (const struct addrinfo *place = places; place && fd < 0; place = place->ai_next) {
        fd = listen_at(place);
        if (fd < 0 && errno == EADDRINUSE) {
            error_format(error, "the port is already in use");
            break;
        }
        if (fd < 0)
            error_format(error, "%s", strerror(errno));
    }
    freeaddrinfo(places);
    return fd;
}

static int listen_on(const char *text, struct error *error)
{
    struct listen_address address;
    if (!listen_address_parse(text, &address, error))
        return -1;
    if (*address.host)
        return listen_on_host(address.host, address.port, error);
    /* The first takes both families, where the machine has IPv6. */
    int fd = listen_on_host("::", address.port, error);
    return fd >= 0 ? fd : listen_on_host("0.0.0.0", address.port, error);
}

/* Out of descriptors, the socket stays readable and the loop would spin. */
static void pause_accepting(struct evconnlistener *acceptor, void *context)
{
    (void)context;
    log_warn("cannot accept a connection: %s", strerror(errno));
    evconnlistener_disable(acceptor);
}

/* Periodic, since evhttp keeps for itself the context through which a pause could set a timer. */
static void resume_accepting(evutil_socket_t fd, short events, void *context)
{
    (void)fd;
    (void)events;
    struct http_listener *listener = context;
    evconnlistener_enable(listener->acceptor);
}

static struct bufferevent *on_connection(struct event_base *loop, void *context)
{
    struct http_listener *listener = context;
    const struct http_listener_options *options = &listener->options;
    struct bufferevent *stream = options->connect
                                     ? options->connect(loop, options->context)
                                     : bufferevent_socket_new(loop, -1, BEV_OPT_CLOSE_ON_FREE);
    if (!stream)
        abort(); /* out of memory */
    http_callers_add(listener->callers, stream);
    return stream;
}

static void on_request(struct evhttp_request *request, void *context)
{
    struct http_listener *listener = context;
    http_callers_note_request(listener->callers, request);
    listener->options.handle(request, listener->options.context);
}

static void configure(struct http_listener *listener, const struct http_listener_options *options)
{
    struct evhttp *http = listener->http;
    listener->callers = http_callers_create(options->address, &options->limits);
    listener->options = *options;
    listener->options.address = NULL;
    evhttp_set_allowed_methods(http, options->methods);
    evhttp_set_max_headers_size(http, MAX_HEADER_BYTES);
    evhttp_set_max_body_size(http, options->max_body);
    /* Left unset, libevent would close an idle connection after a time of its own. */
    evhttp_set_timeout(http, (int)(HTTP_PATIENCE / SECOND));
    evhttp_set_flags(http, EVHTTP_SERVER_LINGERING_CLOSE);
    evhttp_set_gencb(http, on_request, listener);
    evhttp_set_bevcb(http, on_connection, listener);
}

struct http_listener *http_listener_open(struct event_base *loop,
                                         const struct http_listener_options *options,
                                         struct error *error)
{
    int fd = listen_on(options->address, error);
    if (fd < 0) {
        error_prefix(error, "cannot listen on \"%s\"", options->address);
        return NULL;
    }
    struct http_listener *listener = NEW(struct http_listener);
    listener->http = evhttp_new(loop);
    listener->acceptor =
        evconnlistener_new(loop, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC, 0, fd);
    listener->resume_timer = event_new(loop, -1, EV_PERSIST, resume_accepting, listener);
    if (!listener->http || !listener->acceptor || !listener->resume_timer ||
        !evhttp_bind_listener(listener->http, listener->acceptor))
        abort(); /* out of memory */
    configure(listener, options);
    evconnlistener_set_error_cb(listener->acceptor, pause_accepting);
    event_add(listener->resume_timer, &(struct timeval){.tv_sec = 1});
    return listener;
}

void http_listener_close(struct http_listener *listener)
{
    if (!listener)
        return;
    event_free(listener->resume_timer);
    evhttp_free(listener->http);
    http_callers_destroy(listener->callers);
    free(listener);
}

uint16_t http_listener_port(const struct http_listener *listener)
{
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } bound = {.v6 = {0}};
    socklen_t size = sizeof bound;
    getsockname(evconnlistener_get_fd(listener->acceptor), &bound.any, &size);
    return ntohs(bound.any.sa_family == AF_INET6 ? bound.v6.sin6_port : bound.v4.sin_port);
}

void http_reply(struct evhttp_request *request, int status, const char *content_type,
                const char *body)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type", content_type);
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
        evbuffer_add(evhttp_request_get_output_buffer(request), body, strlen(body));
    evhttp_send_reply(request, status, NULL, NULL);
}

void http_reply_line(struct evhttp_request *request, int status, const char *line)
{
    char *body = xasprintf("%s\n", line);
    http_reply(request, status, "text/plain; charset=utf-8", body);
    free(body);
}
