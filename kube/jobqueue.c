#include "kube/jobqueue.h"

#include <inttypes.h>

#include "kube/json.h"
#include "kube/kinds/kind.h"
#include "kube/names.h"
#include "kube/path.h"

/* So that one absurd workload cannot crowd the others out of the object. */
enum {
    LONGEST_TEXT = 600,
    MOST_RESOURCES = 32,
};

static const char *const total_keys[] = {
    [GANG_WAITING] = "waiting",   [GANG_HELD] = "held",       [GANG_BLOCKED] = "blocked",
    [GANG_STARTING] = "starting", [GANG_RUNNING] = "running", [GANG_STOPPING] = "stopping",
};

static json_t *encode_text(const char *text)
{
    if (!text || !*text)
        return NULL;
    char *safe = text_message(text, LONGEST_TEXT);
    json_t *json = json_string(safe);
    free(safe);
    return json;
}

static char *decode_text(const json_t *json)
{
    const char *text = json_string_value(json);
    return text && *text ? text_message(text, LONGEST_TEXT) : NULL;
}

static json_t *encode_count(size_t count)
{
    return count ? json_integer((json_int_t)count) : NULL;
}

static uint32_t decode_count(const json_t *object, const char *key)
{
    int64_t count = field_integer(object, key, 0);
    return count < 0 || count > UINT32_MAX ? 0 : (uint32_t)count;
}

static json_t *encode_instant(instant_t instant)
{
    return instant && instant != INSTANT_NEVER ? json_string(instant_format(instant).text) : NULL;
}

static json_t *encode_amount(amount_t amount, bool in_bytes)
{
    return json_string(quantity_format(amount, in_bytes).text);
}

static amount_t decode_amount(const json_t *json)
{
    amount_t amount;
    struct error ignored;
    const char *text = json_string_value(json);
    return text && quantity_parse(text, &amount, &ignored) ? amount : 0;
}

/* Takes the value, and leaves the key out if there is none. */
static void put(json_t *object, const char *key, json_t *value)
{
    if (value)
        json_object_set_new(object, key, value);
}

json_t *jobqueue_resources_encode(const struct resources *resources)
{
    json_t *json = json_object();
    ARRAY_EACH (entry, resources) {
        if (json_object_size(json) == MOST_RESOURCES)
            break;
        put(json, entry->resource->name, encode_amount(entry->amount, entry->resource->in_bytes));
    }
    return json;
}

static struct resources decode_resources(json_t *json)
{
    struct resources resources = {0};
    const char *key;
    json_t *value;
    json_object_foreach (json, key, value) {
        char *name = text_message(key, LONGEST_TEXT);
        resources_set(&resources, resource_named(name), decode_amount(value));
        free(name);
    }
    return resources;
}

static json_t *encode_check(const struct check *check)
{
    if (!check->detail)
        return NULL;
    return json_pack("{sb so*}", "ok", check->ok, "detail", encode_text(check->detail));
}

static struct check decode_check(const json_t *json)
{
    struct check check = {field_true(json, "ok"), decode_text(field(json, "detail"))};
    if (json && !check.detail)
        check.detail = xstrdup("");
    return check;
}

static enum reason decode_reason(const char *name)
{
    for (enum reason reason = REASON_NONE; reason <= REASON_TAKEN_BACK; reason++) {
        if (text_equal(reason_name(reason), name))
            return reason;
    }
    return REASON_NONE;
}

static json_t *encode_standing(const struct standing *standing)
{
    json_t *json = json_object();
    put(json, "state", encode_text(gang_state_name(standing->state)));
    put(json, "reason", encode_text(reason_name(standing->reason)));
    put(json, "message", encode_text(standing->message));
    put(json, "priority", json_integer(standing->priority));
    put(json, "members", json_integer(standing->members));
    put(json, "resources", jobqueue_resources_encode(&standing->resources));
    put(json, "quota", encode_check(&standing->quota));
    put(json, "nodes", encode_check(&standing->nodes));
    return json;
}

static bool decode_standing(const json_t *json, struct standing *standing)
{
    enum gang_state state;
    const char *state_name = field_text(json, "state");
    if (!state_name || !gang_state_parse(state_name, &state))
        return false;
    *standing = (struct standing){
        .state = state,
        .reason = decode_reason(field_text(json, "reason")),
        .message = decode_text(field(json, "message")),
        .priority = (int32_t)field_integer(json, "priority", 0),
        .members = decode_count(json, "members"),
        .resources = decode_resources(field(json, "resources")),
        .quota = decode_check(field(json, "quota")),
        .nodes = decode_check(field(json, "nodes")),
    };
    return true;
}

/* A limit of 0 cuts nothing. */
static json_t *encode_texts(const struct strings *texts, size_t limit)
{
    size_t count = limit ? MIN_OF(texts->count, limit) : texts->count;
    json_t *json = count ? json_array() : NULL;
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json, encode_text(texts->items[i]));
    return json;
}

