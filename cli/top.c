#include "cli/command.h"

static enum exit_code run_top(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command top_command = {
    .name = "top",
    .section = SECTION_LOOKING,
    .operands = "",
    .summary = "Watch the queues on a full screen",
    .run = run_top,
};
