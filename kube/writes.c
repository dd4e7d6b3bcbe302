#include "kube/writes.h"

#include "base/log.h"
#include "kube/write_request.h"

struct pending_write {
    struct write write;
    write_done_fn *done;
    void *context;
};

static void send_request(struct kube_client *client, struct write_request prepared,
                         kube_reply_fn *reply, void *context)
{
    const struct kube_request request = {
        .verb = prepared.verb,
        .path = prepared.path,
        .body = prepared.body,
        .ignore_reply = prepared.verb != KUBE_GET,
    };
    kube_send(client, &request, reply, context);
    write_request_free(&prepared);
}

static void on_write_reply(const struct kube_response *response, void *context)
{
    struct pending_write *pending = context;
    enum write_result result = write_result_of(response);
    const char *message = NULL;
    if (result != WRITE_DONE)
        message = response->error.text;
    else if (pending->write.kind == WRITE_INQUIRE)
        message = write_newest_complaint(response->body);
    pending->done(&pending->write, result, message, pending->context);
    write_free(&pending->write);
    free(pending);
}

void write_send(struct kube_client *client, struct write *write, write_done_fn *done, void *context)
{
    struct pending_write *pending = NEW(struct pending_write);
    *pending = (struct pending_write){*write, done, context};
    *write = (struct write){0};
    send_request(client, write_request_for(&pending->write), on_write_reply, pending);
}

static void on_notice_reply(const struct kube_response *response, void *context)
{
    char *subject = context;
    enum write_result result = write_result_of(response);
    /* Outdated: the Event is there already, or its namespace has gone. */
    if (result != WRITE_DONE && result != WRITE_OUTDATED)
        log_warn("cannot post an Event on %s: %s", subject, response->error.text);
    free(subject);
}

void notice_post(struct kube_client *client, const struct notice *notice, instant_t now)
{
    send_request(client, write_request_for_notice(notice, now), on_notice_reply,
                 xasprintf("%s %s/%s", notice->workload_kind, notice->ns, notice->name));
}
