/*
 * An API server on loopback whose every answer the test gives by hand, and a client for it. Both
 * share one loop, which runs only inside these functions.
 */
#ifndef MUSTER_TESTS_UNIT_MOCK_API_H
#define MUSTER_TESTS_UNIT_MOCK_API_H

#include <event2/http.h>
#include <openssl/ssl.h>

#include "base/array.h"
#include "base/clock.h"
#include "kube/client.h"
#include "tests/unit/unit.h"

/* Lives as long as the mock. */
struct mock_request {
    struct evhttp_request *http; /* NULL once it is answered */
    bool streaming;
    char *line;    /* "GET /api?a=b" */
    char *headers; /* "Name: value\n" for each */
    json_t *body;
    uint16_t peer_port;
    char peer_name[64]; /* in the client's certificate */
    duration_t arrived_at;
};

struct mock_api {
    struct event_base *loop;
    struct evhttp *server;
    uint16_t port;
    SSL_CTX *tls;
    char *folder; /* a temporary one, and the working directory */
    ARRAY(struct mock_request *) requests;
    size_t taken;
    struct kube_client_options options; /* for mock_connect */
    struct kube_client *client;
};

/* For cmocka: *state is the mock, which has no client yet. */
int mock_set_up(void **state);
int mock_tear_down(void **state);
#define MOCK_TEST(name) cmocka_unit_test_setup_teardown(name, mock_set_up, mock_tear_down)

/* Writes a file, creating its folder. */
void mock_write(const char *path, const char *format, ...) PRINTF_LIKE(2, 3);

/* Writes NAME.crt and NAME.key, self-signed for these subjectAltNames. */
void mock_certify(const char *name, const char *alternative_names);

/* From now on serves TLS with server.crt, and accepts any client certificate or none. */
void mock_use_tls(struct mock_api *mock);

/*
 * Replaces the client with one from a kubeconfig. `cluster` and `user` are the insides of YAML flow
 * maps; the mock's address is the server unless `cluster` names one.
 */
void mock_connect(struct mock_api *mock, const char *cluster, const char *user);

/* Drops every connection and refuses new ones; and listens again on the same port. */
void mock_crash(struct mock_api *mock);
void mock_listen(struct mock_api *mock);

/* The next request, whose line must contain `part`. */
struct mock_request *mock_expect(struct mock_api *mock, const char *part);
void mock_expect_nothing(struct mock_api *mock, duration_t span);

/* In these, ' stands for ". */
void mock_reply(struct mock_request *request, int status, const char *body);
void mock_stream(struct mock_request *request, const char *piece);
void mock_end_stream(struct mock_request *request);
void mock_throttle(struct mock_request *request, const char *retry_after);

/* Runs the loop for a moment; fails the test once the monotonic `deadline` has passed. */
void mock_turn(struct mock_api *mock, duration_t deadline, const char *awaited);

#define MOCK_AWAIT(mock, condition)                                                                \
    for (duration_t deadline_ = clock_monotonic() + 20 * SECOND; !(condition);)                    \
    mock_turn(mock, deadline_, #condition)

#endif
