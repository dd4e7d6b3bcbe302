/* A CronJob is not queued itself: each of its Jobs is. Any thread. */
#ifndef MUSTER_KUBE_KINDS_CRONJOB_H
#define MUSTER_KUBE_KINDS_CRONJOB_H

#include <jansson.h>
#include <stdbool.h>

/* Not another group's kind of that name. A draft may leave out its apiVersion. */
bool object_is_cronjob(const json_t *object);

/*
 * The Job that it would create, under its own name. The muster.dev/ annotations of the CronJob
 * count unless its jobTemplate has the same key. The caller releases it.
 */
json_t *cronjob_next_job(const json_t *cronjob);

#endif
