/* Asking the adapters about objects, and putting their answers in a line that a table can hold. */
#ifndef MUSTER_TESTS_UNIT_KIND_PROBE_H
#define MUSTER_TESTS_UNIT_KIND_PROBE_H

#include "kube/kinds/kind.h"

/* For json_literal: a pod template that asks for one GPU. */
#define GPU_TEMPLATE "{'spec':{'containers':[{'resources':{'limits':{'nvidia.com/gpu':1}}}]}}"

/* Fails the test if the object is of no registered kind. */
const struct workload_kind *adapter_for(const json_t *object);

/* Stamps, marks and gates it as the webhook does, with the id "ID". Returns the object. */
json_t *enqueued(json_t *object);

/*
 * Takes the object. `expected` is its problem, or its roles, as in "a:1, b:4 later spare=2".
 * A replicated one starts with "3 x ".
 */
void assert_roles(const char *name, json_t *object, const char *expected);

/* Takes the pod. `expected` is "OWNER ROLE RANK", with "-" for NULL, and then any " in PART/PARTS".
 */
void assert_claimed(const char *name, json_t *pod, const char *expected);

#endif
