#include "kube/node_metrics.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

static amount_t decode_usage(const struct cursor *root, const char *path)
{
    struct cursor at = cursor_at(root, path);
    if (at.value)
        return decode_quantity(&at);
    cursor_complain(&at, "is missing");
    return 0;
}

bool decode_node_metrics(const json_t *object, struct load_readings *readings, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    struct load_reading reading = {.measured_at = field_instant(object, "timestamp")};
    if (!reading.measured_at)
        cursor_complain(&root, "timestamp: must be a time");
    reading.cpu = decode_usage(&root, "usage.cpu");
    reading.memory = decode_usage(&root, "usage.memory");
    reading.node = decode_name(&root);
    if (cursor_ok(&root))
        ARRAY_PUSH(readings, reading);
    else
        free(reading.node);
    return cursor_ok(&root);
}
