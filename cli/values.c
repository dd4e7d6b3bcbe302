#include "cli/values.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool value_looks_numeric(const char *text)
{
    return !text[strspn(text, DIGITS ".,+-eE")];
}

bool value_may_be_grouped(const char *text, char mark)
{
    size_t leading = strspn(text, DIGITS);
    return leading >= 1 && leading <= 3 && text[0] != '0' && text[leading] == mark &&
           strspn(text + leading + 1, DIGITS) == 3 && !text[leading + 4];
}

bool value_number(const char *text, double *number, struct error *error)
{
    char plain[64];
    bool fits = snprintf(plain, sizeof plain, "%s", text) < (int)sizeof plain;
    char *comma = strchr(plain, ',');
    if (comma)
        *comma = '.';
    char *end;
    *number = strtod(plain, &end);
    if (fits && value_looks_numeric(text) && end > plain && !*end &&
        !value_may_be_grouped(text, ','))
        return true;
    return FAIL(error, "\"%.40s\" is not a plain number; write one like 1500, with no %s", text,
                strpbrk(text, ",.' ") ? "thousands separator" : "unit");
}

bool value_whole(const char *text, int64_t least, int64_t most, int64_t *whole, struct error *error)
{
    double number;
    if (!value_number(text, &number, error))
        return false;
    if (number != floor(number) || number < (double)least || number > (double)most)
        return FAIL(error, "\"%.40s\" is not a whole number from %lld to %lld", text,
                    (long long)least, (long long)most);
    *whole = (int64_t)number;
    return true;
}
