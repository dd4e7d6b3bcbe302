#include "queue/share/borrowing.h"

#include <utlist.h>

#include "queue/devices/shape_claims.h"
#include "queue/share/allowance.h"
#include "queue/share/elastic.h"
#include "queue/share/tally.h"

static bool is_protected(const struct gang *gang)
{
    return gang->workload.options.preemptible == PREEMPTIBLE_NOT_INSIDE;
}

static int compare_cover(const void *left, const void *right)
{
    const struct gang *a = *(struct gang *const *)left;
    const struct gang *b = *(struct gang *const *)right;
    if (is_protected(a) != is_protected(b))
        return is_protected(a) ? -1 : 1;
    if (a->priority == b->priority && a->progress.admitted != b->progress.admitted)
        return a->progress.admitted < b->progress.admitted ? -1 : 1;
    return gang_compare(a, b);
}

/* The latest slots of each role are the extra ones. */
static void mark_extras(struct gang *gang)
{
    for (size_t role = 0; role < gang->roles.count; role++) {
        uint32_t extras = elastic_extras(gang, role);
        for (size_t i = gang->slots.count; i-- > 0;) {
            struct slot *slot = gang->slots.items[i];
            if (slot->role != role)
                continue;
            slot->is_extra = extras > 0;
            slot->borrows = true;
            extras -= extras > 0;
        }
    }
    gang->borrows = true;
}

static void add_slot(struct tally *tally, const struct account *account, const struct slot *slot,
                     struct shared_claims *seen)
{
    if (!slot->node)
        return;
    size_t pool = account_pool_of(account, slot->node);
    struct resources shared = {0};
    shared_claims_add_new(&shared, slot->shape, VIEW_STANDING, seen);
    tally_add(tally, pool, &slot->shape->request, 1);
    tally_add(tally, pool, &shared, 1);
    resources_free(&shared);
}

/* Adds `asked` to what is covered if the guarantee has room for it. */
static bool cover(const struct account *account, struct tally *covered, const struct tally *asked)
{
    bool inside = tally_is_inside(account, covered, asked);
    if (inside)
        tally_merge(covered, asked);
    return inside;
}

static bool runs_on_spent_budget(struct engine *engine, const struct gang *gang,
                                 const struct tally *core)
{
    struct account *account = gang->line->account;
    struct refusal spent = allowance_by_budget(engine, account, core, BUDGET_BORROW);
    free(spent.detail);
    return spent.reason && gang->progress.admitted >= account->overspent_since;
}

static void cover_gangs(struct engine *engine, const struct account *account,
                        const struct gang_list *gangs)
{
    struct tally covered = tally_held(account, VIEW_STANDING);
    struct shared_claims seen = {0};
    ARRAY_EACH (gang, gangs) {
        struct tally core = tally_empty(account);
        ARRAY_EACH (slot, &(*gang)->slots) {
            if (!(*slot)->is_extra)
                add_slot(&core, account, *slot, &seen);
        }
        (*gang)->borrows =
            runs_on_spent_budget(engine, *gang, &core) || !cover(account, &covered, &core);
        tally_free(&core);
    }
    ARRAY_EACH (gang, gangs) {
        ARRAY_EACH (slot, &(*gang)->slots) {
            if (!(*slot)->is_extra || (*gang)->borrows)
                continue;
            struct tally extra = tally_empty(account);
            add_slot(&extra, account, *slot, &seen);
            (*slot)->borrows = !cover(account, &covered, &extra);
            tally_free(&extra);
        }
    }
    ARRAY_FREE(&seen);
    tally_free(&covered);
}

void borrowing_classify(struct engine *engine, struct line *line)
{
    /* A budget can run out with nothing else changing. */
    uint64_t state = line->space->held_revision +
                     (account_has_budgets(line->account) ? engine->counters.passes : 0);
    if (line->is_classified && line->classified_at == state)
        return;
    line->is_classified = true;
    line->classified_at = state;
    struct gang_list gangs = {0};
    struct gang *gang;
    DL_FOREACH (line->others, gang) {
        if (!gang_is_admitted(gang))
            continue;
        mark_extras(gang);
        ARRAY_PUSH(&gangs, gang);
    }
    if (account_has_guarantee(line->account)) {
        ARRAY_SORT(&gangs, compare_cover);
        cover_gangs(engine, line->account, &gangs);
    }
    ARRAY_FREE(&gangs);
}
