/* Takes the engine's questions to the scheduler's extenders, and brings back their answers. */
#ifndef MUSTER_CONTROLLER_OPINIONS_EXTENDERS_H
#define MUSTER_CONTROLLER_OPINIONS_EXTENDERS_H

#include "kube/client.h"
#include "queue/engine.h"

struct extenders;

/*
 * For those in the engine's scheduler configuration, which must not be replaced afterwards. It
 * activates `wake` after each answer, and whenever it wants to be poked. NULL if an address or a
 * certificate cannot be used.
 */
struct extenders *extenders_start(struct kube_client *client, struct engine *engine,
                                  struct event *wake, struct error *error);

/* Before the engine and the client go. Accepts NULL. */
void extenders_stop(struct extenders *extenders);

/* Call it after each engine step, paused or not. */
void extenders_poke(struct extenders *extenders);

#endif
