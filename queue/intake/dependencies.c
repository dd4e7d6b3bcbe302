#include "queue/intake/dependencies.h"

#include <assert.h>
#include <strings.h>
#include <utlist.h>

#include "queue/intake/assembly.h"

enum {
    MOST_DEPARTED = 10000,
    MOST_NAMED = 5
};

struct predecessor {
    struct namesakes *namesakes;
    struct predecessor *next; /* among those */
    struct predecessor *prev_departed, *next_departed;
    UT_hash_handle hh;
    enum outcome outcome;
    bool exists;
    char uid[]; /* and after its end, the kind */
};

/* The workloads of one name in one namespace, and the gangs that await that name. */
struct namesakes {
    struct predecessor *workloads;
    struct gang_list dependants;
    UT_hash_handle hh;
    char key[];
};

static const char *kind_of(const struct predecessor *workload)
{
    return workload->uid + strlen(workload->uid) + 1;
}

static struct namesakes *namesakes_obtain(struct engine *engine, const char *ns, const char *name)
{
    char *key = xasprintf("%s/%s", ns, name);
    struct namesakes *namesakes;
    HASH_FIND_STR(engine->dependencies.by_name, key, namesakes);
    if (!namesakes) {
        namesakes = xcalloc(1, sizeof *namesakes + strlen(key) + 1);
        memcpy(namesakes->key, key, strlen(key));
        HASH_ADD_KEYPTR(hh, engine->dependencies.by_name, namesakes->key, strlen(key), namesakes);
    }
    free(key);
    return namesakes;
}

static void namesakes_free(struct namesakes *namesakes)
{
    ARRAY_FREE(&namesakes->dependants);
    free(namesakes);
}

static void namesakes_drop_if_empty(struct engine *engine, struct namesakes *namesakes)
{
    if (namesakes->workloads || namesakes->dependants.count)
        return;
    assert(engine->dependencies.by_name);
    HASH_DEL(engine->dependencies.by_name, namesakes);
    namesakes_free(namesakes);
}

static void wake_dependants(struct engine *engine, const struct namesakes *namesakes)
{
    ARRAY_EACH (gang, &namesakes->dependants)
        gang_wake(engine, *gang);
}

static void predecessor_destroy(struct engine *engine, struct predecessor *workload)
{
    struct dependencies *all = &engine->dependencies;
    struct namesakes *namesakes = workload->namesakes;
    if (workload->exists) {
        assert(all->by_uid);
        HASH_DEL(all->by_uid, workload);
    } else {
        DL_DELETE2(all->departed, workload, prev_departed, next_departed);
        all->departed_count--;
    }
    LL_DELETE(namesakes->workloads, workload);
    free(workload);
    wake_dependants(engine, namesakes);
    namesakes_drop_if_empty(engine, namesakes);
}

static struct predecessor *predecessor_create(struct engine *engine, const struct outsider *given)
{
    struct predecessor *workload =
        xcalloc(1, sizeof *workload + strlen(given->uid) + strlen(given->kind) + 2);
    stpcpy(stpcpy(workload->uid, given->uid) + 1, given->kind);
    workload->exists = true;
    workload->namesakes = namesakes_obtain(engine, given->ns, given->name);
    LL_PREPEND(workload->namesakes->workloads, workload);
    HASH_ADD_KEYPTR(hh, engine->dependencies.by_uid, workload->uid, strlen(given->uid), workload);
    struct predecessor *earlier = workload->next;
    while (earlier && (earlier->exists || !text_equal(kind_of(earlier), given->kind)))
        earlier = earlier->next;
    if (earlier)
        predecessor_destroy(engine, earlier);
    return workload;
}

static struct predecessor *predecessor_find(const struct engine *engine, const char *uid)
{
    struct predecessor *workload;
    HASH_FIND_STR(engine->dependencies.by_uid, uid, workload);
    return workload;
}

void dependencies_note(struct engine *engine, const struct outsider *given)
{
    struct predecessor *workload = predecessor_find(engine, given->uid);
    if (workload && workload->outcome == given->outcome)
        return;
    if (!workload)
        workload = predecessor_create(engine, given);
    workload->outcome = given->outcome;
    wake_dependants(engine, workload->namesakes);
}

