/*
 * What happens in the benchmark's cluster, on a clock of its own: gangs come and end, other pods
 * come and go, nodes are cordoned, and each of the engine's writes has its effect. The engine steps
 * after every single event.
 */
#ifndef MUSTER_TESTS_BENCH_ENGINE_TRAFFIC_H
#define MUSTER_TESTS_BENCH_ENGINE_TRAFFIC_H

#include "tests/bench/engine/estate.h"

struct durations {
    ARRAY_FIELDS(duration_t);
};

struct traffic {
    struct engine *engine;
    struct estate estate;
    uint64_t dice;
    instant_t now;
    ARRAY(struct job) jobs;
    ARRAY(struct write) writes;   /* yet to have their effect */
    ARRAY(struct ending) endings; /* the soonest last */
    uint32_t services;            /* ever created */
    uint32_t first_service;       /* that still runs */
    uint32_t cordoned;            /* the index of the one node that is */
    instant_t next_disturbance;
    uint64_t gpus_in_use;

    /* The CPU time of each step, since the caller last emptied them. */
    struct durations passes;
    struct durations other_steps;
    uint64_t events;
};

/* Fills the cluster and the queue, and lets the engine settle. */
void traffic_begin(struct traffic *traffic, uint32_t nodes);
void traffic_run(struct traffic *traffic, duration_t length);

duration_t processor_time(void);

#endif
