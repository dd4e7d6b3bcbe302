#include "controller/webhook/json_patch.h"

#include <string.h>

#include "base/text.h"

json_t *json_at_pointer(json_t *root, const char *pointer)
{
    while (root && *pointer == '/') {
        size_t length = strcspn(++pointer, "/");
        root = json_is_array(root) ? json_array_get(root, strtoul(pointer, NULL, 10))
                                   : json_object_getn(root, pointer, length);
        pointer += length;
    }
    return root;
}

static char *member_pointer(const char *parent, const char *key)
{
    struct text pointer = {0};
    text_printf(&pointer, "%s/", parent);
    for (; *key; key++) {
        if (*key == '~' || *key == '/')
            text_add(&pointer, *key == '~' ? "~0" : "~1");
        else
            text_append(&pointer, key, 1);
    }
    return text_take(&pointer);
}

static void add_differences(json_t *patch, const char *parent, json_t *before, json_t *after)
{
    const char *key;
    json_t *value;
    json_object_foreach (before, key, value) {
        if (json_object_get(after, key))
            continue;
        char *pointer = member_pointer(parent, key);
        json_array_append_new(patch, json_pack("{ssss}", "op", "remove", "path", pointer));
        free(pointer);
    }
    json_object_foreach (after, key, value) {
        json_t *old = json_object_get(before, key);
        if (json_equal(old, value))
            continue;
        char *pointer = member_pointer(parent, key);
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
