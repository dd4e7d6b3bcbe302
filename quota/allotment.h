/* Guarantees and limits: amounts, or percentages that follow the size of the cluster. */
#ifndef MUSTER_QUOTA_ALLOTMENT_H
#define MUSTER_QUOTA_ALLOTMENT_H

#include "quota/resources.h"

struct allotment {
    amount_t amount; /* for a percentage, 25% is 25 * AMOUNT_UNIT */
    const struct resource *resource;
    bool is_percentage;
};

struct allotments {
    ARRAY_FIELDS(struct allotment);
};

/* A quantity, or "25%" up to "100%". */
bool allotment_parse(const char *resource, const char *text, struct allotment *allotment,
                     struct error *error);

/* Percentages are rounded down, to whole units for anything but CPU. The caller frees it. */
struct resources allotments_resolve(const struct allotments *allotments,
                                    const struct resources *capacity);

/* amount * part / whole, rounded down in the same way. */
amount_t amount_scale(const struct resource *resource, amount_t amount, amount_t part,
                      amount_t whole);

bool allotments_equal(const struct allotments *a, const struct allotments *b);

#endif
