#include "cli/command.h"

static enum exit_code run_cancel(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command cancel_command = {
    .name = "cancel",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Delete a job",
    .run = run_cancel,
};
