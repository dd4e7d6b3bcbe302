#include "cli/sizes.h"

#include <inttypes.h>

#include "cli/draft_claims.h"
#include "cli/drafts.h"
#include "cli/local_rules.h"
#include "kube/json.h"
#include "kube/kinds/marks.h"
#include "kube/peers/peers.h"

/* Takes the note. */
static void add_note(struct size *size, char *note)
{
    if (!strings_contain(&size->notes, note))
        strings_add(&size->notes, note);
    free(note);
}

/* `spec` is NULL if the files lack it. */
static void add_claim(struct size *size, struct resources *pod, const struct pod_claim *entry,
                      const struct claim_spec *spec)
{
    const char *kind = entry->is_template ? "ResourceClaimTemplate" : "ResourceClaim";
    if (!spec) {
        add_note(size, xasprintf("also takes the devices of %s %s, which is not in the files", kind,
                                 entry->source));
        return;
    }
    if (claim_spec_asks_for_all(spec))
        add_note(size, xasprintf("takes all of a node's devices for %s %s, which count as one here",
                                 kind, entry->source));
    if (entry->is_template) {
        claim_spec_add_devices(pod, spec, &(struct resources){0});
    } else if (!strings_contain(&size->shared_claims, entry->source)) {
        strings_add(&size->shared_claims, entry->source);
        claim_spec_add_devices(&size->shared, spec, &(struct resources){0});
    }
}

/* Without a cluster there is no LimitRange or RuntimeClass to add to it. */
static struct resources pod_asks_for(struct size *size, const struct pod_spec *spec,
                                     const struct draft_claims *claims)
{
    struct pod_resources pod =
        pod_resources_with_defaults(&spec->resources, &(struct requests_and_limits){0}, NULL);
    struct resources requests = pod_requests(&pod);
    resources_round_up(&requests);
    pod_resources_free(&pod);
    ARRAY_EACH (entry, &spec->claims)
        add_claim(size, &requests, entry, draft_claims_find(claims, size->ns, entry));
    return requests;
}

static struct size *add_size(struct sizes *sizes, const char *kind, const char *ns,
                             const char *name)
{
    struct size *size = ARRAY_ADD(sizes);
    *size = (struct size){xstrdup(kind), xstrdup(ns), xstrdup(name), .gangs = 1};
    return size;
}

static void add_workload(struct sizes *sizes, const struct manifest *manifest,
                         const struct workload *workload, const struct draft_claims *claims)
{
    struct size *size = add_size(sizes, manifest->kind, workload->ns, manifest_name(manifest));
    if (workload->is_replicated)
        size->gangs = workload->replicas;
    ARRAY_EACH (role, &workload->roles) {
        uint32_t most = role_members(role, 0);
        uint32_t needed = MIN_OF(most, role->width - role->spare);
        ARRAY_PUSH(&size->roles, {.name = xstrdup(marks_plain_role(workload, role)),
                                  .members = needed * size->gangs,
                                  .spare = (most - needed) * size->gangs,
                                  .pod = pod_asks_for(size, role->spec, claims)});
    }
}

static struct size *pod_group_of(struct sizes *sizes, const struct workload *pod)
{
    ARRAY_EACH (size, sizes) {
        if (size->is_pod_group && text_equal(size->ns, pod->ns) &&
            text_equal(size->name, pod->options.gang))
            return size;
    }
    struct size *group = add_size(sizes, pod->kind, pod->ns, pod->options.gang);
    group->is_pod_group = true;
    return group;
}

/* Pods that ask for the same make one role, which is named after the first of them. */
static void add_grouped_pod(struct sizes *sizes, const struct workload *pod,
                            const struct draft_claims *claims)
{
    struct size *group = pod_group_of(sizes, pod);
    group->gang_size = MAX_OF(group->gang_size, pod->options.gang_size);
    struct resources asks = pod_asks_for(group, pod->roles.items[0].spec, claims);
    ARRAY_EACH (role, &group->roles) {
        if (resources_equal(&role->pod, &asks)) {
            role->members++;
            resources_free(&asks);
            return;
        }
    }
    ARRAY_PUSH(&group->roles, {.name = xstrdup(pod->name), .members = 1, .pod = asks});
}

