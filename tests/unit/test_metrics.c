/* The format of the metrics, the caps on their labels, and the two forms of the log. */
#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

#include "base/log.h"
#include "controller/decisions.h"
#include "controller/metrics/queues.h"
#include "kube/answers.h"
#include "tests/unit/unit.h"

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static char *page_of(struct readings *readings, instant_t now)
{
    struct text text = {0};
    metrics_add_queues(&(struct metrics_page){.text = &text}, readings, now);
    readings_free(readings);
    return text_take(&text);
}

TEST(a_labels_value_stays_text)
{
    struct text text = {0};
    struct metrics_page page = {.text = &text};
    metric_begin_gauge(&page, "m", "Help.");
    metric_sample(&page, LABELS("none", NULL, "pool", "a\"} 1\nb\\", "resource", "c"), 0.5);
    assert_string_equal(text_string(&text), "# HELP m Help.\n# TYPE m gauge\n"
                                            "m{pool=\"a\\\"} 1\\nb\\\\\",resource=\"c\"} 0.5\n");
    text_free(&text);
}

TEST(namespaces_beyond_the_cap_are_summed)
{
    struct readings readings = {0};
    for (int i = 0; i < METRICS_MOST_NAMESPACES + 3; i++) {
        struct queue_reading *queue = ARRAY_ADD(&readings.queues);
        *queue = (struct queue_reading){.ns = xasprintf("team-%04d", i),
                                        .gangs = {[GANG_WAITING] = 2},
                                        .oldest = i > METRICS_MOST_NAMESPACES ? i * SECOND : 0};
        ARRAY_PUSH(&queue->shares, (struct share_report){NULL, resource_named("cpu"), 1, -1, -1});
    }
    char *page = page_of(&readings, (METRICS_MOST_NAMESPACES + 10) * SECOND);
    assert_int_equal(count_of(page, "state=\"Waiting\""), METRICS_MOST_NAMESPACES + 1);
    assert_contains(page, "\nmuster_gangs{namespace=\"(other)\",state=\"Waiting\"} 6\n");
    assert_contains(page, "\nmuster_oldest_wait_seconds{namespace=\"(other)\"} 9\n");
    assert_contains(page, "\nmuster_resources_omitted 3\n");
    assert_null(strstr(page, "\nmuster_resource_limit{"));
    free(page);
}

TEST(pools_and_resources_beyond_their_caps_are_counted)
{
    struct readings readings = {0};
    struct queue_reading *queue = ARRAY_ADD(&readings.queues);
    queue->ns = xstrdup("team");
    for (int i = 0; i < METRICS_MOST_RESOURCES + 1; i++) {
        char *name = xasprintf("r%d", i);
        resources_set(&readings.capacity, resource_named(name), AMOUNT_UNIT);
        ARRAY_PUSH(&queue->shares,
                   (struct share_report){name, resource_named("cpu"), 1500, 2000, 3000});
    }
    char *page = page_of(&readings, SECOND);
    assert_int_equal(count_of(page, "\nmuster_resource_limit{"), METRICS_MOST_SHARES);
    assert_int_equal(count_of(page, "\nmuster_resource_capacity{"), METRICS_MOST_RESOURCES);
    assert_contains(page, "_used{namespace=\"team\",pool=\"r0\",resource=\"cpu\"} 1.5\n");
    assert_contains(page, "\nmuster_resources_omitted 18\n");
    free(page);
}

TEST(only_first_admissions_count_as_waits_and_a_bound_is_inclusive)
{
    static const duration_t waits[] = {-SECOND, MINUTE, MINUTE + SECOND, 8 * DAY, HOUR};
    struct effects effects = {0};
    for (size_t i = 0; i < COUNT_OF(waits); i++)
        ARRAY_PUSH(&effects.notices, (struct notice){.kind = NOTICE_ADMITTED,
                                                     .is_first = waits[i] != HOUR,
                                                     .waited = waits[i]});
    struct decisions decisions = {0};
    struct text text = {0};
    log_set_level(LOG_LEVEL_OFF);
    decisions_record(&decisions, &effects);
    decisions_add_metrics(&decisions, &(struct metrics_page){.text = &text});
    assert_contains(text.bytes, "\nmuster_wait_seconds_bucket{le=\"1\"} 1\n");
    assert_contains(text.bytes, "\nmuster_wait_seconds_bucket{le=\"60\"} 2\n");
    assert_contains(text.bytes, "\nmuster_wait_seconds_bucket{le=\"604800\"} 3\n"
                                "muster_wait_seconds_bucket{le=\"+Inf\"} 4\n"
                                "muster_wait_seconds_sum 691321\nmuster_wait_seconds_count 4\n");
    effects_free(&effects);
    text_free(&text);
}

TEST(each_failed_answer_has_one_class)
{
    static const int statuses[] = {200, 201, 0, 401, 403, 404, 409, 410, 422, 429, 503};
    struct kube_answers answers = {0};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        kube_answers_count(&answers, statuses[i]);
    assert_int_equal(answers.requests, COUNT_OF(statuses));
    for (size_t i = 0; i < KUBE_ERROR_CLASS_COUNT; i++)
        assert_int_equal(answers.errors[i], 1);
}

/* One line that is below the level, and one with an awkward name and message. */
static char *logged_as(enum log_format format)
{
    FILE *file = tmpfile();
    int saved = dup(STDERR_FILENO);
    require(file && saved >= 0);
    log_set_level(LOG_LEVEL_WARN);
    log_set_format(format);
    dup2(fileno(file), STDERR_FILENO);
    log_info("not shown");
    log_event(LOG_LEVEL_WARN, &(struct log_event){"ended", "team", "a\"b\xff", "Job", NULL},
              "one\n{\"two\"}");
    dup2(saved, STDERR_FILENO);
    close(saved);
    char output[512] = "";
    require(pread(fileno(file), output, sizeof output - 1, 0) > 0);
    fclose(file);
    assert_int_equal(count_of(output, "\n"), 1);
    return xstrdup(output);
}

TEST(an_event_is_one_line_in_either_format)
{
    char *text = logged_as(LOG_FORMAT_TEXT);
    assert_contains(text, "Z warn  team/a\"b");
    free(text);

    char *line = logged_as(LOG_FORMAT_JSON);
    json_t *entry = json_loads(line, 0, NULL);
    assert_non_null(entry);
    assert_contains(line, "\"level\":\"warn\",\"event\":\"ended\",\"namespace\":\"team\",");
    assert_contains(json_string_value(json_object_get(entry, "name")), "a\"b");
    assert_contains(json_string_value(json_object_get(entry, "message")), "{\"two\"}");
    assert_null(json_object_get(entry, "cause"));
    json_decref(entry);
    free(line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_labels_value_stays_text),
        cmocka_unit_test(namespaces_beyond_the_cap_are_summed),
        cmocka_unit_test(pools_and_resources_beyond_their_caps_are_counted),
        cmocka_unit_test(only_first_admissions_count_as_waits_and_a_bound_is_inclusive),
        cmocka_unit_test(each_failed_answer_has_one_class),
        cmocka_unit_test(an_event_is_one_line_in_either_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
