/* What the adapters share in reading roles. */
#ifndef MUSTER_KUBE_KINDS_ROLE_H
#define MUSTER_KUBE_KINDS_ROLE_H

#include "kube/decode/cursor.h"
#include "queue/objects/workload.h"

/* Sets the spec and the labels from a PodTemplateSpec. It complains of one that is missing. */
void role_read_template(const struct cursor *template, struct role_info *role);

/* Makes it stand for this many copies of itself. Too many pods are a complaint about `count`. */
void role_multiply(struct role_info *role, uint32_t copies, const struct cursor *count);

/* The index in a label's or an annotation's value, which may be NULL; -1 if it holds none. */
int32_t rank_parse(const char *text);

#endif
