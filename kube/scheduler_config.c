#include "kube/scheduler_config.h"

#include "base/base64.h"
#include "kube/decode/parts.h"
#include "kube/yaml.h"

#define KIND "KubeSchedulerConfiguration"
#define API_VERSION "kubescheduler.config.k8s.io/v1"
#define ALL_PLUGINS (~0U)
#define DEFAULT_EXTENDER_TIMEOUT (5 * SECOND)

/* Those without a bit rule out no node, or none that a filter of ours would have to follow. */
static const struct stock_plugin {
    const char *name;
    unsigned bit;
} stock_plugins[] = {
    {"NodeUnschedulable", PLUGIN_NODE_UNSCHEDULABLE},
    {"TaintToleration", PLUGIN_TAINT_TOLERATION},
    {"NodeAffinity", PLUGIN_NODE_AFFINITY},
    {"NodePorts", PLUGIN_NODE_PORTS},
    {"NodeResourcesFit", PLUGIN_NODE_RESOURCES_FIT},
    {"VolumeRestrictions", PLUGIN_VOLUME_RESTRICTIONS},
    {"NodeVolumeLimits", PLUGIN_NODE_VOLUME_LIMITS},
    {"VolumeBinding", PLUGIN_VOLUME_BINDING},
    {"VolumeZone", PLUGIN_VOLUME_ZONE},
    {"PodTopologySpread", PLUGIN_POD_TOPOLOGY_SPREAD},
    {"InterPodAffinity", PLUGIN_INTER_POD_AFFINITY},
    {"DynamicResources", PLUGIN_DYNAMIC_RESOURCES},
    {"AzureDiskLimits", 0},
    {"CinderLimits", 0},
    {"DefaultBinder", 0},
    {"DefaultPreemption", 0},
    {"EBSLimits", 0},
    {"GCEPDLimits", 0},
    {"ImageLocality", 0},
    {"NodeName", 0},
    {"NodeResourcesBalancedAllocation", 0},
    {"PrioritySort", 0},
    {"SchedulingGates", 0},
};

static const struct stock_plugin *stock_plugin_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(stock_plugins); i++) {
        if (text_equal(stock_plugins[i].name, name))
            return &stock_plugins[i];
    }
    return NULL;
}

static const char *name_of(const struct cursor *plugin)
{
    const char *name = cursor_text(plugin, "name", "");
    if (!*name)
        cursor_complain(plugin, "has no name");
    return name;
}

static unsigned plugins_listed(const struct cursor *profile, const char *path)
{
    unsigned plugins = 0;
    struct cursor list = cursor_at(profile, path);
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        const char *name = name_of(&item);
        const struct stock_plugin *plugin = stock_plugin_named(name);
        if (text_equal(name, "*"))
            plugins = ALL_PLUGINS;
        else if (plugin)
            plugins |= plugin->bit;
    }
    return plugins;
}

/* Enabling outranks disabling, and what is said of `filter` outranks `multiPoint`. */
static unsigned decode_disabled(const struct cursor *profile)
{
    unsigned disabled = plugins_listed(profile, "plugins.multiPoint.disabled");
    disabled &= ~plugins_listed(profile, "plugins.multiPoint.enabled");
    disabled |= plugins_listed(profile, "plugins.filter.disabled");
    return disabled & ~plugins_listed(profile, "plugins.filter.enabled");
}

static struct strings decode_unknown_plugins(const struct cursor *profile)
{
    static const char *const can_refuse[] = {
        "plugins.multiPoint.enabled", "plugins.preEnqueue.enabled", "plugins.preFilter.enabled",
        "plugins.filter.enabled",     "plugins.reserve.enabled",    "plugins.permit.enabled",
        "plugins.preBind.enabled",    "plugins.bind.enabled",
    };
    struct strings unknown = {0};
    for (size_t i = 0; i < COUNT_OF(can_refuse); i++) {
        struct cursor list = cursor_at(profile, can_refuse[i]);
        for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
            const char *name = name_of(&item);
            if (!stock_plugin_named(name) && !strings_contain(&unknown, name))
                strings_add(&unknown, name);
        }
    }
    return unknown;
}

