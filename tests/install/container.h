/* What a kubelet and a container runtime do for a pod of one container, with bubblewrap. */
#ifndef MUSTER_TESTS_INSTALL_CONTAINER_H
#define MUSTER_TESTS_INSTALL_CONTAINER_H

#include "tests/cluster/shell.h"

/* Every pod's address. */
#define POD_IP "192.0.2.10"

/*
 * Runs this program again in a network of its own, where there is only the loopback device, which
 * also has POD_IP. So a pod may listen on all addresses and on fixed ports. Call it first in main.
 * True in the new program, where HELM_BIN_DIR is set; false if the system forbids user namespaces.
 */
bool enter_private_network(const char *program);

struct container {
    const json_t *pod;
    const json_t *settings; /* the image's `config` */
    const char *folder;     /* with the unpacked image in root/, and a folder for each volume */
};

/* Unpacks the archive, whose image must have the name that the pod asks for. */
struct container container_create(const json_t *pod, const char *archive);

/* With the pod's user, environment, mounts and ServiceAccount. NULL means the pod's command. */
struct shell container_start(const struct container *container, const char *const *command);

/* Whether the container's "livenessProbe" or "readinessProbe" succeeds now. */
bool container_passes(const struct container *container, const char *probe);

#endif
