#include "cli/view.h"

#include "cli/view_source.h"
#include "kube/annotations.h"
#include "kube/decode/parts.h"
#include "kube/json.h"
#include "kube/names.h"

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

static struct labels read_labels(const json_t *object)
{
    struct error ignored;
    struct cursor root = cursor_root(object, &ignored);
    return decode_labels(&root, "metadata.labels");
}

/* This and the next take the workload's contents. */
static void add_to_roster(struct view_source *source, struct workload *workload,
                          const struct labels *labels)
{
    struct view_roster *entry;
    HASH_FIND_STR(source->rosters, workload->options.gang, entry);
    if (!entry) {
        entry = NEW(struct view_roster);
        entry->name = xstrdup(workload->options.gang);
        HASH_ADD_STR(source->rosters, name, entry);
    }
    for (struct label label = {0}; labels_next(labels, &label);)
        labels_set(&entry->labels, label.key, label.value);
    roster_put(&entry->roster, workload);
}

static void add_gangs(struct view_source *source, struct workload *workload,
                      const struct labels *labels)
{
    if (!workload->is_replicated) {
        ARRAY_PUSH(&source->gangs, {*workload, .labels = labels_copy(labels)});
        return;
    }
    /* One that cannot be used must still show. */
    bool usable = !workload->problem && workload->replicas <= MOST_REPLICAS;
    uint32_t count = usable ? workload->replicas : 1;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(&source->gangs, {workload_replica(workload, i), labels_copy(labels),
                                    .replica_of = xstrdup(workload->name)});
    workload_free(workload);
}

void view_add_workload(struct view *view, const struct workload_kind *kind, const json_t *object)
{
    const char *ns = field_text(object, "metadata.namespace");
    const char *name = field_text(object, "metadata.name");
    if (!ns || !name || !field_text(object, "metadata.uid"))
        return;
    enum outcome outcome = kind->read_outcome(kind, object);
    bool queued = workload_is_queued(kind, object);
    if (outcome || !queued)
        ARRAY_PUSH(&view->bystanders, {xstrdup(ns), xstrdup(name), kind->name, outcome, queued,
                                       xstrdup(object_annotation(object, ANNOTATION_GROUP))});
    /* A member that has ended still counts towards its gang's size. */
    if (!queued || (outcome && !object_annotation(object, ANNOTATION_GANG)))
        return;
    struct workload workload = workload_decode(kind, object);
    struct labels labels = read_labels(object);
    if (workload.options.gang && !workload.is_replicated)
        add_to_roster(find_source(view, ns), &workload, &labels);
    else if (!outcome)
        add_gangs(find_source(view, ns), &workload, &labels);
    else
        workload_free(&workload);
    labels_free(&labels);
}

void view_add_lease(struct view *view, const json_t *lease)
{
    int64_t seconds = field_integer(lease, "spec.leaseDurationSeconds", 0);
    view->daemon_seen = field_instant(lease, "spec.renewTime");
    bool held = field_text(lease, "spec.holderIdentity") &&
                (view->now - view->daemon_seen) / SECOND < seconds;
    view->daemon = held ? DAEMON_UP : DAEMON_DOWN;
    const char *trouble = held ? NULL : object_annotation(lease, LEASE_TROUBLE);
    free(view->daemon_trouble);
    view->daemon_trouble = trouble ? text_message(trouble, sizeof(struct error)) : NULL;
}

bool view_knows_name(const struct view *view, const char *name)
{
    for (const struct view_source *source = view->sources; source; source = source->hh.next) {
        ARRAY_EACH (gang, &source->gangs) {
            if (text_equal(gang->workload.name, name) || text_equal(gang->replica_of, name))
                return true;
        }
    }
    ARRAY_EACH (bystander, &view->bystanders) {
        if (text_equal(bystander->name, name))
            return true;
    }
    return false;
}

