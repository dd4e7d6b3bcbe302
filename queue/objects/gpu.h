/* What a gang asks of its GPUs, and what a node's labels say of those that it has. */
#ifndef MUSTER_QUEUE_OBJECTS_GPU_H
#define MUSTER_QUEUE_OBJECTS_GPU_H

#include "base/error.h"
#include "base/text.h"
#include "queue/objects/labels.h"
#include "quota/quantity.h"

enum gpu_attribute {
    GPU_MODEL,
    GPU_MEMORY,
    GPU_CAPABILITY,
    GPU_DRIVER,
    GPU_ECC,
    GPU_ATTRIBUTE_COUNT,
};

/* Such as 8.0 or 535.104.05. With no parts it is unknown, or not asked for. */
struct gpu_version {
    uint32_t parts[3];
    uint8_t count;
};

bool gpu_version_parse(const char *text, struct gpu_version *version);

/* All but the model. In a wish the amounts are minimums, and zero asks for nothing. */
struct gpu_traits {
    amount_t memory;
    struct gpu_version capability;
    struct gpu_version driver;
    bool has_ecc;
};

struct gpu_wish {
    struct gpu_traits least;
    struct strings models; /* best first; none means any */
};

bool gpu_wish_is_empty(const struct gpu_wish *wish);
/* Adds a text that is equal for two wishes exactly when they are. */
void gpu_wish_describe(struct text *text, const struct gpu_wish *wish);
void gpu_traits_describe(struct text *text, const struct gpu_traits *traits);
/* For the members of a joined gang: the higher minimums, and the first list of models. */
void gpu_wish_merge(struct gpu_wish *wish, const struct gpu_wish *other);

bool gpu_traits_name(const struct gpu_traits *traits, enum gpu_attribute attribute);
/* The first attribute in which `offered` falls short, or GPU_ATTRIBUTE_COUNT. */
enum gpu_attribute gpu_shortfall(const struct gpu_traits *offered, const struct gpu_traits *least);

/*
 * Whether `wanted` is a run of whole words of `model`, in any case: "A100" is in
 * "NVIDIA-A100-SXM4-80GB", and "A10" is not. A part of a GPU (MIG, SHARED) must be asked for as
 * such.
 */
bool gpu_model_matches(const char *wanted, const char *model);

/*
 * Where nodes state each attribute. Each source is a label key, or several joined by "+" for the
 * parts of a version. The first source that a node has counts. With none, NVIDIA's are used.
 */
struct gpu_labels {
    struct strings sources[GPU_ATTRIBUTE_COUNT];
};

/* The node's own labels that state this attribute, in order. The caller frees the selector. */
struct selector gpu_labels_find(const struct gpu_labels *map, enum gpu_attribute attribute,
                                const struct labels *node);
/* Requires a node to have none of the labels that would state it. */
void gpu_labels_require_absent(const struct gpu_labels *map, enum gpu_attribute attribute,
                               struct selector *selector);
/* Its model, or "" if it states none, which the caller frees; and the rest in `traits`. */
char *gpu_labels_read(const struct gpu_labels *map, const struct labels *node,
                      struct gpu_traits *traits);
void gpu_labels_free(struct gpu_labels *map);

#endif
