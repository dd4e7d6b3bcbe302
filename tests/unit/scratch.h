/* A temporary folder for each test of the database, and a look at the file in it. */
#ifndef MUSTER_TESTS_UNIT_SCRATCH_H
#define MUSTER_TESTS_UNIT_SCRATCH_H

#include "storage/store.h"
#include "tests/unit/unit.h"

extern struct scratch {
    char *folder;
    char *data_dir; /* inside it; it does not exist yet */
    char *file;
} scratch;

int scratch_set_up(void **state);
int scratch_tear_down(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_set_up, scratch_tear_down)

/* These fail the test if they cannot do their job. */
struct store *scratch_open(void);
void scratch_run_sql(const char *sql);
void scratch_scribble_at(long offset);
uint64_t file_checksum(const char *path);

#endif
