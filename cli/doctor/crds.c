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

static void judge_fields(struct findings *findings, const char *name, const json_t *wanted,
                         const json_t *definition)
{
    const json_t *installed =
        find_named(field(definition, "spec.versions"), field_text(wanted, "name"));
    char *missing = find_missing_field(field(wanted, "schema.openAPIV3Schema"),
                                       field(installed, "schema.openAPIV3Schema"), "");
    if (missing) {
        findings_add(findings, FINDING_FAULT, "%s is out of date: it lacks %s", name, missing);
        findings_advise(findings, ADVICE_APPLY);
    } else {
        findings_add(findings, FINDING_OK, "%s is up to date", name);
    }
    free(missing);
}

static void check_fields(struct checkup *checkup, const char *name, const json_t *version)
{
    struct kube_response response =
        checkup_get(checkup, kube_path("apiextensions.k8s.io/v1", NULL, DEFINITIONS, name));
    if (kube_succeeded(&response))
        judge_fields(&checkup->findings, name, version, response.body);
    else if (response.status == 403)
        findings_add(&checkup->findings, FINDING_NOT_CHECKED,
                     "%s is served; to see if it is up to date, you lack the right to get %s", name,
                     DEFINITIONS);
    else
        checkup_skip(checkup, &response, &(struct right){"get", DEFINITIONS, NULL});
    json_decref(response.body);
}

/* Any user may ask what is served. */
static void check_crd(struct checkup *checkup, const json_t *crd)
{
    const char *name = field_text(crd, "metadata.name");
    const json_t *version = json_array_get(field(crd, "spec.versions"), 0);
    struct kube_response response =
        checkup_get(checkup, xasprintf("/apis/%s/%s", field_text(crd, "spec.group"),
                                       field_text(version, "name")));
    if (find_named(field(response.body, "resources"), field_text(crd, "spec.names.plural"))) {
        check_fields(checkup, name, version);
    } else if (kube_succeeded(&response) || response.status == 404) {
        findings_add(&checkup->findings, FINDING_FAULT, "%s is not served", name);
        findings_advise(&checkup->findings, ADVICE_APPLY);
    } else {
        checkup_skip(checkup, &response, &(struct right){"discover", name, NULL});
    }
    json_decref(response.body);
}

void check_crds(struct checkup *checkup)
{
    ARRAY_EACH (manifest, &checkup->shipped) {
        if (text_equal(manifest->kind, "CustomResourceDefinition"))
            check_crd(checkup, manifest->object);
    }
}
