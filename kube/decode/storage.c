#include "kube/decode/storage.h"

#include "kube/decode/parts.h"
#include "kube/json.h"

/* The disk types that are built into Kubernetes. Most now go through a CSI driver. */
static const struct disk_type {
    const char *field;
    const char *provisioner;
    const char *driver;
} disk_types[] = {
    {"awsElasticBlockStore", "kubernetes.io/aws-ebs", "ebs.csi.aws.com"},
    {"azureDisk", "kubernetes.io/azure-disk", "disk.csi.azure.com"},
    {"cinder", "kubernetes.io/cinder", "cinder.csi.openstack.org"},
    {"gcePersistentDisk", "kubernetes.io/gce-pd", "pd.csi.storage.gke.io"},
    {"portworxVolume", "kubernetes.io/portworx-volume", "pxd.portworx.com"},
    {"vsphereVolume", "kubernetes.io/vsphere-volume", "csi.vsphere.vmware.com"},
    {"iscsi", NULL, NULL},
    {"rbd", NULL, NULL},
};

static const struct disk_type *disk_type_of(const json_t *source)
{
    for (size_t i = 0; i < COUNT_OF(disk_types); i++) {
        if (field(source, disk_types[i].field))
            return &disk_types[i];
    }
    return NULL;
}

static const char *driver_of(const char *provisioner)
{
    for (size_t i = 0; i < COUNT_OF(disk_types); i++) {
        if (text_equal(disk_types[i].provisioner, provisioner))
            return disk_types[i].driver;
    }
    return text_equal(provisioner, "kubernetes.io/no-provisioner") ? NULL : provisioner;
}

static unsigned decode_access_modes(const struct cursor *object)
{
    /* In the order of enum access_mode. */
    static const char *const names[] = {"ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany",
                                        "ReadWriteOncePod"};
    unsigned modes = 0;
    struct cursor list = cursor_at(object, "spec.accessModes");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        modes |= 1U << CURSOR_CHOICE(&item, "", names);
    return modes;
}

/* NULL if it is not stated, which for a claim differs from "". */
static const char *class_of(const struct cursor *object)
{
    const char *older = object_annotation(object->value, "volume.beta.kubernetes.io/storage-class");
    if (older || !field(object->value, "spec.storageClassName"))
        return older;
    return cursor_text(object, "spec.storageClassName", "");
}

static amount_t decode_size(const struct cursor *object, const char *path)
{
    struct cursor size = cursor_at(object, path);
    return decode_quantity(&size);
}

static struct volume_request decode_request(const struct cursor *claim, const char *name)
{
    struct volume_request request = {.name = xstrdup(name)};
    request.storage_class = xstrdup(class_of(claim));
    request.size = decode_size(claim, "spec.resources.requests.storage");
    request.selector = decode_label_selector(claim, "spec.selector");
    request.access_modes = decode_access_modes(claim);
    request.is_block = field_is(claim->value, "spec.volumeMode", "Block");
    return request;
}

struct pod_volumes decode_pod_volumes(const struct cursor *spec)
{
    struct pod_volumes volumes = {0};
    struct cursor list = cursor_at(spec, "volumes");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        const char *claim = cursor_text(&item, "persistentVolumeClaim.claimName", NULL);
        struct cursor own = cursor_at(&item, "ephemeral.volumeClaimTemplate");
        if (claim && !strings_contain(&volumes.claims, claim))
            strings_add(&volumes.claims, claim);
        if (own.value)
            ARRAY_PUSH(&volumes.ephemeral, decode_request(&own, cursor_text(&item, "name", "")));
        volumes.has_inline_disk |= disk_type_of(item.value) != NULL;
    }
    return volumes;
}

bool decode_volume_claim(const json_t *object, struct volume_claim *claim, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *claim = (struct volume_claim){.name = decode_name(&root)};
    claim->ns = decode_namespace(&root);
    claim->uid = decode_uid(&root);
    claim->request = decode_request(&root, claim->name);
    /* A stored claim that states no class was given no default. */
    if (!claim->request.storage_class && field(object, "metadata.uid"))
        claim->request.storage_class = xstrdup("");
    claim->volume = xstrdup(cursor_text(&root, "spec.volumeName", NULL));
    claim->selected_node = xstrdup(object_annotation(object, "volume.kubernetes.io/selected-node"));
    claim->is_bound = claim->volume && object_annotation(object, "pv.kubernetes.io/bind-completed");
    claim->is_lost = field_is(object, "status.phase", "Lost");
    claim->deleting = field(object, "metadata.deletionTimestamp") != NULL;
    return cursor_ok(&root);
}

