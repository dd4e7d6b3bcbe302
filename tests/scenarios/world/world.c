#include "tests/scenarios/world/world.h"

#include <stdio.h>

#include "tests/scenarios/world/actors.h"
#include "tests/scenarios/world/invariants.h"
#include "tests/unit/unit.h"

#define START_OF_TIME (INT64_C(1767225600) * SECOND)
#define MAX_ROUNDS_AT_ONE_INSTANT 2000

struct world *world_create(const struct engine_config *config)
{
    struct world *world = NEW(struct world);
    world->now = START_OF_TIME;
    world->objects = objects_create();
    world->watches.seen = objects_create();
    world->daemon.config = *config;
    muster_start(world);
    return world;
}

void world_destroy(struct world *world)
{
    if (getenv("MUSTER_TRACE"))
        fputs(text_string(&world->trace), stderr);
    muster_free(world);
    objects_free(&world->objects);
    objects_free(&world->watches.seen);
    ARRAY_EACH (notes, &world->notes) {
        text_free(&(*notes)->writes);
        json_decref((*notes)->booked_pod);
        free(*notes);
    }
    ARRAY_FREE(&world->notes);
    json_decref(world->sidecar);
    json_decref(world->foreign_gate);
    text_free(&world->admitted);
    text_free(&world->trace);
    free(world->title);
    free(world);
}

bool world_round(struct world *world)
{
    static void (*const actors[ACTOR_COUNT])(struct world *) = {
        [ACTOR_JOBS] = act_as_job_controller,     [ACTOR_JOB_STATUS] = act_as_job_status_writer,
        [ACTOR_QUOTAS] = act_as_quota_controller, [ACTOR_SCHEDULER] = act_as_scheduler,
        [ACTOR_KUBELET] = act_as_kubelet,
    };
    world->busy = false;
    world->next_wake = INSTANT_NEVER;
    muster_turn(world);
    for (size_t actor = 0; actor < ACTOR_COUNT; actor++) {
        if (!world->paused[actor])
            actors[actor](world);
    }
    return world->busy;
}

void world_settle(struct world *world)
{
    for (int rounds = 0; world_round(world); rounds++) {
        if (rounds == MAX_ROUNDS_AT_ONE_INSTANT)
            world_fail(world, "the cluster never comes to rest");
    }
    if (muster_is_up_to_date(world))
        check_at_rest(world);
}

void world_wait(struct world *world, duration_t duration)
{
    instant_t end = world->now + duration;
    world_settle(world);
    while (world->now < end) {
        world->now = MIN_OF(world->next_wake, end);
        world_settle(world);
    }
}

bool world_reached(struct world *world, instant_t instant)
{
    if (instant > world->now)
        world->next_wake = MIN_OF(world->next_wake, instant);
    return instant <= world->now;
}

struct notes *world_notes(struct world *world, const char *uid)
{
    size_t number = strtoul(uid + strlen("uid-"), NULL, 10);
    while (world->notes.count <= number)
        ARRAY_PUSH(&world->notes, NEW(struct notes));
    return world->notes.items[number];
}

void world_trace(struct world *world, const char *format, ...)
{
    text_printf(&world->trace, "%9.3f  ", (double)(world->now - START_OF_TIME) / SECOND);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&world->trace, format, arguments);
    va_end(arguments);
    text_add(&world->trace, "\n");
}

void world_fail(struct world *world, const char *format, ...)
{
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    fputs(text_string(&world->trace), stderr);
    fail_now("%s%s", world->title ? world->title : "", text_string(&message));
}
