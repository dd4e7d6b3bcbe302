#include "queue/opinions/vetoes.h"

#include "queue/devices/shape_claims.h"

struct judging {
    const struct gang *gang;
    instant_t now;
    struct veto veto;
    struct text *message;
};

static bool has_any(const struct resources *request, const struct strings *resources)
{
    ARRAY_EACH (asked, request) {
        if (asked->amount && strings_contain(resources, asked->resource->name))
            return true;
    }
    return false;
}

static bool asks_for_any(const struct gang *gang, const struct strings *resources)
{
    struct resources shared = {0};
    struct shared_claims seen = {0};
    bool asks = false;
    ARRAY_EACH (role, &gang->roles) {
        asks = asks || has_any(&role_shape(role)->request, resources);
        shared_claims_add(&shared, role_shape(role), &seen);
    }
    asks = asks || has_any(&shared, resources);
    ARRAY_FREE(&seen);
    resources_free(&shared);
    return asks;
}

static bool applies(const struct check_rule *rule, const struct gang *gang)
{
    if (strings_contain(&rare_options(&gang->workload.options)->checks, rule->name))
        return true;
    bool by_namespace = strings_contain(&rule->namespaces, gang->workload.ns) ||
                        strings_contain(&rule->namespaces, EVERY_NAMESPACE);
    if (rule->resources.count)
        return (by_namespace || !rule->namespaces.count) && asks_for_any(gang, &rule->resources);
    return by_namespace;
}

/* `remark` is the controller's, and may be empty. */
static void PRINTF_LIKE(4, 5)
    hold(struct judging *judging, enum reason reason, const char *remark, const char *format, ...)
{
    if (judging->veto.reason != REASON_CHECK_FAILED)
        judging->veto.reason = reason;
    if (!judging->message)
        return;
    text_separate(judging->message, "; ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(judging->message, format, arguments);
    va_end(arguments);
    if (*remark)
        text_printf(judging->message, ": %s", remark);
}

static void judge(struct judging *judging, const struct check_rule *rule)
{
    const char *answer = labels_get(&judging->gang->workload.answers, rule->name);
    enum check_state state = check_answer_state(answer);
    const char *remark = check_answer_message(answer);
    instant_t deadline = judging->gang->progress.submitted + rule->timeout;
    struct time_text timeout = duration_format(rule->timeout);
    if (state == CHECK_READY)
        return;
    if (state == CHECK_REJECTED) {
        hold(judging, REASON_CHECK_FAILED, remark, "check %s rejected it", rule->name);
    } else if (state == CHECK_UNREADABLE) {
        hold(judging, REASON_CHECK_FAILED, answer,
             "check %s answered neither Ready, Pending nor Rejected", rule->name);
    } else if (judging->now < deadline) {
        judging->veto.changes_at = MIN_OF(judging->veto.changes_at, deadline);
        hold(judging, REASON_CHECK, remark, "waits for check %s%s%s%s", rule->name,
             rule->proceeds_on_timeout ? " (until " : "",
             rule->proceeds_on_timeout ? timeout.text : "",
             rule->proceeds_on_timeout ? " after its submission)" : "");
    } else {
        judging->veto.has_timed_out = true;
        if (!rule->proceeds_on_timeout)
            hold(judging, REASON_CHECK_FAILED, remark, "check %s was not ready within %s",
                 rule->name, timeout.text);
    }
}

struct veto veto_of(const struct engine *engine, const struct gang *gang, struct text *message)
{
    const struct check_rules *rules = &engine->settings.checks;
    const char *problem = engine->settings.problems[CONFIG_CHECKS];
    struct judging judging = {gang, engine->now, {.changes_at = INSTANT_NEVER}, message};
    if (problem) {
        hold(&judging, REASON_CHECK_FAILED, problem, "the QueueConfig's checks cannot be read");
        return judging.veto;
    }
    ARRAY_EACH (name, &rare_options(&gang->workload.options)->checks) {
        if (!check_rule_named(rules, *name))
            hold(&judging, REASON_CHECK_FAILED, "", "the QueueConfig has no check %s", *name);
    }
    ARRAY_EACH (rule, rules) {
        if (applies(rule, gang))
            judge(&judging, rule);
    }
    return judging.veto;
}
