#include "kube/decode/decode.h"

#include "kube/decode/parts.h"

static void fill_from(struct resources *resources, const struct cursor *item, const char *path)
{
    struct resources more = decode_resources(item, path);
    resources_fill(resources, &more);
    resources_free(&more);
}

/* In the order in which the API server fills the gaps, which in a manifest it has yet to do. */
static void add_defaults(struct requests_and_limits *defaults, const struct cursor *item)
{
    fill_from(&defaults->limits, item, "default");
    fill_from(&defaults->limits, item, "max");
    fill_from(&defaults->requests, item, "defaultRequest");
    resources_fill(&defaults->requests, &defaults->limits);
    fill_from(&defaults->requests, item, "min");
}

bool decode_limit_range(const json_t *object, struct limit_range *range, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *range = (struct limit_range){.name = decode_name(&root)};
    range->ns = decode_namespace(&root);
    struct cursor list = cursor_at(&root, "spec.limits");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        if (text_equal(cursor_text(&item, "type", NULL), "Container"))
            add_defaults(&range->defaults, &item);
    }
    return cursor_ok(&root);
}
