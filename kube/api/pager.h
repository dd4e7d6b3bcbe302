/* One list of a collection, page by page, into a catalog. */
#ifndef MUSTER_KUBE_API_PAGER_H
#define MUSTER_KUBE_API_PAGER_H

#include "kube/api/catalog.h"
#include "kube/api/stream.h"

/* Set the fields down to `context` and zero the rest. It can be started again once it is done. */
struct pager {
    struct kube_client *client;
    const char *path;
    struct catalog *catalog;
    /* If the snapshot expires between pages, go on in a newer one. No use before a watch. */
    bool may_span_snapshots;
    kube_reply_fn *done;
    void *context;

    char *version; /* of the collection, after a success */
    struct kube_exchange *page;
    struct framer framer;
};

void pager_start(struct pager *pager);

/* Both end a list that is under way, without a call of `done`. */
void pager_cancel(struct pager *pager);
void pager_free(struct pager *pager);

/* `path` with `query` added to any that it has, and one escaped value. The caller frees it. */
char *path_with_query(const char *path, const char *query, const char *last_value);

#endif
