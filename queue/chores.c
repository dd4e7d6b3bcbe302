#include "queue/chores.h"

/* Between the passes of a lap, so that chores take a small part of the loop's time. */
#define PAUSE (50 * MILLISECOND)

static uint64_t effort_spent(const struct engine *engine)
{
    const struct chores *chores = &engine->chores;
    return chores->spent + (chores->depth ? engine->cluster.ledger.effort - chores->began_at : 0);
}

void chore_insist(struct engine *engine, uint64_t *done_in)
{
    struct chores *chores = &engine->chores;
    *done_in = chores->lap;
    if (!chores->depth++)
        chores->began_at = engine->cluster.ledger.effort;
}

bool chore_begin(struct engine *engine, uint64_t *done_in)
{
    struct chores *chores = &engine->chores;
    if (*done_in == chores->lap && chores->is_resumed)
        return false;
    if (engine->config.pass_effort && effort_spent(engine) >= engine->config.pass_effort) {
        chores->has_arrears = true;
        return false;
    }
    chore_insist(engine, done_in);
    return true;
}

void chore_end(struct engine *engine)
{
    struct chores *chores = &engine->chores;
    if (!--chores->depth)
        chores->spent += engine->cluster.ledger.effort - chores->began_at;
}

void chores_begin_pass(struct engine *engine, bool is_for_news)
{
    struct chores *chores = &engine->chores;
    chores->is_resumed = chores->has_arrears;
    chores->lap += !chores->is_resumed;
    chores->has_missed_news = chores->is_resumed && (chores->has_missed_news || is_for_news);
    chores->has_arrears = false;
    chores->spent = 0;
}

/* What was done early in a lap knows nothing of what happened later in it, so another must follow.
 */
void chores_end_pass(struct engine *engine)
{
    struct chores *chores = &engine->chores;
    chores->due_at = chores->has_arrears || chores->has_missed_news ? engine->now + PAUSE : 0;
}
