/* The zone and region labels of bound volumes. */
#include "queue/placement/filter.h"

#define ZONE "topology.kubernetes.io/zone"
#define REGION "topology.kubernetes.io/region"

static const struct {
    const char *key;
    const char *successor; /* what a node may have in its place */
} zone_keys[] = {
    {ZONE, ZONE},
    {REGION, REGION},
    {"failure-domain.beta.kubernetes.io/zone", ZONE},
    {"failure-domain.beta.kubernetes.io/region", REGION},
};

/* The list is "a__b". The scheduler ignores one that has an empty item. */
static bool list_admits(const char *list, const char *zone)
{
    for (;;) {
        const char *end = strstr(list, "__");
        size_t length = end ? (size_t)(end - list) : strlen(list);
        if (!length || (zone && strlen(zone) == length && strncmp(list, zone, length) == 0))
            return true;
        if (!end)
            return false;
        list = end + 2;
    }
}

/* A node with none of these labels is taken to be in a cluster of one zone. */
static bool is_in_zone(const struct volume *volume, const struct labels *node)
{
    bool has_zones = false;
    bool agrees = true;
    for (size_t i = 0; i < COUNT_OF(zone_keys); i++) {
        const char *list = labels_get(&volume->labels, zone_keys[i].key);
        const char *zone = labels_get(node, zone_keys[i].key);
        has_zones |= zone != NULL;
        if (list)
            agrees &= list_admits(list, zone ? zone : labels_get(node, zone_keys[i].successor));
    }
    return agrees || !has_zones;
}

static const char *culprit(const struct fit_query *query, const struct node *node)
{
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, query->shape, &mount);) {
        if (mount.volume && !is_in_zone(mount.volume, &node->info.labels))
            return mount.name;
    }
    return NULL;
}

static bool allows(const struct fit_query *query, const struct node *node)
{
    return !culprit(query, node);
}

const struct filter filter_volume_zone = {
    .cause = "outside the zone of claim",
    .scope = FILTER_FIXED,
    .plugin = PLUGIN_VOLUME_ZONE,
    .allows = allows,
    .culprit = culprit,
};
