#include "kube/decode/decode.h"

#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"

static void tolerate(struct pod_spec *spec, const char *condition, enum taint_effect effect)
{
    ARRAY_PUSH(&spec->tolerations, {xasprintf("node.kubernetes.io/%s", condition), NULL, effect});
}

/* As the DaemonSet controller does for each pod. */
static void add_tolerations(struct pod_spec *spec, bool host_network)
{
    tolerate(spec, "not-ready", TAINT_NO_EXECUTE);
    tolerate(spec, "unreachable", TAINT_NO_EXECUTE);
    tolerate(spec, "disk-pressure", TAINT_NO_SCHEDULE);
    tolerate(spec, "memory-pressure", TAINT_NO_SCHEDULE);
    tolerate(spec, "pid-pressure", TAINT_NO_SCHEDULE);
    tolerate(spec, "unschedulable", TAINT_NO_SCHEDULE);
    if (host_network)
        tolerate(spec, "network-unavailable", TAINT_NO_SCHEDULE);
    pod_spec_seal(spec);
}

bool decode_daemon_set(const json_t *object, struct daemon_set *set, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *set = (struct daemon_set){.name = decode_name(&root)};
    set->ns = decode_namespace(&root);
    if (field(object, "metadata.deletionTimestamp"))
        return cursor_ok(&root);
    set->labels = decode_labels(&root, "spec.template.metadata.labels");
    struct cursor spec = cursor_at(&root, "spec.template.spec");
    set->only_node = xstrdup(cursor_text(&spec, "nodeName", NULL));
    set->spec = decode_template_spec(&spec);
    add_tolerations(set->spec, cursor_flag(&spec, "hostNetwork"));
    return cursor_ok(&root);
}
