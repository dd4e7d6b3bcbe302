#include "kube/kinds/companions.h"

#include "base/memory.h"
#include "kube/json.h"

static _Thread_local json_t *store;
static _Thread_local uint64_t epoch;

static char *key_of(const char *kind, const char *ns, const char *name)
{
    return xasprintf("%s/%s/%s", kind, ns ? ns : "", name ? name : "");
}

void companions_put(const char *kind, const json_t *object)
{
    if (!store)
        store = json_object();
    char *key =
        key_of(kind, field_text(object, "metadata.namespace"), field_text(object, "metadata.name"));
    json_t *kept = json_pack("{so*}", "spec", json_deep_copy(field(object, "spec")));
    epoch += !json_equal(kept, json_object_get(store, key));
    json_object_set_new(store, key, kept);
    free(key);
}

void companions_remove(const char *kind, const char *ns, const char *name)
{
    char *key = key_of(kind, ns, name);
    epoch += json_object_del(store, key) == 0;
    free(key);
}

const json_t *companions_find(const char *kind, const char *ns, const char *name)
{
    char *key = key_of(kind, ns, name);
    const json_t *found = json_object_get(store, key);
    free(key);
    return found;
}

uint64_t companions_epoch(void)
{
    return epoch;
}

json_t *companions_copy(void)
{
    return json_deep_copy(store);
}

void companions_adopt(json_t *copy)
{
    json_decref(store);
    store = copy;
    epoch++;
}

void companions_clear(void)
{
    companions_adopt(NULL);
}
