#include "kube/api/pager.h"

#include <string.h>

#include "kube/json.h"

#define PAGE_TIMEOUT MINUTE

char *path_with_query(const char *path, const char *query, const char *last_value)
{
    char *escaped = kube_escape(last_value);
    char *joined = xasprintf("%s%c%s%s", path, strchr(path, '?') ? '&' : '?', query, escaped);
    free(escaped);
    return joined;
}

static struct span envelope_of(const struct pager *pager)
{
    return (struct span){pager->framer.envelope.bytes, pager->framer.envelope.length};
}

static bool on_item(struct span object, void *context, struct error *error)
{
    (void)error;
    struct pager *pager = context;
    catalog_put(pager->catalog, object, envelope_of(pager));
    return true;
}

static bool on_piece(const char *bytes, size_t length, void *context, struct error *error)
{
    struct pager *pager = context;
    return framer_feed(&pager->framer, bytes, length, error);
}

static void on_page_end(const struct kube_response *response, void *context);

/* Naming no resourceVersion asks for the latest state, never a cache that may be behind. */
static void request_page(struct pager *pager, const char *token)
{
    char *path = token ? path_with_query(pager->path, "limit=500&continue=", token)
                       : path_with_query(pager->path, "limit=500", "");
    framer_reset(&pager->framer);
    const char *accept =
        pager->catalog->listener.touched ? ACCEPT_ONLY("PartialObjectMetadataList") : NULL;
    pager->page =
        kube_stream_open(pager->client, path, accept, PAGE_TIMEOUT, on_piece, on_page_end, pager);
    free(path);
}

/* Some kinds leave out the items of an empty list. */
static bool is_list(const json_t *envelope)
{
    const char *kind = field_text(envelope, "kind");
    return json_object_get(envelope, "items") || (kind && text_ends_with(kind, "List"));
}

static void on_page_end(const struct kube_response *response, void *context)
{
    struct pager *pager = context;
    pager->page = NULL;
    if (!kube_succeeded(response)) {
        const char *newer = field_text(response->body, "metadata.continue");
        if (response->status == 410 && newer && pager->may_span_snapshots)
            request_page(pager, newer);
        else
            pager->done(response, pager->context);
        return;
    }
    const struct text *text = &pager->framer.envelope;
    json_t *envelope = json_loadb(text_string(text), text->length, 0, NULL);
    const char *token = field_text(envelope, "metadata.continue");
    replace_string(&pager->version, field_text(envelope, "metadata.resourceVersion"));
    if (!is_list(envelope)) {
        struct kube_response failure = {0};
        error_format(&failure.error, "the reply is not a complete list");
        pager->done(&failure, pager->context);
    } else if (token) {
        request_page(pager, token);
    } else {
        pager->done(response, pager->context);
    }
    json_decref(envelope);
}

void pager_start(struct pager *pager)
{
    pager->framer.frame_depth = 2;
    pager->framer.found = on_item;
    pager->framer.context = pager;
    request_page(pager, NULL);
}

void pager_cancel(struct pager *pager)
{
    if (pager->page)
        kube_stream_cancel(pager->page);
    pager->page = NULL;
}

void pager_free(struct pager *pager)
{
    pager_cancel(pager);
    framer_reset(&pager->framer);
    free(pager->version);
}
