/* The token and certificate to present now. Files are read again and plugins rerun as they age. */
#ifndef MUSTER_KUBE_API_CREDENTIALS_H
#define MUSTER_KUBE_API_CREDENTIALS_H

#include "base/instant.h"
#include "kube/api/settings.h"

/* Start from a zeroed one. */
struct credentials {
    char *token;
    struct text certificate;
    struct text key;
    unsigned generation; /* counts the loads */
    instant_t expiry;
    struct error failure;       /* of the last load */
    duration_t next_attempt_at; /* monotonic; a burst of requests must not each rerun a plugin */
};

/* Loads them unless they are still good. */
bool credentials_refresh(struct credentials *credentials, const struct user_settings *user,
                         struct error *error);

/* The server refused those of `generation`. Many requests may say so; one reload follows. */
void credentials_reject(struct credentials *credentials, unsigned generation);

void credentials_free(struct credentials *credentials);

#endif
