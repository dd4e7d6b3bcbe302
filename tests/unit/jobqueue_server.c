#include "tests/unit/jobqueue_server.h"

#include <event2/buffer.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "kube/json.h"
#include "tests/unit/unit.h"

/* Takes the value. */
static struct evbuffer *json_line(json_t *value)
{
    struct evbuffer *buffer = evbuffer_new();
    char *text = json_dumps(value, JSON_COMPACT);
    evbuffer_add_printf(buffer, "%s\n", text);
    free(text);
    json_decref(value);
    return buffer;
}

static void reply(struct evhttp_request *request, int status, json_t *body)
{
    struct evbuffer *buffer = json_line(body);
    evhttp_send_reply(request, status, "", buffer);
    evbuffer_free(buffer);
}

static void announce(struct jobqueue_server *server, const char *type, json_t *queue)
{
    json_object_set_new(field(queue, "metadata"), "resourceVersion",
                        json_sprintf("%d", ++server->version));
    if (!server->watch)
        return;
    struct evbuffer *buffer = json_line(json_pack("{ss sO}", "type", type, "object", queue));
    evhttp_send_reply_chunk(server->watch, buffer);
    evbuffer_free(buffer);
}

static void end_watch(struct jobqueue_server *server)
{
    if (server->watch)
        evhttp_send_reply_end(server->watch);
    server->watch = NULL;
}

static void serve_read(struct jobqueue_server *server, struct evhttp_request *request)
{
    if (strstr(evhttp_request_get_uri(request), "watch=")) {
        end_watch(server);
        server->watch = request;
        evhttp_send_reply_start(request, 200, "");
        return;
    }
    json_t *items = json_array();
    const char *ns;
    json_t *queue;
    json_object_foreach (server->queues, ns, queue)
        json_array_append(items, queue);
    reply(request, 200,
          json_pack("{s{so} so}", "metadata", "resourceVersion",
                    json_sprintf("%d", server->version), "items", items));
}

static void serve_create(struct jobqueue_server *server, struct evhttp_request *request,
                         const char *ns, json_t *queue)
{
    server->creates++;
    if (text_equal(ns, server->terminating)) {
        reply(request, 403,
              json_pack("{s{s[{ss}]}}", "details", "causes", "reason", "NamespaceTerminating"));
        return;
    }
    json_object_set_new(field(queue, "metadata"), "uid", json_sprintf("uid-%d", server->version));
    json_object_set(server->queues, ns, queue);
    announce(server, "ADDED", queue);
    reply(request, 201, json_incref(queue));
}

static void serve_patch(struct jobqueue_server *server, struct evhttp_request *request,
                        const char *ns, const json_t *patch)
{
    strings_add(&server->patches, ns);
    json_t *queue = json_object_get(server->queues, ns);
    if (!queue) {
        reply(request, 404, json_object());
    } else if (server->failures_left > 0) {
        server->failures_left--;
        reply(request, 500, json_object());
    } else {
        json_object_set(queue, "status", field(json_array_get(patch, 0), "value"));
        announce(server, "MODIFIED", queue);
        reply(request, 200, json_incref(queue));
    }
}

static void serve(struct evhttp_request *request, void *context)
{
    struct jobqueue_server *server = context;
    char ns[64];
    if (sscanf(evhttp_request_get_uri(request), "/apis/muster.dev/v1alpha1/namespaces/%63[^/]",
               ns) != 1) {
        serve_read(server, request);
        return;
    }
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    size_t length = evbuffer_get_length(input);
    json_t *body = json_loadb((const char *)evbuffer_pullup(input, -1), length, 0, NULL);
    if (evhttp_request_get_command(request) == EVHTTP_REQ_POST) {
        serve_create(server, request, ns, body);
    } else {
        server->largest_patch = MAX_OF(server->largest_patch, length);
        serve_patch(server, request, ns, body);
    }
    json_decref(body);
}

struct jobqueue_server *jobqueue_server_start(struct event_base *loop)
{
    struct jobqueue_server *server = NEW(struct jobqueue_server);
    *server =
        (struct jobqueue_server){.http = evhttp_new(loop), .queues = json_object(), .version = 1};
    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_POST | EVHTTP_REQ_PATCH);
    evhttp_set_gencb(server->http, serve, server);
    struct evhttp_bound_socket *bound =
        evhttp_bind_socket_with_handle(server->http, "127.0.0.1", 0);
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    require(bound && getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address,
                                 &size) == 0);
    server->port = ntohs(address.sin_port);
    return server;
}

void jobqueue_server_stop(struct jobqueue_server *server)
{
    end_watch(server);
    evhttp_free(server->http);
    json_decref(server->queues);
    strings_free(&server->patches);
    free(server);
}

struct kube_client *jobqueue_server_client(const struct jobqueue_server *server,
                                           struct event_base *loop)
{
    char path[] = "/tmp/muster-kubeconfig-XXXXXX";
    int file = mkstemp(path);
    require(file >= 0);
    dprintf(file,
            "current-context: test\n"
            "contexts: [{name: test, context: {cluster: test}}]\n"
            "clusters: [{name: test, cluster: {server: 'http://127.0.0.1:%d'}}]\n",
            server->port);
    close(file);
    struct error error;
    struct kube_config *config = kube_config_load(path, NULL, &error);
    unlink(path);
    struct kube_client_options options = {.user_agent = "test"};
    struct kube_client *client = config ? kube_client_create(loop, config, &options, &error) : NULL;
    if (!client)
        fail_now("%s", error.text);
    return client;
}

void jobqueue_server_delete(struct jobqueue_server *server, const char *ns)
{
    announce(server, "DELETED", json_object_get(server->queues, ns));
    json_object_del(server->queues, ns);
}
