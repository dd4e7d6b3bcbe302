/*
 * Plays a trace through the engine on a made-up clock. Every decision is the engine's: the replay
 * only submits each job when the trace says, and ends it once it has run for its duration.
 */
#ifndef MUSTER_CLI_SIMULATION_REPLAY_H
#define MUSTER_CLI_SIMULATION_REPLAY_H

#include "cli/simulation/site.h"

/* What the engine is told of how long each job runs. */
enum runtimes {
    RUNTIMES_DECLARED,
    RUNTIMES_EXACT,
    RUNTIMES_NONE,
};

struct replay_options {
    enum runtimes runtimes;
    uint32_t estimate_every; /* ask for start estimates after this many arrivals; 0 means never */
    void (*progress)(void *context, size_t finished, size_t jobs); /* may be NULL */
    void *context;
};

/* A stretch of time for which a job held its GPUs. */
struct run {
    size_t job;
    instant_t start;
    instant_t end;
};

/* What became of a job. One that is evicted runs again from its start. */
struct fate {
    instant_t ended; /* 0 if it was still queued when nothing more could happen */
    uint32_t evictions;
    duration_t lost;    /* in the runs that were cut short */
    const char *reason; /* the engine's, if it never ended, as is the message; may be NULL */
    char *message;
};

/* A start estimate that a waiting job was given. */
struct promise {
    size_t job;
    instant_t made;
    instant_t estimated; /* 0 if the engine could not tell */
    instant_t started;   /* next after it was made; 0 if never */
    bool for_head;       /* the job was first in its namespace's line */
};

struct promises {
    ARRAY_FIELDS(struct promise);
};

struct replay {
    struct fate *fates; /* one for each job of the trace */
    size_t job_count;
    ARRAY(struct run) runs;
    struct promises promises;
    struct strings warnings; /* the engine's, about the policies */
    instant_t first_submission;
    instant_t last_end; /* the first submission, if nothing ran */
};

/* A site serves one replay. Free the replay either way. */
bool replay_run(const struct trace *trace, struct site *site, const struct replay_options *options,
                struct replay *replay, struct error *error);
void replay_free(struct replay *replay);

#endif
