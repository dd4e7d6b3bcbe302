#include "cli/command.h"

static enum exit_code run_release(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command release_command = {
    .name = "release",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Let a held job start",
    .run = run_release,
};
