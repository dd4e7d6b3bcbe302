#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "storage/sql.h"
#include "tests/unit/scratch.h"
#include "tests/unit/shorthand.h"

#define HOSTILE "'); DROP TABLE queue; --\"\xc3\xa9"

static void expect_refusal(enum store_fault expected, const char *cause)
{
    struct error error;
    enum store_fault fault;
    assert_null(store_open(scratch.data_dir, &fault, &error));
    assert_int_equal(fault, expected);
    assert_contains(error.text, cause);
    assert_contains(error.text, scratch.data_dir);
}

static struct gang_record gang(const char *ns, const char *name, int32_t priority,
                               instant_t submitted)
{
    return (struct gang_record){.uid = xasprintf("%s/%s", ns, name),
                                .ns = xstrdup(ns),
                                .name = xstrdup(name),
                                .kind = xstrdup("Job"),
                                .priority = priority,
                                .progress.submitted = submitted};
}

static struct gang_record gang_on_nodes(const char *name, size_t slots)
{
    struct gang_record record = gang("team", name, 0, 1);
    for (size_t i = 0; i < slots; i++)
        ARRAY_PUSH(&record.slots, {0, xasprintf("node-%zu", i)});
    return record;
}

static void stage(struct store *store, struct effects *effects)
{
    struct error error;
    if (!store_stage(store, effects, &error))
        fail_now("%s", error.text);
    effects_free(effects);
}

static void save(struct store *store, struct gang_record record)
{
    struct effects effects = {0};
    ARRAY_PUSH(&effects.saves, record);
    stage(store, &effects);
}

static void end(struct store *store, struct gang_ending ending)
{
    struct effects effects = {0};
    ARRAY_PUSH(&effects.endings, ending);
    stage(store, &effects);
}

static void commit(struct store *store, instant_t now)
{
    struct error error;
    if (!store_commit(store, now, &error))
        fail_now("%s", error.text);
}

/* What a restart finds: "uid:slots" for each gang. */
static void expect_stored(const char *gangs, instant_t expected_last_alive)
{
    struct store *store = scratch_open();
    struct gang_records records;
    struct error error;
    require(store_load(store, &records, &error));
    struct text found = {0};
    ARRAY_EACH (record, &records) {
        text_separate(&found, " ");
        text_printf(&found, "%s:%zu", record->uid, record->slots.count);
    }
    assert_string_equal(text_string(&found), gangs);
    assert_int_equal(store_last_alive(store), expected_last_alive);
    text_free(&found);
    gang_records_free(&records);
    store_close(store);
}

TEST(a_directory_keeps_its_identity_until_the_file_is_lost)
{
    expect_stored("", 0);
    struct store *store = scratch_open();
    char *identity = xstrdup(store_identity(store));
    assert_int_equal(strspn(identity, "0123456789abcdef"), 32);
    store_close(store);
    store = scratch_open();
    assert_string_equal(store_identity(store), identity);
    store_close(store);
    assert_int_equal(unlink(scratch.file), 0);
    store = scratch_open();
    assert_string_not_equal(store_identity(store), identity);
    store_close(store);
    free(identity);
}

static void expect_same_progress(const struct gang_progress *a, const struct gang_progress *b)
{
    assert_int_equal(a->phase, b->phase);
    assert_int_equal(a->submitted, b->submitted);
    assert_int_equal(a->admitted, b->admitted);
    assert_int_equal(a->phase_since, b->phase_since);
    assert_int_equal(a->deadline, b->deadline);
    assert_int_equal(a->deadline_for, b->deadline_for);
    assert_int_equal(a->retry_at, b->retry_at);
    assert_int_equal(a->evictions, b->evictions);
    assert_int_equal(a->failures, b->failures);
    assert_int_equal(a->generation, b->generation);
    assert_int_equal(a->waits_with_pods, b->waits_with_pods);
    assert_int_equal(a->running_since, b->running_since);
    assert_int_equal(a->claimed_at, b->claimed_at);
    assert_int_equal(a->senior_since, b->senior_since);
    assert_int_equal(a->is_guest, b->is_guest);
    assert_int_equal(a->setback, b->setback);
    assert_string_equal(a->setback_message, b->setback_message);
}

