#include "kube/decode/rules.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

static void check_fields(const struct cursor *map, const char *const *known, size_t count)
{
    cursor_check_keys(map, known, count, "is not a known field");
}

static const char *required_text(const struct cursor *parent, const char *path)
{
    const char *text = cursor_text(parent, path, "");
    if (!*text)
        cursor_complain(parent, "has no %s", path);
    return text;
}

/* Unlike in a pod's toleration, what is left out matches anything. */
static struct tolerations decode_allowed_tolerations(const struct cursor *list)
{
    static const char *const fields[] = {"key", "value", "effect"};
    struct tolerations allowed = {0};
    for (struct cursor item = {0}; cursor_next_item(list, &item);) {
        check_fields(&item, fields, COUNT_OF(fields));
        const char *key = required_text(&item, "key");
        const char *value = field(item.value, "value") ? cursor_text(&item, "value", "") : NULL;
        if (*key)
            ARRAY_PUSH(&allowed, {xstrdup(text_equal(key, RULE_WILDCARD) ? "" : key),
                                  xstrdup(value), decode_taint_effect(&item)});
    }
    return allowed;
}

/* Rounded up to whole seconds, as the stamps are. */
static duration_t decode_runtime(const struct cursor *at)
{
    const char *text = cursor_text(at, "", NULL);
    duration_t duration = 0;
    struct error error;
    if (text && !duration_parse(text, &duration, &error)) {
        cursor_complain(at, "%s", error.text);
        return 0;
    }
    return (duration + SECOND - 1) / SECOND * SECOND;
}

struct rules decode_rules(const struct cursor *policy)
{
    struct rules rules = {0};
    const char *names[RULE_COUNT];
    struct cursor at[RULE_COUNT];
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        names[rule] = rule_name(rule);
        at[rule] = cursor_at(policy, names[rule]);
        rules.states[rule] = at[rule].value != NULL;
    }
    check_fields(policy, names, RULE_COUNT);
    rules.priority_classes = decode_strings(&at[RULE_PRIORITY_CLASSES], "");
    rules.default_priority_class = xstrdup(cursor_text(&at[RULE_DEFAULT_PRIORITY_CLASS], "", NULL));
    rules.tolerations = decode_allowed_tolerations(&at[RULE_TOLERATIONS]);
    rules.anti_affinity_keys = decode_strings(&at[RULE_ANTI_AFFINITY_KEYS], "");
    rules.node_selector = decode_labels(&at[RULE_NODE_SELECTOR], "");
    rules.default_scheduler = xstrdup(cursor_text(&at[RULE_DEFAULT_SCHEDULER], "", NULL));
    rules.max_gang_size = (uint32_t)cursor_integer(&at[RULE_MAX_GANG_SIZE], "", 1, INT32_MAX, 0);
    rules.default_runtime = decode_runtime(&at[RULE_DEFAULT_RUNTIME]);
    rules.max_runtime = decode_runtime(&at[RULE_MAX_RUNTIME]);
    return rules;
}

static void check_names(const struct cursor *preset, const char *path)
{
    struct cursor list = cursor_at(preset, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        required_text(&item, "name");
}

static void check_mounts(const struct cursor *preset)
{
    struct cursor mounts = cursor_at(preset, "volumeMounts");
    for (struct cursor mount = {0}; cursor_next_item(&mounts, &mount);) {
        required_text(&mount, "mountPath");
        if (!list_find(field(preset->value, "volumes"), "name", required_text(&mount, "name")))
            cursor_complain(&mount, "must name one of the preset's volumes");
    }
}

static struct preset decode_preset(const struct cursor *item)
{
    static const char *const fields[] = {"resource", "tolerations",  "env",
                                         "volumes",  "volumeMounts", "runtimeClassName"};
    check_fields(item, fields, COUNT_OF(fields));
    struct preset preset = {.resource = xstrdup(required_text(item, "resource")),
                            .tolerations = decode_tolerations(item, "tolerations")};
    ARRAY_PUSH(&preset.tolerations, {xstrdup(preset.resource), NULL, TAINT_NO_SCHEDULE});
    check_names(item, "env");
    check_names(item, "volumes");
    check_mounts(item);
    cursor_text(item, "runtimeClassName", NULL);
    preset.source = json_dumps(item->value, JSON_COMPACT);
    return preset;
}

struct presets decode_presets(const struct cursor *list)
{
    struct presets presets = {0};
    for (struct cursor item = {0}; cursor_next_item(list, &item);) {
        struct error complaint = {0};
        struct cursor alone = item;
        alone.error = &complaint;
        struct preset preset = decode_preset(&alone);
        if (cursor_ok(&alone)) {
            ARRAY_PUSH(&presets, preset);
            continue;
        }
        preset_free(&preset);
        if (cursor_ok(list))
            *list->error = complaint;
    }
    return presets;
}
