/* Turns the workloads of a question into whole gangs, and the gangs' answers back into theirs. */
#include "queue/objects/roster.h"
#include "queue/what_if.h"

struct gangs {
    ARRAY_FIELDS(struct workload);
};

/* The gangs that stand for one workload. */
struct span {
    size_t first;
    size_t count;
    bool is_set;
};

static void join_pieces(struct workload *workloads, size_t count, size_t first, struct gangs *gangs,
                        struct span *spans)
{
    char *ns = xstrdup(workloads[first].ns);
    char *name = xstrdup(workloads[first].options.gang);
    struct roster roster = {0};
    for (size_t i = first; i < count; i++) {
        struct workload *piece = &workloads[i];
        if (!text_equal(piece->ns, ns) || !text_equal(piece->options.gang, name))
            continue;
        free(piece->uid);
        piece->uid = xasprintf("piece %zu", i);
        piece->outcome = OUTCOME_NONE;
        piece->admitted = 0;
        roster_put(&roster, piece);
        spans[i] = (struct span){gangs->count, 1, true};
    }
    /* Without a size it is taken to be all there. */
    roster.minimum = (uint32_t)roster.pieces.count;
    ARRAY_PUSH(gangs, roster_add_up(&roster, NULL));
    roster_free(&roster);
    free(ns);
    free(name);
}

static void add_gangs(struct workload *workload, struct gangs *gangs, struct span *span)
{
    bool splits = workload->is_replicated && !workload->problem;
    *span =
        (struct span){gangs->count, splits ? MIN_OF(workload->replicas, MOST_REPLICAS) : 1, true};
    for (uint32_t i = 0; i < span->count; i++)
        ARRAY_PUSH(gangs, splits ? workload_replica(workload, i) : workload_copy(workload));
    workload_free(workload);
}

static void add_nodes(struct node_shares *all, const struct node_shares *more)
{
    ARRAY_EACH (share, more) {
        size_t at = 0;
        while (at < all->count && !text_equal(all->items[at].node, share->node))
            at++;
        if (at == all->count)
            ARRAY_PUSH(all, {xstrdup(share->node), 0});
        all->items[at].members += share->members;
    }
}

static void take_verdict(struct fit_answer *sum, const struct fit_answer *from)
{
    const struct obstacle *obstacle = &from->obstacle;
    sum->starts = from->starts;
    sum->blocked = from->blocked;
    sum->obstacle = (struct obstacle){obstacle->reason,
                                      xstrdup(obstacle->message),
                                      {obstacle->quota.ok, xstrdup(obstacle->quota.detail)},
                                      {obstacle->nodes.ok, xstrdup(obstacle->nodes.detail)}};
    sum->ahead = from->ahead;
    sum->next_in_line = xstrdup(from->next_in_line);
    sum->unverified = xstrdup(from->unverified);
}

/* The verdict is that of the first gang that would wait. Of the later ones, none is counted to fit.
 */
static struct fit_answer add_up(const struct fit_answer *answers, size_t count)
{
    struct fit_answer sum = {.starts = true};
    for (size_t i = 0; i < count; i++) {
        const struct fit_answer *own = &answers[i];
        sum.members += own->members;
        resources_add(&sum.resources, &own->resources, 1);
        if (own->starts || i == 0) {
            sum.largest += own->largest;
            add_nodes(&sum.nodes, &own->nodes);
        }
        if (sum.starts && (!own->starts || i == count - 1))
            take_verdict(&sum, own);
    }
    return sum;
}

void what_if_submitted(struct engine *engine, instant_t now, struct workload *workloads,
                       size_t count, struct fit_answer *answers)
{
    struct gangs gangs = {0};
    struct span *spans = xcalloc(count, sizeof *spans);
    for (size_t i = 0; i < count; i++) {
        if (spans[i].is_set)
            continue;
        if (workloads[i].options.gang)
            join_pieces(workloads, count, i, &gangs, spans);
        else
            add_gangs(&workloads[i], &gangs, &spans[i]);
    }
    struct fit_answer *of_gangs = xcalloc(gangs.count, sizeof *of_gangs);
    what_if_gangs_submitted(engine, now, gangs.items, gangs.count, of_gangs);
    for (size_t i = 0; i < count; i++)
        answers[i] = add_up(&of_gangs[spans[i].first], spans[i].count);
    for (size_t i = 0; i < gangs.count; i++)
        fit_answer_free(&of_gangs[i]);
    free(of_gangs);
    free(spans);
    ARRAY_FREE(&gangs);
}
