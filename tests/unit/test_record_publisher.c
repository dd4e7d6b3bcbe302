#include "controller/publish/records.h"

#include <signal.h>

#include "base/log.h"
#include "tests/unit/mock_api.h"

static struct store *store_with_an_ending(const char *folder)
{
    struct error error;
    enum store_fault fault;
    struct store *store = store_open(folder, &fault, &error);
    struct effects effects = {0};
    *ARRAY_ADD(&effects.endings) =
        (struct gang_ending){.record = {xstrdup("u"), xstrdup("vision"), xstrdup("train"),
                                        xstrdup("Job"), .progress.submitted = clock_now()},
                             .outcome = OUTCOME_SUCCEEDED,
                             .ended = clock_now()};
    require(store && store_stage(store, &effects, &error));
    effects_free(&effects);
    return store;
}

static struct mock_request *expect_creation(struct mock_api *mock)
{
    mock_reply(mock_expect(mock, "/namespaces/vision/queuehistories/default"), 404, "{}");
    return mock_expect(mock, "POST ");
}

static void a_write_that_is_under_way_at_a_flush_is_seen_through(void **state)
{
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    struct engine_config config = engine_default_config();
    struct engine *engine = engine_create(&config);
    struct store *store = store_with_an_ending(mock->folder);
    struct write_budget budget = write_budget_whole();
    struct record_publisher *publisher = record_publisher_create(mock->client, engine, &budget);
    record_publisher_set_store(publisher, store);
    record_publisher_set_enabled(publisher, true);

    struct mock_request *under_way = expect_creation(mock);
    record_publisher_flush(publisher);
    assert_false(record_publisher_is_flushed(publisher));
    mock_reply(under_way, 409, "{}");
    mock_reply(expect_creation(mock), 201, "{}");
    MOCK_AWAIT(mock, record_publisher_is_flushed(publisher));

    record_publisher_destroy(publisher);
    store_close(store);
    engine_destroy(engine);
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    const struct CMUnitTest tests[] = {
        MOCK_TEST(a_write_that_is_under_way_at_a_flush_is_seen_through),
    };
    return cmocka_run_group_tests_name("record publisher", tests, NULL, NULL);
}
