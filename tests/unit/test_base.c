#include "base/instant.h"
#include "base/spelling.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

TEST(text_grows_to_any_length)
{
    struct text text = {0};
    assert_string_equal(text_string(&text), "");
    for (int width = 250; width < 260; width++) {
        text_separate(&text, ",");
        text_printf(&text, "%*d", width, width);
        assert_int_equal(strlen(text_string(&text)), text.length);
    }
    char *string = text_take(&text);
    assert_int_equal(strlen(string), 2545 + 9);
    assert_string_equal(string + 2550, " 259");
    assert_int_equal(text.length, 0);
    free(string);
}

TEST(messages_are_one_safe_line)
{
    static const struct {
        const char *name, *text;
        size_t limit;
        const char *message;
    } rows[] = {
        {"as long as the limit", "abcdef", 6, "abcdef"},
        {"longer", "abcdefg", 6, "abc..."},
        {"cut between characters", "ab\xc3\xa9xyz", 6, "ab..."},
        {"four-byte character", "\xf0\x9f\x98\x80", 9, "\xf0\x9f\x98\x80"},
        {"line breaks", "a\nb\tc\rd", 20, "a b c?d"},
        {"terminal escapes", "\x1b[2J\xc2\x9b", 20, "?[2J?"},
        {"line separator", "a\xe2\x80\xa8z", 20, "a?z"},
        {"overlong form", "a\xc0\xafz", 20, "a??z"},
        {"surrogate", "a\xed\xa0\x80z", 20, "a?\?\?z"},
        {"unfinished character", "a\xe2\x82", 20, "a??"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *message = text_message(rows[i].text, rows[i].limit);
        expect_text(rows[i].name, message, rows[i].message);
        free(message);
    }
}

TEST(chained_hashes_see_where_a_string_ends)
{
    assert_int_not_equal(text_hash(text_hash(TEXT_HASH_START, "ab"), "c"),
                         text_hash(text_hash(TEXT_HASH_START, "a"), "bc"));
}

TEST(errors_gather_context_and_stay_in_bounds)
{
    struct error error;
    assert_false(FAIL(&error, "no %s", "room\n"));
    assert_false(FAIL_IN(&error, "job %d", 7));
    assert_string_equal(error.text, "job 7: no room ");
    error_prefix(&error, "%900s", "long");
    assert_int_equal(strlen(error.text), sizeof error.text - 1);
    assert_string_equal(error.text + sizeof error.text - 4, "...");
}

TEST(instants_are_read_in_any_zone_and_written_in_utc)
{
    static const char *const rows[][2] = {
        {"2026-01-31T09:30:00Z", "2026-01-31T09:30:00.000000Z"},
        {"2026-01-31T09:30:00.5Z", "2026-01-31T09:30:00.500000Z"},
        {"2026-01-31T09:30:00.123456789Z", "2026-01-31T09:30:00.123456Z"},
        {"2026-01-01T01:00:00+05:30", "2025-12-31T19:30:00.000000Z"},
        {"2024-02-28T23:00:00-02:00", "2024-02-29T01:00:00.000000Z"},
        {"1969-12-31T23:59:59.25Z", "1969-12-31T23:59:59.250000Z"},
        {"", NULL},
        {"2026-01-31", NULL},
        {"2026-01-31T09:30:00", NULL},
        {"2026-13-01T00:00:00Z", NULL},
        {"2026-01-31T09:30:00Zx", NULL},
        {"2026-01-31T09:30:00+25:00", NULL},
        {"2026-01-31T09:30:00.Z", NULL},
        {"2026-02-30T00:00:00Z", NULL},
        {"9999-12-31T23:59:59-01:00", NULL},
        {"0000-01-01T00:00:00+01:00", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        instant_t instant = 0;
        bool valid = instant_parse(rows[i][0], &instant);
        struct time_text written = instant_format(instant);
        expect_text(rows[i][0], valid ? written.text : NULL, rows[i][1]);
    }
}

TEST(durations_are_read_in_units_or_as_a_clock)
{
    static const struct {
        const char *text;
        duration_t duration;
    } rows[] = {
        {"90m", 90 * MINUTE},
        {"1h30m", 90 * MINUTE},
        {"1.5h", 90 * MINUTE},
        {"01:30:00", 90 * MINUTE},
        {"2-03:00:00", 51 * HOUR},
        {"250ms", 250 * MILLISECOND},
        {"3650d", 3650 * DAY},
        {"0s", 0},
        {"", -1},
        {"90", -1},
        {"-1h", -1},
        {"1w", -1},
        {"1h ", -1},
        {"3650d1s", -1},
        {"99999999999999999999s", -1},
        {"1:60:00", -1},
        {"30:00", -1},
        {"999999999:00:00", -1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        duration_t duration;
        struct error error;
        if (!duration_parse(rows[i].text, &duration, &error)) {
            assert_contains(error.text, "is not a duration");
            duration = -1;
        }
        expect_number(rows[i].text, duration, rows[i].duration);
    }
}

TEST(durations_are_written_in_their_two_largest_units)
{
    static const struct {
        duration_t duration;
        const char *text;
    } rows[] = {
        {-SECOND, "0s"},
        {999, "0s"},
        {SECOND / 2, "500ms"},
        {45 * SECOND + SECOND / 2, "45s"},
        {725 * SECOND, "12m5s"},
        {HOUR + SECOND, "1h"},
        {52 * HOUR + MINUTE, "2d4h"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(duration_format(rows[i].duration).text, rows[i].text);
}

TEST(a_slip_finds_the_nearest_word)
{
    static const char *const words[] = {"queued", "hold", "gang", "gang-size", "priority-class"};
    static const char *const rows[][2] = {
        {"queue", "queued"},
        {"HOLD", "hold"},
        {"hodl", "hold"},
        {"gangsize", "gang-size"},
        {"priorityClass", "priority-class"},
        {"runtime", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct spelling spelling = {.typed = rows[i][0]};
        for (size_t word = 0; word < COUNT_OF(words); word++)
            spelling_offer(&spelling, words[word]);
        expect_text(rows[i][0], spelling.nearest, rows[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_grows_to_any_length),
        cmocka_unit_test(messages_are_one_safe_line),
        cmocka_unit_test(chained_hashes_see_where_a_string_ends),
        cmocka_unit_test(errors_gather_context_and_stay_in_bounds),
        cmocka_unit_test(instants_are_read_in_any_zone_and_written_in_utc),
        cmocka_unit_test(durations_are_read_in_units_or_as_a_clock),
        cmocka_unit_test(durations_are_written_in_their_two_largest_units),
        cmocka_unit_test(a_slip_finds_the_nearest_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