static bool has_hard_default(const struct cursor *arguments)
{
    struct cursor list = cursor_at(arguments, "defaultConstraints");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        if (text_equal(cursor_text(&item, "whenUnsatisfiable", NULL), "DoNotSchedule"))
            return true;
    }
    return false;
}

static void decode_arguments(const struct cursor *entry, struct scheduler_profile *profile)
{
    const char *plugin = name_of(entry);
    struct cursor arguments = cursor_at(entry, "args");
    if (text_equal(plugin, "NodeAffinity")) {
        profile->added_affinity = decode_node_terms(&arguments, "addedAffinity." REQUIRED);
    } else if (text_equal(plugin, "NodeResourcesFit")) {
        profile->ignored_resources = decode_strings(&arguments, "ignoredResources");
        profile->ignored_groups = decode_strings(&arguments, "ignoredResourceGroups");
    } else if (text_equal(plugin, "PodTopologySpread")) {
        profile->has_default_spread = has_hard_default(&arguments);
    }
}

/* False, with a complaint, for a name that has come before. */
static bool is_first_mention(struct strings *seen, const struct cursor *item, const char *name)
{
    if (strings_contain(seen, name)) {
        cursor_complain(item, "\"%.60s\" is there twice", name);
        return false;
    }
    strings_add(seen, name);
    return true;
}

static struct scheduler_profile decode_profile(const struct cursor *item)
{
    struct scheduler_profile profile = {
        .name = xstrdup(cursor_text(item, "schedulerName", DEFAULT_SCHEDULER))};
    profile.disabled = decode_disabled(item);
    profile.unknown_plugins = decode_unknown_plugins(item);
    struct strings seen = {0};
    struct cursor list = cursor_at(item, "pluginConfig");
    for (struct cursor entry = {0}; cursor_next_item(&list, &entry);) {
        if (is_first_mention(&seen, &entry, name_of(&entry)))
            decode_arguments(&entry, &profile);
    }
    strings_free(&seen);
    return profile;
}

static void decode_profiles(const struct cursor *root, struct scheduler_config *config)
{
    struct strings seen = {0};
    struct cursor list = cursor_at(root, "profiles");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);) {
        if (is_first_mention(&seen, &item, cursor_text(&item, "schedulerName", DEFAULT_SCHEDULER)))
            ARRAY_PUSH(&config->profiles, decode_profile(&item));
    }
    strings_free(&seen);
    if (!config->profiles.count)
        ARRAY_PUSH(&config->profiles, {.name = xstrdup(DEFAULT_SCHEDULER)});
}

static char *decode_pem(const struct cursor *tls, const char *path)
{
    struct cursor at = cursor_at(tls, path);
    const char *encoded = cursor_text(&at, "", NULL);
    size_t length;
    char *pem = encoded ? base64_decode(encoded, &length) : NULL;
    if (encoded && !pem)
        cursor_complain(&at, "is not base64");
    return pem;
}

/* As in the scheduler, enableHTTPS without an authority means that the server is not verified. */
static struct extender_tls decode_tls(const struct cursor *item)
{
    struct cursor at = cursor_at(item, "tlsConfig");
    struct extender_tls tls = {.authority = decode_pem(&at, "caData")};
    tls.certificate = decode_pem(&at, "certData");
    tls.key = decode_pem(&at, "keyData");
    tls.authority_file = xstrdup(cursor_text(&at, "caFile", NULL));
    tls.certificate_file = xstrdup(cursor_text(&at, "certFile", NULL));
    tls.key_file = xstrdup(cursor_text(&at, "keyFile", NULL));
    tls.server_name = xstrdup(cursor_text(&at, "serverName", NULL));
    bool has_authority = tls.authority || tls.authority_file;
    tls.is_insecure = cursor_flag(&at, "insecure");
    if (tls.is_insecure && has_authority)
        cursor_complain(&at, "cannot be insecure and also name an authority");
    tls.is_insecure |= cursor_flag(item, "enableHTTPS") && !has_authority;
    return tls;
}

