#include "kube/decode/decode.h"

#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/json.h"
#include "kube/kinds/marks.h"
#include "kube/rules/timing_stamps.h"

enum {
    LONGEST_TROUBLE = 300
};

static char *describe_waiting(const json_t *waiting)
{
    const char *reason = field_text(waiting, "reason");
    if (!reason || text_equal(reason, "ContainerCreating") || text_equal(reason, "PodInitializing"))
        return NULL;
    const char *message = field_text(waiting, "message");
    char *whole = xasprintf("%s%s%s", reason, message ? ": " : "", message ? message : "");
    char *trouble = text_message(whole, LONGEST_TROUBLE);
    free(whole);
    return trouble;
}

static void read_container_statuses(const json_t *statuses, struct pod_info *pod)
{
    for (size_t i = 0; i < json_array_size(statuses); i++) {
        const json_t *status = json_array_get(statuses, i);
        if (field(status, "state.running") || field(status, "state.terminated") ||
            field(status, "lastState.terminated"))
            pod->progress = POD_STARTED;
        if (!pod->trouble)
            pod->trouble = describe_waiting(field(status, "state.waiting"));
    }
}

static void read_progress(const json_t *object, struct pod_info *pod)
{
    pod->ready = condition_holds(object, "Ready");
    read_container_statuses(field(object, "status.initContainerStatuses"), pod);
    read_container_statuses(field(object, "status.containerStatuses"), pod);
    const char *phase = field_text(object, "status.phase");
    if (text_equal(phase, "Running"))
        pod->progress = POD_STARTED;
    else if (text_equal(phase, "Succeeded"))
        pod->progress = POD_SUCCEEDED;
    else if (text_equal(phase, "Failed"))
        pod->progress = POD_FAILED;
}

static void read_verdict(const json_t *object, struct pod_info *pod)
{
    const json_t *scheduled = find_condition(object, "PodScheduled");
    pod->rejected = !pod->node && field_is(scheduled, "status", "False") &&
                    field_is(scheduled, "reason", "Unschedulable");
    const char *message = field_text(scheduled, "message");
    if (pod->rejected && message)
        pod->trouble = text_message(message, LONGEST_TROUBLE);
}

bool decode_pod(const json_t *object, struct pod_info *pod, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *pod = (struct pod_info){.name = decode_name(&root), .rank = -1};
    pod->ns = decode_namespace(&root);
    pod->uid = decode_uid(&root);
    pod->labels = decode_labels(&root, "metadata.labels");
    pod->spec = decode_spec_of_pod(&root);
    pod->node = xstrdup(cursor_text(&root, "spec.nodeName", NULL));
    pod->nominated_node = xstrdup(cursor_text(&root, "status.nominatedNodeName", NULL));
    pod->gated = spec_has_our_gate(field(object, "spec"));
    pod->foreign_gate = xstrdup(spec_foreign_gate(field(object, "spec")));
    pod->deleting = field(object, "metadata.deletionTimestamp") != NULL;
    pod->gone_by = field_instant(object, "metadata.deletionTimestamp");
    read_verdict(object, pod);
    read_progress(object, pod);
    pod->admitted = object_stamp(object, STAMP_ADMITTED, 0);
    pod->granted_time = timing_stamps_read(object).granted;
    marks_claim_pod(object, pod);
    return cursor_ok(&root);
}
