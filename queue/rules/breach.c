/*
 * Each rule lists a workload's offences. An edit is judged by listing those of the earlier version
 * first, as excuses.
 */
#include "queue/rules/breach.h"

#include <inttypes.h>
#include <uthash.h>

enum {
    LONGEST_BREACH = 480,
    LONGEST_NAME = 100,
    LONGEST_LIST = 150,
};

struct offence {
    enum rule rule;
    const char *subject; /* which class, toleration or key; "" for a rule about an amount */
    int64_t amount;
};

struct excuse {
    char *key;
    int64_t amount;
    UT_hash_handle hh;
};

struct inspection {
    const struct charter *charter;
    bool is_excusing;
    struct excuse *excuses;
    char *breach;
};

/* True if it is the one to report. */
static bool note(struct inspection *inspection, struct offence offence)
{
    if (inspection->breach)
        return false;
    char *key = xasprintf("%d %s", offence.rule, offence.subject);
    struct excuse *excuse;
    HASH_FIND_STR(inspection->excuses, key, excuse);
    if (!excuse && inspection->is_excusing) {
        excuse = NEW(struct excuse);
        *excuse = (struct excuse){.key = xstrdup(key), .amount = offence.amount};
        HASH_ADD_KEYPTR(hh, inspection->excuses, excuse->key, strlen(key), excuse);
    }
    free(key);
    return !excuse || offence.amount > excuse->amount;
}

PRINTF_LIKE(3, 4)
static void report(struct inspection *inspection, enum rule rule, const char *format, ...)
{
    struct text text = {0};
    char *citation = charter_cite(inspection->charter, rule);
    text_printf(&text, "%s ", citation);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    inspection->breach = text_message(text_string(&text), LONGEST_BREACH);
    text_free(&text);
    free(citation);
}

/* For a rule that lists what it allows. `otherwise` is the remedy that is always open. */
static void refuse_choice(struct inspection *inspection, struct offence offence, const char *noun,
                          const struct strings *allowed, const char *otherwise)
{
    struct text list = {0};
    ARRAY_EACH (name, allowed) {
        text_separate(&list, ", ");
        text_add(&list, *name);
    }
    char *subject = text_message(offence.subject, LONGEST_NAME);
    char *choices = text_message(text_string(&list), LONGEST_LIST);
    report(inspection, offence.rule, "does not allow the %s %s. %s%s%s", noun, subject, otherwise,
           allowed->count ? ", or use one of: " : "", choices);
    free(choices);
    free(subject);
    text_free(&list);
}

static bool lists(const struct strings *allowed, const char *name)
{
    return strings_contain(allowed, name) || strings_contain(allowed, RULE_WILDCARD);
}

static void check_class(struct inspection *inspection, const char *name)
{
    const struct charter *charter = inspection->charter;
    const struct rules *rules = charter_on(charter, RULE_PRIORITY_CLASSES);
    if (!name || !rules->states[RULE_PRIORITY_CLASSES] || lists(&rules->priority_classes, name))
        return;
    /* To name the class that it would get anyway gains it nothing. */
    const char *given = charter_on(charter, RULE_DEFAULT_PRIORITY_CLASS)->default_priority_class;
    struct offence offence = {RULE_PRIORITY_CLASSES, name, 0};
    if (!text_equal(name, given ? given : charter->usual_class) && note(inspection, offence))
        refuse_choice(inspection, offence, "priority class", &rules->priority_classes,
                      "Name no class");
}

static bool is_added_by_kubernetes(const struct charter *charter, const struct pod_spec *spec,
                                   const struct toleration *toleration)
{
    const char *key = toleration->key;
    if (text_equal(key, "node.kubernetes.io/not-ready") ||
        text_equal(key, "node.kubernetes.io/unreachable"))
        return toleration->effect == TAINT_NO_EXECUTE;
    if (text_equal(key, "node.kubernetes.io/memory-pressure"))
        return toleration->effect == TAINT_NO_SCHEDULE;
    for (size_t i = 0; i < charter->runtime_class_count; i++) {
        const struct runtime_class *runtime = &charter->runtime_classes[i];
        if (text_equal(runtime->name, spec->runtime_class) &&
            tolerations_cover(&runtime->tolerations, toleration))
            return true;
    }
    return strchr(key, '/') && spec_asks_for(spec, key);
}

static bool is_added_by_preset(const struct charter *charter, const struct pod_spec *spec,
                               const struct toleration *toleration)
{
    if (!charter->presets)
        return false;
    ARRAY_EACH (preset, charter->presets) {
        if (tolerations_cover(&preset->tolerations, toleration) &&
            spec_asks_for(spec, preset->resource))
            return true;
    }
    return false;
}

/* As kubectl taint spells a taint. The caller frees it. */
static char *spell_toleration(const struct toleration *toleration)
{
    static const char *const effects[] = {[TAINT_ANY_EFFECT] = "",
                                          [TAINT_NO_SCHEDULE] = ":NoSchedule",
                                          [TAINT_PREFER_NO_SCHEDULE] = ":PreferNoSchedule",
                                          [TAINT_NO_EXECUTE] = ":NoExecute"};
    return xasprintf("%s%s%s%s", *toleration->key ? toleration->key : "(any key)",
                     toleration->value ? "=" : "", toleration->value ? toleration->value : "",
                     effects[toleration->effect]);
}

