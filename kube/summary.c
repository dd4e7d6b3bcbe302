#include "kube/summary.h"

#include <inttypes.h>
#include <math.h>

#include "kube/json.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/values.h"

/* With the longest names that Kubernetes allows, a part stays under 1 MiB; etcd takes 1.5. */
enum {
    TEAMS_PER_PART = 1000,
    NODES_PER_PART = 400,
    MOST_POOLS = 500,
    MOST_POOLS_OF_NODE = 4,
};

static const char *const health_names[] = {
    [NODE_UP] = "Up", [NODE_CORDONED] = "Cordoned", [NODE_NOT_READY] = "NotReady"};

const char *node_health_name(enum node_health health)
{
    return health_names[health];
}

char *summary_path(const char *part)
{
    return kube_path(JOBQUEUE_API_VERSION, NULL, SUMMARY_PLURAL, part);
}

static json_t *encode_gpus(amount_t gpus)
{
    return gpus ? to_json_amount(gpus, false) : NULL;
}

static json_t *encode_bound(amount_t gpus)
{
    return gpus >= 0 ? to_json_amount(gpus, false) : NULL;
}

static amount_t decode_gpus(const json_t *json, const char *key, amount_t fallback)
{
    const json_t *value = field(json, key);
    return value ? from_json_amount(value) : fallback;
}

static json_t *encode_flag(bool flag)
{
    return flag ? json_true() : NULL;
}

static json_t *encode_counts(const struct gpu_counts *gpus)
{
    return json_pack("{so* so* so* so* so*}", "total", encode_gpus(gpus->total), "inUse",
                     encode_gpus(gpus->in_use), "reserved", encode_gpus(gpus->reserved), "free",
                     encode_gpus(gpus->free), "down", encode_gpus(gpus->down));
}

static struct gpu_counts decode_counts(const json_t *json)
{
    return (struct gpu_counts){.total = decode_gpus(json, "total", 0),
                               .in_use = decode_gpus(json, "inUse", 0),
                               .reserved = decode_gpus(json, "reserved", 0),
                               .free = decode_gpus(json, "free", 0),
                               .down = decode_gpus(json, "down", 0)};
}

static json_t *encode_pool(const struct pool_survey *pool)
{
    return json_pack("{so* so* so}", "name", to_json_text(pool->name), "nodes",
                     to_json_count(pool->nodes), "gpus", encode_counts(&pool->gpus));
}

static void decode_pool(const json_t *json, struct survey *survey)
{
    if (field_text(json, "name"))
        *ARRAY_ADD(&survey->pools) = (struct pool_survey){from_json_text(field(json, "name")),
                                                          from_json_count(json, "nodes"),
                                                          decode_counts(field(json, "gpus"))};
}

/* Without its GPU-hours. */
static json_t *encode_team(const struct team_survey *team)
{
    json_t *json = json_object();
    json_put(json, "namespace", to_json_text(team->ns));
    json_put(json, "pool", to_json_text(team->pool));
    json_put(json, "used", encode_gpus(team->used));
    json_put(json, "guarantee", encode_bound(team->guarantee));
    json_put(json, "limit", encode_bound(team->limit));
    json_put(json, "waiting", encode_gpus(team->waiting));
    json_put(json, "waitingJobs", to_json_count(team->waiting_gangs));
    json_put(json, "runningJobs", to_json_count(team->running_gangs));
    json_put(json, "oldest", to_json_instant(team->oldest));
    json_put(json, "paused", encode_flag(team->paused));
    return json;
}

static void decode_team(const json_t *json, struct survey *survey)
{
    if (!field_text(json, "namespace"))
        return;
    *ARRAY_ADD(&survey->teams) = (struct team_survey){
        .ns = from_json_text(field(json, "namespace")),
        .pool = from_json_text(field(json, "pool")),
        .used = decode_gpus(json, "used", 0),
        .guarantee = decode_gpus(json, "guarantee", -1),
        .limit = decode_gpus(json, "limit", -1),
        .waiting = decode_gpus(json, "waiting", 0),
        .waiting_gangs = from_json_count(json, "waitingJobs"),
        .running_gangs = from_json_count(json, "runningJobs"),
        .oldest = field_instant(json, "oldest"),
        .gpu_hours = json_number_value(field(json, "recentGPUHours")),
        .as_of = field_instant(json, "asOf"),
        .paused = field_true(json, "paused"),
    };
}

static json_t *encode_holders(const struct node_survey *node)
{
    json_t *list = node->holders.count ? json_array() : NULL;
    ARRAY_EACH (holder, &node->holders)
        json_array_append_new(
            list, json_pack("{so* so* so* so*}", "namespace", to_json_text(holder->ns), "gpus",
                            encode_gpus(holder->gpus), "until", to_json_instant(holder->until),
                            "outside", encode_flag(holder->outside)));
    return list;
}

static json_t *encode_node(const struct node_survey *node)
{
    json_t *json = json_object();
    json_put(json, "name", to_json_text(node->name));
    json_put(json, "model", to_json_text(node->model));
    json_put(json, "pools", to_json_texts(&node->pools, MOST_POOLS_OF_NODE));
    json_put(json, "health", node->health ? json_string(health_names[node->health]) : NULL);
    json_put(json, "gpus", encode_counts(&node->gpus));
    json_put(json, "holders", encode_holders(node));
    json_put(json, "reservedFor", to_json_text(node->reserved_for));
    json_put(json, "maintenanceStart", to_json_instant(node->maintenance_start));
    json_put(json, "maintenanceEnd", to_json_instant(node->maintenance_end));
    return json;
}

