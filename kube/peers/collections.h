/* The peers' objects that the engine is told of. Each comes with a CRD, which may be missing. */
#ifndef MUSTER_KUBE_PEERS_COLLECTIONS_H
#define MUSTER_KUBE_PEERS_COLLECTIONS_H

#include "kube/peers/peers.h"
#include "kube/watch.h"
#include "queue/engine.h"

/* Watched only while its peer is enabled. Two may share a kind's name. */
struct peer_collection {
    enum peer peer;
    const char *kind;
    const char *api_version;
    const char *older_api_version; /* to watch if the first is not served; may be NULL */
    const char *plural;
    bool (*put)(struct engine *engine, const json_t *object, struct error *error);
    void (*remove)(struct engine *engine, const struct kube_identity *identity);
};

size_t peer_collection_count(void);
const struct peer_collection *peer_collection_at(size_t index);

#endif