static bool has_successor(const struct predecessor *workload)
{
    const struct predecessor *other;
    LL_FOREACH(workload->namesakes->workloads, other)
    {
        if (other != workload && text_equal(kind_of(other), kind_of(workload)))
            return true;
    }
    return false;
}

void dependencies_note_gone(struct engine *engine, const char *uid)
{
    struct dependencies *all = &engine->dependencies;
    struct predecessor *workload = predecessor_find(engine, uid);
    if (!workload)
        return;
    if ((workload->outcome != OUTCOME_SUCCEEDED && workload->outcome != OUTCOME_FAILED) ||
        has_successor(workload)) {
        predecessor_destroy(engine, workload);
        return;
    }
    HASH_DEL(all->by_uid, workload);
    workload->exists = false;
    DL_APPEND2(all->departed, workload, prev_departed, next_departed);
    if (++all->departed_count > MOST_DEPARTED)
        predecessor_destroy(engine, all->departed);
}

void engine_restore_ending(struct engine *engine, const struct gang_ending *ending)
{
    const struct gang_record *record = &ending->record;
    dependencies_note(engine, &(struct outsider){record->uid, record->ns, record->name,
                                                 record->kind, ending->outcome});
    dependencies_note_gone(engine, record->uid);
}

static const char *name_in(const char *reference)
{
    const char *slash = strchr(reference, '/');
    return slash ? slash + 1 : reference;
}

static bool is_meant(const struct predecessor *workload, const char *reference)
{
    size_t length = strcspn(reference, "/");
    return workload->outcome != OUTCOME_DELETED &&
           (!reference[length] ||
            (strncasecmp(reference, kind_of(workload), length) == 0 && !kind_of(workload)[length]));
}

/* Those that exist count before one that has gone, and then the worst. NULL if there is none. */
static const struct predecessor *find_deciding(const struct namesakes *namesakes,
                                               const char *reference)
{
    static const int badness[] = {
        [OUTCOME_SUCCEEDED] = 1, [OUTCOME_NONE] = 2, [OUTCOME_FAILED] = 3, [OUTCOME_DELETED] = 0};
    const struct predecessor *deciding = NULL;
    const struct predecessor *workload;
    LL_FOREACH(namesakes->workloads, workload)
    {
        if (!is_meant(workload, reference))
            continue;
        if (!deciding ||
            (workload->exists &&
             (!deciding->exists || badness[workload->outcome] > badness[deciding->outcome])))
            deciding = workload;
    }
    return deciding;
}

void dependencies_forget(struct engine *engine, struct gang *gang)
{
    ARRAY_EACH (awaited, &gang->awaited) {
        struct gang_list *dependants = &awaited->namesakes->dependants;
        size_t index = dependants->count - 1;
        while (dependants->items[index] != gang)
            index--;
        dependants->items[index] = dependants->items[--dependants->count];
        namesakes_drop_if_empty(engine, awaited->namesakes);
        free(awaited->reference);
    }
    ARRAY_FREE(&gang->awaited);
}

void dependencies_review(struct engine *engine, struct gang *gang)
{
    dependencies_forget(engine, gang);
    ARRAY_EACH (reference, &rare_options(&gang->workload.options)->after) {
        if (strings_contain(&gang->met, *reference))
            continue;
        struct namesakes *namesakes =
            namesakes_obtain(engine, gang->workload.ns, name_in(*reference));
        const struct predecessor *deciding = find_deciding(namesakes, *reference);
        if (strings_contain(&gang->workload.met, *reference) ||
            (deciding && deciding->outcome == OUTCOME_SUCCEEDED)) {
            strings_add(&gang->met, *reference);
            namesakes_drop_if_empty(engine, namesakes);
        } else {
            ARRAY_PUSH(&namesakes->dependants, gang);
            ARRAY_PUSH(&gang->awaited, {xstrdup(*reference), namesakes});
        }
    }
}

