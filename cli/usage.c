#include "cli/command.h"

static enum exit_code run_usage(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command usage_command = {
    .name = "usage",
    .section = SECTION_LOOKING,
    .operands = "",
    .summary = "Add up GPU-hours over a period",
    .run = run_usage,
};
