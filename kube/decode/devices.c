#include "kube/decode/devices.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

#define ENTRY_ANNOTATION "resource.kubernetes.io/pod-claim-name"

/* Of all the selectors of one object, since each is evaluated for every device. */
enum {
    MOST_TERMS_IN_AN_OBJECT = 2048
};

static bool is_named_already(const struct pod_claims *claims, const char *name)
{
    ARRAY_EACH (claim, claims) {
        if (!claim->is_template && text_equal(claim->source, name))
            return true;
    }
    return false;
}

struct pod_claims decode_pod_claims(const struct cursor *spec)
{
    struct pod_claims claims = {0};
    struct cursor list = cursor_at(spec, "resourceClaims");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        /* Up to Kubernetes 1.30 the two names are one level down. */
        struct cursor source = cursor_at(&item, field(item.value, "source") ? "source" : "");
        const char *template = cursor_text(&source, "resourceClaimTemplateName", NULL);
        const char *name = template ? template : cursor_text(&source, "resourceClaimName", NULL);
        if (!name)
            cursor_complain(&item, "must have a resourceClaimName or a resourceClaimTemplateName");
        else if (template || !is_named_already(&claims, name))
            ARRAY_PUSH(&claims,
                       {xstrdup(cursor_text(&item, "name", "")), xstrdup(name), template != NULL});
    }
    return claims;
}

static struct cursor root_of(const json_t *object, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    struct cursor version = cursor_at(&root, "apiVersion");
    if (!text_equal(cursor_text(&version, "", DEVICES_API_VERSION), DEVICES_API_VERSION))
        cursor_complain(&version, "only " DEVICES_API_VERSION " is read");
    return root;
}

/* Leaves out those beyond the limit, which `terms` then exceeds. */
static struct device_selectors decode_selectors(const struct cursor *parent, const char *path,
                                                size_t *terms)
{
    struct device_selectors selectors = {0};
    struct cursor list = cursor_at(parent, path);
    for (struct cursor item = {0};
         *terms <= MOST_TERMS_IN_AN_OBJECT && cursor_next_item(&list, &item);) {
        struct expression *expression =
            expression_compile(cursor_text(&item, "cel.expression", ""));
        *terms += expression_terms(expression);
        if (*terms <= MOST_TERMS_IN_AN_OBJECT)
            ARRAY_PUSH(&selectors, expression);
        else
            expression_free(expression);
    }
    return selectors;
}

bool decode_device_class(const json_t *object, struct device_class *class, struct error *error)
{
    struct cursor root = root_of(object, error);
    *class = (struct device_class){.name = decode_name(&root)};
    struct cursor list = cursor_at(&root, "spec.selectors");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        ARRAY_PUSH(&class->selectors, expression_compile(cursor_text(&item, "cel.expression", "")));
    return cursor_ok(&root);
}

/* A name without a domain is in the driver's. */
static struct device_constraint split_name(const char *name, const char *driver)
{
    const char *slash = strchr(name, '/');
    return (struct device_constraint){slash ? xstrndup(name, (size_t)(slash - name))
                                            : xstrdup(driver),
                                      xstrdup(slash ? slash + 1 : name)};
}

static struct fact *add_fact(struct facts *facts, const struct cursor *member, const char *driver)
{
    struct device_constraint name = split_name(member->key, driver);
    ARRAY_PUSH(facts, {.domain = name.domain, .name = name.name});
    return &facts->items[facts->count - 1];
}

static void decode_attribute(const struct cursor *member, const char *driver,
                             struct device_info *device)
{
    static const char *const keys[] = {[FACT_BOOL] = "bool",
                                       [FACT_INT] = "int",
                                       [FACT_STRING] = "string",
                                       [FACT_VERSION] = "version"};
    enum fact_type type = 0;
    while (type < COUNT_OF(keys) && !field(member->value, keys[type]))
        type++;
    if (type == COUNT_OF(keys)) {
        device->gap = "a device attribute of an unknown type";
        return;
    }
    struct fact *fact = add_fact(&device->facts, member, driver);
    fact->type = type;
    if (type == FACT_BOOL)
        fact->number = cursor_flag(member, keys[type]);
    else if (type == FACT_INT)
        fact->number = cursor_integer(member, keys[type], INT64_MIN, INT64_MAX, 0);
    else
        fact->text = xstrdup(cursor_text(member, keys[type], ""));
}

