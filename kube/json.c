#include "kube/json.h"

#include <string.h>

#include "base/text.h"
#include "kube/api/quick_json.h"

json_t *json_read_served(const char *bytes, size_t length, json_error_t *problem)
{
    static const char nul[] = "\\u0000";
    static const char replacement[] = "\\ufffd";
    json_error_t unwanted;
    problem = problem ? problem : &unwanted;
    json_t *parsed = quick_json_read(bytes, length);
    if (!parsed)
        parsed = json_loadb(bytes, length, JSON_ALLOW_NUL, problem);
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

json_t *list_find(const json_t *list, const char *path, const char *text)
{
    for (size_t i = 0; text && i < json_array_size(list); i++) {
        if (field_is(json_array_get(list, i), path, text))
            return json_array_get(list, i);
    }
    return NULL;
}

bool list_contains(const json_t *list, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (json_equal(json_array_get(list, i), value))
            return true;
    }
    return false;
}

const char *object_annotation(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(field(object, "metadata.annotations"), key));
}

const char *object_label(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(field(object, "metadata.labels"), key));
}

const json_t *object_controller(const json_t *object)
{
    const json_t *owners = field(object, "metadata.ownerReferences");
    for (size_t i = 0; i < json_array_size(owners); i++) {
        if (field_true(json_array_get(owners, i), "controller"))
            return json_array_get(owners, i);
    }
    return NULL;
}

void field_set(json_t *object, const char *path, json_t *value)
{
    for (const char *dot; (dot = strchr(path, '.')); path = dot + 1) {
        size_t length = (size_t)(dot - path);
        if (!json_is_object(json_object_getn(object, path, length)))
            json_object_setn_new(object, path, length, json_object());
        object = json_object_getn(object, path, length);
    }
    json_object_set_new(object, path, value);
}

void object_annotate(json_t *object, const char *key, const char *value)
{
    if (value)
        json_object_set_new(pointer_make(object, "/metadata/annotations"), key, json_string(value));
    else
        json_object_del(field(object, "metadata.annotations"), key);
}

/* Moves past the pointer's first step, and returns it unescaped. */
static char *take_step(const char **pointer)
{
    struct text step = {0};
    const char *at = *pointer + 1;
    for (; *at && *at != '/'; at++) {
        if (at[0] == '~' && (at[1] == '0' || at[1] == '1'))
            text_add(&step, *++at == '0' ? "~" : "/");
        else
            text_append(&step, at, 1);
    }
    *pointer = at;
    return text_take(&step);
}

static json_t *follow_step(const json_t *parent, const char *step)
{
    bool is_index = *step && !step[strspn(step, "0123456789")];
    json_t *value = json_is_array(parent) && is_index
                        ? json_array_get(parent, strtoul(step, NULL, 10))
                        : json_object_get(parent, step);
    return json_is_null(value) ? NULL : value;
}

json_t *pointer_find(const json_t *root, const char *pointer)
{
    json_t *value = (json_t *)root; /* as jansson's own getters do */
    while (value && *pointer == '/') {
        char *step = take_step(&pointer);
        value = follow_step(value, step);
        free(step);
    }
    return value;
}

json_t *pointer_make(json_t *root, const char *pointer)
{
    json_t *value = root;
    while (value && *pointer == '/') {
        char *step = take_step(&pointer);
        if (json_is_object(value) && !follow_step(value, step))
            json_object_set_new(value, step, json_object());
        value = follow_step(value, step);
        free(step);
    }
    return json_is_object(value) ? value : NULL;
}

char *pointer_extend(const char *pointer, const char *key)
{
    struct text extended = {0};
    text_printf(&extended, "%s/", pointer);
    for (; *key; key++) {
        if (*key == '~' || *key == '/')
            text_add(&extended, *key == '~' ? "~0" : "~1");
        else
            text_append(&extended, key, 1);
    }
    return text_take(&extended);
}
