/* Kubernetes quantities, exactly. */
#ifndef MUSTER_QUOTA_QUANTITY_H
#define MUSTER_QUOTA_QUANTITY_H

#include "base/error.h"

/*
 * Thousandths of a unit, which is the precision that the API server keeps. With 128 bits the
 * largest quantity times the largest gang cannot overflow, so sums need no checks.
 */
__extension__ typedef __int128 amount_t;

#define AMOUNT_UNIT ((amount_t)1000)

/* Any spelling that Kubernetes takes, rounded up to a thousandth. Negative ones are refused. */
bool quantity_parse(const char *text, amount_t *amount, struct error *error);

struct quantity_text {
    char text[48];
};

/* The shortest usual spelling that parses back to the same amount: "500m", "8", "16Gi". */
struct quantity_text quantity_format(amount_t amount, bool in_bytes);

#endif
