/* Device selectors, on one device. tests/cluster/test_differential holds them to the scheduler's.
 */
#include "tests/unit/unit.h"

#include "base/text.h"
#include "queue/cel/expression.h"
#include "queue/cel/pattern.h"
#include "queue/cel/version.h"

#define A "device.attributes['d.io']"
#define MEMORY "device.capacity['d.io'].memory"

static struct fact known[] = {
    {3, "d.io", "index", NULL, FACT_INT},
    {1, "d.io", "ecc", NULL, FACT_BOOL},
    {0, "d.io", "model", "NVIDIA H100 80GB", FACT_STRING},
    {0, "d.io", "firmware", "1.10.0", FACT_VERSION},
    {0, "k8s.io", "root", "pci0", FACT_STRING},
    {(80 * AMOUNT_UNIT) << 30, "d.io", "memory", NULL, FACT_QUANTITY},
};

/* `detail` is part of the error or of the gap, or NULL if there must be neither. */
static void expect(const char *source, enum truth wanted, const char *detail)
{
    struct expression *expression = expression_compile(source);
    struct error error = {""};
    enum truth truth = expression_evaluate(
        expression, "d.io", &(struct facts){.items = known, .count = COUNT_OF(known)}, &error);
    const char *said = truth == TRUTH_ERROR ? error.text : expression_gap(expression);
    if (truth != wanted || !said != !detail || (detail && !strstr(said, detail)))
        fail_now("%.200s: %d (%s)", source, truth, said ? said : "");
    expression_free(expression);
}

TEST(the_usual_selectors_are_evaluated)
{
    static const char *const truths[] = {
        "device.driver == \"d.io\" // of ours\n",
        A ".index >= 3 && " A ".index <= 3 && " A ".index > -1 && " A "['index'] < 0x10",
        A ".ecc",
        "!!" A ".ecc && true < true == false",
        A ".index in [1, 3,] && !(" A ".index in []) && !('3' in [3])",
        "'ecc' in " A " && !('memory' in " A ") && 'k8s.io' in device.attributes",
        "has(" A ".ecc) && !has(device.attributes['other.io'].ecc) && has(" MEMORY ")",
        MEMORY ".compareTo(quantity('81920Mi')) == 0 && " MEMORY " == quantity('80Gi')",
        MEMORY ".isGreaterThan(quantity('80G')) && " MEMORY ".isLessThan(quantity('1e12'))",
        A ".firmware.isGreaterThan(semver('1.9.0')) && " A ".firmware.minor() == 10",
        A ".firmware == semver('1.10.0+build') && " A ".firmware != '1.10.0'",
        A ".index != '3' && 'b' > 'a'",
        A ".model.startsWith('NV') && " A ".model.endsWith('GB') && " A ".model.contains('H1')",
        A ".model.lowerAscii().matches(r'^.*h\\d+ .*$') && 'a'.upperAscii() == '''A'''",
        "1 + 2 * " A ".index == 7 && " A ".index % 2 == 1 && 7 / 2 - 1 == 2",
        "false || true && true ? true : " A ".absent",
        "cel.bind(a, " A ", cel.bind(b, a.index, cel.bind(a, 1, a < b) && a.ecc))",
        A ".absent == 1 || true",
        "!(" A ".absent == 1 && false)",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        expect(truths[i], TRUTH_YES, NULL);
        char *opposite = xasprintf("!(%s)", truths[i]);
        expect(opposite, TRUTH_NO, NULL);
        free(opposite);
    }
}

TEST(what_fails_for_the_scheduler_fails_here)
{
    expect(A ".absent == 1", TRUTH_ERROR, "no such key: absent");
    expect(A ".absent == 1 || false", TRUTH_ERROR, "no such key: absent");
    expect(A ".memory == 1", TRUTH_ERROR, "no such key: memory");
    expect(A ".index", TRUTH_ERROR, "wrong type");
    expect(A ".index < 'a'", TRUTH_ERROR, "wrong type");
    expect(A ".firmware == '1.10.0'", TRUTH_ERROR, "wrong type");
    expect(A ".model.isLessThan(semver('1.0.0'))", TRUTH_ERROR, "wrong type");
    expect("semver('1.0').major() == 1", TRUTH_ERROR, "\"1.0\" is not a version");
    expect(A ".index / 0 == 1", TRUTH_ERROR, "division by zero");
    expect(A ".index * 9223372036854775807 > 1", TRUTH_ERROR, "overflow");
}

