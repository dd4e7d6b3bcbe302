#include "tests/unit/unit.h"

#include "base/text.h"
#include "kube/manifests.h"

static char *kinds_and_names(const char *text, size_t length)
{
    struct manifests manifests = {0};
    struct error error;
    struct text found = {0};
    if (!manifests_read_text(&manifests, "f", text, length, &error))
        fail_now("%s", error.text);
    ARRAY_EACH (manifest, &manifests)
        text_printf(&found, "%s/%s ", manifest->kind, manifest_name(manifest));
    manifests_free(&manifests);
    return text_take(&found);
}

TEST(every_way_of_saving_gives_the_same_objects)
{
    static const char *const rows[] = {
        "kind: Job\nmetadata: {name: a}\n---\nkind: Job\nmetadata: {name: b}\n",
        "\xef\xbb\xbf---\r\n# none\r\n---\r\nkind: Job\r\nmetadata: {name: a}\r\n---\r\n"
        "kind: Job\r\nmetadata: {generateName: b}\r\n---\r\n",
        "kind: List\nitems:\n- &a {kind: Job, metadata: {name: a}}\n"
        "- {<<: *a, metadata: {name: b}}\n",
        "kind: JobList\nitems: [{metadata: {name: a}}, {metadata: {name: b}}]",
        "kind: List\nitems: [{kind: List, items: [{kind: Job, metadata: {name: a}}]}, {kind: List},"
        " {kind: Job, metadata: {name: b}}]",
        "{\"kind\":\"Job\",\"metadata\":{\"name\":\"a\"}}\n"
        "{\"kind\":\"Job\",\"metadata\":{\"name\":\"b\"}}",
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        char *found = kinds_and_names(rows[i], strlen(rows[i]));
        assert_string_equal(found, "Job/a Job/b ");
        free(found);
    }
}

TEST(a_kind_that_only_ends_in_list_is_an_object)
{
    static const char text[] = "kind: AllowList\nmetadata: {name: a}";
    char *found = kinds_and_names(text, strlen(text));
    assert_string_equal(found, "AllowList/a ");
    free(found);
}

TEST(what_is_no_object_is_refused_with_its_line)
{
    static const struct {
        const char *text;
        const char *says;
    } rows[] = {
        {"kind: Job\n---\n\nmetadata: {}\n", "f: line 4: kind: must say"},
        {"kind: List\nitems:\n- kind: Job\n- metadata: {}\n", "f: line 4: items[1].kind: must"},
        {"kind: List\nitems: 3\n", "f: line 2: items: must be a list"},
        {"kind: Job\n---\nNAME STATUS\n", "f: line 3: this is not a Kubernetes object"},
        {"kind: Job\nspec:\n\tx: 1\n", "f: line 3, column 1: a tab"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct manifests manifests = {0};
        struct error error;
        assert_false(
            manifests_read_text(&manifests, "f", rows[i].text, strlen(rows[i].text), &error));
        assert_contains(error.text, rows[i].says);
        manifests_free(&manifests);
    }
}

TEST(a_complaint_gets_the_line_of_its_field)
{
    static const struct {
        const char *text; /* the complaint is about its last object */
        const char *complaint;
        const char *says;
    } rows[] = {
        {"kind: Job\nmetadata: {name: a}\nspec:\n  c:\n  - x: 1\n  - y: 1\n    x: 2\n",
         "spec.c[1].x: bad", "f: line 7: Job a: spec.c[1].x: bad"},
        {"kind: Job\nlimits:\n  nvidia: 1\n  nvidia.com/gpu: x\n  nvidia.com: 2\n",
         "limits.nvidia.com/gpu: bad", "line 4:"},
        {"kind: Job\nspec:\n  other: 1\n", "spec.missing.deeper: bad", "line 2:"},
        {"kind: Job\nspec: [a]\n", "spec[7]: bad", "line 2:"},
        {"kind: Pod\r\nx: 1\r\n---\r\n---\r\nnull\r\n---\r\nkind: Job\r\nx: 1\r\n", "x: bad",
         "line 8:"},
        {"kind: List\nitems:\n- {kind: Pod, x: 1}\n- kind: Job\n  x: 1\n", "x: bad", "line 5:"},
        {"kind: Job\nbase: &b\n  x: 1\nspec:\n  <<: [*b]\n  y: 1\n", "spec.x: bad", "line 3:"},
        {"kind: Job\nbase: &b\n  x: 1\nspec:\n  <<: *b\n  x: 2\n", "spec.x: bad", "line 6:"},
        {"{\"kind\": \"Pod\"}\n{\n\t\"kind\": \"Job\",\n\t\"x\": 1\n}", "x: bad", "line 4:"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct manifests manifests = {0};
        struct error error;
        require(manifests_read_text(&manifests, "f", rows[i].text, strlen(rows[i].text), &error));
        error_format(&error, "%s", rows[i].complaint);
        assert_false(manifest_locate(&manifests.items[manifests.count - 1], &error));
        assert_contains(error.text, rows[i].says);
        manifests_free(&manifests);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_objects),
        cmocka_unit_test(a_kind_that_only_ends_in_list_is_an_object),
        cmocka_unit_test(what_is_no_object_is_refused_with_its_line),
        cmocka_unit_test(a_complaint_gets_the_line_of_its_field),
    };
    return cmocka_run_group_tests_name("manifests", tests, NULL, NULL);
}
