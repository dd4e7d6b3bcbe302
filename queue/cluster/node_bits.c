#include "queue/cluster/node_bits.h"

void node_bits_add(struct node_bits *bits, size_t id)
{
    while (bits->count <= id / BITS_PER_WORD)
        ARRAY_PUSH(bits, 0);
    bits->items[id / BITS_PER_WORD] |= UINT64_C(1) << id % BITS_PER_WORD;
}

void node_bits_fill(struct node_bits *bits, size_t limit)
{
    node_bits_add(bits, limit);
    ARRAY_EACH (word, bits)
        *word = UINT64_MAX;
}

void node_bits_clear(struct node_bits *bits)
{
    bits->count = 0;
}
