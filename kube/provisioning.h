/* The Cluster Autoscaler's ProvisioningRequest, in both directions. */
#ifndef MUSTER_KUBE_PROVISIONING_H
#define MUSTER_KUBE_PROVISIONING_H

#include "kube/watch.h"
#include "kube/write_request.h"
#include "queue/engine.h"

#define PROVISIONING_API_VERSION "autoscaling.x-k8s.io/v1"

/* For the feed. Requests that are not ours are ignored. */
bool provisioning_put(struct engine *engine, const json_t *object, struct error *error);
void provisioning_remove(struct engine *engine, const struct kube_identity *identity);

/*
 * A write with an order takes several requests, one after another. The templates are created first
 * and deleted last, since the autoscaler fails a request whose template is missing.
 */
size_t provisioning_steps(const struct write *write);
struct write_request provisioning_request_for(const struct write *write, size_t step);
/* WRITE_DONE also if it was done already. Sets the message where the server's would not help. */
enum write_result provisioning_result_of(const struct write *write,
                                         const struct kube_response *response,
                                         const char **message);

/* For WRITE_UNGATE: adds the annotations by which the autoscaler knows whose nodes the pod uses. */
void provisioning_mark_consumer(json_t *annotations, const struct write *write);

#endif
