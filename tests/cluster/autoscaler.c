#include "tests/cluster/autoscaler.h"

#include <stdlib.h>

#include "tests/cluster/cluster.h"
#include "tests/cluster/operators/parts.h"

#define REQUEST "ProvisioningRequest"

void autoscaler_install(void)
{
    output_of(kubectl(ADMIN, "apply", "-f", "tests/cluster/provisioning-crd.yaml"));
    WAIT_UNTIL(kubectl(ADMIN, "get", "provisioningrequests").status == 0);
}

static int gpus_of(const json_t *spec)
{
    const json_t *limits = field(json_array_get(field(spec, "containers"), 0), "resources.limits");
    const char *gpus = json_string_value(json_object_get(limits, "nvidia.com/gpu"));
    return gpus ? (int)strtol(gpus, NULL, 10) : 0;
}

static bool is_in_group(const json_t *node)
{
    return object_label(node, AUTOSCALER_GROUP_LABEL) != NULL;
}

static int gpus_bound_to(const json_t *node)
{
    int gpus = 0;
    EACH_OF (pod, list_objects("Pod")) {
        if (field_is(pod, "spec.nodeName", name_of(node)) && !pod_has_ended(pod))
            gpus += gpus_of(field(pod, "spec"));
    }
    return gpus;
}

/* -1 if a template is missing. */
static int gpus_asked_by(const json_t *request)
{
    int gpus = 0;
    EACH_OF (set, field(request, "spec.podSets")) {
        const json_t *template = get_object("PodTemplate", field_text(set, "podTemplateRef.name"));
        if (!template)
            return -1;
        gpus += gpus_of(field(template, "template.spec")) * (int)field_integer(set, "count", 0);
    }
    return gpus;
}

static int gpus_booked(void)
{
    int gpus = 0;
    EACH_OF (request, list_objects(REQUEST)) {
        if (holds(request, "Provisioned") && !holds(request, "BookingExpired"))
            gpus += gpus_asked_by(request);
    }
    return gpus;
}

/* False if they would take the group past its maximum. */
static bool order_nodes_for(struct autoscaler *autoscaler, int gpus)
{
    int nodes = autoscaler->ordered;
    gpus += gpus_booked();
    EACH_OF (node, list_objects("Node")) {
        nodes += is_in_group(node);
        gpus += is_in_group(node) ? gpus_bound_to(node) : 0;
    }
    int needed = (gpus + AUTOSCALER_NODE_GPUS - 1) / AUTOSCALER_NODE_GPUS;
    if (needed > autoscaler->max_nodes)
        return false;
    autoscaler->ordered += MAX_OF(needed - nodes, 0);
    autoscaler->ever_ordered += MAX_OF(needed - nodes, 0);
    return true;
}

static void answer(const json_t *request, const char *type, const char *status, const char *message)
{
    patch_status(REQUEST, name_of(request),
                 formatted("{status: {conditions: [{type: Accepted, status: 'True'},"
                           " {type: %s, status: '%s', message: %s}]}}",
                           type, status, message));
}

static void serve(struct autoscaler *autoscaler, const json_t *request)
{
    int gpus = gpus_asked_by(request);
    if (gpus < 0)
        answer(request, "Failed", "True", "a template is missing");
    else if (order_nodes_for(autoscaler, gpus))
        answer(request, "Provisioned", "True", "capacity is on its way");
    else
        answer(request, "Provisioned", "False", "capacity is not found");
}

static bool calls_for_a_node(const json_t *pod)
{
    const json_t *verdict = item_with(field(pod, "status.conditions"), "type", "PodScheduled");
    return field_is(verdict, "reason", "Unschedulable") && !is_being_deleted(pod) &&
           !object_annotation(pod, "autoscaling.x-k8s.io/consume-provisioning-request");
}

bool autoscaler_scale_up(struct autoscaler *autoscaler)
{
    EACH_OF (request, list_objects(REQUEST)) {
        if (!holds(request, "Provisioned") && !holds(request, "Failed"))
            serve(autoscaler, request);
    }
    int gpus = 0;
    EACH_OF (pod, list_objects("Pod")) {
        gpus += calls_for_a_node(pod) ? gpus_of(field(pod, "spec")) : 0;
        if (gpus)
            order_nodes_for(autoscaler, gpus);
    }
    return true;
}

void autoscaler_scale_down(void)
{
    int booked = gpus_booked();
    EACH_OF (node, list_objects("Node")) {
        if (!is_in_group(node) || gpus_bound_to(node))
            continue;
        if (booked <= 0)
            delete_object("Node", name_of(node));
        booked -= AUTOSCALER_NODE_GPUS;
    }
}

void autoscaler_deliver(struct autoscaler *autoscaler, int nodes)
{
    assert_true(nodes <= autoscaler->ordered);
    for (; nodes > 0; nodes--)
        make_node(formatted("new-%d", autoscaler->ever_ordered - autoscaler->ordered--),
                  .gpus = AUTOSCALER_NODE_GPUS, .labels = "{" AUTOSCALER_GROUP_LABEL ": gpu}",
                  .taints = "[{key: gpu, effect: NoSchedule}]");
}
