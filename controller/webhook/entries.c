#include "controller/webhook/entries.h"

#include "base/text.h"
#include "controller/webhook/names.h"
#include "kube/json.h"

#define FOR_KINDS "kinds."
#define FOR_PEERS "peers."

/* The match condition that says whether a request is about the queue at all. */
#define REASON_CONDITION "concerns-the-queue"

static bool lists(const json_t *rule, const char *key, const json_t *wanted_rule)
{
    return list_contains(field(rule, key), json_array_get(field(wanted_rule, key), 0));
}

static bool covers(const json_t *entry, const json_t *wanted)
{
    const json_t *rules = field(entry, "rules");
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const json_t *rule = json_array_get(rules, i);
        if (lists(rule, "apiGroups", wanted) && lists(rule, "apiVersions", wanted) &&
            lists(rule, "resources", wanted))
            return true;
    }
    return false;
}

/* With the scope that the API server would fill in, so that a stored rule equals it. */
static json_t *rule_for(const struct workload_kind *kind, const char *operation)
{
    const char *slash = strchr(kind->api_version, '/');
    return json_pack("{s[s] s[s%] s[s] s[s] ss}", "operations", operation, "apiGroups",
                     kind->api_version, slash ? (size_t)(slash - kind->api_version) : 0,
                     "apiVersions", slash ? slash + 1 : kind->api_version, "resources",
                     kind->plural, "scope", "*");
}

static json_t *missing_rules(const json_t *entry, const char *operation)
{
    json_t *rules = json_array();
    for (size_t i = 0; i < workload_kind_count(); i++) {
        json_t *rule = rule_for(workload_kind_at(i), operation);
        if (!covers(entry, rule))
            json_array_append(rules, rule);
        json_decref(rule);
    }
    return rules;
}

/* Borrowed. */
static json_t *add_copy(json_t *entries, const json_t *entry, const char *prefix)
{
    json_t *copy = json_deep_copy(entry);
    json_object_set_new(copy, "name", json_sprintf("%s%s", prefix, field_text(entry, "name")));
    json_array_append_new(entries, copy);
    return copy;
}

/* `peer_match` may be NULL. */
static void derive_from(json_t *entries, const char *name, const char *operation,
                        const char *peer_match)
{
    const json_t *entry = list_find(entries, "name", name);
    if (!entry)
        return;
    json_t *rules = missing_rules(entry, operation);
    if (json_array_size(rules)) {
        json_t *copy = add_copy(entries, entry, FOR_KINDS);
        json_object_set(copy, "rules", rules);
        /* Updates too: no admission policy could find these kinds' templates in our place. */
        json_object_set_new(copy, "failurePolicy", json_string("Fail"));
    }
    if (peer_match) {
        json_t *copy = add_copy(entries, entry, FOR_PEERS);
        json_array_extend(field(copy, "rules"), rules);
        json_object_set_new(list_find(field(copy, "matchConditions"), "name", REASON_CONDITION),
                            "expression", json_string(peer_match));
    }
    json_decref(rules);
}

/* A CronJob needs no translating, since its Jobs get their own. */
static char *match_creation(const struct peers *peers)
{
    char *pod = peers_match(peers, PEER_MATCH_NEW_POD);
    char *other = peers_match(peers, PEER_MATCH_NEW_WORKLOAD);
    char *match = pod ? xasprintf("request.kind.kind == 'Pod' ? %s : "
                                  "request.kind.kind != 'CronJob' && %s",
                                  pod, other)
                      : NULL;
    free(other);
    free(pod);
    return match;
}

/* Where all are queued, the only work that is not heard anyway is a pod that has a controller. */
static char *match_pod_creation(const struct peers *peers)
{
    char *pod = peers_match(peers, PEER_MATCH_NEW_POD);
    char *match = pod ? xasprintf("request.kind.kind == 'Pod' && %s", pod) : NULL;
    free(pod);
    return match;
}

json_t *entries_wanted(const json_t *entries, const struct peers *peers)
{
    json_t *wanted = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *name = field_text(entry, "name");
        if (name && !text_starts_with(name, FOR_KINDS) && !text_starts_with(name, FOR_PEERS))
            json_array_append_new(wanted, json_deep_copy(entry));
    }
    char *creation = match_creation(peers);
    char *pod_creation = match_pod_creation(peers);
    char *update = peers_match(peers, PEER_MATCH_UPDATE);
    derive_from(wanted, ENTRY_CREATE, "CREATE", creation);
    derive_from(wanted, ENTRY_QUEUE_ALL, "CREATE", pod_creation);
    derive_from(wanted, ENTRY_UPDATE, "UPDATE", update);
    free(update);
    free(pod_creation);
    free(creation);
    return wanted;
}
