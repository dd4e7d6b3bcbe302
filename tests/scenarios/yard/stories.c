#include "tests/scenarios/yard/stories.h"

struct yard_object *story_job(struct yard *yard, const char *name, uint32_t pods, uint32_t gpus,
                              bool is_urgent)
{
    return yard_submit(
        yard,
        (struct yard_order){.name = name, .roles = {{"w", pods, gpus}}, .is_urgent = is_urgent});
}

void story_expect_pods(struct yard *yard, const char *prefix, uint32_t pods, uint32_t bound)
{
    yard_settle(yard);
    struct yard_count count = yard_count(yard, prefix);
    if (count.pods != pods || count.bound != bound)
        yard_fail(yard, "%s should have %u pods with %u bound, but has %u with %u", prefix, pods,
                  bound, count.pods, count.bound);
}

/* False if the story has fewer crash points than that. */
static bool play(const struct story *story, int point, bool loses_database, uint32_t *evictions)
{
    struct yard *yard = yard_create(story->nodes, 4, story->handoff);
    yard->crash_countdown = point;
    yard->crash_loses_database = loses_database;
    story->play(yard);
    if (point && yard->evictions != *evictions)
        yard_fail(yard, "the crash led to %u evictions in place of %u", yard->evictions,
                  *evictions);
    *evictions = yard->evictions;
    bool crashed = yard->crash_countdown == 0;
    yard_destroy(yard);
    return crashed;
}

static void sweep(void **state)
{
    const struct story *story = *state;
    uint32_t evictions;
    play(story, 0, false, &evictions);
    for (int point = 1; story->crashes && play(story, point, false, &evictions); point++) {
        if (story->crashes == CRASHES_ALSO_WITHOUT_DATABASE)
            play(story, point, true, &evictions);
    }
}

int stories_run(const struct story *stories, size_t count)
{
    struct CMUnitTest *tests = xcalloc(count, sizeof *tests);
    struct story *copies = xcalloc(count, sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        copies[i] = stories[i];
        tests[i] = (struct CMUnitTest){
            .name = stories[i].name, .test_func = sweep, .initial_state = &copies[i]};
    }
    if (getenv("TEST_FILTER"))
        cmocka_set_test_filter(getenv("TEST_FILTER"));
    int failures = _cmocka_run_group_tests("stories", tests, count, NULL, NULL);
    free(copies);
    free(tests);
    return failures;
}
