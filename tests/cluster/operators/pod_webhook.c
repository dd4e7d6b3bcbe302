#include "tests/cluster/operators/pod_webhook.h"

#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/http.h>
#include <openssl/ssl.h>
#include <string.h>

#include "base/base64.h"
#include "tests/cluster/operators/reconcile.h"
#include "tests/testbed/folder.h"
#include "tests/testbed/manifest.h"

/* Takes the text. */
static json_t *encoded(char *text)
{
    char *base64 = base64_encode(text, strlen(text));
    json_t *value = json_string(base64);
    free(base64);
    free(text);
    return value;
}

json_t *pod_webhook_configuration(const struct pod_webhook *webhook)
{
    json_t *configuration = manifest_parse(
        "{kind: MutatingWebhookConfiguration, metadata: {name: lws-stand-in},"
        " webhooks: [{name: pods.lws.example.com, admissionReviewVersions: [v1], sideEffects: None,"
        "   rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}],"
        "   objectSelector: {matchExpressions: "
        "     [{key: leaderworkerset.sigs.k8s.io/name, operator: Exists}]}}]}");
    json_object_set_new(json_array_get(field(configuration, "webhooks"), 0), "clientConfig",
                        json_pack("{so so}", "url",
                                  json_sprintf("https://127.0.0.1:%d/", webhook->port), "caBundle",
                                  encoded(file_contents(webhook->certificate_file))));
    return configuration;
}

static json_t *answer_to(const json_t *review)
{
    const json_t *pod = field(review, "request.object");
    json_t *labels = leader_worker_set_pod_labels(pod);
    json_object_update_missing(labels, field(pod, "metadata.labels"));
    json_t *patch =
        json_pack("[{ss ss so}]", "op", "add", "path", "/metadata/labels", "value", labels);
    json_t *answer =
        json_pack("{sO sO s{sO sb ss so}}", "apiVersion", field(review, "apiVersion"), "kind",
                  field(review, "kind"), "response", "uid", field(review, "request.uid"), "allowed",
                  true, "patchType", "JSONPatch", "patch", encoded(json_dumps(patch, 0)));
    json_decref(patch);
    return answer;
}

static void on_request(struct evhttp_request *request, void *context __attribute__((unused)))
{
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    json_t *review =
        json_loadb((const char *)evbuffer_pullup(input, -1), evbuffer_get_length(input), 0, NULL);
    json_t *answer = answer_to(review);
    char *body = json_dumps(answer, 0);
    evbuffer_add(evhttp_request_get_output_buffer(request), body, strlen(body));
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                      "application/json");
    evhttp_send_reply(request, HTTP_OK, "OK", NULL);
    free(body);
    json_decref(answer);
    json_decref(review);
}

static struct bufferevent *accept_tls(struct event_base *loop, void *context)
{
    return bufferevent_openssl_socket_new(loop, -1, SSL_new(context), BUFFEREVENT_SSL_ACCEPTING,
                                          BEV_OPT_CLOSE_ON_FREE);
}

bool pod_webhook_serve(struct event_base *loop, const struct pod_webhook *webhook,
                       struct error *error)
{
    SSL_CTX *tls = SSL_CTX_new(TLS_server_method());
    if (SSL_CTX_use_certificate_chain_file(tls, webhook->certificate_file) != 1 ||
        SSL_CTX_use_PrivateKey_file(tls, webhook->key_file, SSL_FILETYPE_PEM) != 1)
        return FAIL(error, "cannot load %s and its key", webhook->certificate_file);
    struct evhttp *server = evhttp_new(loop);
    evhttp_set_bevcb(server, accept_tls, tls);
    evhttp_set_gencb(server, on_request, NULL);
    return evhttp_bind_socket(server, "127.0.0.1", (uint16_t)webhook->port) == 0 ||
           FAIL(error, "cannot listen on port %d", webhook->port);
}
