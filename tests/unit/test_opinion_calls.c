/* musterd's calls to extenders and to the metrics API. The mock server plays both. */
#include "base/base64.h"
#include "controller/opinions/extenders.h"
#include "controller/opinions/load_poller.h"
#include "kube/file.h"
#include "kube/json.h"
#include "kube/node_metrics.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/mock_api.h"
#include "tests/unit/opinion_scene.h"

#define NAMES "nodeCacheCapable: true, filterVerb: filter"

static struct {
    struct mock_api *mock;
    struct extenders *extenders;
    struct load_poller *poller;
    struct event *turn;
    size_t turns;
} rig;

static void on_turn(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what, (void)context;
    rig.turns++;
    stage.now = MAX_OF(stage.now, clock_now());
    stage_settle();
    extenders_poke(rig.extenders);
}

static int set_up(void **state)
{
    mock_set_up(state);
    rig.mock = *state;
    rig.turn = event_new(rig.mock->loop, -1, 0, on_turn, NULL);
    mock_connect(rig.mock, "", "token: for-the-api-server");
    return 0;
}

static void stop(void)
{
    extenders_stop(rig.extenders);
    load_poller_stop(rig.poller);
    rig.extenders = NULL;
    rig.poller = NULL;
    event_del(rig.turn);
    stage_close(NULL);
}

static int tear_down(void **state)
{
    stop();
    event_free(rig.turn);
    return mock_tear_down(state);
}

static bool try_start(const char *scheme, const char *settings, struct error *error)
{
    char *list =
        xasprintf("[{urlPrefix: '%s://127.0.0.1:%d/ext/', %s}]", scheme, rig.mock->port, settings);
    stage_open(list);
    free(list);
    rig.extenders = extenders_start(rig.mock->client, stage.engine, rig.turn, error);
    return rig.extenders != NULL;
}

/* With nodes a, b and c, and a Job of one pod. */
static void start(const char *scheme, const char *settings, const char *overlay)
{
    struct error error;
    if (!try_start(scheme, settings, &error))
        fail_now("%s", error.text);
    stage_node("a", 8);
    stage_node("b", 8);
    stage_node("c", 8);
    stage_job("job", 1, overlay);
    stage_settle();
    extenders_poke(rig.extenders);
}

/* Nothing else wakes the daemon this early. */
static void await_answer(void)
{
    size_t turns = rig.turns;
    MOCK_AWAIT(rig.mock, rig.turns > turns);
}

static void reply_and_await(struct mock_request *request, int status, const char *body)
{
    mock_reply(request, status, body);
    await_answer();
}

TEST(it_filters_and_then_scores_the_nodes_that_passed)
{
    start("http", NAMES ", prioritizeVerb: rank, weight: 2",
          "{spec: {template: {metadata: {labels: {app: x, job-name: job}, annotations: {wants: it, "
          "kubectl.kubernetes.io/z: z}}, spec: {tolerations: [{key: k, operator: Exists}], "
          "initContainers: "
          "[{restartPolicy: Always, resources: {requests: {memory: 1Gi}}}]}}}}");
    struct mock_request *filter = mock_expect(rig.mock, "POST /ext/filter");
    assert_contains(filter->headers, "Content-Type: application/json");
    assert_null(strstr(filter->headers, "Authorization"));
    assert_same_json(
        "arguments", filter->body,
        json_literal(
            "{'Pod':{'metadata':{'name':'muster-sample-1','namespace':'team','labels':{'app':'x'},"
            "'uid':'00000000-0000-0000-0000-000000000001','annotations':{'wants':'it'}},"
            "'spec':{'schedulerName':'default-scheduler','priority':0,'nodeSelector':{},"
            "'tolerations':[{'key':'k','operator':'Exists'}],'volumes':[],"
            "'initContainers':[{'name':'container-0','restartPolicy':'Always',"
            "'resources':{'requests':{'memory':'1Gi'},'limits':{}}}],"
            "'containers':[{'name':'container-1','resources':{'requests':{'nvidia.com/gpu':'8'},"
            "'limits':{'nvidia.com/gpu':'8'}}}]},'status':{'phase':'Pending'}},"
            "'Nodes':null,'NodeNames':['a','b','c']}"));
    mock_reply(filter, 200, "{'NodeNames':['b','c']}");
    struct mock_request *rank = mock_expect(rig.mock, "POST /ext/rank");
    assert_same_json("names", field(rank->body, "NodeNames"), json_literal("['b','c']"));
    reply_and_await(rank, 200, "[{'Host':'c','Score':1}]");
    expect_booked("job", "c");
}

TEST(scores_that_cannot_be_had_are_done_without)
{
    start("http", NAMES ", prioritizeVerb: rank, weight: 1", NULL);
    mock_reply(mock_expect(rig.mock, "/filter"), 200, "{'NodeNames':['b','c']}");
    reply_and_await(mock_expect(rig.mock, "/rank"), 200, "[{'Host':'c','Score':9},7]");
    expect_booked("job", "b");
}

