/* Reading a node's GPUs from its labels. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "queue/objects/gpu.h"

#define NVIDIA "nvidia.com/"
#define MEBIBYTE ((amount_t)1024 * 1024)

enum {
    MOST_DEFAULTS = 2
};

/* Those of NVIDIA's GPU feature discovery, which has none for ECC. */
static const char *const defaults[GPU_ATTRIBUTE_COUNT][MOST_DEFAULTS + 1] = {
    [GPU_MODEL] = {NVIDIA "gpu.product"},
    [GPU_MEMORY] = {NVIDIA "gpu.memory"},
    [GPU_CAPABILITY] = {NVIDIA "gpu.compute.major+" NVIDIA "gpu.compute.minor"},
    [GPU_DRIVER] = {NVIDIA "cuda.driver-version.full", NVIDIA
                    "cuda.driver.major+" NVIDIA "cuda.driver.minor+" NVIDIA "cuda.driver.rev"},
    [GPU_ECC] = {"muster.dev/gpu-ecc"},
};

/* NULL after the last. */
static const char *source_at(const struct gpu_labels *map, enum gpu_attribute attribute,
                             size_t index)
{
    const struct strings *own = &map->sources[attribute];
    if (!own->count)
        return defaults[attribute][index];
    return index < own->count ? own->items[index] : NULL;
}

/* Stops at the first key that the node lacks, or has left empty. */
static struct selector find_source(const char *source, const struct labels *node)
{
    struct selector found = {0};
    for (bool more = true; more;) {
        size_t length = strcspn(source, "+");
        char *key = xstrndup(source, length);
        const char *value = labels_get(node, key);
        if (value && *value)
            selector_require(&found, (struct label){key, value});
        more = value && *value && source[length];
        source += length + 1;
        free(key);
    }
    return found;
}

struct selector gpu_labels_find(const struct gpu_labels *map, enum gpu_attribute attribute,
                                const struct labels *node)
{
    struct selector found = {0};
    const char *source;
    for (size_t i = 0; !found.count && (source = source_at(map, attribute, i)); i++)
        found = find_source(source, node);
    return found;
}

void gpu_labels_require_absent(const struct gpu_labels *map, enum gpu_attribute attribute,
                               struct selector *selector)
{
    const char *source;
    for (size_t i = 0; (source = source_at(map, attribute, i)); i++)
        ARRAY_PUSH(selector, (struct requirement){.key = xstrndup(source, strcspn(source, "+")),
                                                  .op = REQUIRE_DOES_NOT_EXIST});
}

static char *read_text(const struct gpu_labels *map, enum gpu_attribute attribute,
                       const struct labels *node)
{
    struct selector found = gpu_labels_find(map, attribute, node);
    struct text text = {0};
    ARRAY_EACH (label, &found) {
        text_separate(&text, ".");
        text_add(&text, label->values.items[0]);
    }
    selector_free(&found);
    return text_take(&text);
}

/* A bare number is in mebibytes. What cannot be read meets no minimum. */
static amount_t read_memory(const char *text)
{
    amount_t amount;
    struct error ignored;
    if (!quantity_parse(text, &amount, &ignored))
        return 0;
    return text[strspn(text, "0123456789")] ? amount : amount * MEBIBYTE;
}

char *gpu_labels_read(const struct gpu_labels *map, const struct labels *node,
                      struct gpu_traits *traits)
{
    char *texts[GPU_ATTRIBUTE_COUNT];
    for (enum gpu_attribute attribute = 0; attribute < GPU_ATTRIBUTE_COUNT; attribute++)
        texts[attribute] = read_text(map, attribute, node);
    *traits = (struct gpu_traits){.memory = read_memory(texts[GPU_MEMORY]),
                                  .has_ecc = !strcasecmp(texts[GPU_ECC], "true") ||
                                             !strcasecmp(texts[GPU_ECC], "enabled")};
    gpu_version_parse(texts[GPU_CAPABILITY], &traits->capability);
    gpu_version_parse(texts[GPU_DRIVER], &traits->driver);
    for (size_t attribute = GPU_MODEL + 1; attribute < GPU_ATTRIBUTE_COUNT; attribute++)
        free(texts[attribute]);
    return texts[GPU_MODEL];
}

void gpu_labels_free(struct gpu_labels *map)
{
    for (size_t attribute = 0; attribute < GPU_ATTRIBUTE_COUNT; attribute++)
        strings_free(&map->sources[attribute]);
}
