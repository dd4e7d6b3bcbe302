/*
 * Judges a chaos run by what a watch of its Jobs and pods showed. It shares no code with the
 * engine, and knows only what any user of the cluster could see.
 */
#ifndef MUSTER_TESTS_CHAOS_CHECKER_H
#define MUSTER_TESTS_CHAOS_CHECKER_H

#include "base/array.h"
#include "base/instant.h"

/* The namespaces of a run. */
enum team {
    TEAM_STRICT, /* nobody may pass */
    TEAM_CAPPED, /* it has a limit */
    TEAM_OPEN,
    TEAM_SPOT, /* of a low priority: only its gangs may be preempted */
    TEAM_COUNT,
};

/* A Job that the API server has accepted. Jobs are numbered in the order of their creation. */
struct submission {
    enum team team;
    int members;
    int gpus; /* for each */
};

/* A Job or one of its pods, as one event showed it. */
struct sighting {
    int64_t revision; /* the cluster's own order of changes */
    instant_t at;
    size_t job;
    int pod; /* numbered across the run from 1; 0 for the Job itself */
    bool is_gone;

    instant_t admitted; /* the Job's stamp, or 0 */
    bool suspended;
    bool was_taken_back;
    bool complete;

    int index; /* the pod's */
    bool gated;
    bool nominated;
    bool bound;
    bool deleting;
    bool succeeded;
    bool failed;
};

struct span {
    instant_t from;
    instant_t to;
};

struct spans {
    ARRAY_FIELDS(struct span);
};

struct chronicle {
    ARRAY(struct submission) jobs;
    ARRAY(struct sighting) sightings;
    struct spans outages;   /* no replica could act; such time counts toward no deadline */
    struct spans blindness; /* the watch may have missed events */
    int limit;              /* TEAM_CAPPED's, in GPUs */
    duration_t deadline;    /* for a released gang to be whole */
    duration_t slack;       /* for a take-back to show */
};

struct findings {
    struct strings faults;
    size_t first_at_fault; /* the Job, if there is a fault */
    size_t admissions;
    size_t preemptions;
    size_t take_backs;
    size_t excused_passes; /* in TEAM_STRICT, of a Job that was backing off */
    duration_t longest_partial;
    int most_held; /* by TEAM_CAPPED */
};

/* Sorts the sightings. The caller frees the faults. */
struct findings chronicle_check(struct chronicle *chronicle);
void chronicle_free(struct chronicle *chronicle);

#endif
