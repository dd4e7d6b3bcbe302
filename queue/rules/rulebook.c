#include "queue/rules/rulebook.h"

#include "queue/share/account.h"

/* A namespace that has rules of its own. */
struct chapter {
    char *ns;
    struct rules rules;
    char *problem;
};

struct rulebook {
    ARRAY(struct chapter) chapters; /* by namespace */
    struct rules cluster;
    struct presets presets;
    char *cluster_problem;
    char *presets_problem;
    char *usual_class;
    ARRAY(struct runtime_class) runtime_classes; /* only their names and tolerations */
};

struct charter engine_charter(const struct engine *engine, const char *ns)
{
    const struct account *account = ns ? account_find(engine, ns) : NULL;
    const struct priority_class *usual = cluster_priority_class(&engine->cluster, NULL);
    return (struct charter){
        .own = account ? &account->policy.rules : NULL,
        .cluster = &engine->settings.policy,
        .presets = &engine->settings.presets,
        .own_problem = account ? account->policy.problem : NULL,
        .cluster_problem = engine->settings.problems[CONFIG_POLICY],
        .presets_problem = engine->settings.problems[CONFIG_PRESETS],
        .usual_class = usual ? usual->name : NULL,
        .runtime_classes = engine->cluster.runtime_classes.items,
        .runtime_class_count = engine->cluster.runtime_classes.count,
    };
}

uint64_t engine_rules_epoch(const struct engine *engine)
{
    return engine->rules_epoch;
}

static int compare_chapters(const void *left, const void *right)
{
    const struct chapter *a = left;
    const struct chapter *b = right;
    return strcmp(a->ns, b->ns);
}

struct rulebook *engine_rulebook(const struct engine *engine)
{
    struct charter common = engine_charter(engine, NULL);
    struct rulebook *book = NEW(struct rulebook);
    *book = (struct rulebook){.cluster = rules_copy(common.cluster),
                              .presets = presets_copy(common.presets),
                              .cluster_problem = xstrdup(common.cluster_problem),
                              .presets_problem = xstrdup(common.presets_problem),
                              .usual_class = xstrdup(common.usual_class)};
    ARRAY_EACH (runtime, &engine->cluster.runtime_classes) {
        struct runtime_class *copy = ARRAY_ADD(&book->runtime_classes);
        copy->name = xstrdup(runtime->name);
        tolerations_append(&copy->tolerations, &runtime->tolerations);
    }
    for (const struct account *account = engine->accounts; account; account = account->hh.next) {
        const struct queue_policy *policy = &account->policy;
        if (rules_state_any(&policy->rules) || policy->problem)
            ARRAY_PUSH(&book->chapters,
                       {xstrdup(policy->ns), rules_copy(&policy->rules), xstrdup(policy->problem)});
    }
    ARRAY_SORT(&book->chapters, compare_chapters);
    return book;
}

void rulebook_destroy(struct rulebook *book)
{
    if (!book)
        return;
    ARRAY_EACH (chapter, &book->chapters) {
        free(chapter->ns);
        rules_free(&chapter->rules);
        free(chapter->problem);
    }
    ARRAY_FREE(&book->chapters);
    rules_free(&book->cluster);
    presets_free(&book->presets);
    free(book->cluster_problem);
    free(book->presets_problem);
    free(book->usual_class);
    ARRAY_EACH (runtime, &book->runtime_classes)
        runtime_class_free(runtime);
    ARRAY_FREE(&book->runtime_classes);
    free(book);
}

bool rulebook_is_empty(const struct rulebook *book)
{
    return !book->chapters.count && !rules_state_any(&book->cluster) && !book->presets.count;
}

static const struct chapter *find_chapter(const struct rulebook *book, const char *ns)
{
    if (!ns || !book->chapters.count)
        return NULL;
    const struct chapter wanted = {.ns = (char *)ns}; /* only read */
    return bsearch(&wanted, book->chapters.items, book->chapters.count, sizeof wanted,
                   compare_chapters);
}

struct charter rulebook_charter(const struct rulebook *book, const char *ns)
{
    if (!book)
        return (struct charter){0};
    const struct chapter *chapter = find_chapter(book, ns);
    return (struct charter){
        .own = chapter ? &chapter->rules : NULL,
        .cluster = &book->cluster,
        .presets = &book->presets,
        .own_problem = chapter ? chapter->problem : NULL,
        .cluster_problem = book->cluster_problem,
        .presets_problem = book->presets_problem,
        .usual_class = book->usual_class,
        .runtime_classes = book->runtime_classes.items,
        .runtime_class_count = book->runtime_classes.count,
    };
}
