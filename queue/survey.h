/*
 * The cluster as a whole, for anyone to see: it names teams (namespaces), never their jobs or their
 * people. Every amount is of GPUs, of whatever make, and every string is owned.
 */
#ifndef MUSTER_QUEUE_SURVEY_H
#define MUSTER_QUEUE_SURVEY_H

#include "base/instant.h"
#include "queue/objects/labels.h"
#include "quota/resources.h"

enum {
    SURVEY_RECENT_DAYS = 7
};

/* The last four add up to the first. */
struct gpu_counts {
    amount_t total;
    amount_t in_use;   /* bound or booked */
    amount_t reserved; /* unused, and kept for a waiting gang */
    amount_t free;
    amount_t down; /* unused on nodes that are cordoned or not ready */
};

/* Namespaces that give one name to different nodes make separate pools of that name. */
struct pool_survey {
    char *name;
    uint32_t nodes;
    struct gpu_counts gpus;
};

/* A namespace as a whole, or in one of its pools. */
struct team_survey {
    char *ns;
    char *pool;         /* NULL for the whole, which includes its pools and comes before them */
    amount_t used;      /* queued or not */
    amount_t guarantee; /* negative if there is none, as for the next */
    amount_t limit;
    amount_t waiting; /* by Waiting gangs; one that could use several pools counts in each */
    uint32_t waiting_gangs;
    uint32_t running_gangs; /* the admitted */
    instant_t oldest;       /* when the Waiting gang that has waited longest was submitted, or 0 */
    double gpu_hours;       /* in the last SURVEY_RECENT_DAYS days of the calendar, up to `as_of` */
    instant_t as_of;        /* 0 if its usage is not counted, since it has never had a queue */
    bool paused;
};

/* What one team has on a node. Unqueued pods that take no GPU are left out. */
struct node_holder {
    char *ns; /* NULL for several small holders together */
    amount_t gpus;
    instant_t until; /* when its last gang there said that it would end; 0 if that is unknown */
    bool outside;    /* of the queue */
};

enum node_health {
    NODE_UP,
    NODE_CORDONED,
    NODE_NOT_READY,
};

struct node_survey {
    char *name;
    char *model; /* of its GPUs; may be NULL */
    struct strings pools;
    enum node_health health;
    struct gpu_counts gpus;
    ARRAY(struct node_holder) holders; /* largest first */
    char *reserved_for;                /* a team; may be NULL */
    instant_t maintenance_start;       /* 0 if no window is announced */
    instant_t maintenance_end;
};

/* Each list is sorted by name. Zeroed is empty. */
struct survey {
    struct gpu_counts gpus;
    ARRAY(struct pool_survey) pools;
    ARRAY(struct team_survey) teams; /* those with gangs, terms, GPUs or recent usage */
    ARRAY(struct node_survey) nodes;
};

struct engine;

/* Call it after a step. It visits every node, pod and gang. */
struct survey engine_survey(struct engine *engine, instant_t now);

/* Changes whenever a survey may have, but for the passing of time. */
uint64_t engine_survey_revision(const struct engine *engine);

/* These two return NULL if there is none. A NULL `pool` finds the team as a whole. */
const struct node_survey *survey_find_node(const struct survey *survey, const char *name);
const struct team_survey *survey_find_team(const struct survey *survey, const char *ns,
                                           const char *pool);

/* Puts the teams and the nodes in order, and drops repeats. */
void survey_sort(struct survey *survey);

/* When its last holder should leave; 0 if it has none, or if that is unknown. */
instant_t node_survey_empty_at(const struct node_survey *node);

void gpu_counts_add(struct gpu_counts *sum, const struct gpu_counts *more);

/* The sum over every resource that is a GPU. */
amount_t gpus_among(const struct resources *resources);

/* The GPU model that a node's labels, or a pod's node selector, name. Borrowed; may be NULL. */
const char *gpu_model_named_by(const struct labels *labels);

void survey_free(struct survey *survey);

#endif
