/* Whether all of a gang fits every ResourceQuota that covers it. */
#ifndef MUSTER_QUEUE_QUOTA_FIT_H
#define MUSTER_QUEUE_QUOTA_FIT_H

#include "queue/placement/search.h"
#include "queue/report.h"

/* `unborn` are the members that have no pod yet. The caller frees the detail. */
struct check quota_fit(const struct space *space, const struct needs *unborn, enum view view);

/* The same in a trial that has lifted some pods, of which the quotas' status knows nothing. */
struct check quota_fit_foreseen(const struct space *space, const struct needs *unborn);

/* Whether, in such a trial, `unborn` takes nothing that `ahead` needs. */
bool quota_fits_beside(const struct space *space, const struct needs *unborn,
                       const struct needs *ahead);

#endif
