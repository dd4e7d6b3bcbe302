/* An expectation gathers facts as JSON, and compares those that the scenario names. */
#include "kube/names.h"
#include "tests/scenarios/steps.h"

static void put_number(json_t *facts, const char *key, uint64_t number)
{
    json_object_set_new(facts, key, json_integer((json_int_t)number));
}

static void put_text(json_t *facts, const char *key, const char *text)
{
    json_object_set_new(facts, key, json_string(text ? text : ""));
}

/* Keeps the list sorted. */
static void add_node(json_t *facts, const char *key, const char *node)
{
    json_t *list = field(facts, key);
    size_t at = 0;
    while (at < json_array_size(list) &&
           strcmp(json_string_value(json_array_get(list, at)), node) < 0)
        at++;
    json_array_insert_new(list, at, json_string(node));
}

static void add_pod_facts(json_t *facts, const json_t *pod)
{
    json_t *terms = field(pod, "spec.affinity.nodeAffinity."
                               "requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms");
    const struct {
        const char *key;
        bool holds;
    } counts[] = {
        {"pods", true},
        {"released", !pod_json_is_gated(pod)},
        {"bound", pod_json_node(pod) != NULL},
        {"pinned", field(json_array_get(terms, 0), "matchFields") != NULL},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        put_number(facts, counts[i].key,
                   (uint64_t)field_integer(facts, counts[i].key, 0) + counts[i].holds);
    if (pod_json_node(pod))
        add_node(facts, "nodes", pod_json_node(pod));
    else if (pod_json_nomination(pod))
        add_node(facts, "nominated", pod_json_nomination(pod));
}

/* What the cluster and the database show. */
static json_t *job_facts(struct world *world, const json_t *job)
{
    json_t *facts = json_pack("{s:i, s:i, s:i, s:i, s:[], s:[], s:[], s:b}", "pods", 0, "released",
                              0, "bound", 0, "pinned", 0, "nodes", "nominated", "slots",
                              "suspended", field_true(job, "spec.suspend"));
    json_auto_t *pods = objects_owned_by(&world->objects, uid_of(job));
    EACH_ITEM (pod, pods) {
        if (pod_json_is_active(pod))
            add_pod_facts(facts, pod);
    }
    const struct gang_record *record = muster_record(world, uid_of(job));
    for (size_t i = 0; record && i < record->slots.count; i++)
        add_node(facts, "slots", record->slots.items[i].node ? record->slots.items[i].node : "-");
    const struct notes *notes = world_notes(world, uid_of(job));
    put_text(facts, "state", job_json_outcome(job));
    put_text(facts, "stamp", object_annotation(job, STAMP_STATE));
    put_text(facts, "writes", text_string(&notes->writes));
    put_text(facts, "refusal", notes->refusal.text);
    json_int_t asked = 0;
    EACH_ITEM (set, field(objects_request_of(&world->objects, name_of(job)), "spec.podSets"))
        asked += field_integer(set, "count", 0);
    put_number(facts, "asks-for", (uint64_t)asked);
    put_number(facts, "created", (uint64_t)notes->pods_made);
    put_number(facts, "succeeded", (uint64_t)notes->succeeded);
    put_number(facts, "failed", (uint64_t)notes->failed);
    json_object_set_new(facts, "in-history", json_boolean(notes->ending != OUTCOME_NONE));
    return facts;
}

static void put_time_until(json_t *facts, const char *key, instant_t then, instant_t now)
{
    put_text(facts, key,
             !then         ? "unknown"
             : then == now ? "now"
                           : duration_format(then - now).text);
}

static void add_outlook_facts(struct world *world, json_t *facts, const struct gang_report *gang)
{
    put_time_until(facts, "starts-in", gang->estimated_start, world->now);
    put_time_until(facts, "ends-in", gang->estimated_end, world->now);
    put_text(facts, "note", gang->estimate_note);
    put_text(facts, "eviction", gang->eviction.detail);
    json_object_set_new(facts, "reserved", json_array());
    ARRAY_EACH (node, &gang->reserved_nodes)
        add_node(facts, "reserved", *node);
}

static void add_report_facts(struct world *world, json_t *facts, const json_t *job)
{
    struct queue_report report = muster_report(world, namespace_of(job));
    ARRAY_EACH (gang, &report.gangs) {
        if (!text_equal(gang->uid, uid_of(job)))
            continue;
        put_text(facts, "state", gang_state_name(gang->standing.state));
        put_text(facts, "reason", reason_name(gang->standing.reason));
        put_text(facts, "message", gang->standing.message);
        put_text(facts, "setback", gang->last_setback);
        put_number(facts, "position", gang->position);
        put_number(facts, "members", gang->standing.members);
        put_number(facts, "evictions", gang->evictions);
        add_outlook_facts(world, facts, gang);
    }
    queue_report_free(&report);
}

static bool contains_all(const char *text, json_t *parts)
{
    if (json_is_string(parts))
        return json_string_length(parts) ? strstr(text, json_string_value(parts)) != NULL : !*text;
    bool all = json_array_size(parts) > 0;
    EACH_ITEM (part, parts)
        all &= contains_all(text, part);
    return all;
}

static bool matches(const char *key, const json_t *fact, json_t *expected)
{
    static const char *const prose[] = {"message", "setback",  "refusal",
                                        "note",    "eviction", "warnings"};
    for (size_t i = 0; i < COUNT_OF(prose); i++) {
        if (text_equal(key, prose[i]))
            return contains_all(json_string_value(fact), expected);
    }
    if (json_is_integer(fact) && json_object_size(expected) == 1 && field(expected, "at-most"))
        return json_integer_value(fact) <= field_integer(expected, "at-most", -1);
    return json_equal(fact, expected);
}

static void compare(struct world *world, const char *subject, const json_t *facts, json_t *expected)
{
    const char *key;
    json_t *value;
    if (json_object_size(expected) == 0)
        world_fail(world, "nothing is expected of %s", subject);
    json_object_foreach (expected, key, value) {
        const json_t *fact = json_object_get(facts, key);
        if (!fact || !matches(key, fact, value))
            world_fail(world, "%s should have %s %s, but has %s", subject, key,
                       json_dumps(value, JSON_ENCODE_ANY), json_dumps(facts, 0));
    }
}

/* "Waiting/Nodes", alone or under `is`, stands for a state and a reason. */
static json_t *spelled_out(json_t *expected)
{
    json_t *full = json_is_object(expected) ? json_copy(expected) : json_object();
    const char *is = json_string_value(json_is_object(expected) ? field(expected, "is") : expected);
    if (is) {
        size_t length = strcspn(is, "/");
        json_object_set_new(full, "state", json_stringn(is, length));
        if (is[length])
            put_text(full, "reason", is + length + 1);
        json_object_del(full, "is");
    }
    return full;
}

void play_expect_gangs(struct play *play, json_t *expected)
{
    struct world *world = play->world;
    world_settle(world);
    if (json_object_size(expected) == 0)
        world_fail(world, "expected a map such as {a: Running}");
    const char *name;
    json_t *value;
    json_object_foreach (expected, name, value) {
        const json_t *job = objects_find(&world->objects, KIND_JOB, name);
        if (!job)
            world_fail(world, "there is no Job %s", name);
        if (field(value, "starts-in") || field(value, "ends-in") || field(value, "note"))
            muster_forecast(world);
        json_auto_t *facts = job_facts(world, job);
        if (world->daemon.deciding)
            add_report_facts(world, facts, job);
        json_auto_t *full = spelled_out(value);
        compare(world, name, facts, full);
    }
}

static json_t *counter_facts(const struct engine_counters *from, const struct engine_counters *to)
{
    json_t *facts = json_object();
    put_number(facts, "revision", to->revision - from->revision);
    put_number(facts, "passes", to->passes - from->passes);
    put_number(facts, "placements", to->placements - from->placements);
    put_number(facts, "admissions", to->admissions - from->admissions);
    put_number(facts, "take-backs", to->take_backs - from->take_backs);
    return facts;
}

void play_expect_counters(struct play *play, json_t *expected)
{
    world_settle(play->world);
    json_auto_t *facts = counter_facts(&play->marked, engine_counters(play->world->daemon.engine));
    json_auto_t *before = counter_facts(&play->marked_before, &play->marked);
    json_auto_t *bounds = json_deep_copy(expected);
    const char *key;
    json_t *value;
    json_object_foreach (bounds, key, value) {
        if (field_is(value, "at-most", "before"))
            json_object_set(value, "at-most", json_object_get(before, key));
    }
    compare(play->world, "the engine", facts, bounds);
}

void play_expect_totals(struct play *play, json_t *expected)
{
    struct world *world = play->world;
    world_settle(world);
    json_auto_t *facts = json_object();
    struct queue_report report = muster_report(world, "default");
    for (enum gang_state state = 0; state < COUNT_OF(report.totals); state++)
        put_number(facts, gang_state_name(state), report.totals[state]);
    queue_report_free(&report);
    struct gpu_summary gpus = engine_gpu_summary(world->daemon.engine);
    put_number(facts, "gpus-in-use", (uint64_t)(gpus.in_use / AMOUNT_UNIT));
    put_number(facts, "gpus-down", (uint64_t)(gpus.down / AMOUNT_UNIT));
    put_number(facts, "requests", json_object_size(world->objects.by_name[KIND_PROVISIONING]));
    put_number(facts, "pods", json_object_size(world->objects.by_name[KIND_POD]));
    compare(world, "the cluster", facts, expected);
}

static json_t *policy_facts(struct world *world, const char *ns)
{
    json_t *facts = json_object();
    struct queue_report report = muster_report(world, ns);
    ARRAY_EACH (share, &report.shares) {
        if (share->pool || !share->resource->is_gpu)
            continue;
        put_number(facts, "used", (uint64_t)(share->used / AMOUNT_UNIT));
        if (share->guarantee >= 0)
            put_number(facts, "guarantee", (uint64_t)(share->guarantee / AMOUNT_UNIT));
        if (share->limit >= 0)
            put_number(facts, "limit", (uint64_t)(share->limit / AMOUNT_UNIT));
    }
    if (report.budgets.count)
        put_number(facts, "spent", (uint64_t)(report.budgets.items[0].spent / AMOUNT_UNIT));
    put_text(facts, "warnings", report.warnings.count ? report.warnings.items[0] : NULL);
    queue_report_free(&report);
    return facts;
}

void play_expect_policy(struct play *play, json_t *expected)
{
    world_settle(play->world);
    if (json_object_size(expected) == 0)
        world_fail(play->world, "expected a map such as {default: {used: 4}}");
    const char *ns;
    json_t *value;
    json_object_foreach (expected, ns, value) {
        json_auto_t *facts = policy_facts(play->world, ns);
        compare(play->world, ns, facts, value);
    }
}

void play_expect_order(struct play *play, json_t *expected)
{
    world_settle(play->world);
    const char *order = text_string(&play->world->admitted);
    if (!text_equal(order, json_string_value(expected)))
        world_fail(play->world, "the Jobs were resumed in the order \"%s\"", order);
}
