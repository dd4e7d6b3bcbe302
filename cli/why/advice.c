#include "cli/why/advice.h"

#include <ctype.h>

#include "cli/target.h"
#include "kube/names.h"

enum remedy {
    REMEDY_NONE,
    REMEDY_PRIORITY,
    REMEDY_OTHER_CLASS,
    REMEDY_RUNTIME,
    REMEDY_FIT,
    REMEDY_SEE_RUNNING,
    REMEDY_SEE_QUEUES,
    REMEDY_SEE_NODES,
    REMEDY_SEE_USAGE,
    REMEDY_SEE_PREDECESSOR,
    REMEDY_DESCRIBE,
    REMEDY_WAIT,
    REMEDY_RELEASE,
    REMEDY_RESUME,
    REMEDY_REQUEUE,
    REMEDY_CANCEL,
};

struct prescription {
    const char *outlook;
    enum remedy remedies[3];
};

struct adviser {
    const struct view *view;
    const struct row *row;
    const char *program;
    char *target; /* "train -n vision" */
    struct advice advice;
};

#define PRESCRIBE(outlook, ...) ((struct prescription){outlook, {__VA_ARGS__}})

static struct prescription for_blocked(enum reason reason)
{
    switch (reason) {
    case REASON_QUOTA:
        return PRESCRIBE("It will not start by waiting. Ask for less, or have an administrator "
                         "raise the ResourceQuota.",
                         REMEDY_FIT, REMEDY_CANCEL);
    case REASON_LIMIT:
        return PRESCRIBE("It will not start by waiting. Ask for less, or have an administrator "
                         "raise the queue's limit.",
                         REMEDY_SEE_QUEUES, REMEDY_FIT, REMEDY_CANCEL);
    case REASON_INVALID:
        return PRESCRIBE("It will not start by waiting. Correct what is named above, or cancel it "
                         "and submit a corrected one.",
                         REMEDY_OTHER_CLASS, REMEDY_CANCEL);
    case REASON_POLICY:
        return PRESCRIBE("It will not start by waiting. Make it keep the rule that is named above, "
                         "or have an administrator change the rule.",
                         REMEDY_CANCEL);
    default:
        return PRESCRIBE("It will not start by waiting. Change what it asks for, or have an "
                         "administrator add suitable nodes.",
                         REMEDY_SEE_NODES, REMEDY_FIT, REMEDY_CANCEL);
    }
}

static struct prescription for_reason(enum reason reason)
{
    switch (reason) {
    case REASON_QUOTA:
        return PRESCRIBE("It starts when other work in its namespace frees enough quota.",
                         REMEDY_SEE_RUNNING, REMEDY_PRIORITY, REMEDY_FIT);
    case REASON_NODES:
        return PRESCRIBE("It starts when enough room frees.", REMEDY_PRIORITY, REMEDY_FIT);
    case REASON_SEARCH_GAVE_UP:
        return PRESCRIBE("It is tried again when room frees. Like pods are easier to place.",
                         REMEDY_FIT);
    case REASON_LIMIT:
    case REASON_MAX_RUNNING:
        return PRESCRIBE("It starts when other work in its namespace ends.", REMEDY_SEE_RUNNING,
                         REMEDY_SEE_QUEUES);
    case REASON_BEHIND:
        return PRESCRIBE("It starts after those ahead.", REMEDY_PRIORITY, REMEDY_RUNTIME);
    case REASON_RESERVED:
        return PRESCRIBE("It may use reserved room only if it would end in time.", REMEDY_RUNTIME,
                         REMEDY_PRIORITY);
    case REASON_PREEMPTING:
        return PRESCRIBE("It starts when the jobs that make room for it have stopped.",
                         REMEDY_WAIT);
    case REASON_BUDGET:
        return PRESCRIBE("It starts in the next period, or if an administrator raises the budget.",
                         REMEDY_SEE_USAGE);
    case REASON_PAUSED:
        return PRESCRIBE("It keeps its place until the queue is resumed.", REMEDY_RESUME);
    case REASON_GROUP_LIMIT:
        return PRESCRIBE("It starts when another job of its group ends.", REMEDY_SEE_RUNNING);
    case REASON_INVALID:
    case REASON_POLICY:
        return for_blocked(reason);
    case REASON_HOLD:
    case REASON_SUSPENDED:
        return PRESCRIBE("It keeps its place in line.", REMEDY_RELEASE);
    case REASON_NO_MEMBERS:
        return PRESCRIBE("It starts once it asks for a pod: raise its parallelism or replicas.",
                         REMEDY_CANCEL);
    case REASON_MISSING_MEMBERS:
        return PRESCRIBE("It joins the line when the rest of its gang has been created.",
                         REMEDY_CANCEL);
    case REASON_DEPENDENCY:
        return PRESCRIBE("It keeps its place in line, and may start once those have succeeded.",
                         REMEDY_SEE_PREDECESSOR);
    case REASON_DEPENDENCY_FAILED:
        return PRESCRIBE("It will not start by waiting. Submit the predecessor again under the "
                         "same name, or edit " MUSTER_PREFIX "after.",
                         REMEDY_SEE_PREDECESSOR, REMEDY_CANCEL);
    case REASON_FOREIGN_GATE:
        return PRESCRIBE("It goes on when whoever set the other scheduling gate removes it.",
                         REMEDY_DESCRIBE);
    case REASON_CHECK:
        return PRESCRIBE("It keeps its place in line, and may start once those checks are ready.",
                         REMEDY_DESCRIBE, REMEDY_WAIT);
    case REASON_CHECK_FAILED:
        return PRESCRIBE("It keeps its place in line. Ask whoever runs the check, or correct "
                         "its name in " MUSTER_PREFIX "checks.",
                         REMEDY_DESCRIBE, REMEDY_CANCEL);
    case REASON_EXTENDER:
        return PRESCRIBE("It keeps its place in line, and may start once the extender answers. If "
                         "this lasts, tell an administrator.",
                         REMEDY_WAIT);
    case REASON_BACK_OFF:
        return PRESCRIBE("It is tried again by itself, from its old place in line.",
                         REMEDY_DESCRIBE);
    case REASON_PARKED:
        return PRESCRIBE("It is not tried again by itself. Remove the cause of its failures first.",
                         REMEDY_DESCRIBE, REMEDY_RELEASE);
    case REASON_TAKEN_BACK:
        return PRESCRIBE("It returns to its old place in line once its pods are gone.",
                         REMEDY_DESCRIBE);
    case REASON_RESIZED:
        return PRESCRIBE("It runs at the size that it was admitted with.", REMEDY_REQUEUE);
    case REASON_GROWING:
        return PRESCRIBE("It runs, and the rest of its pods follow as room frees.",
                         REMEDY_SEE_NODES);
    case REASON_PROVISIONING:
        return PRESCRIBE("It holds its quota, and starts when the autoscaler has added the nodes.",
                         REMEDY_WAIT);
    case REASON_NONE:
    case REASON_CREATING_PODS:
    case REASON_BINDING:
    case REASON_REPAIRING:
        break;
    }
    return PRESCRIBE("It does not wait for the queue.", REMEDY_DESCRIBE);
}

