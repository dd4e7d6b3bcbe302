/* The engine's insides. Nothing outside queue/ includes this. */
#ifndef MUSTER_QUEUE_STATE_H
#define MUSTER_QUEUE_STATE_H

#include "queue/cluster/cluster.h"
#include "queue/engine.h"
#include "queue/gpu_stock.h"
#include "queue/objects/config.h"

struct gang_list {
    ARRAY_FIELDS(struct gang *);
};

/* Kept by intake/dependencies. */
struct dependencies {
    struct predecessor *by_uid;
    struct namesakes *by_name;
    struct predecessor *departed; /* oldest first */
    size_t departed_count;
    uint64_t searches;
};

/* Kept by growth/prospects. */
struct group_outlook {
    ARRAY(struct node *) nodes;
    instant_t rests_until; /* 0 unless it rests */
};

struct prospects {
    ARRAY(struct group_outlook) groups; /* one for each node group */
    uint64_t settings_epoch;
    uint64_t node_epoch;
    bool has_excess; /* some are kept only for their slots */
};

/* Of the gang that held the senior reservation of nodes in the latest pass. */
struct seniority {
    bool exists;
    int32_t priority;
    instant_t submitted;
};

/* Kept by chores. */
struct chores {
    uint64_t lap;
    uint64_t spent;    /* in this pass, by those that have ended */
    uint64_t began_at; /* the ledger's effort when the outermost began */
    unsigned depth;
    bool is_resumed; /* this pass is not the first of its lap */
    bool has_arrears;
    bool has_missed_news;
    instant_t due_at; /* when a pass must go on with them, or 0 */
};

struct engine {
    struct engine_config config;
    struct queue_config settings;
    uint64_t settings_epoch;
    struct cluster cluster;

    struct pod *pods;        /* by UID */
    struct family *families; /* by their pods' owner */
    struct gang *gangs;      /* by UID */
    struct line *lines;      /* by namespace */
    struct gang_list agenda; /* the gangs that have a wake-up time */
    struct gang *watchful;

    struct assembly *assemblies; /* by their gang's UID */
    struct assembly *stale_assemblies;
    struct part *parts; /* by UID */
    struct dependencies dependencies;

    struct gpu_stock gpu_stock;
    struct prospects prospects;
    ARRAY(struct node_request *) requests;
    instant_t next_withdrawal;
    struct seniority senior;

    struct gang_list stopping;
    struct pod *leaving; /* those whose room is about to be free */

    struct account *accounts;     /* by namespace */
    struct resources capacity;    /* of all nodes */
    ARRAY(struct node *) windows; /* the nodes with a maintenance window */
    uint64_t terms_node_epoch;
    uint64_t rules_epoch; /* moves when a rulebook may have become outdated */
    instant_t next_usage_save;
    uint64_t forecasts;

    struct panel *panel; /* of scheduler extenders; NULL unless any is consulted */

    struct pod *rivals; /* unqueued pods that await a node */
    uint64_t rivals_seen;

    struct gang_records restored; /* by UID; each is emptied when its workload is seen */
    struct strings unseen_kinds;

    bool paused;
    bool stands_by;      /* it is paused, and has no decisions of its own */
    instant_t paused_at; /* 0 if that is not known */
    instant_t now;       /* of the latest step */
    bool changed;        /* something was recorded since */

    struct chores chores;
    uint64_t passed_room_epoch; /* the ledger's epochs at the end of the latest pass */
    uint64_t passed_standing_epoch;
    uint64_t reported_revision;
    uint64_t keyed_label_epoch;
    instant_t next_full_pass;
    instant_t next_review;
    bool policies_changed;
    bool lines_changed;
    bool growth_wanted; /* perhaps, by an elastic gang */

    struct effects effects; /* of the step under way */
    size_t arrivals;        /* the unsaved gangs that it is the first to see in line */
    struct engine_counters counters;
};

/* Time alone may change a verdict then, so a pass is due. A time that has come is ignored. */
void engine_review_at(struct engine *engine, instant_t when);

/* Brings what is derived from nodes, policies and labels up to date. Call it before judging. */
void engine_catch_up(struct engine *engine);

bool engine_has_queued_gangs(const struct engine *engine);

#endif
