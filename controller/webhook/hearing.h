/* One review under way, and the rules that edit its object. Each is false if it refuses. */
#ifndef MUSTER_CONTROLLER_WEBHOOK_HEARING_H
#define MUSTER_CONTROLLER_WEBHOOK_HEARING_H

#include "controller/webhook/review.h"

struct hearing {
    const struct review_terms *terms;
    const struct workload_kind *kind;
    const char *request_uid;
    const char *ns;
    const char *user;
    json_t *object;    /* our copy */
    const json_t *old; /* NULL at creation */
    struct strings warnings;
    struct error refusal;
};

/* Of a workload that is no child. */
bool hear_creation(struct hearing *hearing);
bool hear_update(struct hearing *hearing);

/* At creation and on updates. */
bool hear_cron_job(struct hearing *hearing);

/* Translates the peers' keys, and then checks the annotations that are new or have changed. */
bool hearing_read_annotations(struct hearing *hearing);

bool hearing_check_no_node_named(struct hearing *hearing);

bool hearing_check_role_count(struct hearing *hearing);

/* Adds the defaults and presets to a queued workload, and checks it against its namespace's rules.
 */
bool hearing_apply_rules(struct hearing *hearing);

/* The check alone. */
bool hearing_check_rules(struct hearing *hearing);

/* Makes the stamps those of the old object: at creation, none. */
void hearing_restore_stamps(struct hearing *hearing);

/* Gates and marks every template of a queued workload. */
void hearing_claim_templates(struct hearing *hearing, const char *id);

/* Takes our gate and marks off a workload that is in no queue. */
void hearing_disown_templates(struct hearing *hearing);

/* False for a kind that has no such flag, or a NULL object. */
bool hearing_is_suspended(const struct hearing *hearing, const json_t *object);

#endif
