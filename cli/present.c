#include "cli/present.h"

#include <ctype.h>
#include <stdio.h>
#include <time.h>

#include "kube/values.h"

enum {
    NAMES_SHOWN = 4
};

static json_t *number_if(bool applies, int64_t number)
{
    return applies ? json_integer(number) : json_null();
}

json_t *instant_or_null(instant_t instant)
{
    return instant ? json_string(instant_format(instant).text) : json_null();
}

json_t *present_names_json(const struct strings *names)
{
    json_t *json = json_array();
    ARRAY_EACH (name, names)
        json_array_append_new(json, console_string(*name));
    return json;
}

json_t *present_check_json(const struct check *check)
{
    if (!check->detail)
        return json_null();
    return json_pack("{sb so}", "ok", check->ok, "detail", console_string(check->detail));
}

static const char *row_reason(const struct row *row)
{
    if (row->has_verdict)
        return reason_name(row->gang.standing.reason);
    return row_is_admitted(row) ? NULL : "Pending";
}

json_t *present_row_json(const struct row *row)
{
    const struct gang_report *gang = &row->gang;
    const struct standing *standing = &gang->standing;
    bool counted = row->has_verdict || !row_is_admitted(row);
    const struct {
        const char *key;
        json_t *value;
    } fields[] = {
        {"namespace", console_string(row->ns)},
        {"name", console_string(gang->name)},
        {"kind", console_string(gang->kind)},
        {"submitter", console_string(gang->submitter)},
        {"state", console_string(gang_state_name(standing->state))},
        {"reason", console_string(row_reason(row))},
        {"message", console_string(standing->message)},
        {"position", number_if(gang->position, gang->position)},
        {"priority", number_if(row->has_priority, standing->priority)},
        {"members", json_integer(standing->members)},
        {"bound", number_if(counted, gang->bound)},
        {"resources", row->has_verdict ? to_json_resources(&standing->resources) : json_null()},
        {"nodes", counted ? present_names_json(&gang->nodes) : json_null()},
        {"evictions", number_if(counted, gang->evictions)},
        {"submitted", instant_or_null(gang->submitted)},
        {"admitted", instant_or_null(gang->admitted)},
        {"estimatedStart", instant_or_null(gang->estimated_start)},
        {"estimatedEnd", instant_or_null(gang->estimated_end)},
    };
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(json, fields[i].key, fields[i].value);
    return json;
}

json_t *present_bystander_json(const struct bystander *bystander)
{
    json_t *json = present_row_json(&(struct row){0});
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value)
        json_object_set_new(json, key, json_null());
    json_object_set_new(json, "namespace", console_string(bystander->ns));
    json_object_set_new(json, "name", console_string(bystander->name));
    json_object_set_new(json, "kind", console_string(bystander->kind));
    json_object_set_new(json, "reason", json_string(bystander->outcome ? "Finished" : "NotQueued"));
    json_object_set_new(json, "message", json_sprintf("it %s", present_bystander(bystander)));
    return json;
}

const char *present_bystander(const struct bystander *bystander)
{
    static const char *const phrases[] = {
        [OUTCOME_NONE] = "is not queued",
        [OUTCOME_SUCCEEDED] = "has finished: it succeeded",
        [OUTCOME_FAILED] = "has finished: it failed",
        [OUTCOME_DELETED] = "is being deleted",
    };
    return phrases[bystander->outcome];
}

struct time_text present_age(instant_t since, instant_t now)
{
    duration_t age = now - since;
    if (age < SECOND)
        return (struct time_text){"0s"};
    return duration_format(age - age % (age < MINUTE ? SECOND : MINUTE));
}

static struct tm local_time(instant_t instant)
{
    time_t seconds = (time_t)(instant / SECOND);
    struct tm parts = {0};
    localtime_r(&seconds, &parts);
    return parts;
}

struct time_text present_time(instant_t instant, instant_t now)
{
    struct tm then = local_time(instant);
    struct time_text result = {""};
    if (llabs(instant - now) >= 300 * DAY)
        strftime(result.text, sizeof result.text, "%b %Y", &then);
    else if (llabs(instant - now) >= 6 * DAY)
        strftime(result.text, sizeof result.text, "%b %d", &then);
    else if (then.tm_yday != local_time(now).tm_yday)
        strftime(result.text, sizeof result.text, "%a %H:%M", &then);
    else
        strftime(result.text, sizeof result.text, "%H:%M", &then);
    return result;
}

