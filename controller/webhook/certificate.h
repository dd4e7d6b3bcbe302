/*
 * The webhook's serving certificate. Each one has a CA of its own, whose key is thrown away once
 * it has signed, so the Secret holds nothing that could sign another.
 */
#ifndef MUSTER_CONTROLLER_WEBHOOK_CERTIFICATE_H
#define MUSTER_CONTROLLER_WEBHOOK_CERTIFICATE_H

#include <openssl/ssl.h>

#include "base/array.h"
#include "base/instant.h"
#include "base/text.h"

#define CERTIFICATE_LIFETIME (365 * DAY)
#define CERTIFICATE_RENEWAL_MARGIN (90 * DAY) /* or a quarter of its life, if that is less */

/* All in PEM. A zeroed one is empty. */
struct certificate {
    char *authorities; /* its CA, and maybe others, such as the one before it */
    char *serving;
    char *key;
};

enum certificate_health {
    CERTIFICATE_GOOD,
    CERTIFICATE_EXPIRING, /* still works */
    CERTIFICATE_UNUSABLE, /* empty, damaged, expired, or not valid for one of the hosts */
};

/*
 * `hosts` are names or IP addresses. The CA of `previous`, if it has one, stays trusted, and its
 * hosts stay covered, since a replica with other flags may need them.
 */
bool certificate_issue(const struct strings *hosts, const struct certificate *previous,
                       instant_t now, struct certificate *issued, struct error *error);

enum certificate_health certificate_check(const struct certificate *certificate,
                                          const struct strings *hosts, instant_t now);

/* Both are 0 if it cannot be read. */
instant_t certificate_expiry(const struct certificate *certificate);
instant_t certificate_renewal_time(const struct certificate *certificate);

/* The one of its authorities that signed it, or "". The caller frees it. */
char *certificate_signer(const struct certificate *certificate);

/* Adds to a bundle each certificate of the PEM text, which may be NULL, that it does not have. */
void bundle_add(struct text *bundle, const char *pem);

/* Makes a TLS context serve it. */
bool certificate_install(const struct certificate *certificate, SSL_CTX *tls, struct error *error);

struct certificate certificate_copy(const struct certificate *certificate);
void certificate_free(struct certificate *certificate);

#endif
