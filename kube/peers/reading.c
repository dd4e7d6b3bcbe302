#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/peers/dialect.h"

static const char *entry(const json_t *map, const char *key)
{
    const char *value = json_string_value(json_object_get(map, key));
    return value && *value ? value : NULL;
}

const char *metadata_value(const struct metadata *metadata, const char *key)
{
    const char *annotation = entry(metadata->annotations, key);
    return annotation ? annotation : entry(metadata->labels, key);
}

/* A template's labels lie beside its annotations. */
static struct metadata template_metadata(const json_t *object, const struct pod_template *template)
{
    const char *last = strrchr(template->annotations, '/');
    char *pointer = xstrndup(template->annotations, (size_t)(last - template->annotations));
    const json_t *parent = pointer_find(object, pointer);
    free(pointer);
    return (struct metadata){field(parent, "labels"), json_object_get(parent, last + 1)};
}

struct reading reading_start(const struct workload_kind *kind, const json_t *object,
                             const struct pod_templates *templates)
{
    struct reading reading = {
        .object = object,
        .is_pod = kind->restraint == RESTRAINT_BARE,
        .own = {field(object, "metadata.labels"), field(object, "metadata.annotations")},
    };
    ARRAY_EACH (template, templates)
        ARRAY_PUSH(&reading.templates,
                   reading.is_pod ? reading.own : template_metadata(object, template));
    return reading;
}

const char *reading_find(const struct reading *reading, const char *key)
{
    const char *value = metadata_value(&reading->own, key);
    for (size_t i = 0; !value && i < reading->templates.count; i++)
        value = metadata_value(&reading->templates.items[i], key);
    return value;
}

const char *reading_meaning(const struct reading *reading, const char *name)
{
    ARRAY_EACH (meaning, &reading->meanings) {
        if (text_equal(meaning->name, name))
            return meaning->value;
    }
    return NULL;
}

bool reading_has(const struct reading *reading, const char *name)
{
    char *key = xasprintf(MUSTER_PREFIX "%s", name);
    bool written = object_annotation(reading->object, key);
    free(key);
    return written || reading_meaning(reading, name);
}

void reading_add(struct reading *reading, const char *name, const char *source, const char *value)
{
    if (value && !reading_meaning(reading, name))
        ARRAY_PUSH(&reading->meanings, {name, source, xstrdup(value)});
}

static char *format_message(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

static char *format_message(const char *format, va_list arguments)
{
    enum {
        LONGEST = 256 /* beyond which the API server may cut a warning */
    };
    struct text text = {0};
    text_vprintf(&text, format, arguments);
    char *message = text_message(text_string(&text), LONGEST);
    text_free(&text);
    return message;
}

void reading_warn(struct reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_message(format, arguments);
    va_end(arguments);
    if (!strings_contain(&reading->warnings, message))
        strings_add(&reading->warnings, message);
    free(message);
}

void reading_refuse(struct reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_message(format, arguments);
    va_end(arguments);
    if (!reading->refused)
        error_format(&reading->refusal, "%s", message);
    reading->refused = true;
    free(message);
}

void reading_ignore(struct reading *reading, const char *const *keys)
{
    for (; *keys; keys++)
        if (reading_find(reading, *keys))
            reading_warn(reading, "%s is ignored: Muster has nothing like it", *keys);
}

void reading_free(struct reading *reading)
{
    ARRAY_EACH (meaning, &reading->meanings)
        free(meaning->value);
    ARRAY_FREE(&reading->meanings);
    ARRAY_FREE(&reading->templates);
    strings_free(&reading->warnings);
}
