#include "cli/command.h"

static enum exit_code run_import(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command import_command = {
    .name = "import",
    .section = SECTION_ADMINISTERING,
    .operands = "",
    .summary = "Turn another queue's configuration into JobQueues",
    .run = run_import,
};