TEST(a_gap_is_named_and_decides_nothing)
{
    expect("size(" A ".model) > 1", TRUTH_UNKNOWN, "the function size");
    expect("device.driver == 'other.io' && size('a') > 1", TRUTH_NO, "the function size");
    expect("size('a') > 1 || " A ".ecc", TRUTH_YES, "the function size");
    expect("size('a') > 1 || " A ".absent", TRUTH_UNKNOWN, "the function size");
    expect("[1].exists(x, x == 1)", TRUTH_UNKNOWN, "the function exists");
    expect(A ".?ecc.orValue(true)", TRUTH_UNKNOWN, "an optional value");
    expect(A ".index > 1.5", TRUTH_UNKNOWN, "not an int");
    expect("[1] == [1]", TRUTH_UNKNOWN, "a list");
    expect("'a' + 'b' == 'ab'", TRUTH_UNKNOWN, "arithmetic");
    expect("device.allowMultipleAllocations", TRUTH_UNKNOWN, "device.allowMultipleAllocations");
    expect(A ".model.matches('(a+)+')", TRUTH_UNKNOWN, "regular expression");
    expect("quantity('-1').isLessThan(" MEMORY ")", TRUTH_UNKNOWN, "a quantity");
    static const char *const broken[] = {"", "true true", "(true", "'open", "{'a': 1}.a == 1"};
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        expect(broken[i], TRUTH_UNKNOWN, "syntax");
}

static void expect_of_repeated(const char *before, const char *after, size_t times,
                               enum truth wanted, const char *detail)
{
    struct text source = {0};
    for (size_t i = 0; i < times; i++)
        text_add(&source, before);
    text_add(&source, "true");
    for (size_t i = 0; i < times; i++)
        text_add(&source, after);
    expect(text_string(&source), wanted, detail);
    text_free(&source);
}

TEST(size_and_depth_are_limited)
{
    expect_of_repeated("(", ")", 31, TRUTH_YES, NULL);
    expect_of_repeated("(", ")", 32, TRUTH_UNKNOWN, "32 levels");
    expect_of_repeated("[", "", 10000, TRUTH_UNKNOWN, "32 levels");
    expect_of_repeated("true && ", "", 255, TRUTH_YES, NULL);
    expect_of_repeated("true && ", "", 256, TRUTH_UNKNOWN, "512 terms");
    expect_of_repeated("!", "", 10000, TRUTH_YES, NULL);
    expect_of_repeated(" ", "", 10240, TRUTH_UNKNOWN, "10240 bytes");
}

TEST(versions_are_ordered_by_the_rules_of_semver)
{
    static const char *const rising[] = {"0.9.9",       "1.0.0-2",   "1.0.0-10", "1.0.0-a",
                                         "1.0.0-a.9",   "1.0.0-a.b", "1.0.0-ab", "1.0.0-b+z",
                                         "1.0.0+build", "1.9.0",     "1.10.0"};
    struct version a;
    struct version b;
    for (size_t i = 0; i < COUNT_OF(rising); i++) {
        for (size_t j = 0; j < COUNT_OF(rising); j++) {
            require(version_parse(rising[i], &a) && version_parse(rising[j], &b));
            assert_int_equal(version_compare(&a, &b), (i > j) - (i < j));
        }
    }
    static const char *const bad[] = {"",       "1.0",      "v1.0.0", "01.0.0",
                                      "1.0.0-", "1.0.0-01", "1.0.0+"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(version_parse(bad[i], &a));
}

TEST(simple_patterns_match_as_in_re2)
{
    static const char *const rows[][3] = {
        {"", "", NULL},
        {"^(A|H)100$", "H100", "H1000"},
        {"a(?:bc)?d|z", "xad", "abd"},
        {"^[a-c-]+[^0-9]?\\.$", "a-bx.", "ab1."},
        {"(?i)h\\d\\d*\\s\\w", "H1 _", "H _"},
        {"^a.b$", "a\xc3\xa9\x62", "a\nb"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_true(pattern_is_known(rows[i][0]));
        assert_true(pattern_finds(rows[i][0], rows[i][1]));
        assert_false(rows[i][2] && pattern_finds(rows[i][0], rows[i][2]));
    }
    static const char *const unknown[] = {"a{2}", "(a)*", "\\b", "[[:digit:]]",
                                          "(a",   "a)",   "[a",  "\\"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_false(pattern_is_known(unknown[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_selectors_are_evaluated),
        cmocka_unit_test(what_fails_for_the_scheduler_fails_here),
        cmocka_unit_test(a_gap_is_named_and_decides_nothing),
        cmocka_unit_test(size_and_depth_are_limited),
        cmocka_unit_test(versions_are_ordered_by_the_rules_of_semver),
        cmocka_unit_test(simple_patterns_match_as_in_re2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
