/*
 * Reading manifests that were written for another queueing system. A peer's keys are translated
 * into muster.dev/ annotations, so nothing after the webhook knows of peers. Any thread.
 */
#ifndef MUSTER_KUBE_PEERS_PEERS_H
#define MUSTER_KUBE_PEERS_PEERS_H

#include "kube/kinds/kind.h"

enum peer {
    PEER_KUEUE,
    PEER_COSCHEDULING,
    PEER_VOLCANO,
    PEER_COUNT,
};

/* Those whose keys are read. Zeroed is none. */
struct peers {
    bool enabled[PEER_COUNT];
};

/* Adds those of a list such as "kueue,volcano". "" names none. */
bool peers_parse(const char *list, struct peers *peers, struct error *error);

struct peers peers_all(void);

enum peer_match {
    PEER_MATCH_NEW_WORKLOAD, /* of any kind but Pod */
    PEER_MATCH_NEW_POD,      /* never one that has Muster's gate or member-of mark */
    PEER_MATCH_UPDATE,       /* of a queued workload or bare pod */
};

/*
 * A CEL expression, in brackets, that is true of the admission requests that the webhook must see
 * for the peers' sake. NULL if none is enabled. The caller frees it.
 */
char *peers_match(const struct peers *peers, enum peer_match match);

/*
 * Edits the object: adds the annotations that its peers' keys stand for, and hands its pods to
 * kube-scheduler if they name a peer's. Doing it twice changes nothing. Call it before the
 * annotations are read, and not for a child.
 *
 * An annotation that the user wrote is kept, and one that came from a peer's key follows that key.
 * `old` is NULL at creation. An object that says `queued: "false"`, or whose `old` is not queued,
 * is left alone. What is new and will be ignored is added to `warnings`; an error names the key.
 */
bool peers_translate(const struct peers *peers, const struct workload_kind *kind, json_t *object,
                     const json_t *old, struct strings *warnings, struct error *error);

#endif
