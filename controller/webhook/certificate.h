/*
 * The webhook's serving certificate. Each one has a CA of its own, whose key is thrown away once
 * it has signed, so the Secret holds nothing that could sign another.
 */
#ifndef MUSTER_CONTROLLER_WEBHOOK_CERTIFICATE_H
#define MUSTER_CONTROLLER_WEBHOOK_CERTIFICATE_H

#include <openssl/ssl.h>

#include "base/array.h"
#include "base/instant.h"

#define CERTIFICATE_LIFETIME (365 * DAY)
#define CERTIFICATE_RENEWAL_MARGIN (90 * DAY)

/* All in PEM. A zeroed one is empty. */
struct certificate {
    char *authorities; /* its CA first, then the CA before it */
    char *serving;
    char *key;
};

enum certificate_health {
    CERTIFICATE_GOOD,
    CERTIFICATE_EXPIRING, /* still works */
    CERTIFICATE_UNUSABLE, /* empty, damaged, expired, or not valid for one of the hosts */
};

/* `hosts` are names or IP addresses. The CA of `previous`, if it has one, stays trusted. */
bool certificate_issue(const struct strings *hosts, const struct certificate *previous,
                       instant_t now, struct certificate *issued, struct error *error);

enum certificate_health certificate_check(const struct certificate *certificate,
                                          const struct strings *hosts, instant_t now);

/* Makes a TLS context serve it. */
bool certificate_install(const struct certificate *certificate, SSL_CTX *tls, struct error *error);

struct certificate certificate_copy(const struct certificate *certificate);
void certificate_free(struct certificate *certificate);

#endif
