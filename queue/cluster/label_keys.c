#include "queue/cluster/label_keys.h"

#include "queue/cluster/cluster.h"

static struct label_key *find(const struct cluster *cluster, const char *key)
{
    struct label_key *found;
    HASH_FIND_STR(cluster->label_keys, key, found);
    return found;
}

void labels_that_matter(struct text *key, const struct cluster *cluster, const struct shape *shape,
                        const struct labels *labels)
{
    (void)shape;
    for (struct label label = {0}; cluster->label_keys && labels_next(labels, &label);) {
        if (find(cluster, label.key))
            text_printf(key, "%zu:%s%zu:%s", strlen(label.key), label.key, strlen(label.value),
                        label.value);
    }
}
