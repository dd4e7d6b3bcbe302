#include "controller/http_endpoints.h"

#include <event2/buffer.h>

#include "controller/http_listener.h"
#include "tests/unit/unit.h"

struct site {
    struct event_base *loop;
    struct http_endpoints *endpoints;
    bool well;
    struct text reply; /* the status, a space and the body */
};

static bool is_healthy(void *context)
{
    const struct site *site = context;
    return site->well;
}

static bool is_ready(struct error *why_not, void *context)
{
    return is_healthy(context) || FAIL(why_not, "still listing pods");
}

static void add_metrics(struct text *page, void *context)
{
    (void)context;
    text_add(page, "gangs 3\n");
}

static struct http_endpoints *start(struct site *site, uint16_t port, struct error *error)
{
    const struct http_answers answers = {is_healthy, is_ready, add_metrics, site};
    char *address = xasprintf("127.0.0.1:%u", port);
    struct http_endpoints *endpoints = http_endpoints_start(site->loop, address, &answers, error);
    free(address);
    return endpoints;
}

static int set_up(void **state)
{
    struct site *site = *state = NEW(struct site);
    struct error error;
    site->loop = event_base_new();
    site->endpoints = start(site, 0, &error);
    return site->endpoints ? 0 : -1;
}

static int tear_down(void **state)
{
    struct site *site = *state;
    http_endpoints_stop(site->endpoints);
    event_base_free(site->loop);
    text_free(&site->reply);
    free(site);
    return 0;
}

static void on_reply(struct evhttp_request *request, void *context)
{
    struct site *site = context;
    require(request);
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    text_printf(&site->reply, "%d %.*s", evhttp_request_get_response_code(request),
                (int)evbuffer_get_length(body), (const char *)evbuffer_pullup(body, -1));
    event_base_loopbreak(site->loop);
}

static const char *get(struct site *site, const char *path)
{
    text_free(&site->reply);
    struct evhttp_connection *connection = evhttp_connection_base_new(
        site->loop, NULL, "127.0.0.1", http_endpoints_port(site->endpoints));
    evhttp_make_request(connection, evhttp_request_new(on_reply, site), EVHTTP_REQ_GET, path);
    event_base_dispatch(site->loop);
    evhttp_connection_free(connection);
    return text_string(&site->reply);
}

static void each_path_gives_the_daemons_answer(void **state)
{
    struct site *site = *state;
    assert_contains(get(site, "/healthz"), "503 ");
    assert_string_equal(get(site, "/readyz"), "503 still listing pods\n");
    site->well = true;
    assert_string_equal(get(site, "/healthz"), "200 ok\n");
    assert_string_equal(get(site, "/readyz?verbose"), "200 ok\n");
    assert_string_equal(get(site, "/metrics"), "200 gangs 3\n");
    assert_contains(get(site, "/"), "404 ");
}

static void a_port_that_is_taken_is_named_as_the_cause(void **state)
{
    struct site *site = *state;
    struct error error;
    assert_null(start(site, http_endpoints_port(site->endpoints), &error));
    assert_contains(error.text, "cannot listen on \"127.0.0.1:");
    assert_contains(error.text, "the port is already in use");
}

TEST(addresses_are_split_or_refused)
{
    static const struct {
        const char *text;
        const char *host; /* NULL if refused */
        uint16_t port;
    } rows[] = {
        {":8080", "", 8080},     {"localhost:1", "localhost", 1},
        {"[::1]:80", "::1", 80}, {"127.0.0.1:65535", "127.0.0.1", 65535},
        {"8080", NULL, 0},       {"host:", NULL, 0},
        {":65536", NULL, 0},     {":-1", NULL, 0},
        {":http", NULL, 0},      {"::1:80", NULL, 0},
        {"[::1]", NULL, 0},      {"[]:80", NULL, 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct listen_address address;
        struct error error;
        bool parsed = listen_address_parse(rows[i].text, &address, &error);
        if (!text_equal(parsed ? address.host : NULL, rows[i].host) ||
            (parsed && address.port != rows[i].port))
            fail_now("misread %s", rows[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(each_path_gives_the_daemons_answer, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_port_that_is_taken_is_named_as_the_cause, set_up,
                                        tear_down),
        cmocka_unit_test(addresses_are_split_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
