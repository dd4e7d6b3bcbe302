#include "queue/cel/token.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/text.h"

static const char *skip_blanks(const char *at)
{
    for (at += strspn(at, " \t\n\r\f"); text_starts_with(at, "//"); at += strspn(at, " \t\n\r\f"))
        at += strcspn(at, "\n");
    return at;
}

static struct token token_of(enum token_kind kind, const char *text, size_t length)
{
    struct token token = {.kind = length > LONGEST_STRING ? TOKEN_BROKEN : kind};
    memcpy(token.text, text, MIN_OF(length, LONGEST_STRING));
    return token;
}

static struct token other_literal(const char *what)
{
    return token_of(TOKEN_OTHER_LITERAL, what, strlen(what));
}

static bool continues_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static struct token read_number(const char **at)
{
    char *end;
    errno = 0;
    struct token token = {.kind = TOKEN_INT};
    token.number = strtoll(*at, &end, text_starts_with(*at, "0x") ? 16 : 10);
    bool is_whole = !errno;
    for (; continues_name(*end) || (*end == '.' && isdigit((unsigned char)end[1])); end++)
        is_whole = false;
    *at = end;
    return is_whole ? token : other_literal("a number that is not an int");
}

/* 0 for an escape that we do not know. */
static char unescaped(char letter)
{
    static const char letters[] = "\\'\"`?nrt";
    const char *found = strchr(letters, letter);
    if (!found)
        return '\0';
    return "\\'\"`?\n\r\t"[found - letters];
}

static struct token read_string(const char **at, bool is_raw)
{
    const char *quote = *at;
    size_t quotes = quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    struct token token = {.kind = TOKEN_STRING};
    size_t length = 0;
    bool is_plain = true;
    for (*at += quotes; strncmp(*at, quote, quotes) != 0; ++*at) {
        bool is_escape = **at == '\\' && !is_raw;
        *at += is_escape;
        char letter = **at;
        if (!letter)
            return (struct token){.kind = TOKEN_BROKEN};
        if (is_escape)
            letter = unescaped(letter);
        is_plain = is_plain && letter && length < LONGEST_STRING;
        if (is_plain)
            token.text[length++] = letter;
    }
    *at += quotes;
    return is_plain ? token : other_literal("a string that is long or has a rare escape");
}

static size_t symbol_length(const char *at)
{
    static const char *const pairs[] = {"&&", "||", "==", "!=", "<=", ">=", ".?", "[?"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (text_starts_with(at, pairs[i]))
            return 2;
    }
    return 1;
}

static bool is_quote(char letter)
{
    return letter == '"' || letter == '\'';
}

struct token token_next(const char **at)
{
    const char *start = *at = skip_blanks(*at);
    if (!*start)
        return (struct token){.kind = TOKEN_END};
    if (isdigit((unsigned char)*start))
        return read_number(at);
    bool is_raw = (*start == 'r' || *start == 'R') && is_quote(start[1]);
    if (is_raw || is_quote(*start)) {
        *at += is_raw;
        return read_string(at, is_raw);
    }
    while (continues_name(**at))
        ++*at;
    if (*at > start)
        return token_of(TOKEN_NAME, start, (size_t)(*at - start));
    *at += symbol_length(start);
    return token_of(TOKEN_SYMBOL, start, (size_t)(*at - start));
}
