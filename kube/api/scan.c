#include "kube/api/scan.h"

#include <jansson.h>
#include <string.h>

enum {
    LARGEST_FRAME_MIB = 32 /* far beyond what etcd stores, even with every character escaped */
};

static const char *skip_separators(const char *at, const char *end)
{
    while (at < end && (is_json_space(*at) || *at == ',' || *at == ':'))
        at++;
    return at;
}

/* The quote that ends a string, or NULL. `inside` is not in the middle of an escape. */
static const char *closing_quote(const char *inside, const char *end)
{
    for (const char *at = inside; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *slashes = at;
        while (slashes > inside && slashes[-1] == '\\')
            slashes--;
        if ((at - slashes) % 2 == 0)
            return at;
    }
    return NULL;
}

static const char *skip_string(const char *at, const char *end)
{
    const char *quote = closing_quote(at + 1, end);
    return quote ? quote + 1 : end;
}

static const char *skip_value(const char *at, const char *end)
{
    size_t depth = 0;
    while (at < end) {
        char byte = *at;
        bool closes = byte == '}' || byte == ']';
        if (!depth && (closes || byte == ',' || is_json_space(byte)))
            break;
        at = byte == '"' ? skip_string(at, end) : at + 1;
        depth += byte == '{' || byte == '[';
        depth -= closes;
        if (!depth && (closes || byte == '"'))
            break;
    }
    return at;
}

struct span span_first_value(struct span text)
{
    const char *end = skip_value(text.start, text.start + text.length);
    return (struct span){text.start, (size_t)(end - text.start)};
}

struct span span_member(struct span object, const char *key)
{
    if (!object.length)
        return (struct span){0};
    const char *end = object.start + object.length;
    const char *at = skip_separators(object.start, end);
    if (at == end || *at++ != '{')
        return (struct span){0};
    size_t key_length = strlen(key);
    while ((at = skip_separators(at, end)) < end && *at == '"') {
        const char *after_key = skip_string(at, end);
        bool wanted =
            (size_t)(after_key - at) == key_length + 2 && memcmp(at + 1, key, key_length) == 0;
        const char *value = skip_separators(after_key, end);
        at = skip_value(value, end);
        if (wanted)
            return (struct span){value, (size_t)(at - value)};
    }
    return (struct span){0};
}

char *span_member_text(struct span object, const char *key)
{
    struct span value = span_member(object, key);
    if (value.length < 2 || *value.start != '"')
        return xstrndup("", 0);
    json_t *decoded = memchr(value.start, '\\', value.length)
                          ? json_loadb(value.start, value.length, JSON_DECODE_ANY, NULL)
                          : NULL;
    char *text = decoded ? xstrndup(json_string_value(decoded), json_string_length(decoded))
                         : xstrndup(value.start + 1, value.length - 2);
    json_decref(decoded);
    return text;
}

struct json_extent span_measure(struct span text)
{
    struct json_extent extent = {.values = 1};
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.start[i];
        bool opens = byte == '{' || byte == '[';
        if (byte == '"')
            i = (size_t)(skip_string(text.start + i, text.start + text.length) - text.start) - 1;
        depth += opens;
        depth -= depth && (byte == '}' || byte == ']');
        extent.values += opens || byte == ',';
        extent.depth = MAX_OF(extent.depth, depth);
    }
    return extent;
}

/* Follows strings and brackets. False for a bracket that closes nothing. */
static bool track(struct framer *framer, char byte)
{
    if (framer->in_string) {
        framer->in_string = framer->escaped || byte != '"';
        framer->escaped = !framer->escaped && byte == '\\';
    } else if (byte == '"') {
        framer->in_string = true;
    } else if (byte == '{' || byte == '[') {
        framer->depth++;
    } else if (byte == '}' || byte == ']') {
        return framer->depth-- > 0;
    }
    return true;
}

/* Takes one byte between frames, which may begin one. */
static bool step_outside(struct framer *framer, char byte)
{
    bool between_frames = !framer->in_string && framer->depth == framer->frame_depth &&
                          (framer->in_array || !framer->frame_depth);
    if (between_frames && byte != ']') {
        framer->in_frame = byte == '{';
        framer->depth += framer->in_frame;
        return framer->in_frame || byte == ',' || is_json_space(byte);
    }
    if (!framer->in_string && (byte == '{' || byte == '['))
        framer->in_array = byte == '[' && framer->depth + 1 == framer->frame_depth;
    text_append(&framer->envelope, &byte, 1);
    return track(framer, byte);
}

static bool end_frame(struct framer *framer, struct span rest, struct error *error)
{
    framer->in_frame = false;
    if (!framer->partial.length)
        return framer->found(rest, framer->context, error);
    text_append(&framer->partial, rest.start, rest.length);
    struct span whole = {framer->partial.bytes, framer->partial.length};
    bool ok = framer->found(whole, framer->context, error);
    text_free(&framer->partial);
    return ok;
}

bool framer_feed(struct framer *framer, const char *bytes, size_t length, struct error *error)
{
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        if (!framer->in_frame) {
            if (!step_outside(framer, bytes[i]))
                return FAIL(error, "the reply is not the JSON that was expected");
            start = i;
            continue;
        }
        const char *quote = bytes[i] == '"' && !framer->in_string
                                ? closing_quote(bytes + i + 1, bytes + length)
                                : NULL;
        if (quote)
            i = (size_t)(quote - bytes);
        else
            track(framer, bytes[i]);
        if (framer->depth == framer->frame_depth &&
            !end_frame(framer, (struct span){bytes + start, i + 1 - start}, error))
            return false;
    }
    if (framer->in_frame)
        text_append(&framer->partial, bytes + start, length - start);
    return framer->partial.length + framer->envelope.length <= (size_t)LARGEST_FRAME_MIB << 20 ||
           FAIL(error, "an object in the reply is larger than %d MiB", LARGEST_FRAME_MIB);
}

void framer_reset(struct framer *framer)
{
    text_free(&framer->envelope);
    text_free(&framer->partial);
    *framer = (struct framer){
        .frame_depth = framer->frame_depth, .found = framer->found, .context = framer->context};
}
