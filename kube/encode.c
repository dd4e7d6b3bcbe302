#include "kube/encode.h"

#include <stdlib.h>
#include <string.h>

#include "kube/decode/parts.h"

json_t *encode_labels(const struct labels *labels)
{
    json_t *map = json_object();
    for (struct label label = {0}; labels_next(labels, &label);)
        json_object_set_new(map, label.key, json_string(label.value));
    return map;
}

/* Takes the list. NULL if it is empty, for json_pack's "o*" to leave out. */
static json_t *unless_empty(json_t *list)
{
    if (json_array_size(list))
        return list;
    json_decref(list);
    return NULL;
}

static json_t *encode_strings(const struct strings *strings)
{
    json_t *list = json_array();
    ARRAY_EACH (string, strings)
        json_array_append_new(list, json_string(*string));
    return unless_empty(list);
}

static json_t *add_requirements(json_t *list, const struct selector *selector)
{
    static const char *const operators[] = {
        [REQUIRE_IN] = "In",         [REQUIRE_NOT_IN] = "NotIn",
        [REQUIRE_EXISTS] = "Exists", [REQUIRE_DOES_NOT_EXIST] = "DoesNotExist",
        [REQUIRE_GREATER] = "Gt",    [REQUIRE_LESS] = "Lt",
    };
    ARRAY_EACH (requirement, selector)
        json_array_append_new(list, json_pack("{ss ss so*}", "key", requirement->key, "operator",
                                              operators[requirement->op], "values",
                                              encode_strings(&requirement->values)));
    return list;
}

static json_t *narrowed_term(const struct node_term *term, const struct selector *confinement,
                             const char *node)
{
    json_t *labels = add_requirements(add_requirements(json_array(), &term->labels), confinement);
    json_t *fields = add_requirements(json_array(), &term->fields);
    if (node)
        json_array_append_new(fields, json_pack("{ss ss s[s]}", "key", "metadata.name", "operator",
                                                "In", "values", node));
    return json_pack("{so* so*}", "matchExpressions", unless_empty(labels), "matchFields",
                     unless_empty(fields));
}

/*
 * A patch replaces the list of terms whole, and the API server lets a gated pod's terms only gain
 * requirements at their ends. So each is written out again as it was, with ours added. An empty
 * term matches no node, and must stay empty.
 */
json_t *encode_node_affinity(const struct pod_spec *spec, const struct selector *confinement,
                             const char *node)
{
    json_t *terms = json_array();
    for (size_t i = 0; spec && i < spec->required_nodes.count; i++) {
        const struct node_term *term = &spec->required_nodes.items[i];
        bool is_empty = !term->labels.count && !term->fields.count;
        json_array_append_new(terms,
                              is_empty ? json_object() : narrowed_term(term, confinement, node));
    }
    if (!json_array_size(terms))
        json_array_append_new(terms, narrowed_term(&(struct node_term){0}, confinement, node));
    return json_pack("{s{s{so}}}", "nodeAffinity", REQUIRED, "nodeSelectorTerms", terms);
}

static json_t *encode_selector(bool exists, const struct selector *selector)
{
    return exists ? json_pack("{so}", "matchExpressions", add_requirements(json_array(), selector))
                  : NULL;
}

static void add_label_keys(json_t *list, const struct strings *keys, const char *op,
                           const struct labels *own)
{
    ARRAY_EACH (key, keys) {
        const char *value = labels_get(own, *key);
        if (value)
            json_array_append_new(
                list, json_pack("{ss ss s[s]}", "key", *key, "operator", op, "values", value));
    }
}

/* The API server merges the label keys into a pod's selector, but not into a PodTemplate's. */
static json_t *encode_pod_selector(const struct pod_term *term, const struct labels *own)
{
    if (!term->selects_pods)
        return NULL;
    json_t *list = add_requirements(json_array(), &term->pods);
    add_label_keys(list, &term->match_keys, "In", own);
    add_label_keys(list, &term->mismatch_keys, "NotIn", own);
    return json_pack("{so}", "matchExpressions", list);
}

static json_t *encode_affinity(const struct pod_set *set)
{
    json_t *affinity = set->spec->required_nodes.count || set->confinement.count
                           ? encode_node_affinity(set->spec, &set->confinement, NULL)
                           : json_object();
    json_t *terms = json_array();
    ARRAY_EACH (term, &set->spec->rules.anti_affinity)
        json_array_append_new(
            terms, json_pack("{ss so* so* so*}", "topologyKey", term->topology_key, "labelSelector",
                             encode_pod_selector(term, &set->labels), "namespaces",
                             encode_strings(&term->namespaces), "namespaceSelector",
                             encode_selector(term->selects_namespaces, &term->namespace_selector)));
    if ((terms = unless_empty(terms)))
        json_object_set_new(affinity, "podAntiAffinity", json_pack("{so}", REQUIRED, terms));
    return affinity;
}

json_t *encode_tolerations(const struct tolerations *tolerations)
{
    static const char *const effects[] = {[TAINT_NO_SCHEDULE] = "NoSchedule",
                                          [TAINT_PREFER_NO_SCHEDULE] = "PreferNoSchedule",
                                          [TAINT_NO_EXECUTE] = "NoExecute"};
    json_t *list = json_array();
    ARRAY_EACH (each, tolerations)
        json_array_append_new(list, json_pack("{ss ss ss* ss*}", "key", each->key, "operator",
                                              each->value ? "Equal" : "Exists", "value",
                                              each->value, "effect", effects[each->effect]));
    return list;
}

static json_t *encode_container(const struct pod_set *set)
{
    json_t *amounts = json_object();
    ARRAY_EACH (asked, &set->request)
        json_object_set_new(
            amounts, asked->resource->name,
            json_string(quantity_format(asked->amount, asked->resource->in_bytes).text));
    json_t *ports = json_array();
    ARRAY_EACH (port, &set->spec->rules.ports) {
        char *protocol;
        json_int_t number = strtol(port->name, &protocol, 10);
        json_array_append_new(ports,
                              json_pack("{sI sI ss ss*}", "containerPort", number, "hostPort",
                                        number, "protocol", protocol + 1, "hostIP", port->address));
    }
    return json_pack("{ss ss s{sO so} so*}", "name", "member", "image", "none", "resources",
                     "requests", amounts, "limits", amounts, "ports", unless_empty(ports));
}

static json_t *encode_volumes(const struct pod_volumes *volumes)
{
    json_t *list = json_array();
    for (size_t i = 0; i < volumes->claims.count; i++)
        json_array_append_new(list, json_pack("{so s{ss}}", "name", json_sprintf("claim-%zu", i),
                                              "persistentVolumeClaim", "claimName",
                                              volumes->claims.items[i]));
    return unless_empty(list);
}

json_t *encode_pod_set(const struct pod_set *set)
{
    return json_pack(
        "{s{so} s{s[o] so so so* so* ss*}}", "metadata", "labels", encode_labels(&set->labels),
        "spec", "containers", encode_container(set), "nodeSelector",
        encode_labels(&set->node_selector), "affinity", encode_affinity(set), "tolerations",
        unless_empty(encode_tolerations(&set->tolerations)), "volumes",
        encode_volumes(&set->spec->volumes), "priorityClassName", set->spec->priority_class);
}
