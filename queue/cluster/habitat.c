#include "queue/cluster/habitat.h"

#include <assert.h>
#include <stdlib.h>

#include "queue/cluster/cluster.h"

/* NULL if its nodes also depend on objects that its spec only names. */
static char *key_for(const struct shape *shape)
{
    const struct pod_spec *spec = shape->spec;
    if (pod_has_claims(&spec->volumes) || spec->claims.count || shape->claims.count ||
        spec->runtime_class)
        return NULL;
    struct text key = {0};
    text_add(&key, spec->key);
    ARRAY_EACH (asked, &shape->checked)
        text_printf(&key, " %s=%s", asked->resource->name,
                    quantity_format(asked->amount, false).text);
    return text_take(&key);
}

struct habitat *habitat_of(struct cluster *cluster, struct shape *shape)
{
    if (shape->habitat)
        return shape->habitat;
    char *key = key_for(shape);
    if (key)
        HASH_FIND_STR(cluster->habitats, key, shape->habitat);
    if (shape->habitat) {
        free(key);
    } else {
        shape->habitat = NEW(struct habitat);
        shape->habitat->key = key;
        if (key)
            HASH_ADD_KEYPTR(hh, cluster->habitats, key, strlen(key), shape->habitat);
    }
    shape->habitat->references++;
    return shape->habitat;
}

void habitat_forget(struct cluster *cluster, struct shape *shape)
{
    struct habitat *habitat = shape->habitat;
    shape->habitat = NULL;
    if (!habitat || --habitat->references)
        return;
    if (habitat->key) {
        assert(cluster->habitats);
        HASH_DEL(cluster->habitats, habitat);
    }
    ARRAY_FREE(&habitat->refusals);
    ARRAY_FREE(&habitat->open);
    free(habitat->key);
    free(habitat);
}
