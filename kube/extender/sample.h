/* The Pod that an extender is asked about. It exists nowhere. */
#ifndef MUSTER_KUBE_EXTENDER_SAMPLE_H
#define MUSTER_KUBE_EXTENDER_SAMPLE_H

#include <jansson.h>

#include "queue/opinions/exchange.h"

json_t *sample_pod_encode(const struct sample_pod *pod);

#endif
