#include "queue/cluster_events.h"

#include <utlist.h>

#include "queue/gang.h"

/* No earlier verdict stands, and no booked slot is sure of its node. */
static void rules_changed(struct engine *engine, bool only_with_claims)
{
    struct ledger *ledger = &engine->cluster.ledger;
    const struct charge *charge;
    DL_FOREACH2 (ledger->bookings, charge, next_booking) {
        if (!only_with_claims || pod_has_claims(&charge->terms.shape->spec->volumes))
            gang_wake(engine, charge->terms.booker);
    }
    ledger_limits_changed(ledger);
    engine->changed = true;
}

static void storage_changed(struct engine *engine)
{
    if (engine->cluster.storage.users)
        rules_changed(engine, true);
}

void engine_set_scheduler_config(struct engine *engine, struct scheduler_config *config)
{
    cluster_set_scheduler_config(&engine->cluster, config);
    rules_changed(engine, false);
}

void engine_put_namespace(struct engine *engine, const char *ns, struct labels *labels)
{
    if (cluster_label_space(&engine->cluster, ns, labels))
        rules_changed(engine, false);
}

void engine_remove_namespace(struct engine *engine, const char *ns)
{
    engine_put_namespace(engine, ns, &(struct labels){0});
}

void engine_put_daemon_set(struct engine *engine, struct daemon_set *set)
{
    if (daemons_put(&engine->cluster, set))
        rules_changed(engine, false);
}

void engine_remove_daemon_set(struct engine *engine, const char *ns, const char *name)
{
    if (daemons_remove(&engine->cluster, ns, name))
        rules_changed(engine, false);
}

void engine_put_volume_claim(struct engine *engine, struct volume_claim *claim)
{
    storage_put_claim(&engine->cluster, claim);
    storage_changed(engine);
}

void engine_remove_volume_claim(struct engine *engine, const char *ns, const char *name)
{
    storage_remove_claim(&engine->cluster, ns, name);
    storage_changed(engine);
}

void engine_put_volume(struct engine *engine, struct volume *volume)
{
    storage_put_volume(&engine->cluster, volume);
    storage_changed(engine);
}

void engine_remove_volume(struct engine *engine, const char *name)
{
    storage_remove_volume(&engine->cluster, name);
    storage_changed(engine);
}

void engine_put_storage_class(struct engine *engine, struct storage_class *storage_class)
{
    storage_put_class(&engine->cluster, storage_class);
    storage_changed(engine);
}

void engine_remove_storage_class(struct engine *engine, const char *name)
{
    storage_remove_class(&engine->cluster, name);
    storage_changed(engine);
}

void engine_put_csi_node(struct engine *engine, struct csi_node *node)
{
    storage_put_csi_node(&engine->cluster, node);
    storage_changed(engine);
}

void engine_remove_csi_node(struct engine *engine, const char *name)
{
    storage_remove_csi_node(&engine->cluster, name);
    storage_changed(engine);
}

void engine_put_csi_driver(struct engine *engine, struct csi_driver *driver)
{
    storage_put_csi_driver(&engine->cluster, driver);
    storage_changed(engine);
}

void engine_remove_csi_driver(struct engine *engine, const char *name)
{
    storage_remove_csi_driver(&engine->cluster, name);
    storage_changed(engine);
}
