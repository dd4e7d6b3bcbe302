/* What the webhook's code and deploy/ must agree on. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_NAMES_H
#define MUSTER_CONTROLLER_WEBHOOK_NAMES_H

#include "kube/names.h"

#define WEBHOOK_CONFIGURATION "muster"
#define WEBHOOK_SERVICE "muster"
#define WEBHOOK_SECRET "muster-webhook"

#define ENTRY_CREATE "create.muster.dev"
#define ENTRY_QUEUE_ALL "queue-all.muster.dev"
#define ENTRY_UPDATE "update.muster.dev"
#define ENTRY_PROBE "probe.muster.dev"

/* A review does not show its namespace's labels, so that entry calls a path of its own. */
#define QUEUE_ALL_PATH "/queue-all"

/* The label of the Event that tests the webhook, and the annotation that the webhook gives it. */
#define WEBHOOK_PROBE MUSTER_PREFIX "probe"

#endif
