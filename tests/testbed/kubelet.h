/*
 * A stand-in for the kubelets of all nodes. It runs nothing: it marks bound pods Running, ends them
 * and completes their deletion. These annotations on a pod steer it, and may change at any time.
 */
#ifndef MUSTER_TESTS_TESTBED_KUBELET_H
#define MUSTER_TESTS_TESTBED_KUBELET_H

#include <jansson.h>

/* A duration, or "never". Until then the pod is Pending with ImagePullBackOff. Default 0s. */
#define KUBELET_START_AFTER "testbed/start-after"
/* A duration. Default "never", so that a test finishes it; N seconds for the command [sleep, N]. */
#define KUBELET_RUN_FOR "testbed/run-for"
/* What it exits with after that; any but the default "0" fails the pod. */
#define KUBELET_EXIT_CODE "testbed/exit-code"
/* A duration, or "never": how long it stays after it is deleted. Default 0s. */
#define KUBELET_STOP_AFTER "testbed/stop-after"

/* The body of a process of its own. It ends only on an error, which it logs. */
_Noreturn void kubelet_run(const char *kubeconfig);

/* The strategic patch of a pod's status that says that its containers have exited. */
json_t *kubelet_exit_patch(const json_t *pod, int exit_code);

#endif