static struct prescription prescribe(const struct row *row)
{
    const struct standing *standing = &row->gang.standing;
    if (standing->state == GANG_BLOCKED)
        return for_blocked(standing->reason);
    if (standing->reason == REASON_NONE && !row_is_admitted(row))
        return PRESCRIBE("Ask again in a moment.", REMEDY_WAIT);
    return for_reason(standing->reason);
}

/* Annotations may hold anything, and these words are meant to be pasted into a shell. */
static const char *if_plain(const char *word, const char *placeholder)
{
    for (const char *at = word; at && *at; at++) {
        if (!isalnum((unsigned char)*at) && (at == word || !strchr("-._/", *at)))
            return placeholder;
    }
    return word && *word ? word : placeholder;
}

/* Tenants may not list the classes, but can see which others use. The least that is higher. */
static const char *higher_class(const struct view *view, const struct row *own)
{
    const struct row *best = NULL;
    ARRAY_EACH (row, &view->rows) {
        int32_t priority = row->gang.standing.priority;
        if (row->ns == own->ns && row->has_priority && row->workload &&
            row->workload->options.priority_class && priority > own->gang.standing.priority &&
            (!best || priority < best->gang.standing.priority))
            best = row;
    }
    return if_plain(best ? best->workload->options.priority_class : NULL, "CLASS");
}

PRINTF_LIKE(3, 4)
static void add_step(struct adviser *adviser, const char *purpose, const char *format, ...)
{
    struct text command = {0};
    text_printf(&command, "%s ", adviser->program);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&command, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(&adviser->advice.steps, {purpose, text_take(&command)});
}

/* The commands that act take a workload whole, and refuse the name of a replica. */
static const char *workload_name(const struct row *row)
{
    return row->replica_of ? row->replica_of : row->gang.name;
}

static void add_describe_step(struct adviser *adviser)
{
    const struct row *row = adviser->row;
    const struct workload *object = row->roster ? &row->roster->pieces.items[0].workload : NULL;
    const char *name = workload_name(row);
    const char *plural = workload_kind_find(object ? object->kind : row->gang.kind, NULL)->plural;
    ARRAY_PUSH(&adviser->advice.steps,
               {"For its pods and events",
                xasprintf("kubectl describe %s/%s -n %s", plural,
                          if_plain(object ? object->name : name, "NAME"), row->ns)});
}

