/* One user's connection to the test bed's API server, with objects addressed by kind and name. */
#ifndef MUSTER_TESTS_TESTBED_SESSION_H
#define MUSTER_TESTS_TESTBED_SESSION_H

#include "kube/client.h"

struct target {
    const char *kind;   /* one of those listed in session.c */
    const char *ns;     /* NULL for all; ignored for a cluster-scoped kind */
    const char *name;   /* NULL for the collection */
    const char *suffix; /* "/status", "?labelSelector=a", or NULL */
};

#define TARGET(...) ((struct target){.kind = __VA_ARGS__})

/* Borrows its strings from the object. A list's items do not state their kind, so it is given. */
struct target target_of(const char *kind, const json_t *object, const char *suffix);

const char *api_version_of(const char *kind);

/* The caller frees it. */
char *target_path(struct target target);

struct kube_client *session_open(struct event_base *loop, const char *kubeconfig,
                                 struct error *error);

/* All of these take the body. This one waits for the answer, whose body the caller owns. */
struct kube_response session_call(struct kube_client *client, enum kube_verb verb,
                                  struct target target, json_t *body);

/* The same, when only success matters. */
bool session_write(struct kube_client *client, enum kube_verb verb, struct target target,
                   json_t *body, struct error *error);

bool session_create(struct kube_client *client, json_t *object, struct error *error);

/* Without waiting; the request goes out as the loop runs. `reply` may be NULL. */
void session_send(struct kube_client *client, enum kube_verb verb, struct target target,
                  json_t *body, kube_reply_fn *reply, void *context);

/* The caller owns it. NULL on any failure. */
json_t *session_get(struct kube_client *client, struct target target);

/* A body for KUBE_DELETE that skips the grace period and takes the dependents too. */
json_t *delete_at_once(void);

#endif
