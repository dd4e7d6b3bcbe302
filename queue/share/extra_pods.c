#include "queue/share/extra_pods.h"

#include <utlist.h>

#include "queue/line.h"
#include "queue/quota_fit.h"
#include "queue/slots.h"

static uint32_t count_vacancies(const struct gang *gang, size_t role)
{
    uint32_t vacancies = 0;
    ARRAY_EACH (slot, &gang->slots)
        vacancies += (*slot)->role == role && !(*slot)->pod;
    return vacancies;
}

/* The pods that it will create and that no slot has been charged for. */
static void add_unbooked(struct needs *needs, const struct gang *gang)
{
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t count = gang_role_members(gang, role);
        count -= MIN_OF(count, gang_role_pods(gang, role) + count_vacancies(gang, role));
        ARRAY_PUSH(needs, {.shape = role_shape(&gang->roles.items[role]), .count = count});
    }
}

bool extra_pods_spare(const struct gang *gang, const struct ask *ahead)
{
    if (!gang->workload.options.min_members || gang_is_admitted(gang))
        return true;
    struct needs all = {0};
    add_unbooked(&all, gang);
    bool spares = quota_fits_beside(gang->line->space, &ahead->unborn, &all);
    ARRAY_FREE(&all);
    return spares;
}

bool extra_pods_contend(const struct ask *ask)
{
    const struct line *line = ask->gang->line;
    struct needs others = {0};
    bool is_elastic = ask->gang->workload.options.min_members > 0;
    bool any_promise = false;
    const struct gang *gang;
    DL_FOREACH (line->others, gang) {
        if (gang == ask->gang || gang->lifted || !gang_is_admitted(gang))
            continue;
        if (gang->workload.options.min_members)
            add_unbooked(&others, gang);
        for (size_t role = 0; is_elastic && role < gang->roles.count; role++)
            any_promise |= count_vacancies(gang, role) > 0;
    }
    bool contends = !quota_fits_beside(line->space, &ask->unborn, &others);
    if (!contends && any_promise) {
        add_unbooked(&others, ask->gang);
        struct check all = quota_fit_foreseen(line->space, &others);
        contends = !all.ok;
        free(all.detail);
    }
    ARRAY_FREE(&others);
    return contends;
}
