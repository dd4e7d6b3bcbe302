#include "tests/cluster/differential/witness.h"

#include "kube/feed.h"
#include "kube/json.h"
#include "kube/kinds/job.h"
#include "kube/scheduler_config.h"
#include "queue/cluster_events.h"
#include "tests/unit/unit.h"

void witness_free(struct witness *witness)
{
    node_verdicts_free(&witness->verdicts);
    engine_destroy(witness->engine);
    witness->engine = NULL;
}

void witness_reset(struct witness *witness, const char *scheduler_config)
{
    witness_free(witness);
    struct engine_config config = engine_default_config();
    witness->engine = engine_create(&config);
    struct scheduler_config scheduler;
    struct error error;
    if (!scheduler_config_read(scheduler_config, &scheduler, &error))
        fail_now("%s", error.text);
    ARRAY_EACH (profile, &scheduler.profiles)
        profile->disabled |= witness->blind_spot.plugin;
    engine_set_scheduler_config(witness->engine, &scheduler);
}

void witness_tell(struct witness *witness, const json_t *objects)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        if (witness->blind_spot.nominations && field(object, "spec.schedulingGates"))
            continue;
        struct error error;
        if (!feed_put(feed_for_kind(field_text(object, "kind")), witness->engine, object, &error))
            fail_now("%s: %s", field_text(object, "metadata.name"), error.text);
    }
}

/* A NULL node is any. */
static bool says_fits(const struct witness *witness, const char *node)
{
    ARRAY_EACH (verdict, &witness->verdicts) {
        if (!verdict->causes.count && (!node || text_equal(verdict->node, node)))
            return true;
    }
    return false;
}

void witness_ask(struct witness *witness, const json_t *job)
{
    struct workload workload = workload_decode(&job_kind, job);
    if (workload.problem)
        fail_now("%s", workload.problem);
    node_verdicts_free(&witness->verdicts);
    witness->verdicts = what_if_on_each_node(witness->engine, &workload, 0);

    workload = workload_decode(&job_kind, job);
    struct fit_answer answer = what_if_alone(witness->engine, &workload);
    if (answer.starts ? !says_fits(witness, answer.nodes.items[0].node) : says_fits(witness, NULL))
        fail_now("the search and the filters differ on %s", field_text(job, "metadata.name"));
    fit_answer_free(&answer);
}

bool witness_agrees(const struct witness *witness, const char *nominated, const char *landed)
{
    if (!landed)
        return !says_fits(witness, NULL);
    if (nominated && says_fits(witness, nominated))
        return text_equal(landed, nominated);
    return says_fits(witness, landed);
}
