/* Named checks in a cluster's objects: the QueueConfig's list, and the answers on a workload. */
#ifndef MUSTER_KUBE_CHECKS_H
#define MUSTER_KUBE_CHECKS_H

#include "kube/decode/cursor.h"
#include "queue/objects/checks.h"

/* Not under "muster.dev/", so that answering neither needs the webhook nor queues a workload. */
#define CHECK_ANSWER_PREFIX "checks.muster.dev/"

enum {
    MOST_CHECKS = 32
};

/* From "data, licence". The caller frees the names either way. */
bool check_names_parse(const char *list, struct strings *names, struct error *error);

/* Complains through the cursor. The caller frees the rules either way. */
struct check_rules decode_check_rules(const struct cursor *list);

/* By the check's name. None without the submitted stamp, since only then are they guarded. */
struct labels decode_check_answers(const json_t *object);

#endif
