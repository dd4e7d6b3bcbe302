#include <stdio.h>
#include <unistd.h>

#include "kube/api/endpoint.h"
#include "kube/file.h"
#include "kube/json.h"
#include "tests/unit/mock_api.h"

#define PLUGIN_API "client.authentication.k8s.io/v1"
#define PLUGIN "exec: {apiVersion: " PLUGIN_API ", command: ./plugin}"

/* Static, since a failed test leaves requests for the tear-down to answer. */
static struct {
    size_t count;
    struct kube_response last;
    char name[32];
} replies;

static void on_reply(const struct kube_response *response, void *context)
{
    (void)context;
    const char *name = field_text(response->body, "metadata.name");
    replies.count++;
    replies.last = *response;
    snprintf(replies.name, sizeof replies.name, "%s", name ? name : "");
}

static void send_request(struct mock_api *mock, struct kube_request request)
{
    size_t before = replies.count;
    if (!request.path)
        request.path = "/api";
    kube_send(mock->client, &request, on_reply, NULL);
    assert_int_equal(replies.count, before);
}

static int await_status(struct mock_api *mock)
{
    size_t before = replies.count;
    MOCK_AWAIT(mock, replies.count > before);
    return replies.last.status;
}

static struct mock_request *get(struct mock_api *mock)
{
    send_request(mock, (struct kube_request){0});
    return mock_expect(mock, "GET ");
}

static struct mock_request *answer(struct mock_api *mock, struct mock_request *request, int status)
{
    mock_reply(request, status, "{}");
    assert_int_equal(await_status(mock), status);
    return request;
}

static struct mock_request *round_trip(struct mock_api *mock)
{
    return answer(mock, get(mock), 200);
}

static struct mock_request *retry_of_refused(struct mock_api *mock)
{
    mock_reply(get(mock), 401, "{}");
    return answer(mock, mock_expect(mock, "GET"), 200);
}

static void assert_no_answer(struct mock_api *mock, const char *why)
{
    send_request(mock, (struct kube_request){0});
    assert_int_equal(await_status(mock), 0);
    assert_contains(replies.last.error.text, why);
}

static void each_verb_has_its_method_and_content_type(void **state)
{
    static const struct {
        enum kube_verb verb;
        const char *line;
        const char *type;
    } rows[] = {
        {KUBE_CREATE, "POST /api", "Type: application/json\n"},
        {KUBE_REPLACE, "PUT /api", "Type: application/json\n"},
        {KUBE_DELETE, "DELETE /api", "Type: application/json\n"},
        {KUBE_MERGE_PATCH, "PATCH /api", "Type: application/merge-patch+json\n"},
        {KUBE_STRATEGIC_PATCH, "PATCH /api", "Type: application/strategic-merge-patch+json\n"},
        {KUBE_JSON_PATCH, "PATCH /api", "Type: application/json-patch+json\n"},
    };
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    json_t *large = json_pack("[o]", json_sprintf("%1100000s", ""));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        send_request(mock, (struct kube_request){.verb = rows[i].verb, .body = large});
        struct mock_request *request = answer(mock, mock_expect(mock, rows[i].line), 200);
        assert_contains(request->headers, rows[i].type);
        assert_contains(request->headers, "User-Agent: tester/1\n");
        assert_null(strstr(request->headers, "Expect"));
        assert_true(json_equal(request->body, large));
        assert_int_equal(request->peer_port, mock->requests.items[0]->peer_port);
    }
    json_decref(large);
}

static void replies_carry_the_object_or_the_reason(void **state)
{
    static const struct {
        int status;
        const char *body;
        const char *name;
        const char *error;
    } rows[] = {
        {201, "{'metadata': {'name': 'a', 'x': '\\u0000'}}", "a", ""},
        {200, "<html>", "", "the reply is not JSON that can be read"},
        {409, "{'message': 'it has changed'}", "", "it has changed"},
        {429, "{'message': 'disruption budget'}", "", "disruption budget"},
        {502, "bad\033[31m gateway", "", "HTTP 502: bad?[31m gateway"},
    };
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        mock_reply(get(mock), rows[i].status, rows[i].body);
        assert_int_equal(await_status(mock), rows[i].status);
        assert_string_equal(replies.name, rows[i].name);
        assert_string_equal(replies.last.error.text, rows[i].error);
    }
}

