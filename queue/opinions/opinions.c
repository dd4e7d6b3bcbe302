#include "queue/opinions/opinions.h"

#include <inttypes.h>

#include "queue/opinions/subject.h"
#include "queue/opinions/vetoes.h"
#include "queue/slots.h"

void opinions_forget(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (subject, &gang->opinions.subjects)
        subject_release(engine, *subject);
    ARRAY_FREE(&gang->opinions.subjects);
}

/* The new ones are acquired first, so that those that stay keep their answers. */
static void review_subjects(struct engine *engine, struct gang *gang)
{
    struct gang_opinions fresh = {0};
    bool any = false;
    for (size_t role = 0; role < gang->roles.count; role++) {
        ARRAY_PUSH(&fresh.subjects, subject_acquire(engine, gang, role));
        any |= fresh.subjects.items[role] != NULL;
    }
    opinions_forget(engine, gang);
    if (!any)
        ARRAY_FREE(&fresh.subjects);
    gang->opinions.subjects = fresh.subjects;
    engine->panel->has_news |= any;
}

void opinions_review(struct engine *engine, struct gang *gang)
{
    struct veto veto = veto_of(engine, gang, NULL);
    gang->opinions.veto = veto.reason;
    gang->opinions.has_timed_out = veto.has_timed_out;
    if (veto.changes_at != INSTANT_NEVER)
        gang_wake_at(engine, gang, veto.changes_at);
    if (engine->panel)
        review_subjects(engine, gang);
}

void opinions_free(struct engine *engine)
{
    panel_destroy(engine);
}

bool opinions_are_awaited(const struct engine *engine)
{
    return engine->panel && !engine->panel->is_warm && engine->config.handoff != HANDOFF_INSTANT;
}

static const struct subject *subject_of(const struct gang *gang, size_t role)
{
    return role < gang->opinions.subjects.count ? gang->opinions.subjects.items[role] : NULL;
}

struct lack {
    const struct subject *subject;
    const struct opinion *opinion;
};

static struct lack find_lack(const struct gang *gang)
{
    ARRAY_EACH (subject, &gang->opinions.subjects) {
        for (size_t i = 0; *subject && i < (*subject)->opinions.count; i++) {
            if (opinion_is_awaited(*subject, &(*subject)->opinions.items[i]))
                return (struct lack){*subject, &(*subject)->opinions.items[i]};
        }
    }
    return (struct lack){0};
}

/* A booking that is found after a restart stands: it had its answers when it was made. */
enum reason opinions_obstacle(const struct gang *gang)
{
    if (gang->opinions.veto != REASON_NONE)
        return gang->opinions.veto;
    return gang->in_line && find_lack(gang).opinion ? REASON_EXTENDER : REASON_NONE;
}

char *opinions_explain(const struct engine *engine, const struct gang *gang)
{
    struct text message = {0};
    struct lack lack = find_lack(gang);
    if (gang->opinions.veto != REASON_NONE || !lack.opinion) {
        veto_of(engine, gang, &message);
        return text_take(&message);
    }
    const char *name = panelist_of(lack.subject, lack.opinion)->extender->name;
    if (lack.opinion->failure)
        return xasprintf("scheduler extender %s failed, and is asked again: %s", name,
                         lack.opinion->failure);
    return xasprintf("waits for an answer from scheduler extender %s", name);
}

/*
 * An admitted gang is kept off only what is known to be refused, since the scheduler asks about
 * each of its pods anyway. A node that is full for now may be full of that very gang.
 */
static bool opinion_allows(const struct gang *gang, enum welcome welcome, const struct node *node,
                           enum view view)
{
    switch (welcome) {
    case WELCOME_UNASKED:
        return view == VIEW_STANDING || gang_is_admitted(gang);
    case WELCOME_LATER:
        return view == VIEW_STANDING || gang_has_slot_on(gang, node);
    default:
        return welcome == WELCOME_YES;
    }
}

bool opinions_allow(const struct gang *gang, size_t role, const struct node *node, enum view view)
{
    const struct subject *subject = subject_of(gang, role);
    for (size_t i = 0; subject && i < subject->opinions.count; i++) {
        const struct opinion *opinion = &subject->opinions.items[i];
        if (opinion->is_given && panelist_of(subject, opinion)->extender->filter_verb &&
            !opinion_allows(gang, opinion_on_node(opinion, node).welcome, node, view))
            return false;
    }
    return true;
}

double opinions_score(const struct gang *gang, size_t role, const struct node *node)
{
    const struct subject *subject = subject_of(gang, role);
    double total = 0;
    for (size_t i = 0; subject && i < subject->opinions.count; i++) {
        const struct opinion *opinion = &subject->opinions.items[i];
        total += (double)panelist_of(subject, opinion)->extender->weight *
                 opinion_on_node(opinion, node).score;
    }
    return total;
}

void opinions_add_key(struct text *key, const struct gang *gang)
{
    ARRAY_EACH (subject, &gang->opinions.subjects)
        text_printf(key, " #%" PRIu64, *subject ? (*subject)->number : 0);
}

char *opinions_describe_refusals(const struct gang *gang)
{
    ARRAY_EACH (subject, &gang->opinions.subjects) {
        for (size_t i = 0; *subject && i < (*subject)->opinions.count; i++) {
            const struct opinion *opinion = &(*subject)->opinions.items[i];
            if (opinion->refused)
                return xasprintf("scheduler extender %s refuses %zu node%s%s%s",
                                 panelist_of(*subject, opinion)->extender->name, opinion->refused,
                                 text_plural(opinion->refused), opinion->refusal ? ": " : "",
                                 opinion->refusal ? opinion->refusal : "");
        }
    }
    return NULL;
}
