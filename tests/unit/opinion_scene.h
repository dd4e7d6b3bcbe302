/* An engine on a fake clock that is fed JSON, and whose Jobs are resumed when it asks. */
#ifndef MUSTER_TESTS_UNIT_OPINION_SCENE_H
#define MUSTER_TESTS_UNIT_OPINION_SCENE_H

#include <jansson.h>

#include "queue/opinions/exchange.h"
#include "tests/unit/unit.h"

extern struct stage {
    struct engine *engine;
    instant_t now;
    json_t *jobs;  /* by name */
    json_t *slots; /* by UID: the nodes last saved, such as "a b" */
} stage;

/* `extenders` is the YAML list of the scheduler's configuration, or NULL. */
void stage_open(const char *extenders);
int stage_close(void **state);
#define STAGE_TEST(name) cmocka_unit_test_teardown(name, stage_close)

/* Takes the object. */
void stage_put(const char *kind, json_t *object);

/* With 16 CPUs, 64Gi of memory and this many GPUs. */
void stage_node(const char *name, int gpus);

/* Each member asks for 8 GPUs. The overlay is YAML or NULL; for a Job that exists, it is an edit.
 */
void stage_job(const char *name, int members, const char *overlay);
void stage_delete_job(const char *name);

/* Until the engine has nothing to do at this time. */
void stage_settle(void);

/* As "Held/Check" or "Starting/CreatingPods". The message must hold `part`, unless that is NULL. */
void expect_standing(const char *name, const char *standing, const char *part);
void expect_booked(const char *name, const char *nodes);

#endif
