/* Where the API server keeps objects of any kind, as it says itself. */
#ifndef MUSTER_CLI_ACT_DISCOVERY_H
#define MUSTER_CLI_ACT_DISCOVERY_H

#include "cli/act/act.h"

struct discovery {
    struct kube_client *client;
    json_t *known; /* by apiVersion; start with NULL, and release it afterwards */
};

/*
 * Given the address's version and kind, sets its plural, which lasts as long as the discovery, and
 * drops its namespace if the kind has none.
 */
bool discovery_complete(struct discovery *discovery, struct address *address, struct error *error);

/* Whether it is spelled as an apiVersion is, and so may go into a path. */
bool is_api_version(const char *text);

#endif
