#include "cli/subjects.h"

#include "base/spelling.h"
#include "cli/inventory.h"
#include "cli/target.h"

struct search {
    const char *ns;
    struct subjects *result;
    struct inventory inventory;
    struct subjects candidates;
    bool *chosen;         /* for each candidate */
    bool lacks_namespace; /* which explains every missing name */
};

static void on_workload(const struct workload_kind *kind, const json_t *object, void *context)
{
    struct search *search = context;
    ARRAY_PUSH(&search->candidates, {.kind = kind,
                                     .workload = workload_decode(kind, object),
                                     .object = json_incref((json_t *)object),
                                     .queued = workload_is_queued(kind, object)});
}

static bool is_replica_name(const struct workload *workload, const char *name)
{
    if (!workload->is_replicated || !text_starts_with(name, workload->name))
        return false;
    const char *suffix = name + strlen(workload->name);
    size_t digits = *suffix == '-' ? strspn(suffix + 1, "0123456789") : 0;
    return digits && !suffix[1 + digits] && strtoull(suffix + 1, NULL, 10) < workload->replicas;
}

static bool names_its_gang(const struct target *target, const struct subject *subject)
{
    return subject->queued && text_equal(target->name, subject->workload.options.gang);
}

static bool names_it(const struct target *target, const struct subject *subject)
{
    return (!target->kind || text_equal(target->kind->name, subject->kind->name)) &&
           (text_equal(target->name, subject->workload.name) || names_its_gang(target, subject) ||
            is_replica_name(&subject->workload, target->name));
}

static bool are_one_gang(const struct target *target, const struct subject *a,
                         const struct subject *b)
{
    return names_its_gang(target, a) && names_its_gang(target, b) &&
           text_equal(a->workload.ns, b->workload.ns);
}

static void warn_missing(const struct search *search, const struct target *target,
                         struct console *console)
{
    if (search->lacks_namespace)
        return;
    struct spelling spelling = {.typed = target ? target->name : ""};
    ARRAY_EACH (candidate, &search->candidates) {
        spelling_offer(&spelling, candidate->workload.name);
        if (candidate->workload.options.gang)
            spelling_offer(&spelling, candidate->workload.options.gang);
    }
    struct text line = {0};
    if (target)
        text_printf(&line, "no %s named \"%s\"", target->kind ? target->kind->name : "workload",
                    target->name);
    else
        text_printf(&line, "no queued workload matches %s", search->inventory.selector);
    text_printf(&line, " in %s%s", search->ns ? "namespace " : "any namespace",
                search->ns ? search->ns : "");
    char *refusals = inventory_describe_refusals(&search->inventory, search->ns);
    if (target && spelling.nearest)
        text_printf(&line, "; did you mean %s?", spelling.nearest);
    else if (refusals)
        text_printf(&line, "; %s", refusals);
    free(refusals);
    console_warn(console, "%s", text_string(&line));
    text_free(&line);
}

static void warn_ambiguous(const struct target *target, const struct subject *a,
                           const struct subject *b, struct console *console)
{
    if (text_equal(a->workload.ns, b->workload.ns))
        console_warn(console, "\"%s\" could be %s/%s or %s/%s; write one of those", target->name,
                     a->kind->name, a->workload.name, b->kind->name, b->workload.name);
    else
        console_warn(console, "\"%s\" is in both %s and %s; choose with -n", target->name,
                     a->workload.ns, b->workload.ns);
}

/* A queued workload hides a namesake that is in no queue. */
static const struct subject *find_first(const struct search *search, const struct target *target)
{
    const struct subject *first = NULL;
    ARRAY_EACH (candidate, &search->candidates) {
        if (names_it(target, candidate) && (!first || (candidate->queued && !first->queued)))
            first = candidate;
    }
    return first;
}

static bool is_meant(const struct target *target, const struct subject *first,
                     const struct subject *candidate)
{
    return candidate == first || are_one_gang(target, first, candidate);
}

