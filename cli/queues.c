#include "cli/command.h"

static enum exit_code run_queues(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command queues_command = {
    .name = "queues",
    .section = SECTION_LOOKING,
    .operands = "",
    .summary = "Show what each team uses, is guaranteed and waits for",
    .run = run_queues,
};
