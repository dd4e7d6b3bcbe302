/* How libcurl reaches one API server and proves who we are: address, proxy, TLS and headers. */
#ifndef MUSTER_KUBE_API_ENDPOINT_H
#define MUSTER_KUBE_API_ENDPOINT_H

#include <curl/curl.h>

#include "kube/api/credentials.h"

struct endpoint {
    const struct kube_config *config;
    char *address;  /* host:port, for messages */
    char *base_url; /* without a final slash; its host is the name in the certificate */
    struct curl_slist *connect_to; /* the real address, if tls-server-name differs from it */
    bool tls;
    bool loopback;
};

/* The config must outlive it. Call endpoint_free also after a failure. */
bool endpoint_init(struct endpoint *endpoint, const struct kube_config *config,
                   struct error *error);
void endpoint_free(struct endpoint *endpoint);

/* Points `handle` at `path`, and adds to the headers, which the caller then sets. */
bool endpoint_aim(const struct endpoint *endpoint, const struct credentials *credentials,
                  const char *path, CURL *handle, struct curl_slist **headers, struct error *error);

void header_add(struct curl_slist **headers, const char *name, const char *value);

#endif