static void requests_wait_their_turn_unless_urgent(void **state)
{
    struct mock_api *mock = *state;
    mock->options.max_in_flight = 2;
    mock_connect(mock, "", "");
    struct mock_request *first = get(mock);
    get(mock);
    send_request(mock, (struct kube_request){.path = "/third"});
    send_request(mock, (struct kube_request){.path = "/fourth"});
    send_request(mock, (struct kube_request){.path = "/urgent", .urgent = true});
    answer(mock, mock_expect(mock, "/urgent"), 200);
    mock_expect_nothing(mock, 50 * MILLISECOND);
    answer(mock, first, 200);
    mock_expect(mock, "/third");
    mock_expect_nothing(mock, 50 * MILLISECOND);

    size_t before = replies.count;
    kube_client_destroy(mock->client);
    mock->client = NULL;
    assert_int_equal(replies.count - before, 3);
    assert_int_equal(replies.last.status, 0);
}

static void throttling_is_sat_out_within_the_timeout(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    struct mock_request *first = get(mock);
    mock_throttle(first, "1");
    struct mock_request *second = mock_expect(mock, "GET");
    assert_true(second->arrived_at - first->arrived_at > 900 * MILLISECOND);
    mock_throttle(second, "45");
    assert_int_equal(await_status(mock), 429);
    assert_int_equal(replies.last.retry_after, 45 * SECOND);
}

static void a_timeout_condemns_the_idle_connections_too(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    struct mock_request *first = get(mock);
    struct mock_request *second = round_trip(mock);
    answer(mock, first, 200);
    send_request(mock, (struct kube_request){.timeout = 200 * MILLISECOND});
    mock_expect(mock, "GET");
    assert_int_equal(await_status(mock), 0);
    assert_contains(replies.last.error.text, "timed out");
    uint16_t port = round_trip(mock)->peer_port;
    assert_true(port != first->peer_port && port != second->peer_port);
}

/* Or a slow server would be sent nothing but handshakes, and never catch up. */
static void timeouts_of_one_time_condemn_connections_once(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    struct mock_request *first = get(mock);
    round_trip(mock);
    answer(mock, first, 200);
    size_t before = replies.count;
    send_request(mock, (struct kube_request){.timeout = 3 * SECOND});
    mock_expect(mock, "GET");
    send_request(mock, (struct kube_request){.timeout = 200 * MILLISECOND});
    mock_expect(mock, "GET");
    assert_int_equal(await_status(mock), 0);
    mock_expect_nothing(mock, SECOND);
    uint16_t port = round_trip(mock)->peer_port;
    MOCK_AWAIT(mock, replies.count == before + 3);
    assert_int_equal(round_trip(mock)->peer_port, port);
}

static void a_new_connection_that_is_never_answered_condemns_no_other(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    struct mock_request *slow = get(mock);
    send_request(mock, (struct kube_request){.timeout = 200 * MILLISECOND});
    mock_expect(mock, "GET");
    assert_int_equal(await_status(mock), 0);
    answer(mock, slow, 200);
    assert_int_equal(round_trip(mock)->peer_port, slow->peer_port);
}

static void a_call_to_a_server_that_is_down_names_it(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    mock_crash(mock);
    struct kube_response response = kube_call(mock->client, &(struct kube_request){.path = "/api"});
    assert_int_equal(response.status, 0);
    assert_contains(response.error.text, "no answer from the API server at 127.0.0.1:");
}

static void a_rotated_token_is_read_again_once(void **state)
{
    struct mock_api *mock = *state;
    mock_write("token", "old\n");
    mock_connect(mock, "", "tokenFile: token, token: outranked");
    assert_contains(round_trip(mock)->headers, "Authorization: Bearer old\n");
    mock_write("token", "new\r\n");
    assert_contains(retry_of_refused(mock)->headers, "Bearer new\n");
    unlink("token");
    mock_reply(get(mock), 401, "{}");
    assert_contains(answer(mock, mock_expect(mock, "GET"), 401)->headers, "Bearer new\n");
}

