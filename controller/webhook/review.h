/* What the webhook decides. No I/O and no clock, so any thread may call it. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_REVIEW_H
#define MUSTER_CONTROLLER_WEBHOOK_REVIEW_H

#include <jansson.h>

#include "base/instant.h"

/*
 * The AdmissionReview that answers this one, or NULL if it holds no request. A workload that joins
 * the queue is stamped as submitted `now`.
 */
json_t *review_answer(const json_t *review, instant_t now);

#endif
