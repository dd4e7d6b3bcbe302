#include "tests/testbed/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "tests/testbed/folder.h"

enum {
    CANNOT_RUN = 127
};

static void redirect(int stream, const char *path, int flags)
{
    int file = open(path, flags, 0600);
    if (file < 0 || dup2(file, stream) < 0) {
        perror(path);
        _exit(CANNOT_RUN);
    }
    if (file != stream)
        close(file);
}

static void become_child(pid_t parent, const struct streams *streams)
{
    /* The parent may have died before the request took effect. */
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(CANNOT_RUN);
    /* Ctrl-C is for the parent alone, which would take a child's exit for a crash. */
    setpgid(0, 0);
    /* cmocka's handlers would turn a crash into a jump back into the tests. */
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);

    int appending = O_WRONLY | O_CREAT | O_APPEND;
    redirect(STDIN_FILENO, streams->in ? streams->in : "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, streams->out, appending);
    redirect(STDERR_FILENO, streams->err ? streams->err : streams->out, appending);
}

bool process_fork(struct process *process, const struct streams *streams)
{
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        become_child(parent, streams);
        return true;
    }
    if (child < 0)
        perror("fork");
    *process = child < 0 ? (struct process){.status = CANNOT_RUN} : (struct process){.pid = child};
    return false;
}

void process_start(struct process *process, const char *const *command,
                   const struct streams *streams)
{
    if (!process_fork(process, streams))
        return;
    execv(command[0], (char *const *)command);
    perror(command[0]);
    _exit(CANNOT_RUN);
}

static void collect(struct process *process, int options)
{
    int status;
    if (!process->pid || TEMP_FAILURE_RETRY(waitpid(process->pid, &status, options)) <= 0)
        return;
    process->pid = 0;
    process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool process_is_running(struct process *process)
{
    collect(process, WNOHANG);
    return process->pid != 0;
}

void process_signal(const struct process *process, int signal_number)
{
    if (process->pid)
        kill(process->pid, signal_number);
}

void process_kill(struct process *process)
{
    process_signal(process, SIGKILL);
    collect(process, 0);
}

struct process_usage process_usage(const struct process *process)
{
    struct process_usage usage = {0};
    clockid_t clock;
    struct timespec spent;
    if (!process->pid || clock_getcpuclockid(process->pid, &clock) || clock_gettime(clock, &spent))
        return usage;
    usage.cpu = spent.tv_sec * SECOND + spent.tv_nsec / 1000;

    char *path = xasprintf("/proc/%d/status", process->pid);
    char *status = file_contents(path);
    const char *peak = strstr(status, "VmHWM:");
    if (peak)
        usage.peak_mib = strtod(peak + strlen("VmHWM:"), NULL) / 1024;
    free(status);
    free(path);
    return usage;
}
