/* What an administrator has said about a namespace's queue, and what its tenants have protected. */
#ifndef MUSTER_QUEUE_OBJECTS_POLICY_H
#define MUSTER_QUEUE_OBJECTS_POLICY_H

#include "queue/objects/rules.h"
#include "quota/allotment.h"
#include "quota/usage.h"

enum ordering {
    ORDERING_BACKFILL,
    ORDERING_STRICT,
    ORDERING_SHORTEST_FIRST,
};

enum budget_action {
    BUDGET_WAIT,
    BUDGET_BORROW, /* new gangs may start, but none counts as inside the guarantee */
};

struct budget {
    enum period period;
    struct resources hours; /* unit-hours of each resource */
    enum budget_action when_spent;
};

/* A set of nodes and the namespace's terms on it. */
struct pool {
    char *name; /* NULL for the queue as a whole */
    struct labels node_selector;
    struct allotments guarantee;
    struct allotments limit;
    ARRAY(struct budget) budgets;
};

/* A JobQueue's spec. A zeroed one, with `ns`, has every default. */
struct queue_policy {
    char *ns;
    struct pool whole;
    ARRAY(struct pool) pools; /* a node is in the first that selects it */
    double weight;            /* 0 means 1 */
    enum ordering ordering;
    bool has_max_running;
    uint32_t max_running;
    bool paused;
    struct rules rules;
    char *problem; /* why it could not be read whole; nothing of the namespace then starts */
};

/* A PodDisruptionBudget. */
struct disruption_budget {
    char *ns;
    char *name;
    bool selects_nothing;
    struct selector selector;
    uint32_t disruptions_allowed;
};

bool queue_policy_equal(const struct queue_policy *a, const struct queue_policy *b);
void queue_policy_free(struct queue_policy *policy);
void disruption_budget_free(struct disruption_budget *budget);

#endif
