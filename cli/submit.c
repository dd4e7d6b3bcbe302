#include "cli/command.h"

static enum exit_code run_submit(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command submit_command = {
    .name = "submit",
    .section = SECTION_ACTING,
    .operands = "",
    .summary = "Queue a manifest, or a Job built from flags",
    .run = run_submit,
};
