/* A number from the environment, by which a person steers a long test. */
#ifndef MUSTER_TESTS_UNIT_SETTING_H
#define MUSTER_TESTS_UNIT_SETTING_H

#include "tests/unit/unit.h"

static inline uint64_t setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    if (!text)
        return fallback;
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (end == text || *end)
        fail_now("%s must be a whole number", name);
    return value;
}

#endif
