/* A story is played undisturbed, and then again with a crash at each step and write in turn. */
#ifndef MUSTER_TESTS_SCENARIOS_YARD_STORIES_H
#define MUSTER_TESTS_SCENARIOS_YARD_STORIES_H

#include "tests/scenarios/yard/yard.h"
#include "tests/unit/unit.h"

enum crashes {
    CRASHES_NONE,
    CRASHES_WITH_DATABASE,
    CRASHES_ALSO_WITHOUT_DATABASE,
};

struct story {
    const char *name;
    void (*play)(struct yard *yard);
    int nodes; /* of 4 GPUs each */
    enum crashes crashes;
    enum handoff_mode handoff;
};

#define STORY(function, ...)                                                                       \
    {                                                                                              \
#function, function, .nodes = __VA_ARGS__                                                  \
    }

/* The body of main. Every run of a story must evict as many pods as the undisturbed one. */
int stories_run(const struct story *stories, size_t count);

/* A suspendable workload of one role, called "w". */
struct yard_object *story_job(struct yard *yard, const char *name, uint32_t pods, uint32_t gpus,
                              bool is_urgent);

/* Settles, then checks how many active pods have names that start so, and how many are bound. */
void story_expect_pods(struct yard *yard, const char *prefix, uint32_t pods, uint32_t bound);

#endif
