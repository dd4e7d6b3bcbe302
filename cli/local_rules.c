#include "cli/local_rules.h"

#include "kube/decode/queue_config.h"
#include "kube/feed.h"
#include "kube/json.h"
#include "kube/rules/defaults.h"
#include "queue/rules/breach.h"

struct rulebook *local_rules_read(const struct manifests *manifests, const char *ns,
                                  struct console *console)
{
    struct engine_config config = engine_default_config();
    struct engine *engine = engine_create(&config);
    ARRAY_EACH (manifest, manifests) {
        bool is_queue = text_equal(manifest->kind, "JobQueue");
        if (!is_queue && !text_equal(manifest->kind, QUEUE_CONFIG_KIND))
            continue;
        if (is_queue && !field_text(manifest->object, "metadata.namespace"))
            field_set(manifest->object, "metadata.namespace", json_string(ns));
        struct error error;
        if (!feed_put(feed_for_kind(manifest->kind), engine, manifest->object, &error)) {
            manifest_locate(manifest, &error);
            console_warn(console, "%s", error.text);
        }
    }
    struct rulebook *rules = engine_rulebook(engine);
    engine_destroy(engine);
    return rules;
}

struct workload local_rules_decode(const struct rulebook *rules, const struct workload_kind *kind,
                                   json_t *draft, struct console *console)
{
    struct charter charter = rulebook_charter(rules, field_text(draft, "metadata.namespace"));
    defaults_apply(&charter, kind, draft, NULL);
    struct workload workload = workload_decode(kind, draft);
    char *breach = workload.problem ? NULL : breach_find(&charter, &workload, NULL);
    if (breach)
        console_warn(console, "%s %s would be refused: %s", kind->name, workload.name, breach);
    free(breach);
    return workload;
}
