/* Real faults. Those that need a file system of their own are skipped where none may be mounted. */
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "controller/disk.h"
#include "tests/unit/scratch.h"

static bool may_mount;
static struct event_base *loop;
static struct event *wake;
static struct disk *disk;

static bool write_setting(const char *path, const char *setting)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs(setting, file);
    return fclose(file) == 0;
}

/* Mounts are then this process's own, and end with it. */
static bool enter_own_namespaces(void)
{
    char user[32];
    char group[32];
    snprintf(user, sizeof user, "0 %u 1", getuid());
    snprintf(group, sizeof group, "0 %u 1", getgid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

/* A try that gets only halfway leaves a process unable to make files, so a child goes first. */
static bool may_enter_own_namespaces(void)
{
    int status = 0;
    pid_t child = fork();
    if (child == 0)
        _exit(enter_own_namespaces() ? EXIT_SUCCESS : EXIT_FAILURE);
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void on_wake(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what, (void)context;
}

static int set_up(void **state)
{
    loop = event_base_new();
    wake = evtimer_new(loop, on_wake, NULL);
    return scratch_set_up(state);
}

static int tear_down(void **state)
{
    disk_close(disk);
    disk = NULL;
    event_free(wake);
    event_base_free(loop);
    if (may_mount)
        umount(scratch.folder);
    return scratch_tear_down(state);
}

static void open_disk(void)
{
    struct error error;
    disk_close(disk);
    disk = disk_open(scratch.data_dir, wake, &error);
    if (!disk)
        fail_now("%s", error.text);
}

static void await_recovery(void)
{
    duration_t deadline = clock_monotonic() + 20 * SECOND;
    while (!disk_store(disk) && clock_monotonic() < deadline)
        event_base_loop(loop, EVLOOP_ONCE);
    if (disk_trouble(disk))
        fail_now("%s", disk_trouble(disk));
}

static void mount_small_disk(void)
{
    if (!may_mount || mount("tmpfs", scratch.folder, "tmpfs", 0, "size=1m") != 0)
        skip();
}

static void commit_at(instant_t now)
{
    struct error error;
    if (!store_commit(disk_store(disk), now, &error))
        disk_give_up(disk, &error);
}

TEST(a_disk_that_fills_up_loses_no_commit_and_recovers)
{
    mount_small_disk();
    open_disk();
    char *identity = xstrdup(disk_identity(disk));
    char *ballast = xasprintf("%s/ballast", scratch.folder);
    int file = open(ballast, O_WRONLY | O_CREAT, 0600);
    while (write(file, (char[4096]){1}, 4096) > 0)
        continue;
    close(file);
    instant_t now = 0;
    while (disk_store(disk) && now < 1000)
        commit_at(++now);
    assert_contains(disk_trouble(disk), "full");

    assert_int_equal(unlink(ballast), 0);
    await_recovery();
    assert_int_equal(store_last_alive(disk_store(disk)), now - 1);
    assert_string_equal(disk_identity(disk), identity);
    free(ballast);
    free(identity);
}

TEST(a_read_only_disk_is_named_and_recovers)
{
    mount_small_disk();
    store_close(scratch_open());
    assert_int_equal(mount(NULL, scratch.folder, NULL, MS_REMOUNT | MS_RDONLY, NULL), 0);
    open_disk();
    assert_contains(disk_trouble(disk), "Read-only file system");
    assert_int_equal(mount(NULL, scratch.folder, NULL, MS_REMOUNT, NULL), 0);
    await_recovery();
}

TEST(a_first_start_without_room_recovers)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}), 0);
    struct error error;
    disk = disk_open(scratch.data_dir, wake, &error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    require(disk);
    assert_contains(disk_trouble(disk), scratch.file);
    await_recovery();
}

static void expect_set_aside(size_t count, uint64_t checksum)
{
    char *pattern = xasprintf("%s/damaged-*/" STORE_FILE, scratch.data_dir);
    glob_t found;
    require(glob(pattern, 0, NULL, &found) == 0);
    assert_int_equal(found.gl_pathc, count);
    bool is_kept = false;
    for (size_t i = 0; i < count; i++)
        is_kept |= file_checksum(found.gl_pathv[i]) == checksum;
    assert_true(is_kept);
    globfree(&found);
    free(pattern);
}

TEST(each_damaged_file_is_kept_as_it_was)
{
    static const long offsets[] = {0, 100, 4096, 2L * 4096};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        store_close(scratch_open());
        scratch_scribble_at(offsets[i]);
        uint64_t checksum = file_checksum(scratch.file);
        open_disk();
        assert_null(disk_trouble(disk));
        expect_set_aside(i + 1, checksum);
        disk_close(disk);
        disk = NULL;
    }
}

TEST(damage_that_is_met_later_is_set_aside_too)
{
    store_close(scratch_open());
    open_disk();
    /* Another writer makes the connection drop its cache. */
    scratch_run_sql("UPDATE meta SET last_alive = 5; PRAGMA wal_checkpoint(TRUNCATE)");
    scratch_scribble_at(4096);
    uint64_t checksum = file_checksum(scratch.file);
    commit_at(6);
    assert_contains(disk_trouble(disk), "malformed");
    await_recovery();
    expect_set_aside(1, checksum);
}

TEST(a_newer_database_is_refused_untouched)
{
    store_close(scratch_open());
    scratch_run_sql("PRAGMA user_version = 999");
    uint64_t checksum = file_checksum(scratch.file);
    struct error error;
    assert_null(disk_open(scratch.data_dir, wake, &error));
    assert_contains(error.text, "a newer Muster wrote it");
    assert_int_equal(file_checksum(scratch.file), checksum);
}

#define DISK_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    may_mount = may_enter_own_namespaces() && enter_own_namespaces();
    signal(SIGXFSZ, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    const struct CMUnitTest tests[] = {
        DISK_TEST(a_disk_that_fills_up_loses_no_commit_and_recovers),
        DISK_TEST(a_read_only_disk_is_named_and_recovers),
        DISK_TEST(a_first_start_without_room_recovers),
        DISK_TEST(each_damaged_file_is_kept_as_it_was),
        DISK_TEST(damage_that_is_met_later_is_set_aside_too),
        DISK_TEST(a_newer_database_is_refused_untouched),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
