#include "queue/objects/pod_info.h"

void pod_info_free(struct pod_info *pod)
{
    free(pod->uid);
    free(pod->ns);
    free(pod->name);
    free(pod->owner);
    free(pod->role);
    pod_spec_release(pod->spec);
    labels_free(&pod->labels);
    free(pod->node);
    free(pod->nominated_node);
    free(pod->foreign_gate);
    free(pod->trouble);
    *pod = (struct pod_info){0};
}
