/* Each version of the schema has a file in tests/unit/schemas/, with the same rows in every table.
 */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/text.h"
#include "storage/backup.h"
#include "storage/schema.h"
#include "storage/sql.h"
#include "tests/unit/scratch.h"

#define NEW_YEAR (INT64_C(1767225600) * SECOND)

static char *fixture_path(size_t version)
{
    return xasprintf("tests/unit/schemas/%zu.sql", version);
}

static char *read_fixture(size_t version)
{
    char *path = fixture_path(version);
    FILE *file = fopen(path, "r");
    char *sql = NULL;
    if (!file || getdelim(&sql, &(size_t){0}, '\0', file) < 0)
        fail_now("schema %zu needs a sample in %s", version, path);
    fclose(file);
    free(path);
    return sql;
}

static void install_fixture(size_t version)
{
    store_close(scratch_open());
    assert_int_equal(unlink(scratch.file), 0);
    char *sql = read_fixture(version);
    scratch_run_sql(sql);
    free(sql);
}

static char *tables_after(sqlite3 *database, const char *sql)
{
    struct error error;
    char *tables = NULL;
    if (sql_run(database, sql, &error))
        tables = sql_ask(database, "SELECT group_concat(sql, ';') FROM sqlite_schema", &error);
    if (!tables)
        fail_now("%s", error.text);
    return tables;
}

TEST(each_step_is_still_the_one_that_made_its_sample)
{
    sqlite3 *stepped;
    assert_int_equal(sqlite3_open(":memory:", &stepped), SQLITE_OK);
    for (size_t version = 1; version <= schema_version(); version++) {
        char *sql = read_fixture(version);
        char *mark = xasprintf("-- Step: %016" PRIx64 "\n",
                               text_hash(TEXT_HASH_START, schema_step(version)));
        if (!strstr(sql, mark))
            fail_now("step %zu has been edited, or its sample lacks the line %s", version, mark);
        sqlite3 *sample;
        assert_int_equal(sqlite3_open(":memory:", &sample), SQLITE_OK);
        char *expected = tables_after(sample, sql);
        char *found = tables_after(stepped, schema_step(version));
        assert_string_equal(found, expected);
        sqlite3_close(sample);
        free(found);
        free(expected);
        free(mark);
        free(sql);
    }
    sqlite3_close(stepped);
    char *beyond = fixture_path(schema_version() + 1);
    assert_int_not_equal(access(beyond, F_OK), 0);
    free(beyond);
}

static void expect_sample_gang(struct store *store)
{
    struct error error;
    struct gang_records records;
    require(store_load(store, &records, &error) && records.count == 1);
    const struct gang_record *gang = &records.items[0];
    const struct gang_progress *progress = &gang->progress;
    char *found = xasprintf("%s %s/%s %s %s %d: %s", gang->uid, gang->ns, gang->name, gang->kind,
                            gang->submitter, gang->priority, progress->setback_message);
    assert_string_equal(found, "uid-1 vision/train Job alice 100: a node failed");
    free(found);
    const instant_t times[] = {
        progress->submitted,     progress->admitted,   progress->phase_since, progress->retry_at,
        progress->running_since, progress->claimed_at, progress->senior_since};
    for (size_t i = 0; i < COUNT_OF(times); i++)
        assert_int_equal(times[i], NEW_YEAR + (instant_t)i * SECOND);
    assert_true(progress->phase == PHASE_BOOKED && progress->deadline == NEW_YEAR + 100 * SECOND);
    assert_true(progress->evictions == 2 && progress->failures == 3 && progress->generation == 7);
    assert_true(progress->waits_with_pods && progress->is_guest);
    require(gang->slots.count == 2);
    assert_string_equal(gang->slots.items[0].node, "node-a");
    assert_true(gang->slots.items[1].role == 1 && !gang->slots.items[1].node);
    gang_records_free(&records);
}

