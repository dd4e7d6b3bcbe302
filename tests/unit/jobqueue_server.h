/* An API server on loopback that knows only JobQueues, on the caller's event loop. */
#ifndef MUSTER_TESTS_JOBQUEUE_SERVER_H
#define MUSTER_TESTS_JOBQUEUE_SERVER_H

#include <event2/http.h>

#include "base/array.h"
#include "kube/client.h"

struct jobqueue_server {
    struct evhttp *http;
    int port;
    json_t *queues; /* by namespace */
    struct evhttp_request *watch;
    int version;

    const char *terminating; /* a namespace that refuses creation */
    int failures_left;       /* patches to answer with 500 */
    size_t creates;          /* attempts, like `patches` */
    struct strings patches;  /* the namespace of each, in order */
    size_t largest_patch;
};

struct jobqueue_server *jobqueue_server_start(struct event_base *loop);
void jobqueue_server_stop(struct jobqueue_server *server);

struct kube_client *jobqueue_server_client(const struct jobqueue_server *server,
                                           struct event_base *loop);

void jobqueue_server_delete(struct jobqueue_server *server, const char *ns);

#endif
