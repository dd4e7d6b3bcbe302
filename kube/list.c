#include "kube/batch.h"

struct kube_response kube_list(struct kube_client *client, const char *path,
                               const struct kube_listener *listener)
{
    struct kube_batch batch = {.client = client};
    const struct kube_response *listed = kube_batch_list(&batch, path, listener);
    kube_batch_wait(&batch);
    struct kube_response response = *listed;
    kube_batch_free(&batch);
    return response;
}
