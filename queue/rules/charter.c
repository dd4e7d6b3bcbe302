#include "queue/rules/charter.h"

bool charter_has_rules(const struct charter *charter)
{
    return (charter->own && rules_state_any(charter->own)) ||
           (charter->cluster && rules_state_any(charter->cluster));
}

bool charter_has_presets(const struct charter *charter)
{
    return charter->presets && charter->presets->count;
}

const struct rules *charter_on(const struct charter *charter, enum rule rule)
{
    static const struct rules none;
    if (charter->own && charter->own->states[rule])
        return charter->own;
    return charter->cluster ? charter->cluster : &none;
}

char *charter_cite(const struct charter *charter, enum rule rule)
{
    bool is_own = charter_on(charter, rule) == charter->own;
    return xasprintf("policy.%s of the %s", rule_name(rule),
                     is_own ? "namespace's JobQueue" : "cluster's QueueConfig");
}

/* The maximum is enforced, so it is a true bound where nothing else is known. */
duration_t charter_runtime(const struct charter *charter, duration_t stated)
{
    if (stated)
        return stated;
    duration_t usual = charter_on(charter, RULE_DEFAULT_RUNTIME)->default_runtime;
    duration_t most = charter_on(charter, RULE_MAX_RUNTIME)->max_runtime;
    return usual && (!most || usual < most) ? usual : most;
}
