/*
 * Whom to ask about what, and when. A round goes through the lines in order, and is due only when a
 * gang, a node or an answer has come, room has freed, or an answer has aged.
 */
#include <utlist.h>

#include "queue/line.h"
#include "queue/opinions/subject.h"
#include "queue/share/elastic.h"

#define ANSWER_LIFE (30 * SECOND)
#define DEEP_ANSWER_LIFE (10 * MINUTE)
#define AFTER_A_CHANGE (2 * SECOND) /* the least time between two questions on one subject */
#define FIRST_RETRY SECOND
#define LONGEST_WARM_UP (2 * SECOND)

enum {
    MOST_IN_FLIGHT = 4,    /* for each extender */
    LEADING_SUBJECTS = 16, /* of each line; the answers on the rest live longer */
    MOST_DOUBLINGS = 5,
};

struct want {
    struct subject *subject;
    size_t depth; /* among its line's subjects */
    size_t order;
};

struct wants {
    ARRAY_FIELDS(struct want);
};

static struct asking asking_now(const struct engine *engine, instant_t now)
{
    const struct cluster *cluster = &engine->cluster;
    return (struct asking){now, cluster->nodes.epoch, cluster->storage.epoch,
                           cluster->ledger.room_epoch};
}

/* Whether a search for its nodes could be made in the next step. */
static bool needs_nodes(const struct gang *gang)
{
    if (gang->in_line) {
        enum reason obstacle = gang_obstacle(gang);
        return obstacle == REASON_NONE || obstacle == REASON_EXTENDER;
    }
    ARRAY_EACH (slot, &gang->slots) {
        if (!slot_is_bound(*slot))
            return true;
    }
    return gang->progress.phase == PHASE_STOPPING || elastic_wants_more(gang);
}

/* These often end as room frees, which a later gang would take while this one awaited its answer.
 */
static bool will_need_nodes(const struct gang *gang)
{
    enum reason obstacle = gang_obstacle(gang);
    return obstacle == REASON_DEPENDENCY || obstacle == REASON_GROUP_LIMIT ||
           obstacle == REASON_CHECK || obstacle == REASON_BACK_OFF;
}

static void add_wants(struct wants *wants, const struct gang *gang,
                      bool (*is_wanted)(const struct gang *gang), size_t *depth)
{
    ARRAY_EACH (subject, &gang->opinions.subjects) {
        if (!*subject || (*subject)->seen_in == (*subject)->panel->rounds || !is_wanted(gang))
            continue;
        (*subject)->seen_in = (*subject)->panel->rounds;
        ARRAY_PUSH(wants, {*subject, (*depth)++, wants->count});
    }
}

static int compare_wants(const void *left, const void *right)
{
    const struct want *a = left;
    const struct want *b = right;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* The front of every line before the back of any, so that a long line delays no other. */
static struct wants find_wants(const struct engine *engine)
{
    struct wants wants = {0};
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        size_t depth = 0;
        const struct gang *admitted;
        DL_FOREACH (line->others, admitted)
            add_wants(&wants, admitted, needs_nodes, &depth);
        ARRAY_EACH (gang, &line->waiting)
            add_wants(&wants, *gang, needs_nodes, &depth);
        ARRAY_EACH (gang, &line->waiting)
            add_wants(&wants, *gang, will_need_nodes, &depth);
    }
    ARRAY_SORT(&wants, compare_wants);
    return wants;
}

static bool may_be_outdated(const struct subject *subject, const struct opinion *opinion,
                            const struct asking *now)
{
    const struct asking *then = &opinion->asked;
    return then->node_epoch != now->node_epoch ||
           (then->storage_epoch != now->storage_epoch &&
            pod_has_claims(&subject->shape->spec->volumes)) ||
           (then->room_epoch != now->room_epoch && opinion->refused);
}

static instant_t due_at(const struct want *want, const struct opinion *opinion,
                        const struct asking *now)
{
    if (!opinion->asked.at)
        return 0;
    if (want->depth >= LEADING_SUBJECTS)
        return opinion->asked.at + DEEP_ANSWER_LIFE;
    if (opinion->failures) {
        duration_t pause = FIRST_RETRY << MIN_OF(opinion->failures - 1, MOST_DOUBLINGS);
        return opinion->failed_at + MIN_OF(pause, ANSWER_LIFE);
    }
    return opinion->asked.at +
           (may_be_outdated(want->subject, opinion, now) ? AFTER_A_CHANGE : ANSWER_LIFE);
}

static struct sample_pod sample_of(const struct subject *subject)
{
    const struct shape *shape = subject->shape;
    return (struct sample_pod){.ns = shape->space->name,
                               .number = subject->number,
                               .labels = &subject->labels,
                               .annotations = &subject->annotations,
                               .spec = shape->spec,
                               .resources = shape_resources(shape),
                               .node_selector = &shape->node_selector,
                               .tolerations = &shape->tolerations,
                               .priority_class = shape->priority_class,
                               .priority = shape->priority};
}