static void prefix_impersonation_and_proxy_are_applied(void **state)
{
    struct mock_api *mock = *state;
    char cluster[128];
    snprintf(cluster, sizeof cluster,
             "server: 'http://localhost:%d/k8s/c-1/', proxy-url: 'http://127.0.0.1:%d'", mock->port,
             mock->port);
    mock_connect(mock, cluster, "as: ann, as-groups: [a, b], as-user-extra: {x/y: [z]}");
    struct mock_request *request = round_trip(mock);
    assert_contains(request->line, "GET http://localhost:");
    assert_contains(request->line, "/k8s/c-1/api");
    assert_contains(request->headers, "Impersonate-User: ann\nImpersonate-Group: a\n"
                                      "Impersonate-Group: b\nImpersonate-Extra-x%2Fy: z\n");
}

/* Only builds the headers; nothing is sent. */
TEST(a_token_stays_off_plain_http_to_another_machine)
{
    struct kube_config config = {.server.url = "http://cluster.invalid"};
    struct credentials credentials = {.token = "secret"};
    struct endpoint endpoint;
    struct error error;
    struct curl_slist *headers = NULL;
    CURL *handle = curl_easy_init();
    assert_true(endpoint_init(&endpoint, &config, &error));
    assert_true(endpoint_aim(&endpoint, &credentials, "/", handle, &headers, &error));
    assert_null(headers);
    curl_easy_cleanup(handle);
    endpoint_free(&endpoint);
    config.server.url = "file:///cluster";
    assert_false(endpoint_init(&endpoint, &config, &error));
}

static void serve_tls(struct mock_api *mock, const char *names)
{
    mock_certify("server", names);
    mock_use_tls(mock);
}

static void the_server_must_prove_its_name(void **state)
{
    struct mock_api *mock = *state;
    serve_tls(mock, "DNS:api.invalid");
    mock_certify("other", "DNS:api.invalid");
    mock_connect(mock, "certificate-authority: other.crt, tls-server-name: api.invalid", "");
    assert_no_answer(mock, "certificate");
    mock_connect(mock, "certificate-authority: server.crt", "");
    assert_no_answer(mock, "subject name");
    mock_connect(mock, "certificate-authority: server.crt, tls-server-name: api.invalid", "");
    assert_contains(round_trip(mock)->headers, "Host: 127.0.0.1:");
    mock_connect(mock, "insecure-skip-tls-verify: true", "");
    round_trip(mock);
}

static void add_data_field(struct text *fields, const char *key, const char *path)
{
    struct text pem = {0};
    struct error error;
    unsigned char encoded[2048];
    require(kube_read_file(path, &pem, &error) && pem.length < 1500);
    EVP_EncodeBlock(encoded, (const unsigned char *)pem.bytes, (int)pem.length);
    text_printf(fields, "%s: %s,", key, (char *)encoded);
    text_free(&pem);
}

static void client_certificates_come_from_data_or_rotating_files(void **state)
{
    struct mock_api *mock = *state;
    serve_tls(mock, "IP:127.0.0.1");
    mock_certify("ann", "DNS:ann");
    mock_certify("bob", "DNS:bob");
    struct text cluster = {0};
    struct text user = {0};
    add_data_field(&cluster, "certificate-authority-data", "server.crt");
    add_data_field(&user, "client-certificate-data", "bob.crt");
    add_data_field(&user, "client-key-data", "bob.key");
    mock_connect(mock, cluster.bytes, user.bytes);
    assert_string_equal(round_trip(mock)->peer_name, "bob");
    mock_connect(mock, cluster.bytes, "client-certificate: ann.crt, client-key: ann.key");
    assert_string_equal(round_trip(mock)->peer_name, "ann");
    require(rename("bob.crt", "ann.crt") == 0 && rename("bob.key", "ann.key") == 0);
    assert_string_equal(retry_of_refused(mock)->peer_name, "bob");
    text_free(&cluster);
    text_free(&user);
}

/* `status` is inside double quotes for the shell, and $n counts the runs. */
static void write_plugin(const char *version, const char *status)
{
    mock_write("plugin",
               "#!/bin/sh\necho >>runs; n=$(wc -l <runs)\necho \"$KUBERNETES_EXEC_INFO\" >info\n"
               "echo \"{kind: ExecCredential, apiVersion: %s, status: {%s}}\"\n",
               version, status);
}

