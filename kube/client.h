/* Requests to the API server, on a libevent loop. One thread uses a client. */
#ifndef MUSTER_KUBE_CLIENT_H
#define MUSTER_KUBE_CLIENT_H

#include <event2/event.h>
#include <jansson.h>

#include "base/instant.h"
#include "kube/answers.h"
#include "kube/config.h"

struct kube_client;

struct kube_client_options {
    const char *user_agent; /* its first word is also the field manager */
    size_t max_in_flight;   /* requests beyond this wait their turn; 0 means 16 */
    duration_t
        watch_period; /* the least time between a quiet watch's signs of life; 0 means 20 s */
};

enum kube_verb {
    KUBE_GET,
    KUBE_CREATE,
    KUBE_REPLACE,
    KUBE_DELETE,
    KUBE_MERGE_PATCH,
    KUBE_STRATEGIC_PATCH,
    KUBE_JSON_PATCH,
};

struct kube_request {
    enum kube_verb verb;
    const char *path;         /* with its query; names in it go through kube_escape */
    const json_t *body;       /* borrowed for the call; may be NULL */
    duration_t timeout;       /* for the whole request once it is sent; 0 means 30 s */
    bool urgent;              /* skips the wait for a turn, as a Lease renewal must */
    bool ignore_reply;        /* the body of a success is not parsed */
    struct strings *warnings; /* if set, gains those of the answer that it lacks */
};

struct kube_response {
    int status;         /* HTTP; 0 if no answer came, in which case a write may have been applied */
    json_t *body;       /* may be NULL */
    struct error error; /* unless 2xx: the server's message, or why there was no answer */
    duration_t retry_after; /* how long the server asked us to stay away, or 0 */
};

/* The response is lent for the call. It may send further requests. */
typedef void kube_reply_fn(const struct kube_response *response, void *context);

/* Takes the config, also on failure. */
struct kube_client *kube_client_create(struct event_base *loop, struct kube_config *config,
                                       const struct kube_client_options *options,
                                       struct error *error);

/* Stop its watches first. Unanswered requests get their reply now, with status 0. */
void kube_client_destroy(struct kube_client *client);

/*
 * `reply`, if given, is called exactly once, and never from inside this call. A 429 is retried
 * after its Retry-After and a 401 once with fresh credentials, since neither was applied. Any
 * other failure is the caller's to retry, and so is a 429 without Retry-After (a refused eviction)
 * or one that outlasts the request's timeout.
 */
void kube_send(struct kube_client *client, const struct kube_request *request, kube_reply_fn *reply,
               void *context);

/* Runs the loop until the answer is in, so never call it from a callback. The caller owns body. */
struct kube_response kube_call(struct kube_client *client, const struct kube_request *request);

/* Runs the loop until a callback sets `done`; likewise never from a callback. */
void kube_client_run_until(struct kube_client *client, const bool *done);

/*
 * These three are about writes that are not urgent. The fence is asked as each is about to leave,
 * and one that it stops fails with status 0. NULL takes the fence away.
 */
void kube_client_set_fence(struct kube_client *client, bool (*may_write)(void *context),
                           void *context);
/* Fails all that are unanswered, from the loop, with status 0. Those not yet sent never will be. */
void kube_client_drop_writes(struct kube_client *client);
bool kube_client_is_writing(const struct kube_client *client);

struct event_base *kube_client_loop(const struct kube_client *client);

const struct kube_answers *kube_client_answers(const struct kube_client *client);

bool kube_succeeded(const struct kube_response *response);

/* Percent-encodes a path segment or query value. The caller frees it. */
char *kube_escape(const char *text);

#endif
