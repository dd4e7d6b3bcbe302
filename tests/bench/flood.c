#include "tests/bench/flood.h"

#define CLIENTS 8

struct progress {
    struct flood flood;
    int sent;
    int answered;
};

static kube_reply_fn on_answer;

static void send_next(struct progress *progress)
{
    const struct flood *flood = &progress->flood;
    if (progress->sent == flood->count)
        return;
    int index = progress->sent++;
    const struct strings *namespaces = &flood->trial->namespaces;
    char *name = xasprintf("%s-%d", flood->prefix, index);
    struct target target = {flood->kind, namespaces->items[(size_t)index % namespaces->count], name,
                            "/status"};
    json_t *body = flood->body(flood, target, index);
    if (!flood->is_status)
        target.name = target.suffix = NULL;
    session_send(testbed_client(flood->trial->bed, ADMIN),
                 flood->is_status ? KUBE_STRATEGIC_PATCH : KUBE_CREATE, target, body, on_answer,
                 progress);
    free(name);
}

static void on_answer(const struct kube_response *response, void *context)
{
    struct progress *progress = context;
    progress->flood.trial->error = response->error;
    trial_require(progress->flood.trial, kube_succeeded(response));
    progress->answered++;
    send_next(progress);
}

void flood_run(struct flood flood)
{
    struct progress progress = {.flood = flood};
    for (int i = 0; i < CLIENTS; i++)
        send_next(&progress);
    struct patience patience = {.what = "a flood of writes", .limit = LONG_WAIT};
    while (progress.answered < flood.count)
        trial_require(flood.trial, trial_keep_waiting(flood.trial, &patience));
}
