#include "tests/cluster/shell.h"

#include <signal.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/cluster/waiting.h"

static const char *new_path(const char *extension)
{
    static int count;
    return folder_path(testbed_folder(test_bed()), "shell-%d.%s", ++count, extension);
}

static struct shell start(const char *const *words)
{
    ARRAY(const char *) command = {0};
    ARRAY_PUSH(&command, "/usr/bin/env");
    do
        ARRAY_PUSH(&command, *words);
    while (*words++);
    struct shell shell = {.log = new_path("log")};
    file_store(shell.log, "");
    process_start(&shell.process, command.items, &(struct streams){.out = shell.log});
    ARRAY_FREE(&command);
    return shell;
}

static const char *finish(struct shell shell)
{
    WAIT_UNTIL(!process_is_running(&shell.process));
    if (shell.process.status != 0)
        fail_now("status %d: %s", shell.process.status, shell_output(&shell));
    return shell_output(&shell);
}

struct shell shell_start(enum user user, const char *script)
{
    const char *home = folder_path(testbed_folder(test_bed()), "home");
    const char *set_up =
        "export HOME=$1 KUBECONFIG=$2\n"
        "unset NO_COLOR TMUX XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME\n"
        "PATH=$HOME/bin:$(realpath \"$4\"):$PATH\n"
        "[ -d \"$HOME/bin\" ] || for name in muster kubectl-muster kubectl_complete-muster; do\n"
        "  mkdir -p \"$HOME/bin\" && ln -s \"$(realpath \"$3\")/muster\" \"$HOME/bin/$name\"\n"
        "done\n";
    return start(WORDS("bash", "-c", formatted("%s%s", set_up, script), "bash", home,
                       testbed_kubeconfig(test_bed(), user, test_namespace()),
                       testbed_tool_folder(test_bed(), MUSTER),
                       testbed_tool_folder(test_bed(), KUBECTL)));
}

const char *shell_output(const struct shell *shell)
{
    return keep_text(file_contents(shell->log));
}

const char *shell_run(enum user user, const char *script)
{
    return finish(shell_start(user, script));
}

const char *shell_on_terminal(enum user user, const char *script)
{
    return shell_run(user, formatted("SHELL=/bin/sh script -qec '%s' /dev/null", script));
}

/* The server stays in the foreground, so that it ends with the test however that ends. */
struct shell shell_start_interactive(enum user user, const char *program)
{
    const char *socket = new_path("tmux");
    struct shell shell = shell_start(user, formatted("exec tmux -f /dev/null -S '%s' -D", socket));
    shell.socket = socket;
    WAIT_UNTIL(access(socket, F_OK) == 0);
    shell_run(user, formatted("tmux -N -S '%s' new-session -d -x 80 -y 24 %s", socket, program));
    return shell;
}

void shell_type(const struct shell *shell, const char *keys)
{
    finish(start(WORDS("tmux", "-S", shell->socket, "send-keys", "-l", keys)));
}

const char *shell_screen(const struct shell *shell)
{
    return finish(start(WORDS("tmux", "-S", shell->socket, "capture-pane", "-p", "-J")));
}

void shell_end_interactive(struct shell *shell)
{
    process_signal(&shell->process, SIGTERM);
    WAIT_UNTIL(!process_is_running(&shell->process));
}
