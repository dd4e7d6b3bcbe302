#include "queue/handoff/memo.h"

#include "queue/rules/overrun.h"

/* What the object's stamp should say, or NULL if it says all there is. */
static char *unstamped_met(const struct gang *gang, const struct workload *workload)
{
    struct text met = {0};
    bool is_news = false;
    ARRAY_EACH (reference, &rare_options(&workload->options)->after) {
        if (!strings_contain(&gang->met, *reference))
            continue;
        is_news |= !strings_contain(&workload->met, *reference);
        text_separate(&met, ",");
        text_add(&met, *reference);
    }
    if (is_news && (!gang->parent || gang->parent->is_first))
        return text_take(&met);
    text_free(&met);
    return NULL;
}

/* It only ever shrinks with the spec, so that a sweep's waves cost no writes. */
static struct role_counts granted_for(const struct gang *gang, const struct handle *handle,
                                      enum write_kind kind)
{
    const struct workload *workload = handle->workload;
    struct role_counts counts = {0};
    if (kind == WRITE_SUSPEND)
        return counts;
    for (size_t i = 0; kind == WRITE_RESUME && i < handle->role_count; i++)
        ARRAY_PUSH(&counts, gang->roles.items[handle->role + i].granted);
    for (size_t i = 0; kind != WRITE_RESUME && i < workload->granted.count; i++) {
        uint32_t width = i < workload->roles.count ? workload->roles.items[i].width : 0;
        bool has_shrunk =
            gang_is_admitted(gang) && !workload->suspended && width < workload->granted.items[i];
        ARRAY_PUSH(&counts, has_shrunk ? width : workload->granted.items[i]);
    }
    return counts;
}

/* One of a joined gang's objects bears its claim. Replicas have no object of their own for one. */
static instant_t claim_for(const struct gang *gang, const struct handle *handle)
{
    if (gang->parent)
        return handle->workload->claimed;
    return handle->is_first ? gang->progress.claimed_at : 0;
}

struct memo memo_for(const struct gang *gang, const struct handle *handle, enum write_kind kind)
{
    const struct workload *workload = handle->workload;
    bool is_admission = kind == WRITE_RESUME || kind == WRITE_SUSPEND;
    return (struct memo){.met = unstamped_met(gang, workload),
                         .claimed = claim_for(gang, handle),
                         .evictions = is_admission ? gang->progress.evictions : workload->evictions,
                         .granted = granted_for(gang, handle, kind),
                         .timing = overrun_change_for(gang, handle, kind),
                         .is_guest = is_admission ? gang->progress.is_guest : workload->is_guest};
}

bool memo_is_news(const struct memo *memo, const struct workload *workload)
{
    for (size_t i = 0; i < memo->granted.count; i++) {
        if (memo->granted.items[i] != workload->granted.items[i])
            return true;
    }
    return memo->met || memo->claimed != workload->claimed || memo->timing.of_overran;
}
