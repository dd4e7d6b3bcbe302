#include "kube/managers.h"

#include <string.h>

#include "base/memory.h"
#include "kube/json.h"

/* In the form of managedFields, where each name has "f:" before it. */
static bool lists_field(const json_t *fields, const char *path)
{
    while (fields && *path) {
        size_t length = strcspn(path, ".");
        char *key = xasprintf("f:%.*s", (int)length, path);
        fields = json_object_get(fields, key);
        free(key);
        path += length + (path[length] == '.');
    }
    return fields;
}

const char *field_manager(const json_t *object, const char *path)
{
    const json_t *entries = field(object, "metadata.managedFields");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (lists_field(field(entry, "fieldsV1"), path))
            return field_text(entry, "manager");
    }
    return NULL;
}
