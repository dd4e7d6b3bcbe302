#include "cli/command.h"

static enum exit_code run_history(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command history_command = {
    .name = "history",
    .section = SECTION_LOOKING,
    .operands = "",
    .summary = "List finished jobs, with their waits and outcomes",
    .run = run_history,
};
