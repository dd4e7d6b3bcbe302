/*
 * Whether this replica may decide, and from what. It holds the Lease while the disk works, fences
 * the client's writes by it, and pauses, resumes or stands the engine by.
 */
#ifndef MUSTER_CONTROLLER_LEADERSHIP_H
#define MUSTER_CONTROLLER_LEADERSHIP_H

#include "controller/disk.h"
#include "controller/executor.h"

/* The longest time between turns. */
#define LEADERSHIP_HEARTBEAT SECOND

struct leadership;

/* The engine has been given what the disk holds. The executor's `wake` brings a turn. */
struct leadership *leadership_start(struct executor *executor, const struct disk *disk,
                                    duration_t lease_duration);

/* Before the client is destroyed. Accepts NULL. */
void leadership_stop(struct leadership *leadership);

/*
 * A turn calls these three in order. The first is true if the process has stood still since the
 * last turn: the engine is then paused as of that turn, and the picture must be fetched anew.
 */
bool leadership_notice_freeze(struct leadership *leadership);
/* `stale` is a kind that is not in view, or NULL. A failure is the database's. */
bool leadership_review(struct leadership *leadership, const char *stale, instant_t now,
                       struct error *error);
/* A leader's decisions, or a standby's news for its history. The caller frees them. */
struct effects leadership_step(struct leadership *leadership, instant_t now);

bool leadership_holds_lease(const struct leadership *leadership);
bool leadership_is_deciding(const struct leadership *leadership);

/* For a clean stop, from outside the loop: commits, drops what is unsent, and frees the Lease. */
void leadership_hand_over(struct leadership *leadership);

#endif
