/* Only plain ASCII strings and small integers are decoded here. Other scalars go to jansson. */
#include "kube/api/quick_json.h"

#include <stdbool.h>
#include <string.h>

#include "kube/api/scan.h"

enum {
    DEEPEST = 100,
    MOST_DIGITS = 18, /* these cannot overflow */
};

struct reader {
    const char *at;
    const char *end;
    unsigned depth;
};

/* The next byte that is not space, or NUL at the end. */
static char peek(struct reader *reader)
{
    for (; reader->at < reader->end; reader->at++)
        if (!is_json_space(*reader->at))
            return *reader->at;
    return '\0';
}

static bool take(struct reader *reader, char wanted)
{
    bool is_next = peek(reader) == wanted;
    reader->at += is_next;
    return is_next;
}

static struct span take_scalar(struct reader *reader)
{
    struct span token =
        span_first_value((struct span){reader->at, (size_t)(reader->end - reader->at)});
    reader->at += token.length;
    return token;
}

/* At a quote: takes the string if it needs no decoding, and gives what is inside it. */
static bool take_plain_string(struct reader *reader, struct span *inside)
{
    const char *start = reader->at + 1;
    const char *at = start;
    while (at < reader->end && (signed char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    if (at == reader->end || *at != '"')
        return false;
    *inside = (struct span){start, (size_t)(at - start)};
    reader->at = at + 1;
    return true;
}

static json_t *read_string(struct reader *reader)
{
    struct span text;
    if (take_plain_string(reader, &text))
        return json_stringn_nocheck(text.start, text.length);
    text = take_scalar(reader);
    return json_loadb(text.start, text.length, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

static bool is_word(struct span token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

static json_t *read_word_or_number(struct reader *reader)
{
    struct span token = take_scalar(reader);
    if (is_word(token, "true") || is_word(token, "false"))
        return json_boolean(*token.start == 't');
    if (is_word(token, "null"))
        return json_null();
    json_int_t number = 0;
    size_t digits = 0;
    for (; digits < MIN_OF(token.length, MOST_DIGITS); digits++) {
        if (token.start[digits] < '0' || token.start[digits] > '9')
            break;
        number = number * 10 + (token.start[digits] - '0');
    }
    if (digits && digits == token.length && (digits == 1 || *token.start != '0'))
        return json_integer(number);
    /* jansson may pass over a NUL that ends a number. */
    if (memchr(token.start, '\0', token.length))
        return NULL;
    return json_loadb(token.start, token.length, JSON_DECODE_ANY, NULL);
}

static json_t *read_value(struct reader *reader);

static bool read_member_value(struct reader *reader, json_t *object, struct span key)
{
    return take(reader, ':') &&
           json_object_setn_new_nocheck(object, key.start, key.length, read_value(reader)) == 0;
}

static bool read_member(struct reader *reader, json_t *object)
{
    struct span key;
    if (peek(reader) != '"')
        return false;
    if (take_plain_string(reader, &key))
        return read_member_value(reader, object, key);
    json_t *decoded = read_string(reader);
    key = (struct span){json_string_value(decoded), json_string_length(decoded)};
    bool ok = decoded && strlen(key.start) == key.length && read_member_value(reader, object, key);
    json_decref(decoded);
    return ok;
}

static bool read_item(struct reader *reader, json_t *array)
{
    return json_array_append_new(array, read_value(reader)) == 0;
}

/* At the opening bracket. Takes the empty container. */
static json_t *fill(struct reader *reader, json_t *container, char closer,
                    bool (*read_one)(struct reader *reader, json_t *container))
{
    reader->at++;
    bool ok = ++reader->depth <= DEEPEST;
    if (ok && !take(reader, closer)) {
        do
            ok = read_one(reader, container);
        while (ok && take(reader, ','));
        ok = ok && take(reader, closer);
    }
    reader->depth--;
    if (ok)
        return container;
    json_decref(container);
    return NULL;
}

static json_t *read_value(struct reader *reader)
{
    switch (peek(reader)) {
    case '{':
        return fill(reader, json_object(), '}', read_member);
    case '[':
        return fill(reader, json_array(), ']', read_item);
    case '"':
        return read_string(reader);
    default:
        return read_word_or_number(reader);
    }
}

json_t *quick_json_read(const char *bytes, size_t length)
{
    if (!length)
        return NULL;
    struct reader reader = {bytes, bytes + length, 0};
    char first = peek(&reader);
    json_t *value = first == '{' || first == '[' ? read_value(&reader) : NULL;
    peek(&reader);
    if (reader.at == reader.end)
        return value;
    json_decref(value);
    return NULL;
}
