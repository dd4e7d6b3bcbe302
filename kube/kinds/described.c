#include "kube/kinds/described.h"

#include <ctype.h>

#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/kinds/job.h"
#include "kube/kinds/role.h"

/* What paths are relative to. */
struct place {
    const struct cursor *root;
    const struct cursor *item; /* one entry of the role's `each`; else the root again */
    bool is_first;
};

typedef void role_visitor(const struct role_description *role, const struct place *place,
                          void *context);

static struct cursor follow(const struct place *place, const char *path)
{
    const char *rest = path_within_item(path);
    return rest ? cursor_at(place->item, rest) : cursor_at(place->root, path);
}

static bool is_set(const json_t *value)
{
    if (json_is_array(value))
        return json_array_size(value) > 0;
    if (json_is_string(value))
        return json_string_length(value) > 0;
    return value && !json_is_false(value);
}

static bool is_among(const json_t *value, const json_t *wanted)
{
    return list_contains(wanted, value) || json_equal(value, wanted);
}

static bool clause_holds(const struct clause *clause, const struct place *place)
{
    if (clause->first && json_is_true(clause->first) != place->is_first)
        return false;
    if (clause->condition && !condition_holds(place->root->value, clause->condition))
        return false;
    if (!clause->field)
        return true;
    const json_t *value = follow(place, clause->field).value;
    return clause->equals ? is_among(value, clause->equals) : is_set(value);
}

static bool holds(const struct criterion *criterion, const struct place *place)
{
    ARRAY_EACH (clause, criterion) {
        if (clause_holds(clause, place))
            return true;
    }
    return false;
}

static bool next_entry(const struct cursor *entries, struct cursor *entry)
{
    return json_is_object(entries->value) ? cursor_next_member(entries, entry)
                                          : cursor_next_item(entries, entry);
}

static void visit_roles(const struct kind_description *description, const struct cursor *root,
                        role_visitor *visit, void *context)
{
    ARRAY_EACH (role, &description->roles) {
        struct place place = {.root = root, .item = root, .is_first = true};
        if (!role->each) {
            if (holds(&role->when, &place))
                visit(role, &place, context);
            continue;
        }
        struct cursor entries = cursor_at(root, role->each);
        for (struct cursor entry = {0}; next_entry(&entries, &entry); place.is_first = false) {
            place.item = &entry;
            if (holds(&role->when, &place))
                visit(role, &place, context);
        }
    }
}