static bool shows_sign_of_pods(const struct view_source *source)
{
    ARRAY_EACH (gang, &source->status.report.gangs) {
        if (workload_kind_find(gang->kind, NULL)->restraint == RESTRAINT_BARE)
            return true;
    }
    return source->rosters || view_source_published_count(source) > source->gangs.count;
}

struct strings view_namespaces_with_pods(const struct view *view, bool all)
{
    struct strings names = {0};
    for (const struct view_source *source = view->sources; source; source = source->hh.next) {
        if (all || shows_sign_of_pods(source))
            strings_add(&names, source->ns);
    }
    if (all && view->ns && !names.count)
        strings_add(&names, view->ns);
    return names;
}

/* A GPU always has a limit, and a template need not repeat it as a request. */
static amount_t gpus_of_role(const struct role_info *role)
{
    if (!role->spec)
        return 0;
    struct resources limits = pod_limits(&role->spec->resources);
    amount_t gpus = gpus_among(&limits);
    resources_free(&limits);
    return gpus;
}

amount_t row_gpus_per_pod(const struct row *row)
{
    const struct standing *standing = &row->gang.standing;
    if (!row->workload || !standing->members)
        return 0;
    amount_t each = gpus_among(&standing->resources) / standing->members;
    ARRAY_EACH (role, &row->workload->roles) {
        if (row->workload->roles.count > 1 && role->width && gpus_of_role(role) != each)
            return 0;
    }
    return each;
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

static void add_up_rosters(struct view_source *source)
{
    for (struct view_roster *entry = source->rosters; entry; entry = entry->hh.next) {
        struct workload sum = roster_add_up(&entry->roster, NULL);
        if (sum.outcome)
            workload_free(&sum);
        else
            ARRAY_PUSH(&source->gangs,
                       {sum, labels_copy(&entry->labels), .roster = &entry->roster});
    }
}

/* Where gangs may be hidden from the user, a published position tells of them. */
static void number_rows(struct view *view)
{
    const char *ns = NULL;
    uint32_t position = 0;
    ARRAY_EACH (row, &view->rows) {
        if (row->ns != ns)
            position = 0;
        ns = row->ns;
        uint32_t at_least = view->unlisted ? row->gang.position : 0;
        bool waits = row->gang.standing.state == GANG_WAITING;
        if (waits)
            position = MAX_OF(position + 1, at_least);
        row->gang.position = waits ? position : 0;
    }
}

void view_settle(struct view *view)
{
    for (struct view_source *source = view->sources; source; source = source->hh.next) {
        add_up_rosters(source);
        view_source_add_rows(source, view);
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
    number_rows(view);
}

static void free_rosters(struct view_source *source)
{
    struct view_roster *entry = source->rosters;
    HASH_CLEAR(hh, source->rosters);
    while (entry) {
        struct view_roster *next = entry->hh.next;
        roster_free(&entry->roster);
        labels_free(&entry->labels);
        free(entry->name);
        free(entry);
        entry = next;
    }
}

void view_free(struct view *view)
{
    struct view_source *source = view->sources;
    HASH_CLEAR(hh, view->sources);
    while (source) {
        struct view_source *next = source->hh.next;
        ARRAY_EACH (gang, &source->gangs) {
            workload_free(&gang->workload);
            labels_free(&gang->labels);
            free(gang->replica_of);
        }
        ARRAY_FREE(&source->gangs);
        free_rosters(source);
        queue_report_free(&source->status.report);
        free(source->ns);
        free(source);
        source = next;
    }
    ARRAY_EACH (bystander, &view->bystanders) {
        free(bystander->ns);
        free(bystander->name);
        free(bystander->group);
    }
    ARRAY_FREE(&view->bystanders);
    ARRAY_FREE(&view->rows);
    strings_free(&view->warnings);
    strings_free(&view->refused_kinds);
    summary_free(&view->summary);
    free(view->daemon_trouble);
    free(view->ns);
}

instant_t counted_until(const struct view *view)
{
    return view->daemon == DAEMON_UP ? view->now : view->daemon_seen;
}
