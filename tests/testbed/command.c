/* Command lines, and running kubectl and muster against the test bed. */
#include "base/clock.h"
#include "base/text.h"
#include "tests/testbed/internal.h"

#define COMMAND_LIMIT (2 * MINUTE)

void command_add(struct strings *command, const char *format, ...)
{
    struct text word = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&word, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(command, text_take(&word));
}

void command_add_all(struct strings *command, const char *const *words)
{
    for (; words && *words; words++)
        strings_add(command, *words);
}

void command_start(struct strings *command, struct process *process, const struct streams *streams)
{
    ARRAY_PUSH(command, NULL);
    process_start(process, (const char *const *)command->items, streams);
    strings_free(command);
}

void component_start(struct testbed *bed, enum component component, struct strings *command)
{
    command_start(command, &bed->processes[component],
                  &(struct streams){.out = bed->logs[component]});
    bed->expected[component] = true;
}

const char *testbed_tool_folder(const struct testbed *bed, enum tool tool)
{
    return tool == KUBECTL ? bed->kube_bin : bed->build_dir;
}

static struct strings command_for(struct testbed *bed, const struct invocation *invocation)
{
    struct strings command = {0};
    command_add(&command, "%s/%s", testbed_tool_folder(bed, invocation->tool),
                invocation->tool == KUBECTL ? "kubectl" : "muster");
    if (invocation->tool == KUBECTL)
        command_add(&command, "--cache-dir=%s", folder_path(bed->folder, "kubectl-cache"));
    const char *kubeconfig = testbed_kubeconfig(bed, invocation->user, invocation->ns);
    command_add_all(&command, WORDS("--kubeconfig", kubeconfig));
    command_add_all(&command, invocation->arguments);
    return command;
}

struct tool_run testbed_run(struct testbed *bed, const struct invocation *invocation)
{
    struct streams streams = {folder_path(bed->folder, "command.in"),
                              folder_path(bed->folder, "command.out"),
                              folder_path(bed->folder, "command.err")};
    file_store(streams.in, invocation->input ? invocation->input : "");
    file_store(streams.out, "");
    file_store(streams.err, "");

    struct strings command = command_for(bed, invocation);
    struct process process;
    command_start(&command, &process, &streams);
    duration_t deadline = clock_monotonic() + COMMAND_LIMIT;
    while (process_is_running(&process) && clock_monotonic() < deadline)
        testbed_pause(bed, 5 * MILLISECOND);
    process_kill(&process);
    return (struct tool_run){process.status, file_contents(streams.out),
                             file_contents(streams.err)};
}

void tool_run_free(struct tool_run *outcome)
{
    free(outcome->out);
    free(outcome->err);
}

bool testbed_kubectl(struct testbed *bed, const char *const *arguments, struct error *error)
{
    struct tool_run outcome =
        testbed_run(bed, &(struct invocation){.tool = KUBECTL, .arguments = arguments});
    if (outcome.status != 0)
        error_format(error, "kubectl %s: %s", arguments[0], outcome.err);
    tool_run_free(&outcome);
    return outcome.status == 0;
}

bool holds_sanitizer_report(const char *output)
{
    return strstr(output, "Sanitizer:") || strstr(output, ": runtime error: ");
}
