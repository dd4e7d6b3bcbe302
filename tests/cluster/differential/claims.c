#include "tests/cluster/differential/claims.h"

#include "tests/cluster/cluster.h"

static json_t *fetch(const char *kind, const json_t *pod, const char *name)
{
    json_t *object = session_get(testbed_client(test_bed(), ADMIN),
                                 TARGET(kind, field_text(pod, "metadata.namespace"), name));
    require(object);
    return object;
}

/* It gets the pod's name. */
static void make_claim(const json_t *pod, const char *entry, const char *template_name)
{
    struct kube_client *admin = testbed_client(test_bed(), ADMIN);
    const char *name = field_text(pod, "metadata.name");
    json_t *template = fetch("ResourceClaimTemplate", pod, template_name);
    json_t *claim = manifest_parse(formatted(
        "{kind: ResourceClaim, metadata: {name: %s, namespace: %s,"
        " annotations: {resource.kubernetes.io/pod-claim-name: %s},"
        " ownerReferences: [{apiVersion: v1, kind: Pod, name: %s, uid: '%s', controller: true}]}}",
        name, field_text(pod, "metadata.namespace"), entry, name, field_text(pod, "metadata.uid")));
    json_object_set(claim, "spec", field(template, "spec.spec"));
    json_decref(template);
    MUST(session_create(admin, claim, &error));
    json_t *status = manifest_parse(formatted(
        "{status: {resourceClaimStatuses: [{name: %s, resourceClaimName: %s}]}}", entry, name));
    MUST(session_write(admin, KUBE_MERGE_PATCH, target_of("Pod", pod, "/status"), status, &error));
}

void claims_make_for(const json_t *pod)
{
    const json_t *entries = field(pod, "spec.resourceClaims");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *template = field_text(entry, "resourceClaimTemplateName");
        if (template)
            make_claim(pod, field_text(entry, "name"), template);
    }
}

void claims_list_of(const json_t *pod, json_t *objects)
{
    const json_t *entries = field(pod, "spec.resourceClaims");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *name = field_text(json_array_get(entries, i), "resourceClaimName");
        json_array_append_new(
            objects, fetch("ResourceClaim", pod, name ? name : field_text(pod, "metadata.name")));
    }
}
