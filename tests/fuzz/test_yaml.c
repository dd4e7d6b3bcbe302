/* Whatever is read can be written, and reads back as something that is written the same. */
#include "kube/yaml.h"
#include "tests/fuzz/fuzz.h"

static json_t *rewritten(const json_t *document)
{
    char *text = yaml_write(document);
    struct error error;
    json_t *documents = yaml_read_text(text, strlen(text), &error);
    HOLDS(json_array_size(documents) == 1);
    json_t *again = json_incref(json_array_get(documents, 0));
    json_decref(documents);
    free(text);
    return again;
}

/* As for kubectl, 2.0 in YAML is 2, so only JSON text may change in the first round. */
static void check_round_trip(const json_t *document, bool may_be_json)
{
    json_t *once = rewritten(document);
    json_t *twice = rewritten(once);
    HOLDS(may_be_json || json_equal(once, document));
    HOLDS(json_equal(twice, once));
    json_decref(twice);
    json_decref(once);
}

int fuzz_one(const char *bytes, size_t length)
{
    struct error error = {""};
    json_t *documents = yaml_read_text(bytes, length, &error);
    fuzz_explained(documents, &error);
    bool may_be_json = memchr(bytes, '{', length) || memchr(bytes, '[', length);
    for (size_t i = 0; i < MIN_OF(json_array_size(documents), 4); i++) {
        check_round_trip(json_array_get(documents, i), may_be_json);
        HOLDS(yaml_find_line(bytes, length, i, "spec.roles[1].name: is missing") <= length + 1);
    }
    json_decref(documents);
    return 0;
}
