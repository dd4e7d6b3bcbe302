/* Plays the scenarios in cases/, or those whose names contain the argument. */
#include "tests/scenarios/scenario.h"

static void play(void **state)
{
    struct world *world = scenario_create_world(*state);
    scenario_play(world, *state);
    world_destroy(world);
}

int main(int argc, char **argv)
{
    return scenarios_run(play, argc > 1 ? argv[1] : NULL, NULL);
}
