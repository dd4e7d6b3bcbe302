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

/* Adds the name of each Service that the entries call. The configuration may be NULL. */
void registration_add_services(const json_t *configuration, struct strings *hosts);

/* Every entry trusts the CA that signed it. */
bool registration_trusts(const json_t *configuration, const struct certificate *certificate);

/*
 * The CAs that the entries should trust; the caller frees them. Other replicas may still serve an
 * earlier certificate, so none that is trusted now is left out until the Secret has `settled`.
 */
char *registration_bundle(const json_t *configuration, const struct certificate *stored,
                          const struct certificate *served, bool settled);

struct registration_terms {
    const char *bundle;
    bool bundle_only; /* the rest is left to the leader, whose flags may differ */
    const char *url;  /* NULL means the Service that an entry names, or else the one in deploy/ */
    struct peers peers;
};

/* The merge patch that leaves the entries that are due. NULL if that is so already. */
json_t *registration_repair(const json_t *configuration, const struct registration_terms *terms);

/* The Event whose dry run tests the webhook, and whether the webhook saw the one that came back. */
json_t *registration_probe(void);
bool registration_probe_was_answered(const json_t *event);

#endif
