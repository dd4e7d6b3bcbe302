/* The ResourceClaims and their templates that stand beside workloads in the user's files. */
#ifndef MUSTER_CLI_DRAFT_CLAIMS_H
#define MUSTER_CLI_DRAFT_CLAIMS_H

#include "kube/manifests.h"
#include "queue/engine.h"
#include "queue/objects/devices.h"

/* A zeroed one is empty. */
struct draft_claims {
    ARRAY(struct claim_template) templates;
    ARRAY(struct device_claim) claims;
};

bool draft_is_claim(const struct manifest *manifest);

/* `ns` is for those that name no namespace. Free them either way. */
bool draft_claims_read(struct draft_claims *claims, const struct manifests *manifests,
                       const char *ns, struct error *error);
void draft_claims_free(struct draft_claims *claims);

/* NULL if the files lack what the entry names. */
const struct claim_spec *draft_claims_find(const struct draft_claims *claims, const char *ns,
                                           const struct pod_claim *entry);

/* As if the files were applied. A claim that the engine has already keeps its devices. */
bool draft_claims_put(const struct manifests *manifests, const char *ns, struct engine *engine,
                      struct error *error);

/* The object from which a controller will make this template, or NULL. */
const struct manifest *draft_maker_of_template(const struct manifests *manifests, const char *name);

#endif
