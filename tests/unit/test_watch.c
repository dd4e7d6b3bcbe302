#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "kube/api/scan.h"
#include "kube/file.h"
#include "kube/json.h"
#include "kube/watch.h"
#include "tests/unit/mock_api.h"

#define METADATA(name, uid, version)                                                               \
    "'metadata':{'namespace':'n','name':'" name "','uid':'" uid "','resourceVersion':'" version "'}"
#define JOB(name, uid, version) "{" METADATA(name, uid, version) "}"
#define PAGE(metadata, items)                                                                      \
    "{'kind':'JobList','apiVersion':'batch/v1','metadata':{" metadata "},'items':[" items "]}"
#define LIST(version, items) PAGE("'resourceVersion':'" version "'", items)
#define EVENT(type, object) "{'type':'" type "','object':" object "}\n"
#define A1 JOB("a", "A", "1")
#define B2 JOB("b", "B", "2")

static struct kube_watch *watch;
static struct text heard;
static json_t *last_put;

static void on_put(const json_t *object, void *context)
{
    (void)context;
    text_printf(&heard, "put %s@%s; ", field_text(object, "metadata.uid"),
                field_text(object, "metadata.resourceVersion"));
    json_decref(last_put);
    last_put = json_deep_copy(object);
}

static void on_remove(const struct kube_identity *identity, const json_t *last, void *context)
{
    (void)context;
    text_printf(&heard, "%s %s/%s %s; ", last ? "deleted" : "gone", identity->ns, identity->name,
                identity->uid);
}

static void on_unreadable(const struct kube_identity *identity, const char *why, void *context)
{
    (void)context;
    text_printf(&heard, "%s %s/%s; ", *why ? "unreadable" : "unexplained", identity->ns,
                identity->name);
}

static void on_freshness(void *context)
{
    (void)context;
    text_add(&heard, kube_watch_is_current(watch) ? "current; " : "stale; ");
}

static void on_differs(const struct kube_identity *identity, enum kube_difference difference,
                       void *context)
{
    static const char *const words[] = {"missed", "outdated", "phantom"};
    (void)context;
    text_printf(&heard, "%s %s; ", words[difference], identity->name);
}

static void on_compared(bool completed, void *context)
{
    (void)context;
    text_add(&heard, completed ? "compared; " : "not compared; ");
}

static const struct kube_listener listener = {.differs = on_differs,
                                              .compared = on_compared,
                                              .put = on_put,
                                              .remove = on_remove,
                                              .unreadable = on_unreadable,
                                              .freshness_changed = on_freshness};

static int tear_down(void **state)
{
    kube_watch_stop(watch);
    watch = NULL;
    text_free(&heard);
    json_decref(last_put);
    last_put = NULL;
    return mock_tear_down(state);
}

static void assert_heard(struct mock_api *mock, const char *expected)
{
    MOCK_AWAIT(mock, heard.length >= strlen(expected) ||
                         !text_starts_with(expected, text_string(&heard)));
    assert_string_equal(text_string(&heard), expected);
    text_free(&heard);
}

static void start(struct mock_api *mock)
{
    mock_write("token", "old");
    mock_connect(mock, "", "tokenFile: token");
    watch = kube_watch_start(mock->client, "/jobs?labelSelector=a", &listener);
}

static struct mock_request *expect_list(struct mock_api *mock)
{
    struct mock_request *request = mock_expect(mock, "GET");
    assert_string_equal(request->line, "GET /jobs?labelSelector=a&limit=500");
    return request;
}

/* The first watch request, not yet accepted, after a list of a and b. */
static struct mock_request *start_watching(struct mock_api *mock)
{
    start(mock);
    mock_reply(expect_list(mock), 200, LIST("5", A1 "," B2));
    assert_heard(mock, "put A@1; put B@2; current; ");
    return mock_expect(mock, "&resourceVersion=5");
}

static void assert_recovers_by_listing(struct mock_api *mock)
{
    struct mock_request *list = expect_list(mock);
    assert_heard(mock, "stale; ");
    mock_reply(list, 200, LIST("5", A1 "," B2));
    assert_heard(mock, "current; ");
}

