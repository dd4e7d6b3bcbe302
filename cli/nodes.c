#include "cli/command.h"

static enum exit_code run_nodes(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command nodes_command = {
    .name = "nodes",
    .section = SECTION_LOOKING,
    .operands = "",
    .summary = "Show which GPUs are in use, reserved and free",
    .run = run_nodes,
};
