#include "kube/api/exec_plugin.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "kube/json.h"
#include "kube/yaml.h"

#define PATIENCE (5 * MINUTE)

enum {
    LARGEST_OUTPUT = 1 << 20
};

/* Adds NAME=value unless NAME is already there. */
static void add_variable(struct strings *environment, const char *variable)
{
    size_t name_length = strcspn(variable, "=") + 1;
    ARRAY_EACH (present, environment) {
        if (strncmp(*present, variable, name_length) == 0)
            return;
    }
    strings_add(environment, variable);
}

/* Ends with a NULL item. */
static struct strings build_environment(const struct exec_settings *exec, bool interactive)
{
    json_t *info = json_pack("{s:s, s:s, s:{s:b, s:O*}}", "apiVersion", exec->api_version, "kind",
                             "ExecCredential", "spec", "interactive", interactive, "cluster",
                             exec->cluster_info);
    char *encoded = json_dumps(info, JSON_COMPACT);
    struct strings environment = {0};
    ARRAY_PUSH(&environment, xasprintf("KUBERNETES_EXEC_INFO=%s", encoded));
    for (size_t i = exec->environment.count; i-- > 0;)
        add_variable(&environment, exec->environment.items[i]);
    for (char **variable = environ; variable && *variable; variable++)
        add_variable(&environment, *variable);
    ARRAY_PUSH(&environment, NULL);
    free(encoded);
    json_decref(info);
    return environment;
}

/* 0 or an errno value. */
static int spawn(const struct exec_settings *exec, bool interactive, int output, pid_t *child)
{
    struct strings environment = build_environment(exec, interactive);
    char **arguments = xcalloc(exec->command.count + 1, sizeof *arguments);
    memcpy(arguments, exec->command.items, exec->command.count * sizeof *arguments);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!interactive)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    int problem = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environment.items);
    posix_spawn_file_actions_destroy(&actions);
    free(arguments);
    strings_free(&environment);
    return problem;
}

static bool read_output(int from, struct text *output, struct error *error)
{
    duration_t deadline = clock_monotonic() + PATIENCE;
    while (output->length <= LARGEST_OUTPUT) {
        struct pollfd waiting = {.fd = from, .events = POLLIN};
        int ready = poll(&waiting, 1, (int)(MAX_OF(deadline - clock_monotonic(), 0) / MILLISECOND));
        if (ready == 0)
            return FAIL(error, "it gave no answer in %s", duration_format(PATIENCE).text);
        char block[4096];
        ssize_t length = ready < 0 ? -1 : read(from, block, sizeof block);
        if (length == 0)
            return true;
        if (length > 0)
            text_append(output, block, (size_t)length);
        else if (errno != EINTR)
            return FAIL(error, "cannot read its output: %s", strerror(errno));
    }
    return FAIL(error, "it printed more than 1 MiB");
}

static bool collect(pid_t child, int from, struct text *output, struct error *error)
{
    bool complete = read_output(from, output, error);
    if (!complete)
        kill(child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (!complete)
        return false;
    if (WIFSIGNALED(status))
        return FAIL(error, "it was ended by signal %d", WTERMSIG(status));
    return WEXITSTATUS(status) == 0 || FAIL(error, "it exited with status %d", WEXITSTATUS(status));
}

static bool run(const struct exec_settings *exec, struct text *output, struct error *error)
{
    bool interactive = exec->interaction != EXEC_NEVER && isatty(STDIN_FILENO);
    if (exec->interaction == EXEC_ALWAYS && !interactive)
        return FAIL(error, "its interactiveMode is Always, but standard input is not a terminal");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(error, "cannot make a pipe: %s", strerror(errno));
    pid_t child;
    int problem = spawn(exec, interactive, ends[1], &child);
    close(ends[1]);
    bool ok = !problem && collect(child, ends[0], output, error);
    close(ends[0]);
    if (problem == ENOENT)
        return FAIL(error, "it is not installed%s%s", exec->install_hint ? ". " : "",
                    exec->install_hint ? exec->install_hint : "");
    return problem ? FAIL(error, "cannot run it: %s", strerror(problem)) : ok;
}

static bool check_credential(const json_t *credential, const char *version, struct error *error)
{
    if (!field_is(credential, "kind", "ExecCredential"))
        return FAIL(error, "it did not print an ExecCredential");
    if (!field_is(credential, "apiVersion", version))
        return FAIL(error, "it did not answer in %s, which the kubeconfig names", version);
    bool has_certificate = field_text(credential, "status.clientCertificateData") != NULL;
    if (has_certificate != (field_text(credential, "status.clientKeyData") != NULL))
        return FAIL(error, "it gave only one of a certificate and its key");
    return has_certificate || field_text(credential, "status.token") ||
           FAIL(error, "it gave neither a token nor a certificate");
}

json_t *exec_plugin_run(const struct exec_settings *exec, struct error *error)
{
    struct text output = {0};
    json_t *credential = NULL;
    if (run(exec, &output, error)) {
        json_t *documents = yaml_read_text(text_string(&output), output.length, error);
        if (check_credential(json_array_get(documents, 0), exec->api_version, error))
            credential = json_incref(json_array_get(documents, 0));
        json_decref(documents);
    }
    text_free(&output);
    if (!credential)
        error_prefix(error, "credential plugin %s", exec->command.items[0]);
    return credential;
}
