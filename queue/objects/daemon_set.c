#include "queue/objects/daemon_set.h"

void daemon_set_free(struct daemon_set *set)
{
    free(set->ns);
    free(set->name);
    pod_spec_release(set->spec);
    labels_free(&set->labels);
    free(set->only_node);
    *set = (struct daemon_set){0};
}
