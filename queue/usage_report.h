/* What a namespace has used, and what it holds: with both, a reader can carry the count forward. */
#ifndef MUSTER_QUEUE_USAGE_REPORT_H
#define MUSTER_QUEUE_USAGE_REPORT_H

#include "quota/usage.h"

/* Zeroed is empty. Every string is safe to show. */
struct usage_report {
    struct usage usage;
    struct holdings held; /* since usage.as_of */
};

struct engine;

/* The namespaces whose holdings have changed since the last call. The caller frees the list. */
struct strings engine_take_usage_news(struct engine *engine);

/* Up to `now`, with an earlier report, which may be empty, merged in. */
struct usage_report engine_usage_report(const struct engine *engine, const char *ns, instant_t now,
                                        const struct usage_report *earlier);

/*
 * Stops counting, since another replica does: nothing is charged from the last step until `until`.
 * The first step after it charges what runs then for the time since.
 */
void engine_stop_meters(struct engine *engine, instant_t until);

/* With the meters stopped: takes over what was published, and charges what it held up to `until`.
 */
void engine_inherit_usage(struct engine *engine, const char *ns,
                          const struct usage_report *published, instant_t until);

void usage_report_free(struct usage_report *report);

#endif
