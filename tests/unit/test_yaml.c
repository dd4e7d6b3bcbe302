#include "base/text.h"
#include "kube/yaml.h"
#include "tests/unit/unit.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *name;
    const char *text;
    size_t length;
    const char *documents; /* as JSON, with ' for " */
} readings[] = {
    {"nothing", BYTES(""), "[]"},
    {"empty documents", BYTES("---\n# c\n---\na: 1\n...\n---\nb: 2\n---\n"), "[{'a':1},{'b':2}]"},
    {"booleans", BYTES("- [y, No, on, OFF, tRUE, 'yes']"),
     "[[[true,false,true,false,'tRUE','yes']]]"},
    {"nulls", BYTES("a:\nb: ~\nc: NULL\nd: ''"), "[{'a':null,'b':null,'c':null,'d':''}]"},
    {"integers", BYTES("a: [0755, 0o17, 08, 0x1F, 0b11, 1_000, +1, -9223372036854775808]"),
     "[{'a':[493,15,8,31,3,1000,1,-9223372036854775808]}]"},
    {"reals", BYTES("a: [1e3, 2.0, .5, -1.25]"), "[{'a':[1000,2,0.5,-1.25]}]"},
    {"nearly numbers", BYTES("a: [1.5Gi, 500m, 1:30, 2020-01-01, 1.2.3, 1e, ._5, 0x, 1e999]"),
     "[{'a':['1.5Gi','500m','1:30','2020-01-01','1.2.3','1e','._5','0x','1e999']}]"},
    {"tags", BYTES("a: [!!str 1, !!int '2']"), "[{'a':['1',2]}]"},
    {"keys become text", BYTES("7: a\non: b\n1.5: c"), "[{'7':'a','true':'b','1.5':'c'}]"},
    {"aliases", BYTES("a: &x [&z 1]\nb: *x\nc: *z"), "[{'a':[1],'b':[1],'c':1}]"},
    {"merges", BYTES("<<: [{a: 1, b: 1}, {b: 2, c: 2}]\na: 3\n'<<': 4"),
     "[{'b':1,'c':2,'a':3,'<<':4}]"},
    {"a merge overrides keys above it", BYTES("a: 1\n<<: {a: 2}"), "[{'a':2}]"},
    {"CRLF and BOM", BYTES("\xef\xbb\xbfk: |\r\n  x\r\n  y\r\n"), "[{'k':'x\\ny\\n'}]"},
    {"UTF-16LE", BYTES("\xff\xfek\0:\0 \0\xe9\0"), "[{'k':'é'}]"},
    {"UTF-16BE JSON", BYTES("\xfe\xff\0{\0}\0{\0}"), "[{},{}]"},
    {"JSON values in a row", BYTES("\t{\n\t\"a\": \"\\ud83d\\ude00\"\n}{\"b\":1}\n"),
     "[{'a':'😀'},{'b':1}]"},
    {"flow YAML", BYTES("{a: b}\n---\n{\"c\": 1}"), "[{'a':'b'},{'c':1}]"},
};

TEST(text_reads_as_kubectl_reads_it)
{
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        struct error error;
        json_t *documents = yaml_read_text(readings[i].text, readings[i].length, &error);
        if (!documents)
            fail_now("%s: %s", readings[i].name, error.text);
        char *json = json_dumps(documents, JSON_COMPACT);
        for (char *quote = json; (quote = strchr(quote, '"'));)
            *quote = '\'';
        if (!text_equal(json, readings[i].documents))
            fail_now("%s: %s", readings[i].name, json);
        free(json);
        json_decref(documents);
    }
}

static void assert_refused(const char *text, const char *why)
{
    struct error error;
    if (yaml_read_text(text, strlen(text), &error))
        fail_now("accepted: %s", text);
    assert_contains(error.text, why);
    assert_null(strstr(error.text, "secret"));
}