static void expect_sample_past(struct store *store)
{
    struct error error;
    struct usage_records usages;
    require(store_load_usage(store, &usages, &error) && usages.count == 1);
    const struct usage *usage = &usages.items[0].usage;
    require(usage->recent.count == 1 && usage->days.count == 1);
    assert_true(usage->as_of == NEW_YEAR + 50 * SECOND && usage->recent.items[0].units == 2.5);
    const struct day_use *day = &usage->days.items[0];
    assert_true(day->day == NEW_YEAR / DAY && day->unit_hours == 12.25);
    assert_true(text_equal(day->pool, "h100") && text_equal(day->submitter, "alice"));
    usage_records_free(&usages);

    struct gang_endings history;
    require(store_read_history(store, "vision", 9, &history, &error) && history.count == 1);
    const struct gang_ending *ending = &history.items[0];
    assert_string_equal(ending->record.name, "prepare");
    assert_true(ending->outcome == OUTCOME_SUCCEEDED && ending->members == 4);
    assert_int_equal(resources_get(&ending->resources, resource_named("nvidia.com/gpu")),
                     32 * AMOUNT_UNIT);
    gang_endings_free(&history);
}

static void expect_sample(const char *term)
{
    struct store *store = scratch_open();
    assert_string_equal(store_identity(store), "0123456789abcdef0123456789abcdef");
    assert_int_equal(store_last_alive(store), NEW_YEAR + MINUTE);
    assert_true(text_equal(store_term(store), term));
    expect_sample_gang(store);
    expect_sample_past(store);
    store_close(store);
}

TEST(every_version_opens_whole)
{
    for (size_t version = 1; version <= schema_version(); version++) {
        install_fixture(version);
        expect_sample(version >= 2 ? "a term" : NULL);
    }
}

TEST(a_step_that_fails_leaves_the_version_as_it_was)
{
    install_fixture(1);
    scratch_run_sql("ALTER TABLE meta ADD COLUMN term TEXT");
    enum store_fault fault;
    struct error error;
    assert_null(store_open(scratch.data_dir, &fault, &error));
    assert_contains(error.text, "moving to schema 2");
    scratch_run_sql("ALTER TABLE meta DROP COLUMN term");
    expect_sample(NULL);
}

static void restore(const char *backup)
{
    assert_int_equal(unlink(scratch.file), 0);
    assert_int_equal(rename(backup, scratch.file), 0);
}

TEST(a_backup_beside_a_writer_holds_what_was_committed_and_no_term)
{
    struct error error;
    char *backup = xasprintf("%s/copy.db", scratch.folder);
    install_fixture(schema_version());
    struct store *store = scratch_open();
    require(store_commit(store, NEW_YEAR + MINUTE, &error) && store_abandon_term(store, &error));
    if (!backup_to_file(scratch.data_dir, backup, &error))
        fail_now("%s", error.text);
    require(store_commit(store, 1, &error));
    store_close(store);
    restore(backup);
    expect_sample(NULL);
    free(backup);
}

TEST(a_backup_of_an_older_version_can_be_streamed)
{
    struct error error;
    char *backup = xasprintf("%s/copy.db", scratch.folder);
    install_fixture(1);
    uint64_t before = file_checksum(scratch.file);
    FILE *out = fopen(backup, "wb");
    require(out);
    if (!backup_to_stream(scratch.data_dir, out, &error))
        fail_now("%s", error.text);
    fclose(out);
    assert_int_equal(file_checksum(scratch.file), before);
    restore(backup);
    expect_sample(NULL);
    free(backup);
}

TEST(a_backup_that_fails_harms_nothing)
{
    struct error error;
    char *backup = xasprintf("%s/copy.db", scratch.folder);
    assert_false(backup_to_file(scratch.data_dir, backup, &error));
    assert_contains(error.text, "No such file");
    install_fixture(schema_version());
    assert_false(backup_to_file(scratch.data_dir, scratch.file, &error));
    assert_contains(error.text, "part of the database itself");
    assert_false(backup_to_file(scratch.data_dir, scratch.folder, &error));
    assert_contains(error.text, "not a plain file");

    require(backup_to_file(scratch.data_dir, backup, &error));
    scratch_scribble_at(2L * 4096);
    assert_false(backup_to_file(scratch.data_dir, backup, &error));
    assert_contains(error.text, "damaged");
    restore(backup);
    expect_sample(NULL);
    free(backup);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_is_still_the_one_that_made_its_sample),
        SCRATCH_TEST(every_version_opens_whole),
        SCRATCH_TEST(a_step_that_fails_leaves_the_version_as_it_was),
        SCRATCH_TEST(a_backup_beside_a_writer_holds_what_was_committed_and_no_term),
        SCRATCH_TEST(a_backup_of_an_older_version_can_be_streamed),
        SCRATCH_TEST(a_backup_that_fails_harms_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
