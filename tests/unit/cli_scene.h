/* Builds the CLI's view from made-up Jobs and a made-up status, as if they came from a cluster. */
#ifndef MUSTER_TESTS_CLI_SCENE_H
#define MUSTER_TESTS_CLI_SCENE_H

#include "cli/view.h"

#define SCENE_NOW (INT64_C(1772359200) * SECOND) /* 2026-03-01T10:00:00Z */

struct scene {
    struct view view;
    const char *ns;                /* of what is added next */
    struct jobqueue_status status; /* of that namespace */
    json_t *jobs;
};

/* Looks at namespace "vision", with musterd up. */
struct scene scene_start(void);

/* A queued Job that the status does not list. Borrowed. */
json_t *scene_job(struct scene *scene, const char *name, int members, duration_t age);

/* Lists the Job in the status. The entry is valid until the next is added. */
struct gang_report *scene_list(struct scene *scene, const json_t *job, enum gang_state state);

/* Adds a group for the Jobs like this one. */
struct standing *scene_group(struct scene *scene, const json_t *job, enum gang_state state);

void scene_end_job(json_t *job, const char *condition);
void scene_renew_lease(struct scene *scene, duration_t ago);

/* Publishes the status, two seconds ago, and starts another. */
void scene_next_namespace(struct scene *scene, const char *ns);

/* Each hands the view all that was made up. Afterwards only the view is left to free. */
void scene_deliver(struct scene *scene);
void scene_settle(struct scene *scene);

#endif
