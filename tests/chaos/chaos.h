/* One chaos run: two replicas behind a faulty proxy, a steady load, and what disturbs them. */
#ifndef MUSTER_TESTS_CHAOS_CHAOS_H
#define MUSTER_TESTS_CHAOS_CHAOS_H

#include "tests/chaos/proxy.h"
#include "tests/chaos/witness.h"
#include "tests/testbed/replicas.h"
#include "tests/unit/unit.h"

enum {
    CHAOS_REPLICAS = 2,
    CHAOS_NODES = 24,
    CHAOS_GPUS_PER_NODE = 8,
    CHAOS_LIMIT = 40, /* TEAM_CAPPED's */
};

struct vitals {
    instant_t at;
    pid_t pid;
    long resident_kib;
    long descriptors;
};

struct chaos {
    struct testbed *bed;
    struct kube_client *admin;
    struct proxy proxy;
    struct chaos_witness witness;
    struct chronicle chronicle;
    duration_t lease;
    uint64_t
        load_dice; /* two, so that how many Jobs fit in a pause does not change what comes next */
    uint64_t mayhem_dice;

    bool submits;
    json_t *unsent; /* the Job that the API server has yet to accept */
    instant_t next_job;
    instant_t next_vitals;
    ARRAY(struct vitals) vitals[CHAOS_REPLICAS];
    size_t disturbances;
};

#define CHAOS_MUST(call)                                                                           \
    do {                                                                                           \
        struct error error;                                                                        \
        if (!(call))                                                                               \
            fail_now("%s", error.text);                                                            \
    } while (0)

/* Nodes, namespaces and their terms. */
void load_prepare(struct chaos *chaos);
bool load_add_node(struct chaos *chaos, int number, struct error *error);
size_t load_unfinished(const struct chaos *chaos);

/* Lets time pass, while Jobs are submitted and the replicas measured. */
void load_run(struct chaos *chaos, duration_t duration);

/* Each kind of disturbance once, in a random order, unless `until` comes first. */
void mayhem_round(struct chaos *chaos, bool kills_replicas, instant_t until);

void vitals_take(struct chaos *chaos);

/* Prints how each replica's memory and descriptors changed since then, and fails if they grew. */
void vitals_check(const struct chaos *chaos, instant_t since);

#endif
