/* What the webhook decides. No I/O and no clock, so any thread may call it. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_REVIEW_H
#define MUSTER_CONTROLLER_WEBHOOK_REVIEW_H

#include "kube/peers/peers.h"
#include "queue/rules/rulebook.h"

/* The namespaces that may have no more waiting gangs. A zeroed one names none. */
struct full_lines {
    struct strings namespaces;
    uint32_t limit;
};

struct review_terms {
    instant_t now;   /* a workload that joins the queue is stamped as submitted then */
    bool queues_all; /* the request came through the entry for queue-all namespaces */
    struct peers peers;
    struct full_lines full;       /* borrowed */
    const struct rulebook *rules; /* may be NULL */
    bool may_lack_rules;          /* the daemon has not yet read all that they come from */
};

/* The AdmissionReview that answers this one, or NULL if it holds no request. */
json_t *review_answer(const json_t *review, const struct review_terms *terms);

#endif
