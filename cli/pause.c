#include "cli/command.h"

static enum exit_code run_pause(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command pause_command = {
    .name = "pause",
    .section = SECTION_ADMINISTERING,
    .operands = "",
    .summary = "Stop a queue from starting jobs",
    .run = run_pause,
};