static struct gang *gang_behind(const struct engine *engine, const struct awaited *awaited)
{
    const struct predecessor *workload = find_deciding(awaited->namesakes, awaited->reference);
    if (!workload || !workload->exists)
        return NULL;
    const struct part *part = part_find(engine, workload->uid);
    return part ? part->assembly->gang : gang_find(engine, workload->uid);
}

struct visit {
    struct gang *gang;
    size_t from; /* the visit that led here */
};

struct visits {
    ARRAY_FIELDS(struct visit);
};

static char *describe_cycle(const struct visits *visits, size_t last)
{
    ARRAY(const char *) names = {0};
    for (size_t at = last; at; at = visits->items[at].from)
        ARRAY_PUSH(&names, visits->items[at].gang->workload.name);
    const char *own = visits->items[0].gang->workload.name;
    struct text text = {0};
    text_printf(&text, "its dependencies form a cycle: %s", own);
    for (size_t i = 0; i < MIN_OF(names.count, MOST_NAMED); i++)
        text_printf(&text, " after %s", names.items[names.count - 1 - i]);
    text_printf(&text, "%s after %s", names.count > MOST_NAMED ? " after ..." : "", own);
    ARRAY_FREE(&names);
    return text_take(&text);
}

/* Breadth first, so that the shortest cycle is named and a long chain needs no stack. */
static char *find_cycle(struct engine *engine, struct gang *gang)
{
    uint64_t search = ++engine->dependencies.searches;
    struct visits visits = {0};
    char *cycle = NULL;
    ARRAY_PUSH(&visits, {gang, 0});
    for (size_t at = 0; at < visits.count && !cycle; at++) {
        ARRAY_EACH (awaited, &visits.items[at].gang->awaited) {
            struct gang *next = gang_behind(engine, awaited);
            if (next == gang && !cycle)
                cycle = describe_cycle(&visits, at);
            if (!next || next->visited_in == search)
                continue;
            next->visited_in = search;
            ARRAY_PUSH(&visits, {next, at});
        }
    }
    ARRAY_FREE(&visits);
    return cycle;
}

/* Those whose deciding workload has this outcome; OUTCOME_DELETED stands for the missing. */
static size_t name_awaited(struct text *text, const struct gang *gang, enum outcome outcome)
{
    size_t count = 0;
    ARRAY_EACH (awaited, &gang->awaited) {
        const struct predecessor *deciding = find_deciding(awaited->namesakes, awaited->reference);
        if ((deciding ? deciding->outcome : OUTCOME_DELETED) != outcome || ++count > MOST_NAMED)
            continue;
        text_add(text, count > 1 ? ", " : text->length ? "; after " : "after ");
        text_add(text, awaited->reference);
    }
    if (count > MOST_NAMED)
        text_printf(text, " and %zu more", count - MOST_NAMED);
    return count;
}

char *dependencies_explain(struct engine *engine, struct gang *gang, bool *is_hopeless)
{
    char *cycle = find_cycle(engine, gang);
    *is_hopeless = true;
    if (cycle)
        return cycle;
    struct text text = {0};
    *is_hopeless = name_awaited(&text, gang, OUTCOME_FAILED) > 0;
    if (*is_hopeless)
        text_add(&text, ", which failed");
    size_t missing = name_awaited(&text, gang, OUTCOME_DELETED);
    if (missing)
        text_add(&text, missing == 1 ? ", which does not exist" : ", which do not exist");
    name_awaited(&text, gang, OUTCOME_NONE);
    return text_take(&text);
}

void dependencies_free(struct engine *engine)
{
    struct namesakes *namesakes = engine->dependencies.by_name;
    HASH_CLEAR(hh, engine->dependencies.by_uid);
    HASH_CLEAR(hh, engine->dependencies.by_name);
    for (struct namesakes *next; namesakes; namesakes = next) {
        next = namesakes->hh.next;
        for (struct predecessor *workload = namesakes->workloads, *after; workload;
             workload = after) {
            after = workload->next;
            free(workload);
        }
        namesakes_free(namesakes);
    }
}
