#include "queue/objects/pod_spec.h"

#include "queue/objects/spec_key.h"

struct pod_spec *pod_spec_create(void)
{
    struct pod_spec *spec = NEW(struct pod_spec);
    spec->references = 1;
    return spec;
}

void pod_spec_seal(struct pod_spec *spec)
{
    free(spec->key);
    spec->key = spec_key(spec);
}

struct pod_spec *pod_spec_retain(struct pod_spec *spec)
{
    spec->references++;
    return spec;
}

static void node_term_free(struct node_term *term)
{
    selector_free(&term->labels);
    selector_free(&term->fields);
}

void pod_spec_release(struct pod_spec *spec)
{
    if (!spec || --spec->references > 0)
        return;
    free(spec->key);
    pod_resources_free(&spec->resources);
    labels_free(&spec->node_selector);
    node_terms_free(&spec->required_nodes);
    ARRAY_EACH (preference, &spec->preferred_nodes)
        node_term_free(&preference->term);
    ARRAY_FREE(&spec->preferred_nodes);
    tolerations_free(&spec->tolerations);
    pod_rules_free(&spec->rules);
    pod_volumes_free(&spec->volumes);
    ARRAY_EACH (claim, &spec->claims) {
        free(claim->name);
        free(claim->source);
    }
    ARRAY_FREE(&spec->claims);
    free(spec->scheduler);
    free(spec->daemon_set);
    free(spec->priority_class);
    free(spec->runtime_class);
    free(spec);
}

static bool tolerates(const struct toleration *toleration, const struct taint *taint)
{
    return (toleration->effect == TAINT_ANY_EFFECT || toleration->effect == taint->effect) &&
           (!*toleration->key || text_equal(toleration->key, taint->key)) &&
           (!toleration->value || text_equal(toleration->value, taint->value));
}

bool tolerations_allow(const struct tolerations *tolerations, const struct taint *taint)
{
    if (taint->effect == TAINT_PREFER_NO_SCHEDULE)
        return true;
    ARRAY_EACH (toleration, tolerations) {
        if (tolerates(toleration, taint))
            return true;
    }
    return false;
}

void tolerations_append(struct tolerations *tolerations, const struct tolerations *more)
{
    ARRAY_EACH (one, more)
        ARRAY_PUSH(tolerations, {xstrdup(one->key), xstrdup(one->value), one->effect});
}

void tolerations_free(struct tolerations *tolerations)
{
    ARRAY_EACH (toleration, tolerations) {
        free(toleration->key);
        free(toleration->value);
    }
    ARRAY_FREE(tolerations);
}

bool node_term_matches(const struct node_term *term, const struct node_info *node)
{
    if (term->labels.count == 0 && term->fields.count == 0)
        return false;
    ARRAY_EACH (requirement, &term->fields) {
        bool is_name = text_equal(requirement->key, "metadata.name");
        if (!requirement_accepts(requirement, is_name ? node->name : NULL))
            return false;
    }
    return selector_matches(&term->labels, &node->labels);
}

bool node_terms_match(const struct node_terms *terms, const struct node_info *node)
{
    ARRAY_EACH (term, terms) {
        if (node_term_matches(term, node))
            return true;
    }
    return terms->count == 0;
}

void node_terms_free(struct node_terms *terms)
{
    ARRAY_EACH (term, terms)
        node_term_free(term);
    ARRAY_FREE(terms);
}