/* The caller frees it. */
static char *name_role(const struct role_description *role, const struct place *place)
{
    if (!role->each)
        return xstrdup(role->name);
    if (role->name_field) {
        struct cursor at = follow(place, role->name_field);
        const char *name = cursor_text(&at, "", "");
        if (!*name)
            cursor_complain(&at, "is missing");
        return xstrdup(name);
    }
    if (!place->item->key) {
        const char *dot = strrchr(role->each, '.');
        return xasprintf("%s-%zu", dot ? dot + 1 : role->each, place->item->index);
    }
    /* Kubeflow's operator takes a key in any case, and may write it back in another. */
    char *name = xstrdup(place->item->key);
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

static void add_steps(struct text *pointer, const char *path)
{
    while (*path) {
        size_t length = strcspn(path, ".");
        text_printf(pointer, "/%.*s", (int)length, path);
        path += length + (path[length] == '.');
    }
}

static char *template_pointer(const struct role_description *role, const struct place *place)
{
    struct text pointer = {0};
    if (role->each) {
        add_steps(&pointer, role->each);
        const struct cursor *item = place->item;
        char *step = item->key ? pointer_extend("", item->key) : xasprintf("/%zu", item->index);
        text_add(&pointer, step);
        free(step);
    }
    add_steps(&pointer, role->each ? path_within_item(role->template) : role->template);
    if (role->is_job)
        add_steps(&pointer, "spec.template");
    return text_take(&pointer);
}

static void add_template(const struct role_description *role, const struct place *place,
                         void *templates)
{
    char *pointer = template_pointer(role, place);
    char *name = name_role(role, place);
    if (json_is_object(field(pointer_find(place->root->value, pointer), "spec")))
        pod_templates_add(templates, name, pointer);
    free(name);
    free(pointer);
}

static void find_templates(const struct workload_kind *kind, const json_t *object,
                           struct pod_templates *templates)
{
    struct error left_to_read_roles;
    struct cursor root = cursor_root(object, &left_to_read_roles);
    visit_roles(kind->description, &root, add_template, templates);
}

static int64_t read_factor(const struct factor *factor, const struct place *place)
{
    if (!factor->field)
        return factor->fallback;
    struct cursor at = follow(place, factor->field);
    if (!at.value && factor->fallback < 0)
        cursor_complain(&at, "is missing");
    return cursor_integer(&at, "", 0, INT32_MAX, MAX_OF(factor->fallback, 0));
}

/* It stops growing at a number that role_multiply refuses. */
static uint32_t read_count(const struct role_description *role, const struct place *place)
{
    int64_t count = 1;
    ARRAY_EACH (factor, &role->count) {
        count *= read_factor(factor, place);
        count = MIN_OF(count, UINT32_MAX);
    }
    return (uint32_t)count;
}

static void add_role(const struct role_description *described, const struct place *place,
                     void *context)
{
    struct workload *workload = context;
    struct role_info role = {.width = 1, .counts_down = true, .completions = 1};
    role.name = name_role(described, place);
    ARRAY_EACH (other, &workload->roles) {
        if (text_equal(other->name, role.name))
            cursor_complain(place->item, "has a second role called \"%.80s\"", role.name);
    }
    uint32_t count = read_count(described, place);
    struct cursor template = follow(place, described->template);
    if (described->is_job)
        job_read_role(&template, &role);
    else
        role_read_template(&template, &role);
    role_multiply(&role, count, place->item);
    if (described->minimum) {
        struct cursor at = follow(place, described->minimum);
        uint32_t minimum = (uint32_t)cursor_integer(&at, "", 0, INT32_MAX, role.width);
        role.spare = role.width - MIN_OF(role.width, minimum);
    }
    role.comes_later = holds(&described->later, place);
    role.goes_last = holds(&described->last, place);
    ARRAY_PUSH(&workload->roles, role);
}

static void complain_of_no_roles(const struct kind_description *description,
                                 const struct cursor *root)
{
    const struct role_description *first = &description->roles.items[0];
    struct cursor at = cursor_at(root, first->each ? first->each : first->template);
    cursor_complain(&at, "must describe at least one role");
}

bool described_read_roles(const struct workload_kind *kind, const json_t *object,
                          struct workload *workload, struct error *error)
{
    const struct kind_description *description = kind->description;
    struct cursor root = cursor_root(object, error);
    visit_roles(description, &root, add_role, workload);
    if (workload->roles.count == 0)
        complain_of_no_roles(description, &root);
    /* The operator adds these, and pods' affinity rules often select them. */
    const char *name = field_text(object, "metadata.name");
    ARRAY_EACH (role, &workload->roles) {
        if (description->workload_label && name)
            labels_set(&role->labels, description->workload_label, name);
        if (description->role_label && role->name)
            labels_set(&role->labels, description->role_label, role->name);
    }
    if (description->deadline)
        workload_read_deadline(&root, description->deadline, workload);
    return cursor_ok(&root);
}

static enum outcome read_outcome(const struct workload_kind *kind, const json_t *object)
{
    struct error ignored;
    struct cursor root = cursor_root(object, &ignored);
    struct place place = {.root = &root, .item = &root};
    if (holds(&kind->description->failed, &place))
        return OUTCOME_FAILED;
    if (holds(&kind->description->succeeded, &place))
        return OUTCOME_SUCCEEDED;
    return field(object, "metadata.deletionTimestamp") ? OUTCOME_DELETED : OUTCOME_NONE;
}

static bool claim_pod(const struct workload_kind *kind, const json_t *pod, struct pod_info *info)
{
    info->rank = rank_parse(object_label(pod, kind->description->rank_label));
    return info->rank >= 0;
}

struct workload_kind described_kind(const struct kind_description *description)
{
    return (struct workload_kind){
        .name = description->name,
        .api_version = description->api_version,
        .plural = description->plural,
        .suspend_path = description->suspend,
        .restraint = description->suspend ? RESTRAINT_SUSPEND : RESTRAINT_GATES,
        .is_custom = true,
        .description = description,
        .find_templates = find_templates,
        .read_roles = described_read_roles,
        .read_outcome = read_outcome,
        .claim_pod = description->rank_label ? claim_pod : NULL,
    };
}
