#include "cli/command.h"

static enum exit_code run_doctor(const struct arguments *arguments, struct console *console)
{
    console_warn(console, "%s is not available in this build", arguments->command);
    return EXIT_FAILED;
}

const struct command doctor_command = {
    .name = "doctor",
    .section = SECTION_ADMINISTERING,
    .operands = "",
    .summary = "Check the installation, and say how to mend it",
    .run = run_doctor,
};
