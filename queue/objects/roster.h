/*
 * The workloads of one namespace that name the same `gang`, and the one workload that they add up
 * to. The engine keeps one for each such gang; a viewer builds its own from the same objects.
 */
#ifndef MUSTER_QUEUE_OBJECTS_ROSTER_H
#define MUSTER_QUEUE_OBJECTS_ROSTER_H

#include "queue/objects/workload.h"

enum membership {
    MEMBERSHIP_SURPLUS, /* beyond the gang's size: it waits for a vacancy, or for the next gang */
    MEMBERSHIP_MEMBER,
    MEMBERSHIP_SPENT, /* it has ended, and no longer counts */
};

struct piece {
    struct workload workload;
    enum membership membership;
    size_t role; /* of a member: the index of its first role in the sum */
    size_t role_count;
    bool is_gone; /* it is dropped once it has been counted */
};

/* Zeroed is empty. */
struct roster {
    ARRAY(struct piece) pieces;
    uint32_t minimum; /* from a pod group, for members that state no size; 0 if there is none */
    instant_t
        began; /* when the gang was submitted, if a stored record says; the next sum uses it up */

    /* Set by roster_add_up. */
    uint32_t succeeded; /* pods of members that have ended well */
    bool any_failed;
    bool follows_a_success; /* a whole earlier gang has just been found to have ended well */
    uint32_t size;          /* 0 if it is not known */
    uint32_t present; /* pods that its members stand for, those that have succeeded included */
    uint32_t surplus; /* pieces */
};

/* The UID under which the engine reports the gang of this name. The caller frees it. */
char *roster_uid(const char *ns, const char *gang);

/* Takes the workload's contents. It replaces the piece with its UID. */
void roster_put(struct roster *roster, struct workload *workload);
void roster_remove(struct roster *roster, const char *uid);

/*
 * Chooses the members, and returns what they add up to: named after the gang, of its first
 * member's kind. Its outcome is set if no member is left to run. With `admitted`, the sum as it
 * stands while it holds room, every role keeps its index and only vacancies are filled.
 * The roster must not be empty.
 */
struct workload roster_add_up(struct roster *roster, const struct workload *admitted);

void roster_free(struct roster *roster);

#endif
