/* A CronJob is not queued itself: each of its Jobs is. Any thread. */
#ifndef MUSTER_KUBE_KINDS_CRONJOB_H
#define MUSTER_KUBE_KINDS_CRONJOB_H

#include <jansson.h>

/*
 * The Job that it would create, under its own name. The muster.dev/ annotations of the CronJob
 * count unless its jobTemplate has the same key. The caller releases it.
 */
json_t *cronjob_next_job(const json_t *cronjob);

#endif
