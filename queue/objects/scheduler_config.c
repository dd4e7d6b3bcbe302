#include "queue/objects/scheduler_config.h"

const struct scheduler_profile *scheduler_profile_named(const struct scheduler_config *config,
                                                        const char *name)
{
    static const struct scheduler_profile stock = {.name = DEFAULT_SCHEDULER};
    const char *wanted = name ? name : DEFAULT_SCHEDULER;
    ARRAY_EACH (profile, &config->profiles) {
        if (text_equal(profile->name, wanted))
            return profile;
    }
    return !config->profiles.count && text_equal(wanted, stock.name) ? &stock : NULL;
}

bool scheduler_ignores(const struct scheduler_profile *profile, const struct resource *resource)
{
    if (!resource->is_extended)
        return false;
    ARRAY_EACH (group, &profile->ignored_groups) {
        if (text_starts_with(resource->name, *group) && resource->name[strlen(*group)] == '/')
            return true;
    }
    return strings_contain(&profile->ignored_resources, resource->name);
}

void scheduler_config_free(struct scheduler_config *config)
{
    ARRAY_EACH (profile, &config->profiles) {
        free(profile->name);
        node_terms_free(&profile->added_affinity);
        strings_free(&profile->ignored_resources);
        strings_free(&profile->ignored_groups);
        strings_free(&profile->unknown_plugins);
    }
    ARRAY_FREE(&config->profiles);
    ARRAY_EACH (extender, &config->extenders)
        strings_free(&extender->resources);
    ARRAY_FREE(&config->extenders);
}
