#include "cli/command.h"

static enum exit_code run_size(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command size_command = {
    .name = "size",
    .section = SECTION_PLANNING,
    .operands = "",
    .summary = "Say what a manifest asks for, with no cluster",
    .run = run_size,
};
