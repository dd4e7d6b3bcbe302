#include "controller/webhook/server.h"

#include <curl/curl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <signal.h>

#include "base/clock.h"
#include "base/text.h"
#include "controller/webhook/webhook.h"
#include "tests/unit/unit.h"

#define REVIEW "{\"request\":{\"uid\":\"u1\"}}"

struct fixture {
    struct review_server *server;
    struct certificate first;
    struct certificate renewed;
    struct text reply;
};

static int set_up(void **state)
{
    struct fixture *fixture = *state = NEW(struct fixture);
    struct strings hosts = {0};
    struct error error;
    strings_add(&hosts, "127.0.0.1");
    fixture->server = review_server_start("127.0.0.1:0", &(struct peers){0}, &error);
    bool ready =
        fixture->server &&
        certificate_issue(&hosts, &(struct certificate){0}, clock_now(), &fixture->first, &error) &&
        certificate_issue(&hosts, &fixture->first, clock_now(), &fixture->renewed, &error);
    strings_free(&hosts);
    return ready ? 0 : -1;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    review_server_stop(fixture->server);
    certificate_free(&fixture->first);
    certificate_free(&fixture->renewed);
    text_free(&fixture->reply);
    free(fixture);
    return 0;
}

static void use(struct fixture *fixture, const struct certificate *certificate)
{
    struct error error;
    if (!review_server_use(fixture->server, certificate, &error))
        fail_now("%s", error.text);
}

static size_t collect(const char *bytes, size_t size, size_t count, void *context)
{
    text_append(context, bytes, size * count);
    return size * count;
}

/* In plaintext if nothing is trusted. */
static CURL *new_caller(struct fixture *fixture, const struct certificate *trusted)
{
    CURL *curl = curl_easy_init();
    char *url = xasprintf("%s://127.0.0.1:%u/?timeout=10s", trusted ? "https" : "http",
                          review_server_port(fixture->server));
    curl_easy_setopt(curl, CURLOPT_URL, url);
    free(url);
    if (trusted) {
        struct curl_blob blob = {trusted->authorities, strlen(trusted->authorities),
                                 CURL_BLOB_COPY};
        curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
    }
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, 20L);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &fixture->reply);
    return curl;
}