TEST(each_kind_of_failure_is_named)
{
    char *huge = xasprintf("{'NodeNames':['a']}%*s", 1 << 20, "");
    const struct {
        int status; /* 0 for no reply */
        const char *body, *message;
    } rows[] = {
        {500, "{'NodeNames':['a']}", "HTTP 500"},
        {201, "{'NodeNames':['a']}", "HTTP 201"},
        {200, "rubbish", "not JSON"},
        {200, huge, "the reply is too large"},
        {0, NULL, "no answer from the extender at 127.0.0.1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        start("http", rows[i].status ? NAMES : NAMES ", httpTimeout: 300ms", NULL);
        if (rows[i].status)
            reply_and_await(mock_expect(rig.mock, "/filter"), rows[i].status, rows[i].body);
        else
            await_answer();
        expect_standing("job", "Held/Extender", rows[i].message);
        stop();
    }
    free(huge);
}

static void list_nodes(size_t padding)
{
    char *list = xasprintf("{'metadata':{'resourceVersion':'1'},'items':["
                           "{'metadata':{'name':'a','uid':'a'},'status':{'images':'%*s'}},"
                           "{'metadata':{'name':'b','uid':'b'},'spec':{'podCIDR':'x'}},"
                           "{'metadata':{'name':'c','uid':'c'}}]}",
                           (int)padding, "");
    mock_reply(mock_expect(rig.mock, "GET /api/v1/nodes"), 200, list);
    mock_stream(mock_expect(rig.mock, "watch"), "");
    free(list);
}

TEST(whole_nodes_are_sent_as_they_are_and_many_in_several_calls)
{
    start("http", "filterVerb: filter", NULL);
    list_nodes(3 << 20);
    struct mock_request *first = mock_expect(rig.mock, "POST /ext/filter");
    assert_null(field(first->body, "NodeNames"));
    assert_int_equal(json_array_size(field(first->body, "Nodes.items")), 1);
    mock_reply(first, 200, "{'Nodes':{'items':[]}}");
    struct mock_request *second = mock_expect(rig.mock, "POST /ext/filter");
    assert_true(
        field_is(json_array_get(field(second->body, "Nodes.items"), 0), "spec.podCIDR", "x"));
    reply_and_await(second, 200, "{'Nodes':{'items':[{'metadata':{'name':'b'}}]}}");
    expect_booked("job", "b");
}

static char *with_data(const char *format_start, const char *path)
{
    struct text pem = {0};
    struct error error;
    require(kube_read_file(path, &pem, &error));
    char *encoded = base64_encode(pem.bytes, pem.length);
    char *settings = xasprintf("%s%s}", format_start, encoded);
    free(encoded);
    text_free(&pem);
    return settings;
}

TEST(tls_follows_the_schedulers_settings)
{
    mock_certify("server", "DNS:extender.test");
    mock_certify("client", "DNS:client.test");
    mock_use_tls(rig.mock);
    char *embedded = with_data(
        NAMES ", tlsConfig: {serverName: extender.test, caFile: none, caData: ", "server.crt");
    const struct {
        const char *settings;
        const char *peer; /* NULL if the server must not be trusted */
    } rows[] = {
        {NAMES ", tlsConfig: {caFile: server.crt, serverName: extender.test, "
               "certFile: client.crt, keyFile: client.key}",
         "client"},
        {embedded, ""},
        {NAMES ", enableHTTPS: true", ""},
        {NAMES ", tlsConfig: {insecure: true}", ""},
        {NAMES, NULL},
        {NAMES ", enableHTTPS: true, tlsConfig: {caFile: server.crt}", NULL},
        {NAMES ", tlsConfig: {caFile: client.crt, serverName: extender.test}", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        start("https", rows[i].settings, NULL);
        if (rows[i].peer) {
            struct mock_request *request = mock_expect(rig.mock, "/filter");
            assert_string_equal(request->peer_name, rows[i].peer);
            reply_and_await(request, 200, "{'NodeNames':['b']}");
            expect_booked("job", "b");
        } else {
            await_answer();
            expect_standing("job", "Held/Extender", "certificate");
        }
        stop();
    }
    free(embedded);
}

TEST(an_extender_that_cannot_be_called_is_refused_at_the_start)
{
    static const char *const rows[][3] = {
        {"ftp", NAMES, "extenders[0]: urlPrefix"},
        {"https", NAMES ", tlsConfig: {caFile: lost.crt}", "tlsConfig.caFile"},
        {"https", NAMES ", tlsConfig: {certFile: lost.crt}", "lost.crt"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct error error;
        assert_false(try_start(rows[i][0], rows[i][1], &error));
        assert_contains(error.text, rows[i][2]);
        stop();
    }
}

TEST(the_load_is_polled_past_failures_and_bad_items)
{
    stage_open(NULL);
    stage_node("a", 8);
    stage_node("b", 8);
    rig.poller = load_poller_start(rig.mock->client, stage.engine,
                                   &(struct load_options){20 * MILLISECOND, 80});
    mock_reply(mock_expect(rig.mock, "GET " NODE_METRICS_PATH), 503, "{}");
    struct mock_request *slow = mock_expect(rig.mock, NODE_METRICS_PATH);
    mock_expect_nothing(rig.mock, 100 * MILLISECOND);
    char *list = xasprintf("{'items':[{'metadata':{'name':'b'},'timestamp':'%s','usage':{'cpu':'"
                           "lots','memory':'1Ti'}},"
                           "{'metadata':{'name':'a'},'timestamp':'%s','usage':{'cpu':'15000000001n'"
                           ",'memory':'1Ki'}}]}",
                           instant_format(clock_now()).text, instant_format(clock_now()).text);
    mock_reply(slow, 200, list);
    free(list);
    mock_expect(rig.mock, NODE_METRICS_PATH);
    stage_job("job", 1, NULL);
    expect_booked("job", "b");
}

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(it_filters_and_then_scores_the_nodes_that_passed),
        RIG_TEST(scores_that_cannot_be_had_are_done_without),
        RIG_TEST(each_kind_of_failure_is_named),
        RIG_TEST(whole_nodes_are_sent_as_they_are_and_many_in_several_calls),
        RIG_TEST(tls_follows_the_schedulers_settings),
        RIG_TEST(an_extender_that_cannot_be_called_is_refused_at_the_start),
        RIG_TEST(the_load_is_polled_past_failures_and_bad_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
