#include "kube/annotations.h"

#include <ctype.h>

#include "base/spelling.h"
#include "base/text.h"
#include "kube/checks.h"
#include "kube/json.h"
#include "kube/rules/timing_stamps.h"

enum {
    MAX_NAME_LENGTH = 253,
    MAX_LABEL_LENGTH = 63,
    MAX_COUNT_DIGITS = 9,
    MAX_TOPOLOGY_LEVELS = 8,
    MAX_PREDECESSORS = 1000,
    MAX_GPU_MODELS = 16,
    MAX_CAPABILITY = 30, /* a larger one is surely missing its dot */
    MAX_SHOWN_LENGTH = 80,
};

const char *const annotation_stamps[] = {
    STAMP_SUBMITTED,    STAMP_SUBMITTER,    STAMP_ADMITTED, STAMP_STATE, STAMP_MET,
    STAMP_CLAIMED,      STAMP_EVICTIONS,    STAMP_GRANTED,  STAMP_GUEST, STAMP_ID,
    STAMP_SUSPENDED_BY, STAMP_GRANTED_TIME, STAMP_OVERRAN,  NULL,
};

instant_t object_stamp(const json_t *object, const char *stamp, instant_t fallback)
{
    const char *text = object_annotation(object, stamp);
    instant_t instant;
    return text && instant_parse(text, &instant) ? instant : fallback;
}

static bool read_boolean(const char *value, bool *result, struct error *error)
{
    *result = text_equal(value, "true");
    return *result || text_equal(value, "false") || FAIL(error, "use \"true\" or \"false\"");
}

/* Its meaning is in annotations_ask_for_queue. */
static bool read_queued(const char *value, struct queue_options *options, struct error *error)
{
    (void)options;
    bool queued;
    return read_boolean(value, &queued, error);
}

static bool read_hold(const char *value, struct queue_options *options, struct error *error)
{
    return read_boolean(value, &options->hold, error);
}

/* A DNS subdomain, as the API server demands of most names. */
static bool is_object_name(const char *name)
{
    if (strlen(name) > MAX_NAME_LENGTH)
        return false;
    for (;;) {
        size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
        if (length == 0 || name[0] == '-' || name[length - 1] == '-')
            return false;
        if (name[length] != '.')
            return name[length] == '\0';
        name += length + 1;
    }
}

static bool read_priority_class(const char *value, struct queue_options *options,
                                struct error *error)
{
    if (!is_object_name(value))
        return FAIL(error, "use the name of a PriorityClass (lower-case letters, digits, '-' and "
                           "'.'); `kubectl get priorityclasses` lists them");
    replace_string(&options->priority_class, value);
    return true;
}

static bool read_duration(const char *value, duration_t *result, struct error *error)
{
    duration_t duration;
    if (!duration_parse(value, &duration, error) || duration <= 0)
        return FAIL(error, "use a duration above zero and within ten years, such as 90s, 20m, "
                           "1h30m or 01:30:00");
    *result = duration;
    return true;
}

static bool read_start_timeout(const char *value, struct queue_options *options,
                               struct error *error)
{
    return read_duration(value, &options->start_timeout, error);
}

static bool read_runtime(const char *value, struct queue_options *options, struct error *error)
{
    return read_duration(value, &options->runtime, error);
}

static bool read_count(const char *value, uint32_t *count, const char *of, struct error *error)
{
    size_t digits = strspn(value, "0123456789");
    if (digits && digits <= MAX_COUNT_DIGITS && !value[digits])
        *count = (uint32_t)strtoul(value, NULL, 10);
    return *count || FAIL(error, "use a whole number of %s, \"1\" or more", of);
}

static bool read_min_members(const char *value, struct queue_options *options, struct error *error)
{
    return read_count(value, &options->min_members, "pods", error);
}

static bool read_gang_size(const char *value, struct queue_options *options, struct error *error)
{
    return read_count(value, &options->gang_size, "pods", error);
}

static bool read_group_limit(const char *value, struct queue_options *options, struct error *error)
{
    return read_count(value, &options->group_limit, "workloads", error);
}