static struct strings decode_texts(const json_t *json)
{
    struct strings texts = {0};
    for (size_t i = 0; i < json_array_size(json); i++) {
        char *text = decode_text(json_array_get(json, i));
        if (text)
            ARRAY_PUSH(&texts, text);
    }
    return texts;
}

static json_t *encode_gang(const struct gang_report *gang, size_t node_limit)
{
    json_t *json = json_object();
    put(json, "uid", encode_text(gang->uid));
    put(json, "name", encode_text(gang->name));
    put(json, "kind", encode_text(gang->kind));
    put(json, "submitter", encode_text(gang->submitter));
    put(json, "standing", encode_standing(&gang->standing));
    put(json, "position", encode_count(gang->position));
    put(json, "bound", encode_count(gang->bound));
    put(json, "nodes", encode_texts(&gang->nodes, node_limit));
    put(json, "evictions", encode_count(gang->evictions));
    put(json, "lastSetback", encode_text(gang->last_setback));
    put(json, "submitted", encode_instant(gang->submitted));
    put(json, "admitted", encode_instant(gang->admitted));
    put(json, "estimatedStart", encode_instant(gang->estimated_start));
    put(json, "estimatedEnd", encode_instant(gang->estimated_end));
    put(json, "estimateNote", encode_text(gang->estimate_note));
    put(json, "reservedNodes", encode_texts(&gang->reserved_nodes, node_limit));
    put(json, "eviction", encode_check(&gang->eviction));
    return json;
}

static void decode_gang(const json_t *json, struct queue_report *report)
{
    const char *kind_name = field_text(json, "kind");
    const struct workload_kind *kind = kind_name ? workload_kind_find(kind_name, NULL) : NULL;
    struct standing standing;
    if (!kind || !field_text(json, "uid") || !field_text(json, "name") ||
        !decode_standing(field(json, "standing"), &standing))
        return;
    *ARRAY_ADD(&report->gangs) = (struct gang_report){
        .uid = decode_text(field(json, "uid")),
        .name = decode_text(field(json, "name")),
        .kind = kind->name,
        .submitter = decode_text(field(json, "submitter")),
        .standing = standing,
        .position = decode_count(json, "position"),
        .bound = decode_count(json, "bound"),
        .nodes = decode_texts(field(json, "nodes")),
        .evictions = decode_count(json, "evictions"),
        .last_setback = decode_text(field(json, "lastSetback")),
        .submitted = field_instant(json, "submitted"),
        .admitted = field_instant(json, "admitted"),
        .estimated_start = field_instant(json, "estimatedStart"),
        .estimated_end = field_instant(json, "estimatedEnd"),
        .estimate_note = decode_text(field(json, "estimateNote")),
        .reserved_nodes = decode_texts(field(json, "reservedNodes")),
        .eviction = decode_check(field(json, "eviction")),
    };
}

/* The likeness is text, because JSON's integers do not reach 64 unsigned bits. */
static json_t *encode_group(const struct group_report *group)
{
    return json_pack("{so sI so}", "likeness", json_sprintf("%016" PRIx64, group->likeness),
                     "count", (json_int_t)group->count, "standing",
                     encode_standing(&group->standing));
}

static void decode_group(const json_t *json, struct queue_report *report)
{
    const char *likeness = field_text(json, "likeness");
    struct group_report group = {.count = decode_count(json, "count")};
    if (!likeness || !decode_standing(field(json, "standing"), &group.standing))
        return;
    group.likeness = strtoull(likeness, NULL, 16);
    ARRAY_PUSH(&report->groups, group);
}

static json_t *encode_subject(const char *pool, const struct resource *resource)
{
    return json_pack("{so* so*}", "pool", encode_text(pool), "resource",
                     encode_text(resource->name));
}

/* NULL if it names none. */
static const struct resource *decode_resource(const json_t *json)
{
    char *name = decode_text(field(json, "resource"));
    const struct resource *resource = name ? resource_named(name) : NULL;
    free(name);
    return resource;
}

static json_t *encode_shares(const struct queue_report *report)
{
    json_t *list = report->shares.count ? json_array() : NULL;
    ARRAY_EACH (share, &report->shares) {
        bool in_bytes = share->resource->in_bytes;
        json_t *json = encode_subject(share->pool, share->resource);
        put(json, "used", encode_amount(share->used, in_bytes));
        if (share->guarantee >= 0)
            put(json, "guarantee", encode_amount(share->guarantee, in_bytes));
        if (share->limit >= 0)
            put(json, "limit", encode_amount(share->limit, in_bytes));
        json_array_append_new(list, json);
    }
    return list;
}

static void decode_share(const json_t *json, struct queue_report *report)
{
    const struct resource *resource = decode_resource(json);
    const json_t *guarantee = field(json, "guarantee");
    const json_t *limit = field(json, "limit");
    if (!resource)
        return;
    *ARRAY_ADD(&report->shares) = (struct share_report){
        .pool = decode_text(field(json, "pool")),
        .resource = resource,
        .used = decode_amount(field(json, "used")),
        .guarantee = guarantee ? decode_amount(guarantee) : -1,
        .limit = limit ? decode_amount(limit) : -1,
    };
}

