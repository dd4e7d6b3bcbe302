#include "kube/records.h"

#include <math.h>

#include "kube/json.h"
#include "kube/names.h"
#include "kube/values.h"

enum {
    LARGEST_RECORD = 600 * 1024, /* etcd takes 1.5 MiB */
    MOST_HOLDINGS = 500,
    DATE_LENGTH = 10,
};

struct time_text day_format(int32_t day)
{
    struct time_text text = instant_format(day * DAY);
    text.text[DATE_LENGTH] = '\0';
    return text;
}

bool day_parse(const char *text, int32_t *day)
{
    instant_t midnight = 0;
    char *whole = xasprintf("%sT00:00:00Z", text ? text : "");
    bool parsed = instant_parse(whole, &midnight);
    free(whole);
    *day = (int32_t)(midnight / DAY);
    return parsed && text_equal(day_format(*day).text, text);
}

static json_t *new_record(const char *kind, const char *ns)
{
    return json_pack("{ss ss s{ss ss}}", "apiVersion", JOBQUEUE_API_VERSION, "kind", kind,
                     "metadata", "name", JOBQUEUE_NAME, "namespace", ns);
}

static bool is_too_large(const json_t *record)
{
    return json_dumpb(record, NULL, 0, JSON_COMPACT) > LARGEST_RECORD;
}

static json_t *encode_units(double units)
{
    return json_real(round(units * 1e6) / 1e6);
}

static json_t *encode_party(const char *pool, const char *submitter)
{
    return json_pack("{so* so*}", "pool", to_json_text(pool), "submitter", to_json_text(submitter));
}

static bool is_same_row(const struct day_use *a, const struct day_use *b)
{
    return a->day == b->day && text_equal(a->pool, b->pool) &&
           text_equal(a->submitter, b->submitter);
}

static json_t *encode_days(const struct usage *usage)
{
    json_t *rows = json_array();
    json_t *hours = NULL;
    ARRAY_EACH (use, &usage->days) {
        if (!hours || !is_same_row(use - 1, use)) {
            json_t *row = encode_party(use->pool, use->submitter);
            hours = json_object();
            json_put(row, "day", json_string(day_format(use->day).text));
            json_put(row, "hours", hours);
            json_array_append_new(rows, row);
        }
        json_put(hours, use->resource->name, encode_units(use->unit_hours));
    }
    return rows;
}

static json_t *encode_held(const struct holdings *held)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < MIN_OF(held->count, MOST_HOLDINGS); i++) {
        json_t *row = encode_party(held->items[i].pool, held->items[i].submitter);
        json_put(row, "resources", to_json_resources(&held->items[i].amounts));
        json_array_append_new(rows, row);
    }
    return rows;
}

/* Halves the span of the days by submitter, or once there are none, of all. */
static void shrink_usage(struct usage *usage)
{
    const struct day_use *oldest = usage->days.items;
    for (size_t i = usage->days.count; i-- > 0;)
        oldest = usage->days.items[i].submitter ? &usage->days.items[i] : oldest;
    int32_t newest = usage->days.items[usage->days.count - 1].day;
    usage_drop_before(usage, oldest->day + (newest - oldest->day) / 2 + 1, oldest->submitter);
}

json_t *queue_usage_encode(const char *ns, struct usage_report *report)
{
    struct usage *usage = &report->usage;
    json_t *recent = json_object();
    ARRAY_EACH (entry, &usage->recent)
        json_put(recent, entry->resource->name, encode_units(entry->units));
    usage_drop_before(usage, (int32_t)(usage->as_of / DAY) - PUBLISHED_DAYS + 1, false);
    json_t *record = new_record("QueueUsage", ns);
    json_put(record, "asOf", to_json_instant(usage->as_of));
    json_put(record, "recent", recent);
    json_put(record, "held", encode_held(&report->held));
    json_put(record, "days", encode_days(usage));
    while (usage->days.count && is_too_large(record)) {
        shrink_usage(usage);
        json_put(record, "days", encode_days(usage));
    }
    return record;
}

