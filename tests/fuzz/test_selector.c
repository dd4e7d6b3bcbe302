/* A selector from the command line means the same as its matchExpressions in a manifest. */
#include "cli/status/filter.h"
#include "kube/decode/parts.h"
#include "tests/fuzz/fuzz.h"

static json_t *as_expressions(const struct selector *selector)
{
    static const char *const operators[] = {"In", "NotIn", "Exists", "DoesNotExist"};
    json_t *expressions = json_array();
    ARRAY_EACH (requirement, selector) {
        HOLDS(*requirement->key && requirement->op < COUNT_OF(operators));
        HOLDS((requirement->values.count > 0) == (requirement->op <= REQUIRE_NOT_IN));
        json_t *values = json_array();
        ARRAY_EACH (value, &requirement->values)
            json_array_append_new(values, json_string_nocheck(*value));
        json_array_append_new(expressions,
                              json_pack("{so ss so}", "key", json_string_nocheck(requirement->key),
                                        "operator", operators[requirement->op], "values", values));
    }
    return json_pack("{so}", "matchExpressions", expressions);
}

static void check_same_verdicts(const struct selector *typed, const struct selector *decoded)
{
    struct labels labels = {0};
    ARRAY_EACH (requirement, typed) {
        HOLDS(selector_matches(typed, &labels) == selector_matches(decoded, &labels));
        if (requirement->op == REQUIRE_IN || requirement->op == REQUIRE_EXISTS) {
            labels_set(&labels, requirement->key,
                       requirement->values.count ? requirement->values.items[0] : "");
            HOLDS(requirement_accepts(requirement, labels_get(&labels, requirement->key)));
        }
    }
    HOLDS(selector_matches(typed, &labels) == selector_matches(decoded, &labels));
    labels_free(&labels);
}

int fuzz_one(const char *bytes, size_t length)
{
    char *text = xstrndup(bytes, length);
    struct row_filter filter = {0};
    struct error error = {""};
    fuzz_explained(row_filter_add_states(&filter, text, &error), &error);
    if (fuzz_explained(row_filter_add_labels(&filter, text, &error), &error)) {
        json_t *manifest = as_expressions(&filter.labels);
        struct cursor root = cursor_root(manifest, &error);
        struct selector decoded = decode_label_selector(&root, "");
        HOLDS(cursor_ok(&root));
        check_same_verdicts(&filter.labels, &decoded);
        selector_free(&decoded);
        json_decref(manifest);
    }
    row_filter_free(&filter);
    free(text);
    return 0;
}
