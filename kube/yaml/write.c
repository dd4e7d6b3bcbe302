#include <yaml.h>

#include "base/text.h"
#include "kube/yaml.h"
#include "kube/yaml/scalar.h"

static int collect(void *context, unsigned char *bytes, size_t length)
{
    text_append(context, (const char *)bytes, length);
    return 1;
}

/* libyaml fails only without memory, or on invalid UTF-8, which jansson does not hold. */
static void emit(yaml_emitter_t *emitter, yaml_event_t *event, int initialized)
{
    if (!initialized || !yaml_emitter_emit(emitter, event))
        abort();
}

static void emit_scalar(yaml_emitter_t *emitter, const char *text, size_t length, bool quoted)
{
    yaml_event_t event;
    yaml_scalar_style_t style = quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_PLAIN_SCALAR_STYLE;
    emit(emitter, &event,
         yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)text, (int)length, 1, 1,
                                      style));
}

/* Other readers of YAML 1.1 take these for dates, base-60 numbers or special keys. */
static bool is_special_elsewhere(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return (digits && text[digits] == ':') || (digits == 4 && text[digits] == '-') ||
           text_equal(text, "<<") || text_equal(text, "=");
}

/* libyaml itself quotes what would break the syntax. */
static bool needs_quotes(const char *text, size_t length)
{
    struct error ignored;
    json_t *meaning = yaml_plain_scalar(text, &ignored);
    char *printable = text_message(text, length + 3);
    bool plain = json_is_string(meaning) && strlen(text) == length && text_equal(printable, text);
    free(printable);
    json_decref(meaning);
    return !plain || is_special_elsewhere(text);
}

static void emit_string(yaml_emitter_t *emitter, const char *text, size_t length)
{
    emit_scalar(emitter, text, length, needs_quotes(text, length));
}

/* A number gets no more digits than it needs to read back: 0.1, not 0.10000000000000001. */
static void emit_literal(yaml_emitter_t *emitter, const json_t *value)
{
    char text[64];
    size_t length = 0;
    for (size_t digits = 15; digits <= 17; digits++) {
        length =
            json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
        text[length] = '\0';
        if (!json_is_real(value) || strtod(text, NULL) == json_real_value(value))
            break;
    }
    emit_scalar(emitter, text, length, false);
}

static void emit_value(yaml_emitter_t *emitter, const json_t *value);

static void emit_object(yaml_emitter_t *emitter, const json_t *object)
{
    yaml_event_t event;
    emit(emitter, &event,
         yaml_mapping_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE));
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        emit_string(emitter, key, strlen(key));
        emit_value(emitter, member);
    }
    emit(emitter, &event, yaml_mapping_end_event_initialize(&event));
}

static void emit_array(yaml_emitter_t *emitter, const json_t *array)
{
    yaml_event_t event;
    emit(emitter, &event,
         yaml_sequence_start_event_initialize(&event, NULL, NULL, 1, YAML_BLOCK_SEQUENCE_STYLE));
    for (size_t i = 0; i < json_array_size(array); i++)
        emit_value(emitter, json_array_get(array, i));
    emit(emitter, &event, yaml_sequence_end_event_initialize(&event));
}

static void emit_value(yaml_emitter_t *emitter, const json_t *value)
{
    if (json_is_object(value)) {
        emit_object(emitter, value);
    } else if (json_is_array(value)) {
        emit_array(emitter, value);
    } else if (json_is_string(value)) {
        emit_string(emitter, json_string_value(value), json_string_length(value));
    } else {
        emit_literal(emitter, value ? value : json_null());
    }
}

char *yaml_write(const json_t *value)
{
    struct text text = {0};
    yaml_emitter_t emitter;
    yaml_event_t event;
    if (!yaml_emitter_initialize(&emitter))
        abort();
    yaml_emitter_set_output(&emitter, collect, &text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    emit(&emitter, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(&emitter, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    emit_value(&emitter, value);
    emit(&emitter, &event, yaml_document_end_event_initialize(&event, 1));
    emit(&emitter, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&emitter);
    return text_take(&text);
}
