#include "queue/objects/node_group.h"

#include <stdlib.h>

void node_groups_free(struct node_groups *groups)
{
    ARRAY_EACH (group, groups) {
        free(group->name);
        labels_free(&group->selector);
        node_info_free(&group->pattern);
        free(group->provisioning_class);
        labels_free(&group->parameters);
    }
    ARRAY_FREE(groups);
}

void provisioning_free(struct provisioning *provisioning)
{
    free(provisioning->ns);
    free(provisioning->name);
    free(provisioning->gang);
    free(provisioning->provisioning_class);
    free(provisioning->message);
    *provisioning = (struct provisioning){0};
}
