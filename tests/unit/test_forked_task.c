#include "controller/forked_task.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/unit.h"

enum {
    MORE_THAN_A_PIPE_HOLDS = 300000
};

static struct event_base *loop;
static struct event *wake;

static void on_wake(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what, (void)context;
    event_base_loopbreak(loop);
}

static struct forked_task *start(forked_work_fn *work, void *context, duration_t limit)
{
    struct error error;
    struct forked_task *task = forked_task_start(work, context, limit, wake, &error);
    if (!task)
        fail_now("%s", error.text);
    return task;
}

static const char *await_result(const struct forked_task *task, struct error *error)
{
    assert_int_equal(event_base_dispatch(loop), 0);
    assert_true(forked_task_is_over(task));
    return forked_task_result(task, error);
}

static void destroy_and_expect_no_child(struct forked_task *task)
{
    forked_task_destroy(task);
    assert_true(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD);
}

static char *count_at_length(void *context)
{
    int *count = context;
    return xasprintf("%*d", MORE_THAN_A_PIPE_HOLDS, ++*count);
}

TEST(the_result_arrives_whole_and_our_memory_stays_as_it_was)
{
    int count = 6;
    struct error error;
    struct forked_task *task = start(count_at_length, &count, HOUR);
    const char *result = await_result(task, &error);
    require(result && strlen(result) == MORE_THAN_A_PIPE_HOLDS);
    assert_int_equal(result[MORE_THAN_A_PIPE_HOLDS - 1], '7');
    assert_int_equal(count, 6);
    destroy_and_expect_no_child(task);
}

static char *look_around(void *context)
{
    const int *descriptor = context;
    int on_parents_death = 0;
    prctl(PR_GET_PDEATHSIG, &on_parents_death);
    return xasprintf("%s, %s", fcntl(*descriptor, F_GETFD) < 0 ? "closed" : "open",
                     on_parents_death == SIGKILL ? "mortal" : "orphan");
}

TEST(the_child_holds_none_of_our_files_and_dies_with_us)
{
    int descriptor = open("/dev/null", O_RDONLY);
    struct error error;
    struct forked_task *task = start(look_around, &descriptor, HOUR);
    assert_contains(await_result(task, &error), "closed, mortal");
    destroy_and_expect_no_child(task);
    assert_int_equal(close(descriptor), 0);
}

static char *hang(void *context)
{
    pause();
    return context;
}

static char *die(void *context)
{
    raise(SIGKILL);
    return context;
}

TEST(a_child_that_hangs_or_dies_has_no_result)
{
    struct error error;
    struct forked_task *task = start(hang, NULL, 10 * MILLISECOND);
    assert_null(await_result(task, &error));
    assert_string_equal(error.text, "it took too long");
    destroy_and_expect_no_child(task);

    task = start(die, NULL, HOUR);
    assert_null(await_result(task, &error));
    assert_string_equal(error.text, "it was ended by signal 9");
    destroy_and_expect_no_child(task);

    destroy_and_expect_no_child(start(hang, NULL, HOUR));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_arrives_whole_and_our_memory_stays_as_it_was),
        cmocka_unit_test(the_child_holds_none_of_our_files_and_dies_with_us),
        cmocka_unit_test(a_child_that_hangs_or_dies_has_no_result),
    };
    loop = event_base_new();
    wake = event_new(loop, -1, 0, on_wake, NULL);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    event_free(wake);
    event_base_free(loop);
    return failures;
}
