#include "kube/decode/pod_spec.h"

#include "kube/decode/devices.h"
#include "kube/decode/parts.h"
#include "kube/decode/pod_resources.h"
#include "kube/decode/pod_rules.h"
#include "kube/decode/storage.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/names.h"
#include "queue/objects/scheduler_config.h"

static void decode_preferred_nodes(const struct cursor *cursor, struct pod_spec *spec)
{
    struct cursor list = cursor_at(cursor, "affinity.nodeAffinity." PREFERRED);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct node_preference *preference = ARRAY_ADD(&spec->preferred_nodes);
        preference->weight = (int32_t)cursor_integer(&item, "weight", 1, 100, 1);
        preference->term = decode_node_term(&item, "preference");
    }
}

static bool crosses_namespaces(const struct cursor *spec, const char *list_path,
                               const char *term_path)
{
    struct cursor list = cursor_at(spec, list_path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct cursor term = cursor_at(&item, term_path);
        if (json_array_size(field(term.value, "namespaces")) ||
            field(term.value, "namespaceSelector"))
            return true;
    }
    return false;
}

static bool has_cross_namespace_affinity(const struct cursor *spec)
{
    return crosses_namespaces(spec, "affinity.podAffinity." REQUIRED, "") ||
           crosses_namespaces(spec, "affinity.podAntiAffinity." REQUIRED, "") ||
           crosses_namespaces(spec, "affinity.podAffinity." PREFERRED, "podAffinityTerm") ||
           crosses_namespaces(spec, "affinity.podAntiAffinity." PREFERRED, "podAffinityTerm");
}

/* All that templates and pods have in common, not yet sealed. Takes over the resources. */
static struct pod_spec *decode_spec(const struct cursor *cursor, struct pod_resources resources,
                                    bool is_stored)
{
    struct pod_spec *spec = pod_spec_create();
    spec->resources = resources;
    spec->node_selector = decode_labels(cursor, "nodeSelector");
    spec->required_nodes = decode_node_terms(cursor, "affinity.nodeAffinity." REQUIRED);
    decode_preferred_nodes(cursor, spec);
    spec->tolerations = decode_tolerations(cursor, "tolerations");
    spec->priority_class = xstrdup(cursor_text(cursor, "priorityClassName", NULL));
    spec->runtime_class = xstrdup(cursor_text(cursor, "runtimeClassName", NULL));
    spec->rules = decode_pod_rules(cursor, is_stored);
    spec->volumes = decode_pod_volumes(cursor);
    const char *scheduler = cursor_text(cursor, "schedulerName", NULL);
    spec->scheduler = text_equal(scheduler, DEFAULT_SCHEDULER) ? NULL : xstrdup(scheduler);
    spec->claims = decode_pod_claims(cursor);
    spec->has_deadline = cursor_integer(cursor, "activeDeadlineSeconds", 0, INT64_MAX, -1) >= 0;
    spec->cross_namespace_affinity = has_cross_namespace_affinity(cursor);
    return spec;
}

struct pod_spec *decode_template_spec(const struct cursor *spec)
{
    struct pod_spec *decoded = decode_spec(spec, decode_template_resources(spec), false);
    pod_spec_seal(decoded);
    return decoded;
}

static const char *daemon_set_of(const json_t *pod)
{
    const json_t *owner = object_controller(pod);
    bool is_daemon =
        field_is(owner, "kind", "DaemonSet") && field_is(owner, "apiVersion", "apps/v1");
    return is_daemon ? field_text(owner, "name") : NULL;
}

struct pod_spec *decode_spec_of_pod(const struct cursor *pod)
{
    struct cursor spec = cursor_at(pod, "spec");
    bool is_stored = field(pod->value, "status.qosClass") != NULL;
    struct pod_spec *decoded = decode_spec(&spec, decode_resources_of_pod(pod), is_stored);
    decoded->priority = (int32_t)cursor_integer(&spec, "priority", INT32_MIN, INT32_MAX, 0);
    decoded->daemon_set = xstrdup(daemon_set_of(pod->value));
    /* Each names its own node. Once bound it needs that no more, and all can share one shape. */
    if (decoded->daemon_set && field_text(spec.value, "nodeName"))
        node_terms_free(&decoded->required_nodes);
    pod_spec_seal(decoded);
    return decoded;
}

bool spec_has_our_gate(const json_t *spec)
{
    size_t index;
    return gate_find(spec, &index);
}

const char *spec_foreign_gate(const json_t *spec)
{
    const json_t *gates = field(spec, "schedulingGates");
    for (size_t i = 0; i < json_array_size(gates); i++) {
        const char *name = field_text(json_array_get(gates, i), "name");
        if (name && !text_equal(name, MUSTER_GATE))
            return name;
    }
    return NULL;
}
