#include "kube/decode/policy.h"

#include "kube/decode/parts.h"

bool decode_disruption_budget(const json_t *object, struct disruption_budget *budget,
                              struct error *error)
{
    struct cursor root = cursor_root(object, error);
    struct cursor selector = cursor_at(&root, "spec.selector");
    *budget = (struct disruption_budget){.name = decode_name(&root)};
    budget->ns = decode_namespace(&root);
    budget->selector = decode_label_selector(&selector, "");
    budget->disruptions_allowed =
        (uint32_t)cursor_integer(&root, "status.disruptionsAllowed", 0, INT32_MAX, 0);
    /* An empty selector, unlike a missing one, selects every pod of the namespace. */
    budget->selects_nothing = !selector.value || !cursor_ok(&root);
    return cursor_ok(&root);
}
