#include "controller/options.h"
#include "tests/unit/unit.h"

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

static struct daemon_options parsed(const char *const *arguments)
{
    struct daemon_options options;
    struct error error;
    if (!daemon_options_parse(arguments, &options, &error))
        fail_now("%s", error.text);
    return options;
}

TEST(without_flags_it_runs_as_a_pod_would)
{
    struct daemon_options options = parsed(ARGUMENTS(NULL));
    assert_int_equal(options.action, DAEMON_RUN);
    assert_null(options.kubeconfig);
    assert_null(options.webhook_url);
    assert_string_equal(options.data_dir, "/var/lib/muster");
    assert_int_equal(options.engine.handoff, HANDOFF_NOMINATE);
    assert_int_equal(options.log_level, LOG_LEVEL_INFO);
}

TEST(each_flag_sets_its_own_option_in_either_form)
{
    struct daemon_options options = parsed(ARGUMENTS(
        "--kubeconfig", "config", "--data-dir=a=b", "--webhook-address", "127.0.0.1:1",
        "--http-address=127.0.0.1:2", "--webhook-url", "https://127.0.0.1:3", "--handoff=pin",
        "--create-timeout=1s", "--bind-timeout", "2m", "--start-timeout=3h", "--repair-timeout=4s",
        "--log-level", "debug", "--log-format=json", "--peers=volcano", "--max-waiting=7"));
    assert_int_equal(options.max_waiting, 7);
    assert_true(options.peers.enabled[PEER_VOLCANO] && !options.peers.enabled[PEER_KUEUE]);
    assert_string_equal(options.kubeconfig, "config");
    assert_string_equal(options.data_dir, "a=b");
    assert_string_equal(options.webhook_address, "127.0.0.1:1");
    assert_string_equal(options.http_address, "127.0.0.1:2");
    assert_string_equal(options.webhook_url, "https://127.0.0.1:3");
    assert_int_equal(options.engine.handoff, HANDOFF_PIN);
    assert_int_equal(options.engine.create_timeout, SECOND);
    assert_int_equal(options.engine.bind_timeout, 2 * MINUTE);
    assert_int_equal(options.engine.start_timeout, 3 * HOUR);
    assert_int_equal(options.engine.repair_timeout, 4 * SECOND);
    assert_int_equal(options.log_level, LOG_LEVEL_DEBUG);
    assert_int_equal(options.log_format, LOG_FORMAT_JSON);
}

TEST(help_and_version_ignore_what_follows)
{
    assert_int_equal(parsed(ARGUMENTS("--help", "--nonsense")).action, DAEMON_HELP);
    assert_int_equal(parsed(ARGUMENTS("--handoff=pin", "-h")).action, DAEMON_HELP);
    assert_int_equal(parsed(ARGUMENTS("--version", "extra")).action, DAEMON_VERSION);
}

TEST(a_mistake_is_named)
{
    static const struct {
        const char *arguments[3];
        const char *message;
    } rows[] = {
        {{"--kubconfig=x"}, "unknown flag --kubconfig; did you mean --kubeconfig?"},
        {{"serve"}, "unknown argument serve"},
        {{"--data-dir"}, "--data-dir: needs a DIR"},
        {{"--data-dir="}, "--data-dir: needs a DIR"},
        {{"--data-dir", "--handoff=pin"}, "--data-dir: needs a DIR"},
        {{"--handoff", "bind"}, "--handoff: \"bind\" is not nominate, pin or direct"},
        {{"--bind-timeout=0s"}, "--bind-timeout: must be more than zero"},
        {{"--start-timeout=soon"}, "--start-timeout: \"soon\""},
        {{"--lease-duration=2s"}, "--lease-duration: must be whole seconds, from 3s"},
        {{"--lease-duration=5500ms"}, "--lease-duration: must be whole seconds"},
        {{"--hot-percent=101"}, "--hot-percent: must be from 1 to 100"},
        {{"--max-waiting=0"}, "--max-waiting: \"0\" is not a whole number"},
        {{"--max-waiting=4294967297"}, "is not a whole number"},
        {{"--half-life=0s"}, "--half-life: must be more than zero"},
        {{"--defragment=yes"}, "--defragment: \"yes\" is neither true nor false"},
        {{"--peers=kueue,volcan"}, "--peers: \"volcan\" is unknown"},
        {{"--log-level=loud"}, "--log-level: \"loud\" is not one of"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct daemon_options options;
        struct error error;
        if (daemon_options_parse(rows[i].arguments, &options, &error))
            fail_now("accepted, instead of: %s", rows[i].message);
        assert_contains(error.text, rows[i].message);
    }
}

TEST(the_help_gives_defaults_and_does_not_offer_the_unguarded_mode)
{
    char *help;
    size_t length;
    FILE *out = open_memstream(&help, &length);
    daemon_options_help(out);
    fclose(out);
    assert_contains(help, "--data-dir DIR");
    assert_contains(help, "(default /var/lib/muster)");
    assert_contains(help, "(default 15m)");
    assert_null(strstr(help, "unguarded"));
    free(help);
}

TEST(the_sharing_flags_take_zero_or_no_value_where_that_makes_sense)
{
    struct daemon_options options =
        parsed(ARGUMENTS("--defragment", "--half-life=2d", "--min-run-time=5m", "--widen-after",
                         "1h", "--scheduler-config=file"));
    assert_true(options.engine.defragment);
    assert_int_equal(options.engine.half_life, 2 * DAY);
    assert_int_equal(options.engine.min_run_time, 5 * MINUTE);
    assert_int_equal(options.engine.widen_after, HOUR);
    assert_string_equal(options.scheduler_config, "file");
    options = parsed(
        ARGUMENTS("--min-run-time=5m", "--min-run-time=0", "--defragment", "--defragment=false"));
    assert_int_equal(options.engine.min_run_time, 0);
    assert_false(options.engine.defragment);
}

TEST(a_stop_waits_for_the_service_only_if_there_is_one)
{
    assert_int_equal(parsed(ARGUMENTS("--defragment")).shutdown_delay, 5 * SECOND);
    assert_int_equal(parsed(ARGUMENTS("--shutdown-delay=0")).shutdown_delay, 0);
    assert_int_equal(parsed(ARGUMENTS("--webhook-url=x")).shutdown_delay, 0);
    assert_int_equal(parsed(ARGUMENTS("--shutdown-delay=2s", "--webhook-url=x")).shutdown_delay,
                     2 * SECOND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_flags_it_runs_as_a_pod_would),
        cmocka_unit_test(each_flag_sets_its_own_option_in_either_form),
        cmocka_unit_test(help_and_version_ignore_what_follows),
        cmocka_unit_test(a_stop_waits_for_the_service_only_if_there_is_one),
        cmocka_unit_test(a_mistake_is_named),
        cmocka_unit_test(the_help_gives_defaults_and_does_not_offer_the_unguarded_mode),
        cmocka_unit_test(the_sharing_flags_take_zero_or_no_value_where_that_makes_sense),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
