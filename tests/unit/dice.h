/* Seeded random numbers that are the same on every machine. */
#ifndef MUSTER_TESTS_UNIT_DICE_H
#define MUSTER_TESTS_UNIT_DICE_H

#include <stdint.h>

/* From 0 to sides - 1. Start `dice` at the seed. */
static inline uint32_t dice_roll(uint64_t *dice, uint64_t sides)
{
    *dice = *dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*dice >> 33) % sides);
}

#endif
