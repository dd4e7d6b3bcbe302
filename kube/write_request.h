/* The request that carries out each write or notice, and what its response means. No I/O. */
#ifndef MUSTER_KUBE_WRITE_REQUEST_H
#define MUSTER_KUBE_WRITE_REQUEST_H

#include "kube/client.h"
#include "queue/effects.h"

/* Owns its path and body. */
struct write_request {
    enum kube_verb verb;
    char *path;
    json_t *body;
};

/* A workload's write or notice must name a kind that workload_kind_find knows. */
struct write_request write_request_for(const struct write *write);
struct write_request write_request_for_notice(const struct notice *notice, instant_t now);
void write_request_free(struct write_request *request);

enum write_result write_result_of(const struct kube_response *response);

/* The newest message in the list that answers a WRITE_INQUIRE. Borrowed; NULL if it is empty. */
const char *write_newest_complaint(const json_t *events);

#endif
