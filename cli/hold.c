#include "cli/command.h"

static enum exit_code run_hold(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command hold_command = {
    .name = "hold",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Keep a job from starting, without losing its place",
    .run = run_hold,
};
