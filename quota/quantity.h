/* Kubernetes quantities, exactly. */
#ifndef MUSTER_QUOTA_QUANTITY_H
#define MUSTER_QUOTA_QUANTITY_H

#include <stdint.h>

#include "base/error.h"

/*
 * Thousandths of a unit, which is the precision that the API server keeps. With 128 bits the
 * largest quantity times the largest gang cannot overflow, so sums need no checks. Its usual
 * alignment would make a quarter of each list of resources padding.
 */
__extension__ typedef __int128 amount_t __attribute__((aligned(8)));

#define AMOUNT_UNIT ((amount_t)1000)

/* The most that a quantity may stand for in Kubernetes: 2^63 - 1 units. */
#define AMOUNT_LARGEST (INT64_MAX * AMOUNT_UNIT)

/*
 * Any spelling that Kubernetes takes, rounded up to a thousandth and capped at AMOUNT_LARGEST.
 * Negative ones, and those without a digit, are refused.
 */
bool quantity_parse(const char *text, amount_t *amount, struct error *error);

struct quantity_text {
    char text[48];
};

/* The shortest usual spelling that parses back to the same amount: "500m", "8", "16Gi". */
struct quantity_text quantity_format(amount_t amount, bool in_bytes);

/* For people: "0.25", or for bytes the nearest tenth of a binary unit, "1.1Gi". */
struct quantity_text quantity_format_rounded(amount_t amount, bool in_bytes);

#endif
