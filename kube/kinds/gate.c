#include "kube/kinds/gate.h"

#include "base/memory.h"
#include "kube/json.h"
#include "kube/names.h"

#define GATES "schedulingGates"

bool gate_find(const json_t *pod_spec, size_t *index)
{
    const json_t *gates = field(pod_spec, GATES);
    for (*index = 0; *index < json_array_size(gates); ++*index)
        if (field_is(json_array_get(gates, *index), "name", MUSTER_GATE))
            return true;
    return false;
}

void gate_add(json_t *pod_spec, size_t index)
{
    size_t present;
    if (!json_is_object(pod_spec) || gate_find(pod_spec, &present))
        return;
    if (!field(pod_spec, GATES))
        json_object_set_new(pod_spec, GATES, json_array());
    json_t *gates = field(pod_spec, GATES);
    json_array_insert_new(gates, MIN_OF(index, json_array_size(gates)),
                          json_pack("{ss}", "name", MUSTER_GATE));
}

void gate_remove(json_t *pod_spec)
{
    size_t index;
    while (gate_find(pod_spec, &index)) {
        json_t *gates = field(pod_spec, GATES);
        json_array_remove(gates, index);
        if (json_array_size(gates) == 0)
            json_object_del(pod_spec, GATES);
    }
}