static void pages_are_followed_and_items_get_their_kind(void **state)
{
    struct mock_api *mock = *state;
    start(mock);
    mock_reply(expect_list(mock), 200, PAGE("'continue':'x+y='", A1));
    struct mock_request *second = mock_expect(mock, "&limit=500&continue=x%2By%3D");
    assert_heard(mock, "put A@1; ");
    mock_stream(second, "{'kind':'JobList','apiVersion':'batch/v1','items':[{'metadata':{'uid':'B',"
                        "'managedFields':[{'f:a}':{}}],'resourceVersion':'2'},'spec':{}},{'meta");
    assert_heard(mock, "put B@2; ");
    assert_true(field_is(last_put, "kind", "Job") && field_is(last_put, "apiVersion", "batch/v1"));
    assert_true(field(last_put, "spec") && !field(last_put, "metadata.managedFields"));
    mock_stream(second, "data':{'name':'c','uid':'C','resourceVersion':'3'}}],"
                        "'metadata':{'resourceVersion':'7'}}");
    mock_end_stream(second);
    assert_heard(mock, "put C@3; current; ");
    mock_expect(mock, "&watch=true&allowWatchBookmarks=true&timeoutSeconds=2");
}

static void a_watch_that_ends_on_time_resumes_and_stays_current(void **state)
{
    struct mock_api *mock = *state;
    struct mock_request *stream = start_watching(mock);
    mock_stream(stream, EVENT("MODIFIED", JOB("a", "A", "6")) EVENT("DELETED", JOB("b", "B", "7")));
    mock_stream(stream, EVENT("BOOKMARK", "{'metadata':{'resourceVersion':'9'}}"));
    mock_end_stream(stream);
    mock_stream(mock_expect(mock, "&resourceVersion=9"), EVENT("ADDED", JOB("b", "B2", "10")));
    assert_heard(mock, "put A@6; deleted n/b B; put B2@10; ");
}

static void silence_then_expiry_and_a_new_token_lose_nothing(void **state)
{
    struct mock_api *mock = *state;
    mock->options.watch_period = SECOND;
    mock_stream(start_watching(mock), EVENT("ADDED", JOB("c", "C", "6")));
    assert_heard(mock, "put C@6; stale; ");
    mock_write("token", "new");
    mock_reply(expect_list(mock), 401, "{}");
    struct mock_request *list = expect_list(mock);
    assert_contains(list->headers, "Bearer new\n");
    mock_reply(list, 200, LIST("20", A1 "," JOB("b", "B2", "15")));
    assert_heard(mock, "gone n/b B; put B2@15; gone n/c C; current; ");
    mock_stream(mock_expect(mock, "&resourceVersion=20"), EVENT("ERROR", "{'code':410}"));
    assert_heard(mock, "stale; ");
    mock_reply(expect_list(mock), 200, LIST("3", ""));
    assert_heard(mock, "gone n/a A; gone n/b B2; current; ");
    mock_expect(mock, "&resourceVersion=3");
}

static void every_bad_end_of_a_watch_leads_to_a_list(void **state)
{
    static const struct {
        int status;
        const char *body;
    } rows[] = {
        {410, "{}"},     {503, EVENT("ADDED", JOB("c", "C", "6"))},
        {200, ""},       {200, EVENT("BOOKMARK", "{}") "{'type':'ADDED','obj"},
        {200, "<html>"}, {200, EVENT("SURPRISE", "{}")},
    };
    struct mock_api *mock = *state;
    struct mock_request *stream = start_watching(mock);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        mock_reply(stream, rows[i].status, rows[i].body);
        assert_recovers_by_listing(mock);
        stream = mock_expect(mock, "watch=true");
    }
}

static void a_throttled_watch_is_stale_until_a_list(void **state)
{
    struct mock_api *mock = *state;
    mock->options.watch_period = 4 * SECOND;
    mock_throttle(start_watching(mock), "2");
    mock_stream(mock_expect(mock, "watch=true"), "");
    assert_recovers_by_listing(mock);
}

static void a_long_silence_is_checked_by_a_list(void **state)
{
    struct mock_api *mock = *state;
    mock->options.watch_period = 20 * MILLISECOND;
    struct mock_request *stream = start_watching(mock);
    mock_stream(stream, "");
    mock_expect_nothing(mock, 700 * MILLISECOND);
    mock_end_stream(stream);
    mock_reply(expect_list(mock), 200, LIST("1", A1));
    mock_expect(mock, "&resourceVersion=1");
    assert_heard(mock, "gone n/b B; ");
}

