#include "tests/scenarios/scenario.h"

#include <glob.h>
#include <stdio.h>

#include "kube/yaml.h"
#include "tests/scenarios/steps.h"
#include "tests/unit/unit.h"

#define CASES "tests/scenarios/cases/"

static void set_options(struct world *world, json_t *options)
{
    struct engine_config *config = &world->daemon.config;
    play_allow_keys(world, options,
                    (const char *const[]){"half-life", "min-run-time", "widen-after", "defragment",
                                          "pass-effort", NULL});
    if (field(options, "half-life"))
        config->half_life = play_duration(world, field(options, "half-life"));
    if (field(options, "min-run-time"))
        config->min_run_time = play_duration(world, field(options, "min-run-time"));
    if (field(options, "widen-after"))
        config->widen_after = play_duration(world, field(options, "widen-after"));
    config->pass_effort =
        (uint64_t)field_integer(options, "pass-effort", (int64_t)config->pass_effort);
    config->defragment = field_true(options, "defragment");
    muster_start(world);
}

struct world *scenario_create_world(json_t *scenario)
{
    struct engine_config config = engine_default_config();
    struct world *world = world_create(&config);
    play_allow_keys(
        world, scenario,
        (const char *const[]){"name", "steps", "handoff", "options", "crash-sweep", NULL});
    if (field(scenario, "options"))
        set_options(world, field(scenario, "options"));
    if (field(scenario, "handoff")) {
        static const char *const modes[] = {[HANDOFF_NOMINATE] = "nominate",
                                            [HANDOFF_PIN] = "pin",
                                            [HANDOFF_DIRECT] = "direct",
                                            [HANDOFF_UNGUARDED] = "unguarded"};
        world->daemon.config.handoff = (enum handoff_mode)play_choose(
            world, field_text(scenario, "handoff"), modes, COUNT_OF(modes));
        muster_start(world);
    }
    return world;
}

void scenario_play(struct world *world, json_t *scenario)
{
    struct play play = {.world = world};
    if (json_array_size(field(scenario, "steps")) == 0)
        world_fail(world, "a scenario needs a list of steps");
    EACH_ITEM (step, field(scenario, "steps")) {
        play_step(&play, step);
        world_settle(world);
    }
}

/* Each document is a scenario, whose name gains the file's. */
static bool add_scenarios(const char *path, json_t *documents, json_t *scenarios,
                          struct error *error)
{
    const char *topic = strrchr(path, '/') + 1;
    EACH_ITEM (scenario, documents) {
        const char *name = field_text(scenario, "name");
        if (!name)
            return FAIL(error, "%s: a scenario has no name", path);
        set_at(scenario, "name", json_sprintf("%.*s: %s", (int)strcspn(topic, "."), topic, name));
        json_array_append(scenarios, scenario);
    }
    return documents != NULL;
}

static bool load_file(const char *path, json_t *scenarios, struct error *error)
{
    json_auto_t *documents = yaml_read_file(path, error);
    return add_scenarios(path, documents, scenarios, error);
}

/* Every YAML block of the page is a scenario. The prose is blanked, so that lines keep their
 * numbers. */
static bool load_examples(const char *path, json_t *scenarios, struct error *error)
{
    FILE *page = fopen(path, "r");
    if (!page)
        return FAIL(error, "%s cannot be read", path);
    struct text yaml = {0};
    bool in_block = false;
    for (char line[256]; fgets(line, sizeof line, page);) {
        bool opens = text_equal(line, "```yaml\n");
        in_block &= !text_starts_with(line, "```");
        text_add(&yaml, opens ? "---\n" : in_block ? line : "\n");
        in_block |= opens;
    }
    (void)fclose(page);
    json_auto_t *documents = yaml_read_text(text_string(&yaml), yaml.length, error);
    text_free(&yaml);
    if (documents && json_array_size(documents) == 0)
        return FAIL(error, "%s has no examples", path);
    return add_scenarios(path, documents, scenarios, error);
}

static bool load_all(json_t *scenarios, struct error *error)
{
    glob_t files;
    if (glob(CASES "*.yaml", 0, NULL, &files) != 0)
        return FAIL(error, "there are no files in " CASES "; run this from the top of the tree");
    bool loaded = true;
    for (size_t i = 0; loaded && i < files.gl_pathc; i++)
        loaded = load_file(files.gl_pathv[i], scenarios, error);
    globfree(&files);
    return loaded && load_examples("docs/scheduling.md", scenarios, error) &&
           load_examples("docs/sweeps.md", scenarios, error);
}

int scenarios_run(void (*test)(void **state), const char *filter, const char *flag)
{
    json_auto_t *scenarios = json_array();
    struct error error;
    if (!load_all(scenarios, &error)) {
        fprintf(stderr, "%s\n", error.text);
        return EXIT_FAILURE;
    }
    ARRAY(struct CMUnitTest) tests = {0};
    EACH_ITEM (scenario, scenarios) {
        const char *name = field_text(scenario, "name");
        if ((!filter || strstr(name, filter)) && (!flag || field(scenario, flag)))
            ARRAY_PUSH(&tests, {.name = name, .test_func = test, .initial_state = scenario});
    }
    if (tests.count == 0) {
        fputs("no scenario matches\n", stderr);
        return EXIT_FAILURE;
    }
    /* The usual macro takes only an array whose size is known when compiling. */
    int failures = _cmocka_run_group_tests("scenarios", tests.items, tests.count, NULL, NULL);
    ARRAY_FREE(&tests);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
