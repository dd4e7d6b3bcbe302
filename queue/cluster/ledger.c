#include "queue/cluster/ledger.h"

#include <utlist.h>

#include "queue/cluster/census.h"
#include "queue/cluster/cluster.h"
#include "queue/devices/shape_claims.h"

/* In units of one look at a node. */
enum {
    EFFORT_OF_A_CHARGE = 6
};

static size_t *shunner_count(struct ledger *ledger, const struct shape *shape)
{
    return pod_terms_look_beyond(&shape->spec->rules.anti_affinity) ? &ledger->wide_shunners
                                                                    : &shape->space->shunners;
}

static void link_charge(struct ledger *ledger, struct charge *charge)
{
    const struct charge_terms *terms = &charge->terms;
    DL_APPEND(terms->node->charges, charge);
    DL_APPEND2(terms->shape->space->placed, charge, prev_in_space, next_in_space);
    if (terms->shape->spec->rules.anti_affinity.count) {
        DL_APPEND2(ledger->shunners, charge, prev_shunner, next_shunner);
        (*shunner_count(ledger, terms->shape))++;
    }
    if (terms->booker)
        DL_APPEND2(ledger->bookings, charge, prev_booking, next_booking);
    if (terms->shape->claims.count)
        DL_APPEND2(ledger->claimers, charge, prev_claimer, next_claimer);
}

static void unlink_charge(struct ledger *ledger, struct charge *charge)
{
    const struct charge_terms *terms = &charge->terms;
    DL_DELETE(terms->node->charges, charge);
    DL_DELETE2(terms->shape->space->placed, charge, prev_in_space, next_in_space);
    if (terms->shape->spec->rules.anti_affinity.count) {
        DL_DELETE2(ledger->shunners, charge, prev_shunner, next_shunner);
        (*shunner_count(ledger, terms->shape))--;
    }
    if (terms->booker)
        DL_DELETE2(ledger->bookings, charge, prev_booking, next_booking);
    if (terms->shape->claims.count)
        DL_DELETE2(ledger->claimers, charge, prev_claimer, next_claimer);
}

/* Room that is only reserved is nobody's usage. */
static void count_in_space(const struct ledger *ledger, const struct charge_terms *terms,
                           int64_t sign)
{
    struct space *space = terms->shape->space;
    resources_add(&space->held[VIEW_NOW], &terms->shape->request, sign);
    if (terms->standing)
        resources_add(&space->held[VIEW_STANDING], &terms->shape->request, sign);
    space->held_revision += !ledger->open_marks;
}

static void count_on_node(struct ledger *ledger, struct charge *charge, int64_t sign)
{
    const struct charge_terms *terms = &charge->terms;
    struct node *node = terms->node;
    const struct resources *room = terms->room ? terms->room : &terms->shape->request;
    resources_add(&node->used[VIEW_NOW], room, sign);
    if (terms->standing)
        resources_add(&node->used[VIEW_STANDING], room, sign);
    if (terms->booker)
        ledger->booked = sign > 0 ? ledger->booked + 1 : ledger->booked - 1;
    if (sign > 0)
        link_charge(ledger, charge);
    else
        unlink_charge(ledger, charge);
    if (terms->shape->claims.count) {
        shape_claims_count(terms, (int32_t)sign);
        ledger->claimer_moves++;
    }
    if (ledger->censuses)
        censuses_count(ledger, terms, (int32_t)sign);
}

static void count_claim(const struct charge_terms *terms, int64_t sign)
{
    struct shape *shape = terms->shape;
    struct shape_tally *tally = &shape->tally;
    if (!tally->pods && !tally->promised)
        DL_APPEND2(shape->space->charged, shape, prev_charged, next_charged);
    *(terms->claim == CLAIM_POD ? &tally->pods : &tally->promised) += sign;
    if (terms->claim == CLAIM_POD && terms->standing)
        tally->standing_pods += sign;
    if (!tally->pods && !tally->promised)
        DL_DELETE2(shape->space->charged, shape, prev_charged, next_charged);
}

static void count(struct ledger *ledger, struct charge *charge, int64_t sign)
{
    const struct charge_terms *terms = &charge->terms;
    if (!terms->shape)
        return;
    if (terms->claim != CLAIM_NONE)
        count_claim(terms, sign);
    if (terms->node && !terms->room)
        count_in_space(ledger, terms, sign);
    if (terms->node)
        count_on_node(ledger, charge, sign);
}