/* Full ones too, since reservations and preemption count on them. */
static struct strings suitable_nodes(struct cluster *cluster, struct subject *subject)
{
    struct fit_query query = {
        .cluster = cluster, .shape = subject->shape, .labels = &subject->labels};
    struct strings names = {0};
    ARRAY_EACH (node, &cluster->nodes.sorted) {
        if (!(*node)->is_prospect && node_suits(&query, *node))
            strings_add(&names, (*node)->info.name);
    }
    return names;
}

static void ask(struct engine *engine, struct subject *subject, struct opinion *opinion,
                struct extender_questions *questions)
{
    struct panel *panel = subject->panel;
    struct extender_question question = {subject, opinion->extender, sample_of(subject),
                                         suitable_nodes(&engine->cluster, subject)};
    subject->references++;
    opinion->asked = panel->round;
    opinion->is_in_flight = true;
    panel->members.items[opinion->extender].in_flight++;
    if (question.nodes.count)
        ARRAY_PUSH(questions, question);
    else
        engine_put_answer(engine, &question, &(struct extender_answer){0}, panel->round.at);
}

/* Retries leave a place free, so that pods on which an extender hangs hold up no other. */
static bool has_room_for(const struct subject *subject, const struct opinion *opinion)
{
    return panelist_of(subject, opinion)->in_flight + (opinion->failures > 0) < MOST_IN_FLIGHT;
}

/* Nobody asks about these again, so a gang that came next week would get this week's answer. */
static void drop_unwanted_answers(struct panel *panel)
{
    for (struct subject *subject = panel->subjects; subject; subject = subject->hh.next) {
        ARRAY_EACH (opinion, &subject->opinions) {
            instant_t expiry = opinion->asked.at + ANSWER_LIFE;
            if (subject->seen_in == panel->rounds || opinion->is_in_flight || !opinion->asked.at)
                continue;
            if (expiry > panel->round.at) {
                panel->next_round = MIN_OF(panel->next_round, expiry);
            } else {
                opinion_drop(opinion);
                opinion->asked.at = 0;
            }
        }
    }
}

/* Another replica leads, perhaps for days. */
static void start_afresh(struct panel *panel)
{
    for (struct subject *subject = panel->subjects; subject; subject = subject->hh.next) {
        ARRAY_EACH (opinion, &subject->opinions) {
            opinion_drop(opinion);
            opinion->asked.at = 0;
        }
    }
    panel->is_warm = false;
    panel->warm_by = 0;
}

/* True if some subject has yet to hear from an extender for the first time. */
static bool run_round(struct engine *engine, struct panel *panel,
                      struct extender_questions *questions)
{
    bool any_unheard = false;
    panel->rounds++;
    panel->has_news = false;
    panel->next_round = INSTANT_NEVER;
    struct wants wants = find_wants(engine);
    ARRAY_EACH (want, &wants) {
        ARRAY_EACH (opinion, &want->subject->opinions) {
            instant_t due =
                opinion->is_in_flight ? INSTANT_NEVER : due_at(want, opinion, &panel->round);
            if (due > panel->round.at)
                panel->next_round = MIN_OF(panel->next_round, due);
            else if (has_room_for(want->subject, opinion))
                ask(engine, want->subject, opinion, questions);
            any_unheard |= !opinion->is_given && !opinion->failures;
        }
    }
    ARRAY_FREE(&wants);
    drop_unwanted_answers(panel);
    return any_unheard;
}

static bool round_is_due(const struct panel *panel, const struct asking *now)
{
    return panel->has_news || !panel->is_warm || now->at >= panel->next_round ||
           now->node_epoch != panel->round.node_epoch ||
           now->storage_epoch != panel->round.storage_epoch ||
           now->room_epoch != panel->round.room_epoch;
}

struct extender_questions engine_take_questions(struct engine *engine, instant_t now)
{
    struct extender_questions questions = {.ask_again_at = INSTANT_NEVER};
    struct panel *panel = engine->panel;
    if (panel && panel->warm_by && engine->stands_by)
        start_afresh(panel);
    if (!panel || engine->paused)
        return questions;
    if (!panel->warm_by)
        panel->warm_by = now + LONGEST_WARM_UP;
    struct asking state = asking_now(engine, now);
    if (round_is_due(panel, &state)) {
        panel->round = state;
        bool any_unheard = run_round(engine, panel, &questions);
        panel->is_warm |= !any_unheard || now >= panel->warm_by;
    }
    questions.ask_again_at = panel->has_news ? now : panel->next_round;
    if (!panel->is_warm)
        questions.ask_again_at = MIN_OF(questions.ask_again_at, panel->warm_by);
    return questions;
}
