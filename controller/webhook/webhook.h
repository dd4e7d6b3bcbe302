/*
 * The mutating webhook as the daemon sees it: a TLS server on a thread of its own, and on the
 * daemon's loop the upkeep of its certificate and of the cluster's webhook configuration.
 * Call all of these from the loop's thread.
 */
#ifndef MUSTER_CONTROLLER_WEBHOOK_WEBHOOK_H
#define MUSTER_CONTROLLER_WEBHOOK_WEBHOOK_H

#include "controller/webhook/review.h"
#include "kube/client.h"

struct mirror;
struct webhook;

struct webhook_options {
    const char *address; /* HOST:PORT to listen on */
    const char *url;     /* where the API server is to call; NULL means through the Service */
    struct peers peers;
};

/* Fails on a bad address or URL, or a port that is taken. The process must ignore SIGPIPE. */
struct webhook *webhook_start(struct event_base *loop, struct kube_client *client,
                              const struct webhook_options *options, struct error *error);

/*
 * Call it whenever kinds have been configured. Until the first call nothing is served, since a
 * workload of a kind that is not known yet would pass unqueued.
 */
void webhook_follow_kinds(struct webhook *webhook);

/*
 * Call it whenever the engine may have been told something. The mirror may still be NULL. While the
 * first lists of rules and presets are on their way, nothing is served, for a few seconds at most:
 * what a workload misses at its creation cannot be added later.
 */
void webhook_follow_rules(struct webhook *webhook, const struct engine *engine,
                          const struct mirror *mirror);

/* Before a stop: it still answers, but has the API server connect anew, to another replica. */
void webhook_drain(struct webhook *webhook);

/* Only the leader writes the entries, so that replicas with different flags do not take turns. */
void webhook_set_leading(struct webhook *webhook, bool leads);

/* New workloads are refused there, until the next call. */
void webhook_set_full_lines(struct webhook *webhook, const struct full_lines *full);

/* Call it before the client is destroyed. Accepts NULL. */
void webhook_stop(struct webhook *webhook);

/* It has a certificate, and answers over TLS. */
bool webhook_is_serving(const struct webhook *webhook);

/* When the certificate that this replica serves expires; 0 while it serves none. */
instant_t webhook_certificate_expiry(const struct webhook *webhook);

/* The API server has called it under the present configuration. If not, says why. */
bool webhook_is_reachable(const struct webhook *webhook, struct error *why_not);

#endif
