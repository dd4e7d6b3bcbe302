/* Builds the reports that queue/report.h describes. */
#include <utlist.h>

#include "queue/line.h"
#include "queue/share/defragment.h"
#include "queue/share/policy_report.h"
#include "queue/slots.h"
#include "queue/standing.h"

struct reporter {
    struct engine *engine;
    const struct report_limits *limits;
    struct queue_report report;
    const struct gang *head;
};

/* Each JobQueue's status carries the QueueConfig's problems. */
static bool has_config_problem(const struct engine *engine)
{
    for (size_t i = 0; i < CONFIG_SECTION_COUNT; i++) {
        if (engine->settings.problems[i])
            return true;
    }
    return false;
}

struct strings engine_namespaces(const struct engine *engine)
{
    struct strings names = {0};
    for (const struct account *account = engine->accounts; account; account = account->hh.next) {
        if (account->has_line || account_has_terms(account) || account->policy.problem ||
            (account->policy.ns && has_config_problem(engine)))
            strings_add(&names, account->space->name);
    }
    return names;
}

/* An engine that stands by has every gang in line, whether it runs or not. */
static size_t count_waiting(const struct engine *engine, const struct line *line)
{
    size_t count = line->waiting.count;
    if (engine->stands_by) {
        ARRAY_EACH (gang, &line->waiting)
            count -= (*gang)->workload.admitted && !(*gang)->workload.suspended;
    }
    return count;
}

struct strings engine_full_namespaces(const struct engine *engine, size_t limit)
{
    struct strings names = {0};
    for (const struct line *line = engine->lines; line; line = line->hh.next) {
        if (line->waiting.count >= limit && count_waiting(engine, line) >= limit)
            strings_add(&names, line->space->name);
    }
    return names;
}

static int compare_names(const void *left, const void *right)
{
    const char *const *a = left;
    const char *const *b = right;
    return strcmp(*a, *b);
}

static struct strings list_nodes(const struct gang *gang)
{
    ARRAY(const char *) all = {0};
    ARRAY_EACH (slot, &gang->slots) {
        if ((*slot)->node)
            ARRAY_PUSH(&all, (*slot)->node->info.name);
    }
    ARRAY_SORT(&all, compare_names);
    struct strings distinct = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.items[i] != all.items[i - 1])
            strings_add(&distinct, all.items[i]);
    }
    ARRAY_FREE(&all);
    return distinct;
}

static uint32_t count_bound(const struct gang *gang)
{
    uint32_t bound = 0;
    const struct pod *pod;
    DL_FOREACH (gang->family->pods, pod)
        bound += pod_is_live(pod) && pod->info.node && (pod->slot || !gang_is_admitted(gang));
    return bound;
}

static void add_outlook(const struct engine *engine, const struct gang *gang,
                        struct gang_report *report)
{
    const struct outlook *outlook = gang->outlook;
    instant_t end = gang_end_if_started(gang, gang->progress.admitted);
    if (gang_is_admitted(gang) && end != INSTANT_NEVER)
        report->estimated_end = end;
    if (report->standing.state != GANG_WAITING || !outlook)
        return;
    if (outlook->forecast == engine->forecasts) {
        report->estimated_start = outlook->start;
        report->estimated_end = outlook->end;
        report->estimate_note = xstrdup(outlook->note);
    }
    if (!current_outlook(engine, gang))
        return;
    ARRAY_EACH (name, &outlook->reserved_nodes) {
        if (!strings_contain(&report->reserved_nodes, *name))
            strings_add(&report->reserved_nodes, *name);
    }
    report->eviction.ok = outlook->eviction.ok;
    report->eviction.detail =
        outlook->eviction.detail ? text_message(outlook->eviction.detail, 500) : NULL;
}

