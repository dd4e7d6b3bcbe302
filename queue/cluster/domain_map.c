#include "queue/cluster/domain_map.h"

struct numbered_value {
    uint32_t number;
    UT_hash_handle hh;
};

/* As it nearly always is with the hostname label, which then needs no table of values. */
static bool is_each_nodes_name(const struct node_set *nodes, const char *key)
{
    ARRAY_EACH (node, &nodes->sorted) {
        if (!text_equal(labels_get(&(*node)->info.labels, key), (*node)->info.name))
            return false;
    }
    return true;
}

static void number_by_value(struct domain_map *domains, const struct node_set *nodes)
{
    struct numbered_value *pool = xcalloc(nodes->sorted.count, sizeof *pool);
    struct numbered_value *table = NULL;
    ARRAY_EACH (node, &nodes->sorted) {
        const char *value = labels_get(&(*node)->info.labels, domains->key);
        struct numbered_value *found = NULL;
        if (value)
            HASH_FIND_STR(table, value, found);
        if (value && !found) {
            found = &pool[domains->limit];
            found->number = domains->limit++;
            HASH_ADD_KEYPTR(hh, table, value, strlen(value), found);
        }
        domains->by_node[(*node)->id] = found ? found->number : NO_DOMAIN;
    }
    HASH_CLEAR(hh, table);
    free(pool);
}

struct domain_map *domain_map_create(const struct node_set *nodes, const char *key)
{
    struct domain_map *domains = NEW(struct domain_map);
    domains->key = xstrdup(key);
    domains->by_node = xcalloc(nodes->id_limit, sizeof *domains->by_node);
    if (key && !is_each_nodes_name(nodes, key)) {
        number_by_value(domains, nodes);
        return domains;
    }
    for (; domains->limit < nodes->id_limit; domains->limit++)
        domains->by_node[domains->limit] = domains->limit;
    return domains;
}

void domain_map_destroy(struct domain_map *domains)
{
    free(domains->key);
    free(domains->by_node);
    free(domains);
}
