#include "kube/values.h"

#include "kube/json.h"

/* So that one absurd workload cannot crowd the others out of the object. */
enum {
    LONGEST_TEXT = 600,
    MOST_RESOURCES = 32,
};

void json_put(json_t *object, const char *key, json_t *value)
{
    if (value)
        json_object_set_new(object, key, value);
}

json_t *to_json_text(const char *text)
{
    if (!text || !*text)
        return NULL;
    char *safe = text_message(text, LONGEST_TEXT);
    json_t *json = json_string(safe);
    free(safe);
    return json;
}

char *from_json_text(const json_t *json)
{
    const char *text = json_string_value(json);
    return text && *text ? text_message(text, LONGEST_TEXT) : NULL;
}

json_t *to_json_texts(const struct strings *texts, size_t limit)
{
    size_t count = limit ? MIN_OF(texts->count, limit) : texts->count;
    json_t *json = count ? json_array() : NULL;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, to_json_text(texts->items[i]));
    return json;
}

struct strings from_json_texts(const json_t *json)
{
    struct strings texts = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        char *text = from_json_text(json_array_get(json, i));
        if (text)
            ARRAY_PUSH(&texts, text);
    }
    return texts;
}

json_t *to_json_count(size_t count)
{
    return count ? json_integer((json_int_t)count) : NULL;
}

uint32_t from_json_count(const json_t *object, const char *key)
{
    int64_t count = field_integer(object, key, 0);
    return count < 0 || count > UINT32_MAX ? 0 : (uint32_t)count;
}

json_t *to_json_instant(instant_t instant)
{
    return instant && instant != INSTANT_NEVER ? json_string(instant_format(instant).text) : NULL;
}

json_t *to_json_amount(amount_t amount, bool in_bytes)
{
    return json_string(quantity_format(amount, in_bytes).text);
}

amount_t from_json_amount(const json_t *json)
{
    amount_t amount;
    struct error ignored;
    const char *text = json_string_value(json);
    return text && quantity_parse(text, &amount, &ignored) ? amount : 0;
}

json_t *to_json_resources(const struct resources *resources)
{
    json_t *json = json_object();
    ARRAY_EACH (entry, resources) {
        if (json_object_size(json) == MOST_RESOURCES)
            break;
        json_put(json, entry->resource->name,
                 to_json_amount(entry->amount, entry->resource->in_bytes));
    }
    return json;
}

struct resources from_json_resources(json_t *json)
{
    struct resources resources = {0};
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value)
        resources_set(&resources, from_json_resource_name(key), from_json_amount(value));
    return resources;
}

const struct resource *from_json_resource_name(const char *key)
{
    char *name = text_message(key, LONGEST_TEXT);
    const struct resource *resource = resource_named(name);
    free(name);
    return resource;
}
