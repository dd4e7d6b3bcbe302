#include "kube/kinds/computed.h"

#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/kinds/role.h"

enum {
    MOST_SPARE = 10000 /* the operators' own default is 2^31 - 1 */
};

struct role_info *computed_add_role(struct workload *workload, const char *name,
                                    const struct cursor *template, uint32_t needed)
{
    struct role_info *role = ARRAY_ADD(&workload->roles);
    role->name = xstrdup(name);
    role_read_template(template, role);
    role->width = needed;
    role->counts_down = true;
    role->completions = UINT32_MAX;
    return role;
}

void computed_allow_growth(struct role_info *role, int64_t most)
{
    role->spare = (uint32_t)MIN_OF(MAX_OF(most - role->width, 0), MOST_SPARE);
    role->width += role->spare;
}

json_t *computed_find_named(const json_t *list, const char *name)
{
    return list_find(list, "name", name);
}

void computed_append(json_t *object, const char *key, json_t *item)
{
    if (!field(object, key))
        json_object_set_new(object, key, json_array());
    json_array_append_new(field(object, key), item);
}

void computed_check_resources(const struct cursor *parent, const char *path)
{
    struct requests_and_limits amounts = decode_requests_and_limits(parent, path);
    requests_and_limits_free(&amounts);
}
