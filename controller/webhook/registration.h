/* The cluster objects through which the API server finds and trusts the webhook, as JSON. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_REGISTRATION_H
#define MUSTER_CONTROLLER_WEBHOOK_REGISTRATION_H

#include <jansson.h>

#include "controller/webhook/certificate.h"
#include "kube/peers/peers.h"

/* Adds the Service's names, and the host of `url` if given. Fails on a URL that cannot be used. */
bool registration_hosts(const char *url, struct strings *hosts, struct error *error);

/* What is missing or unreadable, the Secret included, is left NULL. */
struct certificate registration_read_secret(const json_t *secret);

/* The whole Secret; or, if there is an `existing` one, a merge patch on condition of its version.
 */
json_t *registration_secret(const struct certificate *certificate, const json_t *existing);

/* Fails if the webhook configuration is NULL or lacks one of its entries. */
bool registration_is_installed(const json_t *configuration, struct error *error);

/*
 * The merge patch that leaves the entries that are due, each of which trusts `authorities` and
 * calls `url`, or the Service if that is NULL. NULL if that is so already.
 */
json_t *registration_repair(const json_t *configuration, const char *authorities, const char *url,
                            const struct peers *peers);

/* The Event whose dry run tests the webhook, and whether the webhook saw the one that came back. */
json_t *registration_probe(void);
bool registration_probe_was_answered(const json_t *event);

#endif
