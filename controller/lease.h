/* The Lease that says which musterd may write. Losing it never ends the process. */
#ifndef MUSTER_CONTROLLER_LEASE_H
#define MUSTER_CONTROLLER_LEASE_H

#include "kube/client.h"

struct lease;

struct lease_options {
    /* A Lease that already bears this name is resumed at once, so no two live replicas share it. */
    const char *identity;
    duration_t duration; /* whole seconds; 0 means 15 s */
    /* lease_is_held has changed. May be NULL; must not stop the lease. */
    void (*changed)(void *context);
    void *context;
};

/* Creates, resumes or waits for the Lease, and keeps it renewed. */
struct lease *lease_start(struct kube_client *client, const struct lease_options *options);

/*
 * Ask before each write. It reads the clock, so it is false once two thirds of the duration have
 * passed without a confirmed renewal, even if the process was frozen meanwhile.
 */
bool lease_is_held(const struct lease *lease);

/*
 * For a clean stop, after the last write: hands the Lease back so that a successor need not wait,
 * and tries no more. Runs the loop as kube_call does, for a few seconds at most.
 */
void lease_release(struct lease *lease);

/* Before the client is destroyed. Sends nothing and does not call `changed`. */
void lease_stop(struct lease *lease);

#endif
