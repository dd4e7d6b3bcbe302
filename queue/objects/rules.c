#include "queue/objects/rules.h"

const char *rule_name(enum rule rule)
{
    static const char *const names[RULE_COUNT] = {
        [RULE_PRIORITY_CLASSES] = "allowedPriorityClasses",
        [RULE_DEFAULT_PRIORITY_CLASS] = "defaultPriorityClass",
        [RULE_TOLERATIONS] = "allowedTolerations",
        [RULE_ANTI_AFFINITY_KEYS] = "allowedAntiAffinityKeys",
        [RULE_NODE_SELECTOR] = "nodeSelector",
        [RULE_DEFAULT_SCHEDULER] = "defaultSchedulerName",
        [RULE_MAX_GANG_SIZE] = "maxGangSize",
        [RULE_DEFAULT_RUNTIME] = "defaultRuntime",
        [RULE_MAX_RUNTIME] = "maxRuntime",
    };
    return names[rule];
}

bool rules_state_any(const struct rules *rules)
{
    return memchr(rules->states, true, sizeof rules->states) != NULL;
}

static bool lists_equal(const struct strings *a, const struct strings *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = text_equal(a->items[i], b->items[i]);
    return equal;
}

static bool cover_all(const struct tolerations *those, const struct tolerations *these)
{
    ARRAY_EACH (one, these) {
        if (!tolerations_cover(those, one))
            return false;
    }
    return true;
}

bool rules_equal(const struct rules *a, const struct rules *b)
{
    return memcmp(a->states, b->states, sizeof a->states) == 0 &&
           lists_equal(&a->priority_classes, &b->priority_classes) &&
           text_equal(a->default_priority_class, b->default_priority_class) &&
           cover_all(&a->tolerations, &b->tolerations) &&
           cover_all(&b->tolerations, &a->tolerations) &&
           lists_equal(&a->anti_affinity_keys, &b->anti_affinity_keys) &&
           labels_equal(&a->node_selector, &b->node_selector) &&
           text_equal(a->default_scheduler, b->default_scheduler) &&
           a->max_gang_size == b->max_gang_size && a->default_runtime == b->default_runtime &&
           a->max_runtime == b->max_runtime;
}

struct rules rules_copy(const struct rules *rules)
{
    struct rules copy = *rules;
    copy.priority_classes = strings_copy(&rules->priority_classes);
    copy.default_priority_class = xstrdup(rules->default_priority_class);
    copy.tolerations = (struct tolerations){0};
    tolerations_append(&copy.tolerations, &rules->tolerations);
    copy.anti_affinity_keys = strings_copy(&rules->anti_affinity_keys);
    copy.node_selector = labels_copy(&rules->node_selector);
    copy.default_scheduler = xstrdup(rules->default_scheduler);
    return copy;
}

void rules_free(struct rules *rules)
{
    strings_free(&rules->priority_classes);
    free(rules->default_priority_class);
    tolerations_free(&rules->tolerations);
    strings_free(&rules->anti_affinity_keys);
    labels_free(&rules->node_selector);
    free(rules->default_scheduler);
    *rules = (struct rules){0};
}

bool tolerations_cover(const struct tolerations *those, const struct toleration *one)
{
    ARRAY_EACH (wide, those) {
        if ((!*wide->key || text_equal(wide->key, one->key)) &&
            (!wide->value || text_equal(wide->value, one->value)) &&
            (wide->effect == TAINT_ANY_EFFECT || wide->effect == one->effect))
            return true;
    }
    return false;
}

void preset_free(struct preset *preset)
{
    free(preset->resource);
    tolerations_free(&preset->tolerations);
    free(preset->source);
}

struct presets presets_copy(const struct presets *presets)
{
    struct presets copies = {0};
    ARRAY_EACH (preset, presets) {
        struct preset copy = {xstrdup(preset->resource), .source = xstrdup(preset->source)};
        tolerations_append(&copy.tolerations, &preset->tolerations);
        ARRAY_PUSH(&copies, copy);
    }
    return copies;
}

void presets_free(struct presets *presets)
{
    ARRAY_EACH (preset, presets)
        preset_free(preset);
    ARRAY_FREE(presets);
}

/* By name, so that a preset can pass from one thread to another. */
static bool has_some(const struct resources *resources, const char *name)
{
    ARRAY_EACH (entry, resources) {
        if (entry->amount > 0 && text_equal(entry->resource->name, name))
            return true;
    }
    return false;
}

bool amounts_ask_for(const struct requests_and_limits *amounts, const char *resource)
{
    return has_some(&amounts->requests, resource) || has_some(&amounts->limits, resource);
}

bool spec_asks_for(const struct pod_spec *spec, const char *resource)
{
    ARRAY_EACH (container, &spec->resources.containers) {
        if (amounts_ask_for(&container->amounts, resource))
            return true;
    }
    return amounts_ask_for(&spec->resources.pod_level, resource);
}
