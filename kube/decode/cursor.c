#include "kube/decode/cursor.h"

#include <inttypes.h>
#include <string.h>

#include "base/spelling.h"

static json_t *unless_null(const json_t *value)
{
    /* jansson's iterators take no const, though they change nothing. */
    return json_is_null(value) ? NULL : (json_t *)value;
}

struct cursor cursor_root(const json_t *object, struct error *error)
{
    error->text[0] = '\0';
    return (struct cursor){.value = unless_null(object), .error = error};
}

bool cursor_ok(const struct cursor *cursor)
{
    return cursor->error->text[0] == '\0';
}

static void add_path(struct text *path, const struct cursor *cursor)
{
    if (!cursor->parent)
        return;
    add_path(path, cursor->parent);
    if (cursor->key) {
        text_separate(path, ".");
        text_printf(path, "%.100s", cursor->key);
    } else {
        text_printf(path, "[%zu]", cursor->index);
    }
}

void cursor_complain(const struct cursor *cursor, const char *format, ...)
{
    if (!cursor_ok(cursor))
        return;
    struct text text = {0};
    add_path(&text, cursor);
    text_separate(&text, ": ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    error_format(cursor->error, "%s", text_string(&text));
    text_free(&text);
}

static bool holds(const struct cursor *cursor, json_type type, const char *description)
{
    if (cursor->value && json_typeof(cursor->value) != type)
        cursor_complain(cursor, "must be %s", description);
    return cursor->value && json_typeof(cursor->value) == type;
}

/* For a step on the way that cannot have fields; `length` bytes of the path lead to it. */
static void complain_of_step(const struct cursor *cursor, const char *path, size_t length)
{
    char *key = xstrndup(path, length);
    struct cursor step = {.parent = cursor, .key = key, .error = cursor->error};
    cursor_complain(&step, "must be a map");
    free(key);
}

struct cursor cursor_at(const struct cursor *cursor, const char *path)
{
    if (!*path)
        return *cursor;
    struct cursor found = {.parent = cursor, .key = path, .error = cursor->error};
    json_t *value = holds(cursor, JSON_OBJECT, "a map") ? cursor->value : NULL;
    for (const char *at = path; value; at++) {
        size_t length = strcspn(at, ".");
        value = unless_null(json_object_getn(value, at, length));
        at += length;
        if (!*at) {
            found.value = value;
            break;
        }
        if (value && !json_is_object(value))
            complain_of_step(cursor, path, (size_t)(at - path));
    }
    return found;
}

bool cursor_next_item(const struct cursor *list, struct cursor *item)
{
    size_t index = item->parent ? item->index + 1 : 0;
    if (!holds(list, JSON_ARRAY, "a list") || index >= json_array_size(list->value))
        return false;
    *item = (struct cursor){.value = unless_null(json_array_get(list->value, index)),
                            .parent = list,
                            .index = index,
                            .error = list->error};
    return true;
}

bool cursor_next_member(const struct cursor *map, struct cursor *member)
{
    if (!holds(map, JSON_OBJECT, "a map"))
        return false;
    const char *key = json_object_iter_key(
        member->key ? json_object_iter_next(map->value, json_object_key_to_iter(member->key))
                    : json_object_iter(map->value));
    if (!key)
        return false;
    *member =
        (struct cursor){.value = unless_null(json_object_iter_value(json_object_key_to_iter(key))),
                        .parent = map,
                        .key = key,
                        .error = map->error};
    return true;
}

const char *cursor_text(const struct cursor *cursor, const char *path, const char *fallback)
{
    struct cursor at = cursor_at(cursor, path);
    const char *text = holds(&at, JSON_STRING, "a string") ? json_string_value(at.value) : "";
    return *text ? text : fallback;
}

bool cursor_flag(const struct cursor *cursor, const char *path)
{
    struct cursor at = cursor_at(cursor, path);
    return !json_is_false(at.value) && holds(&at, JSON_TRUE, "true or false");
}

int64_t cursor_integer(const struct cursor *cursor, const char *path, int64_t least, int64_t most,
                       int64_t fallback)
{
    struct cursor at = cursor_at(cursor, path);
    if (!holds(&at, JSON_INTEGER, "a whole number"))
        return fallback;
    int64_t number = json_integer_value(at.value);
    if (number >= least && number <= most)
        return number;
    cursor_complain(&at, "must be from %" PRId64 " to %" PRId64, least, most);
    return fallback;
}

size_t cursor_choice(const struct cursor *cursor, const char *path, const char *const *names,
                     size_t count)
{
    struct cursor at = cursor_at(cursor, path);
    const char *text = cursor_text(&at, "", "");
    for (size_t i = 0; i < count; i++) {
        if (text_equal(names[i], text))
            return i;
    }
    struct text valid = {0};
    for (size_t i = 0; i < count; i++) {
        if (*names[i]) {
            text_separate(&valid, ", ");
            text_add(&valid, names[i]);
        }
    }
    cursor_complain(&at, "\"%.40s\" is not one of %s", text, text_string(&valid));
    text_free(&valid);
    return 0;
}

size_t cursor_optional_choice(const struct cursor *cursor, const char *path,
                              const char *const *names, size_t count)
{
    return cursor_text(cursor, path, NULL) ? cursor_choice(cursor, path, names, count) : 0;
}

duration_t cursor_duration(const struct cursor *cursor, const char *path, duration_t fallback,
                           const char *examples)
{
    struct cursor at = cursor_at(cursor, path);
    const char *text = cursor_text(&at, "", NULL);
    duration_t duration = fallback;
    struct error ignored;
    if (!text || (duration_parse(text, &duration, &ignored) && duration > 0))
        return duration;
    cursor_complain(&at, "must be a duration above zero, such as %s", examples);
    return fallback;
}

void cursor_check_keys(const struct cursor *map, const char *const *known, size_t count,
                       const char *complaint)
{
    for (struct cursor member = {0}; cursor_next_member(map, &member);) {
        struct spelling spelling = {.typed = member.key};
        size_t i = 0;
        for (; i < count && !text_equal(known[i], member.key); i++)
            spelling_offer(&spelling, known[i]);
        if (i == count && spelling.nearest)
            cursor_complain(&member, "%s. Did you mean %s?", complaint, spelling.nearest);
        else if (i == count)
            cursor_complain(&member, "%s", complaint);
    }
}
