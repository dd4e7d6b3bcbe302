/*
 * The input is an AdmissionReview, or manifests: the first is created, and each later one updates
 * it. Every patch must apply, and a review of its result must find nothing left to do. Half of
 * the inputs meet rules and presets.
 */
#include "base/base64.h"
#include "controller/webhook/review.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/yaml.h"
#include "tests/fuzz/fuzz.h"

static void apply_step(json_t *object, const json_t *step)
{
    char *path = xstrdup(json_string_value(field(step, "path")));
    char *key = strrchr(path, '/');
    *key++ = '\0';
    for (char *escape = key; (escape = strchr(escape, '~')); escape++) {
        *escape = escape[1] == '1' ? '/' : '~';
        memmove(escape + 1, escape + 2, strlen(escape + 1));
    }
    json_t *parent = pointer_find(object, path);
    if (field_is(step, "op", "remove"))
        HOLDS(json_object_del(parent, key) == 0);
    else
        HOLDS(json_object_set(parent, key, json_object_get(step, "value")) == 0);
    free(path);
}

static void apply_patch(json_t *object, const char *encoded)
{
    size_t length;
    char *text = base64_decode(encoded, &length);
    json_t *patch = json_loads(text, JSON_ALLOW_NUL, NULL);
    HOLDS(json_array_size(patch) > 0);
    for (size_t i = 0; i < json_array_size(patch); i++)
        apply_step(object, json_array_get(patch, i));
    json_decref(patch);
    free(text);
}

/* The object as it would be stored, or NULL if it is refused. */
static json_t *admit(const struct review_terms *terms, json_t *object, json_t *old)
{
    json_t *review = json_pack("{s{ss ss s{ss} sO sO?}}", "request", "uid", "u1", "operation",
                               old ? "UPDATE" : "CREATE", "userInfo", "username", "alice", "object",
                               object, "oldObject", old);
    json_t *answer = review_answer(review, terms);
    json_t *stored = field_true(answer, "response.allowed") ? json_deep_copy(object) : NULL;
    HOLDS(stored || field_text(answer, "response.status.message"));
    if (field_text(answer, "response.patch"))
        apply_patch(stored, field_text(answer, "response.patch"));
    json_decref(answer);
    json_decref(review);
    return stored;
}

static json_t *admit_twice(const struct review_terms *terms, json_t *object, json_t *old)
{
    json_t *stored = admit(terms, object, old);
    json_t *again = stored ? admit(terms, stored, old) : NULL;
    HOLDS(!stored || json_equal(again, stored));
    json_decref(again);
    return stored;
}

static const struct rulebook *example_rules(void)
{
    static const char text[] =
        "{metadata: {name: default}, spec: {policy: {defaultPriorityClass: low, "
        "defaultSchedulerName: packer, nodeSelector: {pool: a}, allowedTolerations: [{key: spot}], "
        "allowedAntiAffinityKeys: [], maxGangSize: 99}, presets: [{resource: nvidia.com/gpu, "
        "env: [{name: A}], volumes: [{name: v}], volumeMounts: [{name: v, mountPath: /v}]}]}}";
    static struct rulebook *rules;
    if (rules)
        return rules;
    struct error error;
    struct engine_config config = engine_default_config();
    struct engine *engine = engine_create(&config);
    json_t *documents = yaml_read_text(text, strlen(text), &error);
    HOLDS(feed_put(feed_for_kind("QueueConfig"), engine, json_array_get(documents, 0), &error));
    rules = engine_rulebook(engine);
    json_decref(documents);
    engine_destroy(engine);
    return rules;
}

static void admit_in_turn(const json_t *documents, bool queues_all, bool has_rules)
{
    const struct review_terms terms = {1700000000 * SECOND, queues_all, peers_all(),
                                       .rules = has_rules ? example_rules() : NULL};
    json_t *stored = NULL;
    for (size_t i = 0; i < json_array_size(documents); i++) {
        json_t *object = json_array_get(documents, i);
        bool updates = stored && json_equal(field(object, "kind"), field(stored, "kind"));
        json_t *next = admit_twice(&terms, object, updates ? stored : NULL);
        json_decref(stored);
        stored = next;
    }
    json_decref(stored);
}

static void answer_as_sent(const char *bytes, size_t length)
{
    json_t *review = json_read_served(bytes, length, NULL);
    json_t *answer = review_answer(review, &(struct review_terms){.peers = peers_all()});
    HOLDS(text_equal(field_text(answer, "response.uid"), field_text(review, "request.uid")));
    json_decref(answer);
    json_decref(review);
}

int fuzz_one(const char *bytes, size_t length)
{
    answer_as_sent(bytes, length);
    struct error error;
    json_t *documents = yaml_read_text(bytes, length, &error);
    admit_in_turn(documents, length % 2 == 1, length % 4 >= 2);
    json_decref(documents);
    return 0;
}
