/* A quantity is near what floating point makes of it, and every spelling of it reads back. */
#include <math.h>

#include "quota/quantity.h"
#include "tests/fuzz/fuzz.h"

static void check_spellings(amount_t amount, bool in_bytes)
{
    amount_t again = -1;
    struct error error;
    HOLDS(quantity_parse(quantity_format(amount, in_bytes).text, &again, &error));
    HOLDS(again == amount);
    HOLDS(quantity_parse(quantity_format_rounded(amount, in_bytes).text, &again, &error));
    HOLDS(in_bytes || again == amount);
}

static void check_worth(const char *text, amount_t amount)
{
    char *suffix;
    long double number = strtold(text, &suffix);
    HOLDS(amount > 0 || number == 0);
    if (*suffix)
        return;
    long double expected = fminl(number * 1000, (long double)AMOUNT_LARGEST);
    HOLDS(fabsl((long double)amount - expected) <= 1 + expected * 1e-15L);
}

int fuzz_one(const char *bytes, size_t length)
{
    char *text = xstrndup(bytes, length);
    amount_t amount;
    struct error error = {""};
    if (fuzz_explained(quantity_parse(text, &amount, &error), &error)) {
        HOLDS(amount >= 0 && amount <= AMOUNT_LARGEST);
        check_worth(text, amount);
        check_spellings(amount, false);
        check_spellings(amount, true);
    }
    free(text);
    return 0;
}