TEST(every_field_of_a_record_survives_a_restart)
{
    const struct gang_progress progress = {.phase = PHASE_RELEASED,
                                           .submitted = 11,
                                           .admitted = 12,
                                           .phase_since = 13,
                                           .deadline = 14,
                                           .deadline_for = SETBACK_NOT_STARTED,
                                           .retry_at = INSTANT_NEVER,
                                           .evictions = UINT32_MAX,
                                           .failures = 15,
                                           .generation = 16,
                                           .waits_with_pods = true,
                                           .running_since = 17,
                                           .claimed_at = 18,
                                           .senior_since = 19,
                                           .is_guest = true,
                                           .setback = SETBACK_ROOM_LOST,
                                           .setback_message = HOSTILE};
    struct gang_record record = gang("team", HOSTILE, INT32_MIN, 0);
    record.submitter = xstrdup("dev");
    record.progress = progress;
    record.progress.setback_message = xstrdup(HOSTILE);
    ARRAY_PUSH(&record.slots, {1, xstrdup("n2")});
    ARRAY_PUSH(&record.slots, {0, NULL});
    struct store *store = scratch_open();
    save(store, record);
    commit(store, 99);
    store_close(store);

    store = scratch_open();
    struct gang_records records;
    struct error error;
    require(store_load(store, &records, &error));
    require(records.count == 1 && records.items[0].slots.count == 2);
    const struct gang_record *found = records.items;
    assert_string_equal(found->ns, "team");
    assert_string_equal(found->name, HOSTILE);
    assert_string_equal(found->kind, "Job");
    assert_string_equal(found->submitter, "dev");
    expect_number("priority", found->priority, INT32_MIN);
    expect_same_progress(&found->progress, &progress);
    assert_int_equal(found->slots.items[0].role, 1);
    assert_string_equal(found->slots.items[0].node, "n2");
    assert_null(found->slots.items[1].node);
    gang_records_free(&records);
    store_close(store);
}

TEST(gangs_load_in_line_order)
{
    struct store *store = scratch_open();
    save(store, gang("b", "top", 9, 1));
    save(store, gang("a", "late", 0, 3));
    save(store, gang("a", "tie2", 0, 2));
    save(store, gang("a", "tie1", 0, 2));
    save(store, gang("a", "urgent", 5, 4));
    commit(store, 7);
    store_close(store);
    expect_stored("a/urgent:0 a/tie1:0 a/tie2:0 a/late:0 b/top:0", 7);
}

TEST(a_save_replaces_the_slots_and_counts_only_once_committed)
{
    struct store *store = scratch_open();
    stage(store, &(struct effects){0});
    assert_false(store_has_staged(store));
    save(store, gang_on_nodes("a", 3));
    save(store, gang_on_nodes("a", 2));
    assert_true(store_has_staged(store));
    commit(store, 1);
    assert_false(store_has_staged(store));
    commit(store, 2);
    save(store, gang_on_nodes("a", 5));
    store_close(store);
    expect_stored("team/a:2", 2);
}

TEST(an_ending_moves_a_gang_to_the_history_once)
{
    struct store *store = scratch_open();
    save(store, gang_on_nodes("a", 2));
    save(store, gang_on_nodes("b", 1));
    end(store, (struct gang_ending){gang("team", "a", 0, 1), OUTCOME_SUCCEEDED, 20, 2,
                                    shorthand_resources("cpu=1500m memory=3Gi")});
    end(store, (struct gang_ending){gang("team", "a", 0, 1), OUTCOME_DELETED, 40, 0,
                                    shorthand_resources("cpu=1")});
    end(store, (struct gang_ending){gang("other", "c", 0, 1), OUTCOME_FAILED, 30, 0, {0}});
    commit(store, 50);
    store_close(store);
    expect_stored("team/b:1", 50);

    store = scratch_open();
    struct gang_endings history;
    struct error error;
    require(store_read_history(store, "team", SIZE_MAX, &history, &error) && history.count == 1);
    assert_int_equal(history.items[0].outcome, OUTCOME_SUCCEEDED);
    assert_int_equal(history.items[0].ended, 20);
    assert_int_equal(history.items[0].members, 2);
    expect_resources("resources", &history.items[0].resources, "cpu=1500m memory=3Gi");
    gang_endings_free(&history);
    require(store_read_history(store, NULL, 1, &history, &error) && history.count == 1);
    assert_string_equal(history.items[0].record.name, "c");
    assert_int_equal(history.items[0].outcome, OUTCOME_FAILED);
    gang_endings_free(&history);
    store_close(store);
}

static void expect_history_file(const char *expected)
{
    struct gang_endings history;
    struct error error;
    if (!history_read_file(scratch.data_dir, NULL, &history, &error))
        fail_now("%s", error.text);
    struct text seen = {0};
    ARRAY_EACH (ending, &history) {
        text_separate(&seen, " ");
        text_printf(&seen, "%s@%d", ending->record.name, (int)ending->record.progress.submitted);
    }
    assert_string_equal(text_string(&seen), expected);
    text_free(&seen);
    gang_endings_free(&history);
}

