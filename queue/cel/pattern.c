/* Each piece of the pattern turns the set of places reached in the text into the next such set. */
#include "queue/cel/pattern.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"
#include "queue/cel/token.h"

/* A bit for each place in the text, or for each ASCII character. */
__extension__ typedef unsigned __int128 bits_t;

#define BIT(index) ((bits_t)1 << (index))

struct run {
    const char *at;                        /* in the pattern */
    unsigned char letters[LONGEST_STRING]; /* the first byte of each of the text's characters */
    size_t length;
    bool ignores_case;
    bool is_known;
};

static bits_t range(char first, char last)
{
    bits_t set = 0;
    for (int letter = (unsigned char)first; letter <= (unsigned char)last && letter < 128; letter++)
        set |= BIT(letter);
    return set;
}

static char take(struct run *run)
{
    char letter = *run->at;
    run->is_known &= letter && isascii((unsigned char)letter);
    run->at += letter != '\0';
    return letter;
}

static bool accept(struct run *run, const char *word)
{
    bool found = text_starts_with(run->at, word);
    run->at += found ? strlen(word) : 0;
    return found;
}

static bits_t read_letter(struct run *run)
{
    if (accept(run, "\\d"))
        return range('0', '9');
    if (accept(run, "\\w"))
        return range('0', '9') | range('a', 'z') | range('A', 'Z') | BIT('_');
    if (accept(run, "\\s"))
        return BIT(' ') | BIT('\t') | BIT('\n') | BIT('\f') | BIT('\r');
    if (accept(run, "\\"))
        run->is_known &= ispunct((unsigned char)*run->at) != 0;
    char letter = take(run);
    return range(letter, letter);
}

static bits_t read_class(struct run *run)
{
    bits_t set = 0;
    do {
        char first = *run->at;
        run->is_known &= first != '[' && first != ']';
        set |= read_letter(run);
        if (run->at[0] == '-' && run->at[1] != ']' && take(run)) {
            char last = take(run);
            run->is_known &= first != '\\' && last != '\\' && first <= last;
            set |= range(first, last);
        }
    } while (run->is_known && !accept(run, "]"));
    return set;
}

/* The places at which the text has a character that the next piece takes. */
static bits_t read_places(struct run *run)
{
    bool is_any = accept(run, ".");
    bool is_negated = is_any || accept(run, "[^");
    bits_t set = BIT('\n');
    if (!is_any) {
        run->is_known &= is_negated || !strchr("*+?{", *run->at);
        set = is_negated || accept(run, "[") ? read_class(run) : read_letter(run);
    }
    bits_t places = 0;
    for (size_t i = 0; i < run->length; i++) {
        int letter = run->letters[i];
        bits_t forms = isascii(letter) ? BIT(letter) : 0;
        if (forms && run->ignores_case)
            forms = BIT(tolower(letter)) | BIT(toupper(letter));
        places |= ((set & forms) != 0) != is_negated ? BIT(i) : 0;
    }
    return places;
}

static bits_t follow_branches(struct run *run, bits_t from);

static bits_t follow_piece(struct run *run, bits_t from)
{
    if (accept(run, "^"))
        return from & BIT(0);
    if (accept(run, "$"))
        return from & BIT(run->length);
    if (accept(run, "(?:") || accept(run, "(")) {
        bits_t after = follow_branches(run, from);
        run->is_known &= accept(run, ")");
        return accept(run, "?") ? from | after : after;
    }
    bits_t places = read_places(run);
    bits_t once = (from & places) << 1;
    bits_t often = once;
    for (bits_t more = once; more; more = (more & places) << 1)
        often |= more;
    if (accept(run, "*"))
        return from | often;
    if (accept(run, "+"))
        return often;
    return accept(run, "?") ? from | once : once;
}

static bits_t follow_branches(struct run *run, bits_t from)
{
    bits_t reached = 0;
    do {
        bits_t now = from;
        while (run->is_known && !strchr("|)", *run->at))
            now = follow_piece(run, now);
        reached |= now;
    } while (accept(run, "|"));
    return reached;
}

static bool search(struct run *run, const char *pattern, const char *text)
{
    *run = (struct run){.at = pattern, .is_known = true};
    bits_t anywhere = BIT(0);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if ((*at & 0xc0) != 0x80)
            run->letters[run->length++] = *at;
        anywhere |= BIT(run->length);
    }
    run->ignores_case = accept(run, "(?i)");
    return follow_branches(run, anywhere) != 0;
}

bool pattern_is_known(const char *pattern)
{
    struct run run;
    search(&run, pattern, "");
    return run.is_known && !*run.at;
}

bool pattern_finds(const char *pattern, const char *text)
{
    struct run run;
    return search(&run, pattern, text);
}
