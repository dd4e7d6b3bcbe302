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

bool extender_concerns(const struct scheduler_extender *extender, const struct resources *request)
{
    ARRAY_EACH (asked, request) {
        if (strings_contain(&extender->resources, asked->resource->name))
            return true;
    }
    return extender->resources.count == 0;
}

bool extender_may_be_ignored(const struct scheduler_extender *extender)
{
    return extender->is_ignorable || !extender->filter_verb;
}

/* An answer is about one pod, so it does not show that what the extender counts holds them all. */
bool extenders_leave_doubt(const struct scheduler_config *config, const struct resources *request)
{
    ARRAY_EACH (extender, &config->extenders) {
        bool filters_unseen =
            extender->filter_verb && (!config->consults_extenders || extender->counts_resources);
        if ((filters_unseen || extender->binds) && extender_concerns(extender, request))
            return true;
    }
    return false;
}

static void extender_free(struct scheduler_extender *extender)
{
    free(extender->url);
    free(extender->name);
    free(extender->filter_verb);
    free(extender->prioritize_verb);
    strings_free(&extender->resources);
    free(extender->tls.authority);
    free(extender->tls.certificate);
    free(extender->tls.key);
    free(extender->tls.authority_file);
    free(extender->tls.certificate_file);
    free(extender->tls.key_file);
    free(extender->tls.server_name);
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
        extender_free(extender);
    ARRAY_FREE(&config->extenders);
}
