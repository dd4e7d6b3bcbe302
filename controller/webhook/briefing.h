/* What the daemon's loop hands to the webhook's thread, so that it can apply rules and presets. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_BRIEFING_H
#define MUSTER_CONTROLLER_WEBHOOK_BRIEFING_H

#include <jansson.h>

#include "queue/rules/rulebook.h"

struct mirror;

struct briefing {
    struct rulebook *rules;
    json_t *companions; /* for companions_adopt; NULL while no rule or preset needs them */
    bool is_complete;   /* all that it comes from has been listed at least once */
};

/* What the latest one was made from. Zeroed before the first. */
struct briefed {
    bool any;
    bool is_complete;
    uint64_t rules_epoch;
    uint64_t companions_epoch;
};

/* NULL if the latest one still holds. The mirror may be NULL. */
struct briefing *briefing_if_news(struct briefed *briefed, const struct engine *engine,
                                  const struct mirror *mirror);
void briefing_destroy(struct briefing *briefing); /* accepts NULL */

#endif
