/* Works out a reservation, by lifting gangs in the order in which they end until its own fits. */
#ifndef MUSTER_QUEUE_SHARE_EARLIEST_H
#define MUSTER_QUEUE_SHARE_EARLIEST_H

#include "queue/share/reservation.h"

/* For a head that lacks quota: only when it will have it. */
void earliest_allowance(struct round *round, struct reservation *reservation);

/* Its time and its berths: of the nodes that are free by then, those that come free last. */
void earliest_placement(struct round *round, struct reservation *reservation);

/* Lifts whatever this head need not wait for: pods that are leaving, and guests that must yield. */
void lift_the_departing(struct round *round, struct trial *trial, const struct gang *head);

#endif
