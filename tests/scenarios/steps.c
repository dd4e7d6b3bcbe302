#include "tests/scenarios/steps.h"

#include "tests/scenarios/shorthand.h"
#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/api.h"

void play_allow_keys(struct world *world, json_t *map, const char *const *keys)
{
    if (!json_is_object(map))
        world_fail(world, "expected a map with keys such as \"%s\"", keys[0]);
    size_t count = 0;
    while (keys[count])
        count++;
    const char *key;
    json_t *value;
    json_object_foreach (map, key, value)
        play_choose(world, key, keys, count);
}

size_t play_choose(struct world *world, const char *name, const char *const *names, size_t count)
{
    struct text choices = {0};
    for (size_t i = 0; i < count; i++) {
        if (text_equal(names[i], name))
            return i;
    }
    for (size_t i = 0; i < count; i++)
        text_printf(&choices, " %s", names[i]);
    world_fail(world, "\"%s\" is none of:%s", name ? name : "", text_string(&choices));
}

static const char *word_in(struct world *world, const json_t *value)
{
    if (!json_is_string(value))
        world_fail(world, "expected a word");
    return json_string_value(value);
}

duration_t play_duration(struct world *world, const json_t *value)
{
    duration_t duration = 0;
    struct error error;
    if (!text_equal(word_in(world, value), "none") &&
        !duration_parse(json_string_value(value), &duration, &error))
        world_fail(world, "%s", error.text);
    return duration;
}

static const json_t *existing(struct world *world, enum object_kind kind, const char *name)
{
    const json_t *object = kind < KIND_COUNT ? objects_find(&world->objects, kind, name) : NULL;
    if (!object)
        world_fail(world, "there is no such object as %s", name ? name : "that");
    return object;
}

static void delete_objects(struct play *play, json_t *value)
{
    const char *word;
    json_t *name;
    if (json_object_size(value) == 0)
        world_fail(play->world, "expected a map such as {job: a}");
    json_object_foreach (value, word, name) {
        apiserver_delete(play->world,
                         existing(play->world, shorthand_kind(word), json_string_value(name)));
    }
}

/* The pod with this name, or the active pods of the Job with it. There must be some. */
static json_t *pods_named(struct world *world, const json_t *name)
{
    json_t *pods = json_array();
    EACH_OBJECT (pod, &world->objects, KIND_POD) {
        if (text_equal(name_of(pod), word_in(world, name)) ||
            (field_is(pod_json_owner(pod), "name", word_in(world, name)) &&
             pod_json_is_active(pod)))
            json_array_append(pods, pod);
    }
    if (json_array_size(pods) == 0)
        world_fail(world, "%s has no pods", word_in(world, name));
    return pods;
}

static void end_pods(struct world *world, const json_t *name, const char *phase)
{
    json_auto_t *pods = pods_named(world, name);
    EACH_ITEM (pod, pods) {
        if (!pod_json_node(pod))
            world_fail(world, "%s cannot end, since it is not bound", name_of(pod));
        act_end_pod(world, pod, phase);
    }
}

static void succeed_pods(struct play *play, json_t *value)
{
    end_pods(play->world, value, "Succeeded");
}

static void fail_pods(struct play *play, json_t *value)
{
    end_pods(play->world, value, "Failed");
}

static void disrupt_pod(struct play *play, json_t *value)
{
    apiserver_disrupt(play->world, existing(play->world, KIND_POD, word_in(play->world, value)));
}

static void double_pod(struct play *play, json_t *value)
{
    act_double_pod(play->world, existing(play->world, KIND_POD, word_in(play->world, value)));
}

static void lift_gates(struct play *play, json_t *value)
{
    json_auto_t *pods = pods_named(play->world, value);
    EACH_ITEM (pod, pods) {
        json_t *changed = json_deep_copy(pod);
        apiserver_remove_gates(changed, false);
        apiserver_store(play->world, changed);
    }
}

/* As an autoscaler would: {a: Provisioned} gives the request of Job a that condition. */
static void answer_requests(struct play *play, json_t *value)
{
    const char *job;
    json_t *answer;
    world_settle(play->world);
    json_object_foreach (value, job, answer) {
        const json_t *request = objects_request_of(&play->world->objects, job);
        if (!request)
            world_fail(play->world, "%s has no ProvisioningRequest", job);
        if (text_equal(word_in(play->world, answer), "Deleted"))
            apiserver_remove(play->world, request);
        else
            apiserver_set(
                play->world, request, "status conditions",
                json_pack("[{sO ss ss}]", "type", answer, "status", "True", "message", "so it is"));
    }
}

static void inject(struct play *play, json_t *value)
{
    struct world *world = play->world;
    play_allow_keys(world, value, (const char *const[]){"sidecar", "gate", NULL});
    json_decrefp(&world->sidecar);
    json_decrefp(&world->foreign_gate);
    world->foreign_gate = json_incref(field(value, "gate"));
    if (field(value, "sidecar"))
        world->sidecar = json_pack("{s:s, s:{s:O}}", "name", "sidecar", "resources", "requests",
                                   field(value, "sidecar"));
}

