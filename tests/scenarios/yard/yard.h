/*
 * A made-up cluster for gangs that are not one Job: joined, staged and replicated ones. It speaks
 * the engine's own types, so it needs no kind's adapter. Everything is in one namespace, and pods
 * ask only for GPUs. A broken promise fails the running test.
 */
#ifndef MUSTER_TESTS_SCENARIOS_YARD_YARD_H
#define MUSTER_TESTS_SCENARIOS_YARD_YARD_H

#include "queue/engine.h"

struct yard_role {
    const char *name; /* NULL ends the list */
    uint32_t pods;
    uint32_t gpus;
    uint32_t spare; /* further pods, of which the operator creates `wanted` */
    uint32_t wanted;
    bool later;    /* created once all earlier pods run */
    bool last;     /* as `goes_last` */
    uint32_t done; /* of its pods, which have succeeded and are not created again */
};

/* What a test submits. A bare pod has one role of one pod. Its strings must outlive the yard. */
struct yard_order {
    const char *name;
    enum restraint restraint;
    struct yard_role roles[3];
    const char *gang;
    uint32_t size;
    uint32_t replicas;
    bool is_urgent; /* of a higher priority */
    bool reruns;    /* a test may lower its roles' `done` */
    duration_t runtime;
    const char *after;
};

struct yard_object {
    struct yard_order order;
    char uid[16];
    instant_t submitted;
    instant_t admitted;
    enum gang_state state;
    int64_t generation;
    int64_t version;
    enum outcome outcome;
    char *met;
    instant_t claimed;
    struct role_counts granted;
    bool suspended;
    bool is_deaf; /* its operator carries on while it is suspended */
    bool is_gone;
    bool is_news; /* the engine has yet to be told */
};

struct yard_pod {
    char name[48];
    char uid[16];
    char family[48];
    struct yard_object *object;
    const struct yard_role *role;
    uint32_t gpus;
    int node; /* from 1; 0 for none, as for the next */
    int nominated;
    bool is_pinned;
    enum pod_progress progress;
    instant_t admitted;
    bool gated;
    bool rejected;
    bool deleting;
    bool lingers; /* it does not go when it is deleted */
    bool is_gone;
    bool is_news;
};

struct yard {
    struct engine_config config;
    struct engine *engine;
    instant_t now;
    int nodes;
    uint32_t gpus_per_node;
    ARRAY(struct yard_object *) objects; /* oldest first, those that have gone included */
    ARRAY(struct yard_pod *) pods;
    struct gang_records records;
    ARRAY(struct gang_ending) history;
    ARRAY(struct write) on_the_way;

    uint32_t pod_group;     /* the minimum of the gang called "g", or 0 */
    uint32_t quota_gpus;    /* of a ResourceQuota, or 0 */
    bool releases_on_quota; /* a node group does, so a member may have no node */
    bool scheduler_is_paused;
    bool later_roles_are_paused;
    bool pods_are_unready;
    bool writes_are_paused;
    int crash_countdown; /* at the step or write that brings it to 0 */
    bool crash_loses_database;

    uint32_t evictions;
    uint32_t admissions;
    struct text trace;
};

struct yard *yard_create(int nodes, uint32_t gpus_per_node, enum handoff_mode handoff);
void yard_destroy(struct yard *yard);

/* A restart, at once. */
void yard_crash(struct yard *yard, bool loses_database);

/* It finds that another replica has led, watches for a round, and leads again. */
void yard_stand_by(struct yard *yard);

/* As the webhook leaves it. Nothing happens until the yard settles. */
struct yard_object *yard_submit(struct yard *yard, struct yard_order order);
struct yard_pod *yard_submit_pod(struct yard *yard, const char *name, uint32_t gpus,
                                 const char *gang, uint32_t size);

/* A pod of no queue, bound at once. */
struct yard_pod *yard_intrude(struct yard *yard, int node, uint32_t gpus);

/* After a test has changed the object's spec. */
void yard_edited(struct yard_object *object);
void yard_delete(struct yard *yard, struct yard_object *object);
void yard_delete_pod(struct yard_pod *pod);
void yard_end_pod(struct yard_pod *pod, enum pod_progress how);

/* The workload and its pods. */
void yard_finish(struct yard *yard, struct yard_object *object, enum outcome outcome);

/* One round; true if anything happened. */
bool yard_round(struct yard *yard);
void yard_settle(struct yard *yard);
void yard_wait(struct yard *yard, duration_t duration);

/* The latest with this name. */
struct yard_pod *yard_pod_named(const struct yard *yard, const char *name);

/* Of the active pods whose names start so. */
struct yard_count {
    uint32_t pods;
    uint32_t gated;
    uint32_t bound;
};

struct yard_count yard_count(const struct yard *yard, const char *prefix);

/*
 * Settles, then compares "State", "State/Reason" or "gone". The gang's message must contain `part`,
 * unless that is NULL.
 */
void yard_expect(struct yard *yard, const char *gang, const char *standing, const char *part);

/* Between the yard's own files. */
bool yard_pod_is_active(const struct yard_pod *pod);
struct yard_pod *yard_add_pod(struct yard *yard, struct yard_object *object,
                              const struct yard_role *role, const char *name, uint32_t replica);
void yard_act(struct yard *yard);
bool yard_tell_engine(struct yard *yard);
enum write_result yard_apply(struct yard *yard, const struct write *write);
_Noreturn void yard_fail(struct yard *yard, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
