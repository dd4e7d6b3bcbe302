/*
 * The engine: all of Muster's decisions, with no I/O and no clock.
 *
 * Tell it what the cluster holds (engine_put_*, engine_remove_*) and how its writes ended. These
 * calls only record. engine_step then decides, and returns what to store and send. A put takes over
 * the contents of its argument and zeroes it; removing what is not there is harmless.
 */
#ifndef MUSTER_QUEUE_ENGINE_H
#define MUSTER_QUEUE_ENGINE_H

#include "queue/effects.h"
#include "queue/objects/classes.h"
#include "queue/objects/node_group.h"
#include "queue/objects/pod_info.h"
#include "queue/objects/policy.h"
#include "queue/report.h"
#include "quota/resource_quota.h"

enum handoff_mode {
    HANDOFF_NOMINATE,
    HANDOFF_PIN,       /* nominate, and also confine each pod to its node */
    HANDOFF_DIRECT,    /* confine each pod to its node, with no nomination to keep others off it */
    HANDOFF_UNGUARDED, /* neither nominate nor verify: only to show what those two prevent */
    /*
     * There is no cluster: a gang runs the moment it is admitted, with no pods, and is back in line
     * the moment it is taken back. The only effects are notices, whose message may be NULL.
     */
    HANDOFF_INSTANT,
};

struct engine_config {
    enum handoff_mode handoff;
    duration_t create_timeout; /* from resuming until all pods exist */
    duration_t bind_timeout;   /* from releasing until all are bound */
    duration_t start_timeout;  /* from binding until all have started */
    duration_t repair_timeout; /* for a member that has lost its room to get another */
    duration_t time_per_pod;   /* added to the first two for each pod in flight */
    duration_t first_back_off; /* doubles with each failure in a row */
    uint32_t max_failures;     /* failures of its own making after which a gang is parked */
    uint32_t max_members;

    duration_t half_life;    /* of the usage that fair share compares */
    duration_t min_run_time; /* before a gang can be preempted */
    duration_t
        widen_after; /* a senior reservation with no known start takes every node it could use */
    duration_t overstay_grace; /* past its run time, before a gang in reserved room must yield */
    duration_t
        stop_margin; /* past its grace period, after which a victim's room is not counted on */
    uint64_t
        pass_effort; /* that one pass spends on what can wait (queue/chores.h); 0 is no limit */
    bool defragment;
};

struct engine_config engine_default_config(void);

struct engine;

/* A new engine is paused. */
struct engine *engine_create(const struct engine_config *config);
void engine_destroy(struct engine *engine);

/* Before the first engine_resume. `last_alive` is when the records' writer last ran, or 0. */
void engine_restore(struct engine *engine, struct gang_records *records, instant_t last_alive);

void engine_restore_usage(struct engine *engine, struct usage_records *records);

/* From the history, oldest first: a success counts for `after` even when its workload has gone. */
void engine_restore_ending(struct engine *engine, const struct gang_ending *ending);

/* While a kind's workloads cannot be listed, the stored gangs of that kind are not given up. */
void engine_set_kind_unseen(struct engine *engine, const char *kind, bool unseen);

/* Pause while the picture is incomplete or stale. Paused time counts toward no deadline. */
void engine_pause(struct engine *engine, instant_t now);
void engine_resume(struct engine *engine, instant_t now);

/*
 * For when another replica has decided, or may have, since this engine or its records last did. It
 * pauses, and forgets every decision. When it resumes, it goes by the stamps and the pods, as after
 * the loss of the database. Usage is not touched.
 */
void engine_stand_by(struct engine *engine, instant_t now);

/*
 * While it stands by with a complete picture: drops the gangs that have ended, and returns their
 * endings for the history. It looks at every gang, so call it only every few seconds.
 */
struct effects engine_observe(struct engine *engine, instant_t now);

void engine_put_node(struct engine *engine, struct node_info *info);
void engine_remove_node(struct engine *engine, const char *name);
void engine_put_pod(struct engine *engine, struct pod_info *info);
void engine_remove_pod(struct engine *engine, const char *uid);
void engine_put_workload(struct engine *engine, struct workload *workload);
void engine_remove_workload(struct engine *engine, const char *uid);

/* A workload that is in no queue, but that others may be `after`. engine_remove_workload forgets
 * it. */
struct outsider {
    const char *uid;
    const char *ns;
    const char *name;
    const char *kind; /* static */
    enum outcome outcome;
};

void engine_put_outsider(struct engine *engine, const struct outsider *outsider);

/* For a gang whose members state no size: it starts with `minimum` pods, and more may follow. */
void engine_put_pod_group(struct engine *engine, const char *ns, const char *gang,
                          uint32_t minimum);
void engine_remove_pod_group(struct engine *engine, const char *ns, const char *gang);

void engine_put_quota(struct engine *engine, struct resource_quota *quota);
void engine_remove_quota(struct engine *engine, const char *ns, const char *name);
void engine_put_limit_range(struct engine *engine, struct limit_range *range);
void engine_remove_limit_range(struct engine *engine, const char *ns, const char *name);
void engine_put_priority_class(struct engine *engine, struct priority_class *priority);
void engine_remove_priority_class(struct engine *engine, const char *name);
/* A class that ranks gangs but that no pod can name. It goes before a PriorityClass of its name. */
void engine_put_workload_class(struct engine *engine, struct priority_class *priority);
void engine_remove_workload_class(struct engine *engine, const char *name);
void engine_put_runtime_class(struct engine *engine, struct runtime_class *runtime);
void engine_remove_runtime_class(struct engine *engine, const char *name);
void engine_put_policy(struct engine *engine, struct queue_policy *policy);
void engine_remove_policy(struct engine *engine, const char *ns);
void engine_put_disruption_budget(struct engine *engine, struct disruption_budget *budget);
void engine_remove_disruption_budget(struct engine *engine, const char *ns, const char *name);
void engine_put_provisioning(struct engine *engine, struct provisioning *provisioning);
void engine_remove_provisioning(struct engine *engine, const char *ns, const char *name);

/* `message` is the server's, or the answer to an inquiry; it may be NULL. */
void engine_write_finished(struct engine *engine, const struct write *write,
                           enum write_result result, const char *message);

/* When engine_step next has work: 0 for now, INSTANT_NEVER for not until something happens. */
instant_t engine_next_step(const struct engine *engine);

/* Whether some gang's time is running, so that downtime from now on would have to be made up. */
bool engine_has_deadlines(const struct engine *engine);

/* The caller frees the effects. A paused engine has none. */
struct effects engine_step(struct engine *engine, instant_t now);

struct engine_counters {
    uint64_t revision;   /* changes whenever a report may have */
    uint64_t passes;     /* over the heads of the lines */
    uint64_t placements; /* searches for a whole gang's nodes */
    uint64_t admissions;
    uint64_t take_backs;
    uint64_t preemptions; /* of the take-backs, those for another gang */
};

const struct engine_counters *engine_counters(const struct engine *engine);

/* The namespaces that have gangs, or a policy to report on. The caller frees the list. */
struct strings engine_namespaces(const struct engine *engine);

/* Those in which at least this many gangs wait, are held or are blocked. The caller frees it. */
struct strings engine_full_namespaces(const struct engine *engine, size_t limit);

/* Call it after a step. A namespace without gangs has an empty report. */
struct queue_report engine_report(struct engine *engine, const char *ns,
                                  const struct report_limits *limits);
struct gpu_summary engine_gpu_summary(const struct engine *engine);

#endif
