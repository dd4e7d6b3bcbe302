#include "kube/annotations.h"

#include <ctype.h>

#include "base/spelling.h"
#include "base/text.h"
#include "kube/json.h"

enum {
    MAX_NAME_LENGTH = 253,
    MAX_LABEL_LENGTH = 63,
    MAX_COUNT_DIGITS = 9,
    MAX_TOPOLOGY_LEVELS = 8,
    MAX_SHOWN_LENGTH = 80,
};

const char *const annotation_stamps[] = {
    STAMP_SUBMITTED, STAMP_SUBMITTER, STAMP_ADMITTED, STAMP_STATE, NULL,
};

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

static bool read_min_members(const char *value, struct queue_options *options, struct error *error)
{
    size_t digits = strspn(value, "0123456789");
    if (digits && digits <= MAX_COUNT_DIGITS && !value[digits])
        options->min_members = (uint32_t)strtoul(value, NULL, 10);
    return options->min_members || FAIL(error, "use a whole number of pods, \"1\" or more");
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
    const char *name = slash ? slash + 1 : key;
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("-_.", name[length])))
        length++;
    char *prefix = slash ? xstrndup(key, (size_t)(slash - key)) : NULL;
    bool valid = (!prefix || is_object_name(prefix)) && length && length <= MAX_LABEL_LENGTH &&
                 !name[length] && isalnum((unsigned char)name[0]) &&
                 isalnum((unsigned char)name[length - 1]);
    free(prefix);
    return valid;
}

static bool read_topology_required(const char *value, struct queue_options *options,
                                   struct error *error)
{
    if (!is_label_key(value))
        return FAIL(error, "use one node label key, such as topology.kubernetes.io/zone");
    replace_string(&options->topology.required, value);
    return true;
}

static bool read_topology_preferred(const char *value, struct queue_options *options,
                                    struct error *error)
{
    struct strings *keys = &options->topology.preferred;
    do {
        value += strspn(value, " ");
        char *key = xstrndup(value, strcspn(value, ", "));
        value += strlen(key);
        value += strspn(value, " ");
        bool valid = is_label_key(key) && !strings_contain(keys, key) &&
                     keys->count < MAX_TOPOLOGY_LEVELS && (!*value || *value == ',');
        ARRAY_PUSH(keys, key);
        if (!valid)
            return FAIL(error,
                        "use up to %d different node label keys, narrowest first, with "
                        "commas between them",
                        MAX_TOPOLOGY_LEVELS);
    } while (*value++);
    return true;
}

static const struct annotation {
    const char *name; /* after the prefix */
    /* NULL if the name is set aside for a feature that this version lacks. */
    bool (*read)(const char *value, struct queue_options *options, struct error *error);
} annotations[] = {
    {"queued", read_queued},
    {"priority-class", read_priority_class},
    {"hold", read_hold},
    {"start-timeout", read_start_timeout},
    {"runtime", read_runtime},
    {"min-members", read_min_members},
    {"gang", NULL},
    {"gang-size", NULL},
    {"group", NULL},
    {"group-limit", NULL},
    {"topology-required", read_topology_required},
    {"topology-preferred", read_topology_preferred},
    {"after", NULL},
    {"preemptible", read_preemptible},
};

static const struct annotation *annotation_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(annotations); i++)
        if (text_equal(annotations[i].name, name))
            return &annotations[i];
    return NULL;
}

static bool is_written_by_user(const char *key)
{
    for (const char *const *stamp = annotation_stamps; *stamp; stamp++)
        if (text_equal(*stamp, key))
            return false;
    return text_starts_with(key, MUSTER_PREFIX);
}

static void add_nearest_key(struct text *message, const char *name)
{
    struct spelling spelling = {.typed = name};
    for (size_t i = 0; i < COUNT_OF(annotations); i++)
        spelling_offer(&spelling, annotations[i].name);
    if (!spelling.nearest)
        return;
    bool supported = annotation_named(spelling.nearest)->read;
    text_printf(message,
                supported ? " Did you mean %s%s?"
                          : " The nearest, %s%s, is not supported by this version.",
                MUSTER_PREFIX, spelling.nearest);
}

static bool refuse_key(const char *name, struct error *error)
{
    struct text message = {0};
    char *shown = text_message(name, MAX_SHOWN_LENGTH);
    text_printf(&message, "annotation %s%s ", MUSTER_PREFIX, shown);
    free(shown);
    if (annotation_named(name)) {
        text_add(&message, "is not supported by this version of Muster.");
    } else {
        text_add(&message, "is unknown.");
        add_nearest_key(&message, name);
    }
    struct text valid = {0};
    for (size_t i = 0; i < COUNT_OF(annotations); i++) {
        if (annotations[i].read) {
            text_separate(&valid, ", ");
            text_printf(&valid, "%s%s", MUSTER_PREFIX, annotations[i].name);
        }
    }
    error_format(error, "%s The valid keys are %s", text_string(&message), text_string(&valid));
    text_free(&valid);
    text_free(&message);
    return false;
}

static bool read_one(const char *key, const json_t *json, struct queue_options *options,
                     struct error *error)
{
    const char *name = key + strlen(MUSTER_PREFIX);
    const struct annotation *annotation = annotation_named(name);
    if (!annotation || !annotation->read)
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

static bool read_changes(const json_t *object, const json_t *old, struct queue_options *options,
                         struct error *error)
{
    json_t *current = field(object, "metadata.annotations");
    const json_t *previous = field(old, "metadata.annotations");
    const char *key;
    json_t *value;
    *options = (struct queue_options){0};
    json_object_foreach (current, key, value) {
        if (is_written_by_user(key) && !json_equal(value, json_object_get(previous, key)) &&
            !read_one(key, value, options, error))
            return false;
    }
    return true;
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

bool annotations_ask_for_queue(const json_t *object)
{
    if (text_equal(object_annotation(object, ANNOTATION_QUEUED), "false"))
        return false;
    json_t *all = field(object, "metadata.annotations");
    const char *key;
    json_t *value;
    json_object_foreach (all, key, value) {
        if (is_written_by_user(key))
            return true;
    }
    return false;
}
