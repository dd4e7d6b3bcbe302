#include "controller/webhook/json_patch.h"

#include <stdlib.h>

#include "kube/json.h"

static void add_differences(json_t *patch, const char *parent, json_t *before, json_t *after)
{
    const char *key;
    json_t *value;
    json_object_foreach (before, key, value) {
        if (json_object_get(after, key))
            continue;
        char *pointer = pointer_extend(parent, key);
        json_array_append_new(patch, json_pack("{ssss}", "op", "remove", "path", pointer));
        free(pointer);
    }
    json_object_foreach (after, key, value) {
        json_t *old = json_object_get(before, key);
        if (json_equal(old, value))
            continue;
        char *pointer = pointer_extend(parent, key);
        if (json_is_object(old) && json_is_object(value))
            add_differences(patch, pointer, old, value);
        else /* on a member that exists, "add" replaces */
            json_array_append_new(
                patch, json_pack("{sssssO}", "op", "add", "path", pointer, "value", value));
        free(pointer);
    }
}

json_t *json_patch_between(json_t *before, json_t *after)
{
    json_t *patch = json_array();
    add_differences(patch, "", before, after);
    return patch;
}
