#include "kube/writes.h"

#include "base/log.h"
#include "kube/provisioning.h"
#include "kube/write_request.h"

struct pending_write {
    struct write write;
    write_done_fn *done;
    void *context;
    struct kube_client *client;
    size_t step;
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
    const struct write *write = &pending->write;
    const char *message = response->error.text;
    enum write_result result = write->order ? provisioning_result_of(write, response, &message)
                                            : write_result_of(response);
    if (result == WRITE_DONE && write->order && ++pending->step < provisioning_steps(write)) {
        send_request(pending->client, provisioning_request_for(write, pending->step),
                     on_write_reply, pending);
        return;
    }
    if (result == WRITE_DONE)
        message = write->kind == WRITE_INQUIRE ? write_newest_complaint(response->body) : NULL;
    pending->done(&pending->write, result, message, pending->context);
    write_free(&pending->write);
    free(pending);
}

void write_send(struct kube_client *client, struct write *write, write_done_fn *done, void *context)
{
    struct pending_write *pending = NEW(struct pending_write);
    *pending = (struct pending_write){*write, done, context, client, 0};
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
