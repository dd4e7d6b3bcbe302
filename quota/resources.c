#include "quota/resources.h"

#include <uthash.h>

#define DEVICE_CLASS_SUFFIX ".deviceclass.resource.k8s.io/devices"

struct known_resource {
    struct resource resource;
    UT_hash_handle hh;
};

static _Thread_local struct known_resource *known_resources;

static bool ends_with(const char *name, const char *suffix)
{
    size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static const char *without_quota_prefix(const char *name)
{
    static const char *const prefixes[] = {"requests.", "limits.", "count/"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (text_starts_with(name, prefixes[i]))
            return name + strlen(prefixes[i]);
    }
    return name;
}

/* A driver names its own class after itself, as in gpu.nvidia.com. Others may overlap with it. */
static bool names_gpus(const char *name)
{
    if (ends_with(name, DEVICE_CLASS_SUFFIX))
        return text_starts_with(name, "gpu.");
    return ends_with(name, "/gpu") || text_equal(name, "gpu.intel.com/xe") ||
           text_equal(name, "gpu.intel.com/i915");
}

static struct resource classify(const char *name)
{
    const char *plain = without_quota_prefix(name);
    bool is_extended = plain == name && strchr(name, '/') && !strstr(name, "kubernetes.io/");
    return (struct resource){
        .name = xstrdup(name),
        .is_cpu = text_equal(name, "cpu"),
        .in_bytes = text_equal(plain, "memory") || text_equal(plain, "storage") ||
                    text_equal(plain, "ephemeral-storage") || text_starts_with(plain, "hugepages-"),
        .is_extended = is_extended,
        .is_gpu = is_extended && names_gpus(name),
        .is_huge_pages = text_starts_with(name, "hugepages-"),
        .is_device_class = ends_with(name, DEVICE_CLASS_SUFFIX),
    };
}

const struct resource *resource_named(const char *name)
{
    struct known_resource *known;
    HASH_FIND_STR(known_resources, name, known);
    if (!known) {
        known = NEW(struct known_resource);
        known->resource = classify(name);
        HASH_ADD_KEYPTR(hh, known_resources, known->resource.name, strlen(name), known);
    }
    return &known->resource;
}

const struct resource *resource_of_device_class(const char *class_name)
{
    char *name = xasprintf("%s" DEVICE_CLASS_SUFFIX, class_name);
    const struct resource *resource = resource_named(name);
    free(name);
    return resource;
}

void resource_names_forget(void)
{
    struct known_resource *known = known_resources;
    HASH_CLEAR(hh, known_resources);
    while (known) {
        struct known_resource *next = known->hh.next;
        free((char *)known->resource.name);
        free(known);
        known = next;
    }
}

/* The resource's amount, entered as zero if it was not set. */
static amount_t *amount_of(struct resources *resources, const struct resource *resource)
{
    ARRAY_EACH (entry, resources) {
        if (entry->resource == resource)
            return &entry->amount;
    }
    size_t at = resources->count;
    while (at > 0 && strcmp(resources->items[at - 1].resource->name, resource->name) > 0)
        at--;
    ARRAY_INSERT(resources, at, (struct resource_amount){.resource = resource});
    return &resources->items[at].amount;
}

bool resources_has(const struct resources *resources, const struct resource *resource)
{
    ARRAY_EACH (entry, resources) {
        if (entry->resource == resource)
            return true;
    }
    return false;
}

void resources_set(struct resources *resources, const struct resource *resource, amount_t amount)
{
    *amount_of(resources, resource) = amount;
}

void resources_add(struct resources *total, const struct resources *more, int64_t times)
{
    if (!total->items && times == 1) {
        *total = resources_copy(more);
        return;
    }
    ARRAY_EACH (entry, more)
        *amount_of(total, entry->resource) += entry->amount * times;
}

void resources_raise(struct resources *total, const struct resources *other)
{
    ARRAY_EACH (entry, other) {
        amount_t *amount = amount_of(total, entry->resource);
        *amount = MAX_OF(*amount, entry->amount);
    }
}

void resources_fill(struct resources *resources, const struct resources *defaults)
{
    ARRAY_EACH (entry, defaults) {
        if (!resources_has(resources, entry->resource))
            resources_set(resources, entry->resource, entry->amount);
    }
}

void resources_round_up(struct resources *resources)
{
    ARRAY_EACH (entry, resources) {
        if (!entry->resource->is_cpu)
            entry->amount += (AMOUNT_UNIT - entry->amount % AMOUNT_UNIT) % AMOUNT_UNIT;
    }
}

static bool all_found_in(const struct resources *wanted, const struct resources *other)
{
    ARRAY_EACH (entry, wanted) {
        if (resources_get(other, entry->resource) != entry->amount)
            return false;
    }
    return true;
}

bool resources_equal(const struct resources *a, const struct resources *b)
{
    return all_found_in(a, b) && all_found_in(b, a);
}

struct resources resources_copy(const struct resources *resources)
{
    struct resources copy = {.count = resources->count, .capacity = resources->count};
    if (copy.count) {
        copy.items = xreallocarray(NULL, copy.count, sizeof *copy.items);
        memcpy(copy.items, resources->items, copy.count * sizeof *copy.items);
    }
    return copy;
}

void resources_free(struct resources *resources)
{
    ARRAY_FREE(resources);
}

/* NULL for a resource that has only its name. */
static const char *everyday_noun(const struct resource *resource)
{
    if (resource->is_gpu)
        return "GPU";
    if (resource->is_cpu)
        return "CPU";
    return text_equal(resource->name, "pods") ? "pod" : NULL;
}

void resource_describe(struct text *text, const struct resource *resource, amount_t amount)
{
    const char *noun = everyday_noun(resource);
    text_printf(text, "%s ", resource_format_rounded(resource, amount).text);
    if (!noun && resource->is_device_class) {
        text_append(text, resource->name, strlen(resource->name) - strlen(DEVICE_CLASS_SUFFIX));
        noun = " device";
    }
    text_printf(text, "%s%s", noun ? noun : resource->name,
                noun && amount != AMOUNT_UNIT ? "s" : "");
}

struct quantity_text resource_format_rounded(const struct resource *resource, amount_t amount)
{
    return quantity_format_rounded(amount, resource->in_bytes);
}

bool resources_exceed(const struct resources *some, const struct resources *other)
{
    ARRAY_EACH (entry, some) {
        if (entry->amount > resources_get(other, entry->resource))
            return true;
    }
    return false;
}
