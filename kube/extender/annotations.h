/* What is kept of a pod template's annotations, for the extenders that decide by them. */
#ifndef MUSTER_KUBE_EXTENDER_ANNOTATIONS_H
#define MUSTER_KUBE_EXTENDER_ANNOTATIONS_H

#include <jansson.h>

#include "queue/objects/labels.h"

/* Of a pod or a template: all but Muster's and kubectl's own, as far as they fit in 4 KiB. */
struct labels extender_annotations_of(const json_t *pod);

#endif