TEST(a_uid_that_is_submitted_again_has_a_history_each_time)
{
    struct store *store = scratch_open();
    end(store, (struct gang_ending){gang("team", "pods", 0, 1), OUTCOME_FAILED, 20, 0, {0}});
    commit(store, 20);
    end(store, (struct gang_ending){gang("team", "pods", 0, 25), OUTCOME_SUCCEEDED, 30, 0, {0}});
    expect_history_file("pods@1");
    commit(store, 30);
    expect_history_file("pods@25 pods@1");
    store_close(store);
    expect_history_file("pods@25 pods@1");
}

TEST(a_gang_that_ends_and_begins_again_in_one_step_is_kept)
{
    struct store *store = scratch_open();
    struct effects effects = {0};
    ARRAY_PUSH(&effects.saves, gang_on_nodes("a", 1));
    ARRAY_ADD(&effects.endings)->record = gang("team", "a", 0, 0);
    effects.endings.items[0].outcome = OUTCOME_SUCCEEDED;
    stage(store, &effects);
    commit(store, 5);
    store_close(store);
    expect_stored("team/a:1", 5);
}

TEST(the_history_forgets_its_oldest_entries)
{
    struct store *store = scratch_open();
    end(store, (struct gang_ending){gang("team", "old", 0, 1), OUTCOME_FAILED, 20, 1,
                                    shorthand_resources("cpu=1")});
    end(store, (struct gang_ending){gang("team", "recent", 0, 2), OUTCOME_FAILED, 21, 0, {0}});
    commit(store, 21);
    char *many_later = xasprintf("UPDATE history SET id = %d WHERE id = 2", HISTORY_KEPT);
    scratch_run_sql(many_later);
    free(many_later);
    end(store, (struct gang_ending){gang("team", "new", 0, 3), OUTCOME_FAILED, 22, 0, {0}});
    commit(store, 22);
    expect_history_file("new@3 recent@2");
    store_close(store);
}

TEST(a_term_is_stored_and_abandoning_it_drops_only_the_queue)
{
    struct error error;
    struct store *store = scratch_open();
    assert_null(store_term(store));
    save(store, gang_on_nodes("a", 2));
    end(store, (struct gang_ending){.record = gang("team", "b", 0, 1), .outcome = OUTCOME_DELETED});
    require(store_set_term(store, "first", &error));
    commit(store, 1);
    store_close(store);

    store = scratch_open();
    assert_string_equal(store_term(store), "first");
    require(store_abandon_term(store, &error));
    commit(store, 2);
    store_close(store);
    expect_stored("", 2);
    store = scratch_open();
    assert_null(store_term(store));
    struct gang_endings history;
    require(store_read_history(store, NULL, 9, &history, &error));
    assert_int_equal(history.count, 1);
    gang_endings_free(&history);
    store_close(store);
}

TEST(a_directory_has_one_writer_and_any_number_of_readers)
{
    struct store *store = scratch_open();
    save(store, gang_on_nodes("a", 1));
    expect_refusal(STORE_REFUSED, "is in use by another musterd");
    scratch_run_sql("SELECT count(*) FROM history");
    commit(store, 1);
    store_close(store);
    expect_stored("team/a:1", 1);
}

TEST(a_file_that_is_not_ours_to_write_is_left_untouched)
{
    static const char *const rows[][2] = {
        {"PRAGMA journal_mode = DELETE; PRAGMA user_version = 999",
         "a newer Muster wrote it (schema 999"},
        {"PRAGMA application_id = 0; PRAGMA user_version = 0", "it is not a Muster database"},
    };
    store_close(scratch_open());
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        scratch_run_sql(rows[i][0]);
        uint64_t before = file_checksum(scratch.file);
        expect_refusal(STORE_REFUSED, rows[i][1]);
        assert_int_equal(file_checksum(scratch.file), before);
    }
}

TEST(a_damaged_file_is_refused)
{
    store_close(scratch_open());
    scratch_scribble_at(2L * 4096);
    expect_refusal(STORE_DAMAGED, "it is damaged");
    scratch_scribble_at(0);
    expect_refusal(STORE_DAMAGED, "file is not a database");
}

TEST(a_directory_that_cannot_be_made_is_explained)
{
    char *parent = xasprintf("%s/var", scratch.folder);
    FILE *in_the_way = fopen(parent, "w");
    require(in_the_way);
    fclose(in_the_way);
    expect_refusal(STORE_REFUSED, "Not a directory");
    free(parent);
}

TEST(after_a_failed_write_nothing_more_is_committed)
{
    struct store *store = scratch_open();
    save(store, gang_on_nodes("kept", 1));
    commit(store, 1);
    save(store, gang_on_nodes("lost", 50000));

    /* To the process, a limit on the size of files is much like a full disk. */
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}), 0);
    struct error error;
    bool committed = store_commit(store, 2, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(committed);
    assert_contains(error.text, scratch.file);

    assert_false(store_stage(store, &(struct effects){0}, &error));
    assert_false(store_commit(store, 3, &error));
    assert_contains(error.text, "File too large");
    assert_int_equal(store_fault(store), STORE_UNWRITABLE);
    store_close(store);
    expect_stored("team/kept:1", 1);
}

