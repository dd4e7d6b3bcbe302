/* A Job as the webhook leaves it, for tests of what is published and shown. */
#ifndef MUSTER_TESTS_QUEUED_JOB_H
#define MUSTER_TESTS_QUEUED_JOB_H

#include <jansson.h>

#include "base/instant.h"

/* Its UID is "NS.NAME", and each of its pods asks for 8 GPUs. */
json_t *queued_job(const char *ns, const char *name, int members, instant_t submitted);

void queued_job_annotate(json_t *job, const char *key, const char *value);

#endif