char *present_names(const struct strings *names)
{
    struct text text = {0};
    for (size_t i = 0; i < MIN_OF(names->count, NAMES_SHOWN); i++) {
        text_separate(&text, ", ");
        text_add(&text, names->items[i]);
    }
    if (names->count > NAMES_SHOWN)
        text_printf(&text, " and %zu more", names->count - NAMES_SHOWN);
    return text_take(&text);
}

struct time_text present_data_age(const struct view *view)
{
    instant_t published = MAX_OF(view->published, view->summary.published);
    struct time_text age = {""};
    if (published)
        snprintf(age.text, sizeof age.text, "data %.20s old",
                 present_age(MAX_OF(published, view->daemon_seen), view->now).text);
    return age;
}

char *present_gpu_model(const char *model)
{
    for (const char *word = model; *word; word += strspn(word, "-_ ")) {
        size_t length = strcspn(word, "-_ ");
        if (isalpha((unsigned char)*word) && strcspn(word, "0123456789") < length)
            return xstrndup(word, length);
        word += length;
    }
    return xstrdup(model);
}

char *present_row_model(const struct row *row)
{
    const char *model = NULL;
    for (size_t i = 0; row->workload && i < row->workload->roles.count; i++) {
        const struct pod_spec *spec = row->workload->roles.items[i].spec;
        const char *named = spec ? gpu_model_named_by(&spec->node_selector) : NULL;
        if (named && model && !text_equal(named, model))
            return NULL;
        model = named ? named : model;
    }
    return model ? present_gpu_model(model) : NULL;
}

enum style present_state_style(enum gang_state state)
{
    static const enum style styles[] = {
        [GANG_WAITING] = STYLE_WARNING, [GANG_HELD] = STYLE_DIM,     [GANG_BLOCKED] = STYLE_BAD,
        [GANG_STARTING] = STYLE_ACCENT, [GANG_RUNNING] = STYLE_GOOD, [GANG_STOPPING] = STYLE_ACCENT,
    };
    return styles[state];
}

/* The caller frees it. */
static char *describe_outage(const struct view *view)
{
    if (view->daemon_trouble)
        return xasprintf("musterd has trouble with its disk: %s. No gang will start.",
                         view->daemon_trouble);
    if (!view->daemon_seen)
        return xstrdup("musterd is down: it holds no Lease. No gang will start.");
    return xasprintf("musterd is down since %.19sZ (%s ago). No gang will start.",
                     instant_format(view->daemon_seen).text,
                     present_age(view->daemon_seen, view->now).text);
}

static void print_caveat(const char *caveat, enum output_format format, struct console *console)
{
    if (output_is_data(format))
        console_warn(console, "%s", caveat);
    else
        console_prose(console, 0, "%s", caveat);
}

void present_freshness(const struct view *view, enum output_format format, struct console *console)
{
    if (view->daemon == DAEMON_DOWN) {
        char *outage = describe_outage(view);
        print_caveat(outage, format, console);
        free(outage);
    }
    ARRAY_EACH (warning, &view->warnings)
        print_caveat(*warning, format, console);
    if (view->unlisted) {
        char *more = xasprintf("Gangs not shown: %zu.", view->unlisted);
        print_caveat(more, format, console);
        free(more);
    }
}

void present_caveats(const struct view *view, enum output_format format, struct console *console)
{
    struct view without_rows = *view;
    without_rows.unlisted = 0;
    present_freshness(&without_rows, format == OUTPUT_OWN ? OUTPUT_JSON : format, console);
}

void present_age_of_data(const struct view *view, instant_t changed, enum output_format format,
                         struct console *console)
{
    present_caveats(view, format, console);
    if (!changed || (format != OUTPUT_TEXT && format != OUTPUT_WIDE))
        return;
    struct view brief = {.now = view->now, .daemon_seen = view->daemon_seen, .published = changed};
    console_span(console, view->daemon == DAEMON_UP ? STYLE_DIM : STYLE_BAD, "%s",
                 present_data_age(&brief).text);
    console_end_line(console);
}
