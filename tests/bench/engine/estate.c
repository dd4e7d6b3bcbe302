#include "tests/bench/engine/estate.h"

#include <stdio.h>
#include <stdlib.h>

#include "kube/decode/decode.h"
#include "kube/feed.h"
#include "tests/unit/dice.h"

#define PICK(dice, choices) (choices)[dice_roll(dice, COUNT_OF(choices))]

enum {
    NODES_PER_RACK = 20,
    EVEN_SHARE = NODES_PER_TEAM * GPUS_PER_NODE,
};

static const char *const models[] = {"H100", "H100", "A100", "L40S"};
static const char *const classes[URGENCY_COUNT] = {"low", "usual", "high"};

static json_t *parse(const char *format, ...) PRINTF_LIKE(1, 2);

/* JSON with single quotes. */
static json_t *parse(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < text.length; i++)
        text.bytes[i] = (char)(text.bytes[i] == '\'' ? '"' : text.bytes[i]);
    json_t *object = json_loads(text_string(&text), 0, NULL);
    text_free(&text);
    return object;
}

static void must(bool done, const struct error *error)
{
    if (done)
        return;
    fprintf(stderr, "%s\n", error->text);
    exit(EXIT_FAILURE);
}

/* Takes the object. */
static void put(struct engine *engine, const char *kind, json_t *object)
{
    struct error error;
    must(feed_put(feed_for_kind(kind), engine, object, &error), &error);
    json_decref(object);
}

struct name estate_node_name(uint32_t index)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "gpu-node-%05u.example.com", index);
    return name;
}

void estate_put_node(struct engine *engine, uint32_t index, bool cordoned)
{
    struct name name = estate_node_name(index);
    uint32_t rack = index / NODES_PER_RACK;
    put(engine, "Node",
        parse("{'metadata': {'name': '%s', 'labels': {'kubernetes.io/hostname': '%s',"
              " 'kubernetes.io/arch': 'amd64', 'kubernetes.io/os': 'linux', 'example.com/rack': "
              "'r%u',"
              " 'topology.kubernetes.io/zone': 'z%u', 'nvidia.com/gpu.product': '%s',"
              " 'nvidia.com/gpu.count': '8', 'node.kubernetes.io/instance-type': 'gpu-8x'}},"
              " 'spec': {'unschedulable': %s}, 'status': {'allocatable': {'cpu': '128', 'pods': "
              "'110',"
              " 'memory': '1024Gi', 'ephemeral-storage': '4Ti', 'nvidia.com/gpu': '%d'}}}",
              name.text, name.text, rack, rack % 3, models[rack % COUNT_OF(models)],
              cordoned ? "true" : "false", GPUS_PER_NODE));
}

void estate_put_quota(struct engine *engine, const struct team *team)
{
    put(engine, "ResourceQuota",
        parse("{'metadata': {'name': 'gpus', 'namespace': '%s'}, 'spec': {'hard': "
              "{'requests.nvidia.com/gpu': '%d'}},"
              " 'status': {'hard': {'requests.nvidia.com/gpu': '%d'}, 'used': "
              "{'requests.nvidia.com/gpu': '%u'}}}",
              team->name, 2 * EVEN_SHARE, 2 * EVEN_SHARE, team->gpus_charged));
}

/* `more` is further members of the spec, each with a comma before it. */
static struct pod_spec *make_spec(const char *resources, const char *more, int urgency)
{
    json_t *pod =
        parse("{'metadata': {'name': 'p'}, 'spec': {'priorityClassName': '%s', 'priority': %d,"
              " 'containers': [{'name': 'main', 'resources': {'limits': {%s}}}]%s}}",
              classes[urgency], urgency, resources, more);
    struct pod_info info;
    struct error error;
    must(decode_pod(pod, &info, &error), &error);
    struct pod_spec *spec = pod_spec_retain(info.spec);
    pod_info_free(&info);
    json_decref(pod);
    return spec;
}

