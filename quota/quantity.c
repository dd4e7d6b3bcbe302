/* No floating point, and no limit on the number of digits: they are read where they stand. */
#include "quota/quantity.h"

#include <stdio.h>
#include <string.h>

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

static const struct suffix {
    const char *text;
    int power_of_ten;
    int power_of_two;
} suffixes[] = {
    {"", 0, 0},    {"Ki", 0, 10}, {"Mi", 0, 20}, {"Gi", 0, 30}, {"Ti", 0, 40}, {"Pi", 0, 50},
    {"Ei", 0, 60}, {"k", 3, 0},   {"M", 6, 0},   {"G", 9, 0},   {"T", 12, 0},  {"P", 15, 0},
    {"E", 18, 0},  {"m", -3, 0},  {"u", -6, 0},  {"n", -9, 0},
};

/* whole.fraction, times the two powers. */
struct spelled_number {
    const char *whole;
    const char *fraction;
    int64_t whole_length;
    int64_t fraction_length;
    int64_t power_of_ten;
    int power_of_two;
};

static bool read_suffix(const char *text, size_t length, struct spelled_number *number)
{
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (strlen(suffixes[i].text) == length && memcmp(suffixes[i].text, text, length) == 0) {
            number->power_of_ten = suffixes[i].power_of_ten;
            number->power_of_two = suffixes[i].power_of_two;
            return true;
        }
    }
    if (length < 2 || (*text != 'e' && *text != 'E'))
        return false;
    char *end;
    long long exponent = strtoll(text + 1, &end, 10);
    number->power_of_ten = MAX_OF(INT32_MIN, MIN_OF(exponent, INT32_MAX));
    return end == text + length;
}

static bool read_number(const char *at, struct spelled_number *number)
{
    number->whole = at;
    number->whole_length = (int64_t)strspn(at, DIGITS);
    at += number->whole_length;
    number->fraction = *at == '.' ? ++at : at;
    number->fraction_length = (int64_t)strspn(at, DIGITS);
    at += number->fraction_length;
    size_t length = strcspn(at, SPACES);
    const char *rest = at + length;
    return number->whole_length + number->fraction_length > 0 && !rest[strspn(rest, SPACES)] &&
           read_suffix(at, length, number);
}

/* Counting from the first digit, without the point. Zeros follow the last. */
static int digit_at(const struct spelled_number *number, int64_t index)
{
    if (index < number->whole_length)
        return number->whole[index] - '0';
    index -= number->whole_length;
    return index < number->fraction_length ? number->fraction[index] - '0' : 0;
}

static amount_t thousandths(const struct spelled_number *number)
{
    enum {
        DIGITS_OF_LARGEST = 22
    };
    int64_t length = number->whole_length + number->fraction_length;
    int64_t point = number->whole_length + number->power_of_ten + 3;
    point = MAX_OF(0, MIN_OF(point, length + DIGITS_OF_LARGEST));
    amount_t factor = (amount_t)1 << number->power_of_two;

    amount_t whole = 0;
    for (int64_t i = 0; i < point; i++) {
        whole = whole * 10 + digit_at(number, i);
        if (whole > AMOUNT_LARGEST >> number->power_of_two)
            return AMOUNT_LARGEST;
    }

    /* Long multiplication of what lies behind the point, rounding up at each place. */
    amount_t carry = 0;
    for (int64_t i = length - 1; i >= point; i--)
        carry = (digit_at(number, i) * factor + carry + 9) / 10;
    return MIN_OF(whole * factor + carry, AMOUNT_LARGEST);
}

bool quantity_parse(const char *text, amount_t *amount, struct error *error)
{
    const char *at = text + strspn(text, SPACES);
    bool negative = *at == '-';
    struct spelled_number number = {0};
    if (!read_number(at + (negative || *at == '+'), &number))
        return FAIL(error, "\"%.40s\" is not a quantity; write one like 8, 500m or 16Gi", text);
    amount_t magnitude = thousandths(&number);
    if (negative && magnitude)
        return FAIL(error, "\"%.40s\" is negative", text);
    *amount = magnitude;
    return true;
}

/* printf has no conversion for 128 bits. Zeros at the end of the decimals are dropped. */
static struct quantity_text spell(amount_t number, int decimals, const char *suffix)
{
    char digits[44] = {0};
    char *at = digits + sizeof digits - 1;
    amount_t rest = number < 0 ? -number : number;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
        if (place > 0 && place == decimals)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    struct quantity_text result;
    snprintf(result.text, sizeof result.text, "%s%s%.2s", number < 0 ? "-" : "", at, suffix);
    return result;
}

/* For a suffix that is no smaller than "m". */
static amount_t suffix_worth(const struct suffix *suffix)
{
    amount_t worth = (amount_t)1 << suffix->power_of_two;
    for (int power = -3; power < suffix->power_of_ten; power++)
        worth *= 10;
    return worth;
}

struct quantity_text quantity_format(amount_t amount, bool in_bytes)
{
    if (amount % AMOUNT_UNIT)
        return spell(amount, 0, "m");
    struct quantity_text shortest = spell(amount / AMOUNT_UNIT, 0, "");
    for (size_t i = 0; in_bytes && i < COUNT_OF(suffixes); i++) {
        const struct suffix *suffix = &suffixes[i];
        if (suffix->power_of_ten < 0 || amount % suffix_worth(suffix))
            continue;
        struct quantity_text other = spell(amount / suffix_worth(suffix), 0, suffix->text);
        if (strlen(other.text) < strlen(shortest.text))
            shortest = other;
    }
    return shortest;
}

struct quantity_text quantity_format_rounded(amount_t amount, bool in_bytes)
{
    if (!in_bytes)
        return spell(amount, 3, "");
    amount_t magnitude = amount < 0 ? -amount : amount;
    const struct suffix *unit = suffixes;
    while (unit[1].power_of_two && magnitude >= suffix_worth(&unit[1]))
        unit++;
    amount_t tenth = suffix_worth(unit) / 10;
    amount_t tenths = (magnitude + tenth / 2) / tenth;
    return spell(amount < 0 ? -tenths : tenths, 1, unit->text);
}