bool decode_volume(const json_t *object, struct volume *volume, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *volume = (struct volume){.name = decode_name(&root)};
    const char *storage_class = class_of(&root);
    volume->storage_class = xstrdup(storage_class ? storage_class : "");
    volume->size = decode_size(&root, "spec.capacity.storage");
    volume->labels = decode_labels(&root, "metadata.labels");
    volume->nodes = decode_node_terms(&root, "spec.nodeAffinity.required");
    const struct disk_type *disk = disk_type_of(field(object, "spec"));
    volume->driver = xstrdup(cursor_text(&root, "spec.csi.driver", disk ? disk->driver : NULL));
    volume->handle = xstrdup(cursor_text(&root, "spec.csi.volumeHandle", volume->name));
    volume->claim_ns = xstrdup(cursor_text(&root, "spec.claimRef.namespace", NULL));
    volume->claim_name = xstrdup(cursor_text(&root, "spec.claimRef.name", NULL));
    volume->claim_uid = xstrdup(cursor_text(&root, "spec.claimRef.uid", NULL));
    volume->access_modes = decode_access_modes(&root);
    volume->is_block = field_is(object, "spec.volumeMode", "Block");
    const char *phase = cursor_text(&root, "status.phase", "Available");
    volume->is_available =
        cursor_ok(&root) && !field(object, "metadata.deletionTimestamp") &&
        (text_equal(phase, "Available") || (volume->claim_name && text_equal(phase, "Pending")));
    return cursor_ok(&root);
}

static struct node_terms decode_allowed_topologies(const struct cursor *root)
{
    struct node_terms terms = {0};
    struct cursor list = cursor_at(root, "allowedTopologies");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        struct node_term *term = ARRAY_ADD(&terms);
        struct cursor expressions = cursor_at(&item, "matchLabelExpressions");
        for (struct cursor each = {0}; cursor_next_item(&expressions, &each);)
            ARRAY_PUSH(&term->labels, {xstrdup(cursor_text(&each, "key", "")), REQUIRE_IN,
                                       decode_strings(&each, "values")});
    }
    return terms;
}

bool decode_storage_class(const json_t *object, struct storage_class *storage_class,
                          struct error *error)
{
    static const char *const modes[] = {"", "Immediate", "WaitForFirstConsumer"};
    struct cursor root = cursor_root(object, error);
    *storage_class = (struct storage_class){.name = decode_name(&root)};
    storage_class->driver = xstrdup(driver_of(cursor_text(&root, "provisioner", NULL)));
    storage_class->allowed_nodes = decode_allowed_topologies(&root);
    storage_class->created = field_instant(object, "metadata.creationTimestamp");
    storage_class->waits_for_pod =
        text_equal(modes[CURSOR_CHOICE(&root, "volumeBindingMode", modes)], "WaitForFirstConsumer");
    storage_class->is_default =
        text_equal(object_annotation(object, "storageclass.kubernetes.io/is-default-class"),
                   "true") ||
        text_equal(object_annotation(object, "storageclass.beta.kubernetes.io/is-default-class"),
                   "true");
    return cursor_ok(&root);
}

bool decode_csi_node(const json_t *object, struct csi_node *node, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *node = (struct csi_node){.name = decode_name(&root)};
    struct cursor list = cursor_at(&root, "spec.drivers");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        int64_t count = cursor_integer(&item, "allocatable.count", 0, INT32_MAX, -1);
        if (count >= 0)
            ARRAY_PUSH(&node->limits, {xstrdup(cursor_text(&item, "name", "")), (size_t)count});
    }
    return cursor_ok(&root);
}

bool decode_csi_driver(const json_t *object, struct csi_driver *driver, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    *driver = (struct csi_driver){.name = decode_name(&root)};
    driver->tracks_capacity = cursor_flag(&root, "spec.storageCapacity");
    return cursor_ok(&root);
}