/* One in five names a model. One in twenty keeps its members apart. */
static char *choose_rules(uint64_t *dice)
{
    uint32_t roll = dice_roll(dice, 20);
    if (roll < 4)
        return xasprintf(", 'nodeSelector': {'nvidia.com/gpu.product': '%s'}", models[roll]);
    if (roll == 4)
        return xstrdup(
            ", 'affinity': {'podAntiAffinity': {'requiredDuringSchedulingIgnoredDuringExecution':"
            " [{'topologyKey': 'kubernetes.io/hostname', 'labelSelector': {'matchLabels': {'app': "
            "'train'}}}]}}");
    return xstrdup("");
}

static struct gang_kind choose_kind(uint64_t *dice)
{
    static const uint32_t gpus[] = {1, 1, 1, 2, 2, 4, 8, 8};
    static const uint32_t members[] = {1, 1, 1, 2, 2, 4, 4, 8, 16};
    static const uint32_t cpus_per_gpu[] = {4, 8, 12, 15};
    static const uint32_t memory_per_gpu[] = {32, 64, 120};
    struct gang_kind kind = {.gpus = PICK(dice, gpus)};
    kind.members = PICK(dice, members);
    kind.needs_one_rack = dice_roll(dice, 10) == 0;
    char *rules = choose_rules(dice);
    kind.names_models = !*rules && dice_roll(dice, 10) == 0;
    uint32_t cpus = kind.gpus * PICK(dice, cpus_per_gpu);
    char *resources = xasprintf("'nvidia.com/gpu': '%u', 'cpu': '%u', 'memory': '%uGi'", kind.gpus,
                                cpus, kind.gpus * PICK(dice, memory_per_gpu));
    bool has_launcher = kind.members > 1 && dice_roll(dice, 8) == 0;
    for (int urgency = 0; urgency < URGENCY_COUNT; urgency++) {
        kind.workers[urgency] = make_spec(resources, rules, urgency);
        if (has_launcher)
            kind.launcher[urgency] = make_spec("'cpu': '1', 'memory': '2Gi'", "", urgency);
    }
    free(resources);
    free(rules);
    return kind;
}

/* Each is guaranteed 60 % of an even share. A quarter have a limit, and a quarter a ResourceQuota.
 */
static void add_team(struct engine *engine, struct estate *estate, uint64_t *dice)
{
    size_t number = estate->teams.count;
    struct team *team = ARRAY_ADD(&estate->teams);
    snprintf(team->name, sizeof team->name, "team-%u", (unsigned)number);
    for (size_t i = 0; i < KINDS_PER_TEAM; i++)
        team->kinds[i] = choose_kind(dice);
    char *limit = xasprintf(", 'limit': {'nvidia.com/gpu': %d}", EVEN_SHARE * 3 / 2);
    put(engine, "JobQueue",
        parse("{'metadata': {'name': 'default', 'namespace': '%s'}, 'spec': {'guarantee': "
              "{'nvidia.com/gpu': %d}%s}}",
              team->name, EVEN_SHARE * 3 / 5, number % 4 == 0 ? limit : ""));
    free(limit);
    team->has_quota = number % 4 == 1;
    if (team->has_quota)
        estate_put_quota(engine, team);
}

struct estate estate_create(struct engine *engine, uint32_t nodes, uint64_t *dice)
{
    struct estate estate = {.nodes = nodes,
                            .service =
                                make_spec("'cpu': '200m', 'memory': '512Mi'", "", URGENCY_USUAL)};
    for (int urgency = 0; urgency < URGENCY_COUNT; urgency++)
        put(engine, "PriorityClass",
            parse("{'metadata': {'name': '%s'}, 'value': %d}", classes[urgency], urgency));
    for (uint32_t index = 0; index < nodes; index++)
        estate_put_node(engine, index, false);
    while (estate.teams.count < nodes / NODES_PER_TEAM)
        add_team(engine, &estate, dice);
    return estate;
}
