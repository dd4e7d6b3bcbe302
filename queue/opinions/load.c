/* Keeps each node's `load` up to date. placement/puzzle.h is what uses it. */
#include "queue/opinions/exchange.h"
#include "queue/state.h"

void load_readings_free(struct load_readings *readings)
{
    ARRAY_EACH (reading, readings)
        free(reading->node);
    ARRAY_FREE(readings);
}

static uint8_t percent_used(const struct node *node, const char *resource, amount_t used)
{
    amount_t whole = resources_get(&node->info.allocatable, resource_named(resource));
    return (uint8_t)(whole > 0 ? MIN_OF(used * 100 / whole, 100) : 0);
}

static struct node_load load_of(const struct node *node, const struct load_reading *reading,
                                const struct load_terms *terms)
{
    uint8_t cpu = percent_used(node, "cpu", reading->cpu);
    uint8_t memory = percent_used(node, "memory", reading->memory);
    uint8_t percent = MAX_OF(cpu, memory);
    return (struct node_load){reading->measured_at, percent, percent >= terms->hot_percent};
}

/* A node's clock may be ahead, but a reading from far in the future would never age. */
static bool is_fresh(instant_t measured_at, const struct load_terms *terms, instant_t now)
{
    return measured_at && llabs(now - measured_at) <= terms->shelf_life;
}

size_t engine_put_loads(struct engine *engine, const struct load_readings *readings,
                        const struct load_terms *terms, instant_t now)
{
    struct node_set *nodes = &engine->cluster.nodes;
    ARRAY_EACH (reading, readings) {
        struct node *node = nodes_find(nodes, reading->node);
        if (node && node->exists)
            node->load = load_of(node, reading, terms);
    }
    size_t count = 0;
    ARRAY_EACH (node, &nodes->sorted) {
        if (is_fresh((*node)->load.measured_at, terms, now))
            count++;
        else
            (*node)->load = (struct node_load){0};
    }
    return count;
}