static void a_plugin_token_is_kept_until_it_is_refused(void **state)
{
    struct mock_api *mock = *state;
    write_plugin(PLUGIN_API "beta1", "token: '$1-$REGION-$n'");
    setenv("REGION", "outranked", 1);
    mock_connect(mock, "extensions: [{name: client.authentication.k8s.io/exec, extension: {a: b}}]",
                 "exec: {apiVersion: " PLUGIN_API "beta1, command: ./plugin, args: ['x y'], "
                 "env: [{name: REGION, value: eu}], provideClusterInfo: true}");
    struct mock_request *first = get(mock);
    assert_contains(first->headers, "Bearer x y-eu-1\n");
    assert_contains(retry_of_refused(mock)->headers, "Bearer x y-eu-2\n");
    mock_reply(first, 401, "{}");
    assert_contains(answer(mock, mock_expect(mock, "GET"), 200)->headers, "Bearer x y-eu-2\n");
    json_t *info = json_load_file("info", 0, NULL);
    assert_contains(field_text(info, "spec.cluster.server"), "http://127.0.0.1:");
    assert_true(field_is(info, "spec.cluster.config.a", "b"));
    json_decref(info);
}

static void a_plugin_is_rerun_when_its_credential_expires(void **state)
{
    struct mock_api *mock = *state;
    serve_tls(mock, "IP:127.0.0.1");
    mock_certify("ann", "DNS:ann");
    write_plugin(PLUGIN_API, "token: t, expirationTimestamp: '2001-01-01T00:00:00Z'");
    mock_connect(mock, "certificate-authority: server.crt", PLUGIN);
    /* A blank line is how a quoted YAML scalar spells a line break. */
    write_plugin(PLUGIN_API, "clientCertificateData: '$(sed G ann.crt; echo ' ')', "
                             "clientKeyData: '$(sed G ann.key; echo ' ')', "
                             "expirationTimestamp: '2001-01-01T00:00:00Z'");
    struct mock_request *request = round_trip(mock);
    assert_string_equal(request->peer_name, "ann");
    assert_null(strstr(request->headers, "Authorization"));
    mock_write("plugin", "#!/bin/sh\nexit 3\n");
    assert_no_answer(mock, "plugin: it exited with status 3");
}

TEST(bad_credentials_are_explained)
{
    static const struct {
        const char *version;
        const char *status;
        const char *error;
    } rows[] = {
        {NULL, NULL, "it is not installed. Ask IT."},
        {PLUGIN_API "beta1", "token: secret", "did not answer in " PLUGIN_API},
        {PLUGIN_API, "", "neither a token nor a certificate"},
        {PLUGIN_API, "clientKeyData: secret", "only one of a certificate and its key"},
        {PLUGIN_API, "token: 'secret", "did not print an ExecCredential"},
        {PLUGIN_API, "token: 'secret\n\nX-Other: a'", "line break"},
    };
    char *command[] = {"./plugin"};
    struct user_settings user = {
        .exec = {.command = {command, 1, 1}, .api_version = PLUGIN_API, .install_hint = "Ask IT."}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].version)
            write_plugin(rows[i].version, rows[i].status);
        struct credentials credentials = {0};
        struct error error;
        assert_false(credentials_refresh(&credentials, &user, &error));
        assert_contains(error.text, rows[i].error);
        assert_null(strstr(error.text, "secret"));
        credentials_free(&credentials);
    }
}

static void a_pod_uses_its_service_account(void **state)
{
    struct mock_api *mock = *state;
    serve_tls(mock, "IP:127.0.0.1");
    mock_write("account/token", "of-the-pod");
    mock_write("account/namespace", "team\n");
    require(rename("server.crt", "account/ca.crt") == 0);
    char port[8];
    snprintf(port, sizeof port, "%d", mock->port);
    setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1", 1);
    setenv("KUBERNETES_SERVICE_PORT", port, 1);
    struct error error;
    struct kube_config *config = kube_config_from_account("account", &error);
    require(config);
    assert_string_equal(kube_config_namespace(config), "team");
    mock->client = kube_client_create(mock->loop, config, &mock->options, &error);
    assert_contains(round_trip(mock)->headers, "Bearer of-the-pod\n");

    setenv("KUBERNETES_SERVICE_HOST", "::1", 1);
    config = kube_config_from_account("account", &error);
    require(config);
    assert_contains(config->server.url, "https://[::1]:");
    kube_config_destroy(config);
    assert_null(kube_config_from_account("absent", &error));
    assert_contains(error.text, "absent/token");
    unsetenv("KUBERNETES_SERVICE_HOST");
    assert_null(kube_config_from_account("account", &error));
    assert_contains(error.text, "not running in a pod");
}

