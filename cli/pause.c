#include "cli/act/queue_switch.h"

static enum exit_code run_pause(const struct arguments *arguments, struct console *console)
{
    return queue_switch(true, arguments, console);
}

const struct command pause_command = {
    .name = "pause",
    TAKES_QUEUES,
    .flags = FLAGS(&namespace_selector_flag, &dry_run_flag),
    .summary = "Stop a namespace's queue from starting jobs",
    .description = "Running jobs go on, and new ones may still be submitted. It takes the right to "
                   "patch the namespace's JobQueue, which tenants lack.",
    .examples = {{"pause vision speech", "two teams' queues"},
                 {"pause -A", "every queue that exists now"}},
    .run = run_pause,
};