static void list_gang(struct reporter *reporter, struct gang *gang, uint32_t position)
{
    if (reporter->report.gangs.count >= reporter->limits->max_gangs)
        return;
    const struct workload *workload = &gang->workload;
    ARRAY_PUSH(&reporter->report.gangs,
               (struct gang_report){
                   .uid = xstrdup(workload->uid),
                   .name = xstrdup(workload->name),
                   .kind = workload->kind,
                   .submitter = workload->submitter ? text_message(workload->submitter, 256) : NULL,
                   .standing = gang_standing(reporter->engine, gang, reporter->head),
                   .position = position,
                   .bound = count_bound(gang),
                   .nodes = list_nodes(gang),
                   .evictions = gang->progress.evictions,
                   .last_setback = xstrdup(gang->progress.setback_message),
                   .submitted = gang->progress.submitted,
                   .admitted = gang->progress.admitted,
               });
    add_outlook(reporter->engine, gang,
                &reporter->report.gangs.items[reporter->report.gangs.count - 1]);
}

static void count_in_group(struct reporter *reporter, struct gang *gang)
{
    ARRAY_EACH (group, &reporter->report.groups) {
        if (group->likeness == gang->likeness) {
            group->count++;
            return;
        }
    }
    if (reporter->report.groups.count < reporter->limits->max_groups)
        ARRAY_PUSH(&reporter->report.groups,
                   (struct group_report){gang->likeness, 1,
                                         gang_standing(reporter->engine, gang, reporter->head)});
}

/* Whether there is more to say of it than its workload shows. */
static bool has_own_story(const struct reporter *reporter, const struct gang *gang)
{
    return gang == reporter->head || gang->assembly || gang->parent ||
           gang->opinions.has_timed_out || gang->progress.setback != SETBACK_NONE ||
           gang->progress.waits_with_pods || gang->progress.submitted != gang->workload.submitted;
}

static void report_line(struct reporter *reporter, const struct line *line)
{
    for (size_t i = 0; i < line->waiting.count; i++) {
        struct gang *gang = line->waiting.items[i];
        enum gang_state state = queued_state(reporter->engine, gang);
        uint32_t so_far = ++reporter->report.totals[state];
        if (state == GANG_WAITING && !reporter->head && gang_obstacle(gang) == REASON_NONE &&
            (!gang_is_on_the_move(gang) || current_outlook(reporter->engine, gang)) &&
            demand_known_failure(reporter->engine, gang) != REASON_BUDGET)
            reporter->head = gang;
        if (i < reporter->limits->leading || has_own_story(reporter, gang))
            list_gang(reporter, gang, state == GANG_WAITING ? so_far : 0);
        else
            count_in_group(reporter, gang);
    }
}

/* The admitted leave room in the list for the front of the line. */
static void report_others(struct reporter *reporter, const struct line *line)
{
    const struct report_limits *limits = reporter->limits;
    size_t room =
        limits->max_gangs - MIN_OF(limits->max_gangs, MIN_OF(limits->leading, line->waiting.count));
    struct gang_list others = {0};
    struct gang *gang;
    DL_FOREACH (line->others, gang)
        ARRAY_PUSH(&others, gang);
    gang_list_sort(&others);
    ARRAY_EACH (other, &others) {
        reporter->report.totals[phase_state((*other)->progress.phase)]++;
        if (reporter->report.gangs.count < room)
            list_gang(reporter, *other, 0);
    }
    ARRAY_FREE(&others);
}

struct queue_report engine_report(struct engine *engine, const char *ns,
                                  const struct report_limits *limits)
{
    struct reporter reporter = {.engine = engine, .limits = limits};
    const struct line *line = line_find(engine, ns);
    struct account *account = account_find(engine, ns);
    engine_catch_up(engine);
    if (account)
        policy_report(engine, account, &reporter.report);
    if (line) {
        report_others(&reporter, line);
        report_line(&reporter, line);
    }
    return reporter.report;
}

struct gpu_summary engine_gpu_summary(const struct engine *engine)
{
    struct gpu_summary summary = {0};
    ARRAY_EACH (each, &engine->cluster.nodes.sorted) {
        const struct node *node = *each;
        ARRAY_EACH (has, &node->info.allocatable) {
            if (!has->resource->is_gpu || node->is_prospect)
                continue;
            amount_t unused = MAX_OF(node_free(node, has->resource, VIEW_NOW), 0);
            summary.total += has->amount;
            summary.in_use += has->amount - unused;
            summary.down += node->info.cordoned || !node->info.ready ? unused : 0;
        }
    }
    return summary;
}
