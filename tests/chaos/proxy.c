#include "tests/chaos/proxy.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/listener.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/ssl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "tests/unit/dice.h"

#define LONGEST_DELAY (2 * SECOND)

struct relay {
    struct event_base *loop;
    struct proxy_panel *panel;
    SSL_CTX *as_server;
    SSL_CTX *as_client;
    int api_port;
    uint64_t dice;
};

/* One client's connection, and its own to the API server. */
struct link {
    struct relay *relay;
    struct bufferevent *client;
    struct bufferevent *server;
    struct event *delay;
    bool is_asking; /* a request has begun, and nothing of its reply has come */
    bool is_watch;
    bool is_refused;
    bool loses_reply;
    bool is_closing;
};

static void link_close(struct link *link)
{
    bufferevent_free(link->client);
    bufferevent_free(link->server);
    event_free(link->delay);
    free(link);
}

static void on_client_written(struct bufferevent *client __attribute__((unused)), void *context)
{
    struct link *link = context;
    if (link->is_closing)
        link_close(link);
}

static void close_when_written(struct link *link)
{
    link->is_closing = true;
    bufferevent_disable(link->server, EV_READ);
    if (!evbuffer_get_length(bufferevent_get_output(link->client)))
        link_close(link);
}

static bool goes_wrong(struct relay *relay, unsigned rarer)
{
    return dice_roll(&relay->dice, UINT64_C(100) * rarer) < relay->panel->percent;
}

/* The client closes the connection once it has read this. */
static void refuse(struct link *link, const char *status, const char *headers)
{
    static const char body[] = "{\"kind\":\"Status\",\"message\":\"made up by the proxy\"}";
    link->is_refused = true;
    evbuffer_add_printf(bufferevent_get_output(link->client),
                        "HTTP/1.1 %s\r\n%sContent-Type: application/json\r\n"
                        "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                        status, headers, strlen(body), body);
}

static void begin_request(struct link *link)
{
    struct relay *relay = link->relay;
    link->is_asking = true;
    link->is_watch =
        evbuffer_search(bufferevent_get_input(link->client), "watch=", 6, NULL).pos >= 0;
    if (!goes_wrong(relay, 1))
        return;
    enum proxy_fault fault = dice_roll(&relay->dice, PROXY_CUT_STREAM);
    relay->panel->faults[fault]++;
    if (fault == PROXY_TOO_MANY_REQUESTS)
        refuse(link, "429 Too Many Requests", "Retry-After: 1\r\n");
    if (fault == PROXY_SERVER_ERROR)
        refuse(link, "500 Internal Server Error", "");
    link->loses_reply = fault == PROXY_LOST_REPLY;
    struct timeval wait = clock_timeval(dice_roll(&relay->dice, LONGEST_DELAY));
    if (fault == PROXY_DELAY)
        evtimer_add(link->delay, &wait);
}

static void on_client_readable(struct bufferevent *client, void *context)
{
    struct link *link = context;
    struct evbuffer *input = bufferevent_get_input(client);
    if (!link->is_asking)
        begin_request(link);
    if (link->is_refused)
        evbuffer_drain(input, evbuffer_get_length(input));
    else if (!evtimer_pending(link->delay, NULL))
        bufferevent_write_buffer(link->server, input);
}

static void on_delay_over(evutil_socket_t socket __attribute__((unused)),
                          short what __attribute__((unused)), void *context)
{
    struct link *link = context;
    on_client_readable(link->client, link);
}

static void on_server_readable(struct bufferevent *server, void *context)
{
    struct link *link = context;
    struct evbuffer *input = bufferevent_get_input(server);
    link->is_asking = false;
    if (link->loses_reply) {
        link_close(link);
    } else if (link->is_watch && goes_wrong(link->relay, 5)) {
        link->relay->panel->faults[PROXY_CUT_STREAM]++;
        evbuffer_remove_buffer(input, bufferevent_get_output(link->client),
                               evbuffer_get_length(input) / 2);
        close_when_written(link);
    } else {
        bufferevent_write_buffer(link->client, input);
    }
}

static void on_event(struct bufferevent *side, short what, void *context)
{
    struct link *link = context;
    if (!(what & (BEV_EVENT_EOF | BEV_EVENT_ERROR)))
        return;
    if (side == link->server && !link->is_closing)
        close_when_written(link);
    else
        link_close(link);
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static struct bufferevent *secure(const struct relay *relay, int socket,
                                  enum bufferevent_ssl_state state)
{
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    evutil_make_socket_nonblocking(socket);
    SSL *tls = SSL_new(state == BUFFEREVENT_SSL_ACCEPTING ? relay->as_server : relay->as_client);
    return bufferevent_openssl_socket_new(relay->loop, socket, tls, state,
                                          BEV_OPT_CLOSE_ON_FREE | BEV_OPT_DEFER_CALLBACKS);
}

static void on_connection(struct evconnlistener *listener __attribute__((unused)), int client,
                          struct sockaddr *from __attribute__((unused)),
                          int length __attribute__((unused)), void *context)
{
    struct relay *relay = context;
    struct sockaddr_in api = loopback(relay->api_port);
    int server = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(server, (struct sockaddr *)&api, sizeof api) != 0) {
        close(server);
        close(client);
        return;
    }
    struct link *link = NEW(struct link);
    *link = (struct link){.relay = relay,
                          .client = secure(relay, client, BUFFEREVENT_SSL_ACCEPTING),
                          .server = secure(relay, server, BUFFEREVENT_SSL_CONNECTING),
                          .delay = evtimer_new(relay->loop, on_delay_over, link)};
    bufferevent_setcb(link->client, on_client_readable, on_client_written, on_event, link);
    bufferevent_setcb(link->server, on_server_readable, NULL, on_event, link);
    bufferevent_enable(link->client, EV_READ);
    bufferevent_enable(link->server, EV_READ);
}

_Noreturn static void serve(int socket, struct proxy_panel *panel, const struct proxy_plan *plan)
{
    signal(SIGPIPE, SIG_IGN);
    struct relay relay = {event_base_new(),
                          panel,
                          SSL_CTX_new(TLS_server_method()),
                          SSL_CTX_new(TLS_client_method()),
                          plan->api_port,
                          plan->seed};
    evutil_make_socket_nonblocking(socket);
    if (SSL_CTX_use_certificate_chain_file(relay.as_server, plan->certificate) == 1 &&
        SSL_CTX_use_PrivateKey_file(relay.as_server, plan->key, SSL_FILETYPE_PEM) == 1 &&
        evconnlistener_new(relay.loop, on_connection, &relay, 0, 0, socket))
        event_base_dispatch(relay.loop);
    _exit(EXIT_FAILURE);
}

bool proxy_start(struct proxy *proxy, const struct proxy_plan *plan, struct error *error)
{
    struct sockaddr_in address = loopback(0);
    socklen_t length = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    *proxy = (struct proxy){.panel = mmap(NULL, sizeof *proxy->panel, PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    bool listens = proxy->panel != MAP_FAILED &&
                   bind(listener, (struct sockaddr *)&address, length) == 0 &&
                   listen(listener, SOMAXCONN) == 0 &&
                   getsockname(listener, (struct sockaddr *)&address, &length) == 0;
    if (listens && process_fork(&proxy->process, &(struct streams){.out = plan->log}))
        serve(listener, proxy->panel, plan);
    close(listener);
    proxy->port = ntohs(address.sin_port);
    return listens || FAIL(error, "the proxy cannot listen");
}

void proxy_stop(struct proxy *proxy)
{
    process_kill(&proxy->process);
    munmap(proxy->panel, sizeof *proxy->panel);
}
