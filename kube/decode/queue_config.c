#include "kube/decode/queue_config.h"

#include "kube/checks.h"
#include "kube/decode/cursor.h"
#include "kube/decode/node_settings.h"
#include "kube/decode/rules.h"

static void decode_checks(const struct cursor *section, struct queue_config *config)
{
    config->checks = decode_check_rules(section);
}

static void decode_policy_section(const struct cursor *section, struct queue_config *config)
{
    config->policy = decode_rules(section);
}

static void decode_presets_section(const struct cursor *section, struct queue_config *config)
{
    config->presets = decode_presets(section);
}

/* `decode` is called only if the section is there, and complains through the cursor. */
static const struct section {
    const char *path;
    void (*decode)(const struct cursor *section, struct queue_config *config);
} sections[CONFIG_SECTION_COUNT] = {
    [CONFIG_POLICY] = {"spec.policy", decode_policy_section},
    [CONFIG_PRESETS] = {"spec.presets", decode_presets_section},
    [CONFIG_GPU_LABELS] = {"spec.gpuLabels", decode_gpu_labels},
    [CONFIG_NODE_GROUPS] = {"spec.nodeGroups", decode_node_groups},
    [CONFIG_CHECKS] = {"spec.checks", decode_checks},
};

static bool decode_section(const json_t *object, const struct section *section,
                           struct queue_config *config, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    if (!text_equal(cursor_text(&root, "metadata.name", NULL), QUEUE_CONFIG_NAME))
        cursor_complain(&root, "metadata.name: must be \"" QUEUE_CONFIG_NAME "\"");
    struct cursor at = cursor_at(&root, section->path);
    if (at.value)
        section->decode(&at, config);
    return cursor_ok(&root);
}

bool decode_queue_config(const json_t *object, struct queue_config *config, struct error *error)
{
    *config = (struct queue_config){0};
    bool whole = true;
    for (size_t i = 0; i < CONFIG_SECTION_COUNT; i++) {
        struct error complaint;
        if (decode_section(object, &sections[i], config, &complaint))
            continue;
        config->problems[i] = xstrdup(complaint.text);
        if (whole)
            *error = complaint;
        whole = false;
    }
    return whole;
}
