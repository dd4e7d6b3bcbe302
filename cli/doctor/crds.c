/* Muster's CRDs: served, and with every field that this version reads or writes. */
#include "cli/doctor/checks.h"
#include "kube/json.h"
#include "kube/path.h"

#define DEFINITIONS "customresourcedefinitions"

static const json_t *find_named(const json_t *list, const char *name)
{
    size_t index;
    json_t *item;
    json_array_foreach (list, index, item) {
        if (field_is(item, "name", name))
            return item;
    }
    return NULL;
}

/* The API server drops an unknown field in silence. Yields the first one's path, or NULL. */
static char *find_missing_field(const json_t *wanted, const json_t *installed, const char *path)
{
    if (field(wanted, "items"))
        return find_missing_field(field(wanted, "items"), field(installed, "items"), path);
    char *missing = NULL;
    const char *name;
    json_t *schema;
    json_object_foreach (field(wanted, "properties"), name, schema) {
        const json_t *counterpart = json_object_get(field(installed, "properties"), name);
        char *inner = xasprintf("%s%s%s", path, *path ? "." : "", name);
        missing = counterpart ? find_missing_field(schema, counterpart, inner) : xstrdup(inner);
        free(inner);
        if (missing)
            break;
    }
    return missing;
}

enum crd_state {
    CRD_CURRENT,
    CRD_UNREADABLE, /* it is served, but the user may not see its fields */
    CRD_REPORTED,   /* it has a finding of its own */
};

static enum crd_state judge_fields(struct findings *findings, const char *name,
                                   const json_t *wanted, const json_t *definition)
{
    const json_t *installed =
        find_named(field(definition, "spec.versions"), field_text(wanted, "name"));
    char *missing = find_missing_field(field(wanted, "schema.openAPIV3Schema"),
                                       field(installed, "schema.openAPIV3Schema"), "");
    if (!missing)
        return CRD_CURRENT;
    findings_add(findings, FINDING_FAULT, "%s is out of date: it lacks %s", name, missing);
    findings_advise(findings, ADVICE_APPLY);
    free(missing);
    return CRD_REPORTED;
}

static enum crd_state check_fields(struct checkup *checkup, const char *name, const json_t *version)
{
    struct kube_response response =
        checkup_get(checkup, kube_path("apiextensions.k8s.io/v1", NULL, DEFINITIONS, name));
    enum crd_state state = CRD_REPORTED;
    if (kube_succeeded(&response))
        state = judge_fields(&checkup->findings, name, version, response.body);
    else if (response.status == 403)
        state = CRD_UNREADABLE;
    else
        checkup_skip(checkup, &response, &(struct right){"get", DEFINITIONS, NULL});
    json_decref(response.body);
    return state;
}

/* Any user may ask what is served. */
static enum crd_state check_crd(struct checkup *checkup, const json_t *crd)
{
    const char *name = field_text(crd, "metadata.name");
    const json_t *version = json_array_get(field(crd, "spec.versions"), 0);
    struct kube_response response =
        checkup_get(checkup, xasprintf("/apis/%s/%s", field_text(crd, "spec.group"),
                                       field_text(version, "name")));
    enum crd_state state = CRD_REPORTED;
    if (find_named(field(response.body, "resources"), field_text(crd, "spec.names.plural"))) {
        state = check_fields(checkup, name, version);
    } else if (kube_succeeded(&response) || response.status == 404) {
        findings_add(&checkup->findings, FINDING_FAULT, "%s is not served", name);
        findings_advise(&checkup->findings, ADVICE_APPLY);
    } else {
        checkup_skip(checkup, &response, &(struct right){"discover", name, NULL});
    }
    json_decref(response.body);
    return state;
}

void check_crds(struct checkup *checkup)
{
    size_t counts[CRD_REPORTED + 1] = {0};
    ARRAY_EACH (manifest, &checkup->shipped) {
        if (text_equal(manifest->kind, "CustomResourceDefinition"))
            counts[check_crd(checkup, manifest->object)]++;
    }
    if (counts[CRD_UNREADABLE])
        findings_add(&checkup->findings, FINDING_NOT_CHECKED,
                     "%zu served, perhaps out of date: you lack the right to get " DEFINITIONS,
                     counts[CRD_UNREADABLE]);
    else if (!counts[CRD_REPORTED])
        findings_add(&checkup->findings, FINDING_OK, "all %zu are up to date", counts[CRD_CURRENT]);
}
