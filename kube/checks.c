#include "kube/checks.h"

#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/names.h"

#define DEFAULT_TIMEOUT HOUR

enum {
    LONGEST_NAME = 63,
    LONGEST_ANSWER = 300,
};

static bool check_name_is_valid(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return length && length <= LONGEST_NAME && !name[length] && name[0] != '-' &&
           name[length - 1] != '-';
}

bool check_names_parse(const char *list, struct strings *names, struct error *error)
{
    struct strings items = annotation_items(list);
    bool valid = items.count <= MOST_CHECKS;
    for (size_t i = 0; valid && i < items.count; i++) {
        valid = check_name_is_valid(items.items[i]);
        if (valid && !strings_contain(names, items.items[i]))
            strings_add(names, items.items[i]);
    }
    strings_free(&items);
    return valid || FAIL(error,
                         "use up to %d names of checks, with commas between them; `kubectl get "
                         "queueconfig default -o yaml` lists them",
                         MOST_CHECKS);
}

static struct check_rule decode_rule(const struct cursor *item, const char *name)
{
    static const char *const fallbacks[] = {"Hold", "Proceed"};
    struct check_rule rule = {.name = xstrdup(name)};
    rule.timeout = cursor_duration(item, "timeout", DEFAULT_TIMEOUT, "90s, 20m or 1h30m");
    rule.proceeds_on_timeout = CURSOR_OPTIONAL_CHOICE(item, "onTimeout", fallbacks) == 1;
    rule.namespaces = decode_strings(item, "namespaces");
    rule.resources = decode_strings(item, "resources");
    return rule;
}

struct check_rules decode_check_rules(const struct cursor *list)
{
    struct check_rules rules = {0};
    for (struct cursor item = {0}; cursor_next_item(list, &item);) {
        const char *name = cursor_text(&item, "name", "");
        if (!check_name_is_valid(name))
            cursor_complain(&item, "needs a name of up to %d lower-case letters, digits and '-'",
                            LONGEST_NAME);
        else if (check_rule_named(&rules, name))
            cursor_complain(&item, "\"%s\" is there twice", name);
        else if (rules.count == MOST_CHECKS)
            cursor_complain(list, "may hold at most %d checks", MOST_CHECKS);
        else
            ARRAY_PUSH(&rules, decode_rule(&item, name));
    }
    return rules;
}

struct labels decode_check_answers(const json_t *object)
{
    struct labels answers = {0};
    json_t *annotations =
        object_annotation(object, STAMP_SUBMITTED) ? field(object, "metadata.annotations") : NULL;
    const char *key;
    json_t *value;
    json_object_foreach (annotations, key, value) {
        if (!text_starts_with(key, CHECK_ANSWER_PREFIX) || !json_is_string(value))
            continue;
        char *answer = text_message(json_string_value(value), LONGEST_ANSWER);
        labels_set(&answers, key + strlen(CHECK_ANSWER_PREFIX), answer);
        free(answer);
    }
    return answers;
}
