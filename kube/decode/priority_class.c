#include "kube/decode/decode.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

bool decode_priority_class(const json_t *object, struct priority_class *priority,
                           struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *priority = (struct priority_class){.name = decode_name(&root)};
    priority->value = (int32_t)cursor_integer(&root, "value", INT32_MIN, INT32_MAX, 0);
    priority->is_default = cursor_flag(&root, "globalDefault");
    priority->never_preempts = field_is(object, "preemptionPolicy", "Never");
    return cursor_ok(&root);
}
