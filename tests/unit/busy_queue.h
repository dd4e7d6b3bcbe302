/* A namespace with every sort of job, and the CLI's answers about it. */
#ifndef MUSTER_TESTS_UNIT_BUSY_QUEUE_H
#define MUSTER_TESTS_UNIT_BUSY_QUEUE_H

#include "cli/answers.h"
#include "tests/unit/cli_scene.h"
#include "tests/unit/unit.h"

#define SHORT_OF_NODES "needs 8 GPUs on one node; the best has 4 free, of 2 nodes that suit it"

extern struct scene scene;
extern struct console console;
extern struct question question;

void set_time_zone(const char *zone);
int make_busy_queue(void **state);
void clear_console(void);
int free_queue(void **state);
enum exit_code ask(answer_fn *answer, const char *name, enum output_format output);
const char *printed(void);
void expect_json(const char *expected);

#define ON_BUSY_QUEUE(test) cmocka_unit_test_setup_teardown(test, make_busy_queue, free_queue)

#endif
