#include "cli/present_fit.h"

#include "cli/present.h"

enum {
    LABEL_WIDTH = 10,
    MARK_WIDTH = 7,
};

char *present_size(uint32_t members, const struct resources *resources)
{
    struct text text = {0};
    text_printf(&text, "%u pod%s", members, text_plural(members));
    for (int gpus_now = 1; gpus_now >= 0; gpus_now--) {
        ARRAY_EACH (entry, resources) {
            if (entry->resource->is_gpu != gpus_now)
                continue;
            text_add(&text, ", ");
            resource_describe(&text, entry->resource, entry->amount);
        }
    }
    return text_take(&text);
}

void present_fact(struct console *console, const char *label, const char *mark, const char *detail)
{
    console_span(console, STYLE_PLAIN, "  %-*s %-*s ", LABEL_WIDTH, label, MARK_WIDTH, mark);
    console_prose(console, LABEL_WIDTH + MARK_WIDTH + 4, "%s", detail);
}

void present_checks(struct console *console, const struct obstacle *obstacle,
                    const struct picture *picture)
{
    if (obstacle->quota.ok && strings_contain(&picture->unread, "ResourceQuota"))
        present_fact(console, "Quota", "unknown",
                     picture->cluster.client ? "you may not read the ResourceQuotas"
                                             : "the snapshot holds no ResourceQuota");
    else
        present_fact(console, "Quota", obstacle->quota.ok ? "ok" : "short", obstacle->quota.detail);
    const char *failure = obstacle->reason == REASON_SEARCH_GAVE_UP ? "unknown" : "short";
    present_fact(console, "Nodes", obstacle->nodes.ok ? "ok" : failure, obstacle->nodes.detail);
}

void present_places(struct console *console, const struct node_shares *nodes,
                    enum output_format format)
{
    struct strings places = {0};
    ARRAY_EACH (share, nodes)
        ARRAY_PUSH(&places, xasprintf("%s (%u)", share->node, share->members));
    if (format == OUTPUT_WIDE) {
        ARRAY_EACH (place, &places)
            present_fact(console, place == places.items ? "Where" : "", "", *place);
    } else if (places.count) {
        char *names = present_names(&places);
        present_fact(console, "Where", "", names);
        free(names);
    }
    strings_free(&places);
}

void present_outcome_json(json_t *json, const struct obstacle *obstacle,
                          const struct node_shares *nodes, const char *unverified)
{
    json_t *places = json_array();
    ARRAY_EACH (share, nodes)
        json_array_append_new(places, json_pack("{so sI}", "name", console_string(share->node),
                                                "members", (json_int_t)share->members));
    json_object_set_new(json, "reason", console_string(reason_name(obstacle->reason)));
    json_object_set_new(json, "message", console_string(obstacle->message));
    json_object_set_new(json, "checks",
                        json_pack("{so so}", "quota", present_check_json(&obstacle->quota), "nodes",
                                  present_check_json(&obstacle->nodes)));
    json_object_set_new(json, "nodes", places);
    json_object_set_new(json, "unverified", console_string(unverified));
}
