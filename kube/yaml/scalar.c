#include "kube/yaml/scalar.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/text.h"

#define DIGITS "0123456789"

/* `words` is separated by single spaces. */
static bool is_one_of(const char *text, const char *words)
{
    size_t wanted = strlen(text);
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == wanted && memcmp(words, text, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

static const char *after_sign(const char *text)
{
    return text + (*text == '+' || *text == '-');
}

static json_t *parse_integer(const char *text)
{
    static const struct {
        const char *letters;
        const char *digits;
        int base;
    } prefixes[] = {{"xX", DIGITS "abcdefABCDEF", 16}, {"oO", "01234567", 8}, {"bB", "01", 2}};
    const char *digits = after_sign(text);
    int base = *digits == '0' ? 8 : 10;
    const char *allowed = base == 8 ? "01234567" : DIGITS;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (digits[0] == '0' && digits[1] && strchr(prefixes[i].letters, digits[1])) {
            base = prefixes[i].base;
            allowed = prefixes[i].digits;
            digits += 2;
            break;
        }
    }
    if (!*digits || digits[strspn(digits, allowed)])
        return NULL;
    errno = 0;
    unsigned long long magnitude = strtoull(digits, NULL, base);
    bool negative = *text == '-';
    if (errno || magnitude > (unsigned long long)INT64_MAX + negative)
        return NULL;
    return json_integer((json_int_t)(negative ? 0 - magnitude : magnitude));
}

/* kubectl sends 2.0 as 2, so that is what the API server would store. */
static json_t *parse_real(const char *text)
{
    if (text[strspn(text, DIGITS "+-.eE")])
        return NULL;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        return NULL;
    bool whole = value == floor(value) && fabs(value) < 0x1p63;
    return whole ? json_integer((json_int_t)value) : json_real(value);
}

static json_t *parse_number(const char *text)
{
    if (!strchr(DIGITS "+-.", *text) || text_starts_with(text, "._"))
        return NULL;
    struct text bare = {0};
    for (; *text; text++) {
        if (*text != '_')
            text_append(&bare, text, 1);
    }
    json_t *number = parse_integer(text_string(&bare));
    if (!number)
        number = parse_real(text_string(&bare));
    text_free(&bare);
    return number;
}

json_t *yaml_plain_scalar(const char *text, struct error *error)
{
    if (!*text || is_one_of(text, "~ null Null NULL"))
        return json_null();
    if (is_one_of(text, "true True TRUE y Y yes Yes YES on On ON"))
        return json_true();
    if (is_one_of(text, "false False FALSE n N no No NO off Off OFF"))
        return json_false();
    if (is_one_of(after_sign(text), ".inf .Inf .INF") || is_one_of(text, ".nan .NaN .NAN")) {
        error_format(error, "%s is not a number that Kubernetes accepts; quote it", text);
        return NULL;
    }
    json_t *number = parse_number(text);
    return number ? number : json_string_nocheck(text);
}