/* Spelled as a label's value is. */
static bool is_word(const char *word, size_t longest)
{
    size_t length = 0;
    while (isalnum((unsigned char)word[length]) || (word[length] && strchr("-_.", word[length])))
        length++;
    return length && length <= longest && !word[length] && isalnum((unsigned char)word[0]) &&
           isalnum((unsigned char)word[length - 1]);
}

/* Wide enough for a label's value and for an object's name, since either may be copied here. */
static bool read_name(const char *value, char **name, struct error *error)
{
    if (!is_word(value, MAX_NAME_LENGTH))
        return FAIL(error,
                    "use up to %d letters, digits, '-', '_' and '.', with a letter or a "
                    "digit at each end",
                    MAX_NAME_LENGTH);
    replace_string(name, value);
    return true;
}

static bool read_gang(const char *value, struct queue_options *options, struct error *error)
{
    return read_name(value, &options->gang, error);
}

static bool read_group(const char *value, struct queue_options *options, struct error *error)
{
    return read_name(value, &options->group, error);
}

struct strings annotation_items(const char *value)
{
    static const char blanks[] = " \t\n";
    struct strings items = {0};
    while (value) {
        value += strspn(value, blanks);
        size_t length = strcspn(value, ",");
        const char *next = value[length] ? value + length + 1 : NULL;
        while (length && strchr(blanks, value[length - 1]))
            length--;
        ARRAY_PUSH(&items, xstrndup(value, length));
        value = next;
    }
    return items;
}

/* NULL if it is not valid. `kubectl -o name` prints "job.batch/NAME"; the group is dropped. */
static char *spell_predecessor(const char *item)
{
    const char *slash = strchr(item, '/');
    if (!slash)
        return is_object_name(item) ? xstrdup(item) : NULL;
    char *kind = xstrndup(item, strcspn(item, "./"));
    bool valid = is_word(kind, MAX_LABEL_LENGTH) && is_object_name(slash + 1);
    char *predecessor = valid ? xasprintf("%s%s", kind, slash) : NULL;
    free(kind);
    return predecessor;
}

static bool read_after(const char *value, struct queue_options *options, struct error *error)
{
    struct strings items = annotation_items(value);
    bool valid = items.count <= MAX_PREDECESSORS;
    for (size_t i = 0; valid && i < items.count; i++) {
        char *predecessor = spell_predecessor(items.items[i]);
        valid = predecessor != NULL;
        if (valid && !strings_contain(&rare_options_edit(options)->after, predecessor))
            strings_add(&rare_options_edit(options)->after, predecessor);
        free(predecessor);
    }
    strings_free(&items);
    return valid || FAIL(error,
                         "use up to %d workloads of this namespace, each as NAME or "
                         "KIND/NAME, with commas between them",
                         MAX_PREDECESSORS);
}

static bool read_checks(const char *value, struct queue_options *options, struct error *error)
{
    return check_names_parse(value, &rare_options_edit(options)->checks, error);
}

static bool read_preemptible(const char *value, struct queue_options *options, struct error *error)
{
    bool on_demand;
    if (!read_boolean(value, &on_demand, error))
        return false;
    options->preemptible = on_demand ? PREEMPTIBLE_ON_DEMAND : PREEMPTIBLE_NOT_INSIDE;
    return true;
}

/* A name, with or without a DNS subdomain and a slash before it. */
static bool is_label_key(const char *key)
{
    const char *slash = strchr(key, '/');
    char *prefix = slash ? xstrndup(key, (size_t)(slash - key)) : NULL;
    bool valid =
        (!prefix || is_object_name(prefix)) && is_word(slash ? slash + 1 : key, MAX_LABEL_LENGTH);
    free(prefix);
    return valid;
}

static bool read_topology_required(const char *value, struct queue_options *options,
                                   struct error *error)
{
    if (!is_label_key(value))
        return FAIL(error, "use one node label key, such as topology.kubernetes.io/zone");
    replace_string(&rare_options_edit(options)->topology.required, value);
    return true;
}

