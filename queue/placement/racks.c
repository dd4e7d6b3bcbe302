#include "queue/placement/racks.h"

#include "queue/placement/score.h"

/* Racks are told apart by a hash. Two that collide count as one, which only blurs a tie-break. */
enum {
    RACK_BITS = RACK_RANK_BITS / 2,
    RACK_BUCKETS = 1 << RACK_BITS,
};

struct rack {
    uint16_t room;
    uint16_t number; /* by first appearance, to keep equal racks from being filled in turns */
};

/* Kubernetes has no standard label for it, so this takes "rack" with any prefix. */
static const char *find_rack_key(const struct node *node)
{
    for (struct label label = {0}; labels_next(&node->info.labels, &label);) {
        const char *slash = strchr(label.key, '/');
        if (text_equal(slash ? slash + 1 : label.key, "rack"))
            return label.key;
    }
    return NULL;
}

void racks_rank(struct group *group)
{
    const char *key =
        group->candidates.count > 1 ? find_rack_key(group->candidates.items->node) : NULL;
    if (!key)
        return;
    struct rack racks[RACK_BUCKETS] = {0};
    uint16_t seen = 0;
    ARRAY_EACH (candidate, &group->candidates) {
        const char *name = labels_get(&candidate->node->info.labels, key);
        candidate->rack_rank =
            name ? (uint32_t)(text_hash(TEXT_HASH_START, name) % RACK_BUCKETS) : 0;
        struct rack *rack = &racks[candidate->rack_rank];
        if (!rack->room)
            rack->number = seen++;
        rack->room = (uint16_t)MIN_OF(rack->room + candidate->room, RACK_BUCKETS - 1);
    }
    ARRAY_EACH (candidate, &group->candidates) {
        const struct rack *rack = &racks[candidate->rack_rank];
        candidate->rack_rank = (uint32_t)rack->room << RACK_BITS | rack->number;
    }
}
