#include "kube/decode/decode.h"

#include "kube/decode/parts.h"

static enum quota_scope scope_named(const char *name)
{
    static const char *const names[SCOPE_NOT_FOR_PODS] = {
        [SCOPE_TERMINATING] = "Terminating",
        [SCOPE_NOT_TERMINATING] = "NotTerminating",
        [SCOPE_BEST_EFFORT] = "BestEffort",
        [SCOPE_NOT_BEST_EFFORT] = "NotBestEffort",
        [SCOPE_PRIORITY_CLASS] = "PriorityClass",
        [SCOPE_CROSS_NAMESPACE_AFFINITY] = "CrossNamespacePodAffinity",
    };
    enum quota_scope scope = 0;
    while (scope < SCOPE_NOT_FOR_PODS && !text_equal(names[scope], name))
        scope++;
    return scope;
}

static void decode_rules(const struct cursor *root, struct resource_quota *quota)
{
    static const char *const operators[] = {
        [SCOPE_EXISTS] = "Exists",
        [SCOPE_DOES_NOT_EXIST] = "DoesNotExist",
        [SCOPE_IN] = "In",
        [SCOPE_NOT_IN] = "NotIn",
    };
    struct cursor scopes = cursor_at(root, "spec.scopes");
    for (struct cursor item = {0}; cursor_next_item(&scopes, &item);)
        ARRAY_PUSH(&quota->rules, {scope_named(cursor_text(&item, "", "")), SCOPE_EXISTS, {0}});

    struct cursor expressions = cursor_at(root, "spec.scopeSelector.matchExpressions");
    for (struct cursor item = {0}; cursor_next_item(&expressions, &item);) {
        struct scope_rule *rule = ARRAY_ADD(&quota->rules);
        rule->scope = scope_named(cursor_text(&item, "scopeName", ""));
        rule->op = (enum scope_operator)CURSOR_CHOICE(&item, "operator", operators);
        rule->values = decode_strings(&item, "values");
    }
}

/*
 * The API server enforces status.hard, which follows spec.hard after a moment. A gang must fit
 * both, or its pods could be refused while the two differ.
 */
static struct resources decode_hard(const struct cursor *root)
{
    struct resources hard = decode_resources(root, "spec.hard");
    struct resources enforced = decode_resources(root, "status.hard");
    ARRAY_EACH (entry, &enforced) {
        if (!resources_has(&hard, entry->resource) ||
            entry->amount < resources_get(&hard, entry->resource))
            resources_set(&hard, entry->resource, entry->amount);
    }
    resources_free(&enforced);
    return hard;
}

bool decode_resource_quota(const json_t *object, struct resource_quota *quota, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *quota = (struct resource_quota){.name = decode_name(&root)};
    quota->ns = decode_namespace(&root);
    decode_rules(&root, quota);
    quota->hard = decode_hard(&root);
    quota->used = decode_resources(&root, "status.used");
    return cursor_ok(&root);
}