/* The HTTP status, or 0 if there was no answer. */
static long post(CURL *curl, const char *body)
{
    long status = 0;
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static long post_once(struct fixture *fixture, const struct certificate *trusted, const char *body)
{
    CURL *curl = new_caller(fixture, trusted);
    long status = post(curl, body);
    curl_easy_cleanup(curl);
    return status;
}

static void it_answers_over_tls_and_never_in_plaintext(void **state)
{
    struct fixture *fixture = *state;
    assert_int_equal(post_once(fixture, NULL, REVIEW), 0);
    assert_int_equal(post_once(fixture, &fixture->first, REVIEW), 0);
    use(fixture, &fixture->first);
    assert_int_equal(post_once(fixture, NULL, REVIEW), 0);
    assert_int_equal(post_once(fixture, &fixture->first, REVIEW), 200);
    assert_contains(text_string(&fixture->reply), "\"response\":{\"uid\":\"u1\",\"allowed\":true}");
}

static void a_renewal_breaks_no_caller_that_trusts_the_new_bundle(void **state)
{
    struct fixture *fixture = *state;
    use(fixture, &fixture->first);
    CURL *connected = new_caller(fixture, &fixture->first);
    assert_int_equal(post(connected, REVIEW), 200);
    assert_int_equal(post_once(fixture, &fixture->renewed, REVIEW), 200);
    use(fixture, &fixture->renewed);
    assert_int_equal(post_once(fixture, &fixture->renewed, REVIEW), 200);
    assert_int_equal(post_once(fixture, &fixture->first, REVIEW), 0);
    assert_int_equal(post(connected, REVIEW), 200);
    curl_easy_cleanup(connected);
}

static void a_damaged_certificate_does_not_replace_a_good_one(void **state)
{
    struct fixture *fixture = *state;
    use(fixture, &fixture->first);
    struct certificate mismatched = {NULL, fixture->renewed.serving, fixture->first.key};
    struct error error;
    assert_false(review_server_use(fixture->server, &mismatched, &error));
    assert_int_equal(post_once(fixture, &fixture->first, REVIEW), 200);
}

static void bad_bodies_are_refused_and_the_server_goes_on(void **state)
{
    struct fixture *fixture = *state;
    use(fixture, &fixture->first);
    char *huge = xasprintf("%*s", (int)REVIEW_MAX_BYTES + 1, REVIEW);
    assert_int_equal(post_once(fixture, &fixture->first, ""), 400);
    assert_int_equal(post_once(fixture, &fixture->first, "{\"request\":"), 400);
    assert_int_equal(post_once(fixture, &fixture->first, "[]"), 400);
    assert_int_equal(post_once(fixture, &fixture->first, huge), 413);
    assert_int_equal(post_once(fixture, &fixture->first, huge + 1), 200);
    free(huge);
}

static long post_values(struct fixture *fixture, size_t values)
{
    struct text body = {0};
    text_add(&body, "{\"request\":{\"uid\":\"u1\",\"options\":[0");
    for (size_t count = 5; count < values; count++)
        text_add(&body, ",0");
    text_add(&body, "]}}");
    long status = post_once(fixture, &fixture->first, body.bytes);
    text_free(&body);
    return status;
}

static void a_body_of_too_many_values_is_refused(void **state)
{
    struct fixture *fixture = *state;
    use(fixture, &fixture->first);
    assert_int_equal(post_values(fixture, REVIEW_MAX_VALUES + 1), 413);
    assert_contains(text_string(&fixture->reply), "more than 300000 values");
    assert_int_equal(post_values(fixture, REVIEW_MAX_VALUES), 200);
}

/* The server runs in this process, so its end of the connection is among our descriptors. */
static int accepted_socket(uint16_t port)
{
    for (int fd = 0; fd < FD_SETSIZE; fd++) {
        struct sockaddr_in address = {0};
        socklen_t size = sizeof address;
        if (getsockname(fd, (struct sockaddr *)&address, &size) == 0 &&
            address.sin_family == AF_INET && ntohs(address.sin_port) == port &&
            getpeername(fd, (struct sockaddr *)&address, &size) == 0)
            return fd;
    }
    fail_now("no connection on port %u", port);
}

static void replies_do_not_wait_for_an_acknowledgement(void **state)
{
    struct fixture *fixture = *state;
    use(fixture, &fixture->first);
    CURL *curl = new_caller(fixture, &fixture->first);
    assert_int_equal(post(curl, REVIEW), 200);
    int no_delay = 0;
    socklen_t size = sizeof no_delay;
    getsockopt(accepted_socket(review_server_port(fixture->server)), IPPROTO_TCP, TCP_NODELAY,
               &no_delay, &size);
    assert_true(no_delay);
    curl_easy_cleanup(curl);
}

/* The daemon says that it is the webhook's. */
static void a_port_that_is_taken_is_reported_without_a_prefix(void **state)
{
    struct fixture *fixture = *state;
    struct event_base *loop = event_base_new();
    char *address = xasprintf("127.0.0.1:%u", review_server_port(fixture->server));
    struct error error;
    assert_null(webhook_start(loop, NULL, &(struct webhook_options){.address = address}, &error));
    assert_true(text_starts_with(error.text, "cannot listen on"));
    free(address);
    event_base_free(loop);
}

#define SERVER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        SERVER_TEST(it_answers_over_tls_and_never_in_plaintext),
        SERVER_TEST(a_renewal_breaks_no_caller_that_trusts_the_new_bundle),
        SERVER_TEST(a_damaged_certificate_does_not_replace_a_good_one),
        SERVER_TEST(bad_bodies_are_refused_and_the_server_goes_on),
        SERVER_TEST(a_body_of_too_many_values_is_refused),
        SERVER_TEST(replies_do_not_wait_for_an_acknowledgement),
        SERVER_TEST(a_port_that_is_taken_is_reported_without_a_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
