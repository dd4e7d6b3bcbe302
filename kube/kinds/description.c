#include "kube/kinds/description.h"

#include "kube/json.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz0123456789"
#define LETTERS LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum scope {
    SCOPE_OBJECT,
    SCOPE_ITEM, /* inside a role that has `each` */
};

const char *path_within_item(const char *path)
{
    if (text_starts_with(path, "item."))
        return strchr(path, '.') + 1;
    return text_equal(path, "item") ? "" : NULL;
}

/* A slip in a key would otherwise change, in silence, what is booked. `known` ends with NULL. */
static void check_keys(const struct cursor *map, const char *const *known)
{
    size_t count = 0;
    while (known[count])
        count++;
    cursor_check_keys(map, known, count, "is unknown");
}

#define CHECK_KEYS(map, ...) check_keys(map, (const char *const[]){__VA_ARGS__, NULL})

static bool is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

static const char *read_word(const struct cursor *parent, const char *key, const char *characters,
                             const char *example)
{
    struct cursor at = cursor_at(parent, key);
    const char *word = cursor_text(&at, "", "");
    if (!is_made_of(word, characters) || !strchr(LETTERS, *word) || strstr(word, ".."))
        cursor_complain(&at, "must be a name such as %s", example);
    return word;
}

/* NULL if there is none. A dot in front, as in kubectl's JSONPath, is skipped. */
static const char *read_path(const struct cursor *parent, const char *key, enum scope scope)
{
    struct cursor at = cursor_at(parent, key);
    const char *path = cursor_text(&at, "", NULL);
    if (!path)
        return NULL;
    bool has_gap = strstr(path, "..") || path[strlen(path) - 1] == '.';
    path += *path == '.';
    if (has_gap || !is_made_of(path, LETTERS "._-"))
        cursor_complain(&at, "must be field names with dots between them, such as spec.replicas");
    else if (path_within_item(path) && scope != SCOPE_ITEM)
        cursor_complain(&at, "can start with \"item\" only in a role that has \"each\"");
    else if (!path_within_item(path) && !text_starts_with(path, "spec.") &&
             !text_starts_with(path, "status.") && !text_starts_with(path, "metadata."))
        cursor_complain(&at, "must start with \"spec.\", \"status.\" or \"metadata.\"%s",
                        scope == SCOPE_ITEM ? ", or with \"item\"" : "");
    return path;
}

/* Like cursor_next_item, but a lone value stands for a list of one. */
static bool next_of(const struct cursor *values, struct cursor *value)
{
    if (json_is_array(values->value))
        return cursor_next_item(values, value);
    bool is_first = !value->error;
    *value = *values;
    return is_first && values->value;
}

static struct clause read_clause(const struct cursor *at, enum scope scope)
{
    CHECK_KEYS(at, "field", "equals", "condition", "first");
    struct clause clause = {.field = read_path(at, "field", scope),
                            .equals = field(at->value, "equals"),
                            .first = field(at->value, "first")};
    clause.condition = cursor_text(at, "condition", NULL);
    if (clause.equals && !clause.field)
        cursor_complain(at, "has \"equals\" but no \"field\"");
    if (clause.first && (!json_is_boolean(clause.first) || scope != SCOPE_ITEM))
        cursor_complain(at, "can have \"first\", true or false, only in a role that has \"each\"");
    if (!clause.field && !clause.condition && !clause.first)
        cursor_complain(at, "must have \"field\", \"condition\" or \"first\"");
    return clause;
}

static struct criterion read_criterion(const struct cursor *parent, const char *key,
                                       enum scope scope, bool fallback)
{
    struct criterion criterion = {0};
    struct cursor clauses = cursor_at(parent, key);
    if (clauses.value && !json_is_boolean(clauses.value)) {
        for (struct cursor clause = {0}; next_of(&clauses, &clause);)
            ARRAY_PUSH(&criterion, read_clause(&clause, scope));
    } else if (clauses.value ? json_is_true(clauses.value) : fallback) {
        ARRAY_PUSH(&criterion, {0});
    }
    return criterion;
}

static struct factor read_factor(const struct cursor *at, enum scope scope)
{
    if (json_is_number(at->value))
        return (struct factor){.fallback = cursor_integer(at, "", 0, INT32_MAX, 0)};
    bool is_map = json_is_object(at->value);
    if (is_map)
        CHECK_KEYS(at, "field", "default");
    struct factor factor = {.field = read_path(at, is_map ? "field" : "", scope)};
    factor.fallback = is_map ? cursor_integer(at, "default", 0, INT32_MAX, -1) : -1;
    if (!factor.field)
        cursor_complain(at, "must be a number, a path or a map with \"field\"");
    return factor;
}

static void read_role_name(const struct cursor *at, struct role_description *role, bool is_alone)
{
    if (role->each ? field(at->value, "name") : field(at->value, "nameField"))
        cursor_complain(at, "takes \"name\" only without \"each\", and \"nameField\" only with it");
    if (role->each)
        role->name_field = read_path(at, "nameField", SCOPE_ITEM);
    else if (!is_alone || field(at->value, "name"))
        role->name = read_word(at, "name", LETTERS "-_.", "worker");
}

