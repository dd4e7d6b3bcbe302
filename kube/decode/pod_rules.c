#include "kube/decode/pod_rules.h"

#include <stdio.h>

#include "kube/decode/parts.h"

static void add_ports(struct pod_rules *rules, const struct cursor *container, bool host_network)
{
    static const char *const protocols[] = {"", "TCP", "UDP", "SCTP"};
    struct cursor list = cursor_at(container, "ports");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        uint16_t number = (uint16_t)cursor_integer(&item, "hostPort", 0, UINT16_MAX, 0);
        /* The API server fills this in for a pod, but not for a template. */
        if (!number && host_network)
            number = (uint16_t)cursor_integer(&item, "containerPort", 0, UINT16_MAX, 0);
        if (!number)
            continue;
        const char *protocol = protocols[CURSOR_CHOICE(&item, "protocol", protocols)];
        const char *address = cursor_text(&item, "hostIP", NULL);
        struct host_port *port = ARRAY_ADD(&rules->ports);
        snprintf(port->name, sizeof port->name, "%u/%s", number, *protocol ? protocol : "TCP");
        port->address = text_equal(address, "0.0.0.0") ? NULL : xstrdup(address);
    }
}

static void decode_ports(const struct cursor *spec, struct pod_rules *rules)
{
    bool host_network = cursor_flag(spec, "hostNetwork");
    struct cursor init = cursor_at(spec, "initContainers");
    for (struct cursor item = {0}; cursor_next_item(&init, &item);) {
        if (text_equal(cursor_text(&item, "restartPolicy", NULL), "Always"))
            add_ports(rules, &item, host_network);
    }
    struct cursor apps = cursor_at(spec, "containers");
    for (struct cursor item = {0}; cursor_next_item(&apps, &item);)
        add_ports(rules, &item, host_network);
}

/* What affinity terms and spread constraints have in common. */
static struct pod_term decode_term(const struct cursor *item)
{
    struct pod_term term = {.topology_key = xstrdup(cursor_text(item, "topologyKey", ""))};
    if (!*term.topology_key)
        cursor_complain(item, "has no topologyKey");
    term.selects_pods = cursor_at(item, "labelSelector").value != NULL;
    term.pods = decode_label_selector(item, "labelSelector");
    return term;
}

static struct pod_terms decode_affinity(const struct cursor *spec, const char *path, bool is_stored)
{
    struct pod_terms terms = {0};
    struct cursor list = cursor_at(spec, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct pod_term term = decode_term(&item);
        term.namespaces = decode_strings(&item, "namespaces");
        term.selects_namespaces = cursor_at(&item, "namespaceSelector").value != NULL;
        term.namespace_selector = decode_label_selector(&item, "namespaceSelector");
        /* The API server merges these into the selector once; later labels change nothing. */
        if (!is_stored) {
            term.match_keys = decode_strings(&item, "matchLabelKeys");
            term.mismatch_keys = decode_strings(&item, "mismatchLabelKeys");
        }
        ARRAY_PUSH(&terms, term);
    }
    return terms;
}

static bool honors(const struct cursor *item, const char *path, bool fallback)
{
    static const char *const policies[] = {"", "Honor", "Ignore"};
    const char *policy = policies[CURSOR_CHOICE(item, path, policies)];
    return *policy ? text_equal(policy, "Honor") : fallback;
}

static void decode_spread(const struct cursor *spec, struct pod_rules *rules)
{
    static const char *const actions[] = {"DoNotSchedule", "ScheduleAnyway"};
    struct cursor list = cursor_at(spec, "topologySpreadConstraints");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        rules->states_spread = true;
        if (text_equal(actions[CURSOR_CHOICE(&item, "whenUnsatisfiable", actions)],
                       "ScheduleAnyway"))
            continue;
        struct spread_rule *rule = ARRAY_ADD(&rules->spread);
        rule->term = decode_term(&item);
        rule->term.match_keys = decode_strings(&item, "matchLabelKeys");
        rule->max_skew = (int32_t)cursor_integer(&item, "maxSkew", 1, INT32_MAX, 1);
        rule->min_domains = (int32_t)cursor_integer(&item, "minDomains", 1, INT32_MAX, 1);
        rule->honors_affinity = honors(&item, "nodeAffinityPolicy", true);
        rule->honors_taints = honors(&item, "nodeTaintsPolicy", false);
    }
}

struct pod_rules decode_pod_rules(const struct cursor *spec, bool is_stored)
{
    struct pod_rules rules = {0};
    decode_ports(spec, &rules);
    rules.affinity = decode_affinity(spec, "affinity.podAffinity." REQUIRED, is_stored);
    rules.anti_affinity = decode_affinity(spec, "affinity.podAntiAffinity." REQUIRED, is_stored);
    decode_spread(spec, &rules);
    return rules;
}
