/* Short ways to write, and to compare, the values that tables of cases hold. */
#ifndef MUSTER_TESTS_UNIT_SHORTHAND_H
#define MUSTER_TESTS_UNIT_SHORTHAND_H

#include "quota/pod_resources.h"

/* From "cpu=500m memory=1Gi". NULL is empty. */
struct resources shorthand_resources(const char *text);

/*
 * From parts such as "init cpu=1; sidecar cpu=1; app cpu=2 | cpu=4; pod cpu=6; overhead cpu=250m",
 * with the limits after the bar.
 */
struct pod_resources shorthand_pod(const char *text);

/* Fail the test, naming the row. Resources are written as above, in order; text may be NULL. */
void expect_resources(const char *row, const struct resources *actual, const char *expected);
void expect_text(const char *row, const char *actual, const char *expected);
void expect_number(const char *row, int64_t actual, int64_t expected);

/* The same for resources that it then frees. */
void expect_total(const char *row, struct resources actual, const char *expected);

#endif
