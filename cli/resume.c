#include "cli/command.h"

static enum exit_code run_resume(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command resume_command = {
    .name = "resume",
    .section = SECTION_ADMINISTERING,
    .operands = "",
    .summary = "Let a paused queue start jobs again",
    .run = run_resume,
};
