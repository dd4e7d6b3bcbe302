/* Sets of nodes by id, and a short memory of the nodes to which something has happened. */
#ifndef MUSTER_QUEUE_CLUSTER_NODE_BITS_H
#define MUSTER_QUEUE_CLUSTER_NODE_BITS_H

#include <stdint.h>

#include "base/array.h"

enum {
    BITS_PER_WORD = 64,
    NODE_LOG_LENGTH = 1024
};

/* Zeroed is empty. */
struct node_bits {
    ARRAY_FIELDS(uint64_t);
};

void node_bits_add(struct node_bits *bits, size_t id);
/* Every id below the limit, and perhaps a few more. */
void node_bits_fill(struct node_bits *bits, size_t limit);
void node_bits_clear(struct node_bits *bits);

static inline uint64_t node_bits_word(const struct node_bits *bits, size_t word)
{
    return word < bits->count ? bits->items[word] : 0;
}

/* The latest ids. A reader keeps the count that it has seen; one that is too far behind starts
 * over. */
struct node_log {
    uint32_t ids[NODE_LOG_LENGTH];
    uint64_t count;
};

static inline void node_log_add(struct node_log *log, size_t id)
{
    log->ids[log->count++ % NODE_LOG_LENGTH] = (uint32_t)id;
}

static inline bool node_log_reaches(const struct node_log *log, uint64_t seen)
{
    return log->count - seen <= NODE_LOG_LENGTH;
}

static inline size_t node_log_at(const struct node_log *log, uint64_t index)
{
    return log->ids[index % NODE_LOG_LENGTH];
}

#endif
