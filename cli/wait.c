#include "cli/command.h"

static enum exit_code run_wait(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command wait_command = {
    .name = "wait",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Wait until a job runs or has finished",
    .run = run_wait,
};
