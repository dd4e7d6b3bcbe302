#include "queue/objects/storage.h"

/* Kubernetes checks a volume's affinity against the node's labels alone, so any field matches. */
bool volume_reaches(const struct volume *volume, const struct node_info *node)
{
    ARRAY_EACH (term, &volume->nodes) {
        if ((term->labels.count || term->fields.count) &&
            selector_matches(&term->labels, &node->labels))
            return true;
    }
    return volume->nodes.count == 0;
}

void volume_claim_free(struct volume_claim *claim)
{
    volume_request_free(&claim->request);
    free(claim->ns);
    free(claim->name);
    free(claim->uid);
    free(claim->volume);
    free(claim->selected_node);
    *claim = (struct volume_claim){0};
}

void volume_free(struct volume *volume)
{
    free(volume->name);
    free(volume->storage_class);
    labels_free(&volume->labels);
    node_terms_free(&volume->nodes);
    free(volume->driver);
    free(volume->handle);
    free(volume->claim_ns);
    free(volume->claim_name);
    free(volume->claim_uid);
    *volume = (struct volume){0};
}

void storage_class_free(struct storage_class *storage_class)
{
    free(storage_class->name);
    free(storage_class->driver);
    node_terms_free(&storage_class->allowed_nodes);
    *storage_class = (struct storage_class){0};
}

void csi_node_free(struct csi_node *node)
{
    free(node->name);
    ARRAY_EACH (limit, &node->limits)
        free(limit->driver);
    ARRAY_FREE(&node->limits);
    *node = (struct csi_node){0};
}

void csi_driver_free(struct csi_driver *driver)
{
    free(driver->name);
    *driver = (struct csi_driver){0};
}
