/* The quick reader against jansson's own. */
#include "base/text.h"
#include "kube/api/quick_json.h"
#include "kube/json.h"
#include "tests/unit/dice.h"
#include "tests/unit/unit.h"

static const char sample[] =
    " {\"a\": [0, 7, -0, -12, 1.5, 2e3, 999999999999999999, 9223372036854775807, true, false],\n"
    "\t\"\": {}, \"b\": [[], {\"c\": null}], \"\\u00e9\\n\": \"x\\\"y\\\\\", \"a\": \"twice\",\r"
    "\"d\": [\"caf\xc3\xa9\", \"\\ud83d\\ude00\", \"nul\\u0000\", \"\x7f\", \"\", 10, -3.25]} ";

/* Whether it was read. A copy of the exact size lets the sanitizer see a read past the end. */
static bool check_against_jansson(const char *bytes, size_t length)
{
    char *exact = memcpy(xcalloc(MAX_OF(length, 1), 1), bytes, length);
    json_t *quick = quick_json_read(exact, length);
    json_t *expected = json_loadb(exact, length, JSON_ALLOW_NUL, NULL);
    if (quick ? !json_equal(quick, expected) : expected && !memchr(bytes, '\0', length))
        fail_now("they disagree on %.*s", (int)length, bytes);
    bool was_read = quick != NULL;
    json_decref(quick);
    json_decref(expected);
    free(exact);
    return was_read;
}

TEST(every_kind_of_value_is_read_and_no_part_of_a_text_is)
{
    for (size_t length = 0; length < sizeof sample; length++)
        assert_int_equal(check_against_jansson(sample, length), length >= strlen(sample) - 1);
}

TEST(what_jansson_refuses_is_refused)
{
    static const char *const texts[] = {
        "1",
        "[01]",
        "[1,]",
        "[1 2]",
        "{\"a\" 1}",
        "{\"a\":1,}",
        "[truex]",
        "[] []",
        "[\"\xff\"]",
        "[\"\\ud83d\"]",
        "{\"\\u0000\":1}",
        "[9223372036854775808]",
        "[\"\n\"]",
        "{1:1}",
        "[}",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(check_against_jansson(texts[i], strlen(texts[i])));
}

TEST(they_agree_on_damaged_text)
{
    static const char alphabet[] = "{}[]\",:\\ 019-.eu\x80\n";
    uint64_t dice = 1;
    int read = 0;
    for (int round = 0; round < 20000; round++) {
        char text[sizeof sample];
        memcpy(text, sample, sizeof sample);
        for (uint32_t changes = 1 + dice_roll(&dice, 3); changes > 0; changes--)
            text[dice_roll(&dice, strlen(sample))] = alphabet[dice_roll(&dice, sizeof alphabet)];
        read += check_against_jansson(text, strlen(sample));
    }
    assert_true(read > 500);
}

TEST(a_very_deep_text_is_left_to_jansson)
{
    char text[1000];
    memset(text, '[', sizeof text / 2);
    memset(text + sizeof text / 2, ']', sizeof text / 2);
    assert_null(quick_json_read(text, sizeof text));
    json_t *served = json_read_served(text, sizeof text, NULL);
    assert_non_null(served);
    json_decref(served);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_value_is_read_and_no_part_of_a_text_is),
        cmocka_unit_test(what_jansson_refuses_is_refused),
        cmocka_unit_test(they_agree_on_damaged_text),
        cmocka_unit_test(a_very_deep_text_is_left_to_jansson),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
