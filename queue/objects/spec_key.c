/*
 * The fields in a fixed order. A number ends with a comma, a string is led by its length, and a
 * list ends with a semicolon, with which no item starts. So a key could be read back in only one
 * way, whatever the strings hold. One is made for every pod event, hence no printf.
 */
#include "queue/objects/spec_key.h"

static void add_number(struct text *key, amount_t number)
{
    char digits[40];
    char *end = digits + sizeof digits;
    char *at = end;
    *--at = ',';
    for (amount_t rest = number < 0 ? -number : number; rest; rest >>= 4)
        *--at = "0123456789abcdef"[rest & 15];
    if (number < 0)
        *--at = '-';
    text_append(key, at, (size_t)(end - at));
}

static void add_string(struct text *key, const char *string)
{
    if (!string) {
        text_add(key, "~");
        return;
    }
    size_t length = strlen(string);
    add_number(key, length);
    text_append(key, string, length);
}

static void end_list(struct text *key)
{
    text_add(key, ";");
}

static void add_strings(struct text *key, const struct strings *strings)
{
    ARRAY_EACH (string, strings)
        add_string(key, *string);
    end_list(key);
}

static void add_resources(struct text *key, const struct resources *resources)
{
    ARRAY_EACH (entry, resources) {
        add_string(key, entry->resource->name);
        add_number(key, entry->amount);
    }
    end_list(key);
}

static void add_pod_resources(struct text *key, const struct pod_resources *pod)
{
    ARRAY_EACH (container, &pod->containers) {
        add_number(key, container->kind);
        add_resources(key, &container->amounts.requests);
        add_resources(key, &container->amounts.limits);
    }
    end_list(key);
    add_resources(key, &pod->pod_level.requests);
    add_resources(key, &pod->pod_level.limits);
    add_resources(key, &pod->overhead);
}

static void add_labels(struct text *key, const struct labels *labels)
{
    for (struct label label = {0}; labels_next(labels, &label);) {
        add_string(key, label.key);
        add_string(key, label.value);
    }
    end_list(key);
}

static void add_selector(struct text *key, const struct selector *selector)
{
    ARRAY_EACH (requirement, selector) {
        add_string(key, requirement->key);
        add_number(key, requirement->op);
        add_strings(key, &requirement->values);
    }
    end_list(key);
}

static void add_node_terms(struct text *key, const struct node_terms *terms)
{
    /* Counted, since a term can start with the end of an empty list. */
    add_number(key, terms->count);
    ARRAY_EACH (term, terms) {
        add_selector(key, &term->labels);
        add_selector(key, &term->fields);
    }
}

static void add_tolerations(struct text *key, const struct tolerations *tolerations)
{
    ARRAY_EACH (toleration, tolerations) {
        add_string(key, toleration->key);
        add_string(key, toleration->value);
        add_number(key, toleration->effect);
    }
    end_list(key);
}

static void add_pod_term(struct text *key, const struct pod_term *term)
{
    add_string(key, term->topology_key);
    add_number(key, term->selects_pods);
    add_number(key, term->selects_namespaces);
    add_selector(key, &term->pods);
    add_strings(key, &term->match_keys);
    add_strings(key, &term->mismatch_keys);
    add_strings(key, &term->namespaces);
    add_selector(key, &term->namespace_selector);
}

static void add_pod_terms(struct text *key, const struct pod_terms *terms)
{
    ARRAY_EACH (term, terms)
        add_pod_term(key, term);
    end_list(key);
}

static void add_rules(struct text *key, const struct pod_rules *rules)
{
    ARRAY_EACH (port, &rules->ports) {
        add_string(key, port->name);
        add_string(key, port->address);
    }
    end_list(key);
    add_pod_terms(key, &rules->affinity);
    add_pod_terms(key, &rules->anti_affinity);
    ARRAY_EACH (rule, &rules->spread) {
        add_pod_term(key, &rule->term);
        add_number(key, rule->max_skew);
        add_number(key, rule->min_domains);
        add_number(key, rule->honors_affinity);
        add_number(key, rule->honors_taints);
    }
    end_list(key);
    add_number(key, rules->states_spread);
}

static void add_volumes(struct text *key, const struct pod_volumes *volumes)
{
    add_strings(key, &volumes->claims);
    ARRAY_EACH (request, &volumes->ephemeral) {
        add_string(key, request->name);
        add_string(key, request->storage_class);
        add_number(key, request->size);
        add_selector(key, &request->selector);
        add_number(key, request->access_modes);
        add_number(key, request->is_block);
    }
    end_list(key);
    add_number(key, volumes->has_inline_disk);
}

static void add_claims(struct text *key, const struct pod_claims *claims)
{
    ARRAY_EACH (claim, claims) {
        add_string(key, claim->name);
        add_string(key, claim->source);
        add_number(key, claim->is_template);
    }
    end_list(key);
}

char *spec_key(const struct pod_spec *spec)
{
    struct text key = {0};
    add_pod_resources(&key, &spec->resources);
    add_labels(&key, &spec->node_selector);
    add_node_terms(&key, &spec->required_nodes);
    ARRAY_EACH (preference, &spec->preferred_nodes) {
        add_number(&key, preference->weight);
        add_selector(&key, &preference->term.labels);
        add_selector(&key, &preference->term.fields);
    }
    end_list(&key);
    add_tolerations(&key, &spec->tolerations);
    add_rules(&key, &spec->rules);
    add_volumes(&key, &spec->volumes);
    add_string(&key, spec->scheduler);
    add_string(&key, spec->daemon_set);
    add_claims(&key, &spec->claims);
    add_string(&key, spec->priority_class);
    add_string(&key, spec->runtime_class);
    add_number(&key, spec->priority);
    add_number(&key, spec->has_deadline);
    add_number(&key, spec->cross_namespace_affinity);
    return text_take(&key);
}
