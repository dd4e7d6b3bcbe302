/*
 * A subject is a pod that extenders are asked about. Roles with the same shape, labels and
 * annotations share one, and with it the answers. It costs 12 bytes for each node and extender.
 */
#ifndef MUSTER_QUEUE_OPINIONS_SUBJECT_H
#define MUSTER_QUEUE_OPINIONS_SUBJECT_H

#include "queue/gang.h"
#include "queue/opinions/exchange.h"

enum welcome {
    WELCOME_UNASKED,
    WELCOME_YES,
    WELCOME_LATER, /* the end of queued work on the node might change it */
    WELCOME_NO,
};

struct node_entry {
    uint32_t name_hash; /* since the id may pass to another node */
    int32_t score;
    enum welcome welcome;
};

/* Where the cluster stood when a question was put. */
struct asking {
    instant_t at; /* 0 if it never was */
    uint64_t node_epoch;
    uint64_t storage_epoch;
    uint64_t room_epoch;
};

/* One extender's, on one subject. */
struct opinion {
    size_t extender;
    struct asking asked;
    bool is_in_flight;

    bool is_given; /* the next four hold an answer */
    ARRAY(struct node_entry) by_node;
    uint64_t node_epoch; /* at which the ids were looked up */
    size_t refused;
    char *refusal;

    uint32_t failures; /* in a row */
    instant_t failed_at;
    char *failure;
};

struct subject {
    struct panel *panel;
    uint64_t number;
    struct shape *shape;
    struct labels labels;
    struct labels annotations;
    ARRAY(struct opinion) opinions;
    uint64_t seen_in; /* the latest round of questions that came by */

    char *key;
    size_t references; /* from roles, and from questions in flight */
    UT_hash_handle hh;
};

struct panelist {
    const struct scheduler_extender *extender;
    size_t in_flight;
    char *failure; /* of its latest question, or NULL */
};

/* The extenders that an engine consults. */
struct panel {
    ARRAY(struct panelist) members; /* in the order of the configuration */
    struct subject *subjects;
    uint64_t subjects_made;
    uint64_t rounds;
    bool is_warm;        /* the gangs that were there at the start have had their answers */
    instant_t warm_by;   /* or will be waited for no longer than this; 0 before the first round */
    bool has_news;       /* a round of questions is due */
    struct asking round; /* the latest */
    instant_t next_round;
};

/* Every gang must have let go of its subjects. */
void panel_destroy(struct engine *engine);

/* NULL if no extender cares about the role. */
struct subject *subject_acquire(struct engine *engine, const struct gang *gang, size_t role);
void subject_release(struct engine *engine, struct subject *subject); /* accepts NULL */

const struct panelist *panelist_of(const struct subject *subject, const struct opinion *opinion);

/* Whether the subject must wait for an answer that this opinion lacks. */
bool opinion_is_awaited(const struct subject *subject, const struct opinion *opinion);

/* It has no answer afterwards. */
void opinion_drop(struct opinion *opinion);

/* A zeroed entry if the node was not among those asked about. */
struct node_entry opinion_on_node(const struct opinion *opinion, const struct node *node);
uint32_t node_name_hash(const struct node *node);

#endif