/* They may tie pods together. A fault in them changes no total, so it is only a warning. */
static void read_peers_keys(const struct manifest *manifest, const struct workload_kind *kind,
                            json_t **object, struct console *console)
{
    struct peers peers = peers_all();
    struct strings ignored = {0};
    struct error error;
    json_t *translated = json_deep_copy(*object);
    if (peers_translate(&peers, kind, translated, NULL, &ignored, &error)) {
        json_decref(*object);
        *object = json_incref(translated);
    } else {
        draft_locate(manifest, &error);
        console_warn(console, "%s", error.text);
    }
    json_decref(translated);
    strings_free(&ignored);
}

static bool add_manifest(struct sizes *sizes, const struct manifest *manifest,
                         const struct workload_kind *kind, const char *ns,
                         const struct rulebook *rules, const struct draft_claims *claims,
                         struct console *console)
{
    json_t *object = draft_workload(manifest->object, ns, sizes->count);
    if (kind->restraint == RESTRAINT_BARE)
        read_peers_keys(manifest, kind, &object, console);
    struct workload workload = local_rules_decode(rules, kind, object, console);
    bool sized = !workload.problem;
    if (!sized) {
        struct error error;
        error_format(&error, "%s", workload.problem);
        draft_locate(manifest, &error);
        console_warn(console, "%s", error.text);
    } else if (kind->restraint == RESTRAINT_BARE && workload.options.gang) {
        add_grouped_pod(sizes, &workload, claims);
    } else {
        add_workload(sizes, manifest, &workload, claims);
    }
    workload_free(&workload);
    json_decref(object);
    return sized;
}

/* In the output of kubectl get, a workload's Jobs and pods may stand beside it. */
static bool is_counted_with_owner(const struct manifest *manifest, const struct workload_kind *kind,
                                  const struct manifests *manifests)
{
    if (!workload_is_child(kind, manifest->object))
        return false;
    const json_t *owner = object_controller(manifest->object);
    ARRAY_EACH (other, manifests) {
        if (field_is(owner, "kind", other->kind) && field_is(owner, "name", manifest_name(other)))
            return draft_kind(other) != NULL;
    }
    return false;
}

static bool describes_pods(json_t *value)
{
    bool found = json_is_array(field(value, "containers"));
    for (size_t i = 0; i < json_array_size(value); i++)
        found = found || describes_pods(json_array_get(value, i));
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        found = found || describes_pods(member);
    return found;
}

bool sizes_add(struct sizes *sizes, const struct manifests *manifests, const char *ns,
               struct console *console)
{
    drafts_keep_companions(manifests, ns);
    struct rulebook *rules = local_rules_read(manifests, ns, console);
    struct draft_claims claims = {0};
    struct error error;
    bool all_sized = draft_claims_read(&claims, manifests, ns, &error);
    if (!all_sized)
        console_warn(console, "%s", error.text);
    ARRAY_EACH (manifest, manifests) {
        const struct workload_kind *kind = draft_kind(manifest);
        if (kind && !is_counted_with_owner(manifest, kind, manifests))
            all_sized =
                add_manifest(sizes, manifest, kind, ns, rules, &claims, console) && all_sized;
        else if (!kind && !draft_is_companion(manifest) && describes_pods(manifest->object))
            draft_note_skipped(manifest, console);
    }
    rulebook_destroy(rules);
    ARRAY_EACH (size, sizes) {
        if (size->gang_size && size->gang_size != size_members(size))
            console_warn(console, "gang %s is of %u pods, but the files hold %" PRId64 " of them",
                         size->name, size->gang_size, size_members(size));
    }
    draft_claims_free(&claims);
    return all_sized;
}

void sizes_free(struct sizes *sizes)
{
    ARRAY_EACH (size, sizes) {
        ARRAY_EACH (role, &size->roles) {
            free(role->name);
            resources_free(&role->pod);
        }
        ARRAY_FREE(&size->roles);
        resources_free(&size->shared);
        strings_free(&size->shared_claims);
        strings_free(&size->notes);
        free(size->kind);
        free(size->ns);
        free(size->name);
    }
    ARRAY_FREE(sizes);
}

int64_t size_members(const struct size *size)
{
    int64_t members = 0;
    ARRAY_EACH (role, &size->roles)
        members += role->members;
    return members;
}

struct resources size_resources(const struct size *size)
{
    struct resources total = resources_copy(&size->shared);
    ARRAY_EACH (role, &size->roles)
        resources_add(&total, &role->pod, role->members);
    return total;
}
