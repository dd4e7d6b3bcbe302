/* One question to one extender: `filter`, and then `prioritize` on the nodes that passed. */
#ifndef MUSTER_CONTROLLER_OPINIONS_CONSULTATION_H
#define MUSTER_CONTROLLER_OPINIONS_CONSULTATION_H

#include "controller/opinions/node_shelf.h"
#include "kube/api/transport.h"
#include "queue/objects/scheduler_config.h"
#include "queue/opinions/exchange.h"

/* The way to one extender. */
struct extender_link {
    const struct scheduler_extender *extender;
    struct event_base *loop;
    struct kube_config *config;
    struct credentials credentials;
    struct transport *transport;
    const struct node_shelf *shelf; /* NULL if it is sent only names */
    struct consultation *under_way;

    /*
     * Once for each question, never from inside consultation_start. It takes the contents of both.
     * `trouble` is the answer's failure, or why it has no scores, or NULL.
     */
    void (*answered)(struct extender_link *link, struct extender_question *question,
                     struct extender_answer *answer, const char *trouble);
};

/* Takes the question's contents. */
void consultation_start(struct extender_link *link, struct extender_question *question);

/* Fails all that are under way. */
void consultations_abandon(struct extender_link *link);

#endif
