/*
 * The writes to one object: one at a time, and never the same one again before its watch has had
 * time to show the effect, or a failure's back-off has passed.
 */
#ifndef MUSTER_QUEUE_HANDOFF_OUTBOX_H
#define MUSTER_QUEUE_HANDOFF_OUTBOX_H

#include "queue/effects.h"

struct outbox {
    uint64_t subject; /* what the latest write was about: see outbox_subject */
    instant_t sent_at;
    instant_t repeat_at;
    uint8_t failures;
    bool in_flight;
    bool was_applied;      /* the latest write */
    bool awaits_watch;     /* see outbox_await_watch */
    bool may_have_applied; /* some write about this subject */
    char *refusal;         /* the server's message, if it refused the latest */
};

/* A pod's writes are told apart by kind and node. */
uint64_t outbox_subject(enum write_kind kind, const char *node);

/* A workload's by its version: after one has been applied, any other would conflict. */
uint64_t outbox_version_subject(const char *version);

/* 0 if a write about this subject may go now; else when to ask again, or INSTANT_NEVER. */
instant_t outbox_wait(const struct outbox *outbox, uint64_t subject, instant_t now);

void outbox_sent(struct outbox *outbox, uint64_t subject, instant_t now);
void outbox_finished(struct outbox *outbox, enum write_result result, const char *message);

/*
 * For the write just sent. If it is applied, sending it again helps nobody until the watch has
 * shown some change to the object, and would only add to the load that makes the watch slow.
 */
void outbox_await_watch(struct outbox *outbox);
void outbox_note_change(struct outbox *outbox);

bool outbox_last_sent(const struct outbox *outbox, enum write_kind kind, const char *node);

/* Whether a workload may differ from this version of it because of a write of ours. */
bool outbox_is_unsettled(const struct outbox *outbox, const char *version);

void outbox_free(struct outbox *outbox);

#endif