static const char *gap_of_device(const json_t *device, const json_t *slice)
{
    if (field_true(slice, "spec.perDeviceNodeSelection"))
        return "devices that each name their own nodes";
    if (json_array_size(field(device, "consumesCounters")))
        return "devices that share counters, as partitions do";
    if (field_true(device, "allowMultipleAllocations"))
        return "devices that several claims can share";
    if (json_array_size(field(device, "taints")))
        return "device taints";
    return json_array_size(field(device, "bindingConditions")) ? "devices' binding conditions"
                                                               : NULL;
}

static struct device_info decode_device(const struct cursor *item, const json_t *slice,
                                        const char *driver)
{
    struct device_info device = {.name = xstrdup(cursor_text(item, "name", "")),
                                 .gap = gap_of_device(item->value, slice),
                                 .is_shareable = cursor_flag(item, "allowMultipleAllocations")};
    struct cursor attributes = cursor_at(item, "attributes");
    for (struct cursor member = {0}; cursor_next_member(&attributes, &member);)
        decode_attribute(&member, driver, &device);
    struct cursor capacity = cursor_at(item, "capacity");
    for (struct cursor member = {0}; cursor_next_member(&capacity, &member);) {
        struct cursor value = cursor_at(&member, "value");
        struct fact *fact = add_fact(&device.facts, &member, driver);
        fact->type = FACT_QUANTITY;
        fact->number = decode_quantity(&value);
    }
    return device;
}

static void decode_slice_head(const struct cursor *root, struct device_slice *slice)
{
    *slice = (struct device_slice){.name = decode_name(root)};
    slice->driver = xstrdup(cursor_text(root, "spec.driver", ""));
    slice->pool = xstrdup(cursor_text(root, "spec.pool.name", ""));
    slice->generation = cursor_integer(root, "spec.pool.generation", 0, INT64_MAX, 0);
    slice->slices_in_pool = cursor_integer(root, "spec.pool.resourceSliceCount", 0, INT64_MAX, 1);
    slice->node = xstrdup(cursor_text(root, "spec.nodeName", NULL));
    slice->nodes = decode_node_terms(root, "spec.nodeSelector");
}

bool decode_device_slice(const json_t *object, struct device_slice *slice, struct error *error)
{
    struct cursor root = root_of(object, error);
    decode_slice_head(&root, slice);
    struct cursor spec = cursor_at(&root, "spec");
    if (!slice->node && !slice->nodes.count && !cursor_flag(&spec, "allNodes") &&
        !cursor_flag(&spec, "perDeviceNodeSelection"))
        cursor_complain(&spec, "must have a nodeName, a nodeSelector or allNodes");
    struct cursor list = cursor_at(&spec, "devices");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        ARRAY_PUSH(&slice->devices, decode_device(&item, object, slice->driver));
    if (!cursor_ok(&root)) {
        device_slice_free(slice);
        decode_slice_head(&root, slice);
    }
    return cursor_ok(&root);
}

/* The reading of one claim's `devices`. */
struct reading {
    struct claim_spec spec;
    ARRAY(struct strings) bound; /* by constraint: the requests that it names */
    size_t terms;
};

static void read_constraints(struct reading *reading, const struct cursor *devices)
{
    struct cursor list = cursor_at(devices, "constraints");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        const char *attribute = cursor_text(&item, "matchAttribute", NULL);
        if (!attribute) {
            reading->spec.gap = "a constraint other than matchAttribute";
        } else if (reading->bound.count == MOST_CONSTRAINTS) {
            cursor_complain(&list, "must have at most %d items", MOST_CONSTRAINTS);
        } else {
            ARRAY_PUSH(&reading->spec.constraints, split_name(attribute, ""));
            ARRAY_PUSH(&reading->bound, decode_strings(&item, "requests"));
        }
    }
}

static uint32_t constraints_on(const struct reading *reading, const char *request,
                               const char *option)
{
    uint32_t bits = 0;
    char *both = xasprintf("%s/%s", request, option);
    for (size_t i = 0; i < reading->bound.count; i++) {
        const struct strings *names = &reading->bound.items[i];
        if (!names->count || strings_contain(names, request) || strings_contain(names, both))
            bits |= UINT32_C(1) << i;
    }
    free(both);
    return bits;
}

