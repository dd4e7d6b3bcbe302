/* Fixed before the scoring was tuned. Figures for another mix cannot be compared with these. */
#include "tests/bench/placement/mix.h"

#include "tests/unit/dice.h"

static const struct kind {
    uint32_t percent;
    uint32_t most_pods; /* each size from 1 to this is as likely */
    const char *pod;
    const char *launcher; /* one more pod, or NULL */
} kinds[] = {
    {12, 4, "cpu=4 memory=16Gi", NULL},
    {3, 2, "cpu=24 memory=96Gi", NULL},
    {35, 1, "nvidia.com/gpu=1 cpu=4 memory=16Gi", NULL},
    {15, 4, "nvidia.com/gpu=1 cpu=12 memory=48Gi", NULL},
    {5, 2, "nvidia.com/gpu=1 cpu=24 memory=96Gi", NULL},
    {12, 4, "nvidia.com/gpu=2 cpu=16 memory=64Gi", NULL},
    {8, 4, "nvidia.com/gpu=4 cpu=32 memory=128Gi", NULL},
    {7, 4, "nvidia.com/gpu=8 cpu=64 memory=256Gi", NULL},
    {3, 8, "nvidia.com/gpu=8 cpu=88 memory=320Gi", "cpu=2 memory=4Gi"},
};

struct needs mix_next(struct drawing_board *board, uint64_t *dice)
{
    const struct kind *kind = kinds;
    for (uint32_t roll = dice_roll(dice, 100); roll >= kind->percent; kind++)
        roll -= kind->percent;
    struct needs needs = {0};
    if (kind->launcher)
        ARRAY_PUSH(&needs, board_need(board, 1, kind->launcher, NULL, NULL));
    ARRAY_PUSH(&needs,
               board_need(board, 1 + dice_roll(dice, kind->most_pods), kind->pod, NULL, NULL));
    return needs;
}
