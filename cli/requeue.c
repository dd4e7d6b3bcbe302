#include "cli/command.h"

static enum exit_code run_requeue(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command requeue_command = {
    .name = "requeue",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Stop a running job and put it back in line",
    .run = run_requeue,
};
