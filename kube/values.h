/*
 * The values of which Muster's own objects are made, to and from JSON. A to_json function returns
 * NULL for "nothing to say"; a from_json function never fails, and its texts are safe to show.
 */
#ifndef MUSTER_KUBE_VALUES_H
#define MUSTER_KUBE_VALUES_H

#include <jansson.h>

#include "base/instant.h"
#include "quota/resources.h"

/* Takes the value, and leaves the key out if there is none. */
void json_put(json_t *object, const char *key, json_t *value);

/* Both bound its length. The empty text counts as none. */
json_t *to_json_text(const char *text);
char *from_json_text(const json_t *json);

/* A limit of 0 cuts nothing. */
json_t *to_json_texts(const struct strings *texts, size_t limit);
struct strings from_json_texts(const json_t *json);

json_t *to_json_count(size_t count);
uint32_t from_json_count(const json_t *object, const char *key);

json_t *to_json_instant(instant_t instant);

/* A quantity string; always there. */
json_t *to_json_amount(amount_t amount, bool in_bytes);
amount_t from_json_amount(const json_t *json);

/* An object of quantity strings; always there. */
json_t *to_json_resources(const struct resources *resources);
struct resources from_json_resources(json_t *json);
const struct resource *from_json_resource_name(const char *key);

#endif
