/* Callers that are many, slow or long-winded, against a listener of this process. */
#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/text.h"
#include "controller/http_listener.h"
#include "tests/unit/unit.h"

#define REQUEST "GET / HTTP/1.1\r\n\r\n"
#define UNFINISHED "POST / HTTP/1.1\r\nContent-Length: 50000\r\n\r\n"
#define GENEROUSLY (60 * SECOND)

struct site {
    struct event_base *loop;
    struct http_listener *listener;
    ARRAY(int) sockets;
};

static void answer(struct evhttp_request *request, void *context)
{
    (void)context;
    http_reply_line(request, HTTP_OK, "ok");
}

static struct site open_site(struct http_limits limits)
{
    const struct http_listener_options options = {.address = "127.0.0.1:0",
                                                  .methods = EVHTTP_REQ_GET | EVHTTP_REQ_POST,
                                                  .max_body = 50000,
                                                  .limits = limits,
                                                  .handle = answer};
    struct error error;
    struct site site = {.loop = event_base_new()};
    site.listener = http_listener_open(site.loop, &options, &error);
    require(site.listener);
    return site;
}

static void close_site(struct site *site)
{
    http_listener_close(site->listener);
    event_base_free(site->loop);
    ARRAY_EACH (fd, &site->sockets)
        close(*fd);
    ARRAY_FREE(&site->sockets);
}

static void turn(struct site *site)
{
    struct timeval moment = clock_timeval(2 * MILLISECOND);
    event_base_loopexit(site->loop, &moment);
    event_base_dispatch(site->loop);
}

static int call(struct site *site)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(http_listener_port(site->listener)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    require(fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof address) == 0);
    ARRAY_PUSH(&site->sockets, fd);
    turn(site);
    return fd;
}

static void say(int fd, const char *words, size_t padding)
{
    char *text = xasprintf("%s%*s", words, (int)padding, "");
    send(fd, text, strlen(text), MSG_DONTWAIT);
    free(text);
}

/* False if the connection is closed instead. `trickle` is sent again and again meanwhile. */
static bool is_answered(struct site *site, int fd, const char *trickle)
{
    struct text reply = {0};
    duration_t deadline = clock_monotonic() + GENEROUSLY;
    bool closed = false;
    while (!closed && !strstr(text_string(&reply), "\r\n\r\nok\n")) {
        require(clock_monotonic() < deadline);
        say(fd, trickle, 0);
        turn(site);
        char bytes[512];
        ssize_t length = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);
        closed = length == 0 || (length < 0 && errno != EAGAIN);
        text_append(&reply, bytes, (size_t)MAX_OF(length, 0));
    }
    text_free(&reply);
    return !closed;
}

static bool is_served(struct site *site, int fd)
{
    say(fd, REQUEST, 0);
    return is_answered(site, fd, "");
}

TEST(one_connection_too_many_closes_the_stalest)
{
    struct site site = open_site((struct http_limits){3, 100000, HOUR});
    int busy = call(&site);
    int stale = call(&site);
    int other = call(&site);
    assert_true(is_served(&site, stale) && is_served(&site, other) && is_served(&site, busy));
    assert_true(is_served(&site, call(&site)));
    assert_false(is_served(&site, stale));
    assert_true(is_served(&site, other) && is_served(&site, busy));
    close_site(&site);
}

TEST(silent_callers_lock_nobody_out_and_those_that_left_take_no_room)
{
    struct site site = open_site((struct http_limits){3, 100000, HOUR});
    for (int i = 0; i < 20; i++)
        call(&site);
    int kept = call(&site);
    assert_true(is_served(&site, kept));
    for (int i = 0; i < 5; i++) {
        int leaving = call(&site);
        shutdown(leaving, SHUT_WR);
        assert_false(is_answered(&site, leaving, ""));
    }
    assert_true(is_served(&site, kept));
    close_site(&site);
}

TEST(a_trickle_does_not_buy_time)
{
    struct site site = open_site((struct http_limits){3, 100000, 200 * MILLISECOND});
    int slow = call(&site);
    say(slow, UNFINISHED, 0);
    assert_false(is_answered(&site, slow, " "));
    close_site(&site);
}

TEST(too_many_unfinished_bytes_close_the_largest_request)
{
    struct site site = open_site((struct http_limits){3, 60000, HOUR});
    int large = call(&site);
    int small = call(&site);
    say(large, UNFINISHED, 45000);
    say(small, UNFINISHED, 20000);
    assert_false(is_answered(&site, large, ""));
    say(small, "", 30000);
    assert_true(is_answered(&site, small, ""));
    say(small, UNFINISHED, 50000);
    assert_true(is_answered(&site, small, ""));
    close_site(&site);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_connection_too_many_closes_the_stalest),
        cmocka_unit_test(silent_callers_lock_nobody_out_and_those_that_left_take_no_room),
        cmocka_unit_test(a_trickle_does_not_buy_time),
        cmocka_unit_test(too_many_unfinished_bytes_close_the_largest_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
