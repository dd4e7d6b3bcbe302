/*
 * Stands in for the webhook's Service, with a process for each connection. As with kube-proxy, a
 * connection stays with its replica whatever becomes of that replica's health.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "tests/testbed/internal.h"

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){.sin_family = AF_INET,
                                .sin_port = htons((uint16_t)port),
                                .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

static int connect_to(int port)
{
    struct sockaddr_in address = loopback(port);
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    if (connection < 0 || connect(connection, (struct sockaddr *)&address, sizeof address) == 0)
        return connection;
    close(connection);
    return -1;
}

/* A frozen replica costs only the first patience; a busy machine gets the second. */
static int connect_to_healthy(const struct muster_sites *sites, size_t turn)
{
    static const duration_t patience[] = {300 * MILLISECOND, 3 * SECOND};
    for (size_t i = 0; i < COUNT_OF(patience) * sites->count; i++) {
        const struct muster_site *site = &sites->items[(turn + i) % sites->count];
        if (muster_get(site->http_port, "/healthz", patience[i / sites->count], NULL) != 200)
            continue;
        int connection = connect_to(site->webhook_port);
        if (connection >= 0)
            return connection;
    }
    return -1;
}

static bool pass_on(int from, int to)
{
    char bytes[16384];
    ssize_t length = read(from, bytes, sizeof bytes);
    return length > 0 && send(to, bytes, (size_t)length, MSG_NOSIGNAL) == length;
}

static void relay(int caller, int replica)
{
    struct pollfd ends[] = {{.fd = caller, .events = POLLIN}, {.fd = replica, .events = POLLIN}};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        setsockopt(ends[i].fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    while (poll(ends, COUNT_OF(ends), -1) > 0)
        for (size_t i = 0; i < COUNT_OF(ends); i++)
            if (ends[i].revents && !pass_on(ends[i].fd, ends[1 - i].fd))
                return;
}

static _Noreturn void serve(int listener, const struct muster_sites *sites,
                            const struct streams *streams)
{
    signal(SIGCHLD, SIG_IGN);
    for (size_t turn = 0;; turn++) {
        int caller = accept(listener, NULL, NULL);
        if (caller < 0)
            continue;
        struct process child;
        if (process_fork(&child, streams)) {
            close(listener);
            int replica = connect_to_healthy(sites, turn);
            if (replica >= 0)
                relay(caller, replica);
            _exit(EXIT_SUCCESS);
        }
        close(caller);
    }
}

bool service_start(struct testbed *bed, const struct muster_sites *sites, struct process *process,
                   struct error *error)
{
    struct streams streams = {.out = folder_path(bed->folder, "service.log")};
    struct sockaddr_in address = loopback(bed->ports[PORT_WEBHOOK]);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    bool listening = listener >= 0 && evutil_make_listen_socket_reuseable(listener) == 0 &&
                     bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
                     listen(listener, SOMAXCONN) == 0;
    if (!listening)
        error_format(error, "the Service cannot listen: %s", strerror(errno));
    else if (process_fork(process, &streams))
        serve(listener, sites, &streams);
    if (listener >= 0)
        close(listener);
    return listening;
}
