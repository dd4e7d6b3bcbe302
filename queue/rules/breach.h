/* Whether a workload keeps its namespace's rules. The webhook, admission and the CLI all ask here.
 */
#ifndef MUSTER_QUEUE_RULES_BREACH_H
#define MUSTER_QUEUE_RULES_BREACH_H

#include "queue/objects/workload.h"
#include "queue/rules/charter.h"

/*
 * The first breach, as a sentence that names the rule and what to do instead; NULL if there is
 * none. The caller frees it. Any thread.
 *
 * `before` is the workload before an edit, or NULL. What it already did is excused unless the edit
 * makes that worse, so that a new rule leaves older work free to be held, labelled or scaled down.
 */
char *breach_find(const struct charter *charter, const struct workload *workload,
                  const struct workload *before);

#endif
