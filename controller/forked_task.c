#include "controller/forked_task.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "kube/timer.h"

#define REAP_INTERVAL (2 * MILLISECOND)

enum {
    NICENESS = 5, /* well behind the loop, yet not starved on a busy node */
    READ_SIZE = 64 * 1024,
};

struct forked_task {
    pid_t child; /* 0 once it is reaped */
    int pipe;
    struct event *reader;
    struct event *timer; /* first the time limit, then the next try at reaping */
    struct event *wake;
    struct text result;
    bool has_hung_up;
    bool timed_out;
    int status;
    duration_t cost;
};

/* An open copy of the data directory's lock, or of a listening socket, would stop a restart. */
static _Noreturn void run_child(forked_work_fn *work, void *context, int pipe, pid_t parent)
{
    if (dup2(pipe, STDOUT_FILENO) < 0)
        _exit(EXIT_FAILURE);
    closefrom(STDERR_FILENO + 1);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    const char *result = work(context);
    for (size_t left = strlen(result); left;) {
        ssize_t written = write(STDOUT_FILENO, result, left);
        if (written <= 0)
            _exit(EXIT_FAILURE);
        result += written;
        left -= (size_t)written;
    }
    _exit(EXIT_SUCCESS);
}

/* The child keeps every signal blocked: our handlers would report its signals as ours. */
static pid_t fork_child(forked_work_fn *work, void *context, int pipe)
{
    pid_t parent = getpid();
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t child = fork();
    if (child == 0)
        run_child(work, context, pipe, parent);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return child;
}

static duration_t duration_of(struct timeval time)
{
    return time.tv_sec * SECOND + time.tv_usec;
}

/* The pipe closes a little before the child can be waited for, and the loop must not block. */
static void try_to_reap(struct forked_task *task)
{
    struct rusage usage = {0};
    if (wait4(task->child, &task->status, WNOHANG, &usage) == 0) {
        timer_arm(task->timer, REAP_INTERVAL);
        return;
    }
    evtimer_del(task->timer);
    task->child = 0;
    task->cost = duration_of(usage.ru_utime) + duration_of(usage.ru_stime);
    event_active(task->wake, EV_TIMEOUT, 0);
}

static void on_timer(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct forked_task *task = context;
    if (task->has_hung_up) {
        try_to_reap(task);
    } else {
        task->timed_out = true;
        kill(task->child, SIGKILL);
    }
}

static void on_readable(evutil_socket_t fd, short what, void *context)
{
    (void)what;
    struct forked_task *task = context;
    char bytes[READ_SIZE];
    ssize_t length = read(fd, bytes, sizeof bytes);
    if (length > 0)
        text_append(&task->result, bytes, (size_t)length);
    if (length != 0)
        return;
    task->has_hung_up = true;
    event_del(task->reader);
    try_to_reap(task);
}

struct forked_task *forked_task_start(forked_work_fn *work, void *context, duration_t limit,
                                      struct event *wake, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_format(error, "cannot make a pipe: %s", strerror(errno));
        return NULL;
    }
    pid_t child = fork_child(work, context, ends[1]);
    if (child < 0) {
        error_format(error, "cannot fork: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        return NULL;
    }
    close(ends[1]);
    evutil_make_socket_nonblocking(ends[0]);

    struct event_base *loop = event_get_base(wake);
    struct forked_task *task = NEW(struct forked_task);
    *task = (struct forked_task){.child = child, .pipe = ends[0], .wake = wake};
    task->reader = event_new(loop, task->pipe, EV_READ | EV_PERSIST, on_readable, task);
    task->timer = evtimer_new(loop, on_timer, task);
    event_add(task->reader, NULL);
    timer_arm(task->timer, limit);
    return task;
}

bool forked_task_is_over(const struct forked_task *task)
{
    return task->child == 0;
}

const char *forked_task_result(const struct forked_task *task, struct error *error)
{
    if (task->status == 0)
        return text_string(&task->result);
    if (task->timed_out)
        error_format(error, "it took too long");
    else if (WIFSIGNALED(task->status))
        error_format(error, "it was ended by signal %d", WTERMSIG(task->status));
    else
        error_format(error, "it ended with status %d", WEXITSTATUS(task->status));
    return NULL;
}

duration_t forked_task_cost(const struct forked_task *task)
{
    return task->cost;
}

void forked_task_destroy(struct forked_task *task)
{
    if (!task)
        return;
    if (task->child) {
        kill(task->child, SIGKILL);
        waitpid(task->child, NULL, 0);
    }
    event_free(task->reader);
    event_free(task->timer);
    close(task->pipe);
    text_free(&task->result);
    free(task);
}
