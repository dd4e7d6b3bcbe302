/* The API server's side of an admission review. */
#ifndef MUSTER_TESTS_UNIT_ADMISSION_H
#define MUSTER_TESTS_UNIT_ADMISSION_H

#include "controller/webhook/review.h"

/* The answer to a creation, whose UID is "u1", or with `old` to an update. */
json_t *ask_webhook(const struct review_terms *terms, const char *user, json_t *object,
                    json_t *old);

/* The answer's JSON patch, which may be empty. */
json_t *patch_of(const json_t *answer);

void apply_answer(json_t *object, const json_t *answer);

/* What the API server would store. A refusal fails the test. */
json_t *once_stored(const struct review_terms *terms, json_t *object, json_t *old);

#endif