static void apply(struct ledger *ledger, struct charge *charge, const struct charge_terms *terms)
{
    count(ledger, charge, -1);
    ledger->effort += EFFORT_OF_A_CHARGE;
    charge->terms = *terms;
    count(ledger, charge, +1);
}

static bool terms_equal(const struct charge_terms *a, const struct charge_terms *b)
{
    return a->shape == b->shape && a->labels == b->labels && a->node == b->node &&
           a->claim == b->claim && a->room == b->room && a->tentative == b->tentative &&
           a->leaving == b->leaving && a->standing == b->standing && a->booker == b->booker &&
           a->claimant == b->claimant;
}

static bool frees_something(const struct charge_terms *before, const struct charge_terms *after)
{
    return before->shape &&
           (before->shape != after->shape || (before->node && before->node != after->node) ||
            (before->claim != CLAIM_NONE && before->claim != after->claim));
}

/* A pod that arrives can satisfy another's affinity, and one that comes or goes even out a spread.
 */
static bool may_bring_company(const struct ledger *ledger, const struct charge_terms *before,
                              const struct charge_terms *after)
{
    return ledger->awaiting_company &&
           ((before->node && !before->tentative) || (after->node && !after->tentative));
}

static void settle_daemons(struct ledger *ledger, const struct charge_terms *terms)
{
    if (terms->shape && terms->node && terms->shape->spec->daemon_set)
        daemons_settle(ledger, terms->node);
}

static void settle_claimant(struct claimant *claimant)
{
    if (claimant)
        claimant->is_placed = claimant->placed[VIEW_NOW] > 0;
}

static void note_nodes(struct ledger *ledger, const struct charge_terms *before,
                       const struct charge_terms *after)
{
    bool frees = before->shape && before->node && before->node->exists;
    if (frees && !ledger->open_marks)
        node_log_add(&ledger->freed, before->node->id);
    else if (frees)
        node_bits_add(&ledger->eased, before->node->id);
    if (ledger->open_marks && after->node && after->node->exists)
        node_bits_add(&ledger->burdened, after->node->id);
}

void ledger_set(struct ledger *ledger, struct charge *charge, const struct charge_terms *terms)
{
    struct charge_terms before = charge->terms;
    if (terms_equal(&before, terms))
        return;
    apply(ledger, charge, terms);
    note_nodes(ledger, &before, terms);
    if (ledger->open_marks) {
        ARRAY_PUSH(&ledger->journal, (struct ledger_entry){charge, before});
        return;
    }
    bool company = may_bring_company(ledger, &before, terms);
    ledger->revision++;
    ledger->room_epoch += company || frees_something(&before, terms);
    ledger->standing_epoch += company || before.standing || terms->standing;
    settle_claimant(before.claimant);
    settle_claimant(terms->claimant);
    settle_daemons(ledger, &before);
    settle_daemons(ledger, terms);
}

void ledger_clear(struct ledger *ledger, struct charge *charge)
{
    ledger_set(ledger, charge, &(struct charge_terms){0});
}

size_t ledger_mark(struct ledger *ledger)
{
    ledger->open_marks++;
    return ledger->journal.count;
}

void ledger_rollback(struct ledger *ledger, size_t mark)
{
    while (ledger->journal.count > mark) {
        const struct ledger_entry *entry = &ledger->journal.items[--ledger->journal.count];
        apply(ledger, entry->charge, &entry->before);
    }
    if (--ledger->open_marks)
        return;
    node_bits_clear(&ledger->eased);
    node_bits_clear(&ledger->burdened);
}

void ledger_limits_changed(struct ledger *ledger)
{
    ledger->revision++;
    ledger->room_epoch++;
    ledger->standing_epoch++;
}

void ledger_room_may_have_freed(struct ledger *ledger)
{
    ledger->revision++;
    ledger->room_epoch++;
}

void ledger_free(struct ledger *ledger)
{
    censuses_forget(ledger, NULL);
    ARRAY_FREE(&ledger->journal);
    ARRAY_FREE(&ledger->eased);
    ARRAY_FREE(&ledger->burdened);
}
