/*
 * ProvisioningRequests. Which should exist follows from the gangs alone, and so do their names. So
 * a successor finds a gang's request again, and whatever no gang wants is withdrawn.
 */
#ifndef MUSTER_QUEUE_GROWTH_REQUESTS_H
#define MUSTER_QUEUE_GROWTH_REQUESTS_H

#include "queue/gang.h"
#include "queue/handoff/outbox.h"

struct node_request {
    struct provisioning seen; /* only the namespace, the name and the gang, until it exists */
    bool exists;
    bool was_seen;    /* by its gang, so that its absence is someone's doing */
    uint64_t left_by; /* the digest of a booking that was dropped since it was made, or 0 */
    struct outbox outbox;
};

/* That of the gang's present attempt, or NULL. Good until the next call of any other here. */
struct node_request *request_of(const struct engine *engine, const struct gang *gang);
/* The same, and asks for it if need be. The gang has slots on prospects that are to be requested.
 */
struct node_request *request_make(struct engine *engine, struct gang *gang);
/* Before its slots go, for a gang that returns to the line without being taken back. */
void request_leave(struct engine *engine, const struct gang *gang);
/* Whether nodes have been granted to some other gang, and it has yet to get them. */
bool requests_owe_nodes(const struct engine *engine, const struct gang *except);

/* At the end of a step. Returns when to call it again, or INSTANT_NEVER. */
instant_t requests_withdraw_unwanted(struct engine *engine);
void request_write_finished(struct engine *engine, const struct write *write,
                            enum write_result result, const char *message);
void requests_free(struct engine *engine);

#endif