static void pass_time(struct play *play, json_t *value)
{
    world_wait(play->world, play_duration(play->world, value));
}

static void run_rounds(struct play *play, json_t *value)
{
    for (json_int_t i = 0; i < json_integer_value(value); i++)
        world_round(play->world);
}

static struct kind_watch *watch_named(struct world *world, const char *name)
{
    return &world->watches.of[play_choose(world, name, object_kind_names, KIND_COUNT)];
}

static bool *pause_switch(struct world *world, const json_t *value)
{
    static const char *const actors[ACTOR_COUNT] = {"jobs", "job-status", "quotas", "scheduler",
                                                    "kubelet"};
    const char *name = word_in(world, value);
    if (*name >= 'A' && *name <= 'Z')
        return &watch_named(world, name)->paused;
    return &world->paused[play_choose(world, name, actors, ACTOR_COUNT)];
}

static void pause_part(struct play *play, json_t *value)
{
    *pause_switch(play->world, value) = true;
}

static void unpause_part(struct play *play, json_t *value)
{
    *pause_switch(play->world, value) = false;
}

static void set_lags(struct play *play, json_t *value)
{
    struct world *world = play->world;
    const char *name;
    json_t *lag;
    if (json_object_size(value) == 0)
        world_fail(world, "expected a map such as {Pod: 2s}");
    json_object_foreach (value, name, lag) {
        if (text_equal(name, "writes"))
            world->daemon.write_lag = play_duration(world, lag);
        else if (text_equal(name, "creation"))
            world->creation_lag = play_duration(world, lag);
        else if (text_equal(name, "replies"))
            world->daemon.reply_lag = play_duration(world, lag);
        else
            watch_named(world, name)->lag = play_duration(world, lag);
    }
}

static void add_fault(struct play *play, json_t *value)
{
    struct world *world = play->world;
    if (text_equal(json_string_value(value), "none")) {
        muster_clear_faults(world);
        return;
    }
    play_allow_keys(world, value, (const char *const[]){"write", "to", "does", "times", NULL});
    struct write_fault fault = {
        .kind = (enum write_kind)play_choose(world, field_text(value, "write"), write_kind_names,
                                             COUNT_OF(write_kind_names)),
        .mishap =
            (enum mishap)play_choose(world, field_text(value, "does"), mishap_names, MISHAP_COUNT),
        .times = field_integer(value, "times", INT64_MAX),
    };
    fault.name = xstrdup(field_text(value, "to"));
    ARRAY_PUSH(&world->daemon.faults, fault);
}

static void command_muster(struct play *play, json_t *value)
{
    static const char *const names[] = {"stop",       "start",     "lose-database",
                                        "disconnect", "reconnect", "stand-by"};
    static void (*const commands[])(struct world *) = {muster_stop,         muster_start,
                                                       muster_lose_records, muster_disconnect,
                                                       muster_reconnect,    muster_stand_by};
    size_t chosen = play_choose(play->world, word_in(play->world, value), names, COUNT_OF(names));
    commands[chosen](play->world);
}

static void mark_counters(struct play *play, json_t *value)
{
    play_choose(play->world, word_in(play->world, value), (const char *const[]){"counters"}, 1);
    world_settle(play->world);
    play->marked_before = play->marked;
    play->marked = *engine_counters(play->world->daemon.engine);
}

static const struct verb {
    const char *key;
    void (*run)(struct play *play, json_t *value);
} verbs[] = {
    {"delete", delete_objects},
    {"succeed", succeed_pods},
    {"fail", fail_pods},
    {"disrupt", disrupt_pod},
    {"double", double_pod},
    {"autoscaler", answer_requests},
    {"inject", inject},
    {"lift-gates", lift_gates},
    {"wait", pass_time},
    {"rounds", run_rounds},
    {"pause", pause_part},
    {"unpause", unpause_part},
    {"lag", set_lags},
    {"fault", add_fault},
    {"muster", command_muster},
    {"mark", mark_counters},
    {"expect", play_expect_gangs},
    {"counters", play_expect_counters},
    {"totals", play_expect_totals},
    {"policy", play_expect_policy},
    {"order", play_expect_order},
};

static void play_key(struct play *play, const char *key, json_t *value)
{
    if (json_is_array(value)) {
        EACH_ITEM (item, value)
            play_key(play, key, item);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        if (text_equal(verbs[i].key, key)) {
            verbs[i].run(play, value);
            return;
        }
    }
    struct error error;
    if (shorthand_kind(key) == KIND_COUNT)
        world_fail(play->world, "there is no step \"%s\"", key);
    if (!shorthand_apply(play->world, shorthand_kind(key), value, &error))
        world_fail(play->world, "the %s is refused: %s", key, error.text);
}

void play_step(struct play *play, json_t *step)
{
    char *text = json_dumps(step, JSON_ENCODE_ANY);
    world_trace(play->world, "- %s", text);
    free(text);
    play->world->era++;
    if (json_object_size(step) == 0)
        world_fail(play->world, "a step must be a map");
    const char *key;
    json_t *value;
    json_object_foreach (step, key, value)
        play_key(play, key, value);
}
