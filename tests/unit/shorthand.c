#include "tests/unit/shorthand.h"

#include <inttypes.h>

#include "tests/unit/unit.h"

struct resources shorthand_resources(const char *text)
{
    struct resources resources = {0};
    char *copy = xstrdup(text ? text : "");
    char *rest;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&word, "=");
        amount_t amount;
        struct error error;
        require(word && quantity_parse(word, &amount, &error));
        resources_set(&resources, resource_named(name), amount);
    }
    free(copy);
    return resources;
}

static enum container_kind container_kind_named(const char *name)
{
    if (text_equal(name, "app"))
        return CONTAINER_APP;
    if (text_equal(name, "init"))
        return CONTAINER_INIT;
    assert_string_equal(name, "sidecar");
    return CONTAINER_SIDECAR;
}

struct pod_resources shorthand_pod(const char *text)
{
    struct pod_resources pod = {0};
    char *copy = xstrdup(text);
    char *rest;
    for (char *part = strtok_r(copy, ";", &rest); part; part = strtok_r(NULL, ";", &rest)) {
        part += strspn(part, " ");
        const char *kind = strsep(&part, " ");
        struct requests_and_limits amounts = {.requests = shorthand_resources(strsep(&part, "|"))};
        amounts.limits = shorthand_resources(part);
        if (text_equal(kind, "pod"))
            pod.pod_level = amounts;
        else if (text_equal(kind, "overhead"))
            pod.overhead = amounts.requests;
        else
            ARRAY_PUSH(&pod.containers, {container_kind_named(kind), amounts});
    }
    free(copy);
    return pod;
}

void expect_text(const char *row, const char *actual, const char *expected)
{
    if (!text_equal(actual, expected))
        fail_now("%s: \"%s\", not \"%s\"", row, actual ? actual : "(null)",
                 expected ? expected : "(null)");
}

void expect_number(const char *row, int64_t actual, int64_t expected)
{
    if (actual != expected)
        fail_now("%s: %" PRId64 ", not %" PRId64, row, actual, expected);
}

void expect_resources(const char *row, const struct resources *actual, const char *expected)
{
    struct text text = {0};
    ARRAY_EACH (entry, actual) {
        text_separate(&text, " ");
        text_printf(&text, "%s=%s", entry->resource->name,
                    quantity_format(entry->amount, entry->resource->in_bytes).text);
    }
    expect_text(row, text_string(&text), expected);
    text_free(&text);
}

void expect_total(const char *row, struct resources actual, const char *expected)
{
    expect_resources(row, &actual, expected);
    resources_free(&actual);
}
