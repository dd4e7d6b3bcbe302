#include "queue/cel/version.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define DIGITS "0123456789"
#define IDENTIFIER DIGITS "-abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum {
    MOST_DIGITS = 18
};

static bool has_leading_zero(const char *at, size_t length)
{
    return length > 1 && *at == '0' && strspn(at, DIGITS) >= length;
}

/* Passes over the sign and its dotted list, if it is there. NULL if the list is malformed. */
static const char *skip_identifiers(const char *at, char sign)
{
    for (char lead = sign; at && *at == lead; lead = '.') {
        size_t length = strspn(++at, IDENTIFIER);
        at = length && !(sign == '-' && has_leading_zero(at, length)) ? at + length : NULL;
    }
    return at;
}

bool version_parse(const char *text, struct version *version)
{
    for (size_t i = 0; i < COUNT_OF(version->parts); i++) {
        if (i && *text++ != '.')
            return false;
        size_t length = strspn(text, DIGITS);
        if (!length || length > MOST_DIGITS || has_leading_zero(text, length))
            return false;
        version->parts[i] = strtoll(text, NULL, 10);
        text += length;
    }
    version->rest = text;
    text = skip_identifiers(skip_identifiers(text, '-'), '+');
    return text && !*text;
}

static int sign_of(int64_t difference)
{
    return (difference > 0) - (difference < 0);
}

/* Numbers go by their worth, and before words. */
static int compare_identifiers(const char *a, const char *b)
{
    size_t a_length = strspn(a, IDENTIFIER);
    size_t b_length = strspn(b, IDENTIFIER);
    bool a_is_word = strspn(a, DIGITS) < a_length;
    bool b_is_word = strspn(b, DIGITS) < b_length;
    int by_length = sign_of((int64_t)a_length - (int64_t)b_length);
    if (a_is_word != b_is_word)
        return a_is_word - b_is_word;
    int by_letters = sign_of(strncmp(a, b, MIN_OF(a_length, b_length)));
    return by_length && (!a_is_word || !by_letters) ? by_length : by_letters;
}

static int compare_prereleases(const char *a, const char *b)
{
    if (*a != '-' || *b != '-')
        return (*b == '-') - (*a == '-');
    do {
        int order = compare_identifiers(++a, ++b);
        if (order)
            return order;
        a += strspn(a, IDENTIFIER);
        b += strspn(b, IDENTIFIER);
    } while (*a == '.' && *b == '.');
    return (*a == '.') - (*b == '.');
}

int version_compare(const struct version *a, const struct version *b)
{
    for (size_t i = 0; i < COUNT_OF(a->parts); i++) {
        if (a->parts[i] != b->parts[i])
            return sign_of(a->parts[i] - b->parts[i]);
    }
    return compare_prereleases(a->rest, b->rest);
}
