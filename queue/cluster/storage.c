#include "queue/cluster/storage.h"

#include "queue/cluster/assessment.h"
#include "queue/cluster/cluster.h"
#include "queue/cluster/named.h"

static void claims_changed(struct cluster *cluster, struct space *space)
{
    cluster->storage.epoch++;
    for (struct shape *shape = space->shapes; shape; shape = shape->hh.next) {
        if (shape->spec->volumes.claims.count)
            shape_list_unverified(cluster, shape);
    }
    space_release(cluster, space);
}

void storage_put_claim(struct cluster *cluster, struct volume_claim *claim)
{
    struct space *space = space_acquire(cluster, claim->ns);
    PUT_NAMED(&space->claims, claim, volume_claim_free);
    claims_changed(cluster, space);
}

void storage_remove_claim(struct cluster *cluster, const char *ns, const char *name)
{
    struct space *space = space_acquire(cluster, ns);
    REMOVE_NAMED(&space->claims, name, volume_claim_free);
    claims_changed(cluster, space);
}

static void volumes_changed(struct storage *storage)
{
    storage->epoch++;
    storage->spares_are_current = false;
}

void storage_put_volume(struct cluster *cluster, struct volume *volume)
{
    PUT_NAMED(&cluster->storage.volumes, volume, volume_free);
    volumes_changed(&cluster->storage);
}

void storage_remove_volume(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->storage.volumes, name, volume_free);
    volumes_changed(&cluster->storage);
}

static void supply_changed(struct cluster *cluster)
{
    cluster->storage.epoch++;
    if (cluster->storage.users)
        cluster_assess(cluster);
}

void storage_put_class(struct cluster *cluster, struct storage_class *storage_class)
{
    PUT_NAMED(&cluster->storage.classes, storage_class, storage_class_free);
    supply_changed(cluster);
}

void storage_remove_class(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->storage.classes, name, storage_class_free);
    supply_changed(cluster);
}

void storage_put_csi_driver(struct cluster *cluster, struct csi_driver *driver)
{
    PUT_NAMED(&cluster->storage.drivers, driver, csi_driver_free);
    supply_changed(cluster);
}

void storage_remove_csi_driver(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->storage.drivers, name, csi_driver_free);
    supply_changed(cluster);
}

void storage_put_csi_node(struct cluster *cluster, struct csi_node *node)
{
    PUT_NAMED(&cluster->storage.nodes, node, csi_node_free);
    cluster->storage.epoch++;
}

void storage_remove_csi_node(struct cluster *cluster, const char *name)
{
    REMOVE_NAMED(&cluster->storage.nodes, name, csi_node_free);
    cluster->storage.epoch++;
}

void storage_free(struct storage *storage)
{
    FREE_NAMED(&storage->volumes, volume_free);
    FREE_NAMED(&storage->classes, storage_class_free);
    FREE_NAMED(&storage->nodes, csi_node_free);
    FREE_NAMED(&storage->drivers, csi_driver_free);
    ARRAY_FREE(&storage->spares);
}

const struct csi_node *storage_csi_node(const struct storage *storage, const char *name)
{
    const struct csi_node *node;
    FIND_NAMED(&storage->nodes, name, node);
    return node;
}

const struct csi_driver *storage_csi_driver(const struct storage *storage, const char *name)
{
    const struct csi_driver *driver;
    FIND_NAMED(&storage->drivers, name, driver);
    return driver;
}

/* One that is set aside for a claim bears on that claim everywhere. */
static char *only_host(const struct volume *volume)
{
    if (volume->claim_name || volume->nodes.count != 1)
        return "";
    ARRAY_EACH (requirement, &volume->nodes.items[0].labels) {
        if (requirement->op == REQUIRE_IN && requirement->values.count == 1 &&
            text_equal(requirement->key, HOSTNAME_LABEL))
            return requirement->values.items[0];
    }
    return "";
}

static int compare_spares(const void *left, const void *right)
{
    const struct spare_volume *a = left;
    const struct spare_volume *b = right;
    int by_host = strcmp(a->name, b->name);
    return by_host ? by_host : strcmp(a->volume->name, b->volume->name);
}

size_t storage_first_spare(struct storage *storage, const char *host)
{
    if (!storage->spares_are_current) {
        storage->spares.count = 0;
        ARRAY_EACH (volume, &storage->volumes) {
            if (volume->is_available)
                ARRAY_PUSH(&storage->spares, {only_host(volume), volume});
        }
        ARRAY_SORT(&storage->spares, compare_spares);
        storage->spares_are_current = true;
    }
    return NAMED_POSITION(&storage->spares, host);
}

/* For a NULL name the default; of several defaults, the API server takes the newest. */
static const struct storage_class *class_named(const struct storage *storage, const char *name)
{
    const struct storage_class *found = NULL;
    if (name) {
        FIND_NAMED(&storage->classes, name, found);
        return found;
    }
    ARRAY_EACH (each, &storage->classes) {
        if (each->is_default && (!found || each->created > found->created))
            found = each;
    }
    return found;
}

static enum mount_state state_of(const struct mount *mount)
{
    const struct volume_claim *claim = mount->claim;
    if (!mount->request)
        return MOUNT_MISSING_CLAIM;
    if (claim && claim->deleting)
        return MOUNT_DELETED_CLAIM;
    if (claim && (claim->is_bound || claim->is_lost))
        return mount->volume && !claim->is_lost ? MOUNT_BOUND : MOUNT_MISSING_VOLUME;
    if (claim && claim->volume)
        return MOUNT_UNBOUND;
    if (mount->storage_class && mount->storage_class->waits_for_pod)
        return MOUNT_AWAITS_POD;
    const char *class_name = mount->request->storage_class;
    if (!mount->storage_class && class_name && *class_name)
        return MOUNT_MISSING_CLASS;
    return claim ? MOUNT_UNBOUND : MOUNT_UNKNOWN;
}

bool mounts_next(const struct storage *storage, const struct shape *shape, struct mount *mount)
{
    const struct pod_volumes *volumes = &shape->spec->volumes;
    size_t index = mount->next;
    if (index == volumes->claims.count + volumes->ephemeral.count)
        return false;
    *mount = (struct mount){.next = index + 1};
    if (index < volumes->claims.count) {
        mount->name = volumes->claims.items[index];
        FIND_NAMED(&shape->space->claims, mount->name, mount->claim);
        mount->request = mount->claim ? &mount->claim->request : NULL;
    } else {
        mount->request = &volumes->ephemeral.items[index - volumes->claims.count];
        mount->name = mount->request->name;
    }
    if (mount->claim && mount->claim->volume)
        FIND_NAMED(&storage->volumes, mount->claim->volume, mount->volume);
    if (mount->request)
        mount->storage_class = class_named(storage, mount->request->storage_class);
    mount->state = state_of(mount);
    return true;
}

const char *mount_driver(const struct mount *mount)
{
    if (mount->volume)
        return mount->volume->driver;
    return mount->storage_class ? mount->storage_class->driver : NULL;
}