/* Stages more than the cache holds, so that part of the transaction is on disk when it dies. */
static void die_in_a_transaction(void)
{
    struct effects first = {0};
    struct effects second = {0};
    ARRAY_PUSH(&first.saves, gang_on_nodes("kept", 2));
    ARRAY_PUSH(&second.saves, gang_on_nodes("lost", 50000));
    ARRAY_PUSH(&second.endings, {.record = gang_on_nodes("kept", 0), .outcome = OUTCOME_FAILED});
    struct error error;
    enum store_fault fault;
    struct store *store = store_open(scratch.data_dir, &fault, &error);
    if (store && store_stage(store, &first, &error) && store_commit(store, 1, &error) &&
        store_stage(store, &second, &error))
        raise(SIGKILL);
    _exit(1);
}

TEST(a_kill_keeps_what_was_committed_and_nothing_else)
{
    pid_t child = fork();
    require(child >= 0);
    if (child == 0)
        die_in_a_transaction();
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);

    char *log = xasprintf("%s-wal", scratch.file);
    struct stat written;
    assert_int_equal(stat(log, &written), 0);
    assert_true(written.st_size > 500000);
    free(log);
    expect_stored("team/kept:2", 1);
}

static void save_usage(struct store *store, const char *ns, const struct usage *usage)
{
    struct effects effects = {0};
    ARRAY_PUSH(&effects.usages, {xstrdup(ns), usage_copy(usage)});
    stage(store, &effects);
}

TEST(the_latest_usage_survives_a_restart_unless_it_is_forgotten)
{
    const struct resource *cpu = resource_named("cpu");
    struct usage usage = {.as_of = 1};
    ARRAY_PUSH(&usage.recent, {cpu, 0.1});
    ARRAY_PUSH(&usage.days, {7, xstrdup(HOSTILE), cpu, 1.0 / 3, xstrdup("ana")});
    struct store *store = scratch_open();
    save_usage(store, "kept", &usage);
    save_usage(store, "forgotten", &usage);
    usage.as_of = 2;
    ARRAY_PUSH(&usage.days, {8, NULL, cpu, 5, NULL});
    save_usage(store, "kept", &usage);
    save_usage(store, "forgotten", &(struct usage){.as_of = 2});
    commit(store, 2);
    store_close(store);
    usage_free(&usage);

    store = scratch_open();
    struct usage_records records;
    struct error error;
    require(store_load_usage(store, &records, &error) && records.count == 1);
    const struct usage *found = &records.items[0].usage;
    assert_string_equal(records.items[0].ns, "kept");
    require(found->as_of == 2 && found->recent.count == 1 && found->days.count == 2);
    assert_true(found->recent.items[0].resource == cpu && found->recent.items[0].units == 0.1);
    const struct day_use *days = found->days.items;
    assert_string_equal(days[0].submitter, "ana");
    assert_null(days[1].submitter);
    assert_string_equal(days[0].pool, HOSTILE);
    assert_true(days[0].day == 7 && days[0].resource == cpu && days[0].unit_hours == 1.0 / 3);
    assert_true(days[1].day == 8 && !days[1].pool && days[1].unit_hours == 5);
    usage_records_free(&records);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_directory_keeps_its_identity_until_the_file_is_lost),
        SCRATCH_TEST(every_field_of_a_record_survives_a_restart),
        SCRATCH_TEST(gangs_load_in_line_order),
        SCRATCH_TEST(a_save_replaces_the_slots_and_counts_only_once_committed),
        SCRATCH_TEST(an_ending_moves_a_gang_to_the_history_once),
        SCRATCH_TEST(a_uid_that_is_submitted_again_has_a_history_each_time),
        SCRATCH_TEST(a_gang_that_ends_and_begins_again_in_one_step_is_kept),
        SCRATCH_TEST(the_history_forgets_its_oldest_entries),
        SCRATCH_TEST(a_term_is_stored_and_abandoning_it_drops_only_the_queue),
        SCRATCH_TEST(a_directory_has_one_writer_and_any_number_of_readers),
        SCRATCH_TEST(a_file_that_is_not_ours_to_write_is_left_untouched),
        SCRATCH_TEST(a_damaged_file_is_refused),
        SCRATCH_TEST(a_directory_that_cannot_be_made_is_explained),
        SCRATCH_TEST(after_a_failed_write_nothing_more_is_committed),
        SCRATCH_TEST(a_kill_keeps_what_was_committed_and_nothing_else),
        SCRATCH_TEST(the_latest_usage_survives_a_restart_unless_it_is_forgotten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
