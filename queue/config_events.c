#include "queue/config_events.h"

#include "queue/gang.h"

void engine_put_config(struct engine *engine, struct queue_config *config)
{
    queue_config_free(&engine->settings);
    engine->settings = *config;
    *config = (struct queue_config){0};
    engine->settings_epoch++;
    gpu_stock_forget(&engine->gpu_stock);
    for (struct gang *gang = engine->gangs; gang; gang = gang->hh.next)
        gang_refresh(engine, gang);
    engine->rules_epoch++;
    engine->policies_changed = true;
    engine->changed = true;
    engine->counters.revision++;
    ledger_limits_changed(&engine->cluster.ledger);
}

void engine_remove_config(struct engine *engine)
{
    engine_put_config(engine, &(struct queue_config){0});
}
