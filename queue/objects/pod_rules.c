#include "queue/objects/pod_rules.h"

#include "base/text.h"

bool host_ports_clash(const struct host_port *a, const struct host_port *b)
{
    return text_equal(a->name, b->name) &&
           (!a->address || !b->address || text_equal(a->address, b->address));
}

/* A key that the owner lacks asks nothing. */
static bool keys_agree(const struct strings *keys, bool same, const struct labels *own,
                       const struct labels *other)
{
    ARRAY_EACH (key, keys) {
        const char *value = labels_get(own, *key);
        if (value && text_equal(value, labels_get(other, *key)) != same)
            return false;
    }
    return true;
}

bool pod_term_selects(const struct pod_term *term, const struct labels *own,
                      const struct labels *other)
{
    return term->selects_pods && selector_matches(&term->pods, other) &&
           keys_agree(&term->match_keys, true, own, other) &&
           keys_agree(&term->mismatch_keys, false, own, other);
}

bool pod_term_is_empty(const struct pod_term *term, const struct labels *own)
{
    return !term->pods.count && pod_term_selects(term, own, &(struct labels){0});
}

static void pod_term_free(struct pod_term *term)
{
    free(term->topology_key);
    selector_free(&term->pods);
    strings_free(&term->match_keys);
    strings_free(&term->mismatch_keys);
    strings_free(&term->namespaces);
    selector_free(&term->namespace_selector);
}

static void pod_terms_free(struct pod_terms *terms)
{
    ARRAY_EACH (term, terms)
        pod_term_free(term);
    ARRAY_FREE(terms);
}

void pod_rules_free(struct pod_rules *rules)
{
    ARRAY_EACH (port, &rules->ports)
        free(port->address);
    ARRAY_FREE(&rules->ports);
    pod_terms_free(&rules->affinity);
    pod_terms_free(&rules->anti_affinity);
    ARRAY_EACH (rule, &rules->spread)
        pod_term_free(&rule->term);
    ARRAY_FREE(&rules->spread);
}

bool pod_terms_look_beyond(const struct pod_terms *terms)
{
    ARRAY_EACH (term, terms) {
        if (term->namespaces.count || term->selects_namespaces)
            return true;
    }
    return false;
}
