#include "kube/extender/wire.h"

#include <strings.h>

static void add_json(struct text *text, const json_t *value)
{
    char *encoded = json_dumps(value, JSON_COMPACT);
    text_add(text, encoded);
    free(encoded);
}

static void add_names(struct text *text, const struct offer *offer)
{
    json_t *names = json_array();
    ARRAY_EACH (node, offer)
        json_array_append_new(names, json_string(node->name));
    text_add(text, ",\"Nodes\":null,\"NodeNames\":");
    add_json(text, names);
    json_decref(names);
}

static void add_objects(struct text *text, const struct offer *offer)
{
    text_add(text, ",\"Nodes\":{\"metadata\":{},\"items\":[");
    ARRAY_EACH (node, offer) {
        text_add(text, node == offer->items ? "" : ",");
        text_add(text, node->object);
    }
    text_add(text, "]},\"NodeNames\":null");
}

static bool offers_names(const struct offer *offer)
{
    return !offer->items[0].object;
}

char *extender_encode_arguments(const json_t *pod, const struct offer *offer)
{
    struct text text = {0};
    text_add(&text, "{\"Pod\":");
    add_json(&text, pod);
    if (offers_names(offer))
        add_names(&text, offer);
    else
        add_objects(&text, offer);
    text_add(&text, "}");
    return text_take(&text);
}

/* Remembers the first value that has the wrong type, which fails the whole reply. */
struct reading {
    const char *misfit;
};

/* NULL if it is missing, null or of another type. */
static json_t *typed(struct reading *reading, json_t *value, json_type type, const char *what)
{
    if (value && json_typeof(value) == type)
        return value;
    if (value && !json_is_null(value) && !reading->misfit)
        reading->misfit = what;
    return NULL;
}

static json_t *member(struct reading *reading, json_t *object, const char *name, json_type type)
{
    json_t *found = NULL;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (strcasecmp(key, name) == 0)
            found = value;
    }
    return typed(reading, found, type, name);
}

static const char *text_member(struct reading *reading, json_t *object, const char *name)
{
    const char *text = json_string_value(member(reading, object, name, JSON_STRING));
    return text ? text : "";
}

static bool is_well_typed(const struct reading *reading, struct error *error)
{
    return !reading->misfit || FAIL(error, "in its reply, %s has the wrong type", reading->misfit);
}

static json_t *parse(const struct text *reply, struct error *error)
{
    json_t *value = json_loadb(text_string(reply), reply->length,
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, NULL);
    if (!value)
        error_format(error, "its reply is not JSON");
    return value;
}

static int compare_to_offered(const void *name, const void *node)
{
    return strcmp(name, ((const struct offered_node *)node)->name);
}

static struct node_opinion *opinion_on(const struct offer *offer, const char *name)
{
    const struct offered_node *node =
        bsearch(name, offer->items, offer->count, sizeof *offer->items, compare_to_offered);
    return node ? node->opinion : NULL;
}

static bool accept_names(struct reading *reading, json_t *names, const struct offer *offer,
                         struct error *error)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name =
            json_string_value(typed(reading, json_array_get(names, i), JSON_STRING, "NodeNames"));
        struct node_opinion *opinion = name ? opinion_on(offer, name) : NULL;
        if (!opinion)
            return is_well_typed(reading, error) &&
                   FAIL(error, "it accepts node \"%.80s\", which it was not offered",
                        name ? name : "");
        opinion->ruling = NODE_ACCEPTED;
    }
    return true;
}

static void accept_objects(struct reading *reading, json_t *list, const struct offer *offer)
{
    json_t *items = member(reading, list, "items", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(items); i++) {
        json_t *node = typed(reading, json_array_get(items, i), JSON_OBJECT, "items");
        json_t *metadata = member(reading, node, "metadata", JSON_OBJECT);
        struct node_opinion *opinion = opinion_on(offer, text_member(reading, metadata, "name"));
        if (opinion)
            opinion->ruling = NODE_ACCEPTED;
    }
}

/* Only the list of those that pass decides. These two maps say why the others did not. */
static void note_refusals(struct reading *reading, json_t *result, const struct offer *offer,
                          char **refusal)
{
    json_t *for_now = member(reading, result, "FailedNodes", JSON_OBJECT);
    json_t *for_good = member(reading, result, "FailedAndUnresolvableNodes", JSON_OBJECT);
    ARRAY_EACH (node, offer) {
        json_t *reason = json_object_get(for_good, node->name);
        if (node->opinion->ruling == NODE_ACCEPTED)
            continue;
        if (reason)
            node->opinion->ruling = NODE_REFUSED_FOR_GOOD;
        else
            reason = json_object_get(for_now, node->name);
        if (!*refusal && json_string_length(typed(reading, reason, JSON_STRING, "a node's reason")))
            *refusal = xstrdup(json_string_value(reason));
    }
}

static bool read_filtered(json_t *value, const struct offer *offer, char **refusal,
                          struct error *error)
{
    struct reading reading = {0};
    json_t *result = typed(&reading, value, JSON_OBJECT, "the result");
    const char *complaint = text_member(&reading, result, "Error");
    if (*complaint)
        return FAIL(error, "it says: %.300s", complaint);
    json_t *names = member(&reading, result, "NodeNames", JSON_ARRAY);
    json_t *objects = member(&reading, result, "Nodes", JSON_OBJECT);
    ARRAY_EACH (node, offer)
        node->opinion->ruling = NODE_REFUSED;
    if (!names || !offers_names(offer))
        accept_objects(&reading, objects, offer);
    else if (!accept_names(&reading, names, offer, error))
        return false;
    note_refusals(&reading, result, offer, refusal);
    return is_well_typed(&reading, error);
}

bool extender_read_filtered(const struct text *reply, const struct offer *offer, char **refusal,
                            struct error *error)
{
    json_t *value = parse(reply, error);
    bool read = value && read_filtered(value, offer, refusal, error);
    json_decref(value);
    return read;
}

/* The scheduler does not hold scores to their range of 0 to 10, and adds up a host's entries. */
static void add_score(struct node_opinion *opinion, json_int_t score)
{
    json_int_t total = opinion->score + MAX_OF(MIN_OF(score, INT32_MAX), INT32_MIN);
    opinion->score = (int32_t)MAX_OF(MIN_OF(total, INT32_MAX), INT32_MIN);
}

bool extender_read_priorities(const struct text *reply, const struct offer *offer,
                              struct error *error)
{
    json_t *value = parse(reply, error);
    if (!value)
        return false;
    struct reading reading = {0};
    json_t *list = typed(&reading, value, JSON_ARRAY, "the list");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = typed(&reading, json_array_get(list, i), JSON_OBJECT, "an entry");
        struct node_opinion *opinion = opinion_on(offer, text_member(&reading, entry, "Host"));
        json_t *score = member(&reading, entry, "Score", JSON_INTEGER);
        if (opinion)
            add_score(opinion, json_integer_value(score));
    }
    json_decref(value);
    return is_well_typed(&reading, error);
}