TEST(errors_say_where_and_quote_no_value)
{
    assert_refused("a: 1\nb: c: secret", "line 2, column 5: mapping values");
    assert_refused("a:\n\tb: 1", "line 2, column 1: a tab");
    assert_refused("a: 1\nb: \xff", "line 2, column 4");
    assert_refused("a: *b", "line 1, column 4: *b refers to no");
    assert_refused("a: &b [*b]", "*b refers to no complete anchor");
    assert_refused("a: &b 1\n---\nc: *b", "line 3");
    assert_refused("a: {{ name }}", "a key must be text");
    assert_refused("<<: 1", "<< needs a map");
    assert_refused("a: -.inf", "line 1, column 4: -.inf is not a number");
    assert_refused("a: !!binary aGk=", "!!binary is not supported");
    assert_refused("{\"a\": 1}\n{\"b\" \"secret\"}", "line 2, column");
    assert_refused("\xff\xfek", "UTF-16");
    struct error error;
    assert_null(yaml_read_file("/", &error));
    assert_contains(error.text, "cannot read /: Is a directory");
}

TEST(expansion_and_depth_are_bounded)
{
    struct text wide = {0};
    struct text chained = {0};
    struct text deep = {0};
    text_add(&wide, "- &0 a\n");
    text_add(&chained, "- &0 a\n");
    for (int i = 0; i < 300; i++) {
        text_printf(&wide, "- &%d [*%d, *%d, *%d, *%d]\n", i + 1, i, i, i, i);
        text_printf(&chained, "- &%d [*%d]\n", i + 1, i);
        text_add(&deep, "- ");
    }
    assert_refused(wide.bytes, "expand to too much");
    assert_refused(chained.bytes, "nested too deeply");
    assert_refused(deep.bytes, "nested too deeply");
    text_free(&wide);
    text_free(&chained);
    text_free(&deep);
}

TEST(what_is_written_reads_back_the_same)
{
    static const char *const strings[] = {"",         "no",       "null", "~",     "010",  "1e3",
                                          "1_0",      ".inf",     "<<",   "a: b",  "a #b", "- a",
                                          " a",       "a ",       "a\nb", "\ta\n", "---",  "'\"\\",
                                          "\xc2\x85", "\033[31m", "é😀",   "*a"};
    json_t *value = json_pack("{s:[n,b,i,f,{},[]], s:s#}", "others", 1, -3, 0.1, "nul", "a\0b", 3);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        json_object_set_new(value, strings[i], json_string(strings[i]));
    char *text = yaml_write(value);
    assert_null(strchr(text, '\033'));
    struct error error;
    json_t *documents = yaml_read_text(text, strlen(text), &error);
    if (!json_equal(json_array_get(documents, 0), value))
        fail_now("%s", text);
    json_decref(documents);
    json_decref(value);
    free(text);
}

TEST(a_number_is_written_with_the_digits_that_it_needs)
{
    json_t *value = json_pack("[fff]", 0.1, 0.1 + 0.2, 1.7976931348623157e308);
    char *text = yaml_write(value);
    assert_string_equal(text, "- 0.1\n- 0.30000000000000004\n- 1.7976931348623157e308\n");
    free(text);
    json_decref(value);
}

TEST(only_what_needs_quotes_gets_them)
{
    json_t *value = json_pack("{s:[{s:s, s:s, s:s, s:n}]}", "items", "name", "a b", "gpus", "8",
                              "at", "2026-01-31T09:30:00Z", "end");
    char *text = yaml_write(value);
    assert_string_equal(
        text, "items:\n- name: a b\n  gpus: \"8\"\n  at: \"2026-01-31T09:30:00Z\"\n  end: null\n");
    free(text);
    json_decref(value);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_as_kubectl_reads_it),
        cmocka_unit_test(errors_say_where_and_quote_no_value),
        cmocka_unit_test(expansion_and_depth_are_bounded),
        cmocka_unit_test(what_is_written_reads_back_the_same),
        cmocka_unit_test(a_number_is_written_with_the_digits_that_it_needs),
        cmocka_unit_test(only_what_needs_quotes_gets_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