static void a_restart_is_survived_and_logged_once(void **state)
{
    struct mock_api *mock = *state;
    mock_stream(start_watching(mock), EVENT("MODIFIED", JOB("a", "A", "6")));
    assert_heard(mock, "put A@6; ");
    int terminal = dup(STDERR_FILENO);
    FILE *log = fopen("log", "w");
    require(log && dup2(fileno(log), STDERR_FILENO) >= 0);
    log_set_level(LOG_LEVEL_INFO);
    mock_crash(mock);
    mock_expect_nothing(mock, 200 * MILLISECOND);
    mock_listen(mock);
    mock_reply(expect_list(mock), 500, "{}");
    struct mock_request *list = expect_list(mock);
    require(dup2(terminal, STDERR_FILENO) >= 0 && close(terminal) == 0 && fclose(log) == 0);
    mock_reply(list, 200, LIST("8", JOB("a", "A", "6") "," B2));
    assert_heard(mock, "stale; current; ");
    struct error error;
    char *logged = kube_read_word("log", &error);
    assert_contains(logged, "cannot follow /jobs");
    assert_null(strchr(logged, '\n'));
    free(logged);
}

static void an_unfinished_list_removes_nothing(void **state)
{
    struct mock_api *mock = *state;
    mock_reply(start_watching(mock), 410, "{}");
    mock_reply(expect_list(mock), 200, "{'kind':'Status'}");
    mock_reply(expect_list(mock), 200, "{'items':[" A1);
    mock_reply(expect_list(mock), 200, PAGE("'continue':'old'", JOB("c", "C", "6")));
    mock_reply(mock_expect(mock, "continue=old"), 410, "{'metadata':{'continue':'newer'}}");
    struct mock_request *list = expect_list(mock);
    assert_heard(mock, "stale; put C@6; ");
    mock_reply(list, 200, LIST("9", A1 "," B2));
    assert_heard(mock, "gone n/c C; current; ");
}

static void an_unreadable_object_stops_no_other(void **state)
{
    struct mock_api *mock = *state;
    start(mock);
    struct text page = {0};
    text_add(&page, "{'metadata':{'resourceVersion':'5'},'items':[");
    text_add(&page, "{'x':{'\\u0000':1}," METADATA("nul\\u003e", "N", "1") "},");
    text_add(&page, "{" METADATA("huge", "H", "1") ",'x':99999999999999999999},{'x':");
    for (int i = 0; i < 6000; i++)
        text_add(&page, i < 3000 ? "[" : "]");
    text_add(&page,
             "," METADATA("deep", "D", "1") "},{'x':'\\u0000'," METADATA("a", "A", "1") "}]}");
    mock_reply(expect_list(mock), 200, page.bytes);
    text_free(&page);
    assert_heard(mock, "put N@1; unreadable n/huge; unreadable n/deep; put A@1; current; ");
    struct mock_request *stream = mock_expect(mock, "watch=true");
    mock_stream(stream, EVENT("DELETED", "{" METADATA("huge", "H", "6") ",'x':1e999}"));
    mock_stream(stream, EVENT("MODIFIED", "{" METADATA("a", "A", "7") ",'x':1e999}"));
    mock_end_stream(stream);
    assert_heard(mock, "gone n/huge H; unreadable n/a; ");
    mock_expect(mock, "&resourceVersion=7");
}

static void serve_expiring_pages(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct mock_api *mock = context;
    if (mock->taken == mock->requests.count)
        return;
    struct mock_request *request = mock->requests.items[mock->taken++];
    if (strstr(request->line, "/secrets"))
        mock_reply(request, 403, "{'message':'not for you'}");
    else if (strstr(request->line, "continue=old"))
        mock_reply(request, 410, "{'metadata':{'continue':'newer'}}");
    else
        mock_reply(request, 200,
                   strstr(request->line, "newer") ? LIST("9", B2) : PAGE("'continue':'old'", A1));
}

