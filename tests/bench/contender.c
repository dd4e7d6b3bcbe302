#include "tests/bench/contender.h"

#include "tests/bench/trial.h"

const struct contender no_queue_contender = {.name = "no queue"};

/* The test bed has installed and started it. */
static void adopt_muster(struct trial *trial)
{
    trial->controller = testbed_process(trial->bed, MUSTERD);
}

static void enrol_with_muster(json_t *job)
{
    manifest_merge(job, "{metadata: {annotations: {muster.dev/queued: 'true'}}}");
}

static void kill_muster(struct trial *trial)
{
    testbed_kill(trial->bed, MUSTERD);
}

static void launch_muster(struct trial *trial)
{
    testbed_launch_muster(trial->bed, trial->contender->muster_flags);
}

const struct contender muster_contender = {"Muster",    adopt_muster,  enrol_with_muster,
                                           kill_muster, launch_muster, WORDS("--handoff=nominate")};

const struct contender direct_muster_contender = {"Muster, direct",  adopt_muster,
                                                  enrol_with_muster, kill_muster,
                                                  launch_muster,     WORDS("--handoff=direct")};
