#include "kube/provisioning.h"

#include <stdlib.h>

#include "kube/decode/parts.h"
#include "kube/encode.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/path.h"

#define REQUESTS "provisioningrequests"
#define TEMPLATES "podtemplates"
#define MARK_GANG MUSTER_PREFIX "for-gang"

static const char *message_of(const json_t *object, const char *type)
{
    const char *message = field_text(find_condition(object, type), "message");
    return message && *message ? message : NULL;
}

static void read_state(const json_t *object, struct provisioning *request)
{
    static const struct {
        const char *condition;
        enum provisioning_state state;
    } states[] = {
        {"Failed", PROVISIONING_FAILED},
        {"CapacityRevoked", PROVISIONING_FAILED},
        {"BookingExpired", PROVISIONING_EXPIRED},
        {"Provisioned", PROVISIONING_GRANTED},
    };
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (condition_holds(object, states[i].condition)) {
            request->state = states[i].state;
            request->message = xstrdup(message_of(object, states[i].condition));
            return;
        }
    }
    request->message = xstrdup(message_of(object, "Provisioned"));
}

bool provisioning_put(struct engine *engine, const json_t *object, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    const char *gang = object_annotation(object, MARK_GANG);
    if (!gang)
        return true;
    struct provisioning request = {
        .ns = decode_namespace(&root),
        .name = decode_name(&root),
        .gang = xstrdup(gang),
        .provisioning_class = xstrdup(cursor_text(&root, "spec.provisioningClassName", "")),
        .pod_sets = (uint32_t)json_array_size(field(object, "spec.podSets"))};
    read_state(object, &request);
    engine_put_provisioning(engine, &request);
    return cursor_ok(&root);
}

void provisioning_remove(struct engine *engine, const struct kube_identity *identity)
{
    engine_remove_provisioning(engine, identity->ns, identity->name);
}

size_t provisioning_steps(const struct write *write)
{
    return 1 + (write->kind == WRITE_ASK_FOR_NODES ? write->order->pod_sets.count
                                                   : write->order->stored_pod_sets);
}

static json_t *template_name(const struct write *write, size_t set)
{
    return json_sprintf("%s-%zu", write->name, set);
}

/* Takes the name. With an owner, they go with their workload even when Muster is gone. */
static json_t *metadata_for(const struct write *write, json_t *name)
{
    const struct node_order *order = write->order;
    json_t *owners = order->owner
                         ? json_pack("[{ss ss ss ss}]", "apiVersion", write->api_version, "kind",
                                     write->workload_kind, "name", order->owner, "uid", write->uid)
                         : NULL;
    return json_pack("{so s{ss} so*}", "name", name, "annotations", MARK_GANG, order->gang,
                     "ownerReferences", owners);
}

static struct write_request create_template(const struct write *write, size_t set)
{
    return (struct write_request){
        KUBE_CREATE, kube_path("v1", write->ns, TEMPLATES, NULL),
        json_pack("{ss ss so so}", "apiVersion", "v1", "kind", "PodTemplate", "metadata",
                  metadata_for(write, template_name(write, set)), "template",
                  encode_pod_set(&write->order->pod_sets.items[set]))};
}

static struct write_request create_request(const struct write *write)
{
    const struct node_order *order = write->order;
    json_t *sets = json_array();
    for (size_t set = 0; set < order->pod_sets.count; set++)
        json_array_append_new(sets, json_pack("{s{so} sI}", "podTemplateRef", "name",
                                              template_name(write, set), "count",
                                              (json_int_t)order->pod_sets.items[set].count));
    return (struct write_request){
        KUBE_CREATE, kube_path(PROVISIONING_API_VERSION, write->ns, REQUESTS, NULL),
        json_pack("{ss ss so s{ss so so}}", "apiVersion", PROVISIONING_API_VERSION, "kind",
                  "ProvisioningRequest", "metadata", metadata_for(write, json_string(write->name)),
                  "spec", "provisioningClassName", order->provisioning_class, "parameters",
                  encode_labels(&order->parameters), "podSets", sets)};
}

static struct write_request delete_template(const struct write *write, size_t set)
{
    json_auto_t *name = template_name(write, set);
    return (struct write_request){
        KUBE_DELETE, kube_path("v1", write->ns, TEMPLATES, json_string_value(name)), NULL};
}

struct write_request provisioning_request_for(const struct write *write, size_t step)
{
    if (write->kind == WRITE_ASK_FOR_NODES)
        return step < write->order->pod_sets.count ? create_template(write, step)
                                                   : create_request(write);
    if (step)
        return delete_template(write, step - 1);
    return (struct write_request){
        KUBE_DELETE, kube_path(PROVISIONING_API_VERSION, write->ns, REQUESTS, write->name), NULL};
}

enum write_result provisioning_result_of(const struct write *write,
                                         const struct kube_response *response, const char **message)
{
    bool is_asking = write->kind == WRITE_ASK_FOR_NODES;
    if (response->status == (is_asking ? 409 : 404))
        return WRITE_DONE;
    if (response->status != 404)
        return write_result_of(response);
    *message = "the cluster does not serve " PROVISIONING_API_VERSION;
    return WRITE_REFUSED;
}

/* Older autoscalers go by the second pair. */
void provisioning_mark_consumer(json_t *annotations, const struct write *write)
{
    static const char *const prefixes[] = {"autoscaling.x-k8s.io/",
                                           "cluster-autoscaler.kubernetes.io/"};
    for (size_t i = 0; write->request && i < COUNT_OF(prefixes); i++) {
        char *request = xasprintf("%sconsume-provisioning-request", prefixes[i]);
        char *class = xasprintf("%sprovisioning-class-name", prefixes[i]);
        json_object_set_new(annotations, request, json_string(write->request));
        json_object_set_new(annotations, class, json_string(write->request_class));
        free(request);
        free(class);
    }
}
