#include "cli/act/discovery.h"

#include <ctype.h>

#include "kube/json.h"

bool is_api_version(const char *text)
{
    if (!text || !isalnum((unsigned char)*text))
        return false;
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789.-";
    const char *rest = text + strspn(text, letters);
    if (*rest == '/' && isalnum((unsigned char)rest[1]))
        rest += 1 + strspn(rest + 1, letters);
    return !*rest;
}

static bool complete_from(const json_t *resources, struct address *address)
{
    size_t index;
    json_t *resource;
    json_array_foreach (resources, index, resource) {
        const char *name = field_text(resource, "name");
        if (!name || strchr(name, '/') || !field_is(resource, "kind", address->kind))
            continue;
        address->plural = name;
        if (!field_true(resource, "namespaced"))
            address->ns = NULL;
        return true;
    }
    return false;
}

bool discovery_complete(struct discovery *discovery, struct address *address, struct error *error)
{
    const char *version = address->api_version;
    if (complete_from(json_object_get(discovery->known, version), address))
        return true;
    char *path = xasprintf("/%s/%s", strchr(version, '/') ? "apis" : "api", version);
    struct kube_response response =
        kube_call(discovery->client, &(struct kube_request){.path = path});
    json_t *resources = field(response.body, "resources");
    bool found = complete_from(resources, address);
    if (found) {
        if (!discovery->known)
            discovery->known = json_object();
        json_object_set(discovery->known, version, resources);
    } else if (kube_succeeded(&response) || response.status == 404) {
        error_format(error, "this cluster has no kind %s in %s; is its CRD installed?",
                     address->kind, version);
    } else {
        cluster_explain(&response, &(struct right){"discover", version, NULL}, error);
    }
    json_decref(response.body);
    free(path);
    return found;
}