/* As a selector does. */
static bool choose_matching(struct search *search, const struct target *target,
                            struct console *console)
{
    bool any = false;
    ARRAY_EACH (candidate, &search->candidates) {
        if (candidate->queued &&
            (target_matches(target, candidate->kind->name, candidate->workload.name) ||
             target_matches(target, candidate->kind->name, candidate->workload.options.gang)))
            any = search->chosen[candidate - search->candidates.items] = true;
    }
    if (!any)
        warn_missing(search, target, console);
    return any;
}

static bool choose_named(struct search *search, const char *operand, struct console *console)
{
    struct target target;
    if (!target_parse(operand, &target, console))
        return false;
    if (is_pattern(target.name))
        return choose_matching(search, &target, console);
    const struct subject *first = find_first(search, &target);
    if (!first) {
        warn_missing(search, &target, console);
        ARRAY_PUSH(&search->result->missing, operand);
        return false;
    }
    ARRAY_EACH (candidate, &search->candidates) {
        if (!is_meant(&target, first, candidate) && candidate->queued == first->queued &&
            names_it(&target, candidate)) {
            warn_ambiguous(&target, first, candidate, console);
            return false;
        }
    }
    ARRAY_EACH (candidate, &search->candidates) {
        if (is_meant(&target, first, candidate)) {
            search->chosen[candidate - search->candidates.items] = true;
            candidate->named_as = operand;
        }
    }
    return true;
}

static bool choose(struct search *search, const struct arguments *arguments,
                   struct console *console)
{
    ARRAY_EACH (operand, &arguments->operands)
        search->result->resolved += choose_named(search, *operand, console);
    if (!search->inventory.selector)
        return search->result->resolved == arguments->operands.count;
    bool any = false;
    for (size_t i = 0; i < search->candidates.count; i++)
        any |= search->chosen[i] = search->candidates.items[i].queued;
    if (!any)
        warn_missing(search, NULL, console);
    return any;
}

static void subject_free(struct subject *subject)
{
    workload_free(&subject->workload);
    json_decref(subject->object);
}

enum exit_code subjects_resolve(struct subjects *subjects, const struct cluster *cluster,
                                const struct arguments *arguments, struct console *console)
{
    *subjects = (struct subjects){0};
    const char *selector = arguments_value(arguments, &workload_selector_flag);
    if (selector ? !*selector || arguments->operands.count : !arguments->operands.count) {
        console_warn(console, "%s takes either names or -l SELECTOR", arguments->command);
        return EXIT_USAGE;
    }
    struct search search = {cluster->ns, subjects,
                            .inventory = {selector, on_workload, .context = &search}};
    struct error error;
    bool ok = inventory_take(&search.inventory, cluster, &error);
    search.lacks_namespace = ok && search.ns && !search.candidates.count &&
                             !cluster_check_namespace(cluster, search.ns, &error);
    if (!ok || search.lacks_namespace)
        console_warn(console, "%s", error.text);
    search.chosen = xcalloc(search.candidates.count + 1, sizeof *search.chosen);
    ok = ok && choose(&search, arguments, console);
    for (size_t i = 0; i < search.candidates.count; i++) {
        if (search.chosen[i])
            ARRAY_PUSH(subjects, search.candidates.items[i]);
        else
            subject_free(&search.candidates.items[i]);
    }
    free(search.chosen);
    ARRAY_FREE(&search.candidates);
    ARRAY_EACH (warning, &search.inventory.warnings)
        strings_add(&subjects->warnings, *warning);
    inventory_free(&search.inventory);
    return ok ? EXIT_OK : EXIT_FAILED;
}

void subjects_warn(const struct subjects *subjects, struct console *console)
{
    ARRAY_EACH (warning, &subjects->warnings)
        console_warn(console, "warning: %s", *warning);
}

void subjects_free(struct subjects *subjects)
{
    ARRAY_EACH (subject, subjects)
        subject_free(subject);
    ARRAY_FREE(subjects);
    ARRAY_FREE(&subjects->missing);
    strings_free(&subjects->warnings);
}
