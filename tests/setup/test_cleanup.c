/* However a test ends, it leaves no process and no file behind. */
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/testbed/folder.h"
#include "tests/testbed/process.h"
#include "tests/unit/unit.h"

/* Makes a folder and a child as the test bed does, prints the folder's name, and dies. */
static _Noreturn void start_and_die(int signal_number)
{
    struct error error;
    struct folder *folder = folder_create(FOLDER_ON_DISK, &error);
    if (!folder)
        _exit(EXIT_FAILURE);
    const char *log = folder_path(folder, "server.log");
    struct process server;
    process_start(&server, (const char *const[]){"/bin/sleep", "600", NULL},
                  &(struct streams){.out = log});
    while (access(log, F_OK) != 0)
        usleep(1000);
    dprintf(STDOUT_FILENO, "%s", folder_path(folder, "."));
    /* To the whole group, as a terminal sends Ctrl-C. */
    kill(-getpid(), signal_number);
    _exit(EXIT_FAILURE);
}

static void check_death_by(int signal_number)
{
    struct error error;
    struct folder *own = folder_create(FOLDER_ON_DISK, &error);
    require(own);
    const char *output = folder_path(own, "output");
    struct process victim;
    if (process_fork(&victim, &(struct streams){.out = output}))
        start_and_die(signal_number);

    /* The victim, its server and its janitor. */
    for (int i = 0; i < 3; i++)
        assert_true(wait(NULL) > 0);
    char *folder = file_contents(output);
    assert_contains(folder, "/muster-testbed-");
    assert_int_not_equal(access(folder, F_OK), 0);
    free(folder);
    folder_destroy(own);
}

TEST(nothing_is_left_after_ctrl_c)
{
    check_death_by(SIGINT);
}

TEST(nothing_is_left_after_kill_9)
{
    check_death_by(SIGKILL);
}

int main(void)
{
    unsetenv("TESTBED_KEEP");
    /* Orphans become our children, so that we can wait for them. One that stays trips the alarm. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    alarm(60);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_left_after_ctrl_c),
        cmocka_unit_test(nothing_is_left_after_kill_9),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
