#include "quota/allotment.h"

#define HUNDRED_PERCENT (100 * AMOUNT_UNIT)

bool allotment_parse(const char *resource, const char *text, struct allotment *allotment,
                     struct error *error)
{
    size_t length = strlen(text);
    *allotment = (struct allotment){.resource = resource_named(resource),
                                    .is_percentage = length && text[length - 1] == '%'};
    if (!allotment->is_percentage)
        return quantity_parse(text, &allotment->amount, error);
    char *number = xstrndup(text, length - 1);
    bool valid = strspn(number, "0123456789.") == length - 1 &&
                 quantity_parse(number, &allotment->amount, error) &&
                 allotment->amount <= HUNDRED_PERCENT;
    free(number);
    return valid || FAIL(error, "\"%.40s\" is not a percentage from 0%% to 100%%", text);
}

amount_t amount_scale(const struct resource *resource, amount_t amount, amount_t part,
                      amount_t whole)
{
    /* Only absurd amounts need this, and they lose no digit that matters. */
    const amount_t safe = (amount_t)1 << 126;
    while (part && amount > safe / part) {
        part /= 2;
        whole /= 2;
    }
    amount_t scaled = whole ? amount * part / whole : 0;
    return resource->is_cpu ? scaled : scaled - scaled % AMOUNT_UNIT;
}

struct resources allotments_resolve(const struct allotments *allotments,
                                    const struct resources *capacity)
{
    struct resources amounts = {0};
    ARRAY_EACH (each, allotments) {
        amount_t amount = each->amount;
        if (each->is_percentage)
            amount = amount_scale(each->resource, resources_get(capacity, each->resource),
                                  each->amount, HUNDRED_PERCENT);
        resources_set(&amounts, each->resource, amount);
    }
    return amounts;
}

bool allotments_equal(const struct allotments *a, const struct allotments *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        if (a->items[i].resource != b->items[i].resource ||
            a->items[i].amount != b->items[i].amount ||
            a->items[i].is_percentage != b->items[i].is_percentage)
            return false;
    }
    return a->count == b->count;
}
