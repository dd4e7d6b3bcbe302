#include "kube/api/pager.h"

struct listing {
    bool done;
    struct kube_response response;
};

static void on_listed(const struct kube_response *response, void *context)
{
    struct listing *listing = context;
    listing->done = true;
    listing->response = *response;
    listing->response.body = NULL;
}

struct kube_response kube_list(struct kube_client *client, const char *path,
                               const struct kube_listener *listener)
{
    struct listing listing = {0};
    struct mirror mirror = {.listener = *listener};
    mirror.listener.remove = NULL;
    struct pager pager = {.client = client,
                          .path = path,
                          .mirror = &mirror,
                          .may_span_snapshots = true,
                          .done = on_listed,
                          .context = &listing};
    pager_start(&pager);
    kube_client_run_until(client, &listing.done);
    pager_free(&pager);
    mirror_free(&mirror);
    return listing.response;
}
