#include <stdio.h>
#include <unistd.h>

#include "controller/lease.h"
#include "kube/json.h"
#include "tests/unit/mock_api.h"

#define PATH "/apis/coordination.k8s.io/v1/namespaces/muster-system/leases"
#define DURATION (3 * SECOND)

static struct lease *lease;
static size_t changes;

static void on_change(void *context)
{
    (void)context;
    changes++;
}

static int set_up(void **state)
{
    mock_set_up(state);
    struct mock_api *mock = *state;
    mock_connect(mock, "", "");
    changes = 0;
    lease = lease_start(mock->client, &(struct lease_options){"us", DURATION, on_change, NULL});
    return 0;
}

static int tear_down(void **state)
{
    lease_stop(lease);
    return mock_tear_down(state);
}

static void reply_held_by(struct mock_request *request, const char *holder, int version)
{
    char body[256];
    snprintf(body, sizeof body,
             "{'metadata':{'uid':'u','resourceVersion':'%d'},'spec':{'holderIdentity':'%s',"
             "'leaseDurationSeconds':1,'leaseTransitions':4,'renewTime':'2001-01-01T00:00:%02dZ'}}",
             version, holder, version);
    mock_reply(request, 200, body);
}

static struct mock_request *expect_read(struct mock_api *mock)
{
    return mock_expect(mock, "GET " PATH "/muster");
}

static struct mock_request *next_request(struct mock_api *mock)
{
    return mock_expect(mock, PATH);
}

static void assert_claims(const struct mock_request *request, const char *version, int transitions)
{
    assert_string_equal(request->line, "PUT " PATH "/muster");
    assert_true(field_is(request->body, "metadata.resourceVersion", version));
    assert_true(field_is(request->body, "spec.holderIdentity", "us"));
    assert_int_equal(field_integer(request->body, "spec.leaseTransitions", -1), transitions);
}

static void acquire(struct mock_api *mock)
{
    reply_held_by(expect_read(mock), "us", 1);
    struct mock_request *write = next_request(mock);
    assert_claims(write, "1", 4);
    assert_false(lease_is_held(lease));
    reply_held_by(write, "us", 2);
    MOCK_AWAIT(mock, changes == 1);
    assert_true(lease_is_held(lease));
}

static void a_missing_lease_is_created_and_renewed(void **state)
{
    struct mock_api *mock = *state;
    mock_reply(expect_read(mock), 404, "{}");
    struct mock_request *create = mock_expect(mock, "POST " PATH);
    assert_true(field_is(create->body, "metadata.name", "muster"));
    assert_int_equal(field_integer(create->body, "spec.leaseDurationSeconds", 0), 3);
    assert_true(field_instant(create->body, "spec.renewTime") > 0);
    reply_held_by(create, "us", 1);
    assert_claims(next_request(mock), "1", 4);
    assert_true(lease_is_held(lease));
    assert_int_equal(changes, 1);
}

static void a_rival_is_replaced_only_after_it_stops_renewing(void **state)
{
    struct mock_api *mock = *state;
    duration_t last_change = 0;
    for (int version = 1; version <= 8; version++) {
        reply_held_by(expect_read(mock), "rival", version);
        last_change = clock_monotonic();
    }
    struct mock_request *request;
    while (strstr((request = next_request(mock))->line, "GET"))
        reply_held_by(request, "rival", 8);
    assert_true(request->arrived_at - last_change >= SECOND);
    assert_claims(request, "8", 5);
    mock_reply(request, 409, "{}");
    expect_read(mock);
    assert_true(lease_has_rival(lease) && !lease_is_held(lease));
    assert_int_equal(changes, 1);
}

static void deleting_the_lease_does_not_end_a_rivals_term(void **state)
{
    struct mock_api *mock = *state;
    reply_held_by(expect_read(mock), "rival", 1);
    duration_t seen = clock_monotonic();
    struct mock_request *request;
    while (strstr((request = next_request(mock))->line, "GET"))
        mock_reply(request, 404, "{}");
    assert_contains(request->line, "POST");
    assert_true(request->arrived_at - seen >= SECOND);
}

