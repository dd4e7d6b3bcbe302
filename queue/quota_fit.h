/* Whether all of a gang fits every ResourceQuota that covers it. */
#ifndef MUSTER_QUEUE_QUOTA_FIT_H
#define MUSTER_QUEUE_QUOTA_FIT_H

#include "queue/placement/search.h"
#include "queue/report.h"

/* `unborn` are the members that have no pod yet. The caller frees the detail. */
struct check quota_fit(const struct space *space, const struct needs *unborn, enum view view);

#endif
