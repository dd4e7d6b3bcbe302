/* Answers admission reviews over TLS, on a thread of its own so that nothing else delays them. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_SERVER_H
#define MUSTER_CONTROLLER_WEBHOOK_SERVER_H

#include "controller/webhook/briefing.h"
#include "controller/webhook/certificate.h"
#include "controller/webhook/review.h"

/* An update carries the object twice, and the API server takes objects of up to 3 MiB. */
#define REVIEW_MAX_BYTES (8L * 1024 * 1024)

/* A value takes up to 250 bytes of memory, though it may be written in three. */
#define REVIEW_MAX_VALUES 300000

struct review_server;

/* It listens at once, but every handshake fails until it is given a certificate. */
struct review_server *review_server_start(const char *address, const struct peers *peers,
                                          struct error *error);
void review_server_stop(struct review_server *server); /* accepts NULL */

/* For new connections; open ones carry on. On failure the previous certificate stays. */
bool review_server_use(struct review_server *server, const struct certificate *certificate,
                       struct error *error);

/* From now on each answer closes its connection. */
void review_server_drain(struct review_server *server);

/* For the reviews that begin after it. The server keeps a copy. */
void review_server_set_full_lines(struct review_server *server, const struct full_lines *full);

/* Likewise, but it takes the briefing. */
void review_server_brief(struct review_server *server, struct briefing *briefing);

uint16_t review_server_port(const struct review_server *server);

#endif
