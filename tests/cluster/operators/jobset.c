/*
 * Follows JobSet 0.12. Child Jobs are made even while it is suspended, and are suspended and
 * resumed with it. A failed Job restarts them all, up to failurePolicy.maxRestarts.
 */
#include "tests/cluster/operators/parts.h"

#define PREFIX "jobset.sigs.k8s.io/"

static int64_t replicas_of(const json_t *role)
{
    return field_integer(role, "replicas", 1);
}

static bool has_ended(const json_t *job)
{
    return holds(job, "Complete") || holds(job, "Failed");
}

static bool is_ready(const json_t *job)
{
    int64_t parallelism = field_integer(job, "spec.parallelism", 1);
    int64_t pods = MIN_OF(parallelism, field_integer(job, "spec.completions", parallelism));
    return field_integer(job, "status.ready", 0) + field_integer(job, "status.succeeded", 0) >=
           pods;
}

static const char *attempt_of(const json_t *set)
{
    return pass_text("%lld", (long long)field_integer(set, "status.restarts", 0));
}

static bool is_current(const json_t *set, const json_t *job)
{
    return text_equal(object_label(job, PREFIX "restart-attempt"), attempt_of(set));
}

static const json_t *jobs_of(const json_t *set, const json_t *role)
{
    json_t *jobs = for_this_pass(json_array());
    EACH_OF (job, seen_children("Job", set))
        if (is_current(set, job) &&
            field_is(role, "name", object_label(job, PREFIX "replicatedjob-name")))
            json_array_append(jobs, job);
    return jobs;
}

static json_t *tally(const json_t *set, const json_t *role)
{
    int ready = 0, succeeded = 0, failed = 0, active = 0, suspended = 0;
    EACH_OF (job, jobs_of(set, role)) {
        succeeded += holds(job, "Complete");
        failed += holds(job, "Failed");
        if (has_ended(job))
            continue;
        ready += is_ready(job);
        active += field_integer(job, "status.active", 0) > 0;
        suspended += field_true(job, "spec.suspend");
    }
    return for_this_pass(json_pack("{sO si si si si si}", "name", field(role, "name"), "ready",
                                   ready, "succeeded", succeeded, "failed", failed, "active",
                                   active, "suspended", suspended));
}

static int64_t count_of(const json_t *set, const json_t *role, const char *state)
{
    return field_integer(tally(set, role), state, 0);
}

static bool has_started(const json_t *set, const json_t *role)
{
    return count_of(set, role, "ready") + count_of(set, role, "succeeded") +
               count_of(set, role, "failed") ==
           replicas_of(role);
}

static bool dependencies_are_met(const json_t *set, const json_t *role)
{
    EACH_OF (dependency, field(role, "dependsOn")) {
        const json_t *earlier =
            item_with(field(set, "spec.replicatedJobs"), "name", field_text(dependency, "name"));
        bool met = field_is(dependency, "status", "Complete")
                       ? count_of(set, earlier, "succeeded") == replicas_of(earlier)
                       : has_started(set, earlier);
        if (!met)
            return false;
    }
    return true;
}

static int64_t global_index(const json_t *set, const json_t *role, int64_t index)
{
    EACH_OF (earlier, field(set, "spec.replicatedJobs")) {
        if (earlier == role)
            return index;
        index += replicas_of(earlier);
    }
    return index;
}

static void identify(json_t *object, const json_t *set, const json_t *role, int64_t index)
{
    json_t *marks = copy_of(NULL);
    set_label(marks, PREFIX "jobset-name", name_of(set));
    set_label(marks, PREFIX "jobset-uid", field_text(set, "metadata.uid"));
    set_label(marks, PREFIX "replicatedjob-name", field_text(role, "name"));
    set_label(marks, PREFIX "restart-attempt", attempt_of(set));
    set_number_label(marks, PREFIX "replicatedjob-replicas", replicas_of(role));
    set_number_label(marks, PREFIX "job-index", index);
    set_number_label(marks, PREFIX "job-global-index", global_index(set, role, index));
    json_object_update(section(object, "metadata.labels"), field(marks, "metadata.labels"));
    json_object_update(section(object, "metadata.annotations"), field(marks, "metadata.labels"));
}