static struct device_option read_option(struct reading *reading, const struct cursor *item,
                                        const char *request)
{
    static const char *const modes[] = {"", "ExactCount", "All"};
    const char *class = cursor_text(item, "deviceClassName", "");
    if (!*class)
        cursor_complain(item, "must have a deviceClassName");
    if (field(item->value, "capacity"))
        reading->spec.gap = "a request for part of a device's capacity";
    struct device_option option = {
        .class_name = xstrdup(class),
        .resource = resource_of_device_class(class),
        .index = reading->spec.options++,
        .constraints = constraints_on(reading, request, cursor_text(item, "name", "")),
        .is_admin = cursor_flag(item, "adminAccess")};
    option.selectors = decode_selectors(item, "selectors", &reading->terms);
    if (!text_equal(modes[CURSOR_CHOICE(item, "allocationMode", modes)], "All"))
        option.count = (uint32_t)MIN_OF(cursor_integer(item, "count", 1, INT64_MAX, 1), INT32_MAX);
    return option;
}

static struct device_request read_request(struct reading *reading, const struct cursor *item)
{
    struct device_request request = {0};
    const char *name = cursor_text(item, "name", "");
    struct cursor exactly = cursor_at(item, "exactly");
    if (exactly.value)
        ARRAY_PUSH(&request, read_option(reading, &exactly, name));
    struct cursor list = cursor_at(item, "firstAvailable");
    for (struct cursor each = {0}; cursor_next_item(&list, &each);)
        ARRAY_PUSH(&request, read_option(reading, &each, name));
    if (!request.count)
        cursor_complain(item, "must have `exactly` or `firstAvailable`");
    return request;
}

/* Not its `config`, which is for the driver. */
static char *key_of(const json_t *devices)
{
    json_t *asked = json_pack("[O? O?]", field(devices, "requests"), field(devices, "constraints"));
    char *key = json_dumps(asked, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(asked);
    return key;
}

static struct claim_spec decode_claim_spec(const struct cursor *root, const char *path)
{
    struct cursor devices = cursor_at(root, path);
    struct reading reading = {.spec.key = key_of(devices.value)};
    read_constraints(&reading, &devices);
    struct cursor list = cursor_at(&devices, "requests");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct device_request request = read_request(&reading, &item);
        if (request.count)
            ARRAY_PUSH(&reading.spec.requests, request);
    }
    if (reading.terms > MOST_TERMS_IN_AN_OBJECT)
        reading.spec.gap = "selectors of more than 2048 terms in all";
    if (!cursor_ok(root))
        reading.spec.gap = "a resource claim that cannot be read";
    ARRAY_EACH (names, &reading.bound)
        strings_free(names);
    ARRAY_FREE(&reading.bound);
    return reading.spec;
}

bool decode_claim_template(const json_t *object, struct claim_template *template,
                           struct error *error)
{
    struct cursor root = root_of(object, error);
    *template = (struct claim_template){.name = decode_name(&root)};
    template->ns = decode_namespace(&root);
    template->spec = decode_claim_spec(&root, "spec.spec.devices");
    return cursor_ok(&root);
}

static void decode_allocation(const struct cursor *root, struct device_claim *claim)
{
    struct cursor allocation = cursor_at(root, "status.allocation");
    claim->is_allocated = allocation.value != NULL;
    claim->nodes = decode_node_terms(&allocation, "nodeSelector");
    struct cursor results = cursor_at(&allocation, "devices.results");
    for (struct cursor item = {0}; cursor_next_item(&results, &item);) {
        if (!cursor_flag(&item, "adminAccess"))
            ARRAY_PUSH(&claim->devices,
                       xasprintf("%s/%s/%s", cursor_text(&item, "driver", ""),
                                 cursor_text(&item, "pool", ""), cursor_text(&item, "device", "")));
    }
    struct cursor users = cursor_at(root, "status.reservedFor");
    for (struct cursor item = {0}; cursor_next_item(&users, &item);) {
        if (field_is(item.value, "resource", "pods") && !cursor_text(&item, "apiGroup", NULL))
            strings_add(&claim->pods, cursor_text(&item, "uid", ""));
        else
            claim->has_other_users = true;
    }
}

bool decode_device_claim(const json_t *object, struct device_claim *claim, struct error *error)
{
    struct cursor root = root_of(object, error);
    *claim = (struct device_claim){.name = decode_name(&root)};
    claim->ns = decode_namespace(&root);
    claim->spec = decode_claim_spec(&root, "spec.devices");
    claim->deleting = field(object, "metadata.deletionTimestamp") != NULL;
    const json_t *owner = object_controller(object);
    const char *entry = object_annotation(object, ENTRY_ANNOTATION);
    if (entry && field_is(owner, "kind", "Pod") && field_text(owner, "uid")) {
        claim->owner = xstrdup(field_text(owner, "uid"));
        claim->entry = xstrdup(entry);
    }
    decode_allocation(&root, claim);
    return cursor_ok(&root);
}
