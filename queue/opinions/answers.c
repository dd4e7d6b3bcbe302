/* Records what extenders answer. Only an answer that changes where a pod may go causes a pass. */
#include <utlist.h>

#include "queue/opinions/subject.h"

enum {
    FAILURES_TO_LOSE_AN_ANSWER = 2, /* one dropped connection must not cost a gang its turn */
    LONGEST_REMARK = 200,
};

static void extender_answer_free(struct extender_answer *answer)
{
    free(answer->failure);
    free(answer->refusal);
    ARRAY_FREE(&answer->nodes);
    *answer = (struct extender_answer){0};
}

static void replace_remark(char **remark, const char *text)
{
    free(*remark);
    *remark = text ? text_message(text, LONGEST_REMARK) : NULL;
}

static bool holds_queued_work(const struct node *node)
{
    const struct charge *charge;
    DL_FOREACH (node->charges, charge) {
        if (!charge->terms.standing)
            return true;
    }
    return false;
}

static enum welcome welcome_of(enum node_ruling ruling, const struct node *node)
{
    if (ruling == NODE_ACCEPTED)
        return WELCOME_YES;
    return ruling == NODE_REFUSED && holds_queued_work(node) ? WELCOME_LATER : WELCOME_NO;
}

/* Only `by_node`, `node_epoch` and `refused` are set. */
static struct opinion index_answer(const struct node_set *nodes, const struct strings *names,
                                   const struct extender_answer *answer)
{
    struct opinion fresh = {.node_epoch = nodes->epoch};
    fresh.by_node.items = xcalloc(nodes->id_limit + 1, sizeof *fresh.by_node.items);
    fresh.by_node.count = fresh.by_node.capacity = nodes->id_limit;
    for (size_t i = 0; i < MIN_OF(names->count, answer->nodes.count); i++) {
        const struct node *node = nodes_find(nodes, names->items[i]);
        const struct node_opinion *said = &answer->nodes.items[i];
        if (!node || !node->exists)
            continue;
        fresh.by_node.items[node->id] =
            (struct node_entry){node_name_hash(node), said->score, welcome_of(said->ruling, node)};
        fresh.refused += said->ruling != NODE_ACCEPTED;
    }
    return fresh;
}

/* Wakes the gangs that are booked on a node that is now refused. True if any node's fate differs.
 */
static bool note_differences(struct engine *engine, const struct opinion *old,
                             const struct opinion *fresh)
{
    bool differs = false;
    ARRAY_EACH (node, &engine->cluster.nodes.sorted) {
        enum welcome welcome = opinion_on_node(fresh, *node).welcome;
        if (welcome == opinion_on_node(old, *node).welcome)
            continue;
        differs = true;
        if (welcome == WELCOME_NO)
            gangs_wake_on_node(engine, *node);
    }
    return differs;
}

static bool record_answer(struct engine *engine, struct opinion *opinion,
                          const struct strings *names, const struct extender_answer *answer)
{
    struct opinion fresh = index_answer(&engine->cluster.nodes, names, answer);
    bool differs = note_differences(engine, opinion, &fresh) || !opinion->is_given;
    ARRAY_FREE(&opinion->by_node);
    opinion->by_node = fresh.by_node;
    opinion->node_epoch = fresh.node_epoch;
    opinion->refused = fresh.refused;
    opinion->is_given = true;
    opinion->failures = 0;
    if (differs)
        replace_remark(&opinion->refusal, answer->refusal);
    replace_string(&opinion->failure, NULL);
    return differs;
}

/* The first failure's words stay, since each may differ by a port or a count of milliseconds. */
static bool record_failure(struct opinion *opinion, const char *failure, instant_t now)
{
    opinion->failures++;
    opinion->failed_at = now;
    if (!opinion->failure)
        replace_remark(&opinion->failure, failure);
    if (!opinion->is_given)
        return opinion->failures == 1;
    if (opinion->failures < FAILURES_TO_LOSE_AN_ANSWER)
        return false;
    opinion_drop(opinion);
    return true;
}

/* True if gangs that waited for it need not any more. */
static bool note_health(struct panelist *member, const char *failure)
{
    bool was_failing = member->failure != NULL;
    replace_remark(&member->failure, failure);
    return was_failing != (failure != NULL) && extender_may_be_ignored(member->extender);
}

void engine_put_answer(struct engine *engine, struct extender_question *question,
                       struct extender_answer *answer, instant_t now)
{
    struct subject *subject = question->subject;
    struct panelist *member = &subject->panel->members.items[question->extender];
    struct opinion *opinion = subject->opinions.items;
    while (opinion->extender != question->extender)
        opinion++;
    opinion->is_in_flight = false;
    member->in_flight--;
    bool matters = answer->failure ? record_failure(opinion, answer->failure, now)
                                   : record_answer(engine, opinion, &question->nodes, answer);
    if (question->nodes.count)
        matters |= note_health(member, answer->failure);
    if (matters) {
        struct ledger *ledger = &engine->cluster.ledger;
        bool is_current = opinion->asked.room_epoch == ledger->room_epoch;
        ledger_limits_changed(ledger);
        if (is_current) /* its own answer is no reason to ask again */
            opinion->asked.room_epoch = ledger->room_epoch;
        engine->changed = true;
    }
    subject->panel->has_news = true;
    subject_release(engine, subject);
    strings_free(&question->nodes);
    extender_answer_free(answer);
}
