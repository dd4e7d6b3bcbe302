/* Finds the published verdict that belongs to each of a namespace's gangs. */
#include "cli/view_source.h"

/* The priority that the engine gave to workloads that name the same PriorityClasses. */
struct known_priority {
    uint64_t classes;
    int32_t priority;
};

struct known_priorities {
    ARRAY_FIELDS(struct known_priority);
};

static char no_verdict_message[] = "musterd has not published a verdict on it yet";

static bool state_is_admitted(enum gang_state state)
{
    return state == GANG_STARTING || state == GANG_RUNNING || state == GANG_STOPPING;
}

bool row_is_admitted(const struct row *row)
{
    return state_is_admitted(row->gang.standing.state);
}

static int compare_uids(const void *a, const void *b)
{
    return strcmp(((const struct gang_report *)a)->uid, ((const struct gang_report *)b)->uid);
}

/* The report's gangs must be sorted by UID. */
static const struct gang_report *find_listed(const struct queue_report *report, const char *uid)
{
    struct gang_report key = {.uid = (char *)uid};
    if (!report->gangs.count)
        return NULL;
    return bsearch(&key, report->gangs.items, report->gangs.count, sizeof key, compare_uids);
}

static const struct group_report *find_group(const struct queue_report *report,
                                             const struct workload *workload)
{
    uint64_t likeness = report->groups.count ? workload_likeness(workload) : 0;
    ARRAY_EACH (group, &report->groups) {
        if (group->likeness == likeness)
            return group;
    }
    return NULL;
}

static struct row make_row(const struct view_source *source, const struct view_gang *gang)
{
    const struct workload *workload = &gang->workload;
    struct row row = {.ns = source->ns,
                      .has_verdict = true,
                      .has_priority = true,
                      .workload = workload,
                      .labels = &gang->labels,
                      .replica_of = gang->replica_of,
                      .roster = gang->roster};
    const struct gang_report *listed = find_listed(&source->status.report, workload->uid);
    if (listed) {
        row.gang = *listed;
        return row;
    }
    row.gang = (struct gang_report){.uid = workload->uid,
                                    .name = workload->name,
                                    .kind = workload->kind,
                                    .submitter = workload->submitter,
                                    .submitted = workload->submitted};
    bool admitted = workload->admitted && state_is_admitted(workload->stamped_state);
    const struct group_report *group =
        admitted ? NULL : find_group(&source->status.report, workload);
    if (group) {
        row.gang.standing = group->standing;
        return row;
    }
    row.has_verdict = row.has_priority = false;
    row.gang.admitted = admitted ? workload->admitted : 0;
    row.gang.standing.state = admitted ? workload->stamped_state : GANG_WAITING;
    row.gang.standing.message = admitted ? NULL : no_verdict_message;
    ARRAY_EACH (role, &workload->roles)
        row.gang.standing.members += role_members(role, role->succeeded);
    return row;
}

static uint64_t hash_classes(const struct workload *workload)
{
    const char *own = workload->options.priority_class;
    uint64_t hash = text_hash(TEXT_HASH_START, own ? own : "");
    ARRAY_EACH (role, &workload->roles) {
        const char *named = role->spec ? role->spec->priority_class : NULL;
        hash = text_hash(hash, named ? named : "");
    }
    return hash;
}

static const struct known_priority *find_priority(const struct known_priorities *known,
                                                  uint64_t classes)
{
    ARRAY_EACH (entry, known) {
        if (entry->classes == classes)
            return entry;
    }
    return NULL;
}

/*
 * Tenants cannot read PriorityClasses, yet a gang without a verdict needs its place in line.
 * `rows` match the source's gangs one to one.
 */
static void share_priorities(const struct view_source *source, struct row *rows)
{
    struct known_priorities known = {0};
    for (size_t i = 0; i < source->gangs.count; i++) {
        uint64_t classes = hash_classes(rows[i].workload);
        const struct standing *standing = &rows[i].gang.standing;
        if (rows[i].has_verdict && standing->reason != REASON_INVALID &&
            !find_priority(&known, classes))
            *ARRAY_ADD(&known) = (struct known_priority){classes, standing->priority};
    }
    for (size_t i = 0; i < source->gangs.count; i++) {
        if (rows[i].has_priority)
            continue;
        const struct known_priority *entry = find_priority(&known, hash_classes(rows[i].workload));
        rows[i].has_priority = entry != NULL;
        rows[i].gang.standing.priority = entry ? entry->priority : 0;
    }
    ARRAY_FREE(&known);
}

/* Of the kinds that the user may not list, what is published is all there is. */
static void add_published_rows(const struct view_source *source, struct view *view)
{
    const struct queue_report *report = &source->status.report;
    bool *is_shown = xcalloc(report->gangs.count + 1, sizeof *is_shown);
    ARRAY_EACH (gang, &source->gangs) {
        const struct gang_report *listed = find_listed(report, gang->workload.uid);
        if (listed)
            is_shown[listed - report->gangs.items] = true;
    }
    size_t shown = source->gangs.count;
    ARRAY_EACH (gang, &report->gangs) {
        if (is_shown[gang - report->gangs.items] ||
            !strings_contain(&view->refused_kinds, gang->kind))
            continue;
        ARRAY_PUSH(&view->rows, {source->ns, *gang, .has_verdict = true, .has_priority = true});
        shown++;
    }
    size_t total = view_source_published_count(source);
    view->unlisted += total - MIN_OF(total, shown);
    free(is_shown);
}

size_t view_source_published_count(const struct view_source *source)
{
    size_t total = 0;
    for (size_t state = 0; state < COUNT_OF(source->status.report.totals); state++)
        total += source->status.report.totals[state];
    return total;
}

void view_source_add_rows(struct view_source *source, struct view *view)
{
    ARRAY_SORT(&source->status.report.gangs, compare_uids);
    size_t first = view->rows.count;
    ARRAY_EACH (gang, &source->gangs)
        ARRAY_PUSH(&view->rows, make_row(source, gang));
    if (view->rows.count > first)
        share_priorities(source, view->rows.items + first);
    if (view->refused_kinds.count)
        add_published_rows(source, view);
}
