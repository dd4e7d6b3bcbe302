/* Named checks: those that an administrator defines, and what their controllers have answered. */
#ifndef MUSTER_QUEUE_OBJECTS_CHECKS_H
#define MUSTER_QUEUE_OBJECTS_CHECKS_H

#include "base/instant.h"
#include "queue/objects/labels.h"

#define EVERY_NAMESPACE "*"

struct check_rule {
    char *name;
    duration_t timeout; /* from the gang's submission */
    bool proceeds_on_timeout;
    /* It applies unasked to the gangs that match each of these two that is not empty. */
    struct strings namespaces;
    struct strings resources;
};

struct check_rules {
    ARRAY_FIELDS(struct check_rule);
};

/* NULL if there is none. */
const struct check_rule *check_rule_named(const struct check_rules *rules, const char *name);
void check_rules_free(struct check_rules *rules);

/* From the best to the worst. */
enum check_state {
    CHECK_UNANSWERED,
    CHECK_READY,
    CHECK_PENDING,
    CHECK_UNREADABLE,
    CHECK_REJECTED,
};

/* An answer is "Ready", "Pending" or "Rejected", perhaps with ": " and a message. NULL is none. */
enum check_state check_answer_state(const char *answer);

/* Borrowed; "" if it has none. */
const char *check_answer_message(const char *answer);

/* Both hold answers by the check's name. Where both have one, the worse stays. */
void check_answers_add(struct labels *answers, const struct labels *more);

#endif