static void note_toleration(struct inspection *inspection, const struct toleration *toleration,
                            const struct tolerations *allowed)
{
    char *spelling = spell_toleration(toleration);
    struct offence offence = {RULE_TOLERATIONS, spelling, 0};
    if (note(inspection, offence)) {
        struct strings choices = {0};
        ARRAY_EACH (choice, allowed)
            ARRAY_PUSH(&choices, spell_toleration(choice));
        refuse_choice(inspection, offence, "toleration", &choices, "Remove it");
        strings_free(&choices);
    }
    free(spelling);
}

static void check_tolerations(struct inspection *inspection, const struct pod_spec *spec)
{
    const struct charter *charter = inspection->charter;
    const struct rules *rules = charter_on(charter, RULE_TOLERATIONS);
    if (!rules->states[RULE_TOLERATIONS])
        return;
    ARRAY_EACH (toleration, &spec->tolerations) {
        if (!inspection->breach && !tolerations_cover(&rules->tolerations, toleration) &&
            !is_added_by_kubernetes(charter, spec, toleration) &&
            !is_added_by_preset(charter, spec, toleration))
            note_toleration(inspection, toleration, &rules->tolerations);
    }
}

/* Only a required term keeps other pods out. */
static void check_anti_affinity(struct inspection *inspection, const struct pod_spec *spec)
{
    const struct rules *rules = charter_on(inspection->charter, RULE_ANTI_AFFINITY_KEYS);
    if (!rules->states[RULE_ANTI_AFFINITY_KEYS])
        return;
    ARRAY_EACH (term, &spec->rules.anti_affinity) {
        struct offence offence = {RULE_ANTI_AFFINITY_KEYS, term->topology_key, 0};
        if (!lists(&rules->anti_affinity_keys, term->topology_key) && note(inspection, offence))
            refuse_choice(inspection, offence, "anti-affinity topologyKey",
                          &rules->anti_affinity_keys, "Make the term a preferred one");
    }
}

static void check_node_selector(struct inspection *inspection, const struct pod_spec *spec)
{
    const struct rules *rules = charter_on(inspection->charter, RULE_NODE_SELECTOR);
    for (struct label label = {0}; labels_next(&rules->node_selector, &label);) {
        const char *own = labels_get(&spec->node_selector, label.key);
        if (text_equal(own, label.value))
            continue;
        char *subject = xasprintf("%s%s%s", label.key, own ? "=" : "", own ? own : "");
        if (note(inspection, (struct offence){RULE_NODE_SELECTOR, subject, 0}))
            report(inspection, RULE_NODE_SELECTOR, "keeps pods on nodes with %s=%s, but %s%s. %s",
                   label.key, label.value, own ? "they select " : "they do not select that",
                   own ? subject : "",
                   own ? "Leave that key out of their nodeSelector"
                       : "Add it to their nodeSelector, or submit the workload again");
        free(subject);
    }
}

/* Members that it can start without count too, since they follow without asking again. */
static void check_size(struct inspection *inspection, const struct workload *workload)
{
    uint32_t most = charter_on(inspection->charter, RULE_MAX_GANG_SIZE)->max_gang_size;
    int64_t size = 0;
    bool may_grow = false;
    ARRAY_EACH (role, &workload->roles) {
        size += role_members(role, 0);
        may_grow |= role->spare > 0;
    }
    size = MAX_OF(size, (int64_t)workload->options.gang_size);
    if (most && size > most && note(inspection, (struct offence){RULE_MAX_GANG_SIZE, "", size}))
        report(inspection, RULE_MAX_GANG_SIZE,
               "allows %u pod%s at once, but this gang %s %" PRId64 ". %s", most, text_plural(most),
               may_grow ? "may grow to" : "has", size,
               may_grow ? "Lower the maximum that it scales to" : "Ask for fewer, or split it up");
}

static void check_runtime(struct inspection *inspection, duration_t stated)
{
    duration_t most = charter_on(inspection->charter, RULE_MAX_RUNTIME)->max_runtime;
    if (most && stated > most && note(inspection, (struct offence){RULE_MAX_RUNTIME, "", stated}))
        report(inspection, RULE_MAX_RUNTIME,
               "allows a run of %s, but this asks for %s. Set muster.dev/runtime to no more than "
               "that, and have longer work go on from a checkpoint",
               duration_format(most).text, duration_format(stated).text);
}

static void inspect(struct inspection *inspection, const struct workload *workload)
{
    check_class(inspection, workload->options.priority_class);
    ARRAY_EACH (role, &workload->roles) {
        check_class(inspection, role->spec->priority_class);
        check_tolerations(inspection, role->spec);
        check_anti_affinity(inspection, role->spec);
        check_node_selector(inspection, role->spec);
    }
    check_size(inspection, workload);
    check_runtime(inspection, workload->options.runtime);
}

char *breach_find(const struct charter *charter, const struct workload *workload,
                  const struct workload *before)
{
    if (!charter_has_rules(charter))
        return NULL;
    struct inspection inspection = {.charter = charter, .is_excusing = true};
    if (before)
        inspect(&inspection, before);
    inspection.is_excusing = false;
    inspect(&inspection, workload);

    struct excuse *excuse = inspection.excuses;
    HASH_CLEAR(hh, inspection.excuses);
    while (excuse) {
        struct excuse *next = excuse->hh.next;
        free(excuse->key);
        free(excuse);
        excuse = next;
    }
    return inspection.breach;
}
