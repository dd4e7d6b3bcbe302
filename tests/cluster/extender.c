#include "tests/cluster/extender.h"

#include <event2/buffer.h>
#include <netinet/in.h>
#include <unistd.h>

#include "controller/http_listener.h"
#include "tests/cluster/cluster.h"

static struct {
    int socket;
    struct evhttp *server;
    json_t *calls;
    ARRAY(struct evhttp_request *) hanging;
    bool has_recovered;
} extender;

static void reply_json(struct evhttp_request *request, json_t *value)
{
    char *body = json_dumps(value, JSON_COMPACT);
    http_reply(request, HTTP_OK, "application/json", body);
    free(body);
    json_decref(value);
}

static json_t *filter(const json_t *arguments)
{
    json_t *passed = json_array();
    json_t *failed = json_object();
    const json_t *names = field(arguments, "NodeNames");
    for (size_t i = 0; i < json_array_size(names); i++) {
        json_t *name = json_array_get(names, i);
        if (text_starts_with(json_string_value(name), "dusty"))
            json_object_set_new(failed, json_string_value(name), json_string("it is dusty"));
        else
            json_array_append(passed, name);
    }
    return json_pack("{so so}", "nodenames", passed, "failedNodes", failed);
}

static json_t *prioritize(const json_t *arguments)
{
    json_t *list = json_array();
    const json_t *nodes = field(arguments, "Nodes.items");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i);
        const char *score = object_label(node, "score");
        json_array_append_new(list, json_pack("{ss sI}", "Host", field_text(node, "metadata.name"),
                                              "Score", score ? strtoll(score, NULL, 10) : 0));
    }
    return list;
}

static void on_extender_call(struct evhttp_request *request, void *context)
{
    (void)context;
    struct evbuffer *body = evhttp_request_get_input_buffer(request);
    json_t *arguments =
        json_loadb((char *)evbuffer_pullup(body, -1), evbuffer_get_length(body), 0, NULL);
    const char *path = evhttp_request_get_uri(request);
    const char *agent = evhttp_find_header(evhttp_request_get_input_headers(request), "User-Agent");
    json_array_append_new(extender.calls,
                          json_pack("{ss ss so}", "path", path, "by",
                                    text_starts_with(agent, "musterd") ? "musterd" : "scheduler",
                                    "arguments", arguments));
    const char *mood = extender.has_recovered
                           ? NULL
                           : object_annotation(field(arguments, "Pod"), "testbed/extender");
    if (text_equal(mood, "hang"))
        ARRAY_PUSH(&extender.hanging, request);
    else if (text_equal(mood, "babble"))
        http_reply(request, HTTP_OK, "application/json", "\x1b[2J{]\xff");
    else if (text_equal(path, "/names/filter"))
        reply_json(request, filter(arguments));
    else if (text_equal(path, "/nodes/prioritize"))
        reply_json(request, prioritize(arguments));
    else
        http_reply_line(request, HTTP_NOTFOUND, "no such verb");
}

void extender_prepare(const char *path)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    extender.socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    require(extender.socket >= 0 && !bind(extender.socket, (struct sockaddr *)&address, size) &&
            !listen(extender.socket, SOMAXCONN) &&
            !getsockname(extender.socket, (struct sockaddr *)&address, &size));
    int port = ntohs(address.sin_port);
    char *config = xasprintf("apiVersion: kubescheduler.config.k8s.io/v1\n"
                             "kind: KubeSchedulerConfiguration\n"
                             "extenders:\n"
                             "- {urlPrefix: 'http://127.0.0.1:%d/names', filterVerb: filter,\n"
                             "   nodeCacheCapable: true, httpTimeout: 4s,\n"
                             "   managedResources: [{name: " SEAT "}]}\n"
                             "- {urlPrefix: 'http://127.0.0.1:%d/nodes/', weight: 100,\n"
                             "   prioritizeVerb: prioritize, httpTimeout: 4s,\n"
                             "   managedResources: [{name: " DESK "}]}\n",
                             port, port);
    file_store(path, config);
    free(config);
}

void extender_open(void)
{
    extender_close();
    extender.calls = json_array();
    extender.has_recovered = false;
    extender.server = evhttp_new(testbed_loop(test_bed()));
    evhttp_set_gencb(extender.server, on_extender_call, NULL);
    require(evhttp_accept_socket(extender.server, dup(extender.socket)) == 0);
}

void extender_recover(void)
{
    extender.has_recovered = true;
}

const json_t *extender_calls(void)
{
    return extender.calls;
}

void extender_close(void)
{
    ARRAY_EACH (request, &extender.hanging)
        http_reply_line(*request, HTTP_SERVUNAVAIL, "closing");
    ARRAY_FREE(&extender.hanging);
    if (extender.server)
        evhttp_free(extender.server);
    json_decref(extender.calls);
    extender.server = NULL;
    extender.calls = NULL;
}
