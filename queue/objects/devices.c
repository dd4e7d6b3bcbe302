#include "queue/objects/devices.h"

#define CLAIM_COUNT "count/resourceclaims.resource.k8s.io"

/* `all` is NULL for a quota, which assumes the worst and also charges those that only look on. */
static amount_t amount_of(const struct device_option *option, const struct resources *all)
{
    amount_t most = MOST_DEVICES_IN_A_CLAIM * AMOUNT_UNIT;
    if (all && option->is_admin)
        return 0;
    if (option->count)
        return option->count * AMOUNT_UNIT;
    return all ? MIN_OF(MAX_OF(resources_get(all, option->resource), AMOUNT_UNIT), most) : most;
}

void claim_spec_add_devices(struct resources *total, const struct claim_spec *spec,
                            const struct resources *all)
{
    ARRAY_EACH (request, &spec->requests) {
        struct resources most = {0};
        ARRAY_EACH (option, request) {
            if (amount_of(option, all) > resources_get(&most, option->resource))
                resources_set(&most, option->resource, amount_of(option, all));
        }
        resources_add(total, &most, 1);
        resources_free(&most);
    }
}

void claim_spec_add_quota_cost(struct resources *total, const struct claim_spec *spec)
{
    const struct resource *claims = resource_named(CLAIM_COUNT);
    resources_set(total, claims, resources_get(total, claims) + AMOUNT_UNIT);
    claim_spec_add_devices(total, spec, NULL);
}

bool claim_spec_asks_for_all(const struct claim_spec *spec)
{
    ARRAY_EACH (request, &spec->requests) {
        ARRAY_EACH (option, request) {
            if (!option->count)
                return true;
        }
    }
    return false;
}

bool is_charged_to_claims(const struct resource *resource)
{
    return resource->is_device_class || text_equal(resource->name, CLAIM_COUNT);
}

static void selectors_free(struct device_selectors *selectors)
{
    ARRAY_EACH (selector, selectors)
        expression_free(*selector);
    ARRAY_FREE(selectors);
}

void device_class_free(struct device_class *class)
{
    free(class->name);
    selectors_free(&class->selectors);
    *class = (struct device_class){0};
}

void device_slice_free(struct device_slice *slice)
{
    free(slice->name);
    free(slice->driver);
    free(slice->pool);
    free(slice->node);
    node_terms_free(&slice->nodes);
    ARRAY_EACH (device, &slice->devices) {
        free(device->name);
        facts_free(&device->facts);
    }
    ARRAY_FREE(&slice->devices);
    *slice = (struct device_slice){0};
}

void claim_spec_free(struct claim_spec *spec)
{
    free(spec->key);
    ARRAY_EACH (request, &spec->requests) {
        ARRAY_EACH (option, request) {
            free(option->class_name);
            selectors_free(&option->selectors);
        }
        ARRAY_FREE(request);
    }
    ARRAY_FREE(&spec->requests);
    ARRAY_EACH (constraint, &spec->constraints) {
        free(constraint->domain);
        free(constraint->name);
    }
    ARRAY_FREE(&spec->constraints);
    *spec = (struct claim_spec){0};
}

void claim_template_free(struct claim_template *template)
{
    free(template->ns);
    free(template->name);
    claim_spec_free(&template->spec);
    *template = (struct claim_template){0};
}

void device_claim_free(struct device_claim *claim)
{
    free(claim->ns);
    free(claim->name);
    claim_spec_free(&claim->spec);
    free(claim->owner);
    free(claim->entry);
    strings_free(&claim->pods);
    strings_free(&claim->devices);
    node_terms_free(&claim->nodes);
    *claim = (struct device_claim){0};
}
