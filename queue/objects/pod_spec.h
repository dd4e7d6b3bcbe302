/* The part of a pod's or a template's spec that decides where it fits and what it costs. */
#ifndef MUSTER_QUEUE_OBJECTS_POD_SPEC_H
#define MUSTER_QUEUE_OBJECTS_POD_SPEC_H

#include "queue/objects/node_info.h"
#include "queue/objects/pod_rules.h"
#include "queue/objects/pod_volumes.h"
#include "quota/pod_resources.h"

struct toleration {
    char *key;   /* "" matches every key */
    char *value; /* NULL for the operator Exists */
    enum taint_effect effect;
};

struct tolerations {
    ARRAY_FIELDS(struct toleration);
};

/* Both must hold. A term with no requirement at all matches no node. */
struct node_term {
    struct selector labels;
    struct selector fields; /* the only field is metadata.name */
};

/* Any one must hold. No terms means no constraint. */
struct node_terms {
    ARRAY_FIELDS(struct node_term);
};

struct node_preference {
    int32_t weight; /* 1 to 100 */
    struct node_term term;
};

/* An entry of a pod's resourceClaims. */
struct pod_claim {
    char *name;
    char *source;
    bool is_template; /* then each pod gets a claim of its own; else `source` is the claim */
};

struct pod_claims {
    ARRAY_FIELDS(struct pod_claim);
};

/* Shared, and never changed once sealed. A new field needs a line in spec_key and the release. */
struct pod_spec {
    size_t references;
    char *key; /* equal for two specs exactly when all the fields below are */

    struct pod_resources resources;
    struct labels node_selector;
    struct node_terms required_nodes;
    ARRAY(struct node_preference) preferred_nodes;
    struct tolerations tolerations;
    struct pod_rules rules;
    struct pod_volumes volumes;
    struct pod_claims claims;
    char *scheduler;      /* NULL for the default one */
    char *daemon_set;     /* the name of the one that made the pod, or NULL */
    char *priority_class; /* NULL if not named */
    char *runtime_class;  /* NULL if not named */
    int32_t priority;     /* 0 in a template */
    bool has_deadline;
    bool cross_namespace_affinity;
};

/* Create, fill in, seal. The creator holds one reference. */
struct pod_spec *pod_spec_create(void);
void pod_spec_seal(struct pod_spec *spec);
struct pod_spec *pod_spec_retain(struct pod_spec *spec);
void pod_spec_release(struct pod_spec *spec); /* accepts NULL */

/* Whether a pod may be scheduled despite the taint, so always for PreferNoSchedule. */
bool tolerations_allow(const struct tolerations *tolerations, const struct taint *taint);
void tolerations_append(struct tolerations *tolerations, const struct tolerations *more);
void tolerations_free(struct tolerations *tolerations);

bool node_term_matches(const struct node_term *term, const struct node_info *node);
bool node_terms_match(const struct node_terms *terms, const struct node_info *node);
void node_terms_free(struct node_terms *terms);

#endif