static void decode_node(const json_t *json, struct survey *survey)
{
    if (!field_text(json, "name"))
        return;
    struct node_survey *node = ARRAY_ADD(&survey->nodes);
    *node = (struct node_survey){.name = from_json_text(field(json, "name")),
                                 .model = from_json_text(field(json, "model")),
                                 .pools = from_json_texts(field(json, "pools")),
                                 .health = NODE_NOT_READY,
                                 .gpus = decode_counts(field(json, "gpus")),
                                 .reserved_for = from_json_text(field(json, "reservedFor")),
                                 .maintenance_start = field_instant(json, "maintenanceStart"),
                                 .maintenance_end = field_instant(json, "maintenanceEnd")};
    while (node->health != NODE_UP && !field_is(json, "health", health_names[node->health]))
        node->health--;
    size_t index;
    const json_t *holder;
    json_array_foreach (field(json, "holders"), index, holder)
        *ARRAY_ADD(&node->holders) = (struct node_holder){
            from_json_text(field(holder, "namespace")), decode_gpus(holder, "gpus", 0),
            field_instant(holder, "until"), field_true(holder, "outside")};
}

static void decode_part(struct summary *summary, const json_t *json)
{
    instant_t published = field_instant(json, "published");
    summary->published = MAX_OF(summary->published, published);
    if (field(json, "gpus"))
        summary->survey.gpus = decode_counts(field(json, "gpus"));
    size_t index;
    const json_t *item;
    json_array_foreach (field(json, "pools"), index, item)
        decode_pool(item, &summary->survey);
    json_array_foreach (field(json, "teams"), index, item)
        decode_team(item, &summary->survey);
    json_array_foreach (field(json, "nodes"), index, item)
        decode_node(item, &summary->survey);
}

void summary_decode(struct summary *summary, const json_t *json)
{
    size_t index;
    const json_t *part;
    decode_part(summary, json);
    json_array_foreach (field(json, "items"), index, part)
        decode_part(summary, part);
    /* Parts are written one by one, so for a moment two may have the same node. */
    survey_sort(&summary->survey);
}

void summary_free(struct summary *summary)
{
    survey_free(&summary->survey);
}

static size_t team_parts(const struct survey *survey)
{
    return (survey->teams.count + TEAMS_PER_PART - 1) / TEAMS_PER_PART;
}

size_t summary_part_count(const struct survey *survey)
{
    return 1 + team_parts(survey) + (survey->nodes.count + NODES_PER_PART - 1) / NODES_PER_PART;
}

char *summary_part_name(const struct survey *survey, size_t part)
{
    if (part == 0)
        return xstrdup(SUMMARY_TOTALS);
    if (part <= team_parts(survey))
        return xasprintf("teams-%zu", part - 1);
    return xasprintf("nodes-%zu", part - 1 - team_parts(survey));
}

static void put_digest(json_t *object, int64_t salt)
{
    char *text = json_dumps(object, JSON_COMPACT);
    uint64_t hash = text_hash(TEXT_HASH_START + (uint64_t)salt, text);
    json_put(object, "digest", json_sprintf("%016" PRIx64, hash));
    free(text);
}

static void put_totals(json_t *object, const struct survey *survey)
{
    json_t *pools = json_array();
    for (size_t i = 0; i < MIN_OF(survey->pools.count, MOST_POOLS); i++)
        json_array_append_new(pools, encode_pool(&survey->pools.items[i]));
    json_put(object, "gpus", encode_counts(&survey->gpus));
    json_put(object, "pools", pools);
    put_digest(object, 0);
}

/* A reader can tell how the hours have grown since, but not which day has dropped out of them. */
static void put_teams(json_t *object, const struct survey *survey, size_t first, instant_t now)
{
    const struct team_survey *teams = survey->teams.items + first;
    size_t count = MIN_OF(survey->teams.count - first, TEAMS_PER_PART);
    json_t *list = json_array();
    bool has_hours = false;
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, encode_team(&teams[i]));
        has_hours |= teams[i].gpu_hours > 0 || teams[i].used;
    }
    json_put(object, "teams", list);
    put_digest(object, has_hours ? now / DAY : 0);
    for (size_t i = 0; i < count; i++) {
        json_t *json = json_array_get(list, i);
        json_put(json, "recentGPUHours", json_real(round(teams[i].gpu_hours * 100) / 100));
        json_put(json, "asOf", to_json_instant(teams[i].as_of));
    }
}

static void put_nodes(json_t *object, const struct survey *survey, size_t first)
{
    json_t *list = json_array();
    for (size_t i = first; i < MIN_OF(survey->nodes.count, first + NODES_PER_PART); i++)
        json_array_append_new(list, encode_node(&survey->nodes.items[i]));
    json_put(object, "nodes", list);
    put_digest(object, 0);
}

json_t *summary_part_encode(const struct survey *survey, size_t part, instant_t now)
{
    char *name = summary_part_name(survey, part);
    json_t *object = json_pack("{ss ss s{ss}}", "apiVersion", JOBQUEUE_API_VERSION, "kind",
                               "QueueSummary", "metadata", "name", name);
    free(name);
    if (part == 0)
        put_totals(object, survey);
    else if (part <= team_parts(survey))
        put_teams(object, survey, (part - 1) * TEAMS_PER_PART, now);
    else
        put_nodes(object, survey, (part - 1 - team_parts(survey)) * NODES_PER_PART);
    json_put(object, "published", to_json_instant(now));
    return object;
}
