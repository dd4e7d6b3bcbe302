#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void text_reserve(struct text *text, size_t more)
{
    size_t needed = text->length + more + 1;
    if (text->bytes && needed <= text->capacity)
        return;
    text->capacity = MAX_OF(needed, text->capacity * 2 + 32);
    text->bytes = xreallocarray(text->bytes, text->capacity, 1);
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    text_reserve(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int printed = vsnprintf(small, sizeof small, format, arguments);
    size_t length = printed < 0 ? 0 : (size_t)printed;
    if (length < sizeof small) {
        text_append(text, small, length);
    } else {
        text_reserve(text, length);
        vsnprintf(text->bytes + text->length, length + 1, format, again);
        text->length += length;
    }
    va_end(again);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_separate(struct text *text, const char *separator)
{
    if (text->length)
        text_add(text, separator);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

char *text_take(struct text *text)
{
    char *string = xreallocarray(text->bytes, text->length + 1, 1);
    string[text->length] = '\0';
    *text = (struct text){0};
    return string;
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}

/* The length of the UTF-8 sequence at `at`, or 0 if it is malformed. */
static size_t decode_character(const unsigned char *at, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = at[0];
    if (at[0] < 0x80)
        return 1;
    if (at[0] < 0xc0 || at[0] > 0xf4)
        return 0;
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    *code &= 0xffU >> (length + 1);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

/* C0 and C1 controls, and the marks that reorder or break a line. */
static bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

char *text_message(const char *string, size_t limit)
{
    struct text text = {0};
    size_t cut = 0;
    while (*string && text.length <= limit) {
        uint32_t code;
        size_t length = decode_character((const unsigned char *)string, &code);
        if (length && !is_control(code))
            text_append(&text, string, length);
        else
            text_add(&text, *string == '\n' || *string == '\t' ? " " : "?");
        string += length ? length : 1;
        if (text.length + 3 <= limit)
            cut = text.length;
    }
    if (text.length > limit) {
        text.length = cut;
        text_add(&text, "...");
    }
    return text_take(&text);
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    return length >= strlen(suffix) && text_equal(string + length - strlen(suffix), suffix);
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

uint64_t text_hash(uint64_t hash, const char *string)
{
    do
        hash = (hash ^ (unsigned char)*string) * UINT64_C(1099511628211);
    while (*string++);
    return hash;
}