static struct role_description read_role(const struct cursor *at, bool is_alone)
{
    CHECK_KEYS(at, "name", "each", "nameField", "template", "jobTemplate", "count", "minimum",
               "when", "later", "last");
    struct role_description role = {.each = read_path(at, "each", SCOPE_OBJECT),
                                    .is_job = field(at->value, "jobTemplate") != NULL};
    enum scope scope = role.each ? SCOPE_ITEM : SCOPE_OBJECT;
    read_role_name(at, &role, is_alone);
    role.template = read_path(at, role.is_job ? "jobTemplate" : "template", scope);
    if (!role.template || (role.is_job && field(at->value, "template")))
        cursor_complain(at, "must have either \"template\" or \"jobTemplate\"");
    else if (role.each && !path_within_item(role.template))
        cursor_complain(at, "has \"each\", so its template's path must start with \"item\"");
    struct cursor factors = cursor_at(at, "count");
    for (struct cursor factor = {0}; next_of(&factors, &factor);)
        ARRAY_PUSH(&role.count, read_factor(&factor, scope));
    role.minimum = read_path(at, "minimum", scope);
    role.when = read_criterion(at, "when", scope, true);
    role.later = read_criterion(at, "later", scope, false);
    role.last = read_criterion(at, "last", scope, false);
    return role;
}

/* A template has the marks of one role only. */
static void check_template_is_own(const struct cursor *at, const struct kind_description *kind)
{
    const struct role_description *last = &kind->roles.items[kind->roles.count - 1];
    for (const struct role_description *role = kind->roles.items; role < last; role++) {
        if (text_equal(role->each, last->each) && text_equal(role->template, last->template))
            cursor_complain(at, "has the same template as an earlier role");
    }
}

static void read_roles(const struct cursor *source, struct kind_description *description)
{
    struct cursor roles = cursor_at(source, "roles");
    for (struct cursor role = {0}; cursor_next_item(&roles, &role);) {
        ARRAY_PUSH(&description->roles, read_role(&role, json_array_size(roles.value) == 1));
        check_template_is_own(&role, description);
    }
    if (description->roles.count == 0)
        cursor_complain(&roles, "must have at least one role");
}

/* These end up in URLs. */
static void read_identity(const struct cursor *source, struct kind_description *description)
{
    description->name = read_word(source, "kind", LETTERS, "SimJob");
    if (strchr(LOWER, *description->name)) {
        struct cursor at = cursor_at(source, "kind");
        cursor_complain(&at, "must start with a capital, as in the CRD");
    }
    description->plural = read_word(source, "plural", LOWER "-", "simjobs");
    description->api_version = read_word(source, "apiVersion", LOWER "-./", "example.com/v1");
    const char *slash = strchr(description->api_version, '/');
    if (!slash || !is_made_of(slash + 1, LOWER "-") || !strchr(description->api_version, '.')) {
        struct cursor at = cursor_at(source, "apiVersion");
        cursor_complain(&at, "must be a CRD's group and version, such as example.com/v1");
    }
}

static void read_pod_labels(const struct cursor *source, struct kind_description *description)
{
    struct cursor labels = cursor_at(source, "podLabels");
    CHECK_KEYS(&labels, "workload", "role", "rank");
    description->workload_label = cursor_text(&labels, "workload", NULL);
    description->role_label = cursor_text(&labels, "role", NULL);
    description->rank_label = cursor_text(&labels, "rank", NULL);
}

struct kind_description *description_read(const struct cursor *source)
{
    struct kind_description *description = NEW(struct kind_description);
    description->source = json_incref(source->value);
    CHECK_KEYS(source, "kind", "apiVersion", "plural", "suspend", "gatesOnly", "deadlineSeconds",
               "roles", "podLabels", "succeeded", "failed");
    read_identity(source, description);
    description->suspend = read_path(source, "suspend", SCOPE_OBJECT);
    if (cursor_flag(source, "gatesOnly") == (description->suspend != NULL))
        cursor_complain(source, "must have either \"suspend\" or \"gatesOnly: true\"");
    description->deadline = read_path(source, "deadlineSeconds", SCOPE_OBJECT);
    read_roles(source, description);
    read_pod_labels(source, description);
    description->succeeded = read_criterion(source, "succeeded", SCOPE_OBJECT, false);
    description->failed = read_criterion(source, "failed", SCOPE_OBJECT, false);
    if (cursor_ok(source))
        return description;
    description_free(description);
    return NULL;
}

void description_free(struct kind_description *description)
{
    ARRAY_EACH (role, &description->roles) {
        ARRAY_FREE(&role->count);
        ARRAY_FREE(&role->when);
        ARRAY_FREE(&role->later);
        ARRAY_FREE(&role->last);
    }
    ARRAY_FREE(&description->roles);
    ARRAY_FREE(&description->succeeded);
    ARRAY_FREE(&description->failed);
    json_decref(description->source);
    free(description);
}