static bool read_topology_preferred(const char *value, struct queue_options *options,
                                    struct error *error)
{
    struct strings keys = annotation_items(value);
    struct strings *preferred = &rare_options_edit(options)->topology.preferred;
    bool valid = keys.count <= MAX_TOPOLOGY_LEVELS;
    for (size_t i = 0; valid && i < keys.count; i++) {
        valid = is_label_key(keys.items[i]) && !strings_contain(preferred, keys.items[i]);
        strings_add(preferred, keys.items[i]);
    }
    strings_free(&keys);
    return valid || FAIL(error,
                         "use up to %d different node label keys, narrowest first, with "
                         "commas between them",
                         MAX_TOPOLOGY_LEVELS);
}

static bool read_gpu_model(const char *value, struct queue_options *options, struct error *error)
{
    struct strings *models = &rare_options_edit(options)->gpus.models;
    *models = annotation_items(value);
    bool valid = models->count <= MAX_GPU_MODELS;
    ARRAY_EACH (model, models)
        valid &= is_word(*model, MAX_LABEL_LENGTH);
    return valid || FAIL(error,
                         "use up to %d models, best first, with commas between them and no "
                         "spaces in them, such as H100,A100-SXM4-80GB",
                         MAX_GPU_MODELS);
}

/* As a quantity, or as data sheets have it: "80GB", "80 GiB". */
static bool read_gpu_memory(const char *value, struct queue_options *options, struct error *error)
{
    size_t digits = strspn(value, "0123456789.");
    const char *unit = value + digits + (value[digits] == ' ');
    char *quantity = xasprintf("%.*s%.*s", (int)digits, value, (int)strcspn(unit, "B"), unit);
    const char *rest = unit + strcspn(unit, "B");
    amount_t *memory = &rare_options_edit(options)->gpus.least.memory;
    bool valid = (*unit == 'M' || *unit == 'G' || *unit == 'T') && (!*rest || !rest[1]) &&
                 quantity_parse(quantity, memory, error) && *memory > 0;
    free(quantity);
    return valid || FAIL(error, "use an amount with a unit, such as 80GB or 24Gi");
}

static bool read_gpu_capability(const char *value, struct queue_options *options,
                                struct error *error)
{
    struct gpu_version *version = &rare_options_edit(options)->gpus.least.capability;
    return (gpu_version_parse(value, version) && version->count <= 2 &&
            version->parts[0] < MAX_CAPABILITY) ||
           FAIL(error, "use a compute capability with its dot, such as \"8.0\" for sm_80");
}

static bool read_gpu_driver(const char *value, struct queue_options *options, struct error *error)
{
    return gpu_version_parse(value, &rare_options_edit(options)->gpus.least.driver) ||
           FAIL(error, "use a version of up to three numbers, such as \"550\" or 535.104.05");
}

static bool read_gpu_ecc(const char *value, struct queue_options *options, struct error *error)
{
    return read_boolean(value, &rare_options_edit(options)->gpus.least.has_ecc, error);
}

static const struct annotation {
    const char *name; /* after the prefix */
    bool (*read)(const char *value, struct queue_options *options, struct error *error);
} annotations[] = {
    {"queued", read_queued},
    {"priority-class", read_priority_class},
    {"hold", read_hold},
    {"start-timeout", read_start_timeout},
    {"runtime", read_runtime},
    {"min-members", read_min_members},
    {"gang", read_gang},
    {"gang-size", read_gang_size},
    {"group", read_group},
    {"group-limit", read_group_limit},
    {"topology-required", read_topology_required},
    {"topology-preferred", read_topology_preferred},
    {"after", read_after},
    {"preemptible", read_preemptible},
    {"gpu-model", read_gpu_model},
    {"gpu-memory", read_gpu_memory},
    {"gpu-capability", read_gpu_capability},
    {"gpu-driver", read_gpu_driver},
    {"gpu-ecc", read_gpu_ecc},
    {"checks", read_checks},
};

static const struct annotation *annotation_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(annotations); i++)
        if (text_equal(annotations[i].name, name))
            return &annotations[i];
    return NULL;
}

bool annotation_is_users(const char *key)
{
    for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
        if (text_equal(*stamp, key))
            return false;
    return text_starts_with(key, MUSTER_PREFIX) && !text_equal(key, MARK_MEMBER_OF) &&
           !text_equal(key, MARK_ROLE) && !text_equal(key, MARK_ADDED);
}

