/* Semantic versions, as semver.org 2.0.0 orders them. */
#ifndef MUSTER_QUEUE_CEL_VERSION_H
#define MUSTER_QUEUE_CEL_VERSION_H

#include <stdbool.h>
#include <stdint.h>

struct version {
    int64_t parts[3];
    const char *rest; /* in the text: from its "-" or "+" on, or "" */
};

bool version_parse(const char *text, struct version *version);

/* -1, 0 or 1. */
int version_compare(const struct version *a, const struct version *b);

#endif
