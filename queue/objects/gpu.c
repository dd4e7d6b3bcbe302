#include "queue/objects/gpu.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

#define DIGITS "0123456789"

enum {
    MOST_DIGITS = 9
};

bool gpu_version_parse(const char *text, struct gpu_version *version)
{
    struct gpu_version read = {0};
    for (;;) {
        size_t digits = strspn(text, DIGITS);
        if (!digits || digits > MOST_DIGITS || read.count == COUNT_OF(read.parts))
            return false;
        read.parts[read.count++] = (uint32_t)strtoul(text, NULL, 10);
        if (!text[digits])
            break;
        if (text[digits] != '.')
            return false;
        text += digits + 1;
    }
    *version = read;
    return true;
}

static bool is_below(const struct gpu_version *version, const struct gpu_version *least)
{
    for (size_t i = 0; i < COUNT_OF(version->parts); i++) {
        if (version->parts[i] != least->parts[i])
            return version->parts[i] < least->parts[i];
    }
    return least->count && !version->count;
}

bool gpu_traits_name(const struct gpu_traits *traits, enum gpu_attribute attribute)
{
    return (attribute == GPU_MEMORY && traits->memory) ||
           (attribute == GPU_CAPABILITY && traits->capability.count) ||
           (attribute == GPU_DRIVER && traits->driver.count) ||
           (attribute == GPU_ECC && traits->has_ecc);
}

enum gpu_attribute gpu_shortfall(const struct gpu_traits *offered, const struct gpu_traits *least)
{
    if (offered->memory < least->memory)
        return GPU_MEMORY;
    if (is_below(&offered->capability, &least->capability))
        return GPU_CAPABILITY;
    if (is_below(&offered->driver, &least->driver))
        return GPU_DRIVER;
    return least->has_ecc && !offered->has_ecc ? GPU_ECC : GPU_ATTRIBUTE_COUNT;
}

bool gpu_wish_is_empty(const struct gpu_wish *wish)
{
    return !wish->models.count &&
           gpu_shortfall(&(struct gpu_traits){0}, &wish->least) == GPU_ATTRIBUTE_COUNT;
}

static void describe_version(struct text *text, const char *name, const struct gpu_version *version)
{
    if (!version->count)
        return;
    text_separate(text, ", ");
    text_add(text, name);
    for (size_t i = 0; i < version->count; i++)
        text_printf(text, "%c%u", i ? '.' : ' ', version->parts[i]);
}

static void describe_traits(struct text *text, const struct gpu_traits *traits,
                            struct quantity_text memory)
{
    struct text own = {0};
    if (traits->memory)
        text_add(&own, memory.text);
    describe_version(&own, "compute capability", &traits->capability);
    describe_version(&own, "driver", &traits->driver);
    if (traits->has_ecc) {
        text_separate(&own, ", ");
        text_add(&own, "ECC");
    }
    text_add(text, text_string(&own));
    text_free(&own);
}

void gpu_traits_describe(struct text *text, const struct gpu_traits *traits)
{
    describe_traits(text, traits, quantity_format_rounded(traits->memory, true));
}

void gpu_wish_describe(struct text *text, const struct gpu_wish *wish)
{
    for (size_t i = 0; i < wish->models.count; i++)
        text_printf(text, "%s%s", i ? " or " : "", wish->models.items[i]);
    if (gpu_wish_is_empty(&(struct gpu_wish){.least = wish->least}))
        return;
    text_add(text, wish->models.count ? " with at least " : "at least ");
    describe_traits(text, &wish->least, quantity_format(wish->least.memory, true));
}

void gpu_wish_merge(struct gpu_wish *wish, const struct gpu_wish *other)
{
    struct gpu_traits *least = &wish->least;
    if (!wish->models.count)
        wish->models = strings_copy(&other->models);
    least->memory = MAX_OF(least->memory, other->least.memory);
    if (is_below(&least->capability, &other->least.capability))
        least->capability = other->least.capability;
    if (is_below(&least->driver, &other->least.driver))
        least->driver = other->least.driver;
    least->has_ecc |= other->least.has_ecc;
}

static bool has_words(const char *text, const char *words)
{
    size_t length = strlen(words);
    for (const char *at = text; *at; at++) {
        if ((at == text || !isalnum((unsigned char)at[-1])) && !strncasecmp(at, words, length) &&
            !isalnum((unsigned char)at[length]))
            return true;
    }
    return false;
}

bool gpu_model_matches(const char *wanted, const char *model)
{
    return has_words(model, wanted) && has_words(model, "MIG") == has_words(wanted, "MIG") &&
           has_words(model, "SHARED") == has_words(wanted, "SHARED");
}
