#include "controller/webhook/briefing.h"

#include "controller/mirror.h"
#include "kube/decode/queue_config.h"
#include "kube/kinds/companions.h"
#include "kube/kinds/kind.h"

static bool knows_sources(const struct mirror *mirror)
{
    static const char *const sources[] = {QUEUE_CONFIG_KIND, "JobQueue", "PriorityClass",
                                          "RuntimeClass"};
    bool knows = mirror != NULL;
    for (size_t i = 0; knows && i < COUNT_OF(sources); i++)
        knows = mirror_knows(mirror, sources[i]);
    for (size_t i = 0; knows && i < workload_kind_count(); i++) {
        const struct companion_kind *companion = workload_kind_at(i)->companions;
        for (; knows && companion && companion->name; companion++)
            knows = mirror_knows(mirror, companion->name);
    }
    return knows;
}

struct briefing *briefing_if_news(struct briefed *briefed, const struct engine *engine,
                                  const struct mirror *mirror)
{
    struct briefed now = {.any = true,
                          .is_complete = briefed->is_complete || knows_sources(mirror),
                          .rules_epoch = engine_rules_epoch(engine),
                          .companions_epoch = companions_epoch()};
    if (briefed->any && now.is_complete == briefed->is_complete &&
        now.rules_epoch == briefed->rules_epoch &&
        now.companions_epoch == briefed->companions_epoch)
        return NULL;
    *briefed = now;
    struct briefing *briefing = NEW(struct briefing);
    briefing->rules = engine_rulebook(engine);
    briefing->companions = rulebook_is_empty(briefing->rules) ? NULL : companions_copy();
    briefing->is_complete = now.is_complete;
    return briefing;
}

void briefing_destroy(struct briefing *briefing)
{
    if (!briefing)
        return;
    rulebook_destroy(briefing->rules);
    json_decref(briefing->companions);
    free(briefing);
}
