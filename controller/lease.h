/* The Lease that says which musterd may write. Losing it never ends the process. */
#ifndef MUSTER_CONTROLLER_LEASE_H
#define MUSTER_CONTROLLER_LEASE_H

#include "kube/client.h"
#include "kube/names.h"

#define LEASES_PATH "/apis/coordination.k8s.io/v1/namespaces/" MUSTER_NAMESPACE "/leases"
#define LEASE_DURATION (15 * SECOND)

struct lease;

struct lease_options {
    /* A Lease that already bears this name is resumed at once, so no two live replicas share it. */
    const char *identity;
    duration_t duration; /* whole seconds; 0 means 15 s */
    /* lease_is_held or lease_has_rival has changed. May be NULL; must not stop the lease. */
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

/* When last read, it named somebody else. */
bool lease_has_rival(const struct lease *lease);

/* It may have changed hands: reads it now rather than at the next look. */
void lease_look_now(struct lease *lease);

/* One replica's unbroken run as the holder, which a restart does not break. */
struct lease_term {
    char *name;          /* unlike any other's; NULL if it was not ours, or there was no Lease */
    instant_t renewed;   /* by the holder's clock; 0 if there was no Lease */
    instant_t committed; /* see lease_note_commit */
};

/* While it is held: our term, and what the Lease said before our latest write. Both are lent. */
const struct lease_term *lease_term(const struct lease *lease);
const struct lease_term *lease_term_before(const struct lease *lease);

/* Renewals state the holder's latest commit, by which an older copy of its database is known. */
void lease_note_commit(struct lease *lease, instant_t committed);

/*
 * Hands the Lease back, and does not try for it until lease_stand. While nobody else holds it
 * either, it bears the trouble for the CLI to show.
 */
void lease_abstain(struct lease *lease, const char *trouble);
void lease_stand(struct lease *lease, const char *identity);

/*
 * For a clean stop, after the last write: hands the Lease back so that a successor need not wait,
 * and tries no more. Runs the loop as kube_call does, for a few seconds at most.
 */
void lease_release(struct lease *lease);

/* Before the client is destroyed. Sends nothing and does not call `changed`. */
void lease_stop(struct lease *lease);

#endif
