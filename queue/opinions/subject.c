#include "queue/opinions/subject.h"

#include <assert.h>

const struct scheduler_config *engine_consult_extenders(struct engine *engine)
{
    struct scheduler_config *config = &engine->cluster.scheduler;
    assert(!engine->panel && !engine->gangs);
    config->consults_extenders = true;
    if (config->extenders.count)
        engine->panel = NEW(struct panel);
    ARRAY_EACH (extender, &config->extenders)
        ARRAY_PUSH(&engine->panel->members, {.extender = extender});
    return config;
}

static void subject_destroy(struct engine *engine, struct subject *subject)
{
    assert(engine->panel->subjects);
    HASH_DEL(engine->panel->subjects, subject);
    ARRAY_EACH (opinion, &subject->opinions) {
        ARRAY_FREE(&opinion->by_node);
        free(opinion->refusal);
        free(opinion->failure);
    }
    ARRAY_FREE(&subject->opinions);
    shape_release(&engine->cluster, subject->shape);
    labels_free(&subject->labels);
    labels_free(&subject->annotations);
    free(subject->key);
    free(subject);
}

void panel_destroy(struct engine *engine)
{
    struct panel *panel = engine->panel;
    if (!panel)
        return;
    assert(!panel->subjects);
    ARRAY_EACH (member, &panel->members)
        free(member->failure);
    ARRAY_FREE(&panel->members);
    free(panel);
    engine->panel = NULL;
}

/* Controllers label a template with its workload's name or UID, which would set every gang apart.
 */
static bool names_its_owner(const struct workload *workload, struct label label)
{
    static const char *const job_keys[] = {"job-name", "controller-uid",
                                           "batch.kubernetes.io/job-name",
                                           "batch.kubernetes.io/controller-uid"};
    for (size_t i = 0; i < COUNT_OF(job_keys); i++) {
        if (text_equal(label.key, job_keys[i]))
            return true;
    }
    return strchr(label.key, '/') && text_equal(label.value, workload->name);
}

static struct labels shared_labels(const struct workload *workload, const struct labels *labels)
{
    struct labels shared = {0};
    for (struct label label = {0}; labels_next(labels, &label);) {
        if (!names_its_owner(workload, label))
            labels_set(&shared, label.key, label.value);
    }
    return shared;
}

static void add_to_key(struct text *key, const struct labels *labels)
{
    text_add(key, "|");
    for (struct label label = {0}; labels_next(labels, &label);)
        text_printf(key, "%zu:%s%zu:%s", strlen(label.key), label.key, strlen(label.value),
                    label.value);
}

static bool is_asked_about(const struct scheduler_extender *extender, const struct shape *shape)
{
    return (extender->filter_verb || extender->prioritize_verb) &&
           extender_concerns(extender, &shape->request);
}

static bool any_is_asked_about(const struct engine *engine, const struct shape *shape)
{
    if (!scheduler_profile_named(&engine->cluster.scheduler, shape->spec->scheduler))
        return false;
    ARRAY_EACH (member, &engine->panel->members) {
        if (is_asked_about(member->extender, shape))
            return true;
    }
    return false;
}

static struct subject *subject_create(struct panel *panel, struct shape *shape, const char *key)
{
    struct subject *subject = NEW(struct subject);
    subject->panel = panel;
    subject->number = ++panel->subjects_made;
    subject->shape = shape_retain(shape);
    subject->key = xstrdup(key);
    for (size_t i = 0; i < panel->members.count; i++) {
        if (is_asked_about(panel->members.items[i].extender, shape))
            ARRAY_PUSH(&subject->opinions, {.extender = i});
    }
    HASH_ADD_KEYPTR(hh, panel->subjects, subject->key, strlen(key), subject);
    return subject;
}

/* By the template's shape, so that the sight of a real pod asks nothing anew in mid-hand-off. */
struct subject *subject_acquire(struct engine *engine, const struct gang *gang, size_t role)
{
    struct shape *shape = gang->roles.items[role].expected;
    if (!any_is_asked_about(engine, shape))
        return NULL;
    const struct role_info *info = &gang->workload.roles.items[role];
    struct labels labels = shared_labels(&gang->workload, &info->labels);
    struct text key = {0};
    text_printf(&key, "%p", (void *)shape);
    add_to_key(&key, &labels);
    add_to_key(&key, &info->annotations);
    struct subject *subject;
    HASH_FIND_STR(engine->panel->subjects, text_string(&key), subject);
    if (!subject) {
        subject = subject_create(engine->panel, shape, text_string(&key));
        subject->labels = labels_copy(&labels);
        subject->annotations = labels_copy(&info->annotations);
    }
    subject->references++;
    labels_free(&labels);
    text_free(&key);
    return subject;
}

void subject_release(struct engine *engine, struct subject *subject)
{
    if (subject && !--subject->references)
        subject_destroy(engine, subject);
}

const struct panelist *panelist_of(const struct subject *subject, const struct opinion *opinion)
{
    return &subject->panel->members.items[opinion->extender];
}

/* An ignorable extender is not waited for while it fails, or it would delay every new subject. */
bool opinion_is_awaited(const struct subject *subject, const struct opinion *opinion)
{
    const struct panelist *member = panelist_of(subject, opinion);
    if (opinion->is_given)
        return false;
    return !extender_may_be_ignored(member->extender) || (!opinion->failures && !member->failure);
}

uint32_t node_name_hash(const struct node *node)
{
    return (uint32_t)text_hash(TEXT_HASH_START, node->info.name);
}

void opinion_drop(struct opinion *opinion)
{
    opinion->is_given = false;
    opinion->refused = 0;
    ARRAY_FREE(&opinion->by_node);
}

struct node_entry opinion_on_node(const struct opinion *opinion, const struct node *node)
{
    if (node->id >= opinion->by_node.count)
        return (struct node_entry){0};
    struct node_entry entry = opinion->by_node.items[node->id];
    bool is_same =
        node->changed_at <= opinion->node_epoch || entry.name_hash == node_name_hash(node);
    return is_same ? entry : (struct node_entry){0};
}