static duration_t decode_timeout(const struct cursor *item)
{
    struct cursor at = cursor_at(item, "httpTimeout");
    const char *text = cursor_text(&at, "", "0");
    duration_t timeout = 0;
    struct error why;
    if (!text_equal(text, "0") && !duration_parse(text, &timeout, &why))
        cursor_complain(&at, "must be a duration such as 5s or 500ms");
    return timeout > 0 ? timeout : DEFAULT_EXTENDER_TIMEOUT;
}

static char *name_for_messages(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    const char *name = scheme_end ? scheme_end + strlen("://") : url;
    const char *password_end = memrchr(name, '@', strcspn(name, "/"));
    name = password_end ? password_end + 1 : name;
    size_t length = strlen(name);
    while (length && name[length - 1] == '/')
        length--;
    return xstrndup(name, length);
}

static void decode_extender(const struct cursor *item, struct scheduler_config *config,
                            struct strings *ignored)
{
    struct scheduler_extender *extender = ARRAY_ADD(&config->extenders);
    extender->url = xstrdup(cursor_text(item, "urlPrefix", ""));
    extender->name = name_for_messages(extender->url);
    extender->filter_verb = xstrdup(cursor_text(item, "filterVerb", NULL));
    extender->prioritize_verb = xstrdup(cursor_text(item, "prioritizeVerb", NULL));
    extender->binds = cursor_text(item, "bindVerb", NULL) != NULL;
    extender->weight = cursor_integer(item, "weight", INT64_MIN, INT64_MAX, 0);
    extender->timeout = decode_timeout(item);
    extender->tls = decode_tls(item);
    extender->knows_nodes = cursor_flag(item, "nodeCacheCapable");
    extender->is_ignorable = cursor_flag(item, "ignorable");
    struct cursor list = cursor_at(item, "managedResources");
    for (struct cursor resource = {0}; cursor_next_item(&list, &resource);) {
        strings_add(&extender->resources, name_of(&resource));
        if (!cursor_flag(&resource, "ignoredByScheduler"))
            continue;
        extender->counts_resources = true;
        strings_add(ignored, name_of(&resource));
    }
}

/* The resources that extenders take over replace each profile's own list, as in the scheduler. */
static void decode_extenders(const struct cursor *root, struct scheduler_config *config)
{
    struct strings ignored = {0};
    struct cursor list = cursor_at(root, "extenders");
    for (struct cursor item = {0}; cursor_next_item(&list, &item);)
        decode_extender(&item, config, &ignored);
    ARRAY_EACH (profile, &config->profiles) {
        if (ignored.count)
            strings_free(&profile->ignored_resources);
        ARRAY_EACH (name, &ignored)
            strings_add(&profile->ignored_resources, *name);
    }
    strings_free(&ignored);
}

bool scheduler_config_decode(const json_t *object, struct scheduler_config *config,
                             struct error *error)
{
    static const char *const kinds[] = {KIND};
    static const char *const versions[] = {API_VERSION};
    struct cursor root = cursor_root(object, error);
    *config = (struct scheduler_config){0};
    CURSOR_CHOICE(&root, "kind", kinds);
    CURSOR_CHOICE(&root, "apiVersion", versions);
    decode_profiles(&root, config);
    decode_extenders(&root, config);
    if (!cursor_ok(&root))
        scheduler_config_free(config);
    return cursor_ok(&root);
}

bool scheduler_config_read(const char *path, struct scheduler_config *config, struct error *error)
{
    *config = (struct scheduler_config){0};
    json_t *documents = yaml_read_file(path, error);
    if (!documents)
        return false;
    size_t count = json_array_size(documents);
    bool read = count == 1 ? scheduler_config_decode(json_array_get(documents, 0), config, error)
                           : FAIL(error, "must hold one " KIND ", not %zu documents", count);
    json_decref(documents);
    return read || FAIL_IN(error, "%s", path);
}