static void a_single_list_outlives_its_snapshot(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    struct event *server = event_new(mock->loop, -1, EV_PERSIST, serve_expiring_pages, mock);
    event_add(server, &(struct timeval){.tv_usec = 1000});
    assert_int_equal(kube_list(mock->client, "/jobs", &listener).status, 200);
    assert_heard(mock, "put A@1; put B@2; ");
    struct kube_response refused = kube_list(mock->client, "/secrets", &listener);
    assert_int_equal(refused.status, 403);
    assert_string_equal(refused.error.text, "not for you");
    event_free(server);
}

/* Kubernetes 1.30 does so for admission policies and their bindings. */
static void an_empty_list_may_leave_out_its_items(void **state)
{
    struct mock_api *mock = *state;
    start(mock);
    mock_reply(expect_list(mock), 200, "{'kind':'Status','metadata':{'resourceVersion':'4'}}");
    mock_reply(expect_list(mock), 200, "{'kind':'JobList','metadata':{'resourceVersion':'5'}}");
    assert_contains(mock_expect(mock, "GET")->line, "resourceVersion=5");
}

static bool on_frame(struct span object, void *context, struct error *error)
{
    (void)error;
    text_printf(context, "<%.*s>", (int)object.length, object.start);
    return true;
}

TEST(frames_are_the_same_wherever_the_text_is_cut)
{
    const char *list =
        "{\"m\":{\"a\":[{}],\"b\":{}},\"s\":\"[{\",\"items\":[ {\"a\":\"}\\\"\\\\\"},\n"
        "{\"b\":[{}]} ],\"z\":1}";
    for (size_t cut = 0; cut <= strlen(list); cut++) {
        struct text frames = {0};
        struct framer framer = {.frame_depth = 2, .found = on_frame, .context = &frames};
        struct error error;
        assert_true(framer_feed(&framer, list, cut, &error));
        assert_true(framer_feed(&framer, list + cut, strlen(list) - cut, &error));
        assert_string_equal(frames.bytes, "<{\"a\":\"}\\\"\\\\\"}><{\"b\":[{}]}>");
        assert_string_equal(framer.envelope.bytes,
                            "{\"m\":{\"a\":[{}],\"b\":{}},\"s\":\"[{\",\"items\":[],\"z\":1}");
        framer_reset(&framer);
        text_free(&frames);
    }
}

#define WATCH_TEST(name) cmocka_unit_test_setup_teardown(name, mock_set_up, tear_down)

static void start_optional(struct mock_api *mock, const char *other_path)
{
    mock_connect(mock, "", "");
    watch = kube_watch_start_optional(mock->client, "/jobs?labelSelector=a", other_path, &listener);
}

static void an_optional_collection_is_asked_for_only_while_it_is_defined(void **state)
{
    struct mock_api *mock = *state;
    start_optional(mock, NULL);
    kube_watch_set_defined(watch, false);
    assert_heard(mock, "current; ");
    mock_expect_nothing(mock, 100 * MILLISECOND);
    kube_watch_set_defined(watch, true);
    mock_reply(expect_list(mock), 404, "{}");
    mock_reply(expect_list(mock), 200, LIST("5", A1));
    mock_expect(mock, "&resourceVersion=5");
    kube_watch_set_defined(watch, false);
    assert_heard(mock, "put A@1; gone n/a A; ");
    mock_expect_nothing(mock, 100 * MILLISECOND);
}

static void a_forbidden_collection_is_not_taken_for_an_empty_one(void **state)
{
    struct mock_api *mock = *state;
    start_optional(mock, NULL);
    kube_watch_set_defined(watch, true);
    mock_reply(expect_list(mock), 403, "{'message':'no rights'}");
    expect_list(mock);
    assert_false(kube_watch_is_current(watch));
    assert_contains(kube_watch_failure(watch), "no rights");
}

static void the_other_version_is_followed_if_the_first_is_not_served(void **state)
{
    struct mock_api *mock = *state;
    start_optional(mock, "/older");
    kube_watch_set_defined(watch, true);
    mock_reply(expect_list(mock), 404, "{}");
    mock_reply(mock_expect(mock, "GET /older?limit"), 200, LIST("5", A1));
    assert_heard(mock, "put A@1; current; ");
    mock_expect(mock, "GET /older?watch");
}

static void reading_again_puts_what_has_not_changed(void **state)
{
    struct mock_api *mock = *state;
    start_watching(mock);
    kube_watch_read_again(watch);
    mock_reply(expect_list(mock), 200, LIST("5", A1 "," B2));
    assert_heard(mock, "put A@1; put B@2; ");
}

