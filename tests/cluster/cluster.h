/*
 * All that a cluster test needs. One test bed serves a whole program. Each test starts with no
 * nodes and no work, in a new namespace in which ALICE is the tenant.
 *
 * A helper that cannot do its job fails the test. What a helper returns lasts until the test ends,
 * and is never freed by it. A name is "NAME", in the test's namespace, or "NAMESPACE/NAME".
 */
#ifndef MUSTER_TESTS_CLUSTER_CLUSTER_H
#define MUSTER_TESTS_CLUSTER_CLUSTER_H

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/cluster/commands.h"
#include "tests/cluster/fixture.h"
#include "tests/cluster/objects.h"
#include "tests/cluster/waiting.h"
#include "tests/testbed/kubelet.h"

#endif
