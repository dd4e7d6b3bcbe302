/* Whole Nodes go in several calls if they are many, so that no one reply is slow to parse. */
#include "controller/opinions/consultation.h"

#include <assert.h>
#include <utlist.h>

#include "kube/extender/sample.h"
#include "kube/extender/wire.h"
#include "kube/timer.h"

#define SHELF_PAUSE (50 * MILLISECOND)

enum {
    MOST_NODE_BYTES_IN_A_CALL = 2 << 20,
    /* A reply may repeat the request, loosely spaced, and give a reason for each node. */
    REPLY_BYTES = 64 << 10,
    REPLY_BYTES_PER_NODE = 1024,
    REPLY_BYTES_PER_BYTE = 4,
    MOST_SHELF_PAUSES = 40,
};

struct consultation {
    struct extender_link *link;
    struct extender_question question;
    struct extender_answer answer;
    json_t *pod;
    bool is_scoring;
    size_t next_node; /* the first that the present verb has not been offered */
    unsigned shelf_pauses;

    struct event *timer;
    struct transfer *transfer;
    struct offer offer;
    char *body;
    struct consultation *prev, *next;
};

static void end_call(struct consultation *consultation)
{
    if (consultation->transfer)
        transfer_cancel(consultation->transfer);
    consultation->transfer = NULL;
    ARRAY_FREE(&consultation->offer);
    replace_string(&consultation->body, NULL);
}

static void finish(struct extender_link *link, struct consultation *consultation,
                   const char *trouble)
{
    DL_DELETE(link->under_way, consultation);
    assert(link->under_way != consultation);
    end_call(consultation);
    link->answered(link, &consultation->question, &consultation->answer, trouble);
    event_free(consultation->timer);
    json_decref(consultation->pod);
    free(consultation);
}

/* The scheduler goes on without scores that it cannot get. */
static void fail(struct extender_link *link, struct consultation *consultation, const char *why)
{
    ARRAY_EACH (opinion, &consultation->answer.nodes)
        opinion->score = 0;
    if (!consultation->is_scoring || !link->extender->filter_verb)
        consultation->answer.failure = xstrdup(why);
    finish(link, consultation, why);
}

static bool read_reply(struct consultation *consultation, const struct http_result *result,
                       struct error *error)
{
    if (!result->status)
        return FAIL(error, "%s", result->failure.text);
    if (result->status != 200)
        return FAIL(error, "it answers with HTTP %d", result->status);
    if (consultation->is_scoring)
        return extender_read_priorities(result->body, &consultation->offer, error);
    return extender_read_filtered(result->body, &consultation->offer, &consultation->answer.refusal,
                                  error);
}

static void on_reply(const struct http_result *result, void *context)
{
    struct consultation *consultation = context;
    struct error error;
    consultation->transfer = NULL;
    if (!read_reply(consultation, result, &error)) {
        fail(consultation->link, consultation, error.text);
        return;
    }
    end_call(consultation);
    timer_arm(consultation->timer, 0);
}

static bool call(struct consultation *consultation, struct error *error)
{
    struct extender_link *link = consultation->link;
    const struct scheduler_extender *extender = link->extender;
    if (!credentials_refresh(&link->credentials, &link->config->user, error))
        return false;
    consultation->body = extender_encode_arguments(consultation->pod, &consultation->offer);
    char *path = xasprintf("/%s", consultation->is_scoring ? extender->prioritize_verb
                                                           : extender->filter_verb);
    struct http_request request = {
        .method = "POST",
        .path = path,
        .content_type = "application/json",
        .body = consultation->body,
        .timeout = extender->timeout,
        .peer = "the extender",
        .largest_reply = REPLY_BYTES + REPLY_BYTES_PER_NODE * consultation->offer.count +
                         REPLY_BYTES_PER_BYTE * strlen(consultation->body),
    };
    struct http_handler handler = {.finished = on_reply, .context = consultation};
    consultation->transfer =
        transfer_start(link->transport, &request, &link->credentials, &handler, error);
    free(path);
    return consultation->transfer != NULL;
}

/* A node that is not on the shelf has gone, and is refused. */
static void gather_offer(struct consultation *consultation)
{
    const struct node_shelf *shelf = consultation->link->shelf;
    const struct strings *names = &consultation->question.nodes;
    size_t bytes = 0;
    while (consultation->next_node < names->count && bytes < MOST_NODE_BYTES_IN_A_CALL) {
        size_t i = consultation->next_node++;
        struct offered_node node = {names->items[i],
                                    shelf ? node_shelf_get(shelf, names->items[i]) : NULL,
                                    &consultation->answer.nodes.items[i]};
        if (shelf && !node.object)
            node.opinion->ruling = NODE_REFUSED;
        if (node.opinion->ruling != NODE_ACCEPTED)
            continue;
        bytes += node.object ? strlen(node.object) : 0;
        ARRAY_PUSH(&consultation->offer, node);
    }
}

/* The shelf's watch may be a moment behind the engine's. */
static bool awaits_shelf(struct consultation *consultation)
{
    const struct node_shelf *shelf = consultation->link->shelf;
    if (!shelf || consultation->next_node || consultation->shelf_pauses++ >= MOST_SHELF_PAUSES)
        return false;
    ARRAY_EACH (name, &consultation->question.nodes) {
        if (!node_shelf_get(shelf, *name))
            return true;
    }
    return !node_shelf_is_current(shelf);
}

static void on_due(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct consultation *consultation = context;
    struct extender_link *link = consultation->link;
    if (awaits_shelf(consultation)) {
        timer_arm(consultation->timer, SHELF_PAUSE);
        return;
    }
    if (link->shelf && !node_shelf_is_current(link->shelf)) {
        fail(link, consultation, "the Nodes that it must be sent cannot be listed");
        return;
    }
    gather_offer(consultation);
    if (!consultation->offer.count && !consultation->is_scoring &&
        link->extender->prioritize_verb) {
        consultation->is_scoring = true;
        consultation->next_node = 0;
        gather_offer(consultation);
    }
    struct error error;
    if (!consultation->offer.count)
        finish(link, consultation, NULL);
    else if (!call(consultation, &error))
        fail(link, consultation, error.text);
}

void consultation_start(struct extender_link *link, struct extender_question *question)
{
    struct consultation *consultation = NEW(struct consultation);
    consultation->link = link;
    consultation->question = *question;
    consultation->pod = sample_pod_encode(&question->pod);
    consultation->is_scoring = !link->extender->filter_verb;
    while (consultation->answer.nodes.count < question->nodes.count)
        ARRAY_PUSH(&consultation->answer.nodes, {.ruling = NODE_ACCEPTED});
    *question = (struct extender_question){0};
    consultation->timer = evtimer_new(link->loop, on_due, consultation);
    event_active(consultation->timer, EV_TIMEOUT, 0);
    DL_APPEND(link->under_way, consultation);
}

void consultations_abandon(struct extender_link *link)
{
    while (link->under_way) {
        link->under_way->answer.failure = xstrdup("musterd is stopping");
        finish(link, link->under_way, NULL);
    }
}