/* The first that is still queued, else the first. */
static const char *predecessor(const struct view *view, const struct row *own)
{
    if (!own->workload || !rare_options(&own->workload->options)->after.count)
        return NULL;
    ARRAY_EACH (name, &rare_options(&own->workload->options)->after) {
        ARRAY_EACH (row, &view->rows) {
            if (row->ns == own->ns && text_equal(row->gang.name, target_name_in(*name)))
                return *name;
        }
    }
    return rare_options(&own->workload->options)->after.items[0];
}

static bool is_faulted_for_its_class(const struct row *row)
{
    const char *message = row->gang.standing.message;
    return message && text_starts_with(message, "PriorityClass ");
}

static void add_remedy(struct adviser *adviser, enum remedy remedy)
{
    const struct row *row = adviser->row;
    const char *target = adviser->target;
    switch (remedy) {
    case REMEDY_NONE:
        break;
    case REMEDY_PRIORITY:
        add_step(adviser, "To pass or evict work of lower priority", "set %s --priority-class=%s",
                 target, higher_class(adviser->view, row));
        break;
    case REMEDY_OTHER_CLASS:
        if (is_faulted_for_its_class(row))
            add_step(adviser, "To name another class", "set %s --priority-class=CLASS", target);
        break;
    case REMEDY_RUNTIME:
        add_step(adviser,
                 row->workload && row->workload->options.runtime
                     ? "To fit a gap, if it needs less time than it said"
                     : "To let it use a gap, say how long it runs",
                 "set %s --runtime=DURATION", target);
        break;
    case REMEDY_FIT:
        if (!adviser->view->nodes_refused)
            add_step(adviser, "To find a size that starts now", "fit -f FILE -n %s", row->ns);
        break;
    case REMEDY_SEE_RUNNING:
        add_step(adviser, "To see what holds the room", "status -n %s --state=running", row->ns);
        break;
    case REMEDY_SEE_QUEUES:
        add_step(adviser, "To see the queue's terms", "queues -n %s", row->ns);
        break;
    case REMEDY_SEE_NODES:
        add_step(adviser, "To see what the nodes have", "nodes");
        break;
    case REMEDY_SEE_USAGE:
        add_step(adviser, "To see where the budget went", "usage -n %s", row->ns);
        break;
    case REMEDY_SEE_PREDECESSOR:
        add_step(adviser, "To see its predecessor", "why %s -n %s",
                 if_plain(predecessor(adviser->view, row), "NAME"), row->ns);
        break;
    case REMEDY_DESCRIBE:
        add_describe_step(adviser);
        break;
    case REMEDY_WAIT:
        add_step(adviser, "To wait for its start", "wait %s --for=running", target);
        break;
    case REMEDY_RELEASE:
        add_step(adviser, "To let it start", "release %s", target);
        break;
    case REMEDY_RESUME:
        add_step(adviser, "For an administrator", "resume %s", row->ns);
        break;
    case REMEDY_REQUEUE:
        if (workload_kind_find(row->gang.kind, NULL)->restraint == RESTRAINT_SUSPEND)
            add_step(adviser, "To stop it and queue it at the new size", "requeue %s", target);
        break;
    case REMEDY_CANCEL:
        add_step(adviser,
                 row->replica_of ? "To give it up, with all its replicas" : "To give it up",
                 "cancel %s", target);
        break;
    }
}

static bool has_namesake(const struct view *view, const struct row *own)
{
    const char *name = workload_name(own);
    ARRAY_EACH (row, &view->rows) {
        bool is_same =
            row == own || (own->replica_of && text_equal(row->gang.kind, own->gang.kind));
        if (!is_same && row->ns == own->ns &&
            (text_equal(row->gang.name, name) || text_equal(row->replica_of, name)))
            return true;
    }
    return false;
}

struct advice advise(const struct view *view, const struct row *row, const char *program)
{
    struct prescription prescription = prescribe(row);
    bool with_kind = has_namesake(view, row);
    struct adviser adviser = {view, row, program,
                              xasprintf("%s%s%s -n %s", with_kind ? row->gang.kind : "",
                                        with_kind ? "/" : "", if_plain(workload_name(row), "NAME"),
                                        row->ns),
                              .advice = {.outlook = prescription.outlook}};
    for (size_t i = 0; i < COUNT_OF(prescription.remedies); i++)
        add_remedy(&adviser, prescription.remedies[i]);
    free(adviser.target);
    return adviser.advice;
}

struct advice advise_bystander(const struct bystander *bystander, const char *program)
{
    struct adviser adviser = {.program = program};
    adviser.advice.outlook = bystander->outcome ? "It holds no place in the queue."
                                                : "A workload is queued only as it is created.";
    add_step(&adviser,
             bystander->outcome ? "To run it again, delete it and then"
                                : "To queue it, delete it and then",
             "submit -f FILE -n %s", bystander->ns);
    return adviser.advice;
}

void advice_free(struct advice *advice)
{
    ARRAY_EACH (step, &advice->steps)
        free(step->command);
    ARRAY_FREE(&advice->steps);
}