TEST(names_cannot_change_a_url)
{
    char *escaped = kube_escape("a-1.b/../?x=é &#");
    assert_string_equal(escaped, "a-1.b%2F..%2F%3Fx%3D%C3%A9%20%26%23");
    free(escaped);
}

static bool is_open(void *context)
{
    return *(const bool *)context;
}

static void a_write_that_has_waited_its_turn_meets_the_fence_as_it_leaves(void **state)
{
    static bool fence_is_open = true;
    struct mock_api *mock = *state;
    mock->options.max_in_flight = 1;
    mock_connect(mock, "", "");
    kube_client_set_fence(mock->client, is_open, &fence_is_open);
    struct kube_request write = {.verb = KUBE_DELETE, .path = "/first"};
    kube_send(mock->client, &write, NULL, NULL);
    struct mock_request *first = mock_expect(mock, "DELETE /first");
    send_request(mock, (struct kube_request){.verb = KUBE_DELETE});
    fence_is_open = false;
    mock_reply(first, 200, "{}");
    assert_int_equal(await_status(mock), 0);
    assert_contains(replies.last.error.text, "not sent");

    assert_int_equal(round_trip(mock)->peer_port, first->peer_port);
    send_request(mock, (struct kube_request){.verb = KUBE_REPLACE, .urgent = true});
    answer(mock, mock_expect(mock, "PUT"), 200);
}

static bool is_open_once(void *context)
{
    bool *has_been_asked = context;
    bool is_first = !*has_been_asked;
    *has_been_asked = true;
    return is_first;
}

static void a_write_meets_the_fence_again_once_it_has_a_connection(void **state)
{
    static bool has_been_asked;
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    kube_client_set_fence(mock->client, is_open_once, &has_been_asked);
    send_request(mock, (struct kube_request){.verb = KUBE_DELETE});
    assert_int_equal(await_status(mock), 0);
    assert_contains(replies.last.error.text, "not sent");
    round_trip(mock);
}

static void dropped_writes_fail_and_are_never_sent(void **state)
{
    struct mock_api *mock = *state;
    mock->options.max_in_flight = 1;
    mock_connect(mock, "", "");
    size_t before = replies.count;
    send_request(mock, (struct kube_request){.verb = KUBE_DELETE});
    mock_throttle(mock_expect(mock, "DELETE"), "20");
    send_request(mock, (struct kube_request){.verb = KUBE_CREATE});
    assert_true(kube_client_is_writing(mock->client));
    kube_client_drop_writes(mock->client);
    MOCK_AWAIT(mock, replies.count == before + 2);
    assert_int_equal(replies.last.status, 0);
    assert_false(kube_client_is_writing(mock->client));
    round_trip(mock);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MOCK_TEST(each_verb_has_its_method_and_content_type),
        MOCK_TEST(replies_carry_the_object_or_the_reason),
        MOCK_TEST(requests_wait_their_turn_unless_urgent),
        MOCK_TEST(a_write_that_has_waited_its_turn_meets_the_fence_as_it_leaves),
        MOCK_TEST(a_write_meets_the_fence_again_once_it_has_a_connection),
        MOCK_TEST(dropped_writes_fail_and_are_never_sent),
        MOCK_TEST(throttling_is_sat_out_within_the_timeout),
        MOCK_TEST(a_timeout_condemns_the_idle_connections_too),
        MOCK_TEST(timeouts_of_one_time_condemn_connections_once),
        MOCK_TEST(a_new_connection_that_is_never_answered_condemns_no_other),
        MOCK_TEST(a_call_to_a_server_that_is_down_names_it),
        MOCK_TEST(a_rotated_token_is_read_again_once),
        MOCK_TEST(prefix_impersonation_and_proxy_are_applied),
        cmocka_unit_test(a_token_stays_off_plain_http_to_another_machine),
        MOCK_TEST(the_server_must_prove_its_name),
        MOCK_TEST(client_certificates_come_from_data_or_rotating_files),
        MOCK_TEST(a_plugin_token_is_kept_until_it_is_refused),
        MOCK_TEST(a_plugin_is_rerun_when_its_credential_expires),
        MOCK_TEST(bad_credentials_are_explained),
        MOCK_TEST(a_pod_uses_its_service_account),
        cmocka_unit_test(names_cannot_change_a_url),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
