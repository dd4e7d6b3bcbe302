/*
 * The first document describes kinds, and the others are sized by them. Nothing is registered,
 * since the registry never forgets.
 */
#include "kube/json.h"
#include "kube/kinds/described.h"
#include "kube/kinds/marks.h"
#include "kube/yaml.h"
#include "tests/fuzz/fuzz.h"

static void try_kind(const struct workload_kind *kind, const json_t *original)
{
    json_t *object = json_deep_copy(original);
    fuzz_size(kind, object);
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    ARRAY_EACH (template, &templates)
        HOLDS(json_is_object(pointer_find(object, template->spec)));
    pod_templates_free(&templates);
    marks_write(kind, object, "id");
    fuzz_size(kind, object);
    json_decref(object);
}

static void try_description(const json_t *source, const json_t *documents)
{
    struct error error;
    struct cursor root = cursor_root(source, &error);
    struct kind_description *description = description_read(&root);
    if (!fuzz_explained(description, &error))
        return;
    struct workload_kind kind = described_kind(description);
    for (size_t i = 1; i < json_array_size(documents); i++)
        try_kind(&kind, json_array_get(documents, i));
    description_free(description);
}

int fuzz_one(const char *bytes, size_t length)
{
    struct error error;
    json_t *documents = yaml_read_text(bytes, length, &error);
    const json_t *first = json_array_get(documents, 0);
    if (json_is_object(first))
        try_description(first, documents);
    for (size_t i = 0; i < json_array_size(first); i++)
        try_description(json_array_get(first, i), documents);
    json_decref(documents);
    return 0;
}