static bool refuse_key(const char *name, struct error *error)
{
    struct spelling spelling = {.typed = name};
    struct text valid = {0};
    for (size_t i = 0; i < COUNT_OF(annotations); i++) {
        spelling_offer(&spelling, annotations[i].name);
        text_separate(&valid, ", ");
        text_add(&valid, annotations[i].name);
    }
    struct text guess = {0};
    if (spelling.nearest)
        text_printf(&guess, " Did you mean %s%s?", MUSTER_PREFIX, spelling.nearest);
    char *shown = text_message(name, MAX_SHOWN_LENGTH);
    error_format(error, "annotation %s%s is unknown.%s After the prefix, the valid keys are %s",
                 MUSTER_PREFIX, shown, text_string(&guess), text_string(&valid));
    free(shown);
    text_free(&guess);
    text_free(&valid);
    return false;
}

static bool read_one(const char *key, const json_t *json, struct queue_options *options,
                     struct error *error)
{
    const char *name = key + strlen(MUSTER_PREFIX);
    const struct annotation *annotation = annotation_named(name);
    if (!annotation)
        return refuse_key(name, error);
    const char *value = json_string_value(json);
    if (!value)
        return FAIL(error, "annotation %s must be a string: put its value in quotes", key);
    if (strlen(value) != json_string_length(json))
        return FAIL(error, "annotation %s holds a NUL character", key);
    if (annotation->read(value, options, error))
        return true;
    char *shown = text_message(value, MAX_SHOWN_LENGTH);
    error_prefix(error, "annotation %s cannot be \"%s\"", key, shown);
    free(shown);
    return false;
}

static bool stands_alone(const json_t *object, const char *key, const char *needed)
{
    return object_annotation(object, key) && !object_annotation(object, needed);
}

static bool check_pairs(const json_t *object, const json_t *old, struct error *error)
{
    static const struct {
        const char *key;
        const char *needed;
    } pairs[] = {
        {ANNOTATION_GANG_SIZE, ANNOTATION_GANG},
        {ANNOTATION_GROUP_LIMIT, ANNOTATION_GROUP},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (stands_alone(object, pairs[i].key, pairs[i].needed) &&
            !stands_alone(old, pairs[i].key, pairs[i].needed))
            return FAIL(error, "annotation %s needs %s, the name that its workloads share",
                        pairs[i].key, pairs[i].needed);
    }
    return true;
}

static bool read_changes(const json_t *object, const json_t *old, struct queue_options *options,
                         struct error *error)
{
    json_t *current = field(object, "metadata.annotations");
    const json_t *previous = field(old, "metadata.annotations");
    const char *key;
    json_t *value;
    *options = (struct queue_options){0};
    json_object_foreach (current, key, value) {
        if (annotation_is_users(key) && !json_equal(value, json_object_get(previous, key)) &&
            !read_one(key, value, options, error))
            return false;
    }
    return check_pairs(object, old, error);
}

bool annotations_read(const json_t *object, struct queue_options *options, struct error *error)
{
    return read_changes(object, NULL, options, error);
}

bool annotations_check_changes(const json_t *object, const json_t *old, struct error *error)
{
    struct queue_options options;
    bool valid = read_changes(object, old, &options, error);
    queue_options_free(&options);
    return valid;
}

bool annotation_check(const char *key, const char *value, struct error *error)
{
    struct queue_options options = {0};
    json_t *json = json_string(value);
    bool valid = !annotation_is_users(key) || read_one(key, json, &options, error);
    json_decref(json);
    queue_options_free(&options);
    return valid;
}

bool annotations_opt_out(const json_t *object)
{
    return text_equal(object_annotation(object, ANNOTATION_QUEUED), "false");
}

bool annotations_ask_for_queue(const json_t *object)
{
    if (annotations_opt_out(object))
        return false;
    json_t *all = field(object, "metadata.annotations");
    const char *key;
    json_t *value;
    json_object_foreach (all, key, value) {
        if (annotation_is_users(key))
            return true;
    }
    return false;
}