/* The real one's webhook writes these into the JobSet. */
static void fill_in_defaults(json_t *job)
{
    if (!field(job, "spec.completionMode"))
        set_text(section(job, "spec"), "completionMode", "Indexed");
    if (!field(job, "spec.template.spec.restartPolicy"))
        set_text(section(job, "spec.template.spec"), "restartPolicy", "OnFailure");
}

static void create_jobs(const json_t *set, const json_t *role)
{
    for (int64_t index = 0; index < replicas_of(role); index++) {
        const char *name =
            pass_text("%s-%s-%lld", name_of(set), field_text(role, "name"), (long long)index);
        json_t *job = new_child("Job", set, name, field(role, "template"));
        identify(job, set, role, index);
        identify(section(job, "spec.template"), set, role, index);
        fill_in_defaults(job);
        json_object_set_new(section(job, "spec"), "suspend",
                            json_boolean(field_true(set, "spec.suspend")));
        ensure_exists(job);
    }
}

static void suspend_jobs(const json_t *jobs, bool suspended)
{
    EACH_OF (job, jobs)
        if (!has_ended(job))
            set_job_suspended(job, suspended);
}

static void run_roles(const json_t *set)
{
    bool suspended = field_true(set, "spec.suspend");
    bool in_order = field_is(set, "spec.startupPolicy.startupPolicyOrder", "InOrder");
    bool its_turn = true;
    EACH_OF (role, field(set, "spec.replicatedJobs")) {
        bool due = its_turn && dependencies_are_met(set, role);
        if (due)
            create_jobs(set, role);
        if (due || suspended)
            suspend_jobs(jobs_of(set, role), suspended);
        if (in_order && !suspended && !has_started(set, role))
            its_turn = false;
    }
}

static bool counts_for_success(const json_t *set, const json_t *role)
{
    const json_t *targets = field(set, "spec.successPolicy.targetReplicatedJobs");
    EACH_OF (target, targets)
        if (json_equal(target, field(role, "name")))
            return true;
    return json_array_size(targets) == 0;
}

static void finish(json_t *status, const char *state)
{
    set_condition(status, state, true);
    set_text(status, "terminalState", state);
}

/* True if it has just ended or restarted. */
static bool judge(const json_t *set, json_t *status)
{
    int64_t failed = 0, succeeded = 0, expected = 0;
    EACH_OF (role, field(set, "spec.replicatedJobs")) {
        failed += count_of(set, role, "failed");
        if (counts_for_success(set, role)) {
            succeeded += count_of(set, role, "succeeded");
            expected += replicas_of(role);
        }
    }
    if (field_is(set, "spec.successPolicy.operator", "Any"))
        expected = 1;
    int64_t restarts = field_integer(status, "restarts", 0);
    if (failed > 0 && restarts < field_integer(set, "spec.failurePolicy.maxRestarts", 0))
        json_object_set_new(status, "restarts", json_integer(restarts + 1));
    else if (failed > 0)
        finish(status, "Failed");
    else if (succeeded > 0 && succeeded >= expected)
        finish(status, "Completed");
    else
        return false;
    return true;
}

void reconcile_jobset(const json_t *object, json_t *status)
{
    json_t *tallies = json_array();
    EACH_OF (role, field(object, "spec.replicatedJobs"))
        json_array_append(tallies, tally(object, role));
    json_object_set_new(status, "replicatedJobsStatus", tallies);

    bool finished = field_text(status, "terminalState");
    EACH_OF (job, seen_children("Job", object))
        if (finished ? !has_ended(job) : !is_current(object, job))
            discard(job, CASCADE_FOREGROUND);
    if (finished || judge(object, status))
        return;
    run_roles(object);
    set_condition(status, "Suspended", field_true(object, "spec.suspend"));
}