static void decode_day(const json_t *row, struct usage *usage)
{
    int32_t day;
    if (!day_parse(field_text(row, "day"), &day))
        return;
    const char *name;
    const json_t *hours;
    json_object_foreach (field(row, "hours"), name, hours)
        *ARRAY_ADD(&usage->days) =
            (struct day_use){.day = day,
                             .pool = from_json_text(field(row, "pool")),
                             .resource = from_json_resource_name(name),
                             .unit_hours = fmax(json_number_value(hours), 0),
                             .submitter = from_json_text(field(row, "submitter"))};
}

struct usage_report queue_usage_decode(const json_t *json)
{
    struct usage_report report = {.usage.as_of = field_instant(json, "asOf")};
    const char *name;
    const json_t *item;
    size_t index;
    json_object_foreach (field(json, "recent"), name, item)
        *ARRAY_ADD(&report.usage.recent) =
            (struct recent_use){from_json_resource_name(name), fmax(json_number_value(item), 0)};
    json_array_foreach (field(json, "days"), index, item)
        decode_day(item, &report.usage);
    json_array_foreach (field(json, "held"), index, item)
        *ARRAY_ADD(&report.held) = (struct holding){from_json_text(field(item, "pool")),
                                                    from_json_resources(field(item, "resources")),
                                                    from_json_text(field(item, "submitter"))};
    return report;
}

static json_t *encode_ending(const struct gang_ending *ending)
{
    const struct gang_record *record = &ending->record;
    json_t *json = json_object();
    json_put(json, "uid", to_json_text(record->uid));
    json_put(json, "name", to_json_text(record->name));
    json_put(json, "kind", to_json_text(record->kind));
    json_put(json, "submitter", to_json_text(record->submitter));
    json_put(json, "priority", record->priority ? json_integer(record->priority) : NULL);
    json_put(json, "outcome", to_json_text(outcome_name(ending->outcome)));
    json_put(json, "submitted", to_json_instant(record->progress.submitted));
    json_put(json, "admitted", to_json_instant(record->progress.admitted));
    json_put(json, "ended", to_json_instant(ending->ended));
    json_put(json, "members", to_json_count(ending->members));
    json_put(json, "resources", to_json_resources(&ending->resources));
    json_put(json, "evictions", to_json_count(record->progress.evictions));
    json_put(json, "lastSetback", to_json_text(record->progress.setback_message));
    return json;
}

json_t *queue_history_encode(const char *ns, struct gang_endings *endings, bool truncated)
{
    json_t *record = new_record("QueueHistory", ns);
    for (size_t limit = PUBLISHED_ENDINGS;; limit /= 2) {
        truncated |= endings->count > limit;
        gang_endings_cut(endings, limit);
        json_t *gangs = json_array();
        ARRAY_EACH (ending, endings)
            json_array_append_new(gangs, encode_ending(ending));
        json_put(record, "gangs", gangs);
        json_put(record, "truncated", json_boolean(truncated));
        if (!is_too_large(record))
            return record;
    }
}

static struct gang_ending decode_ending(const json_t *json, const json_t *ns)
{
    return (struct gang_ending){
        .record = {.uid = from_json_text(field(json, "uid")),
                   .ns = from_json_text(ns),
                   .name = from_json_text(field(json, "name")),
                   .kind = from_json_text(field(json, "kind")),
                   .submitter = from_json_text(field(json, "submitter")),
                   .priority = (int32_t)field_integer(json, "priority", 0),
                   .progress = {.submitted = field_instant(json, "submitted"),
                                .admitted = field_instant(json, "admitted"),
                                .evictions = from_json_count(json, "evictions"),
                                .setback_message = from_json_text(field(json, "lastSetback"))}},
        .outcome = outcome_named(field_text(json, "outcome")),
        .ended = field_instant(json, "ended"),
        .members = from_json_count(json, "members"),
        .resources = from_json_resources(field(json, "resources")),
    };
}

bool queue_history_decode(const json_t *json, struct gang_endings *endings)
{
    size_t index;
    const json_t *item;
    json_array_foreach (field(json, "gangs"), index, item) {
        struct gang_ending ending = decode_ending(item, field(json, "metadata.namespace"));
        const struct gang_record *record = &ending.record;
        if (record->uid && record->ns && record->name && record->kind && ending.outcome)
            ARRAY_PUSH(endings, ending);
        else
            gang_ending_free(&ending);
    }
    return field_true(json, "truncated");
}
