#include "cli/view.h"

#include <uthash.h>

#include "kube/json.h"
#include "kube/names.h"

struct view_source {
    char *ns;
    struct jobqueue_status status;
    ARRAY(struct workload) workloads; /* queued and not over */
    UT_hash_handle hh;
};

/* The priority that the engine gave to workloads that name the same PriorityClasses. */
struct known_priority {
    uint64_t classes;
    int32_t priority;
};

struct known_priorities {
    ARRAY_FIELDS(struct known_priority);
};

static char no_verdict_message[] = "musterd has not published a verdict on it yet";

static struct view_source *find_source(struct view *view, const char *ns)
{
    struct view_source *source;
    HASH_FIND_STR(view->sources, ns, source);
    if (!source) {
        source = NEW(struct view_source);
        source->ns = xstrdup(ns);
        HASH_ADD_STR(view->sources, ns, source);
    }
    return source;
}

void view_add_queue(struct view *view, const json_t *jobqueue)
{
    const char *ns = field_text(jobqueue, "metadata.namespace");
    if (!ns || !field_is(jobqueue, "metadata.name", JOBQUEUE_NAME))
        return;
    struct view_source *source = find_source(view, ns);
    queue_report_free(&source->status.report);
    source->status = jobqueue_status_decode(field(jobqueue, "status"));
}

void view_add_workload(struct view *view, const struct workload_kind *kind, const json_t *object)
{
    const char *ns = field_text(object, "metadata.namespace");
    const char *name = field_text(object, "metadata.name");
    if (!ns || !name || !field_text(object, "metadata.uid"))
        return;
    enum outcome outcome = kind->read_outcome(kind, object);
    if (outcome == OUTCOME_NONE && workload_is_queued(kind, object)) {
        struct view_source *source = find_source(view, ns);
        ARRAY_PUSH(&source->workloads, workload_decode(kind, object));
    } else {
        *ARRAY_ADD(&view->bystanders) =
            (struct bystander){xstrdup(ns), xstrdup(name), kind->name, outcome};
    }
}

void view_add_lease(struct view *view, const json_t *lease)
{
    int64_t seconds = field_integer(lease, "spec.leaseDurationSeconds", 0);
    view->daemon_seen = field_instant(lease, "spec.renewTime");
    bool held = field_text(lease, "spec.holderIdentity") &&
                (view->now - view->daemon_seen) / SECOND < seconds;
    view->daemon = held ? DAEMON_UP : DAEMON_DOWN;
}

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

static struct row make_row(const struct view_source *source, const struct workload *workload)
{
    struct row row = {.ns = source->ns, .has_verdict = true, .has_priority = true};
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
 * `rows` match the source's workloads one to one.
 */
static void share_priorities(const struct view_source *source, struct row *rows)
{
    struct known_priorities known = {0};
    for (size_t i = 0; i < source->workloads.count; i++) {
        uint64_t classes = hash_classes(&source->workloads.items[i]);
        const struct standing *standing = &rows[i].gang.standing;
        if (rows[i].has_verdict && standing->reason != REASON_INVALID &&
            !find_priority(&known, classes))
            *ARRAY_ADD(&known) = (struct known_priority){classes, standing->priority};
    }
    for (size_t i = 0; i < source->workloads.count; i++) {
        if (rows[i].has_priority)
            continue;
        const struct known_priority *entry =
            find_priority(&known, hash_classes(&source->workloads.items[i]));
        rows[i].has_priority = entry != NULL;
        rows[i].gang.standing.priority = entry ? entry->priority : 0;
    }
    ARRAY_FREE(&known);
}

/* A gang of unknown priority goes last, so that it displaces no published position. */
static struct rank rank_of(const struct row *row)
{
    return (struct rank){row->has_priority ? row->gang.standing.priority : INT32_MIN,
                         row->gang.submitted, row->gang.name, row->gang.uid};
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    if (a->ns != b->ns)
        return strcmp(a->ns, b->ns);
    if (row_is_admitted(a) != row_is_admitted(b))
        return row_is_admitted(a) ? -1 : 1;
    struct rank a_rank = rank_of(a), b_rank = rank_of(b);
    return rank_compare(&a_rank, &b_rank);
}

static void add_workload_rows(struct view *view, struct view_source *source)
{
    ARRAY_SORT(&source->status.report.gangs, compare_uids);
    size_t first = view->rows.count;
    ARRAY_EACH (workload, &source->workloads)
        ARRAY_PUSH(&view->rows, make_row(source, workload));
    if (view->rows.count > first)
        share_priorities(source, view->rows.items + first);
}

static void add_published_rows(struct view *view, const struct view_source *source)
{
    const struct queue_report *report = &source->status.report;
    ARRAY_EACH (gang, &report->gangs)
        *ARRAY_ADD(&view->rows) = (struct row){source->ns, *gang, true, true};
    size_t total = 0;
    for (size_t state = 0; state < COUNT_OF(report->totals); state++)
        total += report->totals[state];
    view->unlisted += total - MIN_OF(total, report->gangs.count);
}

static void number_rows(struct view *view)
{
    const char *ns = NULL;
    uint32_t position = 0;
    ARRAY_EACH (row, &view->rows) {
        if (row->ns != ns)
            position = 0;
        ns = row->ns;
        row->gang.position = row->gang.standing.state == GANG_WAITING ? ++position : 0;
    }
}

void view_settle(struct view *view)
{
    for (struct view_source *source = view->sources; source; source = source->hh.next) {
        if (view->workloads_listed)
            add_workload_rows(view, source);
        else
            add_published_rows(view, source);
        if (source->status.published > view->published) {
            view->published = source->status.published;
            view->gpus = source->status.gpus;
        }
        ARRAY_EACH (warning, &source->status.report.warnings)
            ARRAY_PUSH(&view->warnings, xasprintf("JobQueue of %s: %s", source->ns, *warning));
        if (source->status.node_limit)
            ARRAY_PUSH(&view->warnings, xasprintf("In %s, at most %zu nodes of a gang are named.",
                                                  source->ns, source->status.node_limit));
    }
    ARRAY_SORT(&view->rows, compare_rows);
    if (view->workloads_listed)
        number_rows(view);
}

void view_free(struct view *view)
{
    struct view_source *source = view->sources;
    HASH_CLEAR(hh, view->sources);
    while (source) {
        struct view_source *next = source->hh.next;
        ARRAY_EACH (workload, &source->workloads)
            workload_free(workload);
        ARRAY_FREE(&source->workloads);
        queue_report_free(&source->status.report);
        free(source->ns);
        free(source);
        source = next;
    }
    ARRAY_EACH (bystander, &view->bystanders) {
        free(bystander->ns);
        free(bystander->name);
    }
    ARRAY_FREE(&view->bystanders);
    ARRAY_FREE(&view->rows);
    strings_free(&view->warnings);
    free(view->ns);
}
