#include "cli/doctor/shipped.h"

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"

#define AGGREGATE_TO_VIEW "rbac.authorization.k8s.io/aggregate-to-view"

extern const unsigned char shipped_yaml[];

bool shipped_read(struct manifests *shipped, struct error *error)
{
    const char *text = (const char *)shipped_yaml;
    return manifests_read_text(shipped, "the built-in copy of deploy/", text, strlen(text), error);
}

const json_t *shipped_find(const struct manifests *shipped, const char *kind, const char *name)
{
    ARRAY_EACH (manifest, shipped) {
        if (text_equal(manifest->kind, kind) && text_equal(manifest_name(manifest), name))
            return manifest->object;
    }
    return NULL;
}

/* `resource` may be RESOURCE/SUBRESOURCE. */
static void add_right(json_t *rights, const char *verb, const char *group, const char *resource,
                      const char *name, const char *ns)
{
    const char *slash = strchr(resource, '/');
    json_t *right = json_pack("{ss ss ss% ss* ss* ss}", "verb", verb, "group", group, "resource",
                              resource, strcspn(resource, "/"), "subresource",
                              slash ? slash + 1 : NULL, "name", name, "namespace", ns ? ns : "");
    bool is_new = true;
    for (size_t i = 0; i < json_array_size(rights); i++)
        is_new = is_new && !json_equal(json_array_get(rights, i), right);
    if (is_new)
        json_array_append(rights, right);
    json_decref(right);
}

void rights_add(json_t *rights, const char *verb, const char *api_version, const char *plural,
                const char *ns)
{
    char *group = xstrndup(api_version, strchr(api_version, '/') ? strcspn(api_version, "/") : 0);
    add_right(rights, verb, group, plural, NULL, ns);
    free(group);
}

static const char *word_at(const json_t *rule, const char *list, size_t index)
{
    return json_string_value(json_array_get(field(rule, list), index));
}

static void add_verbs(json_t *rights, const json_t *rule, const char *group, const char *resource,
                      const char *ns)
{
    size_t names = MAX_OF(json_array_size(field(rule, "resourceNames")), 1);
    for (size_t name = 0; name < names; name++)
        for (size_t verb = 0; word_at(rule, "verbs", verb); verb++)
            add_right(rights, word_at(rule, "verbs", verb), group, resource,
                      word_at(rule, "resourceNames", name), ns);
}

static void add_role(json_t *rights, const json_t *role, const char *ns)
{
    size_t index;
    json_t *rule;
    json_array_foreach (field(role, "rules"), index, rule) {
        for (size_t group = 0; word_at(rule, "apiGroups", group); group++)
            for (size_t resource = 0; word_at(rule, "resources", resource); resource++)
                add_verbs(rights, rule, word_at(rule, "apiGroups", group),
                          word_at(rule, "resources", resource), ns);
    }
}

static bool binds(const json_t *binding, const char *kind, const char *name)
{
    size_t index;
    json_t *subject;
    json_array_foreach (field(binding, "subjects"), index, subject) {
        if (field_is(subject, "kind", kind) && field_is(subject, "name", name))
            return true;
    }
    return false;
}

static void add_bound_roles(const struct manifests *shipped, const char *kind, const char *name,
                            json_t *rights)
{
    ARRAY_EACH (manifest, shipped) {
        const json_t *binding = manifest->object;
        if (binds(binding, kind, name))
            add_role(rights,
                     shipped_find(shipped, field_text(binding, "roleRef.kind"),
                                  field_text(binding, "roleRef.name")),
                     field_text(binding, "metadata.namespace"));
    }
}

void shipped_add_daemon_rights(const struct manifests *shipped, json_t *rights)
{
    add_bound_roles(shipped, "ServiceAccount", MUSTER_SERVICE_ACCOUNT, rights);
}

void shipped_add_viewer_rights(const struct manifests *shipped, const char *ns, json_t *rights)
{
    ARRAY_EACH (manifest, shipped) {
        if (object_label(manifest->object, AGGREGATE_TO_VIEW))
            add_role(rights, manifest->object, ns);
    }
    add_bound_roles(shipped, "Group", "system:authenticated", rights);
}
