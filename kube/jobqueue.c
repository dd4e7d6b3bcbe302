#include "kube/jobqueue.h"

#include <inttypes.h>

#include "kube/json.h"
#include "kube/kinds/kind.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/values.h"

static const char *const total_keys[] = {
    [GANG_WAITING] = "waiting",   [GANG_HELD] = "held",       [GANG_BLOCKED] = "blocked",
    [GANG_STARTING] = "starting", [GANG_RUNNING] = "running", [GANG_STOPPING] = "stopping",
};

static json_t *encode_check(const struct check *check)
{
    if (!check->detail)
        return NULL;
    return json_pack("{sb so*}", "ok", check->ok, "detail", to_json_text(check->detail));
}

static struct check decode_check(const json_t *json)
{
    struct check check = {field_true(json, "ok"), from_json_text(field(json, "detail"))};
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
    json_put(json, "state", to_json_text(gang_state_name(standing->state)));
    json_put(json, "reason", to_json_text(reason_name(standing->reason)));
    json_put(json, "message", to_json_text(standing->message));
    json_put(json, "priority", json_integer(standing->priority));
    json_put(json, "members", json_integer(standing->members));
    json_put(json, "resources", to_json_resources(&standing->resources));
    json_put(json, "quota", encode_check(&standing->quota));
    json_put(json, "nodes", encode_check(&standing->nodes));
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
        .message = from_json_text(field(json, "message")),
        .priority = (int32_t)field_integer(json, "priority", 0),
        .members = from_json_count(json, "members"),
        .resources = from_json_resources(field(json, "resources")),
        .quota = decode_check(field(json, "quota")),
        .nodes = decode_check(field(json, "nodes")),
    };
    return true;
}

static json_t *encode_gang(const struct gang_report *gang, size_t node_limit)
{
    json_t *json = json_object();
    json_put(json, "uid", to_json_text(gang->uid));
    json_put(json, "name", to_json_text(gang->name));
    json_put(json, "kind", to_json_text(gang->kind));
    json_put(json, "submitter", to_json_text(gang->submitter));
    json_put(json, "standing", encode_standing(&gang->standing));
    json_put(json, "position", to_json_count(gang->position));
    json_put(json, "bound", to_json_count(gang->bound));
    json_put(json, "nodes", to_json_texts(&gang->nodes, node_limit));
    json_put(json, "evictions", to_json_count(gang->evictions));
    json_put(json, "lastSetback", to_json_text(gang->last_setback));
    json_put(json, "submitted", to_json_instant(gang->submitted));
    json_put(json, "admitted", to_json_instant(gang->admitted));
    json_put(json, "estimatedStart", to_json_instant(gang->estimated_start));
    json_put(json, "estimatedEnd", to_json_instant(gang->estimated_end));
    json_put(json, "estimateNote", to_json_text(gang->estimate_note));
    json_put(json, "reservedNodes", to_json_texts(&gang->reserved_nodes, node_limit));
    json_put(json, "eviction", encode_check(&gang->eviction));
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
        .uid = from_json_text(field(json, "uid")),
        .name = from_json_text(field(json, "name")),
        .kind = kind->name,
        .submitter = from_json_text(field(json, "submitter")),
        .standing = standing,
        .position = from_json_count(json, "position"),
        .bound = from_json_count(json, "bound"),
        .nodes = from_json_texts(field(json, "nodes")),
        .evictions = from_json_count(json, "evictions"),
        .last_setback = from_json_text(field(json, "lastSetback")),
        .submitted = field_instant(json, "submitted"),
        .admitted = field_instant(json, "admitted"),
        .estimated_start = field_instant(json, "estimatedStart"),
        .estimated_end = field_instant(json, "estimatedEnd"),
        .estimate_note = from_json_text(field(json, "estimateNote")),
        .reserved_nodes = from_json_texts(field(json, "reservedNodes")),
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
    struct group_report group = {.count = from_json_count(json, "count")};
    if (!likeness || !decode_standing(field(json, "standing"), &group.standing))
        return;
    group.likeness = strtoull(likeness, NULL, 16);
    ARRAY_PUSH(&report->groups, group);
}

static json_t *encode_subject(const char *pool, const struct resource *resource)
{
    return json_pack("{so* so*}", "pool", to_json_text(pool), "resource",
                     to_json_text(resource->name));
}

/* NULL if it names none. */
static const struct resource *decode_resource(const json_t *json)
{
    char *name = from_json_text(field(json, "resource"));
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
        json_put(json, "used", to_json_amount(share->used, in_bytes));
        if (share->guarantee >= 0)
            json_put(json, "guarantee", to_json_amount(share->guarantee, in_bytes));
        if (share->limit >= 0)
            json_put(json, "limit", to_json_amount(share->limit, in_bytes));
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
        .pool = from_json_text(field(json, "pool")),
        .resource = resource,
        .used = from_json_amount(field(json, "used")),
        .guarantee = guarantee ? from_json_amount(guarantee) : -1,
        .limit = limit ? from_json_amount(limit) : -1,
    };
}

static json_t *encode_budgets(const struct queue_report *report)
{
    json_t *list = report->budgets.count ? json_array() : NULL;
    ARRAY_EACH (budget, &report->budgets) {
        json_t *json = encode_subject(budget->pool, budget->resource);
        json_put(json, "period", to_json_text(period_name(budget->period)));
        json_put(json, "hours", to_json_amount(budget->hours, budget->resource->in_bytes));
        json_put(json, "spent", to_json_amount(budget->spent, budget->resource->in_bytes));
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
        .pool = from_json_text(field(json, "pool")),
        .resource = resource,
        .period = period,
        .hours = from_json_amount(field(json, "hours")),
        .spent = from_json_amount(field(json, "spent")),
    };
}

static json_t *encode_gpus(const struct gpu_summary *gpus)
{
    if (!gpus->total)
        return NULL;
    return json_pack("{so so so}", "total", to_json_amount(gpus->total, false), "inUse",
                     to_json_amount(gpus->in_use, false), "down",
                     to_json_amount(gpus->down, false));
}

json_t *jobqueue_status_encode(const struct jobqueue_status *status)
{
    json_t *totals = json_object();
    for (size_t state = 0; state < COUNT_OF(total_keys); state++)
        json_put(totals, total_keys[state], json_integer(status->report.totals[state]));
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
    json_put(json, "shares", encode_shares(&status->report));
    json_put(json, "budgets", encode_budgets(&status->report));
    json_put(json, "warnings", to_json_texts(&status->report.warnings, 0));
    json_put(json, "nodeLimit", to_json_count(cut ? status->node_limit : 0));
    json_put(json, "published", to_json_instant(status->published));
    json_put(json, "gpus", encode_gpus(&status->gpus));
    return json;
}

struct jobqueue_status jobqueue_status_decode(const json_t *json)
{
    struct jobqueue_status status = {
        .report.warnings = from_json_texts(field(json, "warnings")),
        .node_limit = from_json_count(json, "nodeLimit"),
        .published = field_instant(json, "published"),
        .gpus.total = from_json_amount(field(json, "gpus.total")),
        .gpus.in_use = from_json_amount(field(json, "gpus.inUse")),
        .gpus.down = from_json_amount(field(json, "gpus.down")),
    };
    for (size_t state = 0; state < COUNT_OF(total_keys); state++)
        status.report.totals[state] = from_json_count(field(json, "totals"), total_keys[state]);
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
