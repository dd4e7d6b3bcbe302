#include "kube/decode/policy.h"

#include "kube/decode/parts.h"

bool decode_disruption_budget(const json_t *object, struct disruption_budget *budget,
                              struct error *error)
{
    struct cursor root = cursor_root(object, error);
    struct cursor selector = cursor_at(&root, "spec.selector");
    *budget = (struct disruption_budget){.name = decode_name(&root)};
    budget->ns = decode_namespace(&root);
    budget->selector = decode_requirements(&selector, "matchExpressions");
    struct cursor labels = cursor_at(&selector, "matchLabels");
    for (struct cursor member = {0}; cursor_next_member(&labels, &member);) {
        struct requirement *requirement = ARRAY_ADD(&budget->selector);
        *requirement = (struct requirement){.key = xstrdup(member.key), .op = REQUIRE_IN};
        strings_add(&requirement->values, cursor_text(&member, "", ""));
    }
    budget->disruptions_allowed =
        (uint32_t)cursor_integer(&root, "status.disruptionsAllowed", 0, INT32_MAX, 0);
    /* An empty selector, unlike a missing one, selects every pod of the namespace. */
    budget->selects_nothing = !selector.value || !cursor_ok(&root);
    return cursor_ok(&root);
}