static void on_touched(const struct kube_identity *identity, void *context)
{
    (void)context;
    text_printf(&heard, "touched %s; ", identity->name);
}

static void a_listener_that_needs_only_names_asks_only_for_metadata(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    watch = kube_watch_start(mock->client, "/crds", &(struct kube_listener){.touched = on_touched});
    struct mock_request *list = mock_expect(mock, "GET /crds");
    assert_contains(list->headers, "as=PartialObjectMetadataList;");
    mock_reply(list, 200, LIST("5", "{'metadata':{'name':'a'}}"));
    assert_heard(mock, "touched a; ");
    assert_contains(mock_expect(mock, "watch=true")->headers, "as=PartialObjectMetadata;");
    assert_true(kube_watch_has(watch, "a"));
    assert_false(kube_watch_has(watch, "b"));
}

static void a_comparison_finds_what_the_watch_has_missed_and_repairs_it(void **state)
{
    static const char truth[] = LIST("9", JOB("a", "A", "6") "," JOB("c", "C", "7"));
    struct mock_api *mock = *state;
    mock->options.watch_period = 4 * SECOND;
    mock_stream(start_watching(mock), EVENT("BOOKMARK", JOB("", "", "5")));
    assert_true(kube_watch_compare(watch));
    assert_false(kube_watch_compare(watch));
    mock_reply(expect_list(mock), 200, truth);
    assert_heard(mock, "outdated a; missed c; phantom b; compared; stale; ");
    mock_reply(expect_list(mock), 200, truth);
    assert_heard(mock, "put A@6; put C@7; gone n/b B; current; ");
}

static void changes_during_a_comparison_are_no_differences(void **state)
{
    struct mock_api *mock = *state;
    mock->options.watch_period = 4 * SECOND;
    struct mock_request *stream = start_watching(mock);
    mock_stream(stream, EVENT("BOOKMARK", JOB("", "", "5")));
    assert_true(kube_watch_compare(watch));
    struct mock_request *list = expect_list(mock);
    mock_stream(stream, EVENT("DELETED", JOB("b", "B", "8")) EVENT("ADDED", JOB("c", "C", "9")));
    mock_reply(list, 200, LIST("7", JOB("a", "A", "6") "," B2));
    mock_stream(stream, EVENT("MODIFIED", JOB("a", "A", "10")));
    assert_heard(mock, "deleted n/b B; put C@9; put A@10; compared; ");
    assert_true(kube_watch_is_current(watch));

    assert_true(kube_watch_compare(watch));
    mock_reply(expect_list(mock), 500, "{}");
    assert_heard(mock, "not compared; ");
    assert_true(kube_watch_is_current(watch));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WATCH_TEST(pages_are_followed_and_items_get_their_kind),
        WATCH_TEST(an_optional_collection_is_asked_for_only_while_it_is_defined),
        WATCH_TEST(a_forbidden_collection_is_not_taken_for_an_empty_one),
        WATCH_TEST(the_other_version_is_followed_if_the_first_is_not_served),
        WATCH_TEST(reading_again_puts_what_has_not_changed),
        WATCH_TEST(a_listener_that_needs_only_names_asks_only_for_metadata),
        WATCH_TEST(a_watch_that_ends_on_time_resumes_and_stays_current),
        WATCH_TEST(silence_then_expiry_and_a_new_token_lose_nothing),
        WATCH_TEST(every_bad_end_of_a_watch_leads_to_a_list),
        WATCH_TEST(a_throttled_watch_is_stale_until_a_list),
        WATCH_TEST(a_long_silence_is_checked_by_a_list),
        WATCH_TEST(a_restart_is_survived_and_logged_once),
        WATCH_TEST(an_unfinished_list_removes_nothing),
        WATCH_TEST(an_empty_list_may_leave_out_its_items),
        WATCH_TEST(an_unreadable_object_stops_no_other),
        WATCH_TEST(a_single_list_outlives_its_snapshot),
        cmocka_unit_test(frames_are_the_same_wherever_the_text_is_cut),
        WATCH_TEST(a_comparison_finds_what_the_watch_has_missed_and_repairs_it),
        WATCH_TEST(changes_during_a_comparison_are_no_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
