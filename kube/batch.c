#include "kube/batch.h"

#include "kube/api/pager.h"
#include "kube/json.h"

#define GET_TIMEOUT (15 * SECOND)

struct kube_read {
    struct kube_batch *batch;
    struct kube_response response;
    char *path;
    struct text body;       /* of a get */
    struct catalog catalog; /* of a list, as is the pager */
    struct pager pager;
};

static struct kube_read *add_read(struct kube_batch *batch, const char *path)
{
    struct kube_read *read = NEW(struct kube_read);
    read->batch = batch;
    read->path = xstrdup(path);
    ARRAY_PUSH(&batch->reads, read);
    batch->pending++;
    batch->idle = false;
    return read;
}

static bool on_piece(const char *bytes, size_t length, void *context, struct error *error)
{
    (void)error;
    struct kube_read *read = context;
    text_append(&read->body, bytes, length);
    return true;
}

static void on_done(const struct kube_response *response, void *context)
{
    struct kube_read *read = context;
    read->response = *response;
    read->response.body = kube_succeeded(response) && read->body.length
                              ? json_read_served(read->body.bytes, read->body.length, NULL)
                              : NULL;
    text_free(&read->body);
    read->batch->idle = --read->batch->pending == 0;
}

const struct kube_response *kube_batch_get(struct kube_batch *batch, const char *path,
                                           const char *accept)
{
    struct kube_read *read = add_read(batch, path);
    kube_stream_open(batch->client, read->path, accept, GET_TIMEOUT, on_piece, on_done, read);
    return &read->response;
}

const struct kube_response *kube_batch_list(struct kube_batch *batch, const char *path,
                                            const struct kube_listener *listener)
{
    struct kube_read *read = add_read(batch, path);
    read->catalog.listener = *listener;
    read->catalog.listener.remove = NULL;
    read->pager = (struct pager){.client = batch->client,
                                 .path = read->path,
                                 .catalog = &read->catalog,
                                 .may_span_snapshots = true,
                                 .done = on_done,
                                 .context = read};
    pager_start(&read->pager);
    return &read->response;
}

void kube_batch_wait(struct kube_batch *batch)
{
    if (batch->pending)
        kube_client_run_until(batch->client, &batch->idle);
}

void kube_batch_free(struct kube_batch *batch)
{
    ARRAY_EACH (each, &batch->reads) {
        struct kube_read *read = *each;
        pager_free(&read->pager);
        catalog_free(&read->catalog);
        json_decref(read->response.body);
        free(read->path);
        free(read);
    }
    ARRAY_FREE(&batch->reads);
}
