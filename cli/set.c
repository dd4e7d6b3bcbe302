#include "cli/command.h"

static enum exit_code run_set(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command set_command = {
    .name = "set",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Change a job's priority class or run time",
    .run = run_set,
};
