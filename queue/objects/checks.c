#include "queue/objects/checks.h"

#include "base/text.h"

const struct check_rule *check_rule_named(const struct check_rules *rules, const char *name)
{
    ARRAY_EACH (rule, rules) {
        if (text_equal(rule->name, name))
            return rule;
    }
    return NULL;
}

void check_rules_free(struct check_rules *rules)
{
    ARRAY_EACH (rule, rules) {
        free(rule->name);
        strings_free(&rule->namespaces);
        strings_free(&rule->resources);
    }
    ARRAY_FREE(rules);
}

static bool says(const char *answer, const char *word)
{
    return text_starts_with(answer, word) && strcspn(answer, ":") == strlen(word);
}

enum check_state check_answer_state(const char *answer)
{
    if (!answer)
        return CHECK_UNANSWERED;
    if (says(answer, "Ready"))
        return CHECK_READY;
    if (says(answer, "Pending"))
        return CHECK_PENDING;
    return says(answer, "Rejected") ? CHECK_REJECTED : CHECK_UNREADABLE;
}

const char *check_answer_message(const char *answer)
{
    const char *colon = answer ? strchr(answer, ':') : NULL;
    return colon ? colon + 1 + strspn(colon + 1, " ") : "";
}

void check_answers_add(struct labels *answers, const struct labels *more)
{
    for (struct label answer = {0}; labels_next(more, &answer);) {
        if (check_answer_state(answer.value) > check_answer_state(labels_get(answers, answer.key)))
            labels_set(answers, answer.key, answer.value);
    }
}
