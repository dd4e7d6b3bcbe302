#include "cli/act/settings.h"

#include "base/text.h"
#include "kube/annotations.h"
#include "kube/json.h"

/* Each is named as its annotation is. */
const struct flag priority_class_flag = {"priority-class", "NAME",
                                         "the PriorityClass that ranks it in line",
                                         .completes = COMPLETE_PRIORITY_CLASSES};
const struct flag runtime_flag = {"runtime", "DURATION",
                                  .summary = "how long it should run: 90m, 2d, 01:30:00"};
const struct flag after_flag = {"after", "NAME", "start only once this job has succeeded",
                                .completes = COMPLETE_JOBS};
const struct flag hold_flag = {"hold", .summary = "do not start until it is released"};

static bool is_text(const char *bytes)
{
    json_t *string = json_string(bytes);
    json_decref(string);
    return string != NULL;
}

static bool check_text(const struct arguments *arguments, struct error *error)
{
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag != &filename_flag && !is_text(option->value))
            return FAIL(error, "the value of --%s is not valid UTF-8", option->flag->name);
    }
    ARRAY_EACH (operand, &arguments->operands) {
        if (!is_text(*operand))
            return FAIL(error, "\"%s\" is not valid UTF-8", *operand);
    }
    return true;
}

static void add_setting(json_t *settings, const struct option_given *option)
{
    char *key = xasprintf(MUSTER_PREFIX "%s", option->flag->name);
    const char *earlier = json_string_value(json_object_get(settings, key));
    json_t *value = !*option->value ? json_null()
                    : earlier && option->flag == &after_flag
                        ? json_sprintf("%s,%s", earlier, option->value)
                        : json_string(option->value);
    json_object_set_new(settings, key, value);
    free(key);
}

static bool check_settings(json_t *settings, struct error *error)
{
    json_t *object = json_object();
    const char *key;
    json_t *value;
    json_object_foreach (settings, key, value)
        object_annotate(object, key, json_string_value(value));
    bool valid = annotations_check_changes(object, NULL, error);
    json_decref(object);
    return valid;
}

json_t *settings_read(const struct arguments *arguments, struct error *error)
{
    if (!check_text(arguments, error))
        return NULL;
    json_t *settings = json_object();
    ARRAY_EACH (option, &arguments->options) {
        const struct flag *flag = option->flag;
        if (flag == &priority_class_flag || flag == &runtime_flag || flag == &after_flag ||
            flag == &hold_flag)
            add_setting(settings, option);
    }
    if (check_settings(settings, error))
        return settings;
    json_decref(settings);
    return NULL;
}
