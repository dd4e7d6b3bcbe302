#include "kube/decode/parts.h"

#include <stdio.h>

#include "kube/json.h"

static const char *name_of(const struct cursor *object)
{
    const char *name = cursor_text(object, "metadata.name", NULL);
    if (!name)
        name = cursor_text(object, "metadata.generateName", "");
    if (!*name)
        cursor_complain(object, "metadata.name: is missing");
    return name;
}

static const char *namespace_of(const struct cursor *object)
{
    return cursor_text(object, "metadata.namespace", "default");
}

char *decode_name(const struct cursor *object)
{
    return xstrdup(name_of(object));
}

char *decode_namespace(const struct cursor *object)
{
    return xstrdup(namespace_of(object));
}

char *decode_uid(const struct cursor *object)
{
    const char *uid = cursor_text(object, "metadata.uid", NULL);
    return uid ? xstrdup(uid) : xasprintf("%s/%s", namespace_of(object), name_of(object));
}

/* With 15 digits, a number that a person wrote comes back as it was written: 0.1, not 0.1000…01. */
static void spell_number(const json_t *number, char *text, size_t size)
{
    if (json_is_integer(number))
        snprintf(text, size, "%" JSON_INTEGER_FORMAT, json_integer_value(number));
    else
        snprintf(text, size, "%.15g", json_real_value(number));
}

amount_t decode_quantity(const struct cursor *cursor)
{
    char number[32];
    const char *text = number;
    if (json_is_number(cursor->value))
        spell_number(cursor->value, number, sizeof number);
    else
        text = json_is_string(cursor->value) ? json_string_value(cursor->value)
                                             : cursor_text(cursor, "", "0");
    amount_t amount = 0;
    struct error error;
    if (!quantity_parse(text, &amount, &error))
        cursor_complain(cursor, "%s", error.text);
    return amount;
}

struct resources decode_resources(const struct cursor *parent, const char *path)
{
    struct resources resources = {0};
    struct cursor map = cursor_at(parent, path);
    for (struct cursor member = {0}; cursor_next_member(&map, &member);)
        resources_set(&resources, resource_named(member.key), decode_quantity(&member));
    return resources;
}

struct requests_and_limits decode_requests_and_limits(const struct cursor *parent, const char *path)
{
    struct cursor both = cursor_at(parent, path);
    struct requests_and_limits amounts = {.requests = decode_resources(&both, "requests")};
    amounts.limits = decode_resources(&both, "limits");
    return amounts;
}

struct labels decode_labels(const struct cursor *parent, const char *path)
{
    struct labels labels = {0};
    struct cursor map = cursor_at(parent, path);
    for (struct cursor member = {0}; cursor_next_member(&map, &member);)
        labels_set(&labels, member.key, cursor_text(&member, "", ""));
    return labels;
}

struct strings decode_strings(const struct cursor *parent, const char *path)
{
    struct strings strings = {0};
    struct cursor list = cursor_at(parent, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        strings_add(&strings, cursor_text(&item, "", ""));
    return strings;
}

/* From a list of {key, operator, values}. */
static struct selector decode_requirements(const struct cursor *parent, const char *path)
{
    static const char *const operators[] = {
        [REQUIRE_IN] = "In",         [REQUIRE_NOT_IN] = "NotIn",
        [REQUIRE_EXISTS] = "Exists", [REQUIRE_DOES_NOT_EXIST] = "DoesNotExist",
        [REQUIRE_GREATER] = "Gt",    [REQUIRE_LESS] = "Lt",
    };
    struct selector selector = {0};
    struct cursor list = cursor_at(parent, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct requirement *requirement = ARRAY_ADD(&selector);
        requirement->key = xstrdup(cursor_text(&item, "key", ""));
        requirement->op = (enum requirement_operator)CURSOR_CHOICE(&item, "operator", operators);
        requirement->values = decode_strings(&item, "values");
    }
    return selector;
}

struct selector decode_label_selector(const struct cursor *parent, const char *path)
{
    struct cursor at = cursor_at(parent, path);
    struct selector selector = decode_requirements(&at, "matchExpressions");
    struct labels labels = decode_labels(&at, "matchLabels");
    for (struct label label = {0}; labels_next(&labels, &label);)
        selector_require(&selector, label);
    labels_free(&labels);
    return selector;
}

struct node_term decode_node_term(const struct cursor *parent, const char *path)
{
    struct cursor at = cursor_at(parent, path);
    struct node_term term = {.labels = decode_requirements(&at, "matchExpressions")};
    term.fields = decode_requirements(&at, "matchFields");
    return term;
}

struct node_terms decode_node_terms(const struct cursor *parent, const char *path)
{
    struct node_terms terms = {0};
    struct cursor required = cursor_at(parent, path);
    struct cursor list = cursor_at(&required, "nodeSelectorTerms");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        ARRAY_PUSH(&terms, decode_node_term(&item, ""));
    if (required.value && terms.count == 0)
        cursor_complain(&list, "must have at least one term");
    return terms;
}

enum taint_effect decode_taint_effect(const struct cursor *taint)
{
    static const char *const effects[] = {
        [TAINT_ANY_EFFECT] = "",
        [TAINT_NO_SCHEDULE] = "NoSchedule",
        [TAINT_PREFER_NO_SCHEDULE] = "PreferNoSchedule",
        [TAINT_NO_EXECUTE] = "NoExecute",
    };
    return (enum taint_effect)CURSOR_CHOICE(taint, "effect", effects);
}

void decode_taints(const struct cursor *parent, const char *path, struct node_info *node)
{
    struct cursor list = cursor_at(parent, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct taint *taint = ARRAY_ADD(&node->taints);
        taint->key = xstrdup(cursor_text(&item, "key", ""));
        taint->value = xstrdup(cursor_text(&item, "value", ""));
        taint->effect = decode_taint_effect(&item);
        if (taint->effect == TAINT_ANY_EFFECT)
            cursor_complain(&item, "has no effect");
    }
}

struct tolerations decode_tolerations(const struct cursor *parent, const char *path)
{
    static const char *const operators[] = {"", "Equal", "Exists"};
    struct tolerations tolerations = {0};
    struct cursor list = cursor_at(parent, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct toleration *toleration = ARRAY_ADD(&tolerations);
        toleration->key = xstrdup(cursor_text(&item, "key", ""));
        if (!text_equal(operators[CURSOR_CHOICE(&item, "operator", operators)], "Exists"))
            toleration->value = xstrdup(cursor_text(&item, "value", ""));
        toleration->effect = decode_taint_effect(&item);
    }
    return tolerations;
}

const json_t *find_condition(const json_t *object, const char *type)
{
    return list_find(field(object, "status.conditions"), "type", type);
}

bool condition_holds(const json_t *object, const char *type)
{
    return field_is(find_condition(object, type), "status", "True");
}