static void a_conflict_pauses_at_once_and_a_free_lease_is_retaken(void **state)
{
    struct mock_api *mock = *state;
    acquire(mock);
    mock_reply(next_request(mock), 409, "{}");
    struct mock_request *read = expect_read(mock);
    assert_false(lease_is_held(lease));
    assert_int_equal(changes, 2);
    reply_held_by(read, "", 3);
    struct mock_request *write = next_request(mock);
    assert_claims(write, "3", 5);
    reply_held_by(write, "us", 4);
    MOCK_AWAIT(mock, changes == 3);
}

static void one_failed_renewal_is_borne_but_an_outage_is_not(void **state)
{
    struct mock_api *mock = *state;
    acquire(mock);
    mock_reply(next_request(mock), 500, "{}");
    expect_read(mock);
    assert_true(lease_is_held(lease));
    mock_crash(mock);
    MOCK_AWAIT(mock, changes == 2);
    assert_false(lease_is_held(lease));
}

static void a_frozen_process_knows_before_its_loop_runs(void **state)
{
    acquire(*state);
    usleep(DURATION * 2 / 3);
    assert_false(lease_is_held(lease));
}

static void a_clean_stop_hands_the_lease_back(void **state)
{
    struct mock_api *mock = *state;
    acquire(mock);
    lease_release(lease);
    struct mock_request *write = mock_expect(mock, "PUT");
    assert_true(field_is(write->body, "metadata.resourceVersion", "2"));
    assert_null(field_text(write->body, "spec.holderIdentity"));
    assert_false(lease_is_held(lease));
    mock_expect_nothing(mock, DURATION / 4);
}

static void a_term_that_a_rival_had_is_not_ours(void **state)
{
    struct mock_api *mock = *state;
    acquire(mock);
    assert_string_equal(lease_term_before(lease)->name, "us/u/4");
    assert_string_equal(lease_term(lease)->name, "us/u/4");
    lease_note_commit(lease, 5 * SECOND);
    struct mock_request *request = next_request(mock);
    assert_string_equal(object_annotation(request->body, MUSTER_PREFIX "committed"),
                        instant_format(5 * SECOND).text);
    mock_reply(request, 409, "{}");
    while (strstr((request = next_request(mock))->line, "GET"))
        reply_held_by(request, "rival", 3);
    assert_null(lease_term_before(lease)->name);
    assert_true(lease_term_before(lease)->renewed > 0);
}

static void in_trouble_it_hands_back_says_why_and_does_not_try_again(void **state)
{
    struct mock_api *mock = *state;
    acquire(mock);
    lease_abstain(lease, "full");
    assert_false(lease_is_held(lease));
    struct mock_request *write = mock_expect(mock, "PUT");
    assert_null(field_text(write->body, "spec.holderIdentity"));
    assert_string_equal(object_annotation(write->body, LEASE_TROUBLE), "full");
    char *vacant = json_dumps(write->body, 0);
    mock_reply(write, 200, vacant);
    mock_reply(expect_read(mock), 200, vacant);
    struct mock_request *read = expect_read(mock);
    lease_stand(lease, "us");
    mock_reply(read, 200, vacant);
    free(vacant);
    write = next_request(mock);
    assert_claims(write, "2", 5);
    assert_null(object_annotation(write->body, LEASE_TROUBLE));
}

#define LEASE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        LEASE_TEST(a_missing_lease_is_created_and_renewed),
        LEASE_TEST(a_rival_is_replaced_only_after_it_stops_renewing),
        LEASE_TEST(deleting_the_lease_does_not_end_a_rivals_term),
        LEASE_TEST(a_conflict_pauses_at_once_and_a_free_lease_is_retaken),
        LEASE_TEST(one_failed_renewal_is_borne_but_an_outage_is_not),
        LEASE_TEST(a_frozen_process_knows_before_its_loop_runs),
        LEASE_TEST(a_term_that_a_rival_had_is_not_ours),
        LEASE_TEST(in_trouble_it_hands_back_says_why_and_does_not_try_again),
        LEASE_TEST(a_clean_stop_hands_the_lease_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
