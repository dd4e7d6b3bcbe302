/* What the webhook's code and deploy/ must agree on. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_NAMES_H
#define MUSTER_CONTROLLER_WEBHOOK_NAMES_H

#include "kube/names.h"

#define WEBHOOK_CONFIGURATION "muster"
#define WEBHOOK_SERVICE "muster"
#define WEBHOOK_SECRET "muster-webhook"

#define MUSTER_USER "system:serviceaccount:" MUSTER_NAMESPACE ":" MUSTER_SERVICE_ACCOUNT

/* The label of the Event that tests the webhook, and the annotation that the webhook gives it. */
#define WEBHOOK_PROBE MUSTER_PREFIX "probe"

#endif
