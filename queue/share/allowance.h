/* What a JobQueue lets its namespace start: pausing, the number running, budgets and limits. */
#ifndef MUSTER_QUEUE_SHARE_ALLOWANCE_H
#define MUSTER_QUEUE_SHARE_ALLOWANCE_H

#include "queue/line.h"
#include "queue/share/tally.h"

struct refusal {
    enum reason reason; /* REASON_NONE if there is none */
    char *detail;
};

/* Whether `gangs` more may run at all. */
struct refusal allowance_for_gangs(const struct line *line, uint32_t gangs);

/* A budget that is spent, for something in `asked`, and whose rule is this action. */
struct refusal allowance_by_budget(struct engine *engine, struct account *account,
                                   const struct tally *asked, enum budget_action action);

struct refusal allowance_by_limit(const struct account *account, const struct tally *held,
                                  const struct tally *asked, enum view view);

#endif
