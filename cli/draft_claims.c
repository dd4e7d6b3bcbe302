#include "cli/draft_claims.h"

#include "kube/decode/devices.h"
#include "kube/json.h"
#include "queue/device_events.h"

static bool is_template(const struct manifest *manifest)
{
    return text_equal(manifest->kind, "ResourceClaimTemplate");
}

bool draft_is_claim(const struct manifest *manifest)
{
    return is_template(manifest) || text_equal(manifest->kind, "ResourceClaim");
}

static bool read_one(struct draft_claims *claims, const struct manifest *manifest, const char *ns,
                     struct error *error)
{
    const char *own_ns = field_text(manifest->object, "metadata.namespace");
    bool whole;
    if (is_template(manifest)) {
        struct claim_template *template = ARRAY_ADD(&claims->templates);
        whole = decode_claim_template(manifest->object, template, error);
        replace_string(&template->ns, own_ns ? own_ns : ns);
    } else {
        struct device_claim *claim = ARRAY_ADD(&claims->claims);
        whole = decode_device_claim(manifest->object, claim, error);
        replace_string(&claim->ns, own_ns ? own_ns : ns);
    }
    return whole;
}

bool draft_claims_read(struct draft_claims *claims, const struct manifests *manifests,
                       const char *ns, struct error *error)
{
    ARRAY_EACH (manifest, manifests) {
        if (draft_is_claim(manifest) && !read_one(claims, manifest, ns, error)) {
            manifest_locate(manifest, error);
            return false;
        }
    }
    return true;
}

void draft_claims_free(struct draft_claims *claims)
{
    ARRAY_EACH (template, &claims->templates)
        claim_template_free(template);
    ARRAY_EACH (claim, &claims->claims)
        device_claim_free(claim);
    ARRAY_FREE(&claims->templates);
    ARRAY_FREE(&claims->claims);
}

const struct claim_spec *draft_claims_find(const struct draft_claims *claims, const char *ns,
                                           const struct pod_claim *entry)
{
    ARRAY_EACH (template, &claims->templates) {
        if (entry->is_template && text_equal(template->name, entry->source) &&
            text_equal(template->ns, ns))
            return &template->spec;
    }
    ARRAY_EACH (claim, &claims->claims) {
        if (!entry->is_template && text_equal(claim->name, entry->source) &&
            text_equal(claim->ns, ns))
            return &claim->spec;
    }
    return NULL;
}

bool draft_claims_put(const struct manifests *manifests, const char *ns, struct engine *engine,
                      struct error *error)
{
    struct draft_claims claims = {0};
    bool ok = draft_claims_read(&claims, manifests, ns, error);
    ARRAY_EACH (template, &claims.templates)
        engine_put_claim_template(engine, template);
    ARRAY_EACH (claim, &claims.claims) {
        if (!engine_knows_claim(engine, claim->ns, claim->name))
            engine_put_device_claim(engine, claim);
    }
    draft_claims_free(&claims);
    return ok;
}

const struct manifest *draft_maker_of_template(const struct manifests *manifests, const char *name)
{
    ARRAY_EACH (manifest, manifests) {
        if (text_equal(manifest->kind, "ComputeDomain") &&
            field_is(manifest->object, "spec.channel.resourceClaimTemplate.name", name))
            return manifest;
    }
    return NULL;
}
