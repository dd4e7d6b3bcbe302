#include "kube/json.h"

#include <string.h>

#include "base/text.h"

json_t *json_read_served(const char *bytes, size_t length, json_error_t *problem)
{
    static const char nul[] = "\\u0000";
    static const char replacement[] = "\\ufffd";
    json_error_t unwanted;
    problem = problem ? problem : &unwanted;
    json_t *parsed = json_loadb(bytes, length, JSON_ALLOW_NUL, problem);
    if (parsed || json_error_code(problem) != json_error_null_byte_in_key)
        return parsed;
    struct text copy = {0};
    for (size_t at = 0; at < length;) {
        size_t left = length - at;
        bool is_nul = left >= sizeof nul - 1 && memcmp(bytes + at, nul, sizeof nul - 1) == 0;
        size_t step = is_nul ? sizeof nul - 1 : bytes[at] == '\\' && left > 1 ? 2 : 1;
        text_append(&copy, is_nul ? replacement : bytes + at, step);
        at += step;
    }
    parsed = json_loadb(text_string(&copy), copy.length, 0, problem);
    text_free(&copy);
    return parsed;
}

json_t *field(const json_t *object, const char *path)
{
    for (;;) {
        size_t length = strcspn(path, ".");
        json_t *value = json_object_getn(object, path, length);
        if (!value || !path[length])
            return json_is_null(value) ? NULL : value;
        object = value;
        path += length + 1;
    }
}

const char *field_text(const json_t *object, const char *path)
{
    const char *text = json_string_value(field(object, path));
    return text && *text ? text : NULL;
}

bool field_is(const json_t *object, const char *path, const char *text)
{
    return text_equal(field_text(object, path), text);
}

bool field_true(const json_t *object, const char *path)
{
    const json_t *value = field(object, path);
    return json_is_true(value);
}

int64_t field_integer(const json_t *object, const char *path, int64_t fallback)
{
    const json_t *value = field(object, path);
    return json_is_integer(value) ? json_integer_value(value) : fallback;
}

instant_t field_instant(const json_t *object, const char *path)
{
    const char *text = field_text(object, path);
    instant_t instant;
    return text && instant_parse(text, &instant) ? instant : 0;
}

const char *object_annotation(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(field(object, "metadata.annotations"), key));
}

const char *object_label(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(field(object, "metadata.labels"), key));
}
