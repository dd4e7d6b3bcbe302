#include "queue/rules/conduct.h"

#include "queue/rules/breach.h"
#include "queue/rules/rulebook.h"

static char *find_breach(const struct charter *charter, const struct workload *workload)
{
    /* That is a fault already, and what could be read of it might mislead. */
    if (workload->problem)
        return NULL;
    if (charter->cluster_problem)
        return xasprintf("nothing starts until an administrator mends the cluster's QueueConfig, "
                         "whose policy cannot be read: %s",
                         charter->cluster_problem);
    return breach_find(charter, workload, NULL);
}

void conduct_refresh(const struct engine *engine, struct gang *gang)
{
    struct charter charter = engine_charter(engine, gang->workload.ns);
    free(gang->breach);
    gang->breach = find_breach(&charter, &gang->workload);
    /* Once it is resumed, it may have passed others on the strength of this. */
    if (!gang->attempt.resumed)
        gang->runtime = charter_runtime(&charter, gang->workload.options.runtime);
}
