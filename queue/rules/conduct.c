#include "queue/rules/conduct.h"

#include "queue/rules/breach.h"
#include "queue/rules/rulebook.h"

void conduct_refresh(const struct engine *engine, struct gang *gang)
{
    struct charter charter = engine_charter(engine, gang->workload.ns);
    free(gang->breach);
    gang->breach = charter.cluster_problem
                       ? xasprintf("nothing starts until an administrator mends the cluster's "
                                   "QueueConfig, whose policy cannot be read: %s",
                                   charter.cluster_problem)
                       : breach_find(&charter, &gang->workload, NULL);
    /* Once it is resumed, it may have passed others on the strength of this. */
    if (!gang->attempt.resumed)
        gang->runtime = charter_runtime(&charter, gang->workload.options.runtime);
}
