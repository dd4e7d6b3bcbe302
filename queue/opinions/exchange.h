/*
 * How outside opinions get into the engine. It never waits for one: the caller takes its questions,
 * has them answered in its own time, and puts the answers.
 */
#ifndef MUSTER_QUEUE_OPINIONS_EXCHANGE_H
#define MUSTER_QUEUE_OPINIONS_EXCHANGE_H

#include "queue/engine.h"

/* A pod that stands for the members of like gangs, with the cluster's defaults applied. */
struct sample_pod {
    const char *ns;
    uint64_t number; /* no other sample has it */
    const struct labels *labels;
    const struct labels *annotations;
    const struct pod_spec *spec; /* for what the fields below do not hold */
    const struct pod_resources *resources;
    const struct labels *node_selector;
    const struct tolerations *tolerations;
    const char *priority_class; /* may be NULL */
    int32_t priority;
};

/* The pod is borrowed until the question is answered. */
struct extender_question {
    struct subject *subject; /* the engine's */
    size_t extender;         /* its index in the scheduler's configuration */
    struct sample_pod pod;
    struct strings nodes; /* never empty; sorted */
};

struct extender_questions {
    ARRAY_FIELDS(struct extender_question);
    instant_t ask_again_at; /* if nothing else happens; may be INSTANT_NEVER */
};

enum node_ruling {
    NODE_REFUSED, /* perhaps only because of the pods that are there */
    NODE_REFUSED_FOR_GOOD,
    NODE_ACCEPTED,
};

struct node_opinion {
    enum node_ruling ruling;
    int32_t score; /* higher is better */
};

struct extender_answer {
    char *failure;                    /* if it is not NULL, the rest does not count */
    ARRAY(struct node_opinion) nodes; /* one for each of the question's */
    char *refusal;                    /* its reason for one of the nodes; may be NULL */
};

/* Has it ask the extenders of its scheduler configuration, which it returns. Before any gang. */
const struct scheduler_config *engine_consult_extenders(struct engine *engine);

/* Call it after each step, even of a paused engine, and at `ask_again_at`. Free the array. */
struct extender_questions engine_take_questions(struct engine *engine, instant_t now);

/* Once for each question. It takes the contents of both. */
void engine_put_answer(struct engine *engine, struct extender_question *question,
                       struct extender_answer *answer, instant_t now);

/* What a node's pods and daemons really use. */
struct load_reading {
    char *node;
    instant_t measured_at;
    amount_t cpu;
    amount_t memory;
};

struct load_readings {
    ARRAY_FIELDS(struct load_reading);
};

void load_readings_free(struct load_readings *readings);

struct load_terms {
    uint32_t hot_percent; /* of a node's allocatable CPU or memory */
    duration_t shelf_life;
};

/*
 * Adds the readings, of which there may be none, and drops all that are stale. Load only orders the
 * nodes that fit, so this gives the engine nothing to do. Returns how many nodes have a reading.
 */
size_t engine_put_loads(struct engine *engine, const struct load_readings *readings,
                        const struct load_terms *terms, instant_t now);

#endif