static json_t *encode_budgets(const struct queue_report *report)
{
    json_t *list = report->budgets.count ? json_array() : NULL;
    ARRAY_EACH (budget, &report->budgets) {
        json_t *json = encode_subject(budget->pool, budget->resource);
        put(json, "period", encode_text(period_name(budget->period)));
        put(json, "hours", encode_amount(budget->hours, budget->resource->in_bytes));
        put(json, "spent", encode_amount(budget->spent, budget->resource->in_bytes));
        json_array_append_new(list, json);
    }
    return list;
}

static void decode_budget(const json_t *json, struct queue_report *report)
{
    const struct resource *resource = decode_resource(json);
    enum period period = PERIOD_DAY;
    while (period <= PERIOD_MONTH && !field_is(json, "period", period_name(period)))
        period++;
    if (!resource || period > PERIOD_MONTH)
        return;
    *ARRAY_ADD(&report->budgets) = (struct budget_report){
        .pool = decode_text(field(json, "pool")),
        .resource = resource,
        .period = period,
        .hours = decode_amount(field(json, "hours")),
        .spent = decode_amount(field(json, "spent")),
    };
}

static json_t *encode_gpus(const struct gpu_summary *gpus)
{
    if (!gpus->total)
        return NULL;
    return json_pack("{so so so}", "total", encode_amount(gpus->total, false), "inUse",
                     encode_amount(gpus->in_use, false), "down", encode_amount(gpus->down, false));
}

json_t *jobqueue_status_encode(const struct jobqueue_status *status)
{
    json_t *totals = json_object();
    for (size_t state = 0; state < COUNT_OF(total_keys); state++)
        put(totals, total_keys[state], json_integer(status->report.totals[state]));
    bool cut = false;
    json_t *gangs = json_array();
    ARRAY_EACH (gang, &status->report.gangs) {
        json_array_append_new(gangs, encode_gang(gang, status->node_limit));
        cut |= MAX_OF(gang->nodes.count, gang->reserved_nodes.count) > status->node_limit;
    }
    json_t *groups = json_array();
    ARRAY_EACH (group, &status->report.groups)
        json_array_append_new(groups, encode_group(group));

    json_t *json = json_pack("{so so so}", "totals", totals, "gangs", gangs, "groups", groups);
    put(json, "shares", encode_shares(&status->report));
    put(json, "budgets", encode_budgets(&status->report));
    put(json, "warnings", encode_texts(&status->report.warnings, 0));
    put(json, "nodeLimit", encode_count(cut ? status->node_limit : 0));
    put(json, "published", encode_instant(status->published));
    put(json, "gpus", encode_gpus(&status->gpus));
    return json;
}

struct jobqueue_status jobqueue_status_decode(const json_t *json)
{
    struct jobqueue_status status = {
        .report.warnings = decode_texts(field(json, "warnings")),
        .node_limit = decode_count(json, "nodeLimit"),
        .published = field_instant(json, "published"),
        .gpus.total = decode_amount(field(json, "gpus.total")),
        .gpus.in_use = decode_amount(field(json, "gpus.inUse")),
        .gpus.down = decode_amount(field(json, "gpus.down")),
    };
    for (size_t state = 0; state < COUNT_OF(total_keys); state++)
        status.report.totals[state] = decode_count(field(json, "totals"), total_keys[state]);
    size_t index;
    json_t *item;
    json_array_foreach (field(json, "gangs"), index, item)
        decode_gang(item, &status.report);
    json_array_foreach (field(json, "groups"), index, item)
        decode_group(item, &status.report);
    json_array_foreach (field(json, "shares"), index, item)
        decode_share(item, &status.report);
    json_array_foreach (field(json, "budgets"), index, item)
        decode_budget(item, &status.report);
    return status;
}

struct jobqueue_digest jobqueue_status_digest(const struct jobqueue_status *status)
{
    json_t *json = jobqueue_status_encode(
        &(struct jobqueue_status){.report = status->report, .node_limit = status->node_limit});
    /* Lists that were read back are already cut, and would not repeat the limit. */
    json_object_del(json, "nodeLimit");
    char *text = json_dumps(json, JSON_COMPACT);
    struct jobqueue_digest digest = {text_hash(TEXT_HASH_START, text), strlen(text)};
    free(text);
    json_decref(json);
    return digest;
}

json_t *jobqueue_new(const char *ns)
{
    return json_pack("{ss ss s{ss ss} s{}}", "apiVersion", JOBQUEUE_API_VERSION, "kind", "JobQueue",
                     "metadata", "name", JOBQUEUE_NAME, "namespace", ns, "spec");
}

char *jobqueue_collection_path(const char *ns)
{
    return kube_path(JOBQUEUE_API_VERSION, ns, "jobqueues", NULL);
}
