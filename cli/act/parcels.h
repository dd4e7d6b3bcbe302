/* What `muster submit` is to create, in order. Nothing here talks to a cluster. */
#ifndef MUSTER_CLI_ACT_PARCELS_H
#define MUSTER_CLI_ACT_PARCELS_H

#include "cli/act/job_plan.h"
#include "kube/kinds/kind.h"
#include "kube/manifests.h"

enum parcel_role {
    PARCEL_SUPPORT,  /* what the work needs, such as a ConfigMap */
    PARCEL_SCHEDULE, /* a CronJob, whose Jobs will be queued */
    PARCEL_WORK,
};

struct parcel {
    enum parcel_role role;
    json_t *object;
    json_t *service; /* one that is to belong to the object; may be NULL */
    bool is_like_previous;
};

struct parcels {
    ARRAY_FIELDS(struct parcel);
    json_t *settings; /* annotations for the work, as from settings_read; borrowed */
    const char *ns;   /* if the user has named one */
};

/* What the work needs goes first. Fails if there is no work. The error names the file and line. */
bool parcels_add_manifests(struct parcels *parcels, const struct manifests *manifests,
                           struct error *error);

/* One Job, or one for each task if the sweep has any. */
void parcels_add_jobs(struct parcels *parcels, const struct job_plan *plan, const char *name,
                      const struct sweep *sweep);

/* The one object, or a List. The caller owns it. */
json_t *parcels_manifest(const struct parcels *parcels);

void parcels_free(struct parcels *parcels);

#endif
