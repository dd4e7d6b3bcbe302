#include "cli/command.h"

static enum exit_code run_version(const struct arguments *arguments, struct console *console)
{
    if (output_is_data(arguments->output))
        console_data(console, arguments->output, json_pack("{ss}", "version", MUSTER_VERSION));
    else
        console_line(console, "muster %s", MUSTER_VERSION);
    return EXIT_OK;
}

const struct command version_command = {
    .name = "version",
    .section = SECTION_OTHER,
    .operands = "",
    .summary = "Show the version of this program",
    .run = run_version,
};
