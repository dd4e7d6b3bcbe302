/* Where a charter comes from: the engine itself, or a copy that another thread can take over. */
#ifndef MUSTER_QUEUE_RULES_RULEBOOK_H
#define MUSTER_QUEUE_RULES_RULEBOOK_H

#include "queue/rules/charter.h"

struct engine;
struct rulebook;

/* Valid until the engine is next told something. */
struct charter engine_charter(const struct engine *engine, const char *ns);

/* It moves whenever an earlier rulebook may have become outdated. */
uint64_t engine_rules_epoch(const struct engine *engine);

/* Every namespace's charter as it is now. It shares nothing with the engine, and never changes. */
struct rulebook *engine_rulebook(const struct engine *engine);
void rulebook_destroy(struct rulebook *book); /* accepts NULL */

/* Whether it has neither a rule nor a preset, for any namespace. */
bool rulebook_is_empty(const struct rulebook *book);

/* Valid as long as the book. Either may be NULL. */
struct charter rulebook_charter(const struct rulebook *book, const char *ns);

#endif
